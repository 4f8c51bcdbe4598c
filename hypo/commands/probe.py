"""Run and record a command, or the stored probe. A probe is a test that fails while the suspected defect is there.
During diagnosis it counts towards the verdict; at any other time it is triage. In a solo round, `git hypo round` then
concludes from it.

The outcome is `red`, `green` or `broken`. Red is a failed assertion or test, a silent exit 1, the failure that
the baseline recorded, or whatever matches `--expect`. A run is broken when it cannot start, times out, is killed,
fails in set-up, has a typo of its own, is denied by a sandbox, runs no test, replays a cached result, or fails in
any other way. A broken run exits 1 and proves nothing. To chase a hang,
a crash or an import error, name it: `--expect timeout`, `--expect SIGSEGV`, `--expect ImportError`.

If a probe is green on source that was edited since the start, it also runs without those edits. Red there confirms
the hypothesis, and the edits become the attempt.

After a diagnosis, a red stands until the content changes. The user may take one back with `--withdraw`, as after an
outage, and the report shows the reason.

Each run gets `HYPO_RUN` and a recorded `HYPO_SEED`. On a flaky topic a probe is repeated until green means
something. Output is redacted before it is stored. Keep probe code in the topic's probes folder, which
`git hypo path --probes` prints.

Examples:
    git hypo probe -- pytest tests/test_cart.py -k single
    git hypo probe --expect KeyError -- python "$(git hypo path --probes)/lookup.py"
    git hypo probe --metric 'took ([0-9.]+) ms' --above 200 -- ./bench.sh
    git hypo probe --observed red --proof overlap.png
    git hypo probe --withdraw 3fa85f64 -m "it tested the wrong endpoint"
"""

from argparse import Namespace

from hypo import arguments
from hypo.parser import Parser
from hypo.session import Session
from libhypo.errors import UsageError
from libhypo.evidence.broken import broken
from libhypo.loop import diagnosis


def configure(parser: Parser) -> None:
    arguments.add_check(parser)
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--observed", type=str.lower, choices=("red", "green"), help="record what you saw, with --proof")
    group.add_argument("--withdraw", metavar="RUN", help="take that run's probe, or that red, out of the evidence")
    parser.add_argument("--proof", action="extend", nargs="+", metavar="FILE", help="what shows the observation")
    arguments.add_text(parser, "WHY", "why the probe is withdrawn")


def run(args: Namespace, session: Session) -> None:
    topic = session.topic
    if ((args.observed or args.withdraw) and args.command) or (args.proof and not args.observed):
        raise UsageError("usage", "give a command, or --observed with --proof, or --withdraw", "git hypo probe -h")
    if args.withdraw:
        diagnosis.withdraw(topic, args.withdraw, arguments.text(args, "why the probe does not count"))
        return
    if args.observed:
        event = diagnosis.observe(topic, args.observed, args.proof or ())
    elif check := arguments.check(topic, args, None if args.command else diagnosis.stored_probe(topic.state)):
        event = diagnosis.probe(topic, check, args.jobs)
    else:
        raise UsageError("no-probe", "no command is given, and no probe is stored", "git hypo probe -- COMMAND")
    session.data |= {"outcome": event.data["outcome"], "id": event.id[:8], "run": event.data}
    if event.data["outcome"] == "broken":
        raise broken(topic, event)
