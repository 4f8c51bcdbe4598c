"""What a reviewer's brief says of a change: the owner's guidance, what a scan finds, and the open findings."""

from collections.abc import Callable, Iterator, Sequence

from libhypo.capabilities.guard.base import base_of_topic, rules_of
from libhypo.capabilities.guard.branch_work import BranchWork
from libhypo.capabilities.guard.gate import accept_command, unaccepted
from libhypo.capabilities.guard.result import Result
from libhypo.capabilities.guard.review_file import MATTERS, REVIEW, SENSITIVE, SKIP, ReviewFile, read_review
from libhypo.capabilities.guard.scan import missing_parser, scan
from libhypo.capabilities.guard.surfaces import Globs, sensitive_among
from libhypo.capabilities.guard.views import open_findings
from libhypo.changes.base import base_of_fix
from libhypo.errors import HypoError, first_few
from libhypo.protocol.capability import under_review
from libhypo.protocol.state import IN_REPAIR, State
from libhypo.source.model import Source
from libhypo.topic.topic import Topic
from libhypo.views.capability import Weighted
from libhypo.views.document import Block, Code, Heading, Items, Para, Text, separated
from libhypo.views.labels import Labels

_MAX_LISTED = 20


def _deeper_review(rules: ReviewFile, paths: Sequence[str]) -> list[Block]:
    if not (touched := sensitive_among(rules, paths)):
        return []
    advice = "Read those files whole, and their callers, and try hostile and boundary input on each change."
    return [Heading(2, "Deeper review"), Para(f"Sensitive paths are touched: {first_few(touched)}. {advice}")]


def _guidance(rules: ReviewFile) -> Iterator[Block]:
    for title in (MATTERS, SENSITIVE, SKIP):
        if remarks := rules.remarks(title):
            yield from (Heading(2, f"{title} (the owner's {REVIEW})"), Items(remarks))


def _scan_blocks(result: Result, state: State, standing: Callable[[str], Text]) -> list[Block]:
    """Return what a scan found, and the open findings. `standing` says of a changed surface if it is accepted."""
    items: list[Text] = []
    if missing := missing_parser():
        items.append(f"The code was not scanned: {missing.message}; {missing.details['install']}")
    for path in result.acceptance_changes:
        items.append(separated([[Code(path), ": acceptance-surface"], standing(path)], ", "))
    items += [[Code(f"{one.path}:{one.line}"), f": {one.kind}: ", Code(one.text)] for one in result.findings]
    items += [["not scanned: ", Code(path), f" ({why})"] for path, why in result.not_scanned.items()]
    if len(items) > _MAX_LISTED:
        items[_MAX_LISTED:] = [
            [f"{len(items) - _MAX_LISTED} more: ", Code(f"git hypo scan --base {result.merge_base[:12]}")]
        ]
    items += [*open_findings(state, Labels())[:_MAX_LISTED], *result.notes]
    return [Heading(2, "Scan and findings"), Items(items)] if items else []


def _topic_scan(topic: Topic) -> list[Block]:
    """Scan the fix that is under way, else all of the topic's work."""
    base = base_of_fix(topic) if topic.state.phase in IN_REPAIR else base_of_topic(topic)
    start = Source(base.commit, base.entries)
    result = scan(topic.checkout, start, acceptance_only=bool(missing_parser()), objects=topic.sources.reader)
    artifacts = topic.sources.artifacts()
    result.acceptance_changes = {path: key for path, key in result.acceptance_changes.items() if path not in artifacts}
    waiting = unaccepted(topic, result.acceptance_changes)

    def standing(path: str) -> Text:
        return ["waits for the user: ", Code(str(accept_command([path])))] if path in waiting else "accepted"

    return _scan_blocks(result, topic.state, standing)


def topic_notes(topic: Topic) -> list[Block]:
    """Return the guidance, and a scan if a change waits for the reviewer."""
    state = topic.state
    attempts = state.current.attempts if state.phase == "repair-review" else under_review(state)
    paths = [file["path"] for attempt in attempts[-1:] for file in attempt.data.get("files", ())]
    blocks: list[Block] = []
    try:
        rules = read_review(rules_of(topic))
        blocks += [*_deeper_review(rules, paths), *_guidance(rules)]
        return [*blocks, *(_topic_scan(topic) if attempts else ())]
    except HypoError as error:
        return [*blocks, Heading(2, "Scan"), Para(f"The scan could not run: {error.message}")]


def branch_notes(work: BranchWork) -> tuple[list[Weighted], str]:
    """Return the parts of a branch's brief, and its diff: sensitive paths first, and those to skip last."""
    rules, diffs, tr = read_review(work.rules), work.diff(), Labels()
    sensitive, skipped = set(sensitive_among(rules, work.paths)), Globs(rules.globs(SKIP) or ())
    order = sorted(diffs, key=lambda path: (path not in sensitive, path in skipped))
    facts: list[Text] = [
        work.target(tr)[0],
        ["The diff by itself: ", Code(f"git diff {work.base[:12]}")],
        *work.doubts(tr),
        *work.remarks(tr),
    ]
    files = (f"{path} +{diffs[path].count(chr(10) + '+')} -{diffs[path].count(chr(10) + '-')}" for path in order)
    scanned = work.scanned(acceptance_only=bool(missing_parser()))
    parts = [
        Weighted([Heading(2, "Under review"), Items(facts)], 20),
        Weighted(_deeper_review(rules, work.paths), 20),
        Weighted(list(_guidance(rules)), 8),
        Weighted(_scan_blocks(scanned, work.state, lambda _: "a finding until the user approves of it"), 8),
        Weighted([Heading(2, "Files"), Para(", ".join(files))], 4),
    ]
    return parts, "".join(diffs[path] for path in order)
