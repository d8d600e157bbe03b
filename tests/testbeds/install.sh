#!/usr/bin/env bash
# Usage: install.sh PLATFORM
# Sets up build/ports/testbeds/PLATFORM, where that platform's programs run on Linux x64. It gets a
# .NET in dotnet/, and a script `run` that takes a program and its arguments.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
root=$here/../..
ports=$(realpath -m "$root/build/ports")
# shellcheck source=scripts/conda.sh
. "$root/scripts/conda.sh"
# shellcheck source=ports/debian.sh
. "$root/ports/debian.sh"
# shellcheck source=ports/zig.sh
. "$root/ports/zig.sh"

platform=$1
describe_platform "$platform"
bed=$ports/testbeds/$platform
version=$(dotnet --list-runtimes | awk '$1 == "Microsoft.NETCore.App" { last = $2 } END { print last }')

# The same version of .NET as the one that is installed, from the package for self-contained apps.
install_runtime() {
    local name=microsoft.netcore.app.runtime.$platform scratch=$bed/restore
    local framework=$bed/dotnet/shared/Microsoft.NETCore.App/$version
    mkdir -p "$scratch" "$framework" "$bed/dotnet/host/fxr/$version"
    cp "$here/Runtime.csproj" "$scratch"
    dotnet restore "$scratch/Runtime.csproj" --verbosity quiet --disable-build-servers \
        --packages "$scratch/packages" -p:Name="$name" -p:Wanted="$version"
    local files=$scratch/packages/$name/$version/runtimes/$platform
    mv "$files"/native/* "$files"/lib/*/* "$framework"
    mv "$framework"/*hostfxr.* "$bed/dotnet/host/fxr/$version"
    rm -rf "$scratch"
}

# compile OUTPUT ARGUMENT...
compile() {
    install_zig
    "$root/ports/zig-tool.sh" "$ports" "$zig_target" cc -D_GNU_SOURCE -Wall -Werror -o "$@"
}

# Wine is newer than this system may be, so it runs with its own C library. It finds its other files
# from where it lies.
install_wine() {
    local wine=$bed/wine program
    local libraries=$wine/usr/lib/x86_64-linux-gnu
    debian_unpack amd64 "$wine" wine64 libwine libc6 libunwind8 libz-mingw-w64
    for program in wine64 wineserver64; do
        patchelf --set-interpreter "$libraries/ld-linux-x86-64.so.2" \
            --force-rpath --set-rpath "$libraries" "$wine/usr/lib/wine/$program"
    done
    ln -sf wineserver64 "$wine/usr/lib/wine/wineserver"
    ln -s . "$wine/usr/share/wine/wine"
    # Wine takes a DLL for one of its own by these words after the DOS header.
    local zlib=$libraries/wine/x86_64-windows/zlib1.dll
    cp "$wine/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$zlib"
    printf 'Wine builtin DLL' | dd of="$zlib" bs=32 seek=2 conv=sync,notrunc status=none
}

install_win_x64() {
    local each
    install_wine
    for each in "dotnet-runtime=8" "dotnet-runtime=9" "dotnet-runtime=10.0 dotnet-sdk=10.0"; do
        # shellcheck disable=SC2086
        conda_create "$bed/conda" --platform win-64 --no-deps $each
        cp --archive --link --force "$bed/conda/dotnet" "$bed"
        rm -rf "$bed/conda"
    done
}

install_linux_arm64() {
    debian_unpack amd64 "$bed/qemu" qemu-user
    find "$bed/qemu/usr/bin" -name 'qemu-*' -not -name qemu-aarch64 -delete
    debian_unpack arm64 "$bed/sysroot" libc6 libgcc-s1 libstdc++6
    ln -s usr/lib "$bed/sysroot/lib"
    compile "$bed/dotnet/dotnet" "$here/dotnet.c" -DVERSION="\"$version\""
    compile "$bed/real_proc.so" "$here/real_proc.c" -shared -fPIC
}

install_linux_musl_x64() {
    mkdir "$bed/lib"
    cp /usr/lib/x86_64-linux-gnu/{libstdc++.so.6,libgcc_s.so.1} "$bed/lib"
    compile "$bed/dotnet/dotnet" "$here/dotnet.c" -DVERSION="\"$version\""
    compile "$bed/lib/ld-linux-x86-64.so.2" "$here/glibc_extras.c" -shared -fPIC
}

stamp=$(cat "$here"/*.c "$here/install.sh" | sha256sum)$version
if [ "$(cat "$bed/stamp" 2>/dev/null)" != "$stamp" ]; then
    echo "Setting up the testbed for $platform"
    rm -rf "$bed"
    install_runtime
    "install_${platform//-/_}"
    echo "$stamp" >"$bed/stamp"
fi
install -m 755 "$here/run-$platform.sh" "$bed/run.new" && mv "$bed/run.new" "$bed/run"
