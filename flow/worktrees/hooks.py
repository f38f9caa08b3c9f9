"""Run the commands that a project configures around creating and landing."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from flow import text
from flow.errors import HookFailed
from flow.model import Progress
from flow.process import spawn


@dataclass(frozen=True)
class Site:
    """Where hooks run, and what they are told."""

    main: Path
    root: Path
    branch: str
    base_branch: str
    variables: Mapping[str, str] = field(default_factory=dict)


def run(kind: str, commands: Sequence[str], site: Site, progress: Progress, after: str) -> None:
    """Stop at the first that fails. `after` tells the user where that leaves them."""
    env = {
        **spawn.user_env(),
        **site.variables,
        "WT_MAIN_REPO": str(site.main),
        "WT_WORKTREE": str(site.root),
        "WT_BRANCH": site.branch,
        "WT_BASE_BRANCH": site.base_branch,
    }
    for command in commands:
        progress.action(f"{kind}: {command}")
        # A file, not a pipe: a hook may start a server that outlives it and keeps its output open.
        with tempfile.NamedTemporaryFile(prefix="bugfix-flow-hook-") as log:
            streams = (spawn.DEVNULL, log.fileno(), spawn.STDOUT)
            with spawn.start(spawn.shell(command), site.root, env, streams) as child:
                code = child.wait()
            if code:
                from flow.process.supervise import tail

                said = text.plain(tail(Path(log.name)))
                lines = (f"The {kind} hook `{command}` exited with {code}.", said, after)
                raise HookFailed("hook_failed", "\n".join(filter(None, lines)))
