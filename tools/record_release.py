"""Record what later releases must keep: `python -m tools.record_release [NUMBER]`.

It adds today's commands, flags, keys and tools to the snapshot. With a NUMBER, it also keeps a set
of every stored file, as the real commands write them. It never removes or replaces anything.
"""

import os
import sys
import tempfile
from pathlib import Path
from unittest import mock

from flow.store import files
from tests.compatibility import release, surface
from tests.project import CODE, FALSE_FIX, FIX, FIXED, NEW_TEST, PROJECT, Project
from tests.support import commit, git, user_environment, write

CONFIG = PROJECT[".bugfix-flow.toml"] + 'build = "true"\n\n[general]\ncopy_files = [".env"]\n'
PASSED_OVER = {"objects", "locks", "lock", "cache", "__pycache__", "bin", "bugfix-flow-env"}
NOTES = '{"root_cause": "A minus sign", "tried": "A plus sign"}'


def expect(result, outcome="ok"):
    assert result.outcome == outcome, result
    return result


def use_worktrees(project):
    plain = Path(expect(project("new", "draft")).path)
    commit(plain, {"plain.md": "Committed\n"})
    commit(project.repo, {"notes.md": "Notes\n\nMore\n"})
    expect(project("sync", "draft"))
    expect(project("merge", "draft"), "merged")
    plain = Path(expect(project("mv", "draft", "plain")).path)
    write(plain, {"plain.md": "Uncommitted\n"})
    removed = Path(expect(project("new", "removed")).path)
    commit(removed, {"committed.md": "Committed\n"})
    write(removed, {"loose.md": "Uncommitted\n", "kept.log": "Ignored\n"})
    expect(project("rm", "removed", "--force"))


def end_flows(project):
    project.implementing(
        {"idea.md": "An idea\n"}, "--branch", "abandoned", bug="add ignores a third number"
    )
    expect(project("abandon", "abandoned"), "abandoned")
    project.ready(FIX, "--branch", "finished", bug="add returns the difference")
    write(project.repo, {"calc.py": CODE + "\n\nMINE = 1\n"})
    expect(project("finish", "finished", "--apply"), "applied")
    write(project.repo, {"calc.py": CODE, "test_add.py": None})


def open_flows(project):
    expect(project("pick", "--auto", "double refuses a string", "--branch", "picked"))
    project.implementing(FALSE_FIX, "--branch", "implementing", bug="add(1, 2) returns -1")
    expect(project("verify", "implementing"), "not_proven")
    project.implementing(
        {"notes.md": "Mended\n"}, "--branch", "accepted", bug="The notes misspell a heading"
    )
    expect(project("verify", "accepted", "--accept", "No test can show it"), "ready")

    write(project.repo, {"notes.md": "Stashed\n"})
    project.git("stash")
    agent = project.agent(NEW_TEST, {"calc.py": FIXED, ".bugfix-flow/notes.json": NOTES})
    write(project.repo, {"repro.py": "import calc\n\nassert calc.add(2, 2) == 4\n"})
    flags = ("--test-first", "--repro-command", "python repro.py", "--agent", agent)
    expect(
        project("--auto", "add subtracts its second argument", "--branch", "ready", *flags), "ready"
    )
    write(project.repo, {"repro.py": None})


def cut_off_finish(project):
    """Leave a flow with a journal: a commit hook kills the finish."""
    project.implementing(
        {"late.md": "Late\n"}, "--branch", "finishing", bug="The manual lacks its last page"
    )
    expect(project("verify", "finishing", "--accept", "It is only a page"), "ready")
    hook, pid = project.repo / ".git/hooks/pre-commit", project.folder / "pid"
    write(hook.parent, {hook.name: f'#!/bin/sh\nkill -9 "$(cat {pid})"\nexit 1\n'})
    hook.chmod(0o755)
    finish = ("finish", "finishing", "--keep")
    done = project.shell(*finish, preexec_fn=lambda: pid.write_text(str(os.getpid())))
    assert done.returncode == -9, done
    hook.unlink()
    pid.unlink()


def use(root):
    write(root, {"home/config.toml": "[agent]\nattempts = 2\n"})
    project = Project(root, PROJECT | {".bugfix-flow.toml": CONFIG, ".gitignore": "*.log\n.env\n"})
    write(project.repo, {".env": "COLOUR=blue\n"})
    for step in (use_worktrees, end_flows, open_flows, cut_off_finish):
        step(project)
    for subject in ("Waiting", "Bound to a flow", "Bound to a worktree"):
        expect(project("task", "add", subject))
    expect(project("task", "bind", 2, "ready"))
    expect(project("task", "bind", 3, "plain"))
    expect(project("setup", "codex", "--project"))
    expect(
        project("--manual", "double drops the fraction of a float", "--branch", "pending"),
        "needs_input",
    )
    expect(project("resume", "--answer", "Call double(1.25)"), "needs_input")


def is_kept(path, root):
    """Not git's objects, which are packed, nor locks and what is made afresh on each machine."""
    if PASSED_OVER & set(path.relative_to(root).parts):
        return False
    is_spare_index = path.name != "index" and path.read_bytes().startswith(b"DIRC")
    return not (is_spare_index or path.suffix == ".lock")


def content(path):
    if path.name == "index":
        return release.plumb(path.parent, "ls-files", "--stage").decode()
    return path.read_text(encoding="utf-8")


def record(folder, root):
    written, real_write = {}, files.write

    def watch(path, data):
        real_write(path, data)
        written[release.schema_name(path)] = (path.relative_to(root).as_posix(), content(path))

    env = user_environment(root / "user") | {"BUGFIX_FLOW_DIR": str(root / "home")}
    with mock.patch.dict(os.environ, env, clear=True), mock.patch.object(files, "write", watch):
        use(root)
        names = git(root / "repo", "cat-file", "--batch-all-objects", "--batch-check=%(objectname)")
    found = (path for top in ("repo", "home") for path in (root / top).rglob("*") if path.is_file())
    kept = {it.relative_to(root).as_posix(): content(it) for it in found if is_kept(it, root)}
    lasting = {None, *map(release.schema_name, kept)}
    passing = dict(sample for name, sample in written.items() if name not in lasting)
    folder.mkdir()
    for name, part in {"files.txt": kept, "passing.txt": passing}.items():
        text = release.join(part).replace(str(root), release.ROOT)
        for place in (sys.prefix, sys.base_prefix, str(release.HERE.parents[1])):
            text = text.replace(f"{place}/", "/installed/")
        (folder / name).write_text(text, encoding="utf-8")
    pack = release.plumb(root / "repo/.git", "pack-objects", "-q", "--stdout", given=names.encode())
    (folder / "objects.pack").write_bytes(pack)


def main(numbers):
    old, new = surface.recorded(), surface.current()
    if problems := surface.broken(old, new):
        sys.exit("\n".join(["Nothing was recorded. Mend these first:", *problems]))
    surface.FILE.write_text("".join(f"{fact}\n" for fact in sorted(old | new)))
    for number in numbers:
        if (folder := release.HERE / f"release-{number}").exists():
            sys.exit(f"{folder} is recorded already. Give the next number.")
        with tempfile.TemporaryDirectory() as root:
            record(folder, Path(root).resolve())


if __name__ == "__main__":
    main(sys.argv[1:])
