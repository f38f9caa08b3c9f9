"""sync, through the command."""

import pytest

from tests.e2e.test_landing import new
from tests.project import BRANCH, CODE, FIX, FIXED
from tests.support import commit, git, write
from tests.worktrees.sites import crash

CLASH = {"calc.py": CODE.replace("a - b", "(a - b)")}


def state(worktree):
    facts = (
        "rev-parse HEAD",
        "branch --show-current",
        "status --porcelain",
        "diff",
        "diff --cached",
    )
    return [git(worktree, *line.split()) for line in facts]


def test_a_plain_worktree_resolves_what_merge_refused(project):
    one = new(project, "one", {"calc.py": FIXED, ".gitignore": ".env\n"})
    assert project("sync", "one").synced is False
    assert project("sync", "one", "--abort").error["code"] == "no_sync"
    commit(project.repo, {**CLASH, ".env": "tracked"})
    refused = project("merge", "one")
    assert (refused.exit_code, refused.next["command"][1:]) == (13, ["sync", "one"])
    write(one, {".env": "mine", "notes.md": "edited"})
    assert ".env" in project("sync", "one").error["message"]
    assert (one / ".env").read_text() == "mine"
    write(one, {".env": None})

    before = state(one)
    assert project("sync", "one", "-s", "rebase").error["code"] == "sync_failed"
    assert project("sync", "one").error["code"] == "sync_conflict"
    assert project("sync", "one", "--abort").ending == (0, "ok") and state(one) == before
    git(one, "checkout", "notes.md")
    assert project("sync", "-s", "rebase", cwd=one).error["code"] == "sync_conflict"
    assert project("sync", "one").error["code"] == "operation_in_progress"
    assert project("sync", "one", "--continue").error["code"] == "sync_conflict"
    write(one, {"calc.py": FIXED})
    git(one, "add", "calc.py")
    assert project("sync", "one", "--continue").synced
    assert project("merge", "one").ending == (0, "merged")


@pytest.mark.parametrize("strategy", ["merge", "rebase"])
def test_a_flow_s_fix_comes_across_a_crash_an_abort_and_a_conflict(project, strategy):
    worktree = project.implementing({})
    commit(worktree, {"own": "a commit of the agent's"})
    write(worktree, FIX)
    git(worktree, "add", "test_add.py")
    tip, before = commit(project.repo, {**CLASH, "other": "o"}), state(worktree)
    line = ("sync", BRANCH, "-s", strategy)

    crash(lambda: project(*line), project.folder, "--no-autostash")
    assert project(*line).error["code"] == "sync_cut_short"
    assert project(*line, "--abort").ending == (0, "ok") and state(worktree) == before
    crash(lambda: project(*line), project.folder, "bugfix-flow: sync HEAD")
    assert project(*line).error["code"] == "sync_conflict"
    git(worktree, strategy, "--abort")
    assert project(*line, "--abort").ending == (0, "ok") and state(worktree) == before

    assert project(*line).error["code"] == "sync_conflict"
    write(worktree, {"calc.py": FIXED})
    git(worktree, "add", "calc.py")
    synced = project(*line, "--continue")
    assert set(synced.change["files"]) == {"own", *FIX} and state(worktree)[1:3] == before[1:3]
    assert git(worktree, "merge-base", "HEAD", "main") == tip
    assert "Fix:" not in git(worktree, "log", "--format=%s") and not project.git("stash", "list")


def test_uncommitted_work_that_a_flow_began_from_stays_out_of_its_fix(project):
    write(project.repo, {"notes.md": "Mine\n"})
    worktree = project.implementing(FIX, "--dirty")
    write(project.repo, {"other": "o"})
    project.git("add", "other")
    project.git("commit", "-m", "Other")
    assert set(project("sync", BRANCH).change["files"]) == set(FIX)
    assert (worktree / "other").exists() and (worktree / "notes.md").read_text() == "Mine\n"
    commit(project.repo, {"notes.md": "Changed my mind\n"})
    before = state(worktree)
    assert project("sync", BRANCH).error["code"] == "earlier_work_conflicts"
    assert state(worktree) == before
