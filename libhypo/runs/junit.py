"""Per-test results, and what a fix changed in them."""

from collections.abc import Collection, Mapping
from io import BytesIO
from xml.etree import ElementTree

from libhypo.protocol.events import Comparison

Results = Mapping[str, str]  # test name: "passed", "skipped" or "failed"
_RESULTS = ("skipped", "passed", "failed")
_NAMED = 50


def read_results(reports: Collection[bytes]) -> Results | None:
    """Read the tests of JUnit XML reports, oldest first. Return None if there is none, or one cannot be read."""
    results: dict[str, str] = {}
    try:
        for report in reports:
            for _, node in ElementTree.iterparse(BytesIO(report)):
                if node.tag.rpartition("}")[2] != "testcase":
                    continue
                marks = {child.tag.rpartition("}")[2] for child in node}
                result = "failed" if marks & {"failure", "error"} else "skipped" if "skipped" in marks else "passed"
                name = " ".join("::".join(filter(None, (node.get("classname"), node.get("name")))).split())
                # Tests that share a name are told apart by their order, so that one cannot cover for another.
                unique, copy = name, 1
                while unique in results:
                    copy += 1
                    unique = f"{name} ({copy})"
                results[unique] = result
                node.clear()
    except (ElementTree.ParseError, LookupError, ValueError):
        return None
    return results if reports else None


def dump(results: Results) -> str:
    return "".join(f"{result} {name}\n" for name, result in sorted(results.items()))


def load(text: str) -> Results:
    return {
        name: result for result, _, name in (line.partition(" ") for line in text.splitlines()) if result in _RESULTS
    }


def compare(before: str, after: str, old: Results | None, new: Results | None, stopped_early: bool) -> Comparison:
    """Compare two runs of the suite, with outcomes `before` and `after`. Only new failures count."""
    regressed: list[str] = []
    vanished: list[str] = []
    skipped: list[str] = []
    failing = [name for name, result in (new or {}).items() if result == "failed"]
    if old and new is not None:
        # A suite that broke or stopped before the fix never reached some tests, so their absence says nothing.
        unseen = "failed" if before == "broken" or (stopped_early and before == "red") else ""
        regressed = [name for name in failing if old.get(name, unseen) != "failed"]
        vanished = [name for name in old if name not in new and before != "broken"]
        skipped = [name for name, result in new.items() if result == "skipped" and old.get(name, result) != result]
    elif before == "green":
        regressed = failing
    found = Comparison(
        result="clean",
        regressed=regressed[:_NAMED],
        vanished=vanished[:_NAMED],
        skipped=skipped[:_NAMED],
        counts={
            "regressed": len(regressed),
            "vanished": len(vanished),
            "skipped": len(skipped),
            "failing": len(failing),
        },
    )
    if regressed or (before == "green" and after != "green"):
        found["result"] = "regression"
    elif after != "green" and (stopped_early or not (old and failing and before == after == "red")):
        found["result"] = "unknown"
    elif vanished or skipped:
        found["result"] = "tests-lost"
    return found
