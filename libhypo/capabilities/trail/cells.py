"""Text as a cell holds it: on one line, and never a formula."""

from collections.abc import Iterable

# Spreadsheets with an East Asian locale also take the full-width signs.
_FORMULA = frozenset("=+-@\uff1d\uff0b\uff0d\uff20")


def _needs_apostrophe(text: str) -> bool:
    """Whether a spreadsheet could compute it, or take it for a quoted cell that runs on into the next ones."""
    for letter in text:
        if letter in _FORMULA or letter == '"':
            return True
        if letter not in " '" and letter.isprintable():
            break
    return False


def to_cell(text: str) -> str:
    text = text.replace("\r\n", " ")
    if not text.isprintable():
        text = "".join(" " if letter.isspace() or letter < " " else letter for letter in text)
    text = text.strip()
    return "'" + text if _needs_apostrophe(text) else text


def from_cell(cell: str) -> str:
    """Return the text, whether or not a spreadsheet has dropped the apostrophe."""
    text = cell.strip()
    return text[1:].strip() if text[:1] == "'" and _needs_apostrophe(text) else text


def to_line(texts: Iterable[str]) -> str:
    return "\t".join(map(to_cell, texts))
