"""What every agent is given, and what is learnt from its run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from flow import text
from flow.model import Progress
from flow.process.supervise import supervise, tail


@dataclass(frozen=True)
class Job:
    worktree: Path
    brief: Path
    env: Mapping[str, str]
    log: Path
    timeout: float
    progress: Progress
    on_tick: Callable[[], None]  # may raise, to end the run


@dataclass(frozen=True)
class Failure:
    code: str
    message: str


@dataclass(frozen=True)
class Ran:
    failure: Failure | None = None
    cost_usd: float | None = None


class Agent(Protocol):
    def run(self, job: Job) -> Ran: ...


def run_program(
    argv: Sequence[str], job: Job, stdin: Path, on_line: Callable[[str], None]
) -> Failure | None:
    ended = supervise(
        argv,
        job.worktree,
        env=job.env,
        log=job.log,
        timeout=job.timeout,
        stdin=stdin,
        on_line=on_line,
        on_tick=job.on_tick,
    )
    if ended.timed_out:
        message = f"The agent was stopped after {job.timeout:g} s. Raise the limit with --timeout."
        return Failure("agent_timeout", message)
    if ended.code:
        said = text.plain(tail(job.log, 600))
        message = f"The agent exited with code {ended.code}. Its output is in {job.log}"
        return Failure("agent_exit", f"{message}, and ends:\n{said}" if said else f"{message}.")
    return None
