#!/usr/bin/env bash
# Usage: analyse.sh PLATFORM
# Runs clang-tidy on the files that only the platform's system has, after build.sh has built them.
set -euo pipefail
cd "$(dirname "$0")/.."
. ports/zig.sh
describe_platform "$1"

case $system in
Windows) folder=windows ;;
Darwin) folder=macos ;;
*) echo "scripts/lint.sh takes the files of $system." >&2 && exit 1 ;;
esac

# clang-tidy has its own version of the compiler's headers, and an older name for one flag.
readarray -t flags < <(grep -v /lib/zig/include "build/ports/$zig_target.flags" | xargs -n 1 |
    sed 's/-nostdinc/-nostdlibinc/; s/-mmacos-/-mmacosx-/')

find src -path "*/$folder/*.c" -not -path 'src/format/*' -print0 |
    xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet -p "build/ports/$1/ilk" --extra-arg=-w \
        "${flags[@]/#/--extra-arg=}"
