"""`setup`: install the skill for a client, update it, or remove it."""

from flow.api.call import Call, Result, command
from flow.setup import copy, skill


@command
def setup_skill(call: Call, client: str, *, project: bool = False, remove: bool = False) -> Result:
    folder = skill.folder(client, call.repo.checkout if project else None)
    kept: list[str] = []
    if remove:
        changed, kept = copy.remove(folder)
        action = "removed" if changed else "absent"
    else:
        action = "updated" if (folder / "SKILL.md").exists() else "installed"
        if not copy.write(folder, skill.contents(client)):
            action = "unchanged"
    return {"skill": {"client": client, "path": str(folder), "action": action, "kept": kept}}
