"""Where long work reports to."""

from typing import Protocol


class Progress(Protocol):
    """It is called from any thread, with untrusted text."""

    def step(self, text: str, /) -> None:
        """A new phase begins."""

    def action(self, text: str, /) -> None:
        """What the phase is doing now; the next call replaces it."""

    def notice(self, text: str, /) -> None:
        """Something that the user must get to read."""


class Silent:
    def step(self, text: str, /) -> None: ...
    def action(self, text: str, /) -> None: ...
    def notice(self, text: str, /) -> None: ...
