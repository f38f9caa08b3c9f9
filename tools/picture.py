"""Draw docs/demo.svg: the screen that a real run of the demo leaves on a terminal."""

import io
import os
import re
import sys
import tempfile
from pathlib import Path

import pexpect
from rich.console import Console
from rich.text import Text

PICTURE = Path(__file__).parents[1] / "docs/demo.svg"
COLUMNS = 80
# Rich's own template loads a font from the web.
TEMPLATE = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>
.{unique_id}-matrix {{
    font-family: "DejaVu Sans Mono", Menlo, Consolas, monospace;
    font-size: {char_height}px;
}}
{styles}
</style>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">
{backgrounds}
<g class="{unique_id}-matrix">{matrix}</g>
</g>
</svg>
"""


def record():
    """All that the demo writes to a terminal. With no TMPDIR, its folder is under /tmp."""
    program = Path(sys.executable).with_name("bugfix-flow")
    with tempfile.TemporaryDirectory() as home:
        env = {"PATH": os.environ["PATH"], "HOME": home, "TERM": "xterm-256color"}
        child = pexpect.spawn(
            str(program), ["demo"], cwd=home, env=env, dimensions=(50, COLUMNS), encoding="utf-8"
        )
        child.expect(pexpect.EOF, timeout=120)
        child.close()
    if child.exitstatus != 0:
        sys.exit(f"The demo failed:\n{child.before}")
    return child.before


def screen(written):
    """The lines that are left. The live line is redrawn only by going up and erasing lines."""
    lines, row = [""], 0
    for part in re.split(r"(\n|\x1b\[1A|\x1b\[2K)", re.sub(r"\r|\x1b\[\?25[hl]", "", written)):
        if part == "\n":
            row += 1
            lines.append("")
        elif part == "\x1b[1A":
            row -= 1
        else:
            lines[row] = "" if part == "\x1b[2K" else lines[row] + part
    return "\n".join(lines).rstrip()


def draw(shown):
    console = Console(record=True, width=COLUMNS, file=io.StringIO())
    console.print(Text.assemble(("$ ", "dim"), ("bugfix-flow demo", "bold")))
    console.print(Text.from_ansi(shown))
    svg = console.export_svg(title="", code_format=TEMPLATE, unique_id="demo")
    return re.sub(r' clip-path="[^"]*"', "", svg)


if __name__ == "__main__":
    PICTURE.write_text(draw(screen(record())), encoding="utf-8")
