"""Print all that a fresh instance needs for the next step, by default for the role whose turn it is: the duty and its
bounds, the working language, the plan, step and attempt, the reviewer's last objection, reusable probes, earlier
learnings, the user's instructions and the exact commands. At a gate, and on a closed topic, it is the user's turn.

The reviewer gets the goal, the non-goals, the criterion, the tests, the diff and what `git hypo scan` finds in it,
and not the author's reasoning. It also has `What matters`, `Sensitive paths` and `Skip` from REVIEW.md, as that was
before the work, and asks for a deeper review where a sensitive path is touched.

With `--base`, it briefs the reviewer of the branch that is checked out, since its merge base with REF. That needs no
topic, and records nothing.

A brief has at most 4,000 bytes. What is cut is marked, and `--full` prints it. The orchestrator's brief for a
reranking carries every learning in the log on top of that.

Examples:
    git hypo brief
    git hypo brief reviewer --as reviewer --full
    git hypo brief reviewer --base origin/main
    git hypo brief --lane config-env
"""

import os
from argparse import Namespace

from hypo.parser import Parser
from hypo.reviewing import add_base, open_branch, reviewed_topic
from hypo.session import Session
from libhypo.capabilities.agents import briefs
from libhypo.capabilities.agents.capability import AGENTS
from libhypo.errors import UsageError
from libhypo.topic.topic import Topic
from libhypo.topic.turns import turn
from libhypo.views.labels import Labels
from libhypo.views.status import stage


def configure(parser: Parser) -> None:
    parser.add_argument("role", nargs="?", type=str.lower, choices=(*AGENTS, "user"), help="whose brief")
    parser.add_argument("--lane", help="in a trace: the contract of this lane's worker")
    add_base(parser)
    parser.add_argument("--full", action="store_true", help="cut nothing")


def _actor(topic: Topic, args: Namespace, role: str) -> str:
    """Return the --as that the role's commands need. Whoever asks for the next brief may be about to hand it on."""
    if topic.state.solo or role == "user":
        return ""
    ambient = os.environ.get("HYPO_ACTOR", "").strip()
    name = args.actor or ambient or role
    if name in AGENTS and not args.role:
        name = role
    if role == "reviewer":
        name = briefs.reviewer_name(topic.state, name)
    return "" if name == ambient else name


def _of_branch(args: Namespace, session: Session) -> None:
    from libhypo.capabilities.guard.notes import branch_notes

    if args.role not in (None, "reviewer") or args.lane is not None:
        raise UsageError(
            "usage", "--base briefs a branch's reviewer, and no one else", "git hypo brief reviewer --base REF"
        )
    with open_branch(args, session) as work:
        work.allow("brief")
        reader = briefs.Reader("reviewer", args.actor or "", args.topic or "")
        made = briefs.branch_brief(work.project, reader, work.option, work.change[:8], *branch_notes(work), args.full)
        target = work.target(Labels())[1] | {"change": work.change}
    session.show(*made.blocks)
    session.data = {"topic": None, "role": "reviewer", "target": target}
    session.data |= {"commands": made.commands, "cut": made.is_cut, "text": made.text}


def run(args: Namespace, session: Session) -> None:
    if args.base is not None:
        _of_branch(args, session)
        return
    topic, session.shows_next = reviewed_topic(args, session) if args.role == "reviewer" else session.topic, False
    state, acting = topic.state, turn(topic).role
    role = args.role or (acting if args.lane is None else "diagnostician")
    if args.lane is None:
        made = briefs.brief(topic, briefs.Reader(role, _actor(topic, args, role), args.topic or ""), args.full)
    elif role == "diagnostician":
        from libhypo.capabilities.trace import brief as trace

        made = briefs.lane_brief(topic, trace.lane_brief(state, args.lane), args.full)
    else:
        raise UsageError("usage", f"a lane's worker is a diagnostician, not the {role}", "git hypo brief --lane LANE")
    session.show(*made.blocks)
    step, attempt = briefs.current_attempt(state) or (None, None)
    session.data = {
        "topic": state.name,
        "role": role,
        "turn": acting,
        "round": state.last_round,
        "phase": stage(state),
        "lane": args.lane,
        "node": step,
        "attempt": attempt,
        "commands": made.commands,
        "tells": [tell.data["message"] for tell in made.tells],
        "cut": made.is_cut,
        "text": made.text,
    }
    if args.lane is None:
        briefs.mark_delivered(topic, role, made)
