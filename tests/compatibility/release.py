"""How a release's stored files are kept here, and laid out again.

`files.txt` holds every text file, each index as `git ls-files --stage` prints it. `passing.txt`
holds the files that exist only while a command runs. `objects.pack` holds git's objects, since a
bundle would drop the snapshots that no ref names.
"""

import re
import subprocess
from pathlib import Path, PurePath

HERE = Path(__file__).parent
RELEASES = sorted(HERE.glob("release-*"))
ROOT = "@ROOT@"
_HEADING = re.compile(r"\n==> (.+) <==\n")

# Where the files of each schema are.
PATTERNS = {
    "record": "flows/*/record.json",
    "task": "tasks/*.json",
    "worktree": "bugfix-flow.json",
    "archive": "archive/*/manifest.json",
    "run": "runs/*.json",
    "receipt": ".bugfix-flow-files.json",
    "creating": "creating.json",
    "fast-forward": "fast-forward.json",
    "stash-guard": "stash-guards/*.json",
    "landing": "bugfix-flow-landing.json",
    "moving": "bugfix-flow-moving.json",
    "sync": "bugfix-flow-sync.json",
    "applied": "bugfix-flow-applied.json",
    "products": "build",
    "pending": "pending.json",
    "context": "context.json",
    "notes": "notes.json",
    "event": "events.jsonl",
    "state": "state",
    "mode": "mode",
    "config": "*.toml",
}


def schema_name(path):
    return next((name for name, glob in PATTERNS.items() if PurePath(path).match(glob)), None)


def join(files):
    return "".join(f"\n==> {name} <==\n{content}" for name, content in sorted(files.items()))


def read(path, root=ROOT):
    _, *parts = _HEADING.split(path.read_text(encoding="utf-8").replace(ROOT, str(root)))
    return dict(zip(parts[::2], parts[1::2], strict=True))


def plumb(git_dir, *args, given=b""):
    argv = ["git", f"--git-dir={git_dir}", *args]
    return subprocess.run(argv, cwd=git_dir, input=given, stdout=subprocess.PIPE, check=True).stdout


def lay_out(release, root):
    """Make `root` hold the `repo` and the `home` that the release left."""
    files = read(release / "files.txt", root)
    indexes = {name: files.pop(name) for name in list(files) if name.endswith("/index")}
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content, encoding="utf-8")
    common = root / "repo/.git"
    (common / "objects").mkdir()
    plumb(common, "index-pack", "--stdin", given=(release / "objects.pack").read_bytes())
    for name, entries in indexes.items():
        plumb((root / name).parent, "update-index", "--index-info", given=entries.encode())
