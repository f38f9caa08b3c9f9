"""Hand the user's terminal to an agent."""

import signal
import uuid

from flow.agents.job import Agent, Failure, Job, Ran
from flow.process import spawn, tree


def run(agent: Agent, job: Job) -> Ran:
    """There is no time limit, and Ctrl-C is the agent's: ending it so is no failure."""
    argv, tag = agent.in_terminal(job), uuid.uuid4().hex[:12]
    env = {**job.env, **tree.tag_variables(tag)}
    # The agent would inherit SIG_IGN, but it does not inherit a handler.
    before = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        code = spawn.attach(argv, job.worktree, env=env, interactive=True)
    finally:
        tree.end(tag)
        signal.signal(signal.SIGINT, before)
    if code in (0, -signal.SIGINT, 128 + signal.SIGINT):
        return Ran()
    return Ran(Failure("agent_exit", f"The agent exited with code {code}."))
