"""The action's last step: leave the patch, the report, the job summary and the outputs."""

import json
import os
import re

import tool
from tool import Result

SUMMARY_BYTES = 1_000_000  # GitHub drops a summary that is larger than 1 MiB


def patch_of(result: Result, flow: str | None) -> bytes:
    if flow and (change := tool.call("diff", flow, quiet=True).get("diff")):
        return str(change).encode(errors="surrogateescape")
    if not (proof := result.get("proof")):
        return b""
    # There is no worktree, or none any more, but git still has the tree that was judged.
    return tool.git(
        "diff-tree", "--binary", "--full-index", proof["base"], proof["snapshot"]
    ).stdout


def report_of(result: Result, flow: str | None) -> str:
    parts = [f"**bugfix-flow: `{result['outcome']}`** {url_of(result)}".strip()]
    said = [result.get("reason"), (result.get("error") or {}).get("message")]
    said += [question["text"] for question in result.get("questions", ())]
    parts += [fenced(text) for text in said if text]
    source = tool.call("report", flow, quiet=True) if flow else result
    return "\n\n".join([*parts, source.get("report", "")]).strip() + "\n"


def url_of(result: Result) -> str:
    return str((result.get("pull_request") or {}).get("url", ""))


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}\n{text}\n{fence}"


def shortened(report: bytes) -> bytes:
    if len(report) <= SUMMARY_BYTES:
        return report
    note = b"This report is cut short. The `report` output has all of it.\n\n"
    return note + report[:SUMMARY_BYTES].decode(errors="ignore").encode()


def main() -> None:
    stored = tool.file("result.json")
    result: Result = {"outcome": "interrupted"}
    if stored.exists():
        result = json.loads(stored.read_bytes())
    started = tool.given("command") == "fix" and result["outcome"] != "skipped"
    flow = result.get("branch") or tool.issue() if started else None
    patch, report = tool.file("fix.patch"), tool.file("report.md")
    patch.write_bytes(patch_of(result, flow))
    report.write_text(report_of(result, flow), encoding="utf-8", errors="replace")
    outputs = {"outcome": result["outcome"], "pull-request": url_of(result)}
    outputs |= {"patch": patch, "report": report}
    if matrix := result.get("matrix"):
        outputs |= {"matrix": json.dumps(matrix), "count": len(matrix["include"])}
    with open(os.environ["GITHUB_OUTPUT"], "a", encoding="utf-8") as output:
        output.writelines(f"{name}={value}\n" for name, value in outputs.items())
    with open(os.environ["GITHUB_STEP_SUMMARY"], "ab") as summary:
        summary.write(shortened(report.read_bytes()))


if __name__ == "__main__":
    main()
