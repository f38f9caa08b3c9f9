import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.project")

from tests.project import Project  # noqa: E402
from tests.support import Recorder  # noqa: E402

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

_FOREIGN = ("GIT_", "GH_", "GITHUB_", "XDG_", "BUGFIX_FLOW_", "ANTHROPIC_", "OPENAI_", "CLAUDE")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """A user with a git identity and nothing else, whose `python` has pytest and our command."""
    folder = tmp_path_factory.mktemp("home")
    (folder / ".gitconfig").write_text(
        "[user]\nname = Dev\nemail = dev@example.invalid\n[init]\ndefaultBranch = main\n"
    )
    for name in os.environ:
        if name.startswith(_FOREIGN) or name in ("VIRTUAL_ENV", "PYTHONPATH", "FORCE_COLOR"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return folder


@pytest.fixture
def progress():
    return Recorder()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)
