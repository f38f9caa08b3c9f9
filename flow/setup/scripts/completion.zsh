function _bugfix_flow {
  local line="${(j: :)words[1,CURRENT-1]} $QIPREFIX$PREFIX"
  local -a found=(${(f)"$(command bugfix-flow __complete zsh "$line" 2>/dev/null)"})
  if (( $#found )); then _describe bugfix-flow found; else _files; fi
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit -i; }
compdef _bugfix_flow bugfix-flow
