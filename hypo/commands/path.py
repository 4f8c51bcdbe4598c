"""Print the absolute path of the topic's worktree, where its code is edited and its commands run.

In a project that is set up for mypy, new probes go to the hidden folder TOPIC-probes/.code, which mypy passes over.

Examples:
    cd "$(git hypo path)"
    $EDITOR "$(git hypo path --probes)/single_price.py"
"""

import os
from argparse import Namespace

from hypo.parser import Parser
from hypo.process import write
from hypo.session import Session
from libhypo.disk.paths import confined


def configure(parser: Parser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--folder", action="store_true", help="print the topic's folder instead")
    group.add_argument(
        "--probes", action="store_true", help="print its probes folder instead, and make that if need be"
    )


def run(args: Namespace, session: Session) -> None:
    topic, session.shows_next = session.topic, False
    path = topic.checkout.path(topic.folder) if args.folder else topic.checkout.root
    if args.probes:
        from libhypo.topic.probes import probes_folder

        os.makedirs(path := confined(topic.root, probes_folder(topic)), exist_ok=True)
    session.data = {"path": path, "worktree": topic.root, "folder": topic.folder}
    if not args.json:
        write(os.fsencode(path) + b"\n")
