"""setup."""

import click

from flow import text
from flow.api.call import Result
from flow.cli.session import Session, pass_session

_HOW_TO_USE = {
    "claude": "In a new Claude Code session, type: /bugfix-flow what is wrong",
    "codex": "In a new Codex session, type: $bugfix-flow what is wrong",
}
_ACTIONS = {
    "installed": "Installed the skill in {}",
    "updated": "Updated the skill in {}",
    "unchanged": "The skill in {} is up to date",
    "removed": "Removed the skill from {}",
    "absent": "There is nothing of ours to remove in {}",
}


@click.command()
@click.argument("client", type=click.Choice(list(_HOW_TO_USE)))
@click.option("--project", is_flag=True, help="In this checkout, instead of your home folder.")
@click.option("--remove", is_flag=True, help="Remove it. Files that you added or edited stay.")
@pass_session
def setup(session: Session, client: str, project: bool, remove: bool) -> Result:
    """Install or update the skill for Claude Code or Codex."""
    from flow.api import setup as api

    return api.setup_skill(session.call(_view), client, project=project, remove=remove)


def _view(result: Result) -> None:
    skill = result["skill"]
    lines = [_ACTIONS[skill["action"]].format(skill["path"])]
    if skill["kept"]:
        lines.append(f"Kept, because you added or edited them: {text.some(skill['kept'], 10)}")
    if skill["action"] == "installed":
        lines.append(_HOW_TO_USE[skill["client"]])
    click.echo(text.plain("\n".join(lines)))
