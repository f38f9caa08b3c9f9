"""The state machine, as one table. The engine, the hooks and the docs' diagram all read it."""

NO_STATE = "none"
STATES = ("picked", "implementing", "ready", "finished")
MODES = ("auto", "manual")

# trigger, from, to, guard. The first row of a trigger whose guard holds is taken.
TABLE: tuple[tuple[str, tuple[str, ...], str, str | None], ...] = (
    ("pick", (NO_STATE,), "picked", "context_valid"),
    ("implement", ("picked", "implementing", "ready"), "implementing", None),
    ("verify", ("implementing", "ready"), "ready", "earned"),
    ("verify", ("implementing", "ready"), "implementing", None),
    ("invalidate", ("ready",), "implementing", "unearned"),
    ("finish", ("ready",), "finished", "earned"),
    ("abandon", ("picked", "implementing", "ready"), "finished", "work_saved"),
)


def allowed(state: str) -> list[str]:
    """The commands that the table lets a person run from `state`."""
    triggers = (trigger for trigger, sources, _, _ in TABLE if state in sources)
    return [trigger for trigger in dict.fromkeys(triggers) if trigger != "invalidate"]
