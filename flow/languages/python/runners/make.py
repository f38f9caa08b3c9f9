"""`make TARGET`, where all that the target tests is one call of a Python runner."""

import re
import shlex
from dataclasses import replace

from flow.languages.python.runners import wrapped
from flow.languages.shared import command_words, makefile
from flow.languages.shared.checkout_files import CheckoutFiles, OnDisk
from flow.languages.shared.runner import Command, Job, Report, Runner

# What would lose our reporter, or tell a copy of the Makefile from the original.
_BEYOND_US = re.compile(
    r"(?m)^-?include\b|\b(PYTHONPATH|PYTEST_PLUGINS)(\s+=|\s*[:?+]+=|=\s)|word\s+\$.MAKEFILE_LIST"
)


class Make(Runner):
    """Make runs a copy of the Makefile, in which that call is adjusted as a command would be."""

    narrows = True
    locates = True

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        files = OnDisk(job.checkout)
        inner = _inner(Command(job.command, job.dir, job.junit, frozenset()), files)
        assert inner
        self._inner = inner(replace(job, command=makefile.text(files, job.dir)))

    @classmethod
    def accepts(cls, command: Command, files: CheckoutFiles) -> bool:
        return not command.junit and _inner(command, files) is not None

    def set_up(self) -> None:
        self._inner.set_up()
        copy = self.job.temp / "Makefile"
        copy.write_text(self._inner.command)
        self.env = self._inner.env
        self.command = f"{self.command.strip()} -f {shlex.quote(str(copy))}"

    def read(self, code: int) -> Report:
        return self._inner.read(code)


def _inner(command: Command, files: CheckoutFiles) -> type[Runner] | None:
    """None if the target does more, since a red test would keep make from the rest."""
    target = makefile.target_of(command.line)
    if not target:
        return None
    source = makefile.text(files, command.dir)
    if _BEYOND_US.search(source):
        return None
    lines = makefile.recipe(source, target) or ()
    commands = (words for line in lines for words in command_words.commands(line))
    work = list(filter(wrapped.is_work, commands))
    if len(work) != 1:
        return None
    runner = wrapped.runner_of(work[0], command.dir, files)
    return runner if wrapped.can_adjust(runner, source) else None
