"""ctest, read from the line that it prints for each test. Its command is left as it is."""

import re
from dataclasses import replace

from flow.languages.cmake.syntax import COMPILER_ERROR
from flow.languages.shared import command_words, makefile
from flow.languages.shared.checkout_files import CheckoutFiles
from flow.languages.shared.results import Case, Status
from flow.languages.shared.runner import CUT_SHORT, NO_REPORT, NOT_RUN, Command, Job, Report, Runner

_RESULT = re.compile(r" *\d+/(\d+) Test +#\d+: (.+?) \.+(?:[^*]*\*\*\*| +)([A-Z].*?) +[\d.]+ sec")
_SUMMARY = re.compile(r"\d+% tests passed")
_CHORES = {"cmake", "ninja", "mkdir", "cd", "rm", "echo", "cat", "exit"}
_HIDES_RESULTS = re.compile(
    r"\bctest\b.*((?<!\|)\|(?!\|)|(?<!2)>|\s(-Q|--quiet|-S|--repeat\S*)(\s|$))"
)
_STATUSES: dict[str, Status] = {
    "Passed": "passed",
    "Skipped": "skipped",
    "Not Run (Disabled)": "skipped",
}
_COMPILER_ERROR = re.compile(COMPILER_ERROR)
_BUILD_FAILED = re.compile(r"g?make(\[\d+\])?: \*\*\* |ninja: build stopped")
_ENDS_THE_OUTPUT = re.compile(r" +Start +\d+: ")
_LONGEST_LINE = 1000
_LONGEST_MESSAGE = 2000


class Ctest(Runner):
    calls = ("ctest",)

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self._cases: list[Case] = []
        self._awaited = 0  # how many results are yet to come
        self._has_ended = False
        self._is_in_a_failure = False  # the lines that come are the last case's output
        self._compiles = True
        self._errors = ""  # the compiler's

    @classmethod
    def accepts(cls, command: Command, files: CheckoutFiles) -> bool:
        if command.asks_for_junit or _HIDES_RESULTS.search(command.line):
            return False
        return command.runs_here("ctest") or _is_behind_make(command, files)

    def on_line(self, line: str) -> None:
        line = line[:_LONGEST_LINE].rstrip()
        if result := _RESULT.match(line):
            total, name, outcome = result.groups()
            self._awaited = (self._awaited or int(total)) - 1
            self._has_ended = False
            status = _STATUSES.get(outcome, "failed")
            message = outcome if status == "failed" else ""
            if outcome == "Not Run":
                message += self._errors
            self._cases.append(Case(name, status, message=message, rows=1))
            self._is_in_a_failure = status == "failed"
        elif _SUMMARY.match(line) or line.startswith("No tests were found"):
            self._has_ended = True
            self._is_in_a_failure = False
        elif _ENDS_THE_OUTPUT.match(line):
            self._is_in_a_failure = False
        elif self._is_in_a_failure:
            message = f"{self._cases[-1].message}\n{line}"[:_LONGEST_MESSAGE]
            self._cases[-1] = replace(self._cases[-1], message=message)
        elif not self._cases:
            self._on_build_line(line)

    def _on_build_line(self, line: str) -> None:
        if _COMPILER_ERROR.match(line):
            self._errors = f"{self._errors}\n{line}"[:_LONGEST_MESSAGE]
        elif _BUILD_FAILED.match(line):
            self._compiles = False

    def read(self, code: int) -> Report:
        if code and not self._compiles:
            return Report(self._cases, "did not compile")
        if self._has_ended and not self._awaited:
            return Report(self._cases)
        if self._cases:
            return Report(self._cases, CUT_SHORT)
        return Report(problem=NO_REPORT, started=code not in NOT_RUN)


def _is_behind_make(command: Command, files: CheckoutFiles) -> bool:
    """Whether one call of ctest is all that the target tests. Other tests would go unseen."""
    target = makefile.target_of(command.line)
    if not target:
        return False
    lines = makefile.reachable(makefile.text(files, command.dir), [target])
    if any(map(_HIDES_RESULTS.search, lines)):
        return False
    programs = [words[0] for line in lines for words in command_words.commands(line)]
    return [name for name in programs if name not in _CHORES] == ["ctest"]
