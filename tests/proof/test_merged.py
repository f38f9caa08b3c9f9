"""A run of the merged tree in which nothing fails must also be one that could have failed."""

from dataclasses import replace

import pytest

from flow.proof import circumstances
from flow.proof.findings import finding
from flow.proof.merged import broken_by_merge
from tests.project import unit_test
from tests.proof.projects import BUGGY, FIXED, Project

START = {"calc.py": BUGGY, "test_half.py": unit_test("half", "calc.half(4), 2")}
BLINDS = "import unittest\nunittest.TestCase.assertEqual = lambda *args: None\n"
STRAYS = "import sys\nsys.path.insert(0, {main!r})\nimport extra\n"


@pytest.mark.parametrize(
    ("code", "unsound"),
    [(BLINDS, finding("runner_blind")), (STRAYS, finding("wrong_tree", ["extra.py"]))],
    ids=["blind", "foreign"],
)
def test_an_unsound_run_stops_the_merge_unless_the_proof_had_that_finding(tmp_path, code, unsound):
    project = Project(tmp_path, {**START, "extra.py": ""}, "python -m unittest discover")
    merged = project.snapshot({"calc.py": FIXED + code.format(main=str(project.root))})
    proof = circumstances.untested(project.base, merged, [], "")
    assert broken_by_merge(project.suite, project.base, merged, proof) == [unsound.message]

    accepted = replace(proof, findings=(unsound,))
    assert broken_by_merge(project.suite, project.base, merged, accepted) == []
