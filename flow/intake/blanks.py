"""Tell what a reporter wrote from what a template put there."""

import re

from flow.intake.visible import ITEM, Line

CHECKBOX = re.compile(rf"\s*+(?:{ITEM})?(?:\[[ xX✓]?\]|[☐☑☒✅□])\s*+")
_LEAD = re.compile(rf"[\s>]*+(?:{ITEM}|\d\d?[.)、]$)?(?:\[[ xX]?\])?")
_FENCE = re.compile(r"\s*+(?:`{3,}+|~{3,}+)[\w+-]*+\s*$")
_PLACEHOLDER = re.compile(
    r"no response|n/?a|tb[ad]|todo|not applicable|无|無|暂无|暫無|待补充|待補充|x{3,}|/?details"
    r"|(?:a )?(?:clear|brief|short)(?:,? (?:and )?concise)? description of (?:what|the|any) .*"
    r"|steps to reproduce the (?:behaviou?r|issue|problem|bug)"
    r"|(?:go to|click on|scroll down to) ['\"‘“]?(?:\.{3,}|…+)"
    r"|(?:step ?\d|(?:first|second|third) step|步[骤驟] ?[\d一二三]|第[一二三]步|and so on)[. x]*"
    r"|if applicable, add .*|add any other context .*|[\w ]{0,30}:? \[e\.g\.? .*"
    r"|(?:please )?(?:describe|explain|tell us) (?:what|the (?:bug|issue|problem|steps|expected))"
    r"[a-z ]*|what (?:should (?:have )?|you expected to |actually )happen(?:s|ed)?"
    r"|(?:thanks|thank you) for (?:taking the time|reporting|filing|opening) .*"
    r"|please (?:fill (?:in|out)|complete the following|search (?:the |for )?existing) .*"
    r"|(?:insert|paste|put|enter|write|your) [a-z ]{0,40} here"
    r"|[请請]?(?:[清简簡][晰楚洁潔明要单單][而且、]?){1,2}[地的]?(?:描述|说明|說明).*"
    r"|[对對].{1,20}[清简簡][晰楚洁潔明要].{0,5}描述|[请請](?:在此|在这里|在這裡)?(?:描述|填写|填寫).*"
    r"|(?:[转轉]到|前往|[进進]入|打[开開]|[点點][击擊]|(?:向下)?[滚滾捲][动動][到至]) ?['\"‘“「]?(?:\.{3,}|…+)"
)
_LAST_STEP = re.compile(r"see (?:the )?error|(?:看到|查看|出[现現]|[发發][现現])[错錯][误誤]")
_CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff]")
_MARKS = " \t\u3000_*.:：。…!?？()（）<>[]'\"’”」-=~#|"


def _core(text: str) -> str:
    lead = _LEAD.match(text)
    return text[lead.end() if lead else 0 :].casefold()


def is_placeholder(text: str) -> bool:
    if len(text) > 300:
        return False
    core = _core(text)
    dotted = core.strip().rstrip("'\"’”」")
    return bool(_PLACEHOLDER.fullmatch(core.strip(_MARKS)) or _PLACEHOLDER.fullmatch(dotted))


def written(lines: list[Line]) -> list[Line]:
    """`lines` without placeholders; none at all when the rest is only scaffolding."""
    kept = [line for line in lines if line.code or not is_placeholder(line.text)]
    had_placeholders = len(kept) < len(lines)
    if not any(_says_something(line, had_placeholders) for line in kept):
        return []
    filled = [n for n, line in enumerate(kept) if line.code or line.text.strip(" \t\u3000-_*=")]
    return kept[filled[0] : filled[-1] + 1] if filled else []


def _says_something(line: Line, among_placeholders: bool) -> bool:
    if line.code:
        return bool(line.text.strip()) and not _FENCE.match(line.text)
    if line.text.strip() in ("[]", "()", '""', "''"):
        return True  # an expected value, not an empty checkbox
    core = _core(line.text).strip(_MARKS)
    return bool(core) and not (among_placeholders and _LAST_STEP.fullmatch(core))


def is_thin(text: str) -> bool:
    """Under four words, where two CJK characters count as a word."""
    rest, characters = _CJK.subn(" ", text)
    words = sum(1 for word in rest.split() if re.search(r"[^\W_]", word))
    return words * 2 + characters < 8
