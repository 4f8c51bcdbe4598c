"""What a topic has found: its causes, their fixes, and what was ruled out. The story and the reports share it."""

from collections.abc import Iterator, Sequence

from libhypo.protocol.capability import active, causes
from libhypo.protocol.events import Event, FileChange
from libhypo.protocol.evidence import command_key, inquiries, is_shown_by_trial
from libhypo.protocol.state import Round, State
from libhypo.views.capability import Views, Weighing
from libhypo.views.checks import check_text, result_text
from libhypo.views.document import Code, Text, one_line, separated
from libhypo.views.labels import Labels
from libhypo.views.runs import file_change, files_summary, line_counts

MAX_LISTED = 30
EXCLUDED = {
    "edits": "the uncommitted edits",
    "ignored-files": "files that git ignores",
    "test-order": "the order of the tests",
    "environment": "environment variables",
    "seed": "the random seed",
    "commit": "a commit in the history that was searched",
}
_WIDTH = 1000  # of a user's text; a forge takes only so much, and the ledger has it whole
_FILES = 10
# What the tool says for a person who works alone. It tells nothing of the problem.
_STOCK = (
    "The probe is red, so the criterion is met.",
    "The probe is green, so the criterion is not met.",
    "The evidence held when it was run again.",
    "The observation was not made again.",
)


def quoted(text: str) -> str:
    return one_line(text, _WIDTH)


def capped(items: Sequence[Text], tr: Labels, limit: int = MAX_LISTED) -> list[Text]:
    return [*items[:limit], tr("{n} more", n=len(items) - limit)] if len(items) > limit else [*items]


def own_words(event: Event | None) -> str:
    """Return what a person said with a verdict or a review, in whichever language the topic had then."""
    message: str = event.data["message"] if event else ""
    for tr in (Labels(), Labels("zh")) if not message.isascii() else (Labels(),):
        for stock in _STOCK:
            message = message.removeprefix(tr(stock))
        for outcome in (tr("{what} passes", what=tr("the probe")), tr("{what} fails", what=tr("the probe"))):
            message = "" if message == outcome else message.removeprefix(outcome + tr.semicolon)
    return quoted(message)


def _files(files: Sequence[FileChange], tr: Labels) -> Text:
    def told(file: FileChange) -> Text:
        change = file_change(file)
        return separated([Code(file["path"]), "" if change == "edited" else tr(change), line_counts(file, tr)], " ")

    listed = separated(capped([*map(told, files)], tr, _FILES), tr.comma)
    return [*listed, tr.aside(files_summary(files, tr))] if len(files) > _FILES else listed


def cause_items(state: State, round_: Round, tr: Labels) -> Iterator[Text]:
    """Yield a confirmed claim, and the reasoning for it."""
    status = round_.hypothesis.status
    yield tr.field("Root cause", separated([quoted(round_.claim), "" if status == "fixed" else tr.toned(status)]))
    if is_shown_by_trial(state, round_):
        yield tr.field("Evidence", quoted(round_.hypothesis.traits.get("criterion", "")))
    elif reasoning := own_words(round_.verdict):
        yield tr.field("Reasoning", reasoning)


def weighings(state: State, tr: Labels) -> dict[int, Weighing]:
    return {number: found for views in active(Views, state) for number, found in views.weighings(state, tr).items()}


def explanation_items(state: State, tr: Labels) -> Iterator[Text]:
    """Yield the cause that was reached without a round, and its evidence."""
    weighed = weighings(state, tr)
    for h in (h for h in causes(state) if h.number in weighed):
        found = weighed[h.number]
        yield tr.field(
            "Likely cause" if found.is_provisional else "Root cause", separated([quoted(h.claim), found.strength])
        )
        yield from found.evidence


def fix_items(state: State, round_: Round, tr: Labels) -> Iterator[Text]:
    if approval := round_.fix:
        attempt, label = (
            state.events[approval.data["of"]].data,
            "partly fixed" if approval.data.get("partial") else "Fix",
        )
        yield tr.field(label, separated([quoted(attempt["message"]), _files(attempt["files"], tr)]))
        if not state.solo:
            yield tr.field("Approved by", separated([approval.actor, own_words(approval)]))


def work_items(state: State, tr: Labels) -> list[Text]:
    """Return each confirmed cause with its fix, and then the capabilities' work."""
    rounds = state.confirmed_rounds()
    items = [item for round_ in rounds for item in (*cause_items(state, round_, tr), *fix_items(state, round_, tr))]
    return [
        *items,
        *explanation_items(state, tr),
        *capped([item for views in active(Views, state) for item in views.works(state)], tr),
    ]


def excluded_by(event: Event, tr: Labels) -> list[str]:
    """Return the kinds of cause that a run of `why` ruled out, in plain words."""
    kinds = event.data["experiment"]["parameters"].get("excluded", "") if inquiries([event]) else ""
    return [tr(EXCLUDED.get(kind, kind)) for kind in map(str.strip, kinds.split(",")) if kind]


def _excluded(state: State, tr: Labels) -> list[str]:
    """Return what `why` ruled out. Of two answers for one command, the later one counts."""
    latest = {
        command_key({"command": run.data["check"]["command"]}): run
        for run in inquiries(state.events.values())
        if "check" in run.data
    }
    return list(dict.fromkeys(words for run in latest.values() for words in excluded_by(run, tr)))


def ruled_out(state: State, tr: Labels, with_probes: bool, limit: int = MAX_LISTED) -> list[Text]:
    """Return the refuted hypotheses, each with its reason, and the kinds of cause that experiments excluded."""
    items: list[Text] = []
    for h in (h for h in state.hypotheses.values() if h.status == "ruled-out"):
        parts: list[Text] = [h.id, one_line(h.claim, 400)]
        if h.rounds and (approval := h.rounds[-1].diagnosis):
            parts.append(one_line(own_words(h.rounds[-1].verdict) or own_words(approval), 400))
            for run in state.cited(approval.data)[:1] if with_probes else ():
                parts += [result_text(run, tr), check_text(run.data["check"], h.id, tr) if "check" in run.data else ""]
        items.append(separated(parts))
    for number, found in weighings(state, tr).items():
        if found.is_refuted:
            claim = one_line(state.hypotheses[number].claim, 400)
            items.append(separated([f"H{number}", claim, found.strength, *found.evidence[:1]]))
    excluded = _excluded(state, tr)
    return [*capped(items, tr, limit), *([tr.field("By experiment", tr.semicolon.join(excluded))] if excluded else ())]
