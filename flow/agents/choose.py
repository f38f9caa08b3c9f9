"""Which agent a flow uses."""

from pathlib import Path

from flow import config
from flow.agents import command
from flow.agents.job import Agent
from flow.errors import FlowError


def choose(given: str | None, settings: config.Agent, main: Path) -> Agent:
    """The agent that was given, else the configured one."""
    if (line := given or settings.command) is None:
        raise FlowError(
            "no_agent",
            "No agent is set. Name one with --agent COMMAND, or as `command` under [agent] in the "
            "config. To fix the bug yourself, use `bugfix-flow pick`, then `implement --self`.",
        )
    argv = (*command.split(line, main), *(() if given else settings.args))
    command.require_installed(argv[0])
    return command.Command(argv)
