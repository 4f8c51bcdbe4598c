"""Documents and progress on a terminal. This is the only module that loads rich."""

import io
import sys
import time
from collections.abc import Callable, Iterable
from threading import Event, Thread

from rich import box
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style
from rich.table import Table as Grid
from rich.text import Text as Styled

from hypo.process import write
from libhypo.views.document import (
    Block,
    Code,
    Heading,
    Items,
    Link,
    Listing,
    Para,
    Span,
    Strong,
    Table,
    Text,
    Verbatim,
    set_apart,
    spans,
)
from libhypo.views.labels import Labels
from libhypo.views.plain import Place, is_navigation, plain, span_text
from libhypo.views.runs import duration

_COLOURS = {
    "green": ("green", "fixed", "approved", "solved", "explained"),
    "red": ("red", "fix-failed", "failed"),
    "yellow": ("broken", "deferred", "inconclusive", "sent back"),
    "magenta": ("confirmed", "true"),
    "cyan": ("pending",),
    "dim": ("ruled-out", "false", "moot"),
}
_TONES = {tone: colour for colour, tones in _COLOURS.items() for tone in tones}
_ROWS = 200  # rich lays a table out slowly, so a longer one is shown as plain columns
_QUIET = 0.5  # seconds before a run is long enough to show progress


def _style(span: str | Span) -> str:
    if isinstance(span, Strong):
        return f"bold {_TONES.get(span.tone, '')}"
    return "cyan" if isinstance(span, Code) else "dim" if isinstance(span, Link) and not span.is_navigation else ""


def _styled(text: Text, place: Place) -> Styled:
    return Styled.assemble(*((span_text(span, place), _style(span)) for span in spans(text)), overflow="fold")


def _line(text: Text, place: Place, style: str = "") -> list[Segment]:
    """The terminal wraps it, so rich has nothing to measure."""
    parts = [Segment(span_text(span, place), Style.parse(f"{style} {_style(span)}")) for span in spans(text)]
    return [*parts, Segment.line()]


def _grid(table: Table, place: Place) -> Grid:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1), header_style="bold")
    cells = [[_styled(cell, place) for cell in row] for row in table.rows]
    for index, label in enumerate(table.header):
        is_short = max(row[index].cell_len for row in cells) <= 18
        grid.add_column(Styled(label), no_wrap=is_short, overflow="fold")
    for row in cells:
        grid.add_row(*row)
    return grid


def render(console: Console, blocks: Iterable[Block], place: Place = str) -> None:
    lines: list[Segment] = []
    for block in set_apart(blocks):
        if isinstance(block, Heading):
            if lines:
                lines.append(Segment.line())
            lines += _line(block.text, place, "bold underline" if block.level == 1 else "bold")
        elif isinstance(block, Para) and not is_navigation(block):
            lines += _line(block.text, place)
        elif isinstance(block, Items):
            lines += [segment for item in block.items for segment in _line(("• ", *spans(item)), place)]
        elif isinstance(block, Table) and len(block.rows) > _ROWS:
            lines.append(Segment(plain([block], place)))
        elif isinstance(block, Table) and block.rows:
            lines += console.render(_grid(block, place))
        elif isinstance(block, Verbatim):
            lines += _line(Code(block.text), place)
        elif isinstance(block, Listing):
            lines += _line("\n".join(f"  │ {line}" for line in block.text.rstrip().split("\n")), place, "dim")
    console.print(Segments(lines), crop=False, end="")


class Terminal:
    def __init__(self, labels: Callable[[], Labels] = Labels) -> None:
        self._labels = labels
        self._buffer = io.StringIO()
        self._console = Console(file=self._buffer, force_terminal=True, highlight=False, markup=False, emoji=False)
        self._ticker: Thread | None = None
        self._finished, self.done, self.outlook, self.question = Event(), 0, "", ""

    def _flush(self) -> None:
        write(self._buffer.getvalue())
        self._buffer.seek(0)
        self._buffer.truncate()

    def show(self, blocks: Iterable[Block], place: Place) -> None:
        render(self._console, blocks, place)
        self._flush()

    def aside(self, line: str) -> None:
        self._console.print(Styled(line, "dim"), soft_wrap=True)
        self._flush()

    def start_progress(self, count: int) -> None:
        self._finished, self.done, self.outlook = Event(), 0, ""
        self._ticker = Thread(target=self._tick, args=(count, time.monotonic(), self._labels()), daemon=True)
        self._ticker.start()

    def _tick(self, count: int, began: float, tr: Labels) -> None:
        if self._finished.wait(_QUIET):
            return
        from rich.markup import escape
        from rich.progress import BarColumn, Progress, SpinnerColumn

        with Progress(
            SpinnerColumn(),
            *([] if self.question else [BarColumn(20)]),
            "{task.description}",
            console=Console(file=sys.stdout),
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        ) as progress:
            task = progress.add_task("", total=count if count > 1 else None)
            while not self._finished.wait(0.1):
                counted = tr("{done} of at most {count} runs", done=self.done, count=count) + tr.comma
                runs = counted if count > 1 else self.outlook
                if self.question:
                    runs = f"{escape(tr.message(self.question))} {runs or tr('{n} runs', n=self.done) + tr.comma}"
                progress.update(
                    task, completed=self.done, description=runs + duration(int((time.monotonic() - began) * 1000))
                )

    def stop_progress(self) -> None:
        self._finished.set()
        if self._ticker:
            self._ticker.join()
