"""A document apart from its medium. Any plain string in it is text, and each renderer keeps it so."""

import re
from collections.abc import Iterable, Sequence


class Span:
    def __init__(self, text: str) -> None:
        self.text = text


class Code(Span):
    pass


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


def spans(text: Text) -> Sequence[str | Span]:
    return (text,) if isinstance(text, (str, Span)) else text


def separated(parts: Iterable[Text], separator: str = " · ") -> list[str | Span]:
    """Return the parts that are not empty, as one text."""
    return [span for part in parts if part for span in (separator, *spans(part))][1:]


def code_list(names: Iterable[str]) -> list[str | Span]:
    """Return the names as code, with commas between them."""
    return separated(map(Code, names), ", ")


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
