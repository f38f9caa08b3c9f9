"""However a label is worded and decorated, its field is found; other text is not taken for one."""

import pytest

from flow.intake.parse import parse

TITLE = "Export drops the last row"
WORDINGS = {
    "reproduction": "Steps|Repro|Repro steps|To Reproduce|STEPS TO REPRODUCE|How to reproduce it"
    "|Reproduction|Reproducer|Minimal reproducible example|Steps to replicate"
    "|Steps/Code to Reproduce"
    "|How can we reproduce it (as minimally and precisely as possible)?|What did you do?|STR"
    "|Step(s) to reproduce|Reproduction steps|Code sample|Test case|Steps to recreate the issue"
    "|复现步骤|重现步骤|如何复现|复现方法|重現步驟|如何重現|再现方式"
    "|操作步骤|最小复现|问题复现步骤|复现步骤 / Steps",
    "expected": "Expected|Expected behaviour|expected result|Expected Results|Expected output"
    "|What did you expect to happen?|What did you expect to see?|What should have happened?"
    "|What is expected?|Desired behavior|What I expected|Expectation|What should happen"
    "|Describe the expected behavior|What is the expected *correct* behavior?|Correct behaviour"
    "|预期|预期结果|期望行为|期望的结果是什么？|預期行為"
    "|期待結果|预期表现|你期望发生什么|期望结果 (Expected)",
    "targets": "Acceptance criteria|Acceptance Criterion|AC|Definition of done|Done when"
    "|Success criteria|Acceptance tests|Verification targets|验收标准|驗收標準"
    "|验收条件|完成标准|驗收條件",
}
SHAPES = [
    "## {}\n\n{}",
    "###### {} ######\n{}",
    "##{}\n{}",
    "### 🐛 {}:\n{}",
    "### :repeat: {}\n{}",
    "## 2. {}\n{}",
    "## 二、{}\n{}",
    "## **{}**\n{}",
    "{}\n----------\n{}",
    "{}\n===\n\n{}",
    "**{}**\n{}",
    "**{}:** {}",
    "**{}**: {}",
    "**{}：**{}",
    "__{}__\n{}",
    "✅ **{}** - {}",
    "**1. {}**\n{}",
    "- **{}:** {}",
    "1. {}: {}",
    "* {}:\n  {}",
    "{}: {}",
    "{} : {}",
    "{}：{}",
    "{}:\n\n{}",
    "{}\n{}",
    "👉 {}: {}",
    "> {}: {}",
    "【{}】{}",
    "【{}】：\n{}",
    "<h3>{}</h3>\n{}",
    "<b>{}:</b> {}",
    "<details><summary>{}</summary>\n\n{}\n</details>",
    "h3. {}\n{}",
    "| {} | {} |",
]


def value(bug, field):
    return "|".join(bug.targets) if field == "targets" else getattr(bug, field)


@pytest.mark.parametrize("field", WORDINGS)
def test_wordings(field):
    wrong = [
        shape.format(words, "")
        for words in WORDINGS[field].split("|")
        for shape in ("### {}\n{}", "**{}**\n{}", "{}: {}")
        if value(parse(f"{TITLE}\n\n{shape.format(words, 'three rows')}"), field) != "three rows"
    ]
    assert wrong == []


@pytest.mark.parametrize("shape", SHAPES)
def test_decorations(shape):
    for names in (
        ("Steps to reproduce", "Expected behavior", "Actual behavior", "Acceptance criteria"),
        ("重現步驟", "預期結果", "實際結果", "驗收標準"),
    ):
        values = ("run export", "three rows", "two rows", "No row is lost")
        bug = parse("\n\n".join([TITLE, *map(shape.format, names, values)]))
        found = (bug.summary, bug.reproduction, bug.expected, bug.targets)
        assert found == (TITLE, "run export", "three rows", ("No row is lost",))


@pytest.mark.parametrize(
    ("text", "summary", "reproduction", "expected"),
    [
        ("Save crashes. Steps: press it. Expected: a file", "Save crashes.", "press it.", "a file"),
        ("Save crashes; repro: save(); expected: 1; got: 2", "Save crashes", "save()", "1"),
        ("Save crashes Steps to reproduce: save Expected result: 1", "Save crashes", "save", "1"),
        ("Save crashes. **Steps:** save **Expected**: 1", "Save crashes.", "save", "1"),
        ("Save crashes | Repro: save | Expected: 1 | Actual: 2", "Save crashes", "save", "1"),
        ("KeyError: x on save. Steps: save. Expected: 1", "KeyError: x on save.", "save.", "1"),
        ("Bug: Save crashes. Steps: 1. open 2. save", "Save crashes.", "1. open 2. save", ""),
        ("保存崩溃。复现步骤：点保存。预期：成功，实际：崩溃", "保存崩溃。", "点保存。", "成功"),
        ("保存崩溃【复现步骤】点保存【预期结果】成功", "保存崩溃", "点保存", "成功"),
        ("保存崩溃 复现：点保存 预期：成功", "保存崩溃", "点保存", "成功"),
        ("T\nSteps:\n1. Open. Expected: 1\n2. Save", "T", "1. Open.\n2. Save", "1"),
        ("T\n## Steps\n### Step 1\na\n### Step 2\nb", "T", "### Step 1\na\n### Step 2\nb", ""),
        ("T\nExpected: 3\nReceived: 4", "T", "", "3"),
        ("T\nHow to reproduce it on Linux:\na\n\nExpected result.\n1", "T", "a", "1"),
        ("Save crashes.\xa0Steps:\xa0a\n-\xa0Expected:\xa01", "Save crashes.", "a", "1"),
        ("### Describe the bug and how to reproduce it\nT", "T", "T", ""),
        ("T\nExpected - 1\nSteps => save", "T", "save", "1"),
        ("T\nExpected: []\nOS: Linux", "T", "", "[]"),
        ("T\nExpected: None\nResult: 2", "T", "", "None"),
        ("T\nExpected:\nError: the file is empty", "T", "", "Error: the file is empty"),
        ("T\nSteps: ```sh\nExpected: 9\n```\nExpected: 1", "T", "```sh\nExpected: 9\n```", "1"),
        ("T\nSteps:\n# install it\nmake\nOutput: 2", "T", "# install it\nmake\nOutput: 2", ""),
        ("    T\n\n    Steps: save\n    Expected: 1", "T", "save", "1"),
        ("T\n## Steps\n### Setup\na\n### Run\nb\n## Notes\nc", "T", "### Setup\na\n### Run\nb", ""),
        ("T\n## Steps\na\n### Expected\n1\n### Then\nb", "T", "a\n### Then\nb", "1"),
        ("T\n## Steps\na\nExpected: 9\n## Expected\n1", "T", "a\nExpected: 9", "1"),
        ("T\n## Steps\n1. a\n   - Expected: 1\n2. b", "T", "1. a\n2. b", "1"),
        ("T\n## Expected vs actual\nActual: 2\nExpected: 1", "T", "", "1"),
        ("T\n## Expected and actual results\nExpected: 1\nActual: 2", "T", "", "1"),
        ("T\nExpected: 1\n### Expected\n_No response_", "T", "", "1"),
        ("T\n**To Reproduce**\nSteps to reproduce the behavior:\n1. a", "T", "1. a", ""),
        ("T\n**Expected**\n**No crash**\n\n**Screenshots**\nx", "T", "", "**No crash**"),
        ("T\n## Expected\nThree rows.\n---\n## Logs\nx", "T", "", "Three rows."),
        ("T\n## Expected\n1\n\n**Environment**\n- OS: Linux", "T", "", "1"),
        ("T\n### What steps will reproduce the bug?\na\n### Does it reproduce?\nb", "T", "a", ""),
        ("T\n### Steps\na\n### Steps to fix\nb\n### Next steps\nc", "T", "a", ""),
        ("---\ntitle: 'It''s: T'\nlabels: [bug]\nexpected: 1\n---\nSteps: a", "It's: T", "a", "1"),
    ],
)
def test_fields(text, summary, reproduction, expected):
    bug = parse(text)
    assert (bug.summary, bug.reproduction, bug.expected) == (summary, reproduction, expected)


@pytest.mark.parametrize(
    "text",
    [
        "```\nExpected: 3\n## Steps\nx\n```",
        "````md\n```\nExpected: 3\n```\n````",
        "~~~\n**Expected**\n3\n~~~",
        "1. Run\n   ```\n   Expected: 3\n   ```",
        "> ```\n> Expected: 3\n> ```",
        "The log:\n\n    Expected: 3",
        "expect(received).toBe(expected)\n\nExpected: 3\nReceived: 4",
        "### Logs\nExpected: 3",
        "ValueError: expected: 3",
        "AssertionError: values differ. Expected: 3, got: 4",
        "2026-01-02 12:00:01 ERROR mismatch, expected: 3",
        "It prints `Oops. Expected: 3` and stops",
        'It prints "Oops. Expected: 3" and stops',
        "The test fails with Error: Expected: 3",
        "It does not work as expected: the row is lost",
        "This is not what I expected: the row is lost",
        "Expected value is ignored: see below",
        "I tried these steps: nothing helped",
        "I could not reproduce: it works here",
        "expected_result: 3\nsteps = 4",
        "结果不符合预期：少了一行",
        "## Unexpected behaviour\nx",
        "## Checklist\n- [x] I can reproduce it\n- [ ] I added steps to reproduce",
        "- [x] Steps to reproduce: included\n- [x] Expected behavior",
        "## Search criteria\n- name",
        "### Acceptance of the code of conduct\n- [x] I agree",
    ],
)
def test_not_labels(text):
    bug = parse(f"{TITLE}\n\n{text}")
    assert (bug.summary, bug.reproduction, bug.expected, bug.targets) == (TITLE, "", "", ())
