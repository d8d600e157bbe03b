#!/usr/bin/env bash
# Usage: install-packages.sh GROUP...
# Installs the Debian packages of each group that are missing.
set -euo pipefail
# shellcheck source=scripts/apt.sh
. "$(dirname "$0")/apt.sh"

declare -A groups=(
    [build]="cmake gcc libc6-dev libcapstone-dev libdeflate-dev libedit-dev libjansson-dev
             libmbedtls-dev libncurses-dev libuv1-dev libxxhash-dev libzydis-dev"
    [test]="libcmocka-dev libcurl4 python3 python3-jsonschema tmux zsh"
    [package]="dpkg-dev file"
    [bench]="time"
    [node]="nodejs npm"
    [lint]="clang-format clang-tidy flake8 lua-check shellcheck"
    [ports]="dpkg-dev musl ninja-build patchelf"
    [sanitize]="clang libclang-rt-dev"
)

wanted=()
for group in "$@"; do
    read -ra packages <<<"${groups[$group]//$'\n'/ }"
    wanted+=("${packages[@]}")
done

if ! command -v apt-get >/dev/null; then
    echo "No apt-get here. Make sure that you have the equivalents of: ${wanted[*]}" >&2
    exit 0
fi

missing=()
for package in "${wanted[@]}"; do
    status=$(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null || true)
    grep -qx installed <<<"$status" || missing+=("$package")
done

if [ ${#missing[@]} -gt 0 ]; then
    echo "Installing ${missing[*]}"
    apt_get update
    apt_get install --no-install-recommends "${missing[@]}"
fi
