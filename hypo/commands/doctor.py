"""Show which hooks are installed, for this project and for you, and when each last really ran in this repository.
To be installed is not to run: Codex skips a hook that you have not trusted, and says nothing. It also lists the
skill, man pages and completion, and notes whatever keeps a hook from working. It changes nothing, and exits 0.

Examples:
    git hypo doctor
"""

import os
import sys
from argparse import Namespace

from hypo.parser import Parser
from hypo.session import Session
from libhypo.integrations.hooks.dispatch import checkout_around
from libhypo.integrations.install.doctor import InstallReport
from libhypo.views.document import Table, Text


def configure(parser: Parser) -> None:
    pass


def _short_paths(paths: list[str], root: str) -> str:
    home = os.path.expanduser("~") + "/"
    short = (path.removeprefix(root + "/") if root else path for path in paths)
    return ", ".join("~/" + path.removeprefix(home) if path.startswith(home) else path for path in short)


def run(args: Namespace, session: Session) -> None:
    checkout = checkout_around(".")
    root = checkout.root if checkout else ""
    found = InstallReport(checkout, os.path.abspath(sys.argv[0]))
    session.data = {"repository": root or None, "hooks": found.hooks, **found.parts, "notes": found.notes}
    used = {hook["client"] for hook in found.hooks if hook["installed"] or hook["lastRan"]}
    rows: dict[str, list[Text]] = {}
    for hook in found.hooks:
        client, event = hook["client"], hook["event"]
        name = event if client == "git" else f"{client} {event}" if client in used else client
        ran = hook["lastRan"] or ""
        if hook["installed"] and not ran:
            ran = "never" if root else "unknown outside a repository"
        rows[name] = [name, _short_paths(hook["files"], root) or "no", ran]
    rows |= {name: [name, _short_paths(paths, root) or "no", ""] for name, paths in found.parts.items()}
    session.show(Table(["Part", "Installed", "Last ran"], rows.values()))
    for note in found.notes:
        session.say(f"note: {note}")
