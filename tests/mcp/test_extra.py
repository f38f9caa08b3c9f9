import os
import subprocess

import pytest

from flow.mcp import extra
from tests.support import write


def test_without_the_sdk_the_command_says_how_to_get_it(project, tmp_path):
    write(tmp_path / "site", {"sitecustomize.py": "import sys\nsys.modules['mcp'] = None\n"})
    env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    done = project.shell("mcp", env=env, stdin=subprocess.DEVNULL)
    assert (done.returncode, done.stdout) == (1, b"")
    assert b" install " in done.stderr and b"[mcp]" in done.stderr


@pytest.mark.parametrize(
    ("origin", "arguments"),
    [
        ({}, [".[mcp]"]),
        ({"url": "file:///my%20code", "dir_info": {}}, ["/my code[mcp]"]),
        ({"url": "file:///src", "dir_info": {"editable": True}}, ["--editable", "/src[mcp]"]),
        (
            {"url": "https://example.invalid/r", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            ["bugfix-flow[mcp] @ git+https://example.invalid/r@abc"],
        ),
    ],
)
def test_the_extra_comes_from_where_the_command_came_from(origin, arguments):
    assert extra.requirement(origin) == arguments
