"""The ways a command can end. Every error has a stable code and says what to do next."""

from collections.abc import Sequence

EXIT_CODES = {
    "ok": 0,
    "paused": 0,
    "ready": 0,
    "merged": 0,
    "pull_request": 0,
    "kept": 0,
    "no_changes": 0,
    "applied": 0,
    "abandoned": 0,
    "error": 1,
    "agent_failed": 10,
    "uncommitted": 11,
    "hook_failed": 12,
    "merge_conflict": 13,
    "merge_failed": 13,
    "not_proven": 14,
    "needs_input": 15,
    "needs_review": 15,
    "refused": 16,
    "interrupted": 130,
}


class FlowError(Exception):
    """`message` names the cause and the remedy; `then` holds our arguments that carry it out."""

    outcome = "error"

    def __init__(self, code: str, message: str, then: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.then = tuple(then)

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.outcome]


class UsageError(FlowError):
    @property
    def exit_code(self) -> int:
        return 2


class AgentFailed(FlowError):
    outcome = "agent_failed"


class HookFailed(FlowError):
    outcome = "hook_failed"


class MergeConflict(FlowError):
    outcome = "merge_conflict"


class MergeFailed(FlowError):
    outcome = "merge_failed"


class NeedsInput(FlowError):
    outcome = "needs_input"


class Refused(FlowError):
    outcome = "refused"


class Interrupted(FlowError):
    outcome = "interrupted"


class Paused(FlowError):
    """The person at the terminal chose to stop here."""

    outcome = "paused"

    def __init__(self) -> None:
        super().__init__("paused", "Paused.")
