import json
from dataclasses import dataclass

import pytest

from flow.errors import FlowError
from flow.git.repo import discover
from flow.store import events, files, locks


@dataclass(frozen=True)
class Thing:
    name: str


def test_a_name_that_is_not_utf8_survives_storage(tmp_path):
    thing = Thing(b"caf\xe9 \xe4\xba\x8c".decode(errors="surrogateescape"))
    files.save(tmp_path / "thing.json", thing)
    assert files.load(tmp_path / "thing.json", Thing) == thing


@pytest.mark.parametrize(
    ("content", "code"),
    [('{"version": 2}', "newer_format"), ('{"version": 1}', "bad_file"), ("[]", "bad_file")],
)
def test_a_file_that_cannot_be_used_is_named(tmp_path, content, code):
    (tmp_path / "thing.json").write_text(content)
    with pytest.raises(FlowError, match=r"thing\.json") as raised:
        files.load(tmp_path / "thing.json", Thing)
    assert raised.value.code == code


def test_a_lock_names_its_holder_and_is_free_afterwards(tmp_path):
    with locks.claim(tmp_path / "lock"), pytest.raises(locks.Busy, match="process"):
        locks.claim(tmp_path / "lock").__enter__()
    with locks.claim(tmp_path / "lock"):
        assert "bugfix-flow" in (tmp_path / "lock").read_text()


def test_an_event_s_id_is_its_position_even_after_a_torn_line(project):
    repo = discover(project.repo)
    events.append(repo, "first", "main")
    with (repo.control / events.FILE).open("a") as log:
        log.write('{"torn')
    events.append(repo, "second", "main")
    content = (repo.control / events.FILE).read_text()
    last = json.loads(content.splitlines()[-1])
    assert json.loads(content[last["id"] - 1 :]) == last
