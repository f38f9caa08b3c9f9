"""One attempt at the fix: by an agent that we start, by a patch, or by the caller."""

import contextlib
import os
import shlex
import sys
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from dataclasses import replace

from flow import text
from flow.agents.choose import choose
from flow.agents.job import Agent, Job, Ran
from flow.agents.patch import Patch
from flow.config import Config
from flow.engine import briefing, bystander, suite
from flow.engine.flow import AGENT_VARIABLE, Flow
from flow.errors import AgentFailed, NeedsInput
from flow.git.repo import Repo
from flow.model import Silent
from flow.process import spawn, tree
from flow.proof.prove import check_baseline
from flow.store import files, locks, records
from flow.store.records import Attempt, Options, Remark
from flow.worktrees import environment, registry, stash


def agent_for(repo: Repo, settings: Config, options: Options) -> Agent:
    if options.patch:
        return Patch(records.patch_file(repo, options.patch))
    return choose(options.agent, settings.agent, repo.main)


def tell(flow: Flow, words: str) -> None:
    """Answer the agent's question or, if it has none, give feedback. Both grant attempts."""
    question, record = flow.question(), flow.record
    remarks = (*record.remarks, Remark(words, question or ""))
    flow.update(remarks=remarks, due="implement", granted_at=len(record.attempts))
    if question:
        flow.folder.drop_question()


def require_no_question(flow: Flow) -> None:
    if flow.question():
        then = ["resume", flow.record.branch, "--answer", "ANSWER"]
        raise NeedsInput("question", "The agent has a question.", then)


def baseline(flow: Flow) -> contextlib.AbstractContextManager[Future[None]]:
    """Run the old tests on the old code during the block, so that the proof need not wait."""
    tests, base = replace(suite.of(flow), progress=Silent()), flow.base()
    return tree.background(lambda: check_baseline(tests, base))


def by_caller(flow: Flow) -> str:
    """Move the state, and return the brief for a caller that does the work itself."""
    before, brief = _begin(flow)
    attempts = flow.record.attempts
    if not (attempts and attempts[-1].by == "self" and not attempts[-1].result):
        attempts += (Attempt("self", before),)
    flow.update(attempts=attempts, due="verify")
    return brief


def by_agent(flow: Flow, agent: Agent, baseline: Future[None]) -> None:
    """Whatever way the agent ends, its work is kept. A run that we cut short spends no attempt."""
    before, _ = _begin(flow)
    number = len(flow.record.attempts) + 1
    flow.progress.step(f"Attempt {number}: the agent is working")
    flow.event("agent.started", attempt=number)

    def stop_if_baseline_broke() -> None:
        if baseline.done():
            baseline.result()

    with _watched(flow):
        ran = agent.run(
            Job(
                worktree=flow.root,
                brief=flow.folder.brief_file,
                env=_environment(flow, number),
                log=flow.folder.logs / f"agent-{number}.log",
                timeout=flow.record.options.timeout or flow.config.agent.timeout,
                progress=flow.progress,
                on_tick=stop_if_baseline_broke,
            )
        )
    _account(flow, Attempt(flow.record.options.patch or "agent", before), ran)
    flow.read_folder()


def _begin(flow: Flow) -> tuple[str, str]:
    flow.check("implement")
    require_no_question(flow)
    before, brief = flow.look()[1].tree, briefing.compose(flow)
    files.write(flow.folder.brief_file, brief)
    seen = flow.record.main_files
    flow.update(due="implement", main_files=bystander.marks(flow.repo) if seen is None else seen)
    flow.fire("implement")
    return before, brief


@contextlib.contextmanager
def _watched(flow: Flow) -> Iterator[None]:
    """Undo, or report, what an agent does to things that are not its own."""
    folder = flow.record.options.dir or ""
    try:
        with (
            locks.wait(flow.worktree().admin / registry.IN_USE),
            stash.guard(flow.repo, flow.progress),
            environment.guard(flow.repo, folder, flow.progress),
        ):
            yield
    finally:
        if flow.present:
            flow.folder.write_word("mode", flow.record.mode)
            flow.folder.write_word("state", flow.record.state)
            flow.restore_folder()


def _account(flow: Flow, attempt: Attempt, ran: Ran) -> None:
    record, tried = flow.record, flow.notes().tried or ""
    attempt = replace(
        attempt,
        tried=text.one_line(tried if isinstance(tried, str) else "; ".join(tried)),
        result=text.one_line(ran.failure.message) if ran.failure else "",
    )
    cost = record.cost_usd if ran.cost_usd is None else (record.cost_usd or 0) + ran.cost_usd
    due = None if ran.failure else "verify"
    flow.update(attempts=(*record.attempts, attempt), cost_usd=cost, due=due)
    failure = ran.failure and ran.failure.code
    flow.event("agent.ended", attempt=len(flow.record.attempts), failure=failure)
    if ran.failure:
        message = f"{ran.failure.message}\nThe work so far is kept in {flow.root}."
        raise AgentFailed(ran.failure.code, message, ["resume", record.branch])


def _environment(flow: Flow, attempt: int) -> dict[str, str]:
    tests = suite.of(flow)
    env = environment.prepare(flow.repo, flow.root, tests.dir, tests.settings, flow.progress)
    launcher = flow.home / "bin" / "bugfix-flow"
    files.write(launcher, _launcher(spawn.untrusted_env(), env))
    launcher.chmod(0o755)
    return env | {
        "PATH": f"{launcher.parent}{os.pathsep}{env.get('PATH', os.defpath)}",
        "BUGFIX_FLOW_BRIEF": str(flow.folder.brief_file),
        "BUGFIX_FLOW_ATTEMPT": str(attempt),
        AGENT_VARIABLE: flow.record.id,
    }


def _launcher(ours: Mapping[str, str], theirs: Mapping[str, str]) -> str:
    """The agent's `bugfix-flow`: this installation, clear of the project's own import path."""
    added = [flag for name in sorted(theirs.keys() - ours.keys()) for flag in ("-u", name)]
    changed = [f"{name}={value}" for name, value in ours.items() if theirs.get(name) != value]
    argv = ["env", *added, *changed, sys.executable, "-P", "-m", "flow"]
    return f'#!/bin/sh\nexec {shlex.join(argv)} "$@"\n'
