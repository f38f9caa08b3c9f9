"""Check the files that people and other tools write against the published schemas."""

import json
from pathlib import Path

from flow import bundled, text
from flow.errors import FlowError


def problem(name: str, value: object) -> str | None:
    """What is wrong with `value`, naming the key; None if it fits the schema `name`."""
    import jsonschema

    schema = json.loads((bundled.SCHEMAS / f"{name}.json").read_bytes())
    errors = jsonschema.Draft202012Validator(schema).iter_errors(value)
    if (error := jsonschema.exceptions.best_match(errors)) is None:
        return None
    key = error.json_path.removeprefix("$").removeprefix(".")
    message = "it is blank" if error.validator_value == r"\S" else text.one_line(error.message)
    return f"`{key}`: {message}" if key else message


def require(name: str, value: object, path: Path, remedy: str) -> None:
    if found := problem(name, value):
        raise FlowError("bad_file", f"{path} is not valid: {found}. {remedy}")
