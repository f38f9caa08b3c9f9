"""doctor."""

import click

from flow import text
from flow.api.call import Result
from flow.cli import views
from flow.cli.session import Session, pass_session

_COLOURS = {"ok": "green", "warning": "yellow", "problem": "red"}


@click.command()
@pass_session
def doctor(session: Session) -> Result:
    """Check what a flow needs, and say how to mend what is wrong."""
    from flow.api import doctor as api

    result = api.doctor(session.call(views.nothing))
    if not session.as_json:  # not as a view, which an error would take the place of
        _show(result.get("checks", []))
    return result


def _show(checks: list[Result]) -> None:
    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False)
    for check in checks:
        status = (f"{check['status']:8}", _COLOURS[check["status"]])
        said = "\n".join(filter(None, (check["message"], check["remedy"])))
        lines = text.plain(said).replace("\n", "\n" + " " * 20)
        console.print(Text.assemble(status, f"{check['name']:12}", lines), soft_wrap=True)
