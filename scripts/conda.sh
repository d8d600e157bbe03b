# shellcheck shell=bash
# Sourced by the scripts that install from conda-forge.

conda_client() {
    command -v micromamba || command -v mamba || command -v conda
}

# conda_create FOLDER ARGUMENT...
conda_create() {
    local client
    client=$(conda_client) || return
    "$client" create --yes --quiet --override-channels --channel conda-forge --prefix "$@"
}
