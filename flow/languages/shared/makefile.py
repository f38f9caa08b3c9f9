"""Read what a Makefile's target runs, where that is plain to see. Nothing is run."""

import posixpath
import re
from dataclasses import dataclass

from flow.languages.shared.checkout_files import CheckoutFiles

NAMES = ("GNUmakefile", "makefile", "Makefile")  # in the order that make tries them
_VARIABLE = re.compile(r"(?m)^(export +)?(\w+) *[:?]*= *([^#\n]*)")
_USE = re.compile(r"\$[({](\w+)[)}]")
_RULE = re.compile(
    r"(?m)^([\w./-][\w./ -]*?) *(::?)(?![:=])(.*)((?:\n(?:\t.*|#.*|$))*)(?=(\nif|\nelse|\nendif)?)"
)
_CALL = re.compile(r"make(?: +(?:-s|--silent))? +(\w[\w-]*)")
_DEEPEST = 8


@dataclass(frozen=True)
class _Rule:
    targets: list[str]
    needs: str
    lines: list[str]  # of its recipe
    is_whole: bool  # no condition follows, and no `::` lets other rules add to it


def _unwrapped(source: str) -> str:
    return re.sub(r"\\\n\s*", " ", source)


def _rules(source: str) -> list[_Rule]:
    found = []
    for targets, colons, needs, body, condition in _RULE.findall(_unwrapped(source)):
        lines = [line.lstrip("\t @+") for line in body.splitlines()]
        lines = [line for line in lines if line and not line.startswith("#")]
        is_whole = colons == ":" and not condition
        found.append(_Rule(targets.split(), needs.partition("#")[0], lines, is_whole))
    return found


def text(files: CheckoutFiles, folder: str = "") -> str:
    for name in NAMES:
        if found := files.text(posixpath.join(folder, name)):
            return found.replace("\r\n", "\n")
    return ""


def target_of(command: str) -> str | None:
    """The target, if `command` does no more than make one."""
    call = _CALL.fullmatch(command.strip())
    return call[1] if call else None


def has_test_rule(source: str) -> bool:
    return any("test" in rule.targets for rule in _rules(source))


def exported(source: str) -> dict[str, str]:
    """The variables that every recipe gets, but for those with several definitions."""
    definitions = _VARIABLE.findall(source)
    names = [name for _, name, _ in definitions]
    return {
        name: _expand(value.strip(), source)
        for export, name, value in definitions
        if export and names.count(name) == 1
    }


def recipe(source: str, target: str, depth: int = 0) -> list[str] | None:
    """The lines that `target` runs, after its prerequisites'. None if they cannot be told."""
    rules = [rule for rule in _rules(source) if target in rule.targets]
    if len(rules) != 1 or not rules[0].is_whole or depth > _DEEPEST:
        return None
    lines = []
    for name in rules[0].needs.split():
        earlier = recipe(source, name, depth + 1)
        if earlier is None:
            return None
        lines += earlier
    return lines + [_expand(line, source) for line in rules[0].lines]


def _expand(line: str, source: str) -> str:
    """A variable that has no value here stays as it is written."""
    definitions = _VARIABLE.findall(_unwrapped(source))
    values = {name: value.strip() for _, name, value in definitions}
    return _USE.sub(lambda use: values.get(use[1], use[0]), line)


def reachable(source: str, targets: list[str]) -> list[str]:
    """Every line that may run for `targets`, or for the first rule. What is unclear is left out."""
    rules = _rules(source)
    ordinary = [name for rule in rules for name in rule.targets if re.match(r"\w", name)]
    wanted = list(targets or ordinary[:1])
    lines = []
    for target in wanted:  # it grows by the prerequisites
        for rule in rules:
            if target in rule.targets:
                more = _expand(rule.needs, source).split()
                wanted += [name for name in more if name not in wanted]
                lines += rule.lines
    for _ in range(3):  # a variable's value may use others
        lines = [_expand(line, source) for line in lines]
    return lines
