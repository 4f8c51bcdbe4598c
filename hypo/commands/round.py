"""Open the next round, on H or on the top pending hypothesis, and print the briefing: every status, why the top
three lead, and what the last round changed. The round then waits for `git hypo decide go`, unless the topic is
autonomous. A command after `--` is kept as the round's probe. With a round open, this shows where it stands and
exits 3.

With a claim in place of H, it first adds that hypothesis, with the command as its probe. A claim that the board has
already stands for that hypothesis. What looks like an id is never taken for a claim.

In a solo topic it does the whole diagnosis: it probes, concludes, runs the probe again, logs and commits. It prints
no board. If the hypothesis is true it stops in repair; if false it reranks, in the same commit. After a broken probe
(exit 1), the same command continues the open round. After `git hypo probe` in an open round, it concludes from that
run, unless the worktree or the framing has changed since. When rounds have stopped, a claim with its command goes on
without `git hypo decide continue`, and is logged as that decision; no other form does.

Agents:
`--agents` runs each hand-off as a fresh process, one at a time, from wherever the topic stands. The commands are
the git config values `hypo.orchestrator`, `hypo.diagnostician` and `hypo.reviewer`, never those of a committed file.
Each runs under bash in the topic's worktree, with its brief on stdin, and with `HYPO_ACTOR` and `HYPO_TOPIC` set.
The ledger says whether the step happened, whatever the process prints or exits with.

It stops with a briefing, and exits 0, at a user gate, when the topic is closed, and after `--rounds`. It stops and
exits 1 after a hand-off that records nothing, times out or takes another role's step; when a reviewer or an
orchestrator has edited the source; and after three reworks or three unfinished hand-offs in a row. Started at a
gate, it exits 3. After any stop, and after Ctrl-C, the same command resumes.

Examples:
    git hypo round H2 -m "cheapest to refute"

    # Solo: a new hypothesis, one from the board, or the whole board until something is confirmed.
    git hypo round "the first price is skipped" -- pytest -k first_price
    git hypo round H2 -- pytest -k first_price
    while git hypo round; do :; done

    # Agents. Tried with Claude Code 2.1.358 and Codex 0.177.4, and a scripted model.
    git config hypo.orchestrator "claude -p --allowedTools 'Bash(git hypo:*)'"
    git config hypo.diagnostician "codex exec --sandbox workspace-write -"
    git hypo round --agents --rounds 3 --timeout 1200
"""

from argparse import Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import Refused, UsageError
from libhypo.loop.board import open_round
from libhypo.loop.claims import open_claim
from libhypo.protocol.guide import NEW_ROUND
from libhypo.protocol.ids import is_claim
from libhypo.topic.topic import Topic
from libhypo.views.status import status_page

_SHOWS_STATUS = ("one-round-at-a-time", "checkpoint", "cost-gate", "escalation")


def configure(parser: Parser) -> None:
    parser.add_argument("hypothesis", nargs="?", metavar="H|CLAIM", help="the hypothesis to test, or a new one")
    arguments.add_text(parser, "WHY", "why this one, now")
    arguments.add_check(parser)
    parser.add_argument("--agents", action="store_true", help="hand each step to an agent; --timeout is then for each")
    parser.add_argument("--rounds", type=int, metavar="N", help="with --agents: stop after N rounds (default 10)")


def _test_claim(topic: Topic, args: Namespace, why: str) -> None:
    if not (check := arguments.check(topic, args)):
        raise UsageError(
            "bad-id",
            f"{args.hypothesis!r} is not a hypothesis id, and as a claim it needs a probe",
            f"{NEW_ROUND}\nor see the ids: git hypo board",
        )
    if topic.state.solo:
        from libhypo.loop.solo import solo_claim

        solo_claim(topic, args.hypothesis, check, why, args.jobs)
    else:
        open_claim(topic, args.hypothesis, why, check)


def run(args: Namespace, session: Session) -> None:
    if args.agents or args.rounds is not None:
        from hypo.driving import run_agents

        run_agents(args, session)
        return
    topic, why = session.topic, arguments.text(args)
    try:
        if args.hypothesis and is_claim(args.hypothesis):
            _test_claim(topic, args, why)
        elif topic.state.solo:
            from libhypo.loop.solo import solo_round

            solo_round(topic, args.hypothesis, why, lambda stored: arguments.check(topic, args, stored), args.jobs)
        else:
            open_round(topic, args.hypothesis, why, arguments.check(topic, args) if args.command else None)
    except Refused as refusal:
        if refusal.code in _SHOWS_STATUS and not session.narrator.events:
            session.show(*status_page(topic.state))
        raise
