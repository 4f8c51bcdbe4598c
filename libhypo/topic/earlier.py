"""Find the earlier topics that had the same failure or the same files, and say what they found."""

import os
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from libhypo.errors import HypoError, first_few
from libhypo.git.checkout import Checkout
from libhypo.git.worktrees import list_worktrees
from libhypo.protocol.events import Run
from libhypo.source.path_kinds import is_installed, is_prose, is_test
from libhypo.suggestions import Suggestion
from libhypo.topic import gist
from libhypo.topic.failure import marks, paths_in_command, paths_in_output
from libhypo.topic.journal import LEDGER
from libhypo.topic.locate import Location, every_topic
from libhypo.views.document import Block, Code, Items, Para, Strong, one_line
from libhypo.views.labels import Labels

_MOST, _SHOWN, _CLAIMS, _WIDTH = 10, 3, 3, 70


class Earlier(NamedTuple):
    """A topic that bears on a failure."""

    name: str
    dated: str
    standing: str
    symptom: str
    is_same_failure: bool
    files: list[str]  # that it has in common with the failure
    causes: list[str]
    ruled_out: list[str]


def _may_hold(content: str, texts: Iterable[str]) -> bool:
    """Whether a ledger has all the words of one of the texts. Most have not, and are spared their decoding."""
    return any(all(word in content for word in re.findall(r"[A-Za-z_.]{3,}", text)) for text in texts)


def _candidates(locations: Iterable[Location], known: set[str], paths: set[str]) -> list[tuple[bool, Location]]:
    """Return the topics that may bear on a failure, and whether it may be theirs too. The likeliest go first."""
    found = []
    for location in locations:
        with suppress(HypoError, OSError):
            content = (location.content() + (location.journal.read(LEDGER) or b"")).decode("latin-1")
            if (may_be_same := _may_hold(content, known)) or _may_hold(content, paths):
                found.append((may_be_same, location))
    return sorted(found, key=lambda one: (one[0], one[1].dated), reverse=True)


def _compared(location: Location, known: set[str], paths: set[str]) -> Earlier | None:
    state = location.history().state()
    failures = gist.failures(state)
    is_same = any(known & marks(run) for run in failures)
    named = (path for run in failures for path in paths_in_output(run) if not is_test(path))
    files = sorted(paths & {*gist.changed_files(state), *named})
    if not (is_same or files):
        return None
    symptom, found = state.framing.get("symptom", ""), (gist.causes(state), gist.ruled_out(state))
    return Earlier(location.name, location.dated, state.standing, symptom, is_same, files, *found)


def earlier_topics(
    checkout: Checkout, run: Run | None, paths: Iterable[str] = (), skipped: Collection[str] = ()
) -> list[Earlier]:
    """Return up to ten topics that bear on a failing run, those with the same failure first and then the latest.

    `paths` are suspected files, from the checkout's root; those that the run names are added. `skipped` are the dated
    names of topics to leave out. So is any that cannot be read: `list` and `verify` tell of those.
    """
    named = paths_in_output(run) | paths_in_command(run) if run else set()
    present = (path for path in named if os.path.isfile(checkout.path(path)) and not is_installed(path))
    suspects = {*paths, *(path for path in present if not is_prose(path))}
    known = marks(run) if run else set()
    locations = every_topic(list_worktrees(checkout), checkout.root) if known or suspects else ()
    found: list[Earlier] = []
    for may_be_same, location in _candidates((one for one in locations if one.dated not in skipped), known, suspects):
        if sum(one.is_same_failure or not may_be_same for one in found) >= _MOST:
            break
        with suppress(HypoError, OSError):
            found += filter(None, [_compared(location, known, suspects)])
    return sorted(found, key=lambda one: (one.is_same_failure, one.dated), reverse=True)[:_MOST]


def _claims(label: str, claims: Sequence[str], tr: Labels) -> list[str]:
    shown = [one_line(claim, _WIDTH) for claim in claims[:_CLAIMS]]
    more = [tr("and {n} more", n=len(claims) - _CLAIMS)] * (len(claims) > _CLAIMS)
    return [label + tr.colon + tr.semicolon.join([*shown, *more])] if claims else []


def earlier_blocks(found: Sequence[Earlier], tr: Labels | None = None) -> list[Block]:
    """Return up to three lines for each of the first three, and how to read more. Nothing if none was found."""
    blocks: list[Block] = []
    tr = tr or Labels()
    for one in found[:_SHOWN]:
        files = tr.message(first_few(one.files, 2)) if one.files[2:] else tr.comma.join(one.files)
        shared = tr("the same failure") if one.is_same_failure else tr("also in {files}", files=files)
        standing = tr.bracketed(tr(one.standing))
        blocks.append(Para(tr("earlier"), tr.colon, Strong(one.dated), *standing, tr.comma, shared))
        causes = _claims(tr("cause"), one.causes, tr) or [tr("no cause found")]
        blocks.append(Items([*causes, *_claims(tr("ruled out"), one.ruled_out, tr)]))
    if found:
        more = tr("{n} more are in --json", n=len(found) - _SHOWN) + tr.semicolon if len(found) > _SHOWN else ""
        blocks.append(Para(more, tr("to read one"), tr.colon, Code(Suggestion("log").render(found[0].dated))))
    return blocks


def earlier_json(found: Sequence[Earlier]) -> list[dict[str, Any]]:
    """Return the value of the key `earlier`."""
    return [
        {
            "topic": one.name,
            "id": one.dated,
            "state": one.standing,
            "symptom": one.symptom,
            "sameFailure": one.is_same_failure,
            "sameFiles": one.files,
            "causes": one.causes,
            "ruledOut": one.ruled_out,
        }
        for one in found
    ]
