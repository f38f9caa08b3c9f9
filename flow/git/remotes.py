"""The repository's remotes, and talking to one without ever asking the user anything."""

import contextlib
import re
import uuid
from dataclasses import dataclass
from urllib.parse import urlsplit

from flow.git import refs
from flow.git.run import Git, GitError
from flow.process import spawn

FETCH_SECONDS = 60
NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}
_SCP = re.compile(r"([^/:]+):(?!//)/?(.+)")
_PATH = re.compile(r"/([\w.-]+)/([\w.-]+?)(?:\.git)?/*", re.ASCII)


@dataclass(frozen=True)
class Address:
    """A repository on a server. It holds none of the credentials that its URL may have."""

    scheme: str  # of the URL: https, http, ssh or git
    host: str  # with the port, if that is a web server's
    owner: str
    name: str


def address(url: str) -> Address | None:
    if scp := _SCP.fullmatch(url):
        url = f"ssh://{scp[1]}/{scp[2]}"
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        if parts.hostname and parts.scheme != "file" and (path := _PATH.fullmatch(parts.path)):
            web = parts.scheme in ("http", "https")
            port = f":{parts.port}" if web and parts.port not in (None, 80, 443) else ""
            scheme = "ssh" if "ssh" in parts.scheme else parts.scheme
            return Address(scheme, parts.hostname + port, path[1], path[2])
    return None


def names(git: Git) -> list[str]:
    return git.text("remote").splitlines()


def address_of(git: Git, remote: str, *, push: bool = False) -> Address | None:
    """As the URL is written or, if that is a shorthand, as `insteadOf` spells it out."""
    url = (push and git.setting(f"remote.{remote}.pushurl")) or git.setting(f"remote.{remote}.url")
    if (written := address(url or "")) and "." in written.host:
        return written
    full = git.text("remote", "get-url", *(["--push"] if push else []), "--", remote, ok=(0, 2))
    return address(full) or written


def unattended(git: Git, *args: str, timeout: float) -> spawn.Done:
    """Run git with no terminal, so that neither it nor ssh can wait for a password."""
    env = {**spawn.user_env(), **NO_PROMPTS, **git.env}
    return spawn.capture(git.argv(*args), git.cwd, env=env, timeout=timeout, own_session=True)


def fetch_branch(git: Git, remote: str, branch: str) -> str:
    """The branch's tip on the remote.

    Fetches that run at once would fight over the remote-tracking ref, so each has a ref of its own,
    and whichever gets to the shared one moves it afterwards.
    """
    into = f"{refs.OURS}/fetching/{uuid.uuid4().hex}"
    flags = ("--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--refmap=")
    args = ("fetch", *flags, "--no-recurse-submodules", "--", remote)
    done = unattended(git, *args, f"+refs/heads/{branch}:{into}", timeout=FETCH_SECONDS)
    if done.code or not (tip := refs.resolve(git, into)):
        raise GitError("fetch", re.sub(r"://[^/\s]*@", "://", done.said))
    git.attempt("update-ref", f"refs/remotes/{remote}/{branch}", tip)
    git.attempt("update-ref", "-d", into)
    return tip
