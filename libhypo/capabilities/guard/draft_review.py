"""A first REVIEW.md: the paths that look like acceptance surfaces, and the questions that only the owner can answer."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from libhypo.capabilities.guard.contents import on_disk
from libhypo.capabilities.guard.review_file import (
    MATTERS,
    NO_CANDIDATE,
    SENSITIVE,
    SKIP,
    SURFACES,
    UNWRITTEN,
    read_review,
)
from libhypo.capabilities.guard.surfaces import FOLDERS, is_record
from libhypo.git.checkout import Checkout
from libhypo.git.runner import split
from libhypo.source.path_kinds import is_junk

_MAX_LISTED = 30
_SURFACE_FOLDERS = FOLDERS | {"e2e", "conformance", "goldens", "snapshots", "__snapshots__", "baselines", "expected"}
_SURFACE_FILES = re.compile(r"\.(?:golden|snap|feature|approved\.\w+)$")
_TESTS = frozenset({"test", "tests", "spec", "specs", "__tests__", "fixtures", "testdata", "integration"})
_SENSITIVE = frozenset({"auth", "security", "crypto", "migrations", "payment", "payments", "billing", "workflows"})


def _folder(path: str, names: frozenset[str]) -> str | None:
    parts = path.split("/")[:-1]
    for index, part in enumerate(parts):
        if part.lower() in names:
            return "/".join(parts[: index + 1]) + "/"
    return None


def _quoted(glob: str) -> str:
    """Return a code span that reads back as a glob for this path, whatever its name holds."""
    return "`" + "".join(char if char.isprintable() and char not in "`\\" else "?" for char in glob) + "`"


def _bullets(counts: Counter[str]) -> Iterator[str]:
    return (f"- {_quoted(glob)} ({n} file{'s' if n != 1 else ''})" for glob, n in sorted(counts.items()))


def _questions(surfaces: Counter[str], tests: Counter[str]) -> list[str]:
    questions = [
        "Which of the surfaces above define done, so that a change to them needs your approval? Delete the others."
        if surfaces
        else "Which tests, expected outputs or graders define done, so that a change to them needs your approval?"
    ]
    if tests:
        unfrozen = ", ".join(map(_quoted, sorted(tests)[:_MAX_LISTED]))
        questions.append(f"Are any of the tests in {unfrozen} acceptance tests? As drafted, they may change freely.")
    return [
        *questions,
        "Does a script, a threshold or a CI job elsewhere decide what passes?",
        "Where would a mistake cost the most: money, data, access?",
        "What must a review here never miss, and what should it leave alone?",
    ]


def draft_review(checkout: Checkout) -> dict[str, Any]:
    """Return the `draft` text, its `candidates` and `questions`. Surfaces that REVIEW.md lists already are kept."""
    listed = split(checkout.exact("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate"))
    surfaces: Counter[str] = Counter()
    tests: Counter[str] = Counter()
    sensitive: Counter[str] = Counter()
    for path in (path for path in listed if not (is_record(path) or is_junk(path))):
        suffix = _SURFACE_FILES.search(path)
        if glob := _folder(path, _SURFACE_FOLDERS) or (suffix and "**/*" + suffix[0]):
            surfaces[glob] += 1
        elif glob := _folder(path, _TESTS):
            tests[glob] += 1
        elif glob := _folder(path, _SENSITIVE):
            sensitive[glob] += 1
    kept = [glob for glob in read_review(on_disk(checkout)).globs(SURFACES) or () if glob not in surfaces]
    questions = _questions(surfaces, tests)
    sections = {
        SURFACES: [*(f"- {_quoted(glob)} (listed already)" for glob in kept), *_bullets(surfaces)]
        or ["No candidate was found. While this section lists nothing, only this file is frozen."],
        SENSITIVE: list(_bullets(sensitive)) or [NO_CANDIDATE],
        MATTERS: [UNWRITTEN],
        SKIP: [UNWRITTEN],
        "Questions for the owner": [f"{number}. {text}" for number, text in enumerate(questions, 1)],
    }
    text = "# Review\n\nA draft, made from the names of files. Answer the questions at the end, then delete them.\n"
    return {
        "draft": text + "".join(f"\n## {name}\n\n" + "\n".join(lines) + "\n" for name, lines in sections.items()),
        "candidates": [*kept, *sorted(surfaces)],
        "questions": questions,
    }
