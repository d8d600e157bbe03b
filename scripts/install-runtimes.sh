#!/usr/bin/env bash
# Usage: install-runtimes.sh FOLDER MAJOR...
# Installs each .NET runtime that is missing from conda-forge, as FOLDER/MAJOR/lib/dotnet/dotnet.
# Without a conda client it only says so, and the tests on those runtimes are skipped.
set -euo pipefail
# shellcheck source=scripts/conda.sh
. "$(dirname "$0")/conda.sh"

folder=$1
shift

for major in "$@"; do
    if [ -x "$folder/$major/lib/dotnet/dotnet" ]; then
        continue
    elif ! conda_client >/dev/null; then
        echo "No micromamba, mamba or conda here, so the tests on .NET $major will be skipped." >&2
    else
        echo "Installing the .NET $major runtime"
        conda_create "$folder/$major" "dotnet-runtime=$major"
    fi
done
