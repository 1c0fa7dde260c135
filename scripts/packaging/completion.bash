#!/usr/bin/env bash
# Completion for smear in bash, and in zsh after bashcompinit. The words come from the program's own help.

_smear() {
    local word=${COMP_WORDS[COMP_CWORD]} choices
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$1" --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z]*\) .*/\1/p')"
    elif [[ $word == -* ]]; then
        choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^ *\(-.,\)\{0,1\}\(--[a-z-]*\).*/\2/p')
    else
        return 0
    fi
    # shellcheck disable=SC2207 # The words hold no spaces, and zsh has no mapfile.
    COMPREPLY=($(compgen -W "$choices" -- "$word"))
}
complete -o default -F _smear smear
