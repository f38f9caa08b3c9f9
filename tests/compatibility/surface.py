"""What scripts and clients rely on, as one fact a line. A release may add facts, and lose none."""

import asyncio
import json
from functools import reduce
from operator import getitem

import click

from flow import errors
from flow.cli.root import root
from flow.mcp import server
from tests.compatibility import emitted, integrations
from tests.compatibility.release import HERE
from tools import generate

FILE = HERE / "surface.txt"
REQUIRES = " requires "


def recorded():
    return set(FILE.read_text().splitlines())


def current():
    exits = (f"outcome {name} exits {code}" for name, code in errors.EXIT_CODES.items())
    facts = {*exits, *command_facts(root, "bugfix-flow"), *emitted.facts(), *integrations.facts()}
    for name, schema in generate.schemas().items():
        if name in ("result", "config"):
            facts.update(schema_facts(schema, schema, name))
    for name in ("event", "context", "pending"):
        schema = json.loads((generate.TOP / f"schemas/{name}.json").read_text())
        facts.update(schema_facts(schema, schema, name))
    for tool in asyncio.run(server.build().list_tools()):
        where, schema = f"mcp {tool.name}", tool.input_schema
        facts.update(schema_facts(schema, schema, where))
        facts.update(f"{where}:{REQUIRES}{name}" for name in schema.get("required", ()))
    return facts


def broken(old, new):
    """Facts that are gone, and new demands of a command or tool that was there before."""
    known = {fact.partition(":")[0] for fact in old}
    demands = [fact for fact in new - old if REQUIRES in fact and fact.partition(":")[0] in known]
    gone = [fact for fact in old - new if REQUIRES not in fact]
    return sorted([*(f"gone: {it}" for it in gone), *(f"new: {it}" for it in demands)])


def command_facts(command, where):
    yield f"{where}: is a command"
    arguments = [param for param in command.params if isinstance(param, click.Argument)]
    for param in command.params:
        is_option = isinstance(param, click.Option)
        names = param.opts if is_option else [f"argument {arguments.index(param) + 1}"]
        if param.required:
            yield f"{where}:{REQUIRES}{max(names, key=len)}"
        for name in (*names, *param.secondary_opts):
            yield f"{where}: {name} " + (
                "is a switch" if is_option and param.is_flag else "has a value"
            )
            if param.multiple or param.nargs < 0:
                yield f"{where}: {name} repeats"
            for choice in getattr(param.type, "choices", ()):
                yield f"{where}: {name} may be {choice}"
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from command_facts(command.get_command(context, name), f"{where} {name}")


def schema_facts(part, whole, where):
    if not isinstance(part, dict):
        return
    if "$ref" in part:
        target = reduce(getitem, part["$ref"].split("/")[1:], whole)
        yield from schema_facts(target, whole, where)
    kinds = part.get("type", [])
    values = [part["const"]] if "const" in part else part.get("enum", ())
    yield from (f"{where}: may be {it}" for it in ([kinds] if isinstance(kinds, str) else kinds))
    yield from (f"{where}: may be {json.dumps(value)}" for value in values)
    for choice in (*part.get("anyOf", ()), *part.get("oneOf", ())):
        yield from schema_facts(choice, whole, where)
    yield from schema_facts(part.get("items"), whole, f"{where}[]")
    for key, inner in part.get("properties", {}).items():
        yield f"{where}.{key}: is a key"
        yield from schema_facts(inner, whole, f"{where}.{key}")
