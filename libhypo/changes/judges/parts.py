"""Split the edit of one file in two, by hunks or by named sections: the judge's part, and the rest."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from libhypo.changes.judges.outline import BOM, lines_of
from libhypo.changes.judges.versions import encoded

Sections = Callable[[str], dict[str, range]]  # finds the judge's lines in a text, by a name that an edit keeps


class Parts(NamedTuple):
    undone: str  # the new text, with the judge's part as it was
    alone: str  # the old text, with only the judge's part changed


class Edit(NamedTuple):
    """These lines of the old text become those of the new."""

    removed: range
    added: range


def _shape(line: str) -> tuple[int, int]:
    return len(line) - len(line.lstrip()), sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))


def edits_between(old: Sequence[str], new: Sequence[str]) -> Iterator[Edit]:
    """Yield the hunks, whatever the line endings. Lines that are rewritten one for one are each an edit."""
    from libhypo.git.hunks import hunks

    was, now = (encoded("".join(line.rstrip("\r\n") + "\n" for line in lines)) for lines in (old, new))
    shift = 0
    for hunk in hunks(was, now):
        removed, added = range(hunk.start, hunk.end), range(hunk.start + shift, hunk.start + shift + len(hunk.lines))
        shift += len(added) - len(removed)
        if [_shape(old[number]) for number in removed] == [_shape(new[number]) for number in added]:
            yield from (Edit(range(a, a + 1), range(b, b + 1)) for a, b in zip(removed, added, strict=True))
        else:
            yield Edit(removed, added)


def _replaced(text: str, replacements: Sequence[tuple[range, Sequence[str]]]) -> str:
    lines, ending = lines_of(text), "\r\n" if "\r\n" in text else "\n"
    for span, others in reversed(sorted(replacements, key=lambda one: (one[0].start, one[0].stop))):  # noqa: C413
        lines[span.start : span.stop] = [line.rstrip("\r\n") + ending for line in others]
    ended = [line if line.endswith("\n") else line + ending for line in lines[:-1]]
    return BOM * text.startswith(BOM) + "".join(ended + lines[-1:])


def by_hunks(old: str, new: str, is_judge: Callable[[Edit], bool]) -> Parts | None:
    """Return the parts, or None if no hunk is the judge's."""
    was, now = lines_of(old), lines_of(new)
    edits = list(edits_between(was, now))
    if not (chosen := [edit for edit in edits if is_judge(edit)]):
        return None
    if len(chosen) == len(edits):
        return Parts(old, new)
    return Parts(
        _replaced(new, [(added, was[removed.start : removed.stop]) for removed, added in chosen]),
        _replaced(old, [(removed, now[added.start : added.stop]) for removed, added in chosen]),
    )


def _contents(text: str, sections: Sections) -> dict[str, list[str]]:
    lines = [line.rstrip("\r\n") for line in lines_of(text)]
    return {name: lines[span.start : span.stop] for name, span in sections(text).items()}


def grafted(host: str, donor: str, sections: Sections) -> str:
    """Return `host` with the sections of `donor` in place of its own. Those that it lacks go at its end."""
    own, theirs, end = sections(host), _contents(donor, sections), len(lines_of(host))
    if _contents(host, sections) == theirs:
        return host
    swapped = [(span, theirs.get(name, [])) for name, span in own.items()]
    return _replaced(host, swapped + [(range(end, end), lines) for name, lines in theirs.items() if name not in own])


def by_sections(old: str, new: str, sections: Sections, split: Callable[[str, str], Parts | None]) -> Parts | None:
    """Return the parts, where the judge is the sections, and what `split` finds in the rest of the edit."""
    rest = grafted(new, old, sections)
    parts = split(old, rest)
    if rest == new:
        return parts
    undone, alone = parts or (rest, old)
    return Parts(undone, grafted(alone, new, sections))


def unique(name: str, taken: dict[str, range]) -> str:
    """Return a name for a section, which may be the second of its kind."""
    return f"{name} {len(taken)}" if name in taken else name
