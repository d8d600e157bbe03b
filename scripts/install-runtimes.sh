#!/usr/bin/env bash
# Usage: install-runtimes.sh FOLDER MAJOR...
# Installs each .NET runtime that is missing from conda-forge, as FOLDER/MAJOR/lib/dotnet/dotnet.
# Without a conda client it only says so, and the tests on those runtimes are skipped.
set -euo pipefail

folder=$1
shift
client=$(command -v micromamba || command -v mamba || command -v conda || true)

for major in "$@"; do
    if [ -x "$folder/$major/lib/dotnet/dotnet" ]; then
        continue
    elif [ -z "$client" ]; then
        echo "No micromamba, mamba or conda here, so the tests on .NET $major will be skipped." >&2
    else
        echo "Installing the .NET $major runtime"
        "$client" create --yes --quiet --prefix "$folder/$major" --override-channels \
            --channel conda-forge "dotnet-runtime=$major"
    fi
done
