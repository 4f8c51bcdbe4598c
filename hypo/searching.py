"""What `why`, `bisect` and `isolate` share: the course of a search from its first run to its record."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Protocol, TypeVar

from hypo.experimenting import open_bench, require_budget
from hypo.process import interrupted
from hypo.session import Session
from libhypo.errors import Failed, HypoError, Negative, UsageError, first_few
from libhypo.evidence.bench import Bench, OutOfBudget
from libhypo.experiments.isolate import Cause
from libhypo.experiments.lab import BrokenEnd, Lab, Version
from libhypo.protocol.events import Check
from libhypo.protocol.ids import short
from libhypo.topic.topic import Topic
from libhypo.views.document import Code, Listing, Para, Strong

_TONES = {"found": "green", "range": "broken", "no-change": "broken", "undecided": "broken"}


class Finding(Protocol):
    @property
    def result(self) -> str: ...
    @property
    def summary(self) -> str: ...
    @property
    def hint(self) -> str: ...
    @property
    def confidence(self) -> float: ...
    @property
    def decisive(self) -> Version | None: ...


Found_co = TypeVar("Found_co", bound=Finding, covariant=True)


class Searcher(Protocol[Found_co]):
    def run(self) -> Found_co: ...

    def so_far(self, why: str, hint: str) -> Found_co: ...


@contextmanager
def open_search(args: Namespace, session: Session, topic: Topic | None, usage: str) -> Iterator[tuple[Bench, Check]]:
    require_budget(args)
    session.shows_next = False
    with open_bench(args, session, topic, UsageError("no-command", "no command shows the failure", usage)) as opened:
        if topic:
            from libhypo.evidence.record import Recorder
            from libhypo.evidence.sharing import bring_scripts
            from libhypo.topic.writing import allow

            allow(topic, "any")
            bring_scripts(topic, opened[1])
            with Recorder(topic) as recorder:
                recorder.set_up()
        try:
            yield opened
        except Failed as error:
            is_partial = opened[0].store.checkout.exact.ask("config", "--get-regexp", r"^remote\..*\.promisor$")
            if error.code not in ("git-failed", "missing-object") or not is_partial:
                raise
            hint = "fetch them, and run the command again: git fetch --refetch --no-filter"
            raise Failed(
                "partial-clone", "this is a partial clone, which lacks the files of old commits", hint
            ) from None


def conduct(session: Session, lab: Lab, searcher: Searcher[Found_co]) -> tuple[Found_co, HypoError | None]:
    """Run a search as far as it goes. Return what it found, and the error to end with once that is shown."""
    error: HypoError | None = None
    try:
        with lab.running():
            found = searcher.run()
        lab.finish()
    except OutOfBudget:
        found = searcher.so_far("the budget was spent", "the same command goes on from here; for more runs: --budget N")
    except KeyboardInterrupt as interrupt:
        error = interrupted(interrupt, "the same command goes on from here")
        found = searcher.so_far("it was interrupted", error.hint)
    except BrokenEnd as end:
        if end.excerpt:
            session.show(Listing(end.excerpt))
        found, error = searcher.so_far("the command broke", end.hint), end
    if found.result in ("no-change", "undecided"):
        error = error or Negative(found.result, found.summary, found.hint)
    session.data = {
        "result": found.result,
        "summary": found.summary,
        "failure": lab.failure or None,
        "confidence": round(found.confidence, 4),
        "runs": lab.bench.executions,
        "resumedRuns": lab.resumed,
        "brokenRuns": lab.others.total(),
        "rate": {"reds": lab.counts.bad_reds, "runs": lab.counts.bad_runs},
    }
    return found, error


def show_result(session: Session, lab: Lab, found: Finding) -> None:
    if not lab.reds and lab.rows and found.result == "undecided":
        return  # the error says all
    tr = session.tr
    facts = [tr("1 run" if lab.bench.executions == 1 else "{n} runs", n=lab.bench.executions)]
    if lab.counts.bad_runs > lab.counts.bad_reds > 0:
        facts.append(tr("the bad end failed {reds} of {runs}", reds=lab.counts.bad_reds, runs=lab.counts.bad_runs))
    if found.confidence and not lab.is_steady:
        facts.append(tr("confidence {share}", share=f"{min(found.confidence, 0.999):.1%}"))
    summary = found.summary if found.result == "found" else tr.message(found.summary)  # a find is only names
    session.show(Para(Strong(tr(found.result), _TONES[found.result]), tr.colon, summary), Para(" · ".join(facts)))
    if lab.others and found.result != "found":
        said = first_few([f"{line} ({count})" for line, count in lab.others.most_common()], 3)
        session.say(tr("broken runs"), tr.colon, tr.message(said))


def record(
    session: Session,
    lab: Lab,
    found: Finding,
    kind: str,
    parameters: Mapping[str, str],
    text: str,
    check: Check | None = None,
) -> None:
    """In a topic, record a search that has come to an end as one run."""
    if session.opened and found.result != "undecided":
        from libhypo.experiments.recording import draft_search
        from libhypo.topic.writing import writing

        with writing(session.opened) as draft:
            event = draft_search(draft, lab, found.decisive, kind, parameters, found.result, text, check)
        session.data["event"] = event.id
        session.show(Para(session.tr("to read or cite it"), session.tr.colon, Code(f"git hypo show {short(event.id)}")))


def cause_facts(causes: Iterable[Cause]) -> list[dict[str, object]]:
    return [
        {"name": name, **facts, **({"brokenWithout": True} if is_support else {})} for name, facts, is_support in causes
    ]
