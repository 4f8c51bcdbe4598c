"""What the user is shown at a gate, and when they come back. Unlike an agent's brief, it is in the topic's language."""

from collections.abc import Iterator

from libhypo.capabilities.agents import summaries
from libhypo.capabilities.agents.brief_sections import as_sections, listed, of_capabilities
from libhypo.capabilities.agents.truncate import Section
from libhypo.errors import NeedsConsent
from libhypo.protocol.capability import leader
from libhypo.topic.topic import Topic
from libhypo.views.board import plan
from libhypo.views.briefing import SUSPECT, escalation_report
from libhypo.views.capability import Weighted
from libhypo.views.document import Code, Items, Para
from libhypo.views.labels import Labels, labels_of


def user_duty(tr: Labels) -> Section:
    text = tr(
        "An agent shows this to the user, says which choice it recommends and why, and stops. The choice is theirs."
    )
    return Section(tr("Duty"), [Para(text)])


def consent_section(found: NeedsConsent, acting: str, tr: Labels) -> Section:
    yes, no = str(found.suggestions[0]), f"git hypo tell {acting} -m WHY"
    advice = Para(tr("To accept it: "), Code(yes), tr(". To refuse it: "), Code(no))
    return Section(tr("Waits for the user"), [Para(tr.message(found.message)), advice], 40)


def for_user(topic: Topic) -> Iterator[Section]:
    state = topic.state
    tr = labels_of(state)
    if state.phase == "escalation" and not leader(state):
        _, why, *rest = as_sections(topic, [Weighted(list(escalation_report(state)), 4)])
        yield from (Section("", [Para(why.title), *why.blocks]), *rest)
    elif not leader(state):
        yield Section(tr("Plan"), [Items(plan(state, tr))], 4)
    if round_ := state.open_round:
        yield listed(tr("The reviewer's objections, latest first"), summaries.objections(round_, tr), 4, True)
    if state.phase == "cost-gate":
        cost = state.current.of_kind("cost")[-1].data
        lines = [
            tr("Signals: ") + tr.comma.join(map(tr, cost["signals"])),
            tr("Plan: ") + cost["message"],
            tr("defer archives any edits for it, and rolls them back"),
            *[tr(SUSPECT)] * (state.current.strikes >= 2),
        ]
        yield listed(tr("The fix is costly"), lines, 6)
    yield listed(tr("Board, in rank order"), (summaries.hypothesis_line(h, tr) for h in state.ranked()), 4)
    yield from of_capabilities(topic, "user")
    yield listed(tr("Learnings, latest first"), summaries.learnings(state, tr=tr), 2)
