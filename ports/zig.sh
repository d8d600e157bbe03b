# shellcheck shell=bash
# Sourced by the scripts that compile for another platform. Zig's clang brings the headers and the
# stub libraries of every system, so one compiler serves them all.

# install_zig
# Puts it below $ports, where zig-tool.sh runs it from.
install_zig() {
    [ -x "${ports:?}/zig/bin/zig" ] || conda_create "$ports/zig" zig=0.15 || {
        echo "Zig comes from conda-forge, which needs micromamba, mamba or conda." >&2
        return 1
    }
}

# write_clang_flags
# Asks Zig which target, headers and macros it gives its clang for $zig_target, and keeps those in
# $ports/TARGET.flags. Zig would also turn assertions off.
write_clang_flags() (
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch" && echo "int probe;" >probe.c
    ZIG_VERBOSE_CC=1 ZIG_GLOBAL_CACHE_DIR=cache ZIG_LOCAL_CACHE_DIR=cache \
        "$ports/zig/bin/zig" cc -target "$zig_target" -c probe.c -o probe.o 2>&1 |
        grep -oP ' \K(-target \S+|-isystem .*?(?= -)|-D_\S+|-nostdinc|-mmacos\S+|-Wno-\S+)' |
        sed -E 's/^(-isystem) (.*)/\1 "\2"/' >"$ports/$zig_target.flags"
)

# describe_platform PLATFORM
# Sets the variables below from the platform's row in ports/platforms.
# shellcheck disable=SC2034
describe_platform() {
    local table
    table=$(dirname "${BASH_SOURCE[0]}")/platforms
    read -r _ zig_target system processor vscode_target < <(grep -m 1 "^$1 " "$table") || {
        echo "There is no platform '$1'. ports/platforms lists them." >&2
        return 1
    }
}
