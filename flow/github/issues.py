"""Read an issue, and list those that have a label."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from flow import text
from flow.errors import FlowError
from flow.github.hub import Hub
from flow.github.reference import IssueRef as IssueRef
from flow.github.reference import parse_ref as parse_ref
from flow.github.reference import same_issue

if TYPE_CHECKING:
    from github.Issue import Issue as Raw

_INSIDERS = ("OWNER", "MEMBER", "COLLABORATOR")
_CLOSES = re.compile(
    r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+(\S*[#/]\d+)", re.IGNORECASE
)
_QUOTED = re.compile(r"(?<!`)(`++).*?(?<!`)\1(?!`)|<!--.*?-->", re.DOTALL)


@dataclass(frozen=True)
class Comment:
    author: str
    body: str


@dataclass(frozen=True)
class Issue:
    number: int
    title: str
    url: str
    body: str
    comments: tuple[Comment, ...]  # by its author, and by the repository's collaborators
    left_out: int  # how many comments are by others


@dataclass(frozen=True)
class Listed:
    number: int
    title: str
    url: str
    skip: str | None = None  # why it is not ours to fix


def fetch(hub: Hub, number: int) -> Issue:
    name = f"{hub.full_name}#{number}"
    return hub.call(lambda: _read(hub.repository.get_issue(number), name), f"issue {name}")


def _read(issue: "Raw", name: str) -> Issue:
    if issue.raw_data.get("pull_request"):
        raise FlowError(
            "not_an_issue",
            f"{name} is a pull request, not an issue. Give the issue that it is about, or check "
            "out its branch and run `bugfix-flow prove`.",
        )
    if issue.state != "open":
        message = f"{name} is closed. Reopen it, or describe the bug in words or with --file."
        raise FlowError("issue_closed", message)
    author = issue.user.login if issue.user else None
    kept, left_out = [], 0
    for comment in issue.get_comments():
        login = comment.user.login if comment.user else "ghost"  # as are all deleted accounts
        if (login == author and login != "ghost") or comment.author_association in _INSIDERS:
            kept.append(Comment(login, comment.body or ""))
        else:
            left_out += 1
    title = text.one_line(issue.title, 1000)
    return Issue(issue.number, title, issue.html_url, issue.body or "", tuple(kept), left_out)


def labelled(hub: Hub, label: str) -> list[Listed]:
    """The open issues that have `label`, the oldest first."""
    found = hub.call(lambda: _open_issues(hub, label))
    pulls = hub.call(lambda: _closers(hub)) if found else {}
    me = (hub.login() or "").lower() if any(people for _, people in found) else ""
    listed = []
    for issue, people in found:
        skip = None
        if issue.number in pulls:
            skip = f"it has the pull request #{pulls[issue.number]}"
        elif people and me not in map(str.lower, people):
            skip = f"it is assigned to {text.some(people)}"
        listed.append(Listed(issue.number, issue.title, issue.url, skip))
    return listed


def _open_issues(hub: Hub, label: str) -> list[tuple[Listed, list[str]]]:
    """Each with its assignees. To read a key that the list left out would cost a request."""
    pages = hub.repository.get_issues(state="open", labels=[label], sort="created", direction="asc")
    found = {
        issue.number: (
            Listed(issue.number, text.one_line(issue.title, 1000), issue.html_url),
            [person.login for person in issue.assignees or []],
        )
        for issue in pages
        if issue.html_url.split("/")[-2] == "issues"  # pull requests are listed too
    }
    return [found[number] for number in sorted(found)]


def _closers(hub: Hub) -> dict[int, int]:
    """For each issue that an open pull request says it closes, that pull request."""
    return {
        number: pull.number
        for pull in hub.repository.get_pulls(state="open")
        for number in closed_by(pull.body or "", hub.full_name)
    }


def closed_by(body: str, repository: str) -> set[int]:
    named = filter(None, map(parse_ref, re.findall(_CLOSES, _QUOTED.sub(" ` ", body))))
    return {
        ref.number
        for ref in named
        if same_issue(ref, IssueRef(ref.number, ref.repository and repository))
    }
