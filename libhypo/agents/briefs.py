"""All that a fresh instance needs for the next step, in at most LIMIT bytes."""

import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from libhypo.agents import duties, material
from libhypo.agents.fitting import Section, fit, size
from libhypo.agents.tells import held, note_reading
from libhypo.agents.turns import turn
from libhypo.protocol.events import Event
from libhypo.protocol.state import IN_REPAIR, State
from libhypo.topic.topic import Topic
from libhypo.views.document import Block, Code, Heading, Items, Para, one_line
from libhypo.views.plain import defused, plain

LIMIT = 4000
_LANGUAGES = {"en": "English", "zh": "Chinese (中文, zh)"}
_MATERIAL = {
    "orchestrator": material.for_orchestrator,
    "diagnostician": material.for_diagnostician,
    "reviewer": material.for_reviewer,
    "user": material.for_user,
}


class Reader(NamedTuple):
    """Who a brief is for, and what their commands have to say. An empty `actor` or `topic` goes without saying."""

    role: str
    actor: str = ""
    topic: str = ""

    def typed(self, command: str) -> str:
        command = command.replace(" --as REVIEWER", "")
        options = "".join(
            f" {option} {shlex.quote(value)}" for option, value in (("-t", self.topic), ("--as", self.actor)) if value
        )
        end = re.search(r" -m | -- |$", command)
        return command[: end.start()] + options + command[end.start() :] if end else command


class Brief(NamedTuple):
    blocks: list[Block]
    text: str
    commands: list[str]
    tells: list[Event]
    is_cut: bool


def node(state: State) -> tuple[int, int] | None:
    """The node of the open round, and which attempt at it this is."""
    if not (told := state.open_round):
        return None
    is_writing = not state.phase.endswith("-review")
    if state.phase in IN_REPAIR:
        return 2, len(told.attempts) + is_writing
    return 1, len(told.events("verdict")) + is_writing


def _head(topic: Topic, role: str, acting: str) -> Section:
    state = topic.state
    where = [state.node(state.filing_round)] * bool(state.filing_round) + [state.ending or state.phase]
    if found := node(state):
        where.append(f"node {found[0]}, attempt {found[1]}")
    if state.phase in IN_REPAIR:
        where.append(f"{state.current.strikes} of 3 strikes")
    whose = "the topic is closed" if state.ending else f"it is the {acting}'s turn"
    facts = [
        f"Topic {state.name}: {', '.join(where)}",
        f"Work in {topic.root}",
        f"Working language: {_LANGUAGES[state.framing.get('lang', 'en')]}. Write every message in it",
    ]
    if role == "diagnostician" and state.phase == "diagnosis":
        facts.insert(2, f"Probes folder (make it if need be): {topic.path(topic.layout.probes)}")
    return Section("", [Heading(1, f"Brief for the {role}: {whose}"), Items(facts)])


def _duty(topic: Topic, role: str, acting: str) -> Section:
    if role == "user":
        text = "An agent shows this to the user and stops. The choice is theirs."
        return Section("Duty", [Para(text)] * (role == acting and not topic.state.ending))
    task = duties.duty(topic.state) if role == acting else "It is not your turn. Record no step, and say so."
    return Section("Duty", [Para(task), Para(f"{duties.BOUNDS[role]} {duties.SHARED}")])


def _commands(topic: Topic, reader: Reader) -> list[str]:
    acting, offered = turn(topic)
    if reader.role != acting:
        return []
    if acting == "user":
        return [*map(reader.typed, offered or ["git hypo report"])]
    return [*map(reader.typed, duties.commands(topic.state, offered))]


def _sections(topic: Topic, reader: Reader, tells: list[Event], commands: list[str]) -> Iterator[Section]:
    role, acting = reader.role, turn(topic).role
    yield _head(topic, role, acting)
    yield _duty(topic, role, acting)
    yield material.listed("The user tells you", (tell.data["message"] for tell in tells), 30, True)
    yield from _MATERIAL[role](topic)
    yield Section("Commands (capitals stand for your words)", [Items(map(Code, commands))] * bool(commands))
    yield Section("Answer", [Para(duties.DIGEST)] * (role != "user"))


def brief(topic: Topic, reader: Reader, is_full: bool = False) -> Brief:
    """Nothing is recorded: `deliver` does that."""
    state, commands = topic.state, _commands(topic, reader)
    tells = held(state, reader.role)
    sections = [section for section in _sections(topic, reader, tells, commands) if section.blocks]
    room = LIMIT
    if is_full:
        room = 1 << 62
    elif reader.role == "orchestrator" and state.phase == "rerank":
        room += sum(size(section.whole()) for section in sections if section.title.startswith("Learnings"))
    pointer = Para("Parts marked … are cut. The whole: ", Code(reader.typed(f"git hypo brief {reader.role} --full")))
    fitted = fit(sections, room, pointer)
    blocks = [block for part in fitted for block in part]
    return Brief(blocks, plain(blocks), commands, tells, len(fitted) > len(sections))


def deliver(topic: Topic, role: str, made: Brief) -> None:
    """Note which of the user's instructions the role has now seen whole."""
    if made.tells and turn(topic).role == role:
        lines = set(made.text.split("\n"))
        note_reading(topic, [tell for tell in made.tells if defused(f"- {one_line(tell.data['message'])}") in lines])


def briefing(topic: Topic) -> list[Block]:
    """Where things stand, for the user who comes back to them."""
    sections = [section for section in material.for_user(topic) if section.blocks]
    return [block for part in fit(sections, LIMIT, Para("The whole: git hypo brief user --full")) for block in part]
