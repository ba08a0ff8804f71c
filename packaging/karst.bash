# Completion for karst. Commands and options come from its own help, so they are never out of date.
# shellcheck shell=bash

_karst() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} program=${COMP_WORDS[0]}
    local command=${COMP_WORDS[1]} words=""
    if [[ $word == -* ]]; then
        ((COMP_CWORD > 1)) || command=--help
        words=$("$program" "$command" --help 2>/dev/null | grep -E '^ +-' | cut -c 1-30 |
            grep -oE '(^| |,)--?[a-z][a-z-]*' | tr -d ' ,')
    elif ((COMP_CWORD == 1)); then
        words=$("$program" --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z]\+\) .*/\1/p')
    elif [[ $before == --quality ]]; then
        words="desktop standalone"
    elif [[ $before == --renderer ]]; then
        words="vulkan gl"
    elif [[ $before == --encoding ]]; then
        words="terrain-rgb terrarium brightness"
    elif [[ $before == --recipe || ($before == "$command" && ! $command =~ ^(new|import|check|backup|doctor)$) ]]; then
        words=$("$program" --help | sed -n 's/.* preset: //p' | tr -d ,.)
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word"; compgen -f -- "$word")
        return
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _karst karst
