#!/bin/sh
# Usage: zig-tool.sh PORTS_FOLDER TARGET cc|ar|ranlib ARGUMENT...
export ZIG_GLOBAL_CACHE_DIR="$1/zig-cache" ZIG_LOCAL_CACHE_DIR="$1/zig-cache"
zig=$1/zig/bin/zig target=$2 tool=$3
shift 3
[ "$tool" = cc ] || exec "$zig" "$tool" "$@"

# Zig builds the C library's start-up code anew for each level of optimisation that a link asks for,
# with symbols and without. For Windows that takes minutes, so every link asks for the same.
case " $* " in
*" -c "* | *" -E "* | *" -dumpmachine "*) ;;
*) set -- "$@" -O2 -s -dynamic ;;
esac
exec "$zig" cc -target "$target" -fno-sanitize=undefined "$@"
