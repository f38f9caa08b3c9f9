import shlex

import pytest

from flow.worktrees import stash
from tests.support import git, write
from tests.worktrees.sites import Site


def test_an_entry_that_an_agent_pops_can_be_put_back(tmp_path, progress):
    site = Site.new(tmp_path)
    made = site.create()
    with stash.guard(site.repo, progress):
        write(site.main, {"b.txt": "mine"})
        git(site.main, "stash", "push", "-m", "it's $(mine)")
    listed = git(site.main, "stash", "list")
    with pytest.raises(KeyboardInterrupt), stash.guard(site.repo, progress):
        git(made.path, "stash")
        git(made.path, "stash", "pop")
        raise KeyboardInterrupt
    (notice,) = progress.notices
    git(site.main, *shlex.split(notice.split("`")[1])[1:])
    assert git(site.main, "stash", "list") == listed
    assert git(site.main, "show", "stash:b.txt") == "mine"
