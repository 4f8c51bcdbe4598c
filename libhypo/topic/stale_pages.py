"""Check that the stored pages of a topic say what its ledger says."""

from collections.abc import Iterable, Iterator

from libhypo.ledger.layout import Layout
from libhypo.ledger.problems import Problem
from libhypo.protocol.state import Round, State
from libhypo.topic.locate import Location
from libhypo.topic.rendering import failed_fixes
from libhypo.views.markdown import escape, words
from libhypo.views.pages import (
    FIRST_WITH_STORY,
    PAGE_VERSION,
    has_same_words,
    is_intact,
    page_version,
    pages,
    unstamped,
    with_present_front_matter,
)


def stale_pages(location: Location, state: State, unchecked: list[str]) -> Iterator[Problem]:
    """Report each view that is missing or differs. An older page that may only be reworded goes to `unchecked`."""
    layout = Layout(location.name)
    version = page_version(_read(location, layout.board) or "") or PAGE_VERSION
    if version > PAGE_VERSION:
        reason = f"its pages are in format {version}, and this release knows formats up to {PAGE_VERSION}"
        yield Problem("newer", f"{location.folder}/{layout.board}", 0, reason, "upgrade git-hypo")
        unchecked.append(f"the views of {location.dated}, which a newer release wrote")
        return
    recorded = _recorded_texts(state) if version < PAGE_VERSION else {}
    for name, wanted in pages(state, state.rounds):
        found = _read(location, name)
        if found is None and name == layout.story and version < FIRST_WITH_STORY:
            continue
        updated = with_present_front_matter(found or "") if version < PAGE_VERSION else found or ""
        if found is not None and has_same_words(updated, wanted):
            continue
        is_stamped = name in (layout.board, layout.story)
        if found is None or version == PAGE_VERSION or (is_stamped and not is_intact(found)):
            yield _stale(location, name, found)
        elif is_stamped and has_same_words(unstamped(updated), unstamped(wanted)):
            continue
        elif _contains(found, recorded[name], in_order=not is_stamped):
            unchecked.append(f"the wording of {location.folder}/{name}, which is in the older page format {version}")
        else:
            yield _stale(location, name, found)
    for round_ in state.rounds.values():
        for name, source in failed_fixes(layout, round_):
            found = _read(location, name)
            if found is None or found.split() != (_read(location, source) or "").split():
                yield _stale(location, name, found)


def _read(location: Location, name: str) -> str | None:
    content = location.read(name)
    return None if content is None else content.decode(errors="replace")


def _stale(location: Location, name: str, found: str | None) -> Problem:
    why = "it is missing" if found is None else "it does not say what the ledger says"
    hint = f"git hypo render -t {location.dated}"
    return Problem("stale-view", f"{location.folder}/{name}", 0, f"a stale view: {why}", hint)


def _spaced(page: str) -> str:
    """The words with a space on each side of each, so that a search finds whole words only."""
    return "".join(f" {word} " for word in words(page))


def _contains(page: str, texts: Iterable[str], in_order: bool) -> bool:
    page_words, position = _spaced(page), 0
    for text in texts:
        sought = _spaced(escape(text))
        start = page_words.find(sought, position)
        if start < 0:
            return False
        if in_order:
            position = start + len(sought)
    return True


def _recorded_texts(state: State) -> dict[str, Iterable[str]]:
    """For each page, the users' own text that every older version showed there. It may never ask for more."""
    layout = Layout(state.name)
    verdicts = {layout.verdict(round_.name): _verdict_texts(round_) for round_ in state.rounds.values()}
    return {layout.story: (), layout.board: _board_texts(state), layout.log: _log_texts(state), **verdicts}


def _board_texts(state: State) -> Iterator[str]:
    yield from (state.framing.get("symptom", ""), state.framing.get("success", ""))
    for hypothesis in state.hypotheses.values():
        yield from (hypothesis.claim, hypothesis.criterion)
    if state.closing and not state.open_round:
        yield state.closing.data["message"]


def _log_texts(state: State) -> Iterator[str]:
    for entry in state.log:
        kind, data = entry.event.kind, entry.event.data
        if kind == "review" and entry.round:
            yield from (entry.round.claim, state.events[data["of"]].data["message"], data["message"])
        elif kind in ("rank", "decide", "close", "retract", "reconcile"):
            yield data.get("message", "")
        elif kind == "run":
            yield data["experiment"]["conclusion"]


def _verdict_texts(round_: Round) -> Iterator[str]:
    yield from (round_.claim, round_.criterion)
    for _, event in round_.events:
        if event.kind in ("verdict", "review", "attempt", "cost", "decide", "retract"):
            yield event.data["message"]
