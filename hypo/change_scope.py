"""Given a base, say exactly what changed: in the commits since the merge base, in the index, in the working
tree, and among untracked files. It never guesses or fetches a base, and it fails rather than mislead.

A path is listed when its real content differs, whatever local configuration or index flags say. Nothing is
written in the repository, and no hook, diff driver or file-system monitor runs. Clean filters do run, since they
define content.

The report is JSON with `formatVersion` 1, `repositoryRoot`, `input` (`base`, `head`), `resolved` (`baseSha`,
`headSha`, `mergeBaseSha`) and `paths` (`committed`, `staged`, `unstaged`, `untracked`). Lists are root-relative,
unique and sorted by code point. A rename is both of its paths. `committed` compares the merge base with the
head; the other three always describe the current checkout.

On any failure stdout is empty, and stderr names the cause and the remedy. The exit status is then 2 for bad
arguments or revisions, and 4 otherwise: no or several merge bases, a shallow clone that may hide the merge base,
an unreadable file, or a name that is not UTF-8.

Examples:
    git change-scope --base origin/main

    # Lint the Python files that a branch touches.
    git change-scope --base origin/main --names --existing -z | grep -z '[.]py$' | xargs -0 -r ruff check

    # In a pre-push hook: one line of JSON for each pushed ref.
    git change-scope --base origin/main --pre-push
"""

from __future__ import annotations

import os
import sys

from hypo.process import guarded, write, write_json
from libhypo.errors import Failed
from libhypo.git.checkout import inherited_checkout
from libhypo.scope.report import LISTS, change_scope, names, reports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hypo.parser import Parser

SUMMARY = "report what changed since a base, as JSON"


def make_parser() -> Parser:
    from hypo.parser import Parser

    parser = Parser("git change-scope", SUMMARY)
    parser.add_argument("--base", metavar="REF", help="what to compare with; required")
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--head", metavar="REF", help="the tip of the change (default HEAD)")
    group.add_argument(
        "--pre-push",
        action="store_true",
        help="read a pre-push hook's stdin, and print one compact report for each pushed ref",
    )
    parser.add_argument(
        "--names",
        nargs="?",
        const=",".join(LISTS),
        metavar="LIST,…",
        help=f"print only paths: the union of {', '.join(LISTS)}, or of those named",
    )
    parser.add_argument("-z", dest="nul", action="store_true", help="with --names, end each path with NUL")
    parser.add_argument("--existing", action="store_true", help="with --names, leave out deleted paths")
    parser.add_argument("--schema", action="store_true", help="print the report's JSON Schema")
    return parser


def _run() -> int:
    if len(sys.argv) == 3 and sys.argv[1] == "--base" and sys.argv[2]:  # the parser would add a tenth to the usual call
        write_json(change_scope(sys.argv[2]))
        return 0
    parser = make_parser()
    args = parser.read(sys.argv[1:])
    if args.schema:
        from importlib.resources import files

        return write(files("libhypo.scope").joinpath("report.schema.json").read_bytes())
    lists = [name.strip().lower() for name in (args.names or "").split(",")]
    if not args.base or args.head == "":
        parser.error("--head is empty" if args.base else "--base REF is required: a base is never guessed")
    if args.names is None and (args.nul or args.existing):
        parser.error("-z and --existing go with --names")
    if args.names is not None and not set(lists) <= set(LISTS):
        parser.error(f"--names takes some of {','.join(LISTS)}, not {args.names!r}")
    heads = [(args.head or "HEAD",) * 2]
    if args.pre_push:
        from hypo.push_lines import read_pushed_heads

        heads = read_pushed_heads()
    checkout = inherited_checkout(".")
    found = reports(checkout, args.base, heads) if heads else []
    if args.names is None:
        for report in found:
            write_json(report, None if args.pre_push else 2)
        return 0
    paths = names(checkout, found, lists, args.existing)
    if not args.nul and (odd := next((path for path in paths if "\n" in path), None)):
        raise Failed("newline-in-name", f"the path {odd!r} holds a newline, so lines cannot list it", "add -z")
    text = "".join(path + ("\0" if args.nul else "\n") for path in paths)
    if os.isatty(1) and not args.nul:
        from libhypo.views.document import visible

        text = visible(text)
    return write(text)


def main() -> int:
    return guarded(_run)
