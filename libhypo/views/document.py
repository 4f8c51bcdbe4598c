"""A document apart from its medium. Any plain string in it is text, and each renderer keeps it so."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence


class Span:
    def __init__(self, text: str) -> None:
        self.text = text


class Code(Span):
    """It is shown byte for byte. One that a line cannot hold is set apart, as a `Verbatim`."""


class Strong(Span):
    """`tone` is an outcome or a status, from which a terminal picks a colour."""

    def __init__(self, text: str, tone: str = "") -> None:
        self.text, self.tone = text, tone


class Link(Span):
    """`target` is a path from the topic's folder."""

    def __init__(self, text: str, target: str, is_navigation: bool = False) -> None:
        self.text, self.target, self.is_navigation = text, target, is_navigation


Text = str | Span | Sequence[str | Span]


class Block:
    pass


class Heading(Block):
    def __init__(self, level: int, text: Text) -> None:
        self.level, self.text = level, text


class Para(Block):
    def __init__(self, *text: str | Span) -> None:
        self.text = text


class Items(Block):
    def __init__(self, items: Iterable[Text]) -> None:
        self.items = list(items)


class Table(Block):
    def __init__(self, header: Sequence[str], rows: Iterable[Sequence[Text]]) -> None:
        self.header, self.rows = header, list(rows)


class Listing(Block):
    def __init__(self, text: str, language: str = "text") -> None:
        self.text, self.language = text, language


class Verbatim(Listing):
    """A listing to copy, whose lines get no prefix and lose no space."""


def spans(text: Text) -> Sequence[str | Span]:
    return (text,) if isinstance(text, (str, Span)) else text


def separated(parts: Iterable[Text], separator: str = " · ") -> list[str | Span]:
    """Return the parts that are not empty, as one text."""
    return [span for part in parts if part for span in (separator, *spans(part))][1:]


def code_list(names: Iterable[str]) -> list[str | Span]:
    """Return the names as code, with commas between them."""
    return separated(map(Code, names), ", ")


def fence(text: str, least: int) -> str:
    """Return a run of backticks that the text does not hold."""
    return "`" * max(least, max(map(len, re.findall("`+", text)), default=0) + 1) if "`" in text else "`" * least


def texts_of(block: Block) -> Sequence[Text]:
    """Return the texts of a paragraph, a list or a table's body."""
    if isinstance(block, Table):
        return [cell for row in block.rows for cell in row]
    return block.items if isinstance(block, Items) else [block.text] if isinstance(block, Para) else ()


def with_code(block: Block, change: Callable[[Code], str | Span]) -> Block:
    """Return a paragraph, a list or a table with each piece of code changed."""

    def changed(text: Text) -> list[str | Span]:
        return [change(span) if isinstance(span, Code) else span for span in spans(text)]

    if isinstance(block, Table):
        return Table(block.header, ([*map(changed, row)] for row in block.rows))
    if isinstance(block, Items):
        return Items(map(changed, block.items))
    return Para(*changed(block.text)) if isinstance(block, Para) else block


def _unfit(texts: Iterable[Text], marks: str) -> list[str]:
    found = (span.text for text in texts if type(text) is not str for span in spans(text) if isinstance(span, Code))
    return [text for text in found if any(mark in text for mark in marks)]


def _with_listings(block: Block, unfit: list[str]) -> Iterator[Block]:
    texts = list(dict.fromkeys(unfit))
    marks = {text: f"↓{number}" if texts[1:] else "↓" for number, text in enumerate(texts, 1)}
    yield with_code(block, lambda code: marks.get(code.text, code))
    for text, mark in marks.items():
        yield from [Para(mark)] if texts[1:] else ()
        yield Verbatim(text)


def set_apart(blocks: Iterable[Block], not_in_table: str = "") -> Iterator[Block]:
    """Move code of several lines below its paragraph, item or table, and leave an arrow in its place.

    So too with code in a table that holds one of the characters `not_in_table`.
    """
    for block in blocks:
        if not (unfit := _unfit(texts_of(block), "\n" + not_in_table * isinstance(block, Table))):
            yield block
        elif isinstance(block, Items):
            start = 0
            for end, item in enumerate(block.items, 1):
                if (unfit := _unfit([item], "\n")) or end == len(block.items):
                    yield from _with_listings(Items(block.items[start:end]), unfit)
                    start = end
        else:
            yield from _with_listings(block, unfit)


def visible(text: str) -> str:
    """Spell out what could steer a terminal or reorder a line. Newlines and tabs stay."""
    if text.isprintable():
        return text
    return re.sub(
        "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]",
        lambda match: ascii(match[0])[1:-1],
        text.replace("\r\n", "\n"),
    )


def one_line(text: str, limit: int = 0) -> str:
    line = " ".join(visible(text).split())
    return line[: limit - 1] + "…" if 0 < limit < len(line) else line
