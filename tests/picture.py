"""Draw docs/board.svg: the board at the end of the demo, as a terminal shows it."""

import io
import tempfile
from pathlib import Path

from rich.console import CONSOLE_SVG_FORMAT, Console

from hypo.terminal import render
from libhypo.topic.topic import open_topic
from libhypo.views.board import board_page
from tests.project import ROOT, Project

PICTURE = ROOT / "docs/board.svg"


def picture(top):
    Project(top, name="unused").run("bash", ROOT / "docs/demo.sh", top)
    console = Console(file=io.StringIO(), force_terminal=True, record=True, width=118)
    render(console, board_page(open_topic(str(top / "shop")).state, is_whole=False))
    before, _, rest = CONSOLE_SVG_FORMAT.partition("@font-face")
    without_web_fonts = before + rest[rest.index(".{unique_id}-matrix") :]
    svg = console.export_svg(title="git hypo board", unique_id="board", code_format=without_web_fonts)
    return "".join(line.rstrip() + "\n" for line in svg.splitlines())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        PICTURE.write_text(picture(Path(folder)))
