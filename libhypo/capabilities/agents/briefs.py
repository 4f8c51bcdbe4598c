"""All that a fresh instance needs for the next step, in at most LIMIT bytes."""

import sys
from collections.abc import Iterable
from typing import NamedTuple

from libhypo.capabilities.agents import brief_sections, duties
from libhypo.capabilities.agents.tells import mark_read, pending_tells
from libhypo.capabilities.agents.truncate import Section, fit, sections_of, size
from libhypo.capabilities.agents.user_brief import consent_section, for_user, user_duty
from libhypo.changes.consent import awaited_consent
from libhypo.errors import NeedsConsent
from libhypo.protocol.capability import under_review
from libhypo.protocol.events import Event
from libhypo.protocol.state import IN_REPAIR, State
from libhypo.suggestions import Suggestion
from libhypo.topic.probes import probes_folder
from libhypo.topic.project import Project
from libhypo.topic.topic import Topic
from libhypo.topic.turns import turn
from libhypo.views.capability import Weighted
from libhypo.views.document import Block, Code, Heading, Items, Listing, Para, one_line
from libhypo.views.labels import ENGLISH, Labels, labels_of
from libhypo.views.plain import escape_ci_commands, plain
from libhypo.views.status import stage

LIMIT = 4000
_LANGUAGES = {"en": "English", "zh": "Chinese (中文, zh)"}
_SECTIONS = {
    "orchestrator": brief_sections.for_orchestrator,
    "diagnostician": brief_sections.for_diagnostician,
    "reviewer": brief_sections.for_reviewer,
    "user": for_user,
}


class Reader(NamedTuple):
    """Who a brief is for, and what their commands have to say. An empty `actor` or `topic` goes without saying."""

    role: str
    actor: str = ""
    topic: str = ""

    def command_line(self, command: Suggestion) -> str:
        return command._replace(actor="").render(self.topic, self.actor)


class Brief(NamedTuple):
    blocks: list[Block]
    text: str
    commands: list[str]
    tells: list[Event]
    is_cut: bool


def reviewer_name(state: State, name: str) -> str:
    """Return `name`, unless it belongs to an author of the work under review."""
    work = [*state.current.attempts, *state.current.of_kind("verdict")] if state.open_round else under_review(state)
    authors = {event.actor.casefold() for event in work}
    names = (name, "reviewer", *(f"reviewer-{number}" for number in range(2, len(authors) + 2)))
    return next(name for name in names if name.casefold() not in authors)


def current_attempt(state: State) -> tuple[int, int] | None:
    """Return the open round's step (1 is the diagnosis, 2 the fix), and which attempt at it this is."""
    if not (round_ := state.open_round):
        return None
    is_writing = not state.phase.endswith("-review")
    if state.phase in IN_REPAIR:
        return 2, len(round_.attempts) + is_writing
    return 1, len(round_.of_kind("verdict")) + is_writing


def _workplace(project: Project, tr: Labels = ENGLISH) -> list[str]:
    language = tr(_LANGUAGES[project.framing.get("lang", "en")])
    return [
        tr("Work in {path}", path=project.root),
        tr("Working language: {name}. Write every message in it", name=language),
    ]


def _head(topic: Topic, role: str, acting: str, tr: Labels) -> Section:
    state = topic.state
    where = [state.node(state.filing_round)] if state.filing_round else []
    where.append(tr(state.ending or stage(state)))
    if found := current_attempt(state):
        where.append(tr("diagnosis attempt {n}" if found[0] == 1 else "fix attempt {n}", n=found[1]))
    if state.phase in IN_REPAIR:
        where.append(tr("{n} of 3 strikes", n=state.current.strikes))
    whose = tr("the topic is closed" if state.ending else "it is the {role}'s turn", role=tr(acting))
    facts = [tr("Topic {topic}: ", topic=state.name) + tr.comma.join(where), *_workplace(topic, tr)]
    if role == "diagnostician" and state.phase == "diagnosis":
        facts.insert(2, f"Probes folder (make it if need be): {probes_folder(topic)}")
    return Section("", [Heading(1, tr("Brief for the {role}: ", role=tr(role)) + whose), Items(facts)])


def _duty(topic: Topic, role: str, acting: str) -> Section:
    if role == "user":
        return user_duty(labels_of(topic.state)) if role == acting and not topic.state.ending else Section("", [])
    if topic.state.ending:
        return Section("Duty", [Para("Nothing is left to do. Record no step, and say so.")])
    task = duties.duty(topic.state, role).text if role == acting else "It is not your turn. Record no step, and say so."
    return Section("Duty", [Para(task), Para(f"{duties.BOUNDS[role]} {duties.SHARED_BOUNDS}")])


def _acceptance(found: NeedsConsent | None, role: str, acting: str, tr: Labels) -> list[Section]:
    if not found or role not in (acting, "user"):
        return []
    if role == "user":
        return [consent_section(found, acting, tr)]
    advice = Para(duties.UNACCEPTED["reviewer" if role == "reviewer" else "author"])
    return [Section("Waits for the user", [Para(found.message), advice], 40)]


def _commands(topic: Topic, role: str, unaccepted: NeedsConsent | None) -> list[Suggestion]:
    acting, offered = turn(topic)
    if unaccepted and role == "user":
        return [unaccepted.suggestions[0]]
    if role != acting:
        return []
    if role == "user":
        return offered or [Suggestion("report")]
    return duties.commands(topic.state, role, offered)


def _fitted(sections: Iterable[Section], room: int, whole: str, tr: Labels = ENGLISH) -> tuple[list[Block], bool]:
    """Return the blocks, and whether they are cut. `whole` is the command that cuts nothing."""
    sections = [section for section in sections if section.blocks]
    parts = fit(sections, room, Para(tr("Parts marked … are cut. The whole: "), Code(whole)), tr)
    return [block for part in parts for block in part], len(parts) > len(sections)


def _instructions(tells: list[Event]) -> Section:
    return brief_sections.listed("The user tells you", (tell.data["message"] for tell in tells), 30, True)


def _listed_commands(commands: list[str], tr: Labels = ENGLISH) -> Section:
    return Section(tr("Commands (capitals stand for your words)"), [Items(map(Code, commands))] if commands else [])


def brief(topic: Topic, reader: Reader, is_full: bool = False) -> Brief:
    """Return the reader's brief. Nothing is recorded: `mark_delivered` does that."""
    role, acting = reader.role, turn(topic).role
    unaccepted, tr = awaited_consent(topic), labels_of(topic.state) if role == "user" else ENGLISH
    tells = pending_tells(topic.state, role)
    commands = [reader.command_line(command) for command in _commands(topic, role, unaccepted)]
    sections = [
        _head(topic, role, acting, tr),
        _duty(topic, role, acting),
        _instructions(tells),
        *_acceptance(unaccepted, role, acting, tr),
        *_SECTIONS[role](topic),
        _listed_commands(commands, tr),
        Section("Answer", [Para(duties.DIGEST)] if role != "user" and not topic.state.ending else []),
    ]
    extra = sum(size(section.whole()) for section in sections if section.title == brief_sections.EVERY_LEARNING)
    whole = reader.command_line(Suggestion("brief", f"{role} --full"))
    blocks, is_cut = _fitted(sections, sys.maxsize if is_full else LIMIT + extra, whole, tr)
    return Brief(blocks, plain(blocks), commands, tells, is_cut)


def lane_brief(topic: Topic, parts: Iterable[Weighted], is_full: bool = False) -> Brief:
    """Return a lane's brief, made of `parts`. Its worker takes no turn, so its instructions stay held."""
    tells = pending_tells(topic.state, "diagnostician")
    sections = [
        *brief_sections.as_sections(topic, parts),
        brief_sections.listed("Non-goals", topic.state.framing.get("non_goals", ()), 2),
        _instructions(tells),
        Section("Answer", [Para(duties.DIGEST), Items(_workplace(topic))]),
    ]
    whole = Suggestion("brief", "--lane LANE --full").render(topic.name)
    blocks, is_cut = _fitted(sections, sys.maxsize if is_full else LIMIT, whole)
    return Brief(blocks, plain(blocks), [], tells, is_cut)


def branch_brief(
    project: Project, reader: Reader, base: str, change: str, parts: Iterable[Weighted], diff: str, is_full: bool
) -> Brief:
    """Return the brief for a branch's reviewer. `base` is the option that names the base, and `change` an id."""
    commands = [reader.command_line(command) for command in duties.branch_commands(base, change)]
    sections = [
        Section("", [Heading(1, "Brief for the reviewer of a branch"), Items(_workplace(project))]),
        Section("Duty", [Para(duties.BRANCH_DUTY), Para(duties.BRANCH_BOUNDS)]),
        *(section for blocks, weight in parts for section in sections_of(blocks, str, weight)),
        Section("Diff", [Listing(diff, "diff")], 12, True),
        _listed_commands(commands),
        Section("Answer", [Para(duties.DIGEST)]),
    ]
    whole = reader.command_line(Suggestion("brief", f"reviewer {base} --full"))
    blocks, is_cut = _fitted(sections, sys.maxsize if is_full else LIMIT, whole)
    return Brief(blocks, plain(blocks), commands, [], is_cut)


def briefing(topic: Topic) -> list[Block]:
    """Return where things stand, for the user who comes back to them."""
    tr = labels_of(topic.state)
    sections = [*for_user(topic), *_acceptance(awaited_consent(topic), "user", turn(topic).role, tr)]
    return _fitted(sections, LIMIT, "git hypo brief user --full", tr)[0]


def mark_delivered(topic: Topic, role: str, made: Brief) -> None:
    """Record which of the user's instructions the role has now seen whole."""
    if made.tells and turn(topic).role == role:
        lines = set(made.text.split("\n"))
        mark_read(
            topic, [tell for tell in made.tells if escape_ci_commands(f"- {one_line(tell.data['message'])}") in lines]
        )
