function _bugfix_flow {
  local line
  COMPREPLY=()
  while IFS= read -r line; do COMPREPLY+=("$line"); done \
    <<< "$(command bugfix-flow __complete bash "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)"
  [ -n "${COMPREPLY[0]}" ] || COMPREPLY=()
}
complete -o default -F _bugfix_flow bugfix-flow
