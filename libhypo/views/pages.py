"""The files that a state renders to, and how to tell an outdated one from one that a person edited."""

import re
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
from libhypo.views.verdict import verdict_page

_STAMP = "\n<!-- Made by git-hypo from the ledger. Revise it with git hypo set. {} -->\n"
_LOGS: WeakKeyDictionary[State, tuple[int, str]] = WeakKeyDictionary()


def pages(state: State, rounds: Iterable[int], board: bool = True, log: bool = True) -> Iterator[tuple[str, str]]:
    """(path, text) of the board, the log and the verdicts of `rounds`."""
    layout = Layout(state.name)
    if board:
        yield layout.board, stamped(board_page(state))
    if log:
        yield layout.log, _log(state)
    for number in rounds:
        round_ = state.rounds[number]
        yield layout.verdict(round_.name), FRONT_MATTER + markdown(verdict_page(state, round_), "../")


def stamped(blocks: Iterable[Block]) -> str:
    """A page that is rewritten. Its checksum tells a later step whether a person has edited it."""
    page = FRONT_MATTER + markdown(blocks)
    return page + _STAMP.format(_stamp(page))


def _log(state: State) -> str:
    """A command of several steps renders each entry once."""
    count, text = _LOGS.get(state) or (len(state.log), FRONT_MATTER + markdown(log_page(state)))
    if count < len(state.log):
        text += "\n" + markdown(log_page(state, count))
    _LOGS[state] = len(state.log), text
    return text


@lru_cache(maxsize=2)
def _stamp(page: str) -> str:
    return sha256(" ".join(words(page)).encode()).hexdigest()[:12]


def reads_as(found: str, wanted: str) -> bool:
    if found == wanted:
        return True
    # Most pages that differ do so at the end, where the log grows and the board has its checksum.
    shorter, longer = sorted(("".join(words(page[-500:])[1:]) for page in (found, wanted)), key=len)
    return longer.endswith(shorter) and words(found) == words(wanted)


def is_earlier(found: str, wanted: str) -> bool:
    """Whether we wrote `found` ourselves. A page that grows starts the same; the board carries its own checksum."""
    if wanted.startswith(found):
        return True
    body, _, rest = found.rpartition("<!-- Made by git-hypo")
    if body and words("<!-- Made by git-hypo" + rest) == words(_STAMP.format(_stamp(body.removesuffix("\n")))):
        return True
    old = words(found)
    return not re.search("(?m)^<{7} ", found) and old == words(wanted)[: len(old)]
