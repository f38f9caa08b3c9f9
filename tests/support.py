"""Build real repositories for tests."""

import subprocess
import textwrap


def git(folder, *args, check=True):
    done = subprocess.run(["git", *map(str, args)], cwd=folder, capture_output=True, text=True)
    assert not (check and done.returncode), done.stderr
    return done.stdout.strip()


def write(folder, files):
    """Lay out `files`: text is dedented, bytes are kept as they are, and None deletes."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.unlink()
        elif isinstance(content, bytes):
            path.write_bytes(content)
        else:
            path.write_text(textwrap.dedent(content).lstrip("\n"), encoding="utf-8")


def commit(folder, files, message="Change"):
    write(folder, files)
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "-m", message)
    return git(folder, "rev-parse", "HEAD")


def make_repo(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "--quiet", "--template=")
    commit(folder, files, "Begin")
    return folder


class Recorder:
    """A `Progress` that keeps what it is told."""

    def __init__(self):
        self.steps, self.actions, self.notices = [], [], []
        self.step, self.action = self.steps.append, self.actions.append
        self.notice = self.notices.append
