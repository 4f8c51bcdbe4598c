"""A document as Markdown that reads the same on a forge and under MyST."""

import re
from collections.abc import Iterable
from functools import lru_cache

from libhypo.views.document import (
    Block,
    Code,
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

# Sphinx warns about a page that no table of contents names, unless it is an orphan. Jekyll would read a listing as
# Liquid, which version 3 cannot switch off, but it skips an unpublished page. The last key is for `--unpublished`.
FRONT_MATTER = "---\norphan: true\npublished: false\nrender_with_liquid: false\n---\n\n"
_ENTITIES = {"<": "&lt;", "&": "&amp;", "{": "&#123;", "}": "&#125;", "\n": "<br/>", "\t": " "}
_SPECIAL = re.compile(r"[\\`*|~$<{}\n\t]|&(?=#?\w+;)|(?<=\])[(:]|(?<=\[)\^|(?<![^\W_])_|_(?![^\W_])")
_NOT_IN_URL = re.compile(r"[^\w./:@&=+$,;-]|&(?=#?\w+;)")  # MyST does not decode what a URL reserves
_CONFLICT = r"(?m)^(?=<{7} |={7}$|>{7} )"  # git would take such a line for a merge conflict
_OPENER = re.compile(r"[-+#>=%:(\[]|[0-9]+[.)](?= |$)")


@lru_cache(maxsize=1024)  # labels come again and again
def escape(text: str) -> str:
    return _SPECIAL.sub(lambda match: _ENTITIES.get(match[0]) or "\\" + match[0], visible(text))


def _span(span: str | Span, up: str) -> str:
    if isinstance(span, str):
        return escape(span)
    if isinstance(span, Code):
        text = visible(span.text).replace("\n", "\\n")  # in a heading
        if not text.strip():
            return escape(text)
        marks, space = fence(text, 1), " " * ("`" in text or text != text.strip(" "))
        return f"{marks}{space}{text}{space}{marks}"
    if isinstance(span, Link):
        target = _NOT_IN_URL.sub(
            lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode(errors="replace")), span.target
        )
        label = escape(span.text).replace("[", "\\[").replace("]", "\\]")
        return f"[{label}]({up}{target})"
    return f"**{escape(span.text.strip())}**" if span.text.strip() else ""


def _inline(text: Text, up: str) -> str:
    if isinstance(text, str):
        return escape(text).strip()
    return "".join([escape(s) if type(s) is str else _span(s, up) for s in spans(text)]).strip()


def _line(text: Text, up: str) -> str:
    """Text that opens a line, where more characters have a meaning."""
    line = _inline(text, up)
    if (opener := _OPENER.match(line)) and isinstance(next(filter(None, spans(text))), str):
        return f"{line[: opener.end() - 1]}\\{line[opener.end() - 1 :]}"
    return line


def _block(block: Block, up: str) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {_inline(block.text, up)}"
    if isinstance(block, Para):
        return _line(block.text, up)
    if isinstance(block, Items):
        return "\n".join(f"- {_line(item, up)}".rstrip() for item in block.items)
    if isinstance(block, Table):
        rows = [[_inline(cell, up) for cell in row] for row in (block.header, *block.rows)]
        rows.insert(1, ["---"] * len(block.header))
        return "\n".join(f"| {' | '.join(row)} |" for row in rows) if block.rows else ""
    if isinstance(block, Verbatim):
        text, marks = visible(block.text), fence(block.text, 3)
        indent = " " * bool(re.search(_CONFLICT, text))  # a reader takes the fence's indentation off each line
        return "\n".join(line and indent + line for line in (marks + block.language, *text.split("\n"), marks))
    if isinstance(block, Listing):
        text = "\n".join(line.rstrip() for line in visible(block.text).rstrip().split("\n"))
        text, marks = re.sub(_CONFLICT, " ", text), fence(text, 3)
        return f"{marks}{block.language}\n{text}\n{marks}"
    raise TypeError(block)


def markdown(blocks: Iterable[Block], up: str = "") -> str:
    """Return the page as Markdown. `up` leads from the page to the topic's folder."""
    return "\n\n".join(filter(None, [_block(block, up) for block in set_apart(blocks, "|")])) + "\n"


def words(page: str) -> list[str]:
    """Return what a page says, whatever a formatter or a CRLF checkout did to it."""
    return re.findall(r"[^\W_]+", re.sub(r"&#?\w+;|<br ?/?>|%[0-9A-F]{2}", " ", page))
