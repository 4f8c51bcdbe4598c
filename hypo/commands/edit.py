"""Open the framing and the hypotheses as TOML in git's editor, and record what you change as one step. A new
`[[hypothesis]]` without an id is added. None can be deleted: set its status to moot. A revision needs a reason,
at the top of the file or from `-m`.

If the result is refused, your text is kept, and the next `git hypo edit` opens it again. Empty the file to drop it.

Examples:
    git hypo edit -m "costs after reading the scheduler"
"""

import subprocess
from argparse import Namespace
from pathlib import Path

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import Failed, Negative
from libhypo.loop.editing import apply_edit, board_as_toml


def configure(parser: Parser) -> None:
    arguments.add_text(parser, "WHY", "the reason")


def run(args: Namespace, session: Session) -> None:
    topic = session.topic
    path = Path(topic.private.writable(f"{topic.dated}/board.toml"))
    original = topic.recall("editing") if path.exists() else None
    if original:
        session.narrator.notice("this is the edit that was not recorded last time; empty the file to drop it")
    else:
        original = board_as_toml(topic.state, arguments.text(args))
        path.write_text(original, encoding="utf-8", errors="replace")
        topic.remember("editing", original)
    editor = topic.checkout.git.ask("var", "GIT_EDITOR")
    if not editor or subprocess.run(["sh", "-c", f'{editor} "$@"', editor, path], check=False).returncode:
        raise Failed(
            "editor-failed",
            f"the editor failed: {editor or 'none is set'}",
            "set one (git config core.editor), or use git hypo set",
        )
    try:
        count = apply_edit(topic, original, path.read_bytes(), arguments.text(args) if args.message else "")
    except Negative:  # recorded, but the new reproduction does not fail
        path.unlink()
        raise
    path.unlink()
    if not count:
        session.say(session.tr("nothing changed"))
