#!/bin/sh
# Usage: zig-tool.sh PORTS_FOLDER TARGET cc|ar|ranlib ARGUMENT...
export ZIG_GLOBAL_CACHE_DIR="$1/zig-cache" ZIG_LOCAL_CACHE_DIR="$1/zig-cache"
zig=$1/zig/bin/zig flags=$1/$2.flags target=$2 tool=$3
shift 3
[ "$tool" = cc ] || exec "$zig" "$tool" "$@"

# A compilation goes straight to Zig's clang, which takes half the time that `zig cc` does. Without
# -fPIC, a program would take copies of musl's variables, which all have one address in Zig's stub.
case " $* " in
*" -c "* | *" -E "* | *" -dumpmachine "*) exec "$zig" clang "@$flags" -fPIC "$@" ;;
esac

# Zig builds the C library's start-up code anew for each level of optimisation that a link asks for,
# with symbols and without. For Windows that takes minutes, so every link asks for the same.
exec "$zig" cc -target "$target" -fno-sanitize=undefined "$@" -O2 -s -dynamic
