#!/usr/bin/env bash
# Usage: analyse.sh PLATFORM
# Runs clang-tidy on the files that only the platform's system has, after build.sh has built them.
set -euo pipefail
cd "$(dirname "$0")/.."
. ports/zig.sh
describe_platform "$1"

headers=$PWD/build/ports/zig/lib/zig/libc/include
case $system in
Windows) folder=windows flags=(-isystem"$headers/any-windows-any" -D_UCRT) ;;
Darwin) folder=macos flags=(-isystem"$headers/any-macos-any" -mmacosx-version-min=13) ;;
*) echo "scripts/lint.sh takes the files of $system." >&2 && exit 1 ;;
esac
flags+=(--target="${zig_target/-/-unknown-}" -nostdlibinc -w)

find src -path "*/$folder/*.c" -not -path 'src/format/*' -print0 |
    xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet -p "build/ports/$1/ilk" "${flags[@]/#/--extra-arg=}"
