"""Results, for people. Text that is not ours passes through `text.plain`, and is never markup."""

import contextlib
import os
import shlex
import sys
from collections.abc import Iterator
from typing import Literal, TextIO

from rich.console import Console
from rich.text import Text

from flow import text
from flow.api.call import Result

_COLOURS = {"proven": "green", "review": "yellow", "failed": "red", "note": "dim"}
_ENDINGS = {
    "merged": "Merged {branch} into {base_branch}.",
    "pull_request": "Pull request #{pull_request[number]} has the fix.",
    "kept": "The fix is committed on {branch}.",
    "applied": "The fix is in {go_to}, uncommitted.",
    "abandoned": "Abandoned {branch}.",
}


def flow(result: Result, *, error_only: bool = False) -> None:
    error = result.get("error")
    if error:
        label = "" if result["exit_code"] in (15, 130) else "error: "
        _print(sys.stderr, Text.assemble((label, "bold red"), text.plain(error["message"])))
    if not error_only:
        for line in [*([] if error else _summary(result)), *_ways_on(result)]:
            _print(sys.stderr if error else sys.stdout, line)


def _summary(result: Result) -> Iterator[Text]:
    if ending := _ENDINGS.get(result["outcome"]):
        yield Text(text.plain(ending.format_map(result)), "bold green")
        if proof := result["proof"]:
            yield _field("Verdict", _verdict(proof))
        if spent := _spent(result):
            yield _field("Spent", ", ".join(spent))
        yield from _remains(result)
        return
    if "summary" not in result:
        return
    state = result["state"] or "pending"
    paused = " (paused)" if result["outcome"] == "paused" else ""
    yield Text.assemble("\n", (text.one_line(result["summary"]), "bold"))
    yield _field("State", Text(state + paused, "bold green" if state == "ready" else ""))
    if result["branch"]:
        yield _field("Branch", f"{result['branch']}, from {result['base_branch']}")
    if state == "finished":
        yield _field("Ended by", result["ending"])
        yield from _remains(result)
    elif result["path"]:
        yield _field("Worktree", near(result["path"]))
    if result["attempts"]:
        yield _field("Attempts", ", ".join([str(result["attempts"]), *_spent(result)]))
    yield from _change(result)
    if operation := result.get("sync_in_progress"):
        yield _field("Warning", f"A {operation} is unfinished in the worktree.")
    if result["proof"]:
        yield from evidence(result["proof"])


def lone_proof(result: Result) -> None:
    title = Text.assemble("\n", (result["summary"], "bold"))
    report = _field("Report", near(result["report_file"]))
    for line in (title, *_change(result), *evidence(result["proof"]), report):
        _print(sys.stdout, line)


def _change(result: Result) -> Iterator[Text]:
    if (change := result.get("change")) and change["files"]:
        size = f"+{change['insertions']} -{change['deletions']}"
        yield _field("Change", f"{size} in {text.some(change['files'])}")


def _remains(result: Result) -> Iterator[Text]:
    if opened := result.get("pull_request"):
        yield _field("Draft" if opened["draft"] else "Link", opened["url"])
    if result["commit"]:
        yield _field("Commit", result["commit"][:12])
    if result["saved"]:
        yield _field("Saved as", result["saved"])


def _spent(result: Result) -> list[str]:
    if result["cost_usd"] is not None:
        return [f"${result['cost_usd']:.2f}"]
    return [
        f"{count:,} {kind.replace('_', ' ')}" for kind, count in result["usage"].items() if count
    ]


def evidence(proof: Result) -> Iterator[Text]:
    yield _field("Verdict", _verdict(proof))
    fixed = [text.one_line(test) for test in proof["fail_to_pass"]]
    for index, line in enumerate([*fixed[:3], f"and {len(fixed) - 3} more"][: len(fixed)]):
        yield _field("" if index else "Red→green", line)
    if green := [run for run in proof["runs"] if run["name"] == "green"]:
        yield _field("Tests", f"{green[-1]['passed']} passed, {green[-1]['failed']} failed")
    if seen := proof["reproduction"]:
        for label, side in (("Printed", "old"), ("Prints now", "new")):
            last = text.one_line(seen[f"{side}_output"].rpartition("\n")[2])
            yield _field(label, f"{last} (exit {seen[f'{side}_code']})".lstrip())
    for finding in proof["findings"]:
        colour = _COLOURS[finding["severity"]]
        yield _field(finding["severity"].capitalize(), finding["message"], colour)


def _verdict(proof: Result) -> Text:
    if proof["accepted"]:
        verdict = Text.assemble(("accepted, not proven", "bold yellow"), ": ")
        verdict.append(text.one_line(proof["accepted"]))
    else:
        verdict = Text(proof["verdict"], f"bold {_COLOURS[proof['verdict']]}")
    return (
        verdict
        if proof.get("current", True)
        else verdict.append(", but the files have changed since", "not bold")
    )


def _ways_on(result: Result) -> Iterator[Text]:
    for question in result.get("questions", ()):
        yield _field("Question", question["text"], "yellow")
    if step := result.get("next"):
        if not result.get("error"):
            yield Text(f"\n{step['why']}")
        command = text.plain(shlex.join(step["command"]))
        moved = f"cd {shlex.quote(result['repository'])} && " if "repository" in result else ""
        yield Text.assemble("Next: ", (moved + command, "bold cyan"))


def near(path: str) -> str:
    """`path`, made relative if it lies below the current folder."""
    with contextlib.suppress(OSError):
        return path.removeprefix(os.getcwd() + os.sep)
    return path


def _field(label: str, value: str | Text, style: str = "dim") -> Text:
    shown = text.plain(value) if isinstance(value, str) else value
    return Text.assemble((f"  {label:10} ", style), shown)


def _print(stream: TextIO, line: Text) -> None:
    Console(file=stream, highlight=False).print(line, soft_wrap=True)


def document(content: str, kind: Literal["diff", "markdown"], stream: TextIO) -> None:
    """Coloured, for a terminal."""
    from rich.syntax import Syntax

    coloured = Syntax("", kind, theme="ansi_dark").highlight(text.plain(content).rstrip())
    Console(file=stream).print(coloured, soft_wrap=kind == "diff")
