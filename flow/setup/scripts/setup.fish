function bugfix-flow
    set -l base /tmp
    test -n "$TMPDIR"; and set base $TMPDIR
    set -l file (command mktemp "$base/bugfix-flow.XXXXXX"); or return
    command bugfix-flow "--path-file=$file" $argv
    set -l code $status
    read -l folder <$file
    command rm -f -- $file
    if test -n "$folder"; and not cd $folder; and test $code = 0
        set code 1
    end
    return $code
end
function __bugfix_flow
    command bugfix-flow __complete fish (commandline -cp | string collect) 2>/dev/null
    or __fish_complete_path (commandline -ct)
end
complete --command bugfix-flow --no-files --arguments '(__bugfix_flow)'
