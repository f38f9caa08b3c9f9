"""What a command line talks to: a display, perhaps a person, and a way to show its result."""

import sys
from collections.abc import Callable

import click

from flow.api.call import Call, Result
from flow.cli.display import Display
from flow.engine.ui import Ui

View = Callable[[Result], None]


class Session:
    def __init__(self, *, as_json: bool) -> None:
        self.as_json = as_json
        self.display = Display()
        self._view: View | None = None

    def call(self, view: View | None = None) -> Call:
        """`view` shows a successful result to a person. By default, it is shown as a flow."""
        self._view = view
        if self.as_json or not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
            return Call(ui=Ui(self.display))
        from flow.cli.person import Terminal

        return Call(ui=Ui(self.display, Terminal(self.display)))

    def close(self) -> None:
        self.display.stop()

    def render(self, result: Result) -> None:
        from flow.cli import render

        if self._view and not self.as_json and not result.get("error"):
            self._view(result)
        elif not self.as_json or result.get("error"):
            render.flow(result, error_only=self.as_json)


pass_session = click.make_pass_decorator(Session)
