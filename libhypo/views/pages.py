"""The files that a state renders to, and how to tell an outdated one from one that a person edited."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from hashlib import sha256
from weakref import WeakKeyDictionary

from libhypo.ledger.layout import Layout
from libhypo.protocol.state import State
from libhypo.views.board import board_page
from libhypo.views.document import Block
from libhypo.views.log import log_page
from libhypo.views.markdown import FRONT_MATTER, markdown, words
from libhypo.views.story import story_page
from libhypo.views.verdict import verdict_page

# Raise this whenever the words of a topic's pages change. The board's stamp names it for the whole topic.
PAGE_VERSION = 5
FIRST_WITH_STORY = 4
# Labels, in any language, that a log or a verdict of an older version has and one of the present version may lack.
RETIRED_LABELS: tuple[str, ...] = ("Approval stale, since a hook rewrote", "复核已失效，钩子改写了")

# Every release reads the stamps of every other, so their wording is fixed.
_STAMP_OPENING = "<!-- Made by git-hypo"
_STAMP = _STAMP_OPENING + " from the ledger. Revise it with git hypo set. {} -->\n"
_LOGS: WeakKeyDictionary[State, tuple[int, str]] = WeakKeyDictionary()


def pages(state: State, rounds: Iterable[int], board: bool = True, log: bool = True) -> Iterator[tuple[str, str]]:
    """Yield (path, text) of the board with the story, the log and the verdicts of `rounds`."""
    layout = Layout(state.name)
    if board:
        yield layout.board, stamped(board_page(state))
        yield layout.story, stamped(story_page(state))
    if log:
        yield layout.log, _log(state)
    for number in rounds:
        round_ = state.rounds[number]
        yield layout.verdict(round_.name), FRONT_MATTER + markdown(verdict_page(state, round_), "../")


def stamped(blocks: Iterable[Block]) -> str:
    """Return a page that is rewritten. Its checksum tells a later step whether a person has edited it."""
    page = FRONT_MATTER + markdown(blocks)
    return f"{page}\n{_stamp(page, PAGE_VERSION)}"


def _log(state: State) -> str:
    """Return the log page. A command of several steps renders each entry once."""
    count, text = _LOGS.get(state) or (len(state.log), FRONT_MATTER + markdown(log_page(state)))
    if count < len(state.log):
        text += "\n" + markdown(log_page(state, count))
    _LOGS[state] = len(state.log), text
    return text


@lru_cache(maxsize=4)
def _stamp(body: str, version: int) -> str:
    label = f"Page format {version}, " if version > 1 else ""
    return _STAMP.format(label + sha256((label + " ".join(words(body))).encode()).hexdigest()[:12])


def page_version(page: str) -> int | None:
    """Return the version that a page's stamp names, or None if it has no stamp. One that names none is version 1."""
    start = page.rfind(_STAMP_OPENING)
    if start < 0:
        return None
    named = re.search(r"Page\s+format\s+([0-9]{1,9}),", page[start:].partition("-->")[0])
    return int(named[1]) if named else 1


def unstamped(page: str) -> str:
    """Return what stands before a page's stamp."""
    return page.rpartition(_STAMP_OPENING)[0]


def with_present_front_matter(page: str) -> str:
    """Return an older page with the front matter of this version, which is for site builders and not for readers."""
    return re.sub(r"\A---\s+orphan: true\s+---\s+", FRONT_MATTER, page)


def is_intact(page: str) -> bool:
    """Whether a page ends with the stamp of its own words, in whichever version."""
    body, version = unstamped(page), page_version(page)
    return version is not None and words(page[len(body) :]) == words(_stamp(body.removesuffix("\n"), version))


def has_same_words(found: str, wanted: str) -> bool:
    if found == wanted:
        return True
    # Most pages that differ do so at the end, where the log grows and the board has its checksum.
    shorter, longer = sorted(("".join(words(page[-500:])[1:]) for page in (found, wanted)), key=len)
    return longer.endswith(shorter) and words(found) == words(wanted)


def is_unedited(found: str, wanted: str) -> bool:
    """Whether we wrote `found` ourselves. A page that grows starts the same; the board carries its own checksum."""
    if wanted.startswith(found) or is_intact(found):
        return True
    old = words(found)
    return not re.search("(?m)^<{7} ", found) and old == words(wanted)[: len(old)]


def is_reworded(found: str, wanted: str) -> bool:
    """Whether `wanted` keeps every word of `found`, a page of another version, apart from retired labels."""
    lost = Counter(words(found)) - Counter(words(wanted))
    return lost.keys() <= set(words(" ".join(RETIRED_LABELS)))
