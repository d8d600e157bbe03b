#!/usr/bin/env bash
# Usage: package.sh BUILD FOLDER "KIND..." PLATFORM=ITS_BUILD...
# Writes packages into FOLDER. BUILD is a build for this machine, which supplies the man pages.
#
#   deb      the Debian package of BUILD
#   archive  a .tar.gz, or for Windows a .zip, for each platform
#   vsix     the VS Code extension with ilk inside, for each platform
#   nuget    the dotnet tool and Ilk.Build, each with all of the platforms
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
# shellcheck source=ports/zig.sh
. "$root/ports/zig.sh"

build=$(realpath "$1")
mkdir -p "$2"
folder=$(realpath "$2")
kinds=$3
builds=("${@:4}")
platforms=("${builds[@]%%=*}")
version=$("$build/ilk" --version | cut -d ' ' -f 2)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

tree_of() {
    echo "$stage/ilk-$version-$1"
}

# install_tree PLATFORM ITS_BUILD
install_tree() {
    local tree
    tree=$(tree_of "$1")
    cmake --install "$2" --prefix "$tree" >/dev/null
    [[ $1 == win-* ]] || cmake --install "$build" --component manuals --prefix "$tree" >/dev/null
}

# copy_program PLATFORM FOLDER
# Only what ilk needs to run, and the licences.
copy_program() {
    mkdir -p "$2"
    cp --recursive "$(tree_of "$1")"/{bin,libexec,share/doc/ilk/{copyright,third-party}} "$2"
    rm -r "$2/libexec/ilk/compat"
}

pack_deb() {
    cpack --config "$build/CPackConfig.cmake" -B "$stage/deb" >/dev/null
    cp "$stage"/deb/*.deb "$folder"
}

pack_archive() {
    local platform name
    for platform in "${platforms[@]}"; do
        name=$(basename "$(tree_of "$platform")")
        if [[ $platform == win-* ]]; then
            (cd "$(tree_of "$platform")" && cmake -E tar cf "$folder/$name.zip" --format=zip -- *)
        else
            tar --create --gzip --owner=0 --group=0 --sort=name --file "$folder/$name.tar.gz" \
                -C "$stage" "$name"
        fi
    done
}

pack_vsix() {
    local platform
    for platform in "${platforms[@]}"; do
        describe_platform "$platform"
        copy_program "$platform" "$stage/vsix/$platform"
        node "$root/editors/tools/pack.js" "$folder/ilk-$version-$platform.vsix" "$vscode_target" \
            "$stage/vsix/$platform"
    done
}

pack_nuget() {
    local platform manifest
    for platform in "${platforms[@]}"; do
        copy_program "$platform" "$stage/platforms/$platform"
    done
    "$build/ilk" asm "$root/msbuild/RestartOnEdit.il" -o "$stage/RestartOnEdit.dll"
    dotnet build "$root/packaging/launcher" --configuration Release --verbosity quiet \
        --disable-build-servers --artifacts-path "$stage/artifacts" --output "$stage/launcher"
    for manifest in packaging/ilk.nuspec msbuild/Ilk.Build.nuspec; do
        dotnet pack "$root/$manifest" --version "$version" --property:stage="$stage" --output "$folder"
    done
}

for each in "${builds[@]}"; do
    install_tree "${each%%=*}" "${each#*=}"
done
for kind in $kinds; do
    "pack_$kind"
done
