#!/usr/bin/env bash
# Usage: package.sh BUILD FOLDER
# Writes the .deb, the tarball and the two NuGet packages of a build into FOLDER.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
build=$(realpath "$1")
mkdir -p "$2"
folder=$(realpath "$2")
version=$("$build/ilk" --version | cut -d ' ' -f 2)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
name=ilk-$version-linux-x64
tree=$scratch/$name

copy_licence() {
    install -D -m 644 "/usr/share/doc/$1/copyright" "$tree/share/doc/ilk/third-party/$1.txt"
}

# The programs look for libraries beside the agent, so with these they need only glibc.
bundle_libraries() {
    local library package
    ldd "$tree/bin/ilk" | awk '$2 == "=>" { print $3 }' | while read -r library; do
        package=$(dpkg-query --search "*/$(basename "$library")" | sed -n '1s/:.*//p')
        [[ $package != libc6* ]] || continue
        install -m 644 "$library" "$tree/libexec/ilk"
        copy_licence "$package"
    done
    copy_licence libxxhash-dev
    # Debian's notice for Mbed TLS only points at this.
    install -m 644 /usr/share/common-licenses/Apache-2.0 "$tree/share/doc/ilk/third-party/Apache-2.0.txt"
}

pack_for_nuget() {
    dotnet pack "$root/$1" --version "$version" --property:tree="$tree" --output "$folder"
}

cpack --config "$build/CPackConfig.cmake" -B "$scratch/deb" >/dev/null
cp "$scratch"/deb/*.deb "$folder"

cmake --install "$build" --strip --prefix "$tree" >/dev/null
bundle_libraries
tar --create --gzip --owner=0 --group=0 --sort=name --file "$folder/$name.tar.gz" -C "$scratch" "$name"

pack_for_nuget packaging/ilk.nuspec
pack_for_nuget msbuild/Ilk.Build.nuspec
