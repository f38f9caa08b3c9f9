"""The commands that are killed: what each begins from, how it is taken up, and what must hold."""

import contextlib
import shlex
import time
from pathlib import Path

import psutil

from tests.crashes.launcher import launch, running_in
from tests.support import commit, git, make_repo, write

PROJECT = {
    "add.sh": "echo $(($1 - $2))\n",
    "double.sh": "echo $(($1 * 3))\n",
    "notes.md": "Notes\n",
    "tests/test_zero.sh": '[ "$(sh add.sh 0 0)" = 0 ]\n',
    "check.sh": """
        [ -z "$LINGER" ] || sleep 100
        for test in tests/test_*.sh; do sh "$test" || exit 1; done
    """,
    ".gitignore": "*.local\n",
    ".bugfix-flow.toml": '[verify]\ntest = "sh check.sh"\n',
}
UNCOMMITTED = {
    "notes.md": "Notes, edited\n",
    "staged.md": "Staged\n",
    "untracked.md": "Untracked\n",
    "ignored.local": "Ignored\n",
}
BUGS = {"add": "add subtracts its second argument", "double": "double triples its argument"}
FIXES = {
    "add": {"add.sh": "echo $(($1 + $2))\n", "tests/test_add.sh": '[ "$(sh add.sh 1 2)" = 3 ]\n'},
    "double": {
        "double.sh": "echo $(($1 * 2))\n",
        "tests/test_double.sh": '[ "$(sh double.sh 2)" = 4 ]\n',
    },
}
AGENT = """
    case $PWD in *triples*) fix=double ;; *) fix=add ;; esac
    cp -R "${0%/*}/$fix/." .
    [ -z "$LINGER" ] || sleep 100
"""


def contents(root):
    paths = (path.relative_to(root) for path in root.rglob("*") if path.is_file())
    return {str(path): (root / path).read_text() for path in paths if path.parts[0] != ".git"}


def uncommitted(root):
    return git(root, "status", "--porcelain"), git(root, "diff", "--cached")


def same(what, found, wanted):
    assert found == wanted, f"{what}: {found!r}, not {wanted!r}"


class Scenario:
    """A user's checkout with uncommitted work of every kind, and a stash entry."""

    lands = ()  # the fixes that must end up on main

    def __init__(self, folder):
        self.folder, self.repo = folder, folder / "repo"
        self.control = self.repo / ".git/bugfix-flow"
        agent = shlex.join(["sh", str(folder / "agent.sh")])
        self.flags = ["--agent", agent, "--finish", "merge"]

    def prepare(self):
        write(self.folder, {"agent.sh": AGENT})
        for name, fix in FIXES.items():
            write(self.folder / name, fix)
        make_repo(self.repo, PROJECT)
        self.arrange()
        write(self.repo, {"notes.md": "Stashed\n"})
        git(self.repo, "stash")
        write(self.repo, UNCOMMITTED)
        git(self.repo, "add", "staged.md")
        self.start, self.stash = git(self.repo, "rev-parse", "main", "stash").split()
        self.status, self.files = uncommitted(self.repo), contents(self.repo)
        self.files = {k: v for k, v in self.files.items() if not k.startswith(".worktrees/")}
        for name in self.lands:
            self.files |= FIXES[name]

    def arrange(self):
        pass

    def run(self, *args, unless=None):
        """The command must succeed, or fail with the error `unless`."""
        ran = launch(self.folder, args)
        fine = ran.code == 0 or (unless and ran.error == unless)
        assert fine, f"`{args[0]}` exited {ran.code}: {ran.result.get('error') or ran.said[-1500:]}"
        return ran

    def recover(self):
        self.run(*self.args)

    def check(self):
        repo = self.repo
        same("files", contents(repo), self.files)
        same("uncommitted work", uncommitted(repo), self.status)
        same("stash", git(repo, "rev-parse", "stash"), self.stash)
        subjects = git(repo, "log", "--no-merges", "--format=%s", f"{self.start}..main")
        wanted = [f"Fix: {BUGS[name]}" for name in self.lands]
        same("commits", sorted(subjects.splitlines()), wanted)
        same("branches", git(repo, "branch", "--format=%(refname:short)"), "main")
        same("worktrees", [*repo.glob(".git/worktrees/*"), *repo.glob(".worktrees/*")], [])
        same("open flows", list(self.control.glob("flows/*/record.json")), [])
        left = [*repo.glob(".git/**/*.lock"), *repo.glob(".git/packed-refs.new")]
        # Ours are held with flock, so their files mean nothing.
        same("git's locks", [it for it in left if not it.is_relative_to(self.control)], [])
        assert not (self.folder / "two-agents").exists(), "two agents ran in one worktree"
        deadline = time.monotonic() + 1  # an orphaned git ends by itself
        while (alive := running_in(self.folder)) and time.monotonic() < deadline:
            time.sleep(0.05)
        same("processes", alive, [])

    def end_strays(self):
        for process in running_in(self.folder):
            with contextlib.suppress(psutil.Error):
                process.kill()

    def finished_flows(self):
        return list(self.control.glob("archive/flows/*"))


class Resume(Scenario):
    lands = ("add",)

    @property
    def args(self):
        return [BUGS["add"], "--auto", *self.flags]

    def recover(self):
        if self.run("resume", unless="no_flow").error and not self.finished_flows():
            self.run(*self.args)  # nothing had been recorded

    def check(self):
        super().check()
        same("flows", len(self.finished_flows()), 1)


class StartAgain(Resume):
    """The user repeats the start, as a shell's history or a script's retry would."""

    def recover(self):
        if not self.finished_flows():
            self.run(*self.args)


class TaskRun(Scenario):
    lands = ("add", "double")

    @property
    def args(self):
        return ["task", "run", "--jobs", "2", *self.flags]

    def arrange(self):
        for bug in BUGS.values():
            self.run("task", "add", bug)

    def check(self):
        super().check()
        same("flows", len(self.finished_flows()), 2)
        tasks = self.run("task", "ls").result["tasks"]
        same("tasks", [task["status"] for task in tasks], ["completed"] * 2)


class Merge(Scenario):
    lands = ("add",)
    args = ("merge", "topic", "-d")

    def arrange(self):
        self.worktree = Path(self.run("new", "topic").result["path"])
        self.tip = commit(self.worktree, FIXES["add"], f"Fix: {BUGS['add']}")
        commit(self.repo, {"later.md": "Main has moved\n"})
        write(self.worktree, {"own.local": "Only here\n"})

    def recover(self):
        self.run(*self.args, unless="no_worktree")

    def check(self):
        super().check()
        saved = [path.read_text() for path in self.control.glob("archive/*/files/own.local")]
        same("the worktree's ignored file", set(saved), {"Only here\n"})


class Remove(Merge):
    lands = ()
    args = ("rm", "topic", "-f")

    def arrange(self):
        super().arrange()
        write(self.worktree, UNCOMMITTED)
        git(self.worktree, "add", "staged.md")
        self.work = contents(self.worktree), uncommitted(self.worktree)

    def check(self):
        super().check()
        back = Path(self.run("restore", "topic").result["path"])
        same("restored work", (contents(back), uncommitted(back)), self.work)
        same("restored commit", git(back, "rev-parse", "HEAD"), self.tip)


SCENARIOS = {
    "resume": Resume,
    "start-again": StartAgain,
    "merge": Merge,
    "rm": Remove,
    "task-run": TaskRun,
}
