"""What `bisect` and `isolate` share: their options, and the course of a search from its first run to its record."""

from argparse import Namespace
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Protocol, TypeVar

from hypo import arguments
from hypo.experimenting import add_budget, named_or_open_topic, open_bench, require_budget
from hypo.parser import Parser
from hypo.process import interrupted
from hypo.session import Session
from libhypo.errors import Failed, HypoError, Negative, UsageError, first_few
from libhypo.evidence.bench import Bench, OutOfBudget
from libhypo.experiments.lab import BrokenEnd, Lab, Version
from libhypo.git.changes import uncommitted
from libhypo.git.checkout import open_checkout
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


def add_options(parser: Parser) -> None:
    parser.takes_command = True
    arguments.add_paths(parser, "--carry", "lay this file or folder over every version, as it is now")
    add_budget(parser)
    parser.add_argument("--restart", action="store_true", help="forget the runs of a search that was cut short")
    arguments.add_conditions(parser, is_search=True)
    arguments.add_metric(parser)


def _topic(args: Namespace, session: Session) -> Topic | None:
    """Return the topic to search in. From another checkout, a command is the topic's only if the code is the same."""
    topic, is_here = named_or_open_topic(args)
    if topic and args.command and not is_here:
        here = open_checkout(".")
        if here.exact.ask("rev-parse", "HEAD") != topic.state.start.data["head"] or uncommitted(here).all():
            session.narrator.notice(f"this searches the checkout that you are in; for the topic: -t {topic.name}")
            return None
    return topic and session.use(topic)


def runs_tests_by_default(args: Namespace) -> bool:
    """Whether there is a topic whose reproduction is a pytest command."""
    topic = named_or_open_topic(args)[0]
    return topic is not None and "pytest" in topic.state.framing.get("repro", "")


@contextmanager
def open_search(args: Namespace, session: Session, usage: str) -> Iterator[tuple[Bench, Check]]:
    require_budget(args)
    session.shows_next, topic = False, _topic(args, session)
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
    facts = [f"{lab.bench.executions} run{'s' * (lab.bench.executions != 1)}"]
    if lab.counts.bad_runs > lab.counts.bad_reds > 0:
        facts.append(f"the bad end failed {lab.counts.bad_reds} of {lab.counts.bad_runs}")
    if found.confidence and not lab.is_steady:
        facts.append(f"confidence {min(found.confidence, 0.999):.1%}")
    session.show(Para(Strong(found.result, _TONES[found.result]), ": ", found.summary), Para(" · ".join(facts)))
    if lab.others and found.result != "found":
        said = first_few([f"{line} ({count})" for line, count in lab.others.most_common()], 3)
        session.say("broken runs: ", said)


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
        from libhypo.experiments.recording import record_search

        event = record_search(session.opened, lab, found.decisive, kind, parameters, found.result, text, check)
        session.data["event"] = event.id
        session.show(Para("to read or cite it: ", Code(f"git hypo show {short(event.id)}")))
