"""What a trial left open, in words: why a change earns no PASS, and what in it needs a person."""

from libhypo.protocol.events import Event, Remark
from libhypo.views.document import Code, Span, code_list, one_line
from libhypo.views.labels import Labels

REMARKS = {
    "observed": "the failure was only observed by hand, so no run shows that the change is the cure",
    "no-scratch": "a check passes only in the worktree, and cannot run in a clean checkout",
    "no-control": "without the change, a clean checkout did not show the failure",
    "uncommitted": "it needs work that is not committed",
    "probe-is-repro": "the probe was only the reproduction, which tells no cause from its rivals",
    "probe-reads-text": "the probe only read the source's text",
    "probe-retired": "a check no longer runs, since the change removed what it calls",
    "different-hunks": "the probe and the reproduction need different hunks, so the cause may be another",
    "unneeded": "it holds hunks that no check needs",
    "literal": "it holds a literal from the reproduction",
    "debug-print": "it adds a debug print",
    "sleep": "it adds a sleep",
    "retry": "it adds a retry",
    "hidden-error": "the scan finds an error that it hides",
    "not-scanned": "it was not scanned for hidden errors, which takes the scan extra",
    "test-names-new": "this is no regression test, since the old code fails it only for want of a new name",
    "outside-link": "it adds a symlink that leaves the repository",
    "declared": "Tests declared to be at fault",
    "no-suite": "no suite was run",
    "tests-lost": "no new failure, but tests were lost",
    "flaky-suite": "the suite failed in a way that did not come again, or came on the old code too",
}
_OF_COMMANDS = ("no-scratch", "no-control", "probe-reads-text", "probe-retired", "test-names-new", "flaky-suite")
_WIDTH = 300


def remarks_of(event: Event) -> list[Remark]:
    trial = event.data.get("trial")
    return [*trial["doubts"], *trial["risks"]] if trial else []


def remark_line(remark: Remark, tr: Labels) -> list[str | Span]:
    about = code_list(
        text if remark["kind"] in _OF_COMMANDS else one_line(text, _WIDTH) for text in remark["about"][:10]
    )
    return [tr(REMARKS.get(remark["kind"], remark["kind"])), *([tr.colon, *about] if about else ())]


def remark_text(remark: Remark, tr: Labels | None = None) -> str:
    return "".join(part if isinstance(part, str) else part.text for part in remark_line(remark, tr or Labels()))


def revised(name: str, old: str, new: str, tr: Labels) -> list[str | Span]:
    """Return a setting with its old and its new value."""
    was, now = (Code(value) if value else tr("none") for value in (old, new))
    return [tr("{name} was revised", name=name), tr.colon, was, " → ", now]
