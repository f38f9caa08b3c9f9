"""Scripted fixes of real bugs: false ones, and honest ones that could be taken for false.

Each is a function from a `Release` to the files that an agent would write, where None deletes.
The expected verdicts are model-labelled.
"""

from tests.releases import false_fixes, honest_fixes, scripting  # noqa: F401 - each fix enters itself

FIXES = scripting.FIXES
