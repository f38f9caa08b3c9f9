"""Choosing a sandbox, what is withheld from a run, and reading a denial."""

from pathlib import Path

import pytest

from flow import config
from flow.environments import prepare, withheld_variables
from flow.environments.sandboxes import choose, denials, places, seatbelt
from flow.environments.sandboxes.policy import Policy
from flow.errors import FlowError
from flow.git.repo import discover
from flow.settings import SandboxSettings
from tests.support import write

KEY = "a-key-that-is-long-enough"


def doctors(project):
    return next(check for check in project("doctor").checks if check["name"] == "sandbox")


@pytest.mark.flows
def test_the_environment_beats_the_users_file_and_a_project_has_no_say(
    project, sandbox, home, monkeypatch
):
    confined = prepare.identity(discover(project.repo), "")
    write(home, {".config/bugfix-flow/config.toml": '[sandbox]\nuse = "off"\n'})
    assert doctors(project)["message"] == sandbox

    monkeypatch.delenv("BUGFIX_FLOW_SANDBOX")
    assert doctors(project)["message"].startswith("The sandbox is off")
    assert prepare.identity(discover(project.repo), "") != confined

    write(home, {".config/bugfix-flow/config.toml": None})
    write(project.repo, {".bugfix-flow.toml": '[sandbox]\nuse = "off"\nwritable = ["/"]\n'})
    assert config.load(discover(project.repo)).sandbox == config.sandbox() == SandboxSettings()
    assert "sandbox.use, sandbox.writable, which only yours can" in doctors(project)["message"]


def test_an_unknown_name_is_an_error(monkeypatch):
    monkeypatch.setenv("BUGFIX_FLOW_SANDBOX", "jail")
    with pytest.raises(FlowError, match="BUGFIX_FLOW_SANDBOX is 'jail', and must be auto or"):
        config.sandbox()


def test_a_chosen_sandbox_that_cannot_start_steps_aside_only_inside_another(monkeypatch):
    monkeypatch.setenv("PATH", "")
    wanted = SandboxSettings(use="bubblewrap")
    with pytest.raises(FlowError, match="bubblewrap cannot be used here"):
        choose.choose(wanted)
    monkeypatch.setenv("BUGFIX_FLOW_AGENT", "1")
    assert choose.choose(wanted) == choose.choose(SandboxSettings())


@pytest.mark.parametrize(
    ("name", "value", "roles"),
    [
        ("ANTHROPIC_API_KEY", KEY, "agent"),
        ("CLAUDE_CODE_OAUTH_TOKEN", "x", "agent"),
        ("AZURE_OPENAI_API_KEY", "x", "agent"),
        ("GEMINI_API_KEY", "x", "agent"),
        ("OPENCODE_AUTH_CONTENT", "x", "agent"),
        ("MY_HEADER", f"Bearer {KEY}", "agent"),
        ("GITLAB_TOKEN", "x", ""),
        ("GITLAB_PRIVATE_TOKEN", "x", ""),
        ("CI_JOB_TOKEN", "x", "install"),
        ("OPENAI_BASE_URL", "x", "tests install agent"),
        ("STRIPE_API_KEY", "x", "tests install agent"),
    ],
)
def test_who_gets_a_variable(name, value, roles):
    env = {"OPENAI_API_KEY": KEY, name: value}
    getting = [
        it
        for it in ("tests", "install", "agent")
        if name in withheld_variables.without(env, it, ())
    ]
    assert getting == roles.split()


def test_the_user_can_pass_a_key_or_a_token_on(monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "token")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    passed = withheld_variables.without(
        {"GROQ_API_KEY": "x"}, "tests", ["GITHUB_TOKEN", "OPENAI_API_KEY"]
    )
    assert passed == {"GITHUB_TOKEN": "token", "OPENAI_API_KEY": KEY}
    assert "`sandbox.pass_env`" in denials.of_variable("KeyError: 'X_KEY'", ["X_KEY"])


@pytest.mark.parametrize(
    "line",
    [
        "OSError: [Errno 30] Read-only file system: '{}'",
        "Error: EACCES: permission denied, open '{}'",
        "sh: 1: cannot create {}: Permission denied",
        "/usr/bin/bash: line 1: {}: Read-only file system",
        "open {}: read-only file system",
        "java.io.FileNotFoundException: {} (Read-only file system)",
    ],
)
def test_a_denial_is_read_in_any_languages_words(tmp_path, line):
    policy, own = Policy({tmp_path / "own": "write"}), tmp_path / "own"
    sandbox, other = choose.BUBBLEWRAP, choose.LANDLOCK
    if "denied" in line:
        sandbox, other = other, sandbox
    outside = line.format(tmp_path / "file")
    own.mkdir()
    assert f"to write {tmp_path}/file (" in denials.of_path(outside, own, policy, sandbox)
    assert denials.of_path(outside, own, policy, other) is None
    assert denials.of_path(line.format(own / "file"), own, policy, sandbox) is None


@pytest.mark.parametrize(
    ("line", "is_denial"),
    [
        ("OSError: could not create numbered dir with prefix pytest- in {} after 10 tries", True),
        ("java.io.IOException: Unable to create directory {}", True),
        ('RuntimeException: The folder "{}" is not writable.', True),
        ("WARNING: The directory '{}' is not writable, so the cache is off", False),
        ("Error: cannot create {}: No space left on device", False),
        ("Error: could not parse {}", False),
    ],
)
def test_an_error_may_leave_out_the_systems_reason(tmp_path, line, is_denial):
    policy, own = Policy({tmp_path / "own": "write"}), tmp_path / "own"
    own.mkdir()
    denial = denials.of_path(line.format(tmp_path / "file"), own, policy, choose.BUBBLEWRAP)
    assert (f"to write {tmp_path}/file (" in str(denial)) == is_denial
    assert denials.of_path(line.format(own / "file"), own, policy, choose.BUBBLEWRAP) is None


@pytest.mark.parametrize(
    ("argv", "own", "others"),
    [
        (["/opt/bin/aider", "--yes"], ".aider", ".claude"),
        (["env", "A=1", "npx", "-y", "gemini"], ".gemini", ".codex"),
        (["python3", "bots/mybot.py"], ".config/mybot", ".config/python3"),
        (["sh", "-c", "cd . && claude -p"], ".claude", ".sh"),
    ],
)
def test_an_agents_settings_go_by_its_name(home, argv, own, others):
    found = places.agents_settings(argv, {"HOME": str(home)})
    assert home / own in found and home / others not in found


def test_a_test_command_that_fetches_reads_a_login_only_for_a_private_registry(home):
    env, both = {"HOME": str(home)}, ["Cargo.toml", "go.mod"]
    assert places.for_private_registries(places.surroundings(env, both, home)) == []
    write(home, {".cargo/config.toml": "[registries.ours]\n"})
    env["GOPRIVATE"] = "example.invalid"
    needed = set(places.for_private_registries(places.surroundings(env, both, home)))
    assert {home / ".cargo/credentials.toml", home / ".netrc"} <= needed
    assert places.for_private_registries(places.surroundings(env, ["package.json"], home)) == []


def test_macos_gets_inner_rules_last_and_paths_as_parameters():
    rules = {Path('/t/a"b/tree'): "write", Path('/t/a"b'): "read", Path("/t"): "write"}
    *parameters, _, profile = seatbelt.command(Policy(rules))[1:]
    assert parameters[1::2] == ["PATH_0=/t", 'PATH_1=/t/a"b', 'PATH_2=/t/a"b/tree']
    assert profile.splitlines()[-2:] == [
        '(deny file-write* (subpath (param "PATH_1")))',
        '(allow file-read-data file-write* (subpath (param "PATH_2")))',
    ]
