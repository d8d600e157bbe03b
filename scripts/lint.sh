#!/usr/bin/env bash
# Usage: lint.sh BUILD
# Runs every static check, also after one has failed. BUILD holds compile_commands.json.
set -uo pipefail
build=$(realpath "$1")
cd "$(dirname "$0")/.." || exit

layout() {
    find bench src tests -name '*.[ch]' -print0 | xargs -0 clang-format --dry-run --Werror
}

layers() {
    python3 scripts/check_layers.py src
}

type_names() {
    python3 scripts/check_type_names.py src
}

python_style() {
    flake8 bench scripts tests
}

# The other C# under tests/ is input, of which some is odd on purpose.
csharp_style() {
    dotnet format whitespace tests/asmdiff --folder --verify-no-changes &&
        dotnet format whitespace packaging --folder --verify-no-changes &&
        dotnet format whitespace tests/probes --folder --verify-no-changes &&
        PYTHONPATH=tests python3 -c 'import support; support.built_asmdiff()'
}

shell_style() {
    shellcheck .ci/run examples/*.sh packaging/*.sh packaging/completion/*.bash ports/*.sh \
        scripts/*.sh tests/testbeds/*.sh
}

javascript_style() {
    (cd editors && npx --no -- eslint . && npx --no -- prettier --log-level=warn --check '**/*.js')
}

javascript_types() {
    (cd editors && npx --no -- tsc)
}

lua_style() {
    luacheck --quiet --std=luajit --globals=vim --max-line-length=100 editors/{drivers,nvim}/*.lua
}

# Drops clang-tidy's count of the warnings that it hid in system headers.
without_counts() {
    sed '/^[0-9]* warnings\? generated\.$/d'
}

# ports/analyse.sh takes the files of other systems, whose headers this build lacks.
# One file a process, since clang-tidy 14 loses track of va_start after its first.
analysis() {
    find src tests -name '*.c' -not -path 'tests/programs/*' -not -path 'tests/testbeds/*' \
        -not -name no_debugger.c -not -path '*/macos/*' \
        -not \( -path '*/windows/*' -not -path 'src/format/*' \) -print0 |
        xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet -p "$build" 2>&1 | without_counts
}

# The build has no commands for these. The tests compile them, or another platform's build does.
analysis_of_the_rest() {
    find tests/programs tests/testbeds src/cli/commands/no_debugger.c -name '*.c' -print0 |
        xargs -0 -I {} clang-tidy --quiet {} -- -Isrc -D_GNU_SOURCE= -DWITH_ALLOCATOR \
            -D{VERSION,ILK_PLATFORM}='""' 2>&1 | without_counts
}

failed=()
for check in layout layers type_names python_style csharp_style shell_style \
    javascript_style javascript_types lua_style analysis analysis_of_the_rest; do
    echo "lint: $check"
    "$check" || failed+=("$check")
done
if [ ${#failed[@]} -gt 0 ]; then
    echo "lint: failed: ${failed[*]}" >&2
    exit 1
fi
