"""The entry point of git-hypo and of every git-hypo-VERB."""

import os
import sys

from hypo.process import guarded, write
from hypo.verbs import VERBS, overview
from libhypo.errors import UsageError

_INTRODUCTION = """\
git-hypo finds out why a command fails, and proves that a change is the cure.
There is no topic here yet. To find a cause, or to open a topic for a hard one:

  git hypo why -- COMMAND
  git hypo start TOPIC --solo -- COMMAND

git hypo -h lists the verbs.
"""


def split_verb(words: list[str]) -> tuple[str | None, list[str]]:
    """Return the verb, and the other words. Options that every verb has may stand before it."""
    index = 0
    while index < len(words) and words[index].startswith("-") and words[index] != "--":
        index += 2 if words[index] in ("-t", "--topic", "--as") else 1
    return (words[index], words[:index] + words[index + 1 :]) if index < len(words) else (None, words)


def _require_verb(verb: str) -> None:
    if verb not in VERBS:
        from difflib import get_close_matches

        near = " or ".join(f"git hypo {name}" for name in get_close_matches(verb.lower(), VERBS, 2))
        hint = f"did you mean {near}?" if near else "git hypo -h lists the verbs"
        raise UsageError("no-verb", f"{verb!r} is not a verb of git hypo", hint)


def _dispatch(verb: str | None, words: list[str]) -> int:
    if verb == "hook":
        from hypo.hook_event import answer_event, is_plain

        if is_plain(words):
            return answer_event(words[1] if words else None)
    if verb is None and "--version" in words:
        from libhypo import __version__

        return write(f"git-hypo {__version__}\n")
    if verb == "help" and words:
        from hypo.arguments import manual

        _require_verb(words[0])
        return write(manual(words[0]))
    if verb == "help" or (verb is None and ("-h" in words or "--help" in words)):
        return write(overview())
    if verb == "__complete":
        from hypo.completion import candidates

        return write("".join(word + "\n" for word in candidates(words)))
    _require_verb(verb or "status")
    from hypo.session import has_topic, run_verb

    if verb is None and not words and not os.environ.get("HYPO_TOPIC") and not has_topic():
        return write(_INTRODUCTION)
    return run_verb(verb or "status", words)


def main() -> int:
    program, words = os.path.basename(sys.argv[0]), sys.argv[1:]
    verb, words = (program[9:], words) if program.startswith("git-hypo-") else split_verb(words)
    # To an agent client, exit status 2 means "block", and stdout is the answer. A misplaced option changes neither.
    if verb == "hook" or (verb not in VERBS and "hook" in words):
        return min(guarded(lambda: _dispatch(verb, words)), 1)
    own = words[: words.index("--")] if "--" in words else words
    return guarded(lambda: _dispatch(verb, words), as_json="--json" in own)
