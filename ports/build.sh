#!/usr/bin/env bash
# Usage: build.sh PLATFORM [CMAKE_FLAG...]
# Builds ilk for a platform, on Linux x64, into build/ports/PLATFORM/ilk. The libraries that it
# needs are built first, from Debian's sources, and are linked into the programs.
set -euo pipefail
here=$(realpath "$(dirname "$0")")
ports=$(realpath -m "$here/../build/ports")
# shellcheck source=scripts/conda.sh
. "$here/../scripts/conda.sh"
# shellcheck source=ports/debian.sh
. "$here/debian.sh"
# shellcheck source=ports/zig.sh
. "$here/zig.sh"

platform=$1
shift
describe_platform "$platform"
optimisation=-O2
[[ $* != *CMAKE_BUILD_TYPE=Debug* ]] || optimisation=-O0
work=$ports/$platform
prefix=$work/libraries

# quietly COMMAND...
# Shows the command's output only if it fails.
quietly() {
    "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && return 1; }
}

# Build systems want each tool to be one program.
write_tools() {
    mkdir -p "$work/tools"
    local tool
    for tool in cc ar ranlib; do
        printf '#!/bin/sh\nexec %q %q %s %s "$@"\n' "$here/zig-tool.sh" "$ports" "$zig_target" $tool \
            >"$work/tools/$tool"
        chmod +x "$work/tools/$tool"
    done
}

# configure_with_cmake SOURCE BUILD FLAG...
configure_with_cmake() {
    quietly cmake -G Ninja -S "$1" -B "$2" -DCMAKE_SYSTEM_NAME="$system" \
        -DCMAKE_SYSTEM_PROCESSOR="$processor" -DCMAKE_C_COMPILER="$work/tools/cc" \
        -DCMAKE_AR="$work/tools/ar" -DCMAKE_RANLIB="$work/tools/ranlib" \
        -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_PREFIX_PATH=/ -DCMAKE_INSTALL_NAME_TOOL=true \
        -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY "${@:3}"
}

# build_with_autoconf PACKAGE "FOLDER:TARGET..." FLAG...
# Debian's patches make the generated files look stale, which they are not.
build_with_autoconf() (
    mkdir -p "$work/build-$1" && cd "$work/build-$1"
    quietly "$ports/sources/$1/configure" --host="$processor-linux-gnu" --build=x86_64-pc-linux \
        --prefix="$prefix" CC="$work/tools/cc" AR="$work/tools/ar" RANLIB="$work/tools/ranlib" \
        CFLAGS="$optimisation -w" CPPFLAGS="-I$prefix/include" LDFLAGS="-s -L$prefix/lib" "${@:3}"
    local target
    for target in $2; do
        quietly make --jobs="$(nproc)" --directory="${target%:*}" "${target#*:}" \
            ACLOCAL=: AUTOCONF=: AUTOHEADER=: AUTOMAKE=:
    done
)

# The descriptions of terminals are the system's own, from wherever a distribution keeps them.
build_ncurses() {
    build_with_autoconf ncurses "include:install ncurses:install" --enable-widec --with-build-cc=gcc \
        --enable-overwrite --without-{ada,cxx,cxx-binding,debug,dlsym,gpm,manpages,progs,tests} \
        --disable-stripping --with-default-terminfo-dir=/usr/share/terminfo \
        --with-terminfo-dirs=/etc/terminfo:/lib/terminfo:/usr/share/terminfo
    ln -sf libncursesw.a "$prefix/lib/libncurses.a"
}

# libedit asks whether wchar_t holds Unicode, which musl answers only in a header that gcc includes.
build_libedit() {
    build_with_autoconf libedit "src:install" --disable-shared --disable-examples \
        CPPFLAGS="-I$prefix/include -D__STDC_ISO_10646__=201206L"
}

build_with_our_cmake() {
    configure_with_cmake "$here/libraries" "$work/build-libraries" -DSOURCES="$ports/sources" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE="$optimisation -DNDEBUG" \
        -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib
    quietly cmake --build "$work/build-libraries" --target install
    # Debian's notice for Mbed TLS only points at this.
    install -m 644 /usr/share/common-licenses/Apache-2.0 "$prefix/licences/Apache-2.0.txt"
}

# Every Mac has this library, but Zig has no stub of it to link against.
describe_iconv() {
    cat >"$prefix/lib/libiconv.tbd" <<-END
	--- !tapi-tbd
	tbd-version: 4
	targets: [ x86_64-macos, arm64-macos ]
	install-name: /usr/lib/libiconv.2.dylib
	current-version: 7
	compatibility-version: 7
	exports:
	  - targets: [ x86_64-macos, arm64-macos ]
	    symbols: [ _iconv, _iconv_close, _iconv_open ]
	...
	END
    export LDFLAGS=-L$prefix/lib
}

# suite_for PACKAGE
# Each version of libdeflate compresses in its own way. With the version of this machine's Debian,
# every platform writes the same bytes as the native build.
suite_for() (
    # shellcheck disable=SC1091
    . /etc/os-release
    if [ "$1" = libdeflate ] && [ "$ID" = debian ]; then
        echo "$VERSION_CODENAME"
    else
        echo "$debian_suite"
    fi
)

# build_once FUNCTION PACKAGE...
# Gets the packages' sources and runs the function, unless that was done with the same recipe.
build_once() {
    local recipe package
    recipe=$({ declare -f "$1" && echo "$optimisation" && cat "$here"/libraries/*; } | sha256sum)
    [ "$(cat "$work/$1.done" 2>/dev/null)" != "$recipe" ] || return 0
    echo "Building ${*:2} for $platform"
    for package in "${@:2}"; do
        debian_suite=$(suite_for "$package") debian_source "$package" "$ports/sources/$package"
        install -D -m 644 "$ports/sources/$package/debian/copyright" "$prefix/licences/$package.txt"
    done
    rm -rf "$work"/build-*
    "$1"
    rm -rf "$work"/build-*
    echo "$recipe" >"$work/$1.done"
}

install_zig
write_clang_flags
write_tools
build_once build_with_our_cmake capstone jansson libdeflate libuv1 mbedtls xxhash zycore-c zydis
if [ "$system" = Linux ]; then
    build_once build_ncurses ncurses
    build_once build_libedit libedit
fi
[ "$system" != Darwin ] || describe_iconv
echo "Building ilk for $platform"
configure_with_cmake "$here/.." "$work/ilk" -DILK_BUNDLED_LIBRARIES="$prefix" \
    -DCMAKE_BUILD_TYPE=Release "$@"
quietly cmake --build "$work/ilk" -- -k 0
