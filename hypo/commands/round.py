"""Open the next round, on H or on the top pending hypothesis, and print the briefing: every status, why the top
three lead, and what the last round changed. The round then waits for `git hypo decide go`, unless the topic is
autonomous. A command after `--` is kept as the round's probe. With a round open, this shows where it stands and
exits 3.

In a solo topic it does the whole diagnosis: it probes, concludes, runs the probe again, logs and commits. If the
hypothesis is true it stops in repair; if false it reranks. After a broken probe (exit 1), the same command
continues the open round.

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

    # Solo: one hypothesis, or the whole board until something is confirmed.
    git hypo round H2 -- pytest -k first_price
    while git hypo round; do :; done

    # Agents. These two client settings are untried.
    git config hypo.orchestrator "claude -p --allowedTools 'Bash(git hypo:*)'"
    git config hypo.diagnostician "codex exec --sandbox workspace-write -"
    git hypo round --agents --rounds 3 --timeout 1200
"""

from argparse import Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import Refused
from libhypo.loop.board import open_round
from libhypo.views.status import status_page

_SHOWS_STATUS = ("one-round-at-a-time", "checkpoint", "cost-gate", "escalation")


def configure(parser: Parser) -> None:
    parser.add_argument("hypothesis", nargs="?", metavar="H", help="the hypothesis to test")
    arguments.add_text(parser, "WHY", "why this one, now")
    arguments.add_check(parser)
    parser.add_argument("--agents", action="store_true", help="hand each step to an agent; --timeout is then for each")
    parser.add_argument("--rounds", type=int, metavar="N", help="with --agents: stop after N rounds (default 10)")


def run(args: Namespace, session: Session) -> None:
    if args.agents or args.rounds is not None:
        from hypo.driving import run_agents

        run_agents(args, session)
        return
    topic, why = session.topic, arguments.text(args)
    try:
        if topic.state.solo:
            from libhypo.loop.solo import solo_round

            solo_round(topic, args.hypothesis, why, lambda stored: arguments.check(topic, args, stored), args.jobs)
        else:
            open_round(topic, args.hypothesis, why, arguments.check(topic, args) if args.command else None)
    except Refused as refusal:
        if refusal.code in _SHOWS_STATUS and not session.narrator.events:
            session.show(*status_page(topic.state))
        raise
