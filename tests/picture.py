"""Make what the README shows of the demo: its first transcript, and docs/board.svg, the board at its end."""

import io
import re
import tempfile
from pathlib import Path

from rich.console import CONSOLE_SVG_FORMAT, Console

from hypo.terminal import render
from libhypo.topic.topic import open_topic
from libhypo.views.board import board_page
from tests.project import ROOT, Project

PICTURE = ROOT / "docs/board.svg"
README = ROOT / "README.md"
TRANSCRIPT = r"(?s)(?<=```console\n).*?(?=```)"


def run_demo(top):
    """Return the transcript of why, and of the certify that refuses, without the lines on its single runs."""
    output = Project(top, name="unused").run("sh", "-c", 'bash "$0" "$1" 2>&1', ROOT / "docs/demo.sh", top).stdout
    found = re.search(r"(?ms)^(\$ git hypo why.*?^\$ git hypo certify[^\n]*\n).*?^(not-proven.*?)^error: ", output)
    return re.sub(r"(?m)^(progress|search): .*\n", "", f"{found[1]}…\n{found[2]}")


def picture(top):
    console = Console(file=io.StringIO(), force_terminal=True, record=True, width=118)
    render(console, board_page(open_topic(str(top / "shop")).state, is_whole=False))
    before, _, rest = CONSOLE_SVG_FORMAT.partition("@font-face")
    without_web_fonts = before + rest[rest.index(".{unique_id}-matrix") :]
    svg = console.export_svg(title="git hypo board", unique_id="board", code_format=without_web_fonts)
    return "".join(line.rstrip() + "\n" for line in svg.splitlines())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        transcript = run_demo(Path(folder))
        README.write_text(re.sub(TRANSCRIPT, lambda _: transcript, README.read_text(), count=1))
        PICTURE.write_text(picture(Path(folder)))
