"""Copy files into the topic's proofs, under the open round and their purpose, and record their checksums. Between
rounds they go under R00-H00. Text is redacted like a run's output. A Markdown or reStructuredText file gains the
suffix .txt, so that it does not become a page of the project's documentation. The limit is 64 MiB for each file.
One that is over 5 MiB, or has a secret that cannot be redacted, stays local: see `git hypo help restore`.

Examples:
    git hypo proof before.png after.png --purpose screenshots
"""

from argparse import Namespace

from hypo.parser import Parser
from hypo.session import Session
from libhypo.evidence.proofs import file_proofs


def configure(parser: Parser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="the evidence")
    parser.add_argument("--purpose", required=True, help="a word for what it shows; it names the folder")


def run(args: Namespace, session: Session) -> None:
    file_proofs(session.topic, args.files, args.purpose)
