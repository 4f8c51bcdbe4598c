"""What can be typed next. The shell scripts in hypo/shell ask this module, so they know no verb themselves."""

import re
from argparse import Action
from contextlib import suppress

from hypo.arguments import load
from hypo.main import split_verb
from hypo.parser import Parser
from hypo.verbs import VERBS
from libhypo.errors import HypoError


def _topics() -> list[str]:
    from libhypo.git.checkout import open_checkout
    from libhypo.git.worktrees import list_worktrees
    from libhypo.topic.locate import find_topics

    here = open_checkout(".")
    topics = find_topics(list_worktrees(here), here.root)
    names = [topic.name for topic in topics]
    return [topic.name if names.count(topic.name) == 1 else topic.dated for topic in topics]


def _values(action: Action, words: list[str]) -> list[str]:
    if action.choices is not None and not isinstance(action.choices, range):
        return [str(choice) for choice in action.choices]
    if action.dest == "topic" or action.metavar == "TOPIC":
        return _topics()
    if action.metavar in ("REF", "REV"):
        from libhypo.git.checkout import open_checkout

        return open_checkout(".").exact.text("for-each-ref", "--format=%(refname:short)").split()
    if action.metavar not in ("H", "H|CLAIM", "RUN", "ID", "U"):
        return []
    from libhypo.topic.topic import open_topic

    typed = [part for word in words for part in (word.split("=", 1) if word.startswith("--") else [word])]
    named = (name for word, name in zip(typed, typed[1:], strict=False) if word in ("-t", "--topic"))
    state = open_topic(".", next(named, None)).state
    if action.metavar == "U":
        count = sum(event.kind == "units.add" for event in state.events_of("units"))
        return [f"U{number}" for number in range(1, count + 1)]
    hypotheses = [hypothesis.id for hypothesis in state.hypotheses.values()]
    runs = [event.id[:8] for event in state.round.of_kind("run")] if state.round else []
    if action.metavar == "ID":
        return [*hypotheses, *(f"R{number:02}" for number in state.rounds), *runs]
    return hypotheses if action.metavar in ("H", "H|CLAIM") else runs


def _arguments(parser: Parser, words: list[str], partial: str) -> list[str]:
    options = {name: action for action in parser.actions() for name in action.option_strings}
    if words and words[-1] in options and options[words[-1]].nargs != 0:
        return _values(options[words[-1]], words)
    flag, equals, _ = partial.partition("=")
    if equals and flag in options:
        return [f"{flag}={value}" for value in _values(options[flag], words)]
    if partial.startswith("-"):
        return list(options)
    positionals = [action for action in parser.actions() if not action.option_strings]
    typed = sum(
        not word.startswith("-") and not (before in options and options[before].nargs != 0)
        for before, word in zip(["", *words], words, strict=False)
    )
    if typed >= len(positionals) and not (positionals and positionals[-1].nargs in ("*", "+")):
        return []
    return _values(positionals[min(typed, len(positionals) - 1)], words)


def candidates(line: list[str]) -> list[str]:
    """Return the completions of the last word of `line`, which starts with hypo, hypo-VERB or change-scope."""
    if len(line) < 2 or "--" in line[:-1]:
        return []
    name, *words, partial = line
    verb, words = (name[5:], words) if name.startswith("hypo-") else split_verb(words)
    found: list[str] = []
    with suppress(HypoError, OSError):
        if name == "change-scope":
            from hypo.change_scope import make_parser

            found = _arguments(make_parser(), line[1:-1], partial)
        elif verb in VERBS:
            found = _arguments(load(verb)[1], words, partial)
        elif partial.startswith("-") or words[-1:] in (["-t"], ["--topic"], ["--as"]):
            found = _arguments(load("status")[1], words, partial)
        elif verb in (None, "help"):
            found = list(VERBS)
    # Names come from clones, and a shell puts them on the command line as they are.
    return [word for word in dict.fromkeys(found) if word.startswith(partial) and re.fullmatch(r"[\w./@+=-]+", word)]
