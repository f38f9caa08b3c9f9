"""TAP. Where comments name blocks of points, as tape's do, they are the tests."""

import re
from dataclasses import replace

from flow.proof.results import Case, Status
from flow.proof.runners.base import CUT_SHORT, NO_REPORT, Report

_POINT = re.compile(r"(not )?ok (\d+)(?: - | |$)(.*?)(?:\s*# (SKIP|TODO)\b.*)?", re.IGNORECASE)
_DURATION = re.compile(r"\s# time=[\d.]+m?s\b")  # node-tap's; it would make each run's ids new
_PLAN = re.compile(r"1\.\.(\d+)(\s*#.*)?")
_TITLE = re.compile(r"# (?:(SKIP|TODO) )?(.*)")
_LONGEST_MESSAGE = 600


class Stream:
    """Reads TAP from output that may hold other lines too, and several streams in a row."""

    def __init__(self) -> None:
        self._cases: list[Case] = []
        self._headers = self._plans = self._planned = self._points = 0
        self._title = ""
        self._explaining = self._bailed = False

    @property
    def found(self) -> bool:
        return bool(self._headers or (self._plans and self._points))

    def feed(self, line: str) -> None:
        line = line.rstrip()
        if self._explaining and line.startswith(" "):
            return self._explain(line.strip())
        self._explaining = False
        if point := _POINT.fullmatch(_DURATION.sub("", line)):
            self._point(not point[1], point[3] or f"test {point[2]}", (point[4] or "").upper())
        elif plan := _PLAN.fullmatch(line):
            self._plans, self._planned = self._plans + 1, self._planned + int(plan[1])
            self._title = ""
        elif line.startswith("TAP version "):
            self._headers += 1
        elif line.startswith("Bail out!"):
            self._bailed = True
        elif (title := _TITLE.fullmatch(line)) and self._headers > self._plans:
            self._title = "" if title[2].startswith("Subtest: ") else title[2]
            if title[1] == "SKIP":
                self._cases.append(Case(self._title, "skipped"))
        return None

    def _point(self, ok: bool, name: str, directive: str) -> None:
        by_directive: dict[str, Status] = {"SKIP": "skipped", "TODO": "xfailed"}
        status = by_directive.get(directive, "passed" if ok else "failed")
        self._points += 1
        self._explaining = status == "failed"
        self._cases.append(Case(self._title or name, status, message="" if ok else name))

    def _explain(self, line: str) -> None:
        case = self._cases[-1]
        if line.startswith(("stack:", "at:")) or len(case.message) > _LONGEST_MESSAGE:
            self._explaining = False
        elif line not in ("---", "..."):
            self._cases[-1] = replace(case, message=f"{case.message}\n{line[:_LONGEST_MESSAGE]}")

    def report(self) -> Report:
        if not self.found:
            return Report(problem=NO_REPORT, started=False)
        if self._bailed or self._plans < self._headers or self._planned != self._points:
            return Report(self._cases, CUT_SHORT, running=self._title)
        return Report(self._cases)
