"""Read the tests from the files that a run wrote: JUnit XML, and the lines of the reporters in shim/."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from libhypo.runs.capture import plain
from libhypo.runs.results import PART, Results, Test, merged

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

# Colour codes and other control characters, which runners write though XML forbids them.
_FORBIDDEN = (
    rb"(?:\x1b|&#(?:27|x1[bB]);)\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f]"
    rb"|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);|&#x0*(?:[0-8bcefBCEF]|1[0-9a-fA-F]);"
)
_PHASES = {"failed on setup": "unstarted", "collection failure": "unstarted", "failed on teardown": "teardown"}


class UnreadableReport(Exception):
    """The argument names the file, and says what is wrong with it."""


def reporters(files: Mapping[str, bytes]) -> set[str]:
    """Return the runners whose own lines are among the files."""
    return {os.path.basename(path).partition("-")[0] for path in files if path.endswith(".jsonl")}


def read_reports(files: Mapping[str, bytes], has_passed: bool) -> Results:
    tests: list[Test] = []
    has_pytest = "pytest" in reporters(files)
    for path, content in files.items():
        if path.endswith(".jsonl"):
            found = _lines(os.path.basename(path), content)
        elif has_pytest and b'<testsuite name="pytest"' in content:
            continue
        else:
            found = list(_junit(os.path.basename(path), content))
        tests += merged(found, has_passed, counts_failures=True)
    return Results(merged(tests, has_passed=False, counts_failures=True), is_told=bool(files))


def _lines(file: str, content: bytes) -> list[Test]:
    try:
        return [
            Test(" ".join(name.split()), state, plain(detail.encode(errors="replace")))
            for name, state, detail in map(json.loads, content.split(b"\n")[:-1])
        ]
    except (ValueError, TypeError, AttributeError) as error:
        raise UnreadableReport(f"the report {file} cannot be read: {error}") from None


def _tag(node: "Element") -> str:
    return node.tag.rpartition("}")[2]


def _junit(file: str, content: bytes) -> Iterator[Test]:
    from io import BytesIO
    from xml.etree import ElementTree

    if not content.startswith((b"\xff\xfe", b"\xfe\xff")):  # UTF-16 is full of zero bytes
        content = re.sub(_FORBIDDEN, b"", content).removeprefix(b"\xef\xbb\xbf").lstrip()
    try:
        for _, node in ElementTree.iterparse(BytesIO(content)):
            if _tag(node) == "testcase":
                yield from _testcase(node)
                node.clear()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise UnreadableReport(f"the JUnit report {file} is not valid XML: {error}") from None
    if not _tag(node).startswith("test") and b"<testcase" not in content:
        raise UnreadableReport(f"the report {file} is not JUnit XML: it holds <{_tag(node)}>")


def _testcase(node: "Element") -> Iterator[Test]:
    name = " ".join("::".join(filter(None, (node.get("classname"), node.get("name")))).split())
    marks = {_tag(child): child for child in node}
    failures = [child for child in node if _tag(child) in ("failure", "error")]
    for failure in failures:
        message = failure.get("message", "")
        state = next((state for words, state in _PHASES.items() if message.startswith(words)), "failed")
        is_class = node.get("name") in ("", node.get("classname")) and "." in name and "\tat " in (failure.text or "")
        yield Test(
            name + (PART + state) * (state == "teardown"),
            "unstarted" if is_class else state,
            (failure.text or "").strip() or message,
        )
    if (flaky := marks.get("flakyFailure", marks.get("flakyError"))) is not None:
        yield Test(name, "retried", "".join(flaky.itertext()).strip() or flaky.get("message", ""))
    elif not failures:
        is_skipped = "skipped" in marks or node.get("status") in ("disabled", "notrun", "skipped")
        yield Test(name, "skipped" if is_skipped else "passed")
