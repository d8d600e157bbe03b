# shellcheck shell=bash
# Sourced by the scripts that take sources and programs from Debian 13. They use an apt of their
# own below $ports, so they need no root and change nothing on the system.

debian_suite=trixie

# The mirror that the system's apt uses. DEBIAN_MIRROR names one on another distribution.
debian_mirror() {
    # shellcheck disable=SC2016
    [ -n "${DEBIAN_MIRROR:-}" ] && echo "$DEBIAN_MIRROR" ||
        apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m 1 '/debian/\?$' || {
        echo "apt has no mirror of Debian here. Set DEBIAN_MIRROR to the address of one." >&2
        return 1
    }
}

# debian_apt KIND ARGUMENT...
# KIND is an architecture, such as arm64, or "source".
debian_apt() {
    local kind=$1 state=${ports:?}/apt/$1-$debian_suite line=deb architecture=$1
    shift
    [ "$kind" != source ] || line=deb-src architecture=amd64
    local apt=(apt-get --quiet=2 --yes --no-install-recommends -o Debug::NoLocking=true
        -o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none -o Acquire::GzipIndexes=false
        -o APT::Architecture="$architecture" -o APT::Architectures="$architecture"
        -o Dir::Etc::sourcelist="$state/sources.list" -o Dir::Etc::sourceparts=-
        -o Dir::State::lists="$state/lists" -o Dir::State::status="$state/status"
        -o Dir::Cache="$state/cache" -o Dir::Cache::archives="$state/cache/archives")
    if [ ! -e "$state/updated" ]; then
        mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
        local mirror keys=/usr/share/keyrings/debian-archive-keyring.gpg
        mirror=$(debian_mirror)
        echo "$line [signed-by=$keys] $mirror $debian_suite main" >"$state/sources.list"
        : >"$state/status"
        "${apt[@]}" update --error-on=any
        touch "$state/updated"
    fi
    "${apt[@]}" "$@"
}

# debian_source PACKAGE FOLDER
# Unpacks a source package, with Debian's patches, unless the folder is there.
debian_source() {
    [ ! -e "$2" ] || return 0
    local scratch=$2.partial
    rm -rf "$scratch" && mkdir -p "$scratch"
    (cd "$scratch" && debian_apt source source "$1" >/dev/null)
    mv "$scratch"/*/ "$2"
    rm -rf "$scratch"
}

# debian_unpack ARCHITECTURE FOLDER PACKAGE...
# Unpacks only those packages.
debian_unpack() {
    local architecture=$1 folder=$2 scratch=$2.debs
    shift 2
    rm -rf "$scratch" && mkdir -p "$scratch" "$folder"
    (cd "$scratch" && debian_apt "$architecture" download "$@")
    find "$scratch" -name '*.deb' -print0 | xargs -0 -P "$(nproc)" -I {} dpkg --extract {} "$folder"
    rm -rf "$scratch"
}
