# shellcheck shell=bash
# Completion of ilk for bash. It reads the commands and options from ilk's own help.

_ilk_commands() {
    "$@" --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

_ilk_options() {
    "$@" --help 2>/dev/null | sed -nE 's/^  (-[a-z], )?(--?[a-z-]+).*/\2/p'
}

_ilk() {
    local call=("$1") word=$2 choices
    while choices=$(_ilk_commands "${call[@]}") && [ "${#call[@]}" -lt "$COMP_CWORD" ] &&
        grep -qxF -- "${COMP_WORDS[${#call[@]}]}" <<<"$choices"; do
        call+=("${COMP_WORDS[${#call[@]}]}")
    done
    [[ $word != -* ]] || choices=$(_ilk_options "${call[@]}")
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _ilk ilk
