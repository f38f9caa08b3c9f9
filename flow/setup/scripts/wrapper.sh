function bugfix-flow {
  local file folder code=0
  file=$(command mktemp "${TMPDIR:-/tmp}/bugfix-flow.XXXXXX") || return
  command bugfix-flow "--path-file=$file" "$@" || code=$?
  IFS= read -r folder < "$file" || true
  command rm -f -- "$file"
  if [ -n "$folder" ]; then builtin cd -- "$folder" || code=$((code ? code : 1)); fi
  return "$code"
}
