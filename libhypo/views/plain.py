"""A document as plain text, for pipes and logs."""

from collections.abc import Callable, Iterable, Iterator
from unicodedata import east_asian_width

from libhypo.views.document import (
    Block,
    Heading,
    Items,
    Link,
    Listing,
    Para,
    Span,
    Table,
    Text,
    Verbatim,
    fence,
    set_apart,
    spans,
    visible,
)

_PADDED = 60  # one long cell does not push every row's columns out

Place = Callable[[str], str]  # gives the way from the reader to a file of the topic


def span_text(span: str | Span, place: Place) -> str:
    """Return a span as plain text."""
    if isinstance(span, Link) and not span.is_navigation:
        colon = "：" if width(span.text[-1:]) > 1 else ": "
        return visible(f"{span.text}{colon}{place(span.target)}")
    return visible(span if isinstance(span, str) else span.text)


def flat(text: Text, place: Place = str, newline: str = " ") -> str:
    return "".join([span_text(span, place) for span in spans(text)]).replace("\n", newline)


def is_navigation(block: Block) -> bool:
    """Whether a block is a line of links between pages, which is of no use away from a forge."""
    return isinstance(block, Para) and any(isinstance(span, Link) and span.is_navigation for span in block.text)


def width(text: str) -> int:
    """Return the columns that a text takes on a terminal."""
    return len(text) if text.isascii() else sum(1 + (east_asian_width(letter) in "WF") for letter in text)


def _table(table: Table, place: Place) -> Iterator[str]:
    rows = [[flat(cell, place) for cell in row] for row in (table.header, *table.rows)]
    widths = [min(_PADDED, max(map(width, column))) for column in zip(*rows, strict=True)]
    for row in rows if table.rows else ():
        yield "  ".join([cell + " " * (room - width(cell)) for cell, room in zip(row, widths, strict=True)]).rstrip()


def _lines(block: Block, place: Place) -> Iterator[str]:
    if isinstance(block, Heading):
        yield flat(block.text, place)
    elif isinstance(block, Para):
        yield flat(block.text, place, "\n  | ")
    elif isinstance(block, Items):
        yield from ("- " + flat(item, place, "\n  | ") for item in block.items)
    elif isinstance(block, Table):
        yield from _table(block, place)
    elif isinstance(block, Verbatim):
        yield from (fence(block.text, 3), visible(block.text), fence(block.text, 3))
    elif isinstance(block, Listing):
        yield from (f"  | {line}".rstrip() for line in visible(block.text).rstrip().split("\n"))


def escape_ci_commands(text: str) -> str:
    """Escape what CI runners would obey in their log: lines that start with `::`, or that hold `##[`."""
    if "::" in text:
        text = "\n".join("\\" + line if line.lstrip().startswith("::") else line for line in text.split("\n"))
    return text.replace("##[", "##\\[").replace("##vso[", "##vso\\[")


def plain(blocks: Iterable[Block], place: Place = str) -> str:
    lines: list[str] = []
    for block in set_apart(blocks):
        if lines and isinstance(block, Heading):
            lines.append("")
        if not is_navigation(block):
            lines.extend(_lines(block, place))
    return escape_ci_commands("".join(line + "\n" for line in lines))
