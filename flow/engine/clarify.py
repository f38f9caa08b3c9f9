"""From a report to a complete context: ask for what is missing, saving each answer as it comes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from flow import text
from flow.config import Config
from flow.engine.flow import Flow
from flow.engine.ui import Ui
from flow.errors import NeedsInput
from flow.git.repo import Repo
from flow.intake import gaps
from flow.intake.parse import parse
from flow.model import Bug
from flow.store import files, pending
from flow.store.folder import Context
from flow.store.pending import Pending
from flow.worktrees import registry

UNKNOWN_REPRODUCTION = "Unknown: the report gives no steps to reproduce the bug."
UNKNOWN_EXPECTED = "Unknown: the report does not say what should happen instead."


def bug_of(request: Pending) -> Bug:
    """The report, with the answers and flags laid over it."""
    bug = parse(request.report)
    given = {field: text.plain(answer).strip() for field, answer in request.answers.items()}
    return replace(
        bug,
        summary=text.one_line(given.get("summary", "")) or bug.summary,
        reproduction=given.get("reproduction") or bug.reproduction,
        expected=given.get("expected") or bug.expected,
        targets=tuple(dict.fromkeys([*bug.targets, *map(_target, request.targets)])),
    )


def open_fields(request: Pending) -> list[str]:
    """What must still be asked. A question may be skipped, unless that leaves nothing to go on."""
    bug = bug_of(request)
    missing = gaps.missing(bug)
    unasked = [field for field in missing if field not in request.answers]
    if not gaps.enough(bug):
        return unasked or missing
    return unasked if request.mode == "manual" and request.phase == "clarifying" else []


def questions(request: Pending) -> list[dict[str, str]]:
    return [{"field": field, "text": gaps.QUESTIONS[field]} for field in open_fields(request)]


def answered(request: Pending, answer: str) -> Pending:
    """`request`, with `answer` given to its next question."""
    return replace(
        request, answers=request.answers | dict.fromkeys(open_fields(request)[:1], answer)
    )


def clarify(repo: Repo, settings: Config, ui: Ui, request: Pending) -> Pending:
    while fields := open_fields(request):
        save(repo, settings, request)
        if request.mode == "auto" or ui.person is None:
            enough = gaps.enough(bug_of(request))
            problem = "The report leaves something open" if enough else "There is nothing to go on"
            message = f"{problem}. Answer with `resume --answer`, one question at a time."
            raise NeedsInput("question", message, ["resume", "--answer", "ANSWER"])
        request = answered(request, ui.person.ask(gaps.QUESTIONS[fields[0]]))
    request = replace(request, phase="picking")
    if pending.path(repo.checkout).exists():
        save(repo, settings, request)
    return request


def save(repo: Repo, settings: Config, request: Pending) -> None:
    registry.ensure_ignored(repo, settings)
    pending.save(repo.checkout, replace(request, summary=bug_of(request).summary))


def context_of(bug: Bug) -> Context:
    summary = bug.summary or text.one_line(bug.expected or bug.reproduction)
    return {
        "source": "adhoc",
        "type": "fix",
        "summary": summary,
        "reproduction": bug.reproduction or UNKNOWN_REPRODUCTION,
        "expected": bug.expected or UNKNOWN_EXPECTED,
        "verification_targets": list(gaps.targets(replace(bug, summary=summary))),
    }


def amend(flow: Flow, fields: Mapping[str, str], targets: Sequence[str]) -> None:
    """Add to the context of a flow that has been picked."""
    context = flow.record.context | {name: text.plain(value) for name, value in fields.items()}
    known = [*context["verification_targets"], *map(_target, targets)]
    context["verification_targets"] = list(dict.fromkeys(known))
    if flow.present:
        files.write_json(flow.folder.context_file, context)
    flow.update(context=context, targets=tuple(dict.fromkeys([*flow.record.targets, *known])))


def _target(given: str) -> str:
    return " ".join(text.plain(given).split())
