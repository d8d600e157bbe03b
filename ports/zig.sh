# shellcheck shell=bash
# Sourced by the scripts that compile for another platform. Zig's clang brings the headers and the
# stub libraries of every system, so one compiler serves them all.

# install_zig
# Sets `zig` to the program below $ports, and installs it first if need be.
install_zig() {
    zig=${ports:?}/zig/bin/zig
    export ZIG_GLOBAL_CACHE_DIR=$ports/zig-cache ZIG_LOCAL_CACHE_DIR=$ports/zig-cache
    [ -x "$zig" ] || conda_create "$ports/zig" zig=0.15 || {
        echo "Zig comes from conda-forge, which needs micromamba, mamba or conda." >&2
        return 1
    }
}

# zig_target PLATFORM
zig_target() {
    case $1 in
    linux-x64) echo x86_64-linux-gnu.2.28 ;;
    linux-arm64) echo aarch64-linux-gnu.2.28 ;;
    linux-musl-x64) echo x86_64-linux-musl ;;
    win-x64) echo x86_64-windows-gnu ;;
    win-arm64) echo aarch64-windows-gnu ;;
    osx-x64) echo x86_64-macos ;;
    osx-arm64) echo aarch64-macos ;;
    *) echo "There is no platform '$1'. ports/platforms lists them." >&2 && return 1 ;;
    esac
}
