"""Print a completion report for a pull request, as Markdown, from recorded facts only: the root cause, the fix and each
check before and after (Works), No regression, Risk, Undo, what was ruled out, and a Mermaid picture of the hypotheses.
Each command appears once, as it ran. A prediction stands beside what happened. It runs nothing, records nothing, and
exits 0 whatever the status. A second model's review of the trail, if there is one, ends it.

`--postmortem` prints a summary, the impact, a timeline of the failure and the findings, the root cause and the
guardrails, and marks with TODO what a person must still write. `--review` prints the reviewers' findings, counts first.

The review has a status of its own: FAIL with a reproduced finding that the base lacks, or an unapproved edit to an
acceptance surface; PASS only if someone has reviewed exactly this change, and nothing is left in doubt; else
INCOMPLETE. With `--base` it is that of the branch that is checked out, and needs no topic. `--allow` is then the user's
approval of an edit to a surface, as for `git hypo scan`.

Status:
PASS:: Closed as solved. In clean checkouts, the checks are green on the branch, also by the old tests, and fail
  without the work. The suite, if one is set, shows no regression, and no reproduced finding is open. It covers the tree
  that the report names; `movedOn` in the JSON lists the paths that the branch has changed since.
FAIL:: Unsolved, and a confirmed cause's fix has failed three times, or a unit's last try failed; or the problem
  showed again after a fix.
BLOCKED:: It waits on something outside: the user's decision, a deferred fix, a measurement that cannot be made now,
  or a cause that is only mitigated.
NO_GO:: The evidence refutes the direction: every hypothesis that is not moot is ruled out, and every unit is dropped,
  one at least after a failed try.
INCOMPLETE:: All else: under way, not closed, abandoned early, or solved with a doubt that PASS does not allow.

Examples:
    git hypo report | gh pr create --title "Sum every price" --body-file -
    git hypo report --postmortem > postmortem.md
    git hypo report --review --base origin/main
    test "$(git hypo report --json | jq -r .status)" = PASS
"""

from argparse import Namespace
from typing import Any

from hypo import arguments
from hypo.parser import Parser
from hypo.process import write
from hypo.reviewing import add_base, open_work
from hypo.session import Session
from libhypo.errors import UsageError
from libhypo.topic.topic import Topic
from libhypo.views.labels import Labels
from libhypo.views.markdown import markdown
from libhypo.views.plain import escape_ci_commands, flat


def configure(parser: Parser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--postmortem", action="store_true", help="draft a postmortem instead")
    group.add_argument("--review", action="store_true", help="report the reviewers' findings instead")
    add_base(parser)
    arguments.add_paths(parser, "--allow", "with --base: the user approves of the edit to this acceptance surface")


def _document(topic: Topic, is_postmortem: bool) -> tuple[str, dict[str, Any]]:
    from libhypo.capabilities.trail.attention import attention_blocks, attention_of
    from libhypo.reports.completion import completion_report, status_of, status_reason
    from libhypo.reports.postmortem import TO_WRITE, postmortem
    from libhypo.reports.proof import vouched_for

    state, found, vouched = topic.state, status_of(topic), vouched_for(topic)
    blocks = [*(postmortem if is_postmortem else completion_report)(topic), *attention_blocks(topic)]
    return escape_ci_commands(markdown(blocks, topic.folder + "/")), {
        "status": found.status,
        "reason": flat(status_reason(found, Labels())),
        "state": state.standing,
        "prediction": state.framing.get("predict"),
        "hypotheses": [{"id": h.id, "claim": h.claim, "status": h.status} for h in state.ranked()],
        "tree": vouched and vouched.tree,
        "movedOn": vouched.moved if vouched else [],
        "attention": attention_of(topic),
        **({"toWrite": TO_WRITE} if is_postmortem else {}),
    }


def run(args: Namespace, session: Session) -> None:
    session.shows_next = False
    if args.base is not None and not args.review:
        raise UsageError("usage", "--base goes with --review", "git hypo report --review --base REF")
    if args.allow and args.base is None:
        raise UsageError("usage", "--allow goes with --review --base REF", "in a topic: git hypo decide accept PATH")
    if args.review:
        from libhypo.capabilities.guard.review_report import review_report

        with open_work(args, session, args.allow) as work:
            text, facts = review_report(work)
    else:
        text, facts = _document(session.topic, args.postmortem)
    session.data = {"topic": session.opened and session.opened.name, **facts, "text": text}
    if not args.json:
        write(text)
