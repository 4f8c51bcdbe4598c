# bash completion for git hypo VERB, git hypo-VERB and change-scope. git-hypo itself knows what can be typed.

# NAME WORD... PARTIAL
__git_hypo_reply() {
    local found partial=${!#} settled=
    # bash replaces only what follows the = of --option=value.
    [[ $partial == --*=* && $COMP_WORDBREAKS == *=* ]] && settled=${partial%%=*}=
    COMPREPLY=()
    while IFS= read -r found; do
        COMPREPLY+=("${found#"$settled"} ")
    done < <(git ${__git_C_args[@]+"${__git_C_args[@]}"} hypo __complete "$@" 2>/dev/null)
}

# As a command of its own, which bash hands over cut apart at each =.
__git_hypo_alone() {
    local name=${COMP_WORDS[0]##*/} word last= typed=()
    for word in "${COMP_WORDS[@]:1:COMP_CWORD}"; do
        if [[ ($word == = && $last == --*) || ($word && $last == --*=) ]]; then
            last+=$word
            typed[${#typed[@]} - 1]=$last
        else
            last=$word
            typed+=("$word")
        fi
    done
    __git_hypo_reply "${name#git-}" "${typed[@]}"
}

# Under git's completion, which has set words, cword and the place of our name.
__git_hypo_under_git() {
    local at=${__git_cmd_idx:-1}
    [[ ${cword-} ]] || local cword=$COMP_CWORD words=("${COMP_WORDS[@]}")
    __git_hypo_reply "$1" "${words[@]:at+1:cword-at-1}" "${words[cword]-}"
}

__git_hypo_register() {
    local name
    for name in hypo change-scope $(git hypo __complete hypo "" 2>/dev/null | sed 's/^/hypo-/'); do
        eval "_git_${name//-/_}() { __git_hypo_under_git $name; }"
        complete -o bashdefault -o default -o nospace -F __git_hypo_alone "git-$name"
    done
    complete -o bashdefault -o default -o nospace -F __git_hypo_alone change-scope
}
__git_hypo_register
