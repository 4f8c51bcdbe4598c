"""The hypotheses and their fates, as a Mermaid flowchart."""

import re

from libhypo.protocol.capability import causes
from libhypo.protocol.state import State
from libhypo.views.document import Listing, one_line
from libhypo.views.findings import weighings
from libhypo.views.labels import Labels

_MAX_NODES = 40  # forges refuse to draw a large chart
_PUNCTUATION = r"[!-&(-+:-@\[-^`{-~]|(?<![^\W_])[-_/]|[-_/](?![^\W_])"  # in a word, - _ and / are harmless
# Mermaid finds some statements anywhere in a line, by a keyword and the space after it.
_KEYWORDS = r"(?i)(direction|style|class|classDef|click|subgraph|accTitle|accDescr)([\s\ufeff])"
_COLOURS = {
    "fixed": "#1a7f37",
    "confirmed": "#8250df",
    "fix-failed": "#cf222e",
    "deferred": "#bf8700",
    "inconclusive": "#bf8700",
    "pending": "#0969da",
    "ruled-out": "#8c959f",
    "moot": "#8c959f",
}


def _label(text: str) -> str:
    """Escape punctuation as entities, which are only ever text. Mermaid reads it as syntax, even between quotes."""
    escaped = re.sub(_PUNCTUATION, lambda match: f"#{ord(match[0])};", one_line(text, 70))
    return re.sub(_KEYWORDS, lambda match: f"{match[1]}#{ord(match[2])};", escaped)


def flowchart(state: State, tr: Labels) -> Listing:
    by_status = sorted(state.hypotheses.values(), key=lambda h: list(_COLOURS).index(h.status))
    drawn = sorted(by_status[:_MAX_NODES], key=lambda h: h.number)
    lines = [f'S(["{_label(state.framing.get("symptom") or state.name)}"])']
    weighed, explanations = weighings(state, tr), causes(state)
    colours = {}
    for h in drawn:
        standing, shade = tr(h.status), h.status
        if found := weighed.get(h.number):
            standing = found.strength.text
            shade = "ruled-out" if found.is_refuted else "confirmed" if h in explanations else h.status
        colours[h.id] = _COLOURS[shade]
        rounds = ", ".join(f"R{round_.number:02}" for round_ in h.rounds[-3:])
        arrow = ("==>" if h.status == "fixed" else "-->" if rounds else "-.->") + (f"|{rounds}|" if rounds else "")
        lines.append(f'S {arrow} {h.id}["{h.id} · {_label(h.claim)}<br/>{standing}"]')
    if len(by_status) > _MAX_NODES:
        lines.append(f'S -.-> more["{tr("{n} more", n=len(by_status) - _MAX_NODES)}"]')
    lines += (f"style {h.id} stroke:{colours[h.id]},stroke-width:2px" for h in drawn)
    return Listing("\n    ".join(["flowchart LR", *lines]), "mermaid")
