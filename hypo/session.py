"""One run of a verb: its topic, its output and its JSON."""

from __future__ import annotations

import os
from argparse import Namespace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from hypo import language, process
from hypo.arguments import load
from hypo.output import Output
from hypo.process import report, write_json
from libhypo.errors import HypoError, Negative
from libhypo.views.document import Block, Code, Para, Strong
from libhypo.views.labels import Labels, labels_of
from libhypo.views.plain import width

if TYPE_CHECKING:
    from hypo.narrator import Narrator
    from libhypo.topic.topic import Topic


class Session:
    """A verb fills `data` for --json, calls `show` for text, and raises for any exit status but 0."""

    def __init__(self, args: Namespace) -> None:
        self.args, self.output = args, Output(args.json)
        self.data: dict[str, Any] = {}
        self.shows_next = True  # whether the text ends with the next commands, and the JSON holds the status
        self.opened: Topic | None = None

    @cached_property
    def narrator(self) -> Narrator:
        from hypo.narrator import Narrator

        return Narrator(self.output)

    def use(self, topic: Topic) -> Topic:
        self.opened, topic.listener = topic, self.narrator
        self.output.place = lambda name: min(os.path.relpath(file := topic.location.file(name)), file, key=len)
        self.output.labels = lambda: labels_of(topic.state)
        return topic

    @property
    def topic(self) -> Topic:
        from libhypo.topic.topic import open_topic

        return self.opened or self.use(open_topic(".", self.args.topic, self.args.actor))

    @property
    def tr(self) -> Labels:
        return self.output.labels()

    def show(self, *blocks: Block) -> None:
        self.output.show(blocks)

    def say(self, *text: str) -> None:
        self.show(Para(*text))

    def facts(self) -> dict[str, Any]:
        topic = self.opened
        if topic is None or not self.shows_next:
            return self.data
        from libhypo.topic.owed import pending_jobs
        from libhypo.views.status import status_facts

        status = status_facts(topic.state) | {
            "worktree": topic.root,
            "folder": topic.folder,
            "diverged": topic.history.is_diverged,
            "next": self.next_step(),
            "uncommittedSteps": len(pending_jobs(topic)),
            "journal": topic.journal.folder,
        }
        narrator = self.narrator
        if narrator.events or narrator.commits:
            status |= {"recorded": [event._asdict() for event in narrator.events], "commits": narrator.commits}
        if narrator.notices:
            status["notes"] = narrator.notices
        return status | self.data

    def next_step(self) -> dict[str, Any]:
        from libhypo.suggestions import Suggestion
        from libhypo.topic.owed import commits_wait, pending_jobs
        from libhypo.topic.turns import turn

        role, commands = turn(self.topic)
        if pending_jobs(self.topic) and not (self.topic.history.is_diverged or commits_wait(self.topic)):
            commands = [Suggestion("commit"), *commands]
        if self.topic.location.is_homeless and not self.topic.state.ending:
            commands = [Suggestion("start", self.topic.name)]
        actor = role if self.args.actor == role else ""  # whoever acts under a role's name keeps it for its next step
        return {"role": role, "commands": [command.render(self.args.topic or "", actor) for command in commands]}

    def show_escalation(self) -> None:
        events = self.narrator.events if self.opened else []
        if not any(event.data.get("escalation") for event in events) or self.topic.state.phase != "escalation":
            return
        state = self.topic.state
        statuses = {hypothesis.status for hypothesis in state.hypotheses.values()}
        if state.solo and state.impasses == ["nothing-pending"] and statuses <= {"ruled-out", "moot"}:
            self.say(self.tr("no hypothesis is left to test"))
        else:
            from libhypo.views.briefing import escalation_report

            self.show(*escalation_report(state))

    def show_next(self) -> None:
        if self.opened and self.shows_next:
            step = self.next_step()
            tr = self.tr
            lead = tr("next") + tr.aside("" if self.topic.state.solo else tr(step["role"])) + tr.colon
            other = tr("or") + tr.colon
            other = " " * (width(lead) - width(other)) + other
            for index, command in enumerate(step["commands"]):
                self.show(Para(Strong(other if index else lead), Code(command)))


def has_topic() -> bool:
    from libhypo.topic.topic import open_topic

    try:
        open_topic()
    except HypoError as error:
        return error.code not in ("no-topic", "no-repository")
    return True


def run_verb(verb: str, words: list[str]) -> int:
    module, parser = load(verb)
    session = Session(args := parser.read(words))
    process.labels_for = language.follow(verb, session)
    try:
        module.run(args, session)
    except Negative as answer:
        session.show_escalation()
        return report(answer, args.json, session.facts() if args.json else None)
    if args.json:
        write_json({"formatVersion": 1, **session.facts()})
    else:
        session.show_escalation()
        session.show_next()
    return 0
