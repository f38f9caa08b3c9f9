"""Whether the code side can make any difference to what the program does."""

import ast
import re
from collections.abc import Sequence

from flow.proof.inspection.edits import Edit, Source

_PROSE = re.compile(
    r"(^|/)(readme|change(s|log)|history|news|authors|contributing)(\.(md|rst|txt))?$", re.I
)
# Comments that a compiler, a bundler or the kernel obeys.
_DIRECTIVE = re.compile(
    r"\A#!.*|^#.*coding[:=].*|//(?:go:|export |/ <reference| ?\+build|# ?source).*"
    r"|@(?:jsx|ts-)\S*.*|[@#]__PURE__|^(?://)?\s*#(?:cgo|include|define)\b.*",
    re.MULTILINE,
)
_ENDS_AT_A_LINE_BREAK = {"return", "throw", "yield", "break", "continue"}


def inert(code: Sequence[Edit]) -> list[str]:
    """The files, if nothing changed in any but comments, docstrings and layout."""
    if all(_PROSE.search(each.path) or _is_inert(each) for each in code):
        return [each.path for each in code]
    return []


def _is_inert(edit: Edit) -> bool:
    old, new = edit.old, edit.new
    if not edit.in_place or not new.language:
        return False
    if _DIRECTIVE.findall(old.text) != _DIRECTIVE.findall(new.text):
        return False
    if new.language != "python":
        return _spelling(old) == _spelling(new)
    return bool(old.module and new.module and _same(old.module, new.module))


def _spelling(source: Source) -> list[str]:
    found = []
    for line in source.lines:
        for token in line.tokens:
            quoted = source.language == "script" and token.text[0] == "'"
            found.append(f'"{token.text[1:-1]}"' if quoted else token.text)
        if found[-1] in _ENDS_AT_A_LINE_BREAK:
            found.append("\n")
    return found


def _same(one: ast.AST, other: ast.AST) -> bool:
    pairs: list[tuple[object, object]] = [(one, other)]
    while pairs:
        left, right = pairs.pop()
        if type(left) is not type(right):
            return False
        if isinstance(left, ast.AST):
            pairs += [(getattr(left, f, None), getattr(right, f, None)) for f in left._fields]
        elif isinstance(left, list) and isinstance(right, list):
            ours, theirs = ([n for n in nodes if not _is_idle(n)] for nodes in (left, right))
            if len(ours) != len(theirs):
                return False
            pairs += zip(ours, theirs, strict=True)
        elif left != right:
            return False
    return True


def _is_idle(node: object) -> bool:
    return isinstance(node, ast.Pass) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    )
