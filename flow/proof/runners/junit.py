"""A command that writes JUnit XML to its `{report}` placeholder."""

from xml.etree import ElementTree

from flow.proof.results import Case
from flow.proof.runners.base import NO_REPORT, Report, Runner

_FILE = ".bugfix-flow-report.xml"  # in the checkout, where a container can write it too
_LONGEST_MESSAGE = 2000


class JUnit(Runner):
    @staticmethod
    def accepts(command: str) -> bool:
        return "{report}" in command

    def set_up(self) -> None:
        self.tear_down()  # a report that came with the tree is no result
        self.command = self.command.replace("{report}", _FILE)

    def read(self, code: int) -> Report:
        try:
            root = ElementTree.parse(self.job.cwd / _FILE).getroot()
        except (OSError, ElementTree.ParseError):
            return Report(problem=NO_REPORT, started=code not in (126, 127))
        return Report([_case(element) for element in root.iter("testcase")])

    def tear_down(self) -> None:
        (self.job.cwd / _FILE).unlink(missing_ok=True)


def _case(element: ElementTree.Element) -> Case:
    name = "::".join(filter(None, (element.get("classname"), element.get("name"))))
    for child in element:
        if child.tag in ("failure", "error"):
            message = child.get("message") or child.text or ""
            return Case(name, "failed", message=message[:_LONGEST_MESSAGE])
    if (skipped := element.find("skipped")) is not None:
        return Case(name, "xfailed" if "xfail" in skipped.get("type", "") else "skipped")
    return Case(name, "passed")
