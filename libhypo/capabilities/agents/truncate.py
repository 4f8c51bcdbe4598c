"""Fit a document into a number of bytes. What is cut is marked, and nothing else is touched."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from libhypo.views.document import Block, Heading, Items, Listing, Para, Table, Verbatim, one_line, set_apart, visible
from libhypo.views.labels import ENGLISH, Labels
from libhypo.views.plain import Place, flat, plain

_TITLE = 120
_SHORTEST = 110  # bytes; an item that is cut to less says nothing


class Section(NamedTuple):
    """A part of a brief. `weight` is its share of the room when that is short; with none, it is never cut.

    Items are cut evenly, so that all of them show. With `in_order`, the first ones stay whole instead.
    """

    title: str
    blocks: Sequence[Block]
    weight: int = 0
    in_order: bool = False

    def whole(self) -> list[Block]:
        return [Heading(2, self.title), *self.blocks] if self.title else [*self.blocks]


def size(blocks: Iterable[Block]) -> int:
    """Return the bytes that these blocks take as plain text, after some other block."""
    return len(plain([Para(), *blocks]).encode(errors="backslashreplace")) - 1


def _clipped(text: str, room: int) -> str:
    data = text.encode(errors="backslashreplace")
    return text if len(data) <= room else data[: max(0, room - 3)].decode(errors="ignore") + "…"


def _shares(needs: Sequence[int], room: int) -> list[int]:
    """Divide the room evenly. What one does not need goes to the others."""
    shares = [0] * len(needs)
    for served, index in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        shares[index] = min(needs[index], max(0, room) // (len(needs) - served))
        room -= shares[index]
    return shares


def _rows(blocks: Iterable[Block], place: Place = str) -> Iterator[tuple[type[Block], str]]:
    """Yield the pieces that can be kept or cut, each with its kind: a line, or code of several lines."""
    for block in set_apart(blocks):
        if isinstance(block, Verbatim):
            yield Verbatim, visible(block.text)
        elif isinstance(block, Listing):
            yield from ((Listing, line) for line in visible(block.text).rstrip().split("\n"))
        elif isinstance(block, Items):
            yield from ((Items, flat(item, place)) for item in block.items)
        elif isinstance(block, Table):
            for row in block.rows:
                cells = zip(block.header, (flat(cell, place) for cell in row), strict=True)
                yield Items, " · ".join(f"{name} {cell}" for name, cell in cells if cell)
        elif isinstance(block, (Para, Heading)):
            yield Items, flat(block.text, place)


def _row(kind: type[Block], text: str) -> Block:
    return kind(text) if issubclass(kind, Listing) else Items([text])


def sections_of(blocks: Iterable[Block], place: Place, weight: int) -> list[Section]:
    """Split another view's document into a section for each heading."""
    found: list[tuple[str, list[Block]]] = [("", [])]
    for block in blocks:
        if isinstance(block, Heading):
            found.append((_clipped(one_line(flat(block.text)), _TITLE), []))
        else:
            found[-1][1].extend(_row(*row) for row in _rows([block], place))
    return [Section(title, rows, weight) for title, rows in found]


def _cut(section: Section, room: int, tr: Labels) -> list[Block]:
    head = section._replace(blocks=()).whole()
    rows = list(_rows(section.blocks))
    room -= size(head) + size([Para("… " + tr("{n} more", n=len(rows)))])
    needs: list[int] = []
    spent = 0
    for row in rows:
        need = size([_row(*row)])
        if spent + min(need, _SHORTEST) > room and (needs or room < _SHORTEST // 2):
            break
        needs.append(need)
        spent += need if section.in_order else min(need, _SHORTEST)
    if section.in_order and needs:
        shares = [*needs[:-1], min(needs[-1], room - sum(needs[:-1]))]
    else:
        shares = _shares(needs, room)
    kept = [
        _row(kind, _clipped(text, len(text.encode(errors="backslashreplace")) - (need - share)))
        for (kind, text), need, share in zip(rows, needs, shares, strict=False)
    ]
    if len(kept) < len(rows):
        kept.append(Para("… " + tr("{n} more", n=len(rows) - len(kept))))
    return head + kept


def fit(sections: Sequence[Section], room: int, pointer: Block, tr: Labels = ENGLISH) -> list[list[Block]]:
    """Return the blocks of each section. If any is cut, `pointer` follows them, to say where the rest is."""
    fitted = [section.whole() for section in sections]
    needs = [size(blocks) for blocks in fitted]
    if sum(needs) <= room:
        return fitted
    cuttable = [index for index, section in enumerate(sections) if section.weight]
    room -= size([pointer]) + sum(needs) - sum(needs[index] for index in cuttable)
    cuttable.sort(key=lambda index: needs[index] / sections[index].weight)
    left = sum(sections[index].weight for index in cuttable)
    for index in cuttable:
        share = room * sections[index].weight // left
        if needs[index] > share:
            fitted[index] = _cut(sections[index], share, tr)
        room, left = room - size(fitted[index]), left - sections[index].weight
    return [*fitted, [pointer]]
