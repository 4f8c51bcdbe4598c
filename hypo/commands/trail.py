"""Keep a decision trail: a tab-separated file with the columns ts, phase, decision, why, evidence and result. Rows
are only ever added, and are numbered from 1. It needs no topic.

The file is `decisions.tsv` at the root, or the one that `--task` or `--file` names; git-hypo does not commit it.
Inside a topic it is `<topic>-decisions.tsv`, which is committed with the next node. A worktree with no topic and no
`decisions.tsv` of its own uses the only open topic, as other verbs do.

add PHASE DECISION WHY EVIDENCE RESULT:: Append a row, and stamp the time. EVIDENCE is a comma-separated list of
  commits, files, `file:line`, runs, commands, pull requests and URLs. Line breaks and tabs become spaces, secrets
  are redacted, and a cell that a spreadsheet could compute gains an apostrophe. Parallel writers are safe.
show:: Print the rows, with superseded ones marked, and the latest review. This is the default.
audit:: Exit 1, and name each live row whose evidence does not resolve, lies in a temporary folder or is only prose,
  or whose time is out of order or in the future. A commit that no branch or tag leads to does not resolve, nor does
  a file or a line that no commit ever had. What cannot be looked up is "not checked", and is no fault: a pull
  request, a URL, a test's name, or a file that is ignored, deleted since or outside the worktree.
brief:: Print what a model of another family needs for a second review. It takes the options of `audit`.
attention:: Record that review, as rows. `show` and `git hypo report` then end with it. The model may not be of the
  family that the author declared, by `--as`, HYPO_ACTOR or `--author`.

With `--transcript`, a row that cites a command or claims a pass is held against the last such run before the row's
time. It is supported only by a recorded exit status that is the command's own. It is contradicted by the opposite
status, by a runner's summary of failures, or by another count of passes. All else is unknown, which fails the audit
only if the row's one evidence is a command that is not in the transcript. Subagents' transcripts are read too.

A trail is UTF-8, of up to 64 MiB. A byte order mark, CRLF, a spreadsheet's quotes, blank rows and extra or moved
columns make no difference.

Examples:
    git hypo trail add migrate 'Keep the old column' 'the export reads it' src/export.py:41 kept
    git hypo trail add migrate 'Drop it' 'the export is gone' 'commit 3a9f1c2' dropped --supersedes 1
    git hypo trail audit --base main --transcript session.jsonl
    git hypo trail attention --model gpt-5 --flag '2:no backup is mentioned'
"""

from __future__ import annotations

import os
from argparse import Namespace
from functools import cache, partial

from hypo.parser import Parser
from hypo.session import Session
from libhypo.capabilities.trail.locate import Trail, find_trail
from libhypo.capabilities.trail.store import ADD, append, read_rows
from libhypo.errors import Negative, UsageError
from libhypo.topic.capability import DecisionRow
from libhypo.views.labels import ENGLISH, labels_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from libhypo.topic.topic import Topic


def configure(parser: Parser) -> None:
    parser.takes_dashed = True
    parser.add_argument("action", nargs="?", default="show", choices=_ACTIONS, help="what to do")
    parser.add_argument("cells", nargs="*", metavar="CELL", help="for add: PHASE DECISION WHY EVIDENCE RESULT")
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--task", metavar="NAME", help="use .audit/NAME.tsv at the root")
    group.add_argument("--file", metavar="FILE", help="use this file")
    parser.add_argument("--supersedes", action="append", metavar="ROW", help="add: the row that this one replaces")
    parser.add_argument("--base", metavar="REF", help="audit: also list the commits since REF that no row mentions")
    parser.add_argument(
        "--transcript", action="append", metavar="FILE", help="audit: check claims against a Claude Code or Codex log"
    )
    parser.add_argument("--append", action="store_true", default=None, help="audit: add the correcting rows")
    parser.add_argument("--model", metavar="NAME", help="attention: the model that reviewed the trail")
    parser.add_argument("--flag", action="append", metavar="ROW:TEXT", help="attention: what the user should look at")
    parser.add_argument("--author", metavar="NAME", help="the model that wrote the trail; the default is who acts")


def _command_for(args: Namespace, action: str, placeholders: str) -> str:
    """Return the command for another action on the same trail."""
    from shlex import quote

    named = [f"--{name} {quote(value)}" for name in ("file", "task", "topic") if (value := getattr(args, name))]
    return " ".join(["git hypo trail", action, *named, placeholders])


def _actor(args: Namespace) -> str:
    return " ".join((args.author or args.actor or os.environ.get("HYPO_ACTOR", "")).split())


def _topic(trail: Trail, session: Session) -> Topic | None:
    from libhypo.topic.topic import open_topic

    location = trail.location
    return location and session.use(open_topic(location.worktree.root, location.dated, session.args.actor))


def _append(trail: Trail, entries: list[DecisionRow], session: Session) -> list[dict[str, str]]:
    """A closed topic has no next commit, so its rows are committed at once."""
    rows = append(trail.file(is_reading=False), entries, trail.redactor())
    if trail.location and not trail.location.is_open() and (topic := _topic(trail, session)):
        from libhypo.loop.maintenance import finish_commits

        finish_commits(topic)
    return rows


def _authors(trail: Trail, args: Namespace, session: Session) -> list[str]:
    """Whoever acts now may be the reviewer, and so counts only where no author is known."""
    from libhypo.capabilities.trail.attention import topic_authors
    from libhypo.capabilities.trail.authors import noted_authors

    topic = _topic(trail, session)
    known = [*noted_authors(trail), *(topic_authors(topic.state) if topic else ()), (args.author or "").strip()]
    return list(dict.fromkeys(filter(None, known if any(known) else [_actor(args)])))


def _add(trail: Trail, args: Namespace, session: Session) -> None:
    entry = DecisionRow(*args.cells)
    if not entry.decision.strip():
        raise UsageError("no-text", "a row has to say what was decided", ADD)
    if args.supersedes:
        from libhypo.capabilities.trail.references import row_by_number, superseding

        entry = superseding(entry, [row_by_number(read_rows(trail.file()), typed) for typed in args.supersedes])
    (row,) = _append(trail, [entry], session)
    if author := _actor(args):
        from libhypo.capabilities.trail.authors import note_author

        note_author(trail, author)
    session.data["added"] = row
    session.say(session.tr("added to {path} at {time}", path=trail.name, time=row["ts"]))


def _show(trail: Trail, args: Namespace, session: Session) -> None:
    from libhypo.capabilities.trail.attention import is_review, latest_attention, section
    from libhypo.capabilities.trail.listing import row_facts, rows_table
    from libhypo.capabilities.trail.references import Rows

    rows = Rows(trail.file())
    decisions, attention = [row for row in rows.all if not is_review(row)], latest_attention(rows)
    if args.json:
        session.data["rows"] = [row_facts(rows, row) for row in decisions]
        session.data["attention"] = attention and attention.facts()
    elif decisions:
        session.show(rows_table(rows, decisions, session.tr), *section(attention, session.tr))
    else:
        session.say(session.tr("{path} has no rows yet; add one: ", path=trail.name), ADD)


def _audit(trail: Trail, args: Namespace, session: Session) -> None:
    from hypo.annotations import annotate
    from libhypo.capabilities.trail.audit import audit, corrections
    from libhypo.capabilities.trail.references import Rows
    from libhypo.capabilities.trail.views import audit_blocks, audit_facts, summary

    found = audit(trail, Rows(trail.file()), args.base, args.transcript or ())
    session.data |= audit_facts(found)
    session.show(*audit_blocks(found, trail.name, session.tr))
    mark = partial(annotate, args.json, trail.from_root or trail.name, title="git hypo trail audit")
    for row, reasons in found.faults.items():
        mark(row.line, message="; ".join(reasons))
    for commit in found.unmentioned:
        mark(0, message=f"no row mentions {commit.kind} {commit.id[:12]}: {commit.subject}")
    if not found.faults and not found.unmentioned:
        return session.say(summary(found, session.tr))
    cells = "PHASE DECISION WHY EVIDENCE RESULT" + (" --supersedes ROW" if found.faults else "")
    hints = [f"give the true evidence: {_command_for(args, 'add', cells)}"]
    if args.append:
        session.data["appended"] = added = _append(trail, corrections(found), session)
        session.say(session.tr("correcting rows added to {path}: {n}", path=trail.name, n=len(added)))
    else:
        hints.append("or put the findings on record as they are: run the audit again with --append")
    raise Negative("audit-failed", summary(found, ENGLISH if args.json else session.tr), "\n".join(hints))


def _brief(trail: Trail, args: Namespace, session: Session) -> None:
    from libhypo.capabilities.trail.audit import audit
    from libhypo.capabilities.trail.references import Rows
    from libhypo.capabilities.trail.views import brief
    from libhypo.views.plain import plain

    rows, authors = Rows(trail.file()), _authors(trail, args, session)
    found = audit(trail, rows, args.base, args.transcript or ())
    pointers = [f"the trail: {trail.file()}", *(f"the transcript: {path}" for path in args.transcript or ())]
    if args.base:
        pointers.append(f"the changes: git log -p {args.base}..HEAD")
    if trail.location:
        pointers.append(f"the topic's own steps: git hypo log --tsv -t {trail.location.dated}")
    record = _command_for(args, "attention", "--model NAME [--flag ROW:TEXT]…")
    blocks = brief(trail.name, rows, found, authors, pointers, record)
    session.data |= {"authors": authors, "brief": plain(blocks)}
    session.show(*blocks)


def _attention(trail: Trail, args: Namespace, session: Session) -> None:
    from libhypo.capabilities.trail.attention import latest_attention, review_entries, section
    from libhypo.capabilities.trail.references import Rows

    entries = review_entries(Rows(trail.file()), args.model or "", args.flag or (), _authors(trail, args, session))
    _append(trail, entries, session)
    attention = latest_attention(Rows(trail.file()))
    session.data["attention"] = attention and attention.facts()
    session.show(*section(attention, session.tr))


# action: its function, and the options that only some actions have
_ACTIONS = {
    "add": (_add, {"supersedes", "author"}),
    "show": (_show, set()),
    "audit": (_audit, {"base", "transcript", "append"}),
    "brief": (_brief, {"base", "transcript", "author"}),
    "attention": (_attention, {"model", "flag", "author"}),
}


def run(args: Namespace, session: Session) -> None:
    action, options = _ACTIONS[args.action]
    for name in sorted({name for _, names in _ACTIONS.values() for name in names} - options):
        if getattr(args, name) is not None:
            raise UsageError("usage", f"trail {args.action} has no option --{name}", "git hypo help trail")
    if args.action != "add" and args.cells:
        raise UsageError("usage", f"unrecognized arguments: {' '.join(args.cells)}", "name a trail with --file FILE")
    if args.action == "add" and len(args.cells) != len(DecisionRow._fields):
        odd = next((f"; {cell} is no option" for cell in args.cells if cell.startswith("--") and " " not in cell), "")
        raise UsageError("usage", f"a row has five cells, not {len(args.cells)}{odd}", f"quote each one: {ADD}")
    trail = find_trail(args.file, args.task, args.topic, is_reading=args.action != "add")
    session.shows_next, session.data = False, {"file": trail.path}
    if location := trail.location:
        session.output.labels = cache(lambda: labels_of(location.history().state()))
    action(trail, args, session)
