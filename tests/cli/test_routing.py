import pytest

from flow.cli.root import root
from flow.cli.routing import route, take_switches


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ([], ["resume"]),
        (["--auto"], ["resume", "--auto"]),
        (["--answer", "status"], ["resume", "--answer", "status"]),
        (["it breaks", "--auto"], ["start", "--auto", "--", "it breaks"]),
        (["--test", "ls", "it breaks"], ["start", "--test=ls", "--", "it breaks"]),
        (["--auto", "pick", "--x is ignored"], ["pick", "--auto", "--", "--x is ignored"]),
        (["--auto", "resume", "fix/a"], ["resume", "--auto", "fix/a"]),
        (["--file=a.md"], ["start", "--file=a.md", "--"]),
        (["-"], ["start", "--", "-"]),
        (["--", "status"], ["start", "--", "status"]),
        (["start", "stauts"], ["start", "--", "stauts"]),
        (["help", "verify"], ["verify", "--help"]),
    ],
)
def test_a_line_means_one_command(typed, meant):
    assert route(typed, root) == meant


def test_json_counts_only_before_two_dashes():
    assert take_switches(["a", "--json", "--", "--debug"]) == (
        ["a", "--", "--debug"],
        {"--json": ""},
    )
