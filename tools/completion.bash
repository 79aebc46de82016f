# shellcheck shell=bash
# Bash completion for weir. Commands, options and plugins come from the command itself.

# _weir_offer WORD CHOICES
_weir_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$2" -- "$1")
}

# _weir_files WORD EXTENSIONS: folders, and the files that end in one of the extensions.
_weir_files() {
    local extension
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(
        compgen -d -- "$1"
        for extension in $2; do compgen -f -X "!*.$extension" -- "$1"; done
    )
}

_weir() {
    local weir=${1/#\~\//$HOME/} word=$2 previous=$3 command=${COMP_WORDS[1]} help wanted
    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        _weir_offer "$word" "$("$weir" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p') --help --version"
        return
    fi
    help=$("$weir" help "$command" 2>/dev/null)
    if [[ $word == -* ]]; then
        _weir_offer "$word" "$(sed -n 's/^  .\{4\}\(--[a-z-]\+\).*/\1/p' <<<"$help")"
        return
    fi
    # What the help calls the word: the value of the option before it, or else the command's argument.
    if [[ $previous =~ ^--?[a-z-]+$ && $help =~ \ \ (-.,\ )?$previous(,\ --[a-z-]+)?\ ([^ ]+) ]]; then
        wanted=${BASH_REMATCH[3]}
    else
        wanted=${help%%$'\n'*}
        wanted=${wanted#*OPTIONS] }
    fi
    case $wanted in
    *.ini*) _weir_files "$word" ini ;;
    *.c) _weir_files "$word" c ;;
    PATH) _weir_files "$word" "c so" ;;
    *DIR*) _weir_files "$word" "" ;;
    *\|*) _weir_offer "$word" "${wanted//|/ }" ;;
    KIND*)
        local kinds="solver boundary smoothing neighbours effect"
        [[ " $kinds " == *" $previous "* ]] || _weir_offer "$word" "$kinds"
        ;;
    *BOUNDARY*)
        [[ $word == *[./]* ]] && _weir_files "$word" c && return
        _weir_offer "$word" "$("$weir" plugins 2>/dev/null | awk '$1 == "boundary" { print $2 }') $(compgen -G '*.c')"
        ;;
    *BENCHMARK*) _weir_offer "$word" "$("$weir" bench --list 2>/dev/null | awk '{ print $1 }')" ;;
    \[NAME\]) _weir_offer "$word" "$("$weir" plugins 2>/dev/null | awk '{ print $2 }')" ;;
    *) COMPREPLY=() ;;
    esac
}

complete -F _weir weir
