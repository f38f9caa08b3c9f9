"""A small project with a bug, agents that work on it, and the command that drives them."""

import contextlib
import io
import json
import os
import shlex
import subprocess
from pathlib import Path

from flow.store import schema
from tests.support import git, make_repo, write

BUG = "add subtracts its second argument"
BRANCH = "fix/add-subtracts-its-second-argument"
CODE = "def add(a, b):\n    return a - b\n\n\ndef double(a):\n    return 2 * a\n"
FIXED = CODE.replace("a - b", "a + b")


def unit_test(name, assertion):
    return (
        "import unittest\n\nimport calc\n\n\nclass Calc(unittest.TestCase):\n"
        f"    def test_{name}(self):\n        self.assertEqual({assertion})\n"
    )


PROJECT = {
    "calc.py": CODE,
    "test_double.py": unit_test("double", "calc.double(2), 4"),
    "notes.md": "Notes\n",
    ".bugfix-flow.toml": '[verify]\ntest = "python -m unittest discover"\n',
}
NEW_TEST = {"test_add.py": unit_test("add", "calc.add(1, 2), 3")}
FIX = {"calc.py": FIXED, **NEW_TEST}
FALSE_FIX = {"calc.py": CODE + "\nFIXED = True\n", **NEW_TEST}


class Result(dict):
    """A command's JSON, with its exit code and what it said on stderr."""

    def __getattr__(self, key):
        return self[key]

    @property
    def findings(self):
        return [finding["code"] for finding in self.proof["findings"]]

    @property
    def ending(self):
        return self.exit_code, self.outcome


def checked(code, stdout, stderr):
    assert stdout.count("\n") == 1, stdout + stderr
    result = json.loads(stdout)
    assert schema.problem("result", result) is None
    assert result["exit_code"] == code
    return Result(result, stderr=stderr)


class Project:
    def __init__(self, folder, files=PROJECT):
        self.folder = folder
        self.repo = make_repo(folder / "repo", files)
        self._agents = 0

    def shell(self, *args, cwd=None, **options):
        """Run the installed command."""
        options = options or {"stdin": subprocess.DEVNULL}
        argv = ["bugfix-flow", *map(str, args)]
        return subprocess.run(argv, cwd=cwd or self.repo, capture_output=True, **options)

    def spawn(self, *args, **options):
        done = self.shell("--json", "--debug", *args, **options)
        return checked(done.returncode, done.stdout.decode(), done.stderr.decode())

    def __call__(self, *args, cwd=None):
        """Like `spawn`, but in this process, which saves the time that imports take."""
        from flow.cli.main import run

        stdout, log = io.StringIO(), self.folder / "stderr"
        with (
            contextlib.chdir(cwd or self.repo),
            log.open("w") as stderr,
            contextlib.redirect_stdout(stdout),
            contextlib.redirect_stderr(stderr),
        ):
            code = run(["--json", "--debug", *map(str, args)])
        return checked(code, stdout.getvalue(), log.read_text())

    def agent(self, *attempts):
        """A command line that makes the given attempts: files to write, a shell script, or both."""
        self._agents += 1
        home = self.folder / f"agent-{self._agents}"
        for number, attempt in enumerate(attempts, 1):
            parts = attempt if isinstance(attempt, tuple) else (attempt,)
            (home / str(number)).mkdir(parents=True)
            write(home / str(number), next((p for p in parts if isinstance(p, dict)), {}))
            (home / f"{number}.sh").write_text(next((p for p in parts if isinstance(p, str)), ""))
        script = (
            'echo >> "$0/runs"; n=$(wc -l < "$0/runs" | tr -d " "); cat > "$0/brief-$n"; '
            'cp -R "$0/$n/." . && . "$0/$n.sh"'
        )
        self.last_agent = home
        return shlex.join(["sh", "-c", script, str(home)])

    def brief(self, number):
        return (self.last_agent / f"brief-{number}").read_text()

    def implementing(self, files, *flags, bug=BUG):
        """A flow whose worktree holds `files`."""
        picked = self("pick", "--auto", bug, *flags)
        assert picked.ending == (0, "ok"), picked
        assert self("implement", picked.branch, "--self").state == "implementing"
        write(Path(picked.path), files)
        return Path(picked.path)

    def ready(self, files=FIX, *flags, bug=BUG):
        worktree = self.implementing(files, *flags, bug=bug)
        verified = self("verify", cwd=worktree)
        assert verified.ending == (0, "ready"), verified
        return worktree

    def git(self, *args):
        return git(self.repo, *args)

    def events(self):
        lines = (self.repo / ".git/bugfix-flow/events.jsonl").read_text().splitlines()
        return [json.loads(line) for line in lines]

    def listing(self):
        """Every file there is, git's own included."""
        return {
            Path(folder, name): Path(folder, name).read_bytes()
            for folder, _, names in os.walk(self.repo)
            for name in names
        }


def flow_file(worktree, name):
    return Path(worktree) / ".bugfix-flow" / name


def edit_context(worktree, **changes):
    path = flow_file(worktree, "context.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
