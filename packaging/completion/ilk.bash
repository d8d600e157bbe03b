# shellcheck shell=bash
# Completion of ilk for bash.
#
# The build generates `_ilk_table COMMAND` from ilk's tables of options. It fails if there is no such
# command, and otherwise sets these:
#   subcommands, flags  arrays of NAME:HELP
#   values              an array of OPTION:OFFER, where OPTION is what stands before a value
#   operands            an OFFER, which is <file>, <folder>, <nothing> or a list of words

# @TABLE@

# Usage: _ilk_offer OFFER WORD
_ilk_offer() {
    COMPREPLY=()
    case $1 in
    '<file>') compopt -o default 2>/dev/null ;;
    '<folder>') compopt -o dirnames 2>/dev/null ;;
    '<nothing>') ;;
    *) mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2") ;;
    esac
    return 0
}

_ilk() {
    local -a subcommands flags values
    local operands command=ilk index=1 word=$2 before=${COMP_WORDS[COMP_CWORD - 1]} entry
    while [ "$index" -lt "$COMP_CWORD" ] && _ilk_table "$command ${COMP_WORDS[index]}"; do
        command+=" ${COMP_WORDS[index++]}"
    done
    _ilk_table "$command"

    # bash makes three words of --name=value.
    if [ "${COMP_WORDS[COMP_CWORD]}" = = ]; then
        before+='=' word=
    elif [ "$before" = = ]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}=
    fi
    for entry in "${values[@]}"; do
        if [ "${entry%%:*}" = "$before" ]; then
            _ilk_offer "${entry#*:}" "$word"
            return
        fi
    done

    if [[ $word == -* ]]; then
        _ilk_offer "${flags[*]%%:*}" "$word"
    elif [ "${#subcommands[@]}" -gt 0 ]; then
        _ilk_offer "${subcommands[*]%%:*}" "$word"
    else
        _ilk_offer "$operands" "$word"
    fi
}

complete -F _ilk ilk
