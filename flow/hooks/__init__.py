"""Claude Code's hooks. They steer early; the engine's guards decide.

Start-up is nearly all that a hook costs. So these modules import `flow.states`, `flow.lookup` and
what `json` loads anyway, and use plain classes: `dataclasses` or `typing` would double the time.
"""
