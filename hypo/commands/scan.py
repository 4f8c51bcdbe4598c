"""Look through a change for the two ways to make a failure go away without fixing it: an edit to what judges the
work, and an error that is newly hidden. It needs no topic. It covers committed, staged, unstaged and untracked
changes since the merge base with REF, and exits 1 if it finds something. A scan that cannot run exits 2 or 4.

Acceptance surfaces are the globs under the heading `Acceptance surfaces` (or `验收面`) of REVIEW.md, as it is at
the base and as it is now. Where the base has no such section, they are the folders named acceptance, autoresearch,
benchmark(s), eval(s), golden, grader(s), harness or oracle. REVIEW.md itself is always one, and a note says if it
freezes nothing else. `--allow` is the user's approval of a change to one.

Findings are `swallowed-exception`, `default-after-catch`, `broad-exception` and `removed-reraise`, one for each
site. Moved and re-indented code, strings, comments, clean-up that re-raises, and test code give none. The
languages are Python, JavaScript, TypeScript, Go, Rust, Java, Kotlin, C#, C, C++, Ruby, PHP, Scala, Swift and
shell. Changed source files that were not scanned are named. Reading code needs the `scan` extra:
`pipx install '.[scan]'` in a clone. On GitHub Actions, or with `--format github`, it adds annotations.

Examples:
    git hypo scan --base origin/main
    git hypo scan --base HEAD --allow tests/acceptance/test_checkout.py
    git hypo scan --base origin/main --acceptance-only --json
    git hypo scan --draft-review
"""

from argparse import Namespace
from functools import partial

from hypo.annotations import annotate
from hypo.parser import Parser
from hypo.process import write
from hypo.reviewing import allowed_paths
from hypo.session import Session
from libhypo.capabilities.guard.result import Result
from libhypo.capabilities.guard.scan import scan
from libhypo.errors import Negative, UsageError
from libhypo.git.checkout import inherited_checkout


def configure(parser: Parser) -> None:
    parser.add_argument("--base", metavar="REF", help="what to compare with; HEAD for uncommitted work alone")
    parser.add_argument(
        "--allow",
        action="extend",
        nargs="+",
        default=[],
        metavar="PATH",
        help="the user approves of the change to this file, folder or glob",
    )
    parser.add_argument("--acceptance-only", action="store_true", help="read no code; needs no extra")
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--head", metavar="REF", help="scan up to this commit, and not the working tree")
    group.add_argument("--pre-push", action="store_true", help="scan each commit that a pre-push hook's stdin names")
    group.add_argument("--draft-review", action="store_true", help="print a draft of REVIEW.md, and save nothing")
    parser.add_argument("--cwd", default=".", metavar="FOLDER", help="scan the repository around this folder")
    parser.add_argument(
        "--format", choices=("text", "json", "github"), default="text", help="github is text with annotations"
    )


def _heads(args: Namespace) -> list[str | None]:
    if not args.pre_push:
        return [args.head]
    from hypo.push_lines import read_pushed_heads

    return list(dict.fromkeys(commit for _, commit in read_pushed_heads()))


def _annotate(result: Result, args: Namespace) -> None:
    mark = partial(annotate, args.json, always=args.format == "github")
    for finding in result.findings:
        mark(finding.path, finding.line, f"git hypo scan: {finding.kind}", finding.text)
    for path in result.acceptance_changes:
        why = f"{path} is an acceptance surface ({result.acceptance_source}); only the user can approve its change"
        mark(path, 0, "git hypo scan: acceptance-surface", why)


def _negative(result: Result) -> Negative:
    from shlex import quote

    counts = {"findings": len(result.findings), "acceptance surfaces changed": len(result.acceptance_changes)}
    hints = ["let each error through, or catch only the one that you can handle"] if result.findings else []
    if paths := list(result.acceptance_changes)[:3]:
        options = " ".join(f"--allow {quote(path)}" for path in paths)
        hints.append(f"undo the change to the surfaces; or, if the user approves of it, add {options}")
    return Negative("scan-found", ", ".join(f"{what}: {n}" for what, n in counts.items() if n), "\n".join(hints))


def run(args: Namespace, session: Session) -> None:
    if args.format == "json":
        args.json = session.output.as_json = True
    if not (args.base or args.draft_review) or args.head == "":
        raise UsageError(
            "usage",
            "--head is empty" if args.base else "--base REF is required: a base is never guessed",
            "git hypo scan --base origin/main scans a branch, and --base HEAD the uncommitted work",
        )
    checkout = inherited_checkout(args.cwd)
    if args.draft_review:
        from libhypo.capabilities.guard.draft_review import draft_review

        session.data = draft_review(checkout)
        write("" if args.json else session.data["draft"])
        return
    allow = allowed_paths(checkout.root, args.cwd, args.allow)
    scan_to = partial(scan, checkout, args.base, allow=allow, acceptance_only=args.acceptance_only)
    result = Result.joined([scan_to(head=head) for head in _heads(args)])
    session.data = {"root": checkout.root, "base": args.base, **result.facts()}
    session.show(*result.blocks())
    _annotate(result, args)
    if result.findings or result.acceptance_changes:
        raise _negative(result)
    session.say("no unapproved acceptance changes" if args.acceptance_only else "no findings")
