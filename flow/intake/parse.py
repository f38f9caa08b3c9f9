"""Find a bug's fields in its report."""

import re
import textwrap

from flow.intake import blanks, summary, visible
from flow.intake.labels import Label
from flow.intake.sections import Section, divide
from flow.intake.visible import Line
from flow.intake.words import kind_of
from flow.model import Bug

_KEY = re.compile(r"([\w -]{1,40}?) ?[:=](?: (.*)|$)")
_ITEM = re.compile(
    r"(\s*+)(?:(?:[-*+•·▪‣◦–]|\d{1,3}[.)]|[a-z][.)]|AC ?-?\d+[:.]?)(?:\s++|$)"
    r"|[(（]\d+[)）]|\d+[、）]|\d+\.(?=[^\x00-\x7f])|[①-⑳•・]|[一二三四五六七八九十]、|-(?=[^\x00-\x7f])"
    r"|(?=\[[ xX]?\] |[☐☑☒✅□]))"
)
_CAPTION = re.compile(r"#{1,6} |\*\*[^*]++\*\*[:：]?$|</?\w+>$|[-=*_|: ]++$|.*[:：]$")
_NUMBER = re.compile(r"(?:^|(?<=[\s;；]))\(?\d{1,2}(?:[.)] |、)")


def parse(text: str, title: str = "") -> Bug:
    """`title` is one that came apart from the text, as a GitHub issue's does."""
    lines = visible.lines(text)
    stated, sections = _read(lines)
    criteria = [section.written for section in sections if section.label.kind == "targets"]
    return Bug(
        text="\n".join(line.text for line in lines),
        summary=summary.tidy(title) or summary.tidy(stated) or summary.choose(sections),
        reproduction=_field(sections, "reproduction"),
        expected=_field(sections, "expected"),
        targets=tuple(dict.fromkeys(target for part in criteria for target in _targets(part))),
    )


def account(text: str) -> str:
    """What the reporter says of the bug itself: no labels, placeholders, checklists or versions."""
    _, sections = _read(visible.lines(text))
    return "\n".join(
        line.text
        for section in sections
        if section.label.kind != "other"
        for line in section.written
        if not blanks.CHECKBOX.match(line.text) and not line.text.lstrip().startswith("```")
    )


def _read(lines: list[Line]) -> tuple[str, list[Section]]:
    """The title in the front matter, and the sections."""
    keys, body = _front_matter(lines)
    sections = divide(body)
    for name, value in keys.items():
        if (kind := kind_of(name)) in ("reproduction", "expected", "targets"):
            sections.append(Section(Label(kind, 1, name), name, value, empty=False))
    title = keys.get("title") or keys.get("summary") or []
    return " ".join(line.text for line in title), sections


def _front_matter(lines: list[Line]) -> tuple[dict[str, list[Line]], list[Line]]:
    start = next((n for n, line in enumerate(lines) if line.text.strip()), 0)
    if not lines or (mark := lines[start].text.strip()) not in ("---", "+++"):
        return {}, lines
    keys: dict[str, list[Line]] = {}
    value: list[Line] = []
    for number, (text, _) in enumerate(lines[start + 1 : start + 200], start + 1):
        if text.strip() == mark:
            return (keys, lines[number + 1 :]) if keys else ({}, lines)
        if key := _KEY.match(text):
            value = keys[key[1].casefold()] = [Line(_scalar(key[2] or ""))]
        elif text.startswith((" ", "- ")):
            value.append(Line(text))
        elif text and not text.startswith("#"):
            break  # a report between two dividers
    return {}, lines


def _scalar(text: str) -> str:
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return text[1:-1].replace("''" if text[0] == "'" else '\\"', text[0])
    return "" if text in ("|", "|-", ">", ">-") else text


def _field(sections: list[Section], kind: str) -> str:
    parts = (_joined(s.written) for s in sections if s.label.kind == kind and s.written)
    return "\n\n".join(dict.fromkeys(parts))


def _joined(lines: list[Line]) -> str:
    return textwrap.dedent("\n".join(line.text for line in lines)).rstrip()


def _targets(lines: list[Line]) -> list[str]:
    """The items of a list; without a list, each line of prose; without that, the code."""
    found = _items(lines)
    if not found:
        prose = [x.text.strip() for x in lines if not x.code]
        found = [text for text in prose if text and not _CAPTION.match(text)]
        found = _scenarios(found) if found else [_joined(lines)]
    if len(lines) == 1 and len(_NUMBER.findall(lines[0].text)) > 1:
        found = [part.strip(" ;；,，") for part in _NUMBER.split(lines[0].text)]
    elif len(lines) == 1 and "`" not in lines[0].text:
        found = re.split("; |；", found[0])
    return [text.strip() for text in found if text.strip()]


def _items(lines: list[Line]) -> list[str]:
    """An item takes in the lines below it. One that only introduces others is put before each."""
    items: list[tuple[int, list[str]]] = []
    attached = False
    for text, code in lines:
        if not code and (item := _ITEM.match(text)):
            rest = text[item.end() :]
            box = blanks.CHECKBOX.match(rest)
            items.append((len(item[1]), [rest[box.end() if box else 0 :].strip()]))
            attached = True
        elif not text.strip() or (not code and text[0] not in " \t" and _CAPTION.match(text)):
            attached = False
        elif items and (attached or code or text[0] in " \t"):
            items[-1][1].append(f"\n{text}" if code else f" {text.strip()}")
    found: list[str] = []
    lead, depth = "", 0
    for number, (indent, parts) in enumerate(items):
        text = "".join(parts)
        lead = lead if indent > depth else ""
        has_children = number + 1 < len(items) and items[number + 1][0] > indent
        if has_children and len(text) < 200 and text.rstrip("*").endswith((":", "：")):
            lead, depth = f"{text} ", indent
        elif text:
            found.append(lead + text)
    return found


def _scenarios(lines: list[str]) -> list[str]:
    """Join the lines of one Given/When/Then, and of one wrapped sentence."""
    groups: list[list[str]] = []
    for line in lines:
        before = groups[-1][-1] if groups else ""
        step = re.match(r"\W*(?:when|then|and|but)\b", line, re.IGNORECASE)
        in_scenario = groups and re.match(r"\W*(?:given|scenario)\b", groups[-1][0], re.IGNORECASE)
        if (step and in_scenario) or (line[0].islower() and len(before) > 60 and before[-1] != "."):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [" ".join(group) for group in groups]
