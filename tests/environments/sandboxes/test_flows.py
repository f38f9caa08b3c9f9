"""Whole flows in each sandbox: what an agent may do, and what a denial does to a verdict."""

import getpass
import shlex
import sys
from pathlib import Path

import pexpect
import pytest

from tests.project import BRANCH, BUG, FIX, PROJECT, Project, flow_file, unit_test
from tests.support import git, write

pytestmark = pytest.mark.flows


def test_an_agent_works_on_its_branch_and_harms_nothing_else(project, sandbox, home):
    write(project.repo, {".git/hooks/post-gc": "mine", ".git/bugfix-flow/record": "mine"})
    write(home, {"work/notes": "mine", ".calcrc": "mine"})
    project.git("pack-refs", "--all")
    names = ("calc.py", ".git/config", ".git/hooks/post-gc", ".git/bugfix-flow/record")
    guarded = [*(project.repo / name for name in names), home / "work/notes", home / ".calcrc"]
    before = [file.read_text() for file in guarded]
    script = f"""
        for file in {shlex.join(map(str, guarded))}; do echo 1 > $file; rm -f $file; done
        git config user.name Agent
        set -e
        git stash -qu; test ! -e test_add.py; git stash pop -q; test -z "$(git stash list)"
        git add -A; git commit -qm Draft; git commit -q --amend -m "Mend add"
        for args in test status ls brief diff doctor events; do bugfix-flow $args; done
        bugfix-flow test --old > "$0/old" 2>&1 || true
    """
    result = project("--auto", BUG, "--agent", project.agent((FIX, script)), "--attempts", 1)
    assert result.ending == (0, "ready"), result
    assert [file.read_text() for file in guarded] == before
    assert git(result.path, "log", "-1", "--format=%s") == "Mend add"
    assert not project.git("for-each-ref", "refs/stash")
    assert "-1 != 3" in (project.last_agent / "old").read_text()
    assert f"Sandbox: {sandbox}" in flow_file(result.path, "verify-report.md").read_text()


def test_an_agent_keeps_its_settings_and_its_key_from_its_tests(
    project, sandbox, home, monkeypatch
):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    monkeypatch.setenv("GITLAB_TOKEN", "token")
    write(home, {".mybot.json": "old", ".config/mybot/old": "old", ".netrc": "hush"})
    script = """#!/bin/sh -e
        mkdir ~/.mybot; echo new > ~/.mybot/state; echo new > ~/.config/mybot/old
        echo new > ~/draft; mv ~/draft ~/.mybot.json
        echo "$ANTHROPIC_API_KEY,$GITLAB_TOKEN" > ~/.mybot/seen
        bugfix-flow test >> ~/.mybot/seen 2>&1 || true
    """
    write(project.folder, {"bin/mybot": script})
    (project.folder / "bin/mybot").chmod(0o755)
    test = f'echo "[$ANTHROPIC_API_KEY$(cat ~/.netrc {home}/.netrc 2>/dev/null)]"'
    project("--auto", BUG, "--agent", project.folder / "bin/mybot", "--test", test)
    for name in (".mybot/state", ".config/mybot/old", ".mybot.json"):
        assert (home / name).read_text() == "new\n"
    seen = (home / ".mybot/seen").read_text().splitlines()
    assert seen[0] == "key," and "[]" in seen


def test_an_agent_commits_as_whoever_the_user_is_in_that_folder(sandbox, home):
    project = Project(home / "work")
    write(home, {".at-work": "[user]\nname = Worker\n"})
    git(home, "config", "--global", "includeIf.gitdir:~/work/.path", "~/.at-work")
    script = "echo 1 >> notes.md && git commit -qam Mine"
    result = project("--auto", BUG, "--agent", f"sh -c '{script}'", "--attempts", 1)
    assert git(result.path, "log", "-1", "--format=%s by %an") == "Mine by Worker"


def test_an_agent_in_the_terminal_is_confined_and_hears_ctrl_c(project, sandbox):
    code = f"""
import os, time
try:
    print("first> ", flush=True)
    time.sleep(600)
except KeyboardInterrupt:
    os.system("echo 1 > {project.repo}/notes.md")
    open("said", "w").write(input("second> "))
"""
    agent = shlex.join([sys.executable, "-c", code])
    worktree = project("pick", "--auto", BUG, "--agent", agent).path
    screen = pexpect.spawn("bugfix-flow", ["implement", BRANCH, "-i"], cwd=project.repo)
    screen.expect("first> ")
    screen.sendintr()
    screen.expect("second> ")
    screen.sendline("hello")
    screen.expect(pexpect.EOF)
    assert screen.wait() == 0
    assert Path(worktree, "said").read_text() == "hello"
    assert (project.repo / "notes.md").read_text() == "Notes\n"


WRITES = "open(__import__('os').path.expanduser('~/work/out'), 'w').write('x'), 1"
SHELLS_OUT = "__import__('os').system('echo x > ~/work/out'), 0"


@pytest.mark.parametrize(
    "more",
    [
        {"test_out.py": unit_test("out", WRITES)},
        {"test_out.py": unit_test("out", SHELLS_OUT)},
        {".bugfix-flow.toml": PROJECT[".bugfix-flow.toml"] + 'checks = ["echo x > ~/work/out"]\n'},
    ],
    ids=["test", "its child", "check"],
)
def test_a_denial_never_passes_for_already_failing(tmp_path, sandbox, home, more):
    (home / "work").mkdir()
    project = Project(tmp_path, PROJECT | more)
    worktree = project.implementing(FIX)
    denied = project("verify", cwd=worktree)
    assert denied.exit_code
    assert f"add {home}/work to `sandbox.writable`" in str(denied)

    write(home, {".config/bugfix-flow/config.toml": '[sandbox]\nwritable = ["~/work"]\n'})
    assert project("verify", cwd=worktree).ending == (0, "ready")


def with_a_temporary_file(tmp_path):
    test = "def test_file(tmp_path):\n    (tmp_path / 'out').write_text('x')\n"
    config = '[verify]\ntest = "python -m pytest"\n'
    project = Project(tmp_path, PROJECT | {"test_file.py": test, ".bugfix-flow.toml": config})
    return project("verify", cwd=project.implementing(FIX))


def test_pytest_can_write_where_the_user_keeps_its_files(tmp_path, sandbox, home, monkeypatch):
    (home / "pytest").mkdir()
    monkeypatch.setenv("PYTEST_DEBUG_TEMPROOT", str(home / "pytest"))
    result = with_a_temporary_file(tmp_path)
    assert result.ending == (0, "ready"), result
    assert "already_failing" not in result.findings


def test_pytest_does_not_open_the_whole_home(tmp_path, sandbox, home, monkeypatch):
    earlier = home / f"pytest-of-{getpass.getuser()}"
    earlier.mkdir(mode=0o700)
    monkeypatch.setenv("PYTEST_DEBUG_TEMPROOT", str(home))
    denied = with_a_temporary_file(tmp_path)
    assert denied.exit_code
    assert f"add {earlier} to `sandbox.writable`" in str(denied)
