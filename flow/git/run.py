"""Run git in one folder."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from flow.errors import FlowError
from flow.process import spawn

# `commit` and `merge` end by looking for housekeeping, under a lock. Killed there, git would never
# do any again, so it is left to the user's own commands.
NO_HOUSEKEEPING = ("-c", "maintenance.auto=false")


class GitError(FlowError):
    def __init__(self, subcommand: str, said: str) -> None:
        message = f"git {subcommand} failed: {said}\nMend that, then run the command again."
        super().__init__("git_failed", message)
        self.said = said


@dataclass(frozen=True)
class Git:
    cwd: Path
    env: Mapping[str, str] = field(default_factory=dict)
    settings: tuple[str, ...] = ()  # each `key=value`

    def argv(self, *args: str) -> list[str]:
        return ["git", *(flag for it in self.settings for flag in ("-c", it)), *args]

    def attempt(self, *args: str, stdin: bytes = b"", timeout: float | None = None) -> spawn.Done:
        # Without GIT_OPTIONAL_LOCKS, a mere `status` takes index.lock from under the user.
        env = {**spawn.user_env(), "GIT_OPTIONAL_LOCKS": "0", **self.env}
        return spawn.capture(self.argv(*args), self.cwd, env=env, stdin=stdin, timeout=timeout)

    def run(self, *args: str, stdin: bytes = b"", ok: Collection[int] = (0,)) -> bytes:
        done = self.attempt(*args, stdin=stdin)
        if done.code not in ok:
            subcommand = next(arg for arg in args if not arg.startswith("-") and "=" not in arg)
            raise GitError(subcommand, done.said)
        return done.stdout

    def text(self, *args: str, stdin: bytes = b"", ok: Collection[int] = (0,)) -> str:
        return os.fsdecode(self.run(*args, stdin=stdin, ok=ok)).removesuffix("\n")

    def fields(self, *args: str, stdin: bytes = b"", ok: Collection[int] = (0,)) -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self.run(*args, stdin=stdin, ok=ok)).split("\0")[:-1]

    def succeeds(self, *args: str) -> bool:
        return self.attempt(*args).code == 0

    def setting(self, key: str) -> str | None:
        return self.text("config", "--get", key, ok=(0, 1)) or None
