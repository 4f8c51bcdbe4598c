"""Word a commit's message when the commit is made, by the settings and the habits of the repository."""

import os
import re
import textwrap
from typing import TypedDict

from libhypo.ledger import files
from libhypo.topic.draft import PendingCommit
from libhypo.topic.topic import Topic
from libhypo.views.document import one_line
from libhypo.views.labels import labels_of

WIDTH = 72
_DEFAULT = "hypo-driven-ps({kind}): {summary}"
_CONVENTIONAL = r"(build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test)(\([^()]+\))?!?: "
_TYPES = {"fix": "fix", "unit": "chore", "wip": "chore", "check": "test"}  # the rest change only the record
_LINTER_FILES = r"\.commitlintrc.*|commitlint\.config\..*|\.?cz\.(?:toml|json|ya?ml)|cog\.toml|committed\.toml"
_LINTERS = rb'"commitlint"\s*:|@commitlint/|conventional-pre-commit|commitizen|commitlint-pre-commit|title-conventional'


class Wording(TypedDict, total=False):
    """What the user has asked of one topic's commits. It wins over .hypo.toml."""

    signoff: bool
    ticket: str


def wording(topic: Topic) -> Wording:
    found: Wording = topic.journal.load("wording") or Wording()
    return Wording(signoff=topic.config.signoff, ticket=topic.config.ticket) | found


def set_wording(topic: Topic, change: Wording) -> None:
    if change:
        topic.journal.save("wording", (topic.journal.load("wording") or {}) | change)


def _is_conventional(topic: Topic) -> bool:
    """Whether a linter of Conventional Commits is set up, or most of the recent commits follow them."""
    if any(re.fullmatch(_LINTER_FILES, name) for name in os.listdir(topic.root)) or files.mentions(
        topic.root, ("package.json", "pyproject.toml", ".pre-commit-config.yaml", ".gitlint"), _LINTERS
    ):
        return True
    walk = ("rev-list", "-30", "--no-merges", "--no-commit-header", "--invert-grep", "--grep=^Hypo-Event: ")
    subjects = (topic.checkout.exact.ask(*walk, "--format=%s", "HEAD", "--") or "").splitlines()
    return 2 * sum(bool(re.match(_CONVENTIONAL, subject)) for subject in subjects) > len(subjects)


def _shortened(subject: str, kept: int) -> str:
    """Cut a subject to the usual width, between words if it can, but never within its first `kept` characters."""
    if len(subject) <= max(WIDTH, kept):
        return subject
    end = max(WIDTH - 1, kept + 20)
    return subject[: space if (space := subject.rfind(" ", kept + 10, end + 1)) > 0 else end].rstrip(" ,;:.") + "…"


def _lower_case(text: str) -> str:
    """Begin a subject as commitlint wants it. A name or an acronym keeps its capitals, in backticks."""
    first, space, rest = text.partition(" ")
    if not first[:1].isupper():
        return text
    return (first.lower() if first[1:] == first[1:].lower() else f"`{first}`") + space + rest


def _subject(topic: Topic, job: PendingCommit, ticket: str) -> tuple[str, str]:
    """Return the subject, and the usual one where that has lost its place."""
    headline = one_line(topic.redactor.output(job.get("headline", "")).strip().partition("\n")[0], 200).rstrip(". 。")
    template, kind = topic.config.subject, job["kind"]
    if template or not _is_conventional(topic):
        template = template or _DEFAULT
        if ticket and "{ticket}" not in template:
            template = "{ticket} " + template
        summary = labels_of(topic.state).colon.join(filter(None, (job["summary"], headline)))
        fields = {"kind": kind, "summary": summary, "topic": topic.name, "ticket": ticket}
        subject = " ".join(re.sub(r"\{(\w+)\}", lambda match: fields[match[1]], template).split())
        return _shortened(subject, len(subject) - len(headline)) if subject.endswith(headline) else subject, ""
    own = re.match(_CONVENTIONAL, headline)
    lead = (own[0] if own else _TYPES.get(kind, "docs") + ": ") + (f"[{ticket.strip('[]:')}] " if ticket else "")
    text = _lower_case(headline[own.end() if own else 0 :]) or f"hypo-driven-ps({kind}) {job['summary']}"
    subject = _shortened(lead + text, len(lead))
    return subject, _DEFAULT.format(kind=kind, summary=job["summary"]) if headline or subject != lead + text else ""


def trailer(topic: Topic, job: PendingCommit) -> str:
    return f"Hypo-Event: {topic.state.start.id if job.get('source_only') else job['event']}"


def message(topic: Topic, job: PendingCommit) -> str:
    if "reworded" in job:
        return f"{job['reworded'].strip()}\n\n{trailer(topic, job)}\n"
    subject, usual = _subject(topic, job, wording(topic)["ticket"])
    # Quoted, users' words cannot pass for a trailer or for the start of a patch.
    body = "\n".join(
        textwrap.fill(
            one_line(topic.redactor.output(text), 1000),
            WIDTH,
            initial_indent="> ",
            subsequent_indent="> ",
            break_on_hyphens=False,
        )
        for text in (usual, *job["body"])
        if text.strip()
    )
    return "\n\n".join(filter(None, (subject, body, trailer(topic, job)))) + "\n"
