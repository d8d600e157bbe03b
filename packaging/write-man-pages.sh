#!/usr/bin/env bash
# Usage: write-man-pages.sh BUILD FOLDER
# Writes a page for ilk, for each of its commands, and for ilasm and ildasm, from their help.
set -euo pipefail
folder=$2
PATH=$1:$1/compat:$PATH
version=$(ilk --version)

# Usage: write_page PAGE SUMMARY COMMAND [OPTION...]
write_page() {
    help2man --no-info --name="$2" --source="$version" --version-string="${version#* }" \
        --output="$folder/$1.1" "${@:4}" "$3"
    sed -i -e "s/^\.TH [^\"]*/.TH ${1^^} /" -e "/^\.SH NAME/{n;s/.* \\\\- /$1 \\\\- /}" "$folder/$1.1"
}

# Usage: write_pages SUMMARY WORD...
write_pages() {
    local command="${*:2}" name summary
    write_page "${command// /-}" "$1" "$command"
    "${@:2}" --help | sed -n '/^Commands:/,/^$/s/^  //p' | while read -r name summary; do
        write_pages "$summary" "${@:2}" "$name"
    done
}

mkdir -p "$folder"
write_pages "An IL toolchain and debugger for .NET" ilk
write_page ilk-ilasm "The assembler, with Microsoft's command line" ilasm --help-option='-\?'
write_page ilk-ildasm "The disassembler, with Microsoft's command line" ildasm --help-option='-\?'
