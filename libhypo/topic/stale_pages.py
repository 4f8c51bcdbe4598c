"""Check that the stored pages of a topic say what its ledger says."""

from collections.abc import Iterator

from libhypo.ledger.layout import Layout
from libhypo.ledger.problems import Problem
from libhypo.protocol.state import State
from libhypo.topic.locate import Location
from libhypo.topic.rendering import failed_fixes
from libhypo.views.pages import pages, reads_as


def stale_pages(location: Location, state: State, unchecked: list[str]) -> Iterator[Problem]:
    layout, again = Layout(location.name), f"git hypo render -t {location.dated}"
    copies = [
        (name, (location.read(source) or b"").decode(errors="replace"))
        for round_ in state.rounds.values()
        for name, source in failed_fixes(layout, round_)
    ]
    for name, wanted in (*pages(state, state.rounds), *copies):
        found = location.read(name)
        text = (found or b"").decode(errors="replace")
        if found is None or not (reads_as(text, wanted) if name.endswith(".md") else text.split() == wanted.split()):
            why = "it is missing" if found is None else "it does not say what the ledger says"
            yield Problem("stale-view", f"{location.folder}/{name}", 0, f"a stale view: {why}", again)
