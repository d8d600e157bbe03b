#!/usr/bin/env bash
# Usage: lint.sh BUILD
# Runs every static check, also after one has failed. BUILD holds compile_commands.json.
set -uo pipefail
build=$(realpath "$1")
cd "$(dirname "$0")/.." || exit

layout() {
    find src tests/fuzz tests/unit tests/tools -name '*.[ch]' -print0 | xargs -0 clang-format --dry-run --Werror
}

layers() {
    python3 scripts/check_layers.py src
}

python_style() {
    flake8 bench scripts tests
}

shell_style() {
    shellcheck .ci/run examples/*.sh packaging/*.sh packaging/completion/*.bash scripts/*.sh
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

# One file a process, since clang-tidy 14 loses track of va_start after its first. The filter
# drops its count of the warnings that it hid in system headers.
analysis() {
    find src tests/fuzz tests/unit tests/tools -name '*.c' -print0 |
        xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet -p "$build" 2>&1 |
        sed '/^[0-9]* warnings\? generated\.$/d'
}

failed=()
for check in layout layers python_style shell_style javascript_style javascript_types lua_style \
    analysis; do
    echo "lint: $check"
    "$check" || failed+=("$check")
done
if [ ${#failed[@]} -gt 0 ]; then
    echo "lint: failed: ${failed[*]}" >&2
    exit 1
fi
