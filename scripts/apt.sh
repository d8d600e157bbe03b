# shellcheck shell=bash
# Sourced by the scripts that install system packages.

# apt_get ARGUMENT...
apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes "$@")
    if [ "$(id -u)" -eq 0 ]; then "${command[@]}"; else sudo "${command[@]}"; fi
}
