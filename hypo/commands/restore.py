"""Bring back what a recorded file holds, whether it is committed or local. A patch is applied to the topic's worktree,
exact copies are unpacked there, and any other file is written into the current folder. Uncommitted edits are never
overwritten. With no file, it lists the local ones, and why each is.

A file is local if it holds a secret or content that is kept out of git, if it is over 5 MiB, if a hook rewrites it,
or if it was withheld. Only the clone that recorded it has it.

Examples:
    git hypo restore
    git hypo restore R01-H02.patch
    git hypo restore dump.bin --print | strings
"""

import os
from argparse import Namespace

from hypo.parser import Parser
from hypo.process import write
from hypo.session import Session
from libhypo.errors import UsageError
from libhypo.loop.local_files import content_of, file_named, restore
from libhypo.topic.gate import REASONS
from libhypo.views.document import Code, Items


def configure(parser: Parser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="its path, or the end of that")
    parser.add_argument("--print", action="store_true", help="write it to stdout instead")


def run(args: Namespace, session: Session) -> None:
    topic, session.shows_next = session.topic, False
    if args.print and (args.json or args.file is None):
        raise UsageError("usage", "--print takes a file, and no --json", "git hypo restore FILE --print")
    if args.file is None:
        local = session.data["local"] = [file for file in topic.state.files.values() if "local" in file]
        tr = session.tr
        session.show(Items([Code(file["path"]), tr.colon, tr(REASONS[file["local"]])] for file in local))
        if not local:
            session.say(session.tr("no file is local"))
    elif args.print:
        write(content_of(topic, file_named(topic, args.file)))
    else:
        paths = session.data["restored"] = restore(topic, file_named(topic, args.file), os.getcwd())
        session.say(session.tr("restored: "), ", ".join(paths))
