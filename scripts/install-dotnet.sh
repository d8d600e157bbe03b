#!/usr/bin/env bash
# Usage: install-dotnet.sh FOLDER
# Unless the SDK that the tests need is on PATH, installs the distribution's (Ubuntu has one,
# Debian has none), or else conda-forge's or Microsoft's into FOLDER.
set -euo pipefail
# shellcheck source=scripts/apt.sh
. "$(dirname "$0")/apt.sh"
# shellcheck source=scripts/conda.sh
. "$(dirname "$0")/conda.sh"

folder=$1
major=10

has_sdk() {
    dotnet --list-sdks 2>/dev/null | awk -F . -v major=$major '$1 >= major { found = 1 } END { exit !found }'
}

from_conda_forge() {
    conda_create "$folder" "dotnet-sdk=$major.0" || return
    echo "The .NET SDK is in $folder/lib/dotnet. Add that to PATH to use it outside make."
}

from_distribution() {
    command -v apt-get >/dev/null && apt_get update &&
        apt-cache show "dotnet-sdk-$major.0" >/dev/null 2>&1 &&
        apt_get install "dotnet-sdk-$major.0"
}

from_microsoft() {
    command -v curl >/dev/null || apt_get install curl ca-certificates || return
    curl --fail --silent --show-error --location https://dot.net/v1/dotnet-install.sh |
        bash -s -- --channel "$major.0" --install-dir "$folder/lib/dotnet"
}

has_sdk || from_distribution || from_conda_forge || from_microsoft || {
    echo "No .NET $major SDK is on PATH, and none could be installed. Install one and try again." >&2
    exit 1
}
