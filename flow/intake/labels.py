"""Recognise a label by its shape: a heading, emphasis, brackets, or words before a colon."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from flow.intake.visible import ITEM, Line, is_item, masked
from flow.intake.words import Kind, kind_of

BOLD, PLAIN = 7, 8  # ranks below the six levels of heading
FIELDS = ("reproduction", "expected", "targets", "actual")

_LEAD = re.compile(rf"([ \t>\u3000]*+)({ITEM})?")
_BOX = re.compile(rf"\s*+(?:{ITEM})?\[[ xX]\] ")
_HEADING = re.compile(r"(#{1,6})(?:\s|(?=[^\W\d]))|h([1-6])\. |<h([1-6])>|(={2,6}) (?=.*= *$)")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{3,})\s*$")
_TAG = re.compile(r"</?(?:h[1-6]|details|summary|p|u)(?: open)?>")
_ORNAMENT = r"(?::[a-z_]+: ?|[^\w\x00-\x7f【「《]|\(?[\d一二三四五六七八九十]{1,2}[.)、）]| ){0,6}+"
_MARKED = re.compile(
    _ORNAMENT + r"(?:(?P<mark>\*{1,3}+|_{1,3}+)(?P<a>\S.{0,120}?)(?P=mark)"
    r"|(?:<details> ?)?<summary>(?P<b>.{1,120}?)</summary>|<(?:b|strong)>(?P<c>.{1,120}?)</\w+>"
    r"|[【「《\[](?P<d>[^】」》\]]{1,60})[】」》\]](?![(\[]))\s*+(?:\([^()]{0,80}\))?(?P<colon>\s*[:：])?"
)
_COLON = re.compile(
    r"((?::[a-z_]+: ?)?[^:：`\"=/?？]{1,100}?(?:/[^:：`\"=?？]{1,40}?)?)"
    r"(?:[?？]?[:：](?![:/\\])|(?P<soft>[?？]|\s(?:[-–—]{1,2}|[-=]>|→)\s))"
)
_ROW = re.compile(r"\|([^|]{1,60})\|([^|]*)\|\s*$")
_INLINE = re.compile(r"[:：](?![:/])(?:\*\*)?|】[:：]?")
_BOUNDARY = re.compile(r"[.!?;,|—–] |\s-\s|[。！？；，]|(?=【)")
_QUOTED = re.compile(r'"[^"]{0,200}"|“[^“”]{0,200}”|\{[^{}]{0,200}\}')
_LOG = re.compile(
    r"\s*+(?:\[?\d{2,4}[-:/]\d\d|\[?(?:ERROR|WARN|INFO|DEBUG|FATAL|FAIL)|E {2}|\$ |>>> "
    r"|[\w.]{0,80}(?:Error|Exception|Warning)\b[:(]|error\b|panic:|[\w./-]{1,200}:\d+)"
)
_ASSERTED = re.compile(r"\s*+(?:Received(?: \w+)?:|but(?: was)?:|Actual +:|actual {2}:)")


@dataclass(frozen=True)
class Label:
    kind: Kind
    rank: int
    name: str
    value: str = ""  # what follows it on its line
    indent: int = 0
    item: bool = False


Piece = tuple[Line, Label | None]


def pieces(lines: list[Line]) -> Iterator[Piece]:
    """Each line with its label. A line that holds several labels comes as several pieces."""
    first, fresh, underlined = True, True, False
    for line, after in zip(lines, [*lines[1:], Line("")], strict=False):
        if underlined:
            underlined = False
        elif line.code or not line.text.strip():
            first, fresh = first and not line.code, True
            yield line, None
        elif "xpected" in line.text[:20] and _ASSERTED.match(after.text):
            yield Line(line.text, True), None  # a test runner's output, pasted bare
        else:
            label = _label(line.text, first, fresh)
            if _UNDERLINE.match(after.text) and not after.code:
                heading = _underlined(line.text, after.text, label, first, fresh)
                label, underlined = heading or label, heading is not None
            yield from _split(line, label) if _INLINE.search(line.text) else [(line, label)]
            first, fresh = False, underlined


def _underlined(text: str, rule: str, own: Label | None, first: bool, fresh: bool) -> Label | None:
    """Dashes under a sentence or a list are a divider, whatever Markdown makes of them."""
    if own and (own.value or own.rank < BOLD):
        return None
    heading = _heading(text.strip(), 1 if "=" in rule else 2, first)
    prose = not fresh or re.match(ITEM, text) or text.rstrip().endswith((".", "。"))
    fits = "=" in rule or first or abs(len(rule) - len(text)) < 4
    return heading if own or (fits and not prose) else None


def _label(text: str, first: bool, fresh: bool) -> Label | None:
    lead = _LEAD.match(text)
    assert lead
    body, item = text[lead.end() :].rstrip(), bool(lead[2])
    label: Label | None
    if len(body) < 2 or body.startswith("Traceback (most") or _BOX.match(text):
        return None
    if heading := _HEADING.match(body):
        level = int(heading[2] or heading[3] or len(heading[1] or heading[4]))
        label = _heading(body[heading.end() :], level, first)
        is_comment = level == 1 and not first and label.name[:1].islower()
        if label.kind == "unknown" and (is_comment or not heading[0].endswith((" ", "\t", ">"))):
            return None
    else:
        label = _marked(body, first or item) or _plain(body, fresh, item)
    if label and (item or lead[1]):
        return replace(label, indent=len(lead[1]), item=item)
    return label


def _heading(text: str, level: int, first: bool) -> Label:
    name = _TAG.sub("", text).strip()
    if name.rstrip("#=").endswith(" "):
        name = name.rstrip("#=").rstrip()
    inner = _marked(name, True) or _plain(name, False, False)
    if inner and inner.value and inner.kind in (*FIELDS, "title", "description"):
        twice = kind_of(inner.value) == inner.kind or name.rstrip("*").endswith(("?", "？", ")"))
        if not twice and (inner.kind in FIELDS or not first):
            return replace(inner, rank=level)
        if not twice:
            return Label("unknown", level, inner.value if inner.kind == "title" else name)
    asks = level > 1 and name.endswith(("?", "？"))
    return Label(kind_of(re.sub(r"</?\w+>", "", name), loose=asks or not first), level, name)


def _marked(body: str, strict: bool) -> Label | None:
    match = _MARKED.match(body)
    if not match:
        return None
    name = re.sub(r"</?\w+>", "", match["a"] or match["b"] or match["c"] or match["d"]).strip()
    value = body[match.end() :].strip()
    if dash := re.match(r"[-–—] ", value):
        value = value[2:]
    announces = bool(match["colon"] or dash) or name.endswith((":", "：", "?", "？"))
    strong = len(match["mark"] or "") > 1 or bool(match["b"] or match["c"]) or "【" in match[0]
    sentence = name.endswith((".", "!", "。", "！"))
    kind = kind_of(name, loose=strong and not strict and not sentence and (announces or not value))
    if kind == "unknown" and not value and (whole := _plain(name, False, False)):
        return replace(whole, rank=BOLD)  # the value is in bold too
    if kind == "unknown" and (not strong or sentence or (value and not announces)):
        return None
    if value and not announces and not match["d"] and (kind not in FIELDS or not strong):
        return None
    if value[:1].islower() and not announces and not match["d"] and name.islower():
        return None  # a stressed word that happens to start a line
    return Label(kind, BOLD, name, value)


def _plain(body: str, fresh: bool, item: bool) -> Label | None:
    if row := _ROW.match(body):
        kind = kind_of(row[1])
        if kind == "unknown" or kind_of(row[2]) != "unknown":
            return None
        return Label(kind, PLAIN, row[1].strip(), row[2].strip())
    if match := _COLON.match(body):
        name, value = match[1], body[match.end() :].strip()
        kind = "unknown" if re.search(r"[.,。，]\s*\D|_\w+$", name[4:]) else kind_of(name)
        if kind != "unknown" and (not match["soft"] or not value or kind in FIELDS):
            return Label(kind, PLAIN, name, value)
    if (
        len(body) > 60
        or body[-1:] in ".!。！,，;"
        or re.match(r"(?:I|It|This|We) |.*[:：=(`]", body)
    ):
        return None
    if not (fresh or body[0].isupper() or not body.isascii()) or (item and not fresh):
        return None
    kind = kind_of(body)
    fits = kind in (*FIELDS, "banner") or (fresh and not item and len(body.split()) < 4)
    return Label(kind, PLAIN, body) if fits and kind not in ("unknown", "minor") else None


def _split(line: Line, label: Label | None) -> Iterator[Piece]:
    """Cut "X crashes. Steps: … Expected: …" before each label that follows other text."""
    text = label.value if label else line.text
    found = list(_inner_labels(text, label)) if not _BOX.match(line.text) else []
    is_log = found and _LOG.match(text) and not (label and label.kind == "reproduction")
    if not found or (is_log and all(kind != "reproduction" for _, _, kind in found)):
        yield line, label
        return
    head = text[: found[0][0]].rstrip(" ,;|，；—–-")
    whole = line.text[: line.text.rfind(text)] + head
    yield Line(whole), label and replace(label, value=head)
    indent, item = len(line.text) - len(line.text.lstrip()), is_item(line.text)
    stops = [start for start, _, _ in found[1:]]
    for (start, end, kind), stop in zip(found, [*stops, len(text)], strict=True):
        value = text[end:stop].strip()
        value = value.rstrip(" ,;|，；—–") if stop < len(text) else value
        yield Line(text[start:stop]), Label(kind, PLAIN, text[start:end], value, indent, item)


def _inner_labels(text: str, label: Label | None) -> Iterator[tuple[int, int, Kind]]:
    mask = _QUOTED.sub(lambda quoted: "`" * len(quoted[0]), masked(text))
    current = label.kind if label else "unknown"
    seen, floor = {current}, 0
    for colon in _INLINE.finditer(mask):
        low = max(floor, colon.start() - 60)
        window, floor = mask[low : colon.start()], colon.end()
        for start in _starts(window, after_label=current in ("reproduction", "expected")):
            name = window[start:]
            kind = "unknown" if "`" in name else kind_of(name)
            ends_field = kind == "other" and current in FIELDS and name[0].isupper()
            if kind not in seen and (kind in FIELDS or ends_field):
                seen.add(current := kind)
                yield low + start, colon.end(), kind
                break


def _starts(window: str, after_label: bool) -> list[int]:
    """Where a label that ends `window` may start: at a new sentence, or at a capital."""
    clause = max((boundary.end() for boundary in _BOUNDARY.finditer(window)), default=0)
    starts = [clause] if clause or window.startswith("【") else []
    for word in list(re.finditer(r"(?<=\S) +(?=\S)", window[clause:]))[-5:]:
        rest = window[clause + word.end() :]
        known = after_label and rest in ("expected", "actual", "got")
        capital = rest[0].isupper() and not rest.startswith("I ")
        if known or capital or rest.startswith("**") or not rest[0].isascii():
            starts.append(clause + word.end())
    return starts
