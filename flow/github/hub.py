"""A repository on GitHub, the token for it, and the one way to make a request.

The token goes to the project's own host and to no other. No request is sent twice.
"""

import functools
import os
import re
import shutil
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar

from flow import text
from flow.config import Config
from flow.errors import FlowError
from flow.git.repo import Repo
from flow.github import failures, place
from flow.github.failures import GitHubError
from flow.github.place import Remote
from flow.github.reference import IssueRef
from flow.process import spawn

if TYPE_CHECKING:
    from github import Github
    from github.Repository import Repository

T = TypeVar("T")

REQUEST_SECONDS = 20  # of silence
CALL_SECONDS = 120  # for all the pages of one call, however slowly they trickle in


@dataclass(frozen=True)
class Hub:
    host: str
    api_url: str
    full_name: str  # owner/name: the repository of the issue that was named, or else `source`
    source: Remote | None = None  # where issues come from, and pull requests go
    push: Remote | None = None  # where branches go: a fork, or the same
    token: str | None = field(default=None, repr=False)
    token_from: str | None = None

    @functools.cached_property
    def client(self) -> "Github":
        """Its objects are lazy: reading an attribute can be a request, so do that within `call`."""
        from github import Auth, Github

        return Github(
            auth=Auth.Token(self.token) if self.token else None,
            base_url=self.api_url,
            timeout=REQUEST_SECONDS,
            per_page=100,
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
            lazy=True,
        )

    @functools.cached_property
    def repository(self) -> "Repository":
        return self.client.get_repo(self.full_name)

    def call(self, work: Callable[[], T], subject: str | None = None) -> T:
        """What `work` returns, or a `GitHubError`. `subject` is what a 404 would be about."""
        from github import GithubException

        try:
            return _within(CALL_SECONDS, work)
        except GithubException as error:
            words = self.redacted(failures.said(error.data))
            about = subject or f"repository {self.full_name}"
            headers = error.headers or {}
            raise failures.explain(error.status, words, headers, about, self.token_from) from None
        except (OSError, RuntimeError, ValueError) as error:  # the network, a redirect, not JSON
            cause = text.one_line(self.redacted(str(error)), 300) or "it took too long"
            message = (
                f"No usable answer came from {self.api_url} ({cause}). Check the network and that "
                "address, which `api_url` under [github] sets, then run the command again."
            )
            raise GitHubError("github_unavailable", message) from None

    def redacted(self, words: str) -> str:
        return words.replace(self.token, "***") if self.token else words

    def login(self) -> str | None:
        """Whose token it is. An app's, such as that of GitHub Actions, is nobody's."""
        try:
            return self.call(lambda: self.client.get_user().login) if self.token else None
        except GitHubError as error:
            if error.code == "github_auth" and error.status == 403:
                return None
            raise


def connect(repo: Repo, config: Config, named: IssueRef | None = None) -> Hub:
    """No request is made yet."""
    home = place.find(repo, config)
    full_name = (named and named.repository) or (home.source and home.source.full_name)
    if not full_name:
        raise FlowError(
            "no_github",
            "No remote of this repository is on GitHub. Add one with `git remote add origin URL`, "
            "or set GITHUB_REPOSITORY to OWNER/NAME.",
        )
    if named and named.host and named.host not in (home.host, home.api_host):
        return Hub(named.host, place.api_of(named.host, named.scheme), full_name)
    token, token_from = _find_token(repo, home.api_host)
    return Hub(home.host, home.api_url, full_name, home.source, home.push, token, token_from)


def _find_token(repo: Repo, host: str) -> tuple[str | None, str | None]:
    """The token, and where it came from."""
    enterprise = () if place.is_cloud(host) else ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
    for name in (*enterprise, "GH_TOKEN", "GITHUB_TOKEN"):
        if token := os.environ.get(name, "").strip():
            return _checked(token, name)
    if shutil.which("gh"):
        done = spawn.capture(["gh", "auth", "token", f"--hostname={host}"], repo.main, timeout=10)
        if not done.code and (token := done.stdout.decode(errors="replace").strip()):
            return _checked(token, "`gh auth token`")
    return None, None


def _checked(token: str, source: str) -> tuple[str, str]:
    """The HTTP library would quote a header that it cannot send in its error."""
    if not re.fullmatch(r"[!-~]+", token):
        message = f"What {source} gives is not a token. {failures.SET_TOKEN}."
        raise GitHubError("github_auth", message)
    return token, source


def _within(seconds: float, work: Callable[[], T]) -> T:
    """PyGithub's timeout is for one read, and it polls for as long as the answer is 202."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome.result(seconds)
