"""Read a trace.json. A model wrote it and nothing validated it, so a key may be missing or null anywhere."""

import json
import re
from typing import Any, NamedTuple, NoReturn, cast

from libhypo.capabilities.trace.events import Import, Side
from libhypo.capabilities.trace.record import SOURCE_LIMIT
from libhypo.capabilities.trace.tiers import HUNCH
from libhypo.errors import UsageError
from libhypo.evidence.pointers import classify
from libhypo.protocol.events import Level, Traits

FILE_LIMIT, HYPOTHESIS_LIMIT, CLAIM_LIMIT = 8 << 20, 1000, 20_000
_HINT = "fix that key, or leave it out; git hypo trace export prints the shape"
_TIER_WORDS = {"controlled": 1, "experiment": 1, "primary": 2, "independent": 3, "inference": 4, "circumstantial": 5}
_TIER_WORDS |= {"hunch": 6, "intuition": 6, "speculation": 6}
_LEVELS: dict[str, Level] = {"high": "high", "medium": "medium", "moderate": "medium", "low": "low"}
_TYPES = {
    dict: "an object",
    list: "a list",
    str: "text",
    bool: "true or false",
    int: "a number",
    float: "a number",
    type(None): "null",
}
_TRAITS = {"lane": "lane", "critical_unknown": "unknown", "discriminating_probe": "criterion"}
_TRAITS |= {"predicts": "predicts", "refuted_by": "refuted_by"}


class Claim(NamedTuple):
    side: Side
    claim: str
    tier: int
    pointers: tuple[str, ...]


class Explanation(NamedTuple):
    traits: Traits
    claims: list[Claim]


class OmsTrace(NamedTuple):
    explanations: list[Explanation]
    ranking: list[str]
    unknown: str
    probe: str
    notes: Import


class _Node:
    """A JSON value that knows its own key, for errors."""

    def __init__(self, value: Any, key: str) -> None:
        self.value, self.key = value, key

    def wrong(self, wanted: str) -> NoReturn:
        is_short = type(self.value) in (str, int, float)
        found = json.dumps(self.value)[:40] if is_short else _TYPES[type(self.value)]
        raise UsageError("bad-trace", f"{self.key or 'the top level'} must be {wanted}, and is {found}", _HINT)

    def of(self, kind: type) -> Any:
        if self.value is not None and type(self.value) is not kind:
            self.wrong(_TYPES[kind])
        return self.value or kind()

    def __getitem__(self, key: str) -> "_Node":
        return _Node(self.of(dict).get(key), f"{self.key}.{key}".lstrip("."))

    def rows(self) -> list["_Node"]:
        return [_Node(row, f"{self.key}[{index}]") for index, row in enumerate(self.of(list)) if row is not None]

    def text(self) -> str:
        return cast(str, self.of(str)).replace("\r\n", "\n").strip()

    def word(self) -> str:
        """Return text, or a number as text."""
        return str(self.value) if type(self.value) in (int, float) else self.text().casefold()


def _tier(node: _Node) -> int:
    word = node.word() if type(node.value) in (int, float, str) else "" if node.value is None else "?"
    if match := re.match(r"(?:t|tier)?[ _-]?([1-6])(?:\.0)?(?![0-9]|[.,][0-9])", word):
        return int(match[1])
    named = next((tier for name, tier in _TIER_WORDS.items() if name in word), None)
    return HUNCH if not word else named or node.wrong("a tier from 1 to 6")


def _confidence(node: _Node) -> Level | None:
    word = node.word()
    if match := re.fullmatch(r"([0-9]{0,3}[.,]?[0-9]+) ?(%?)", word):
        share = float(match[1].replace(",", "."))
        share /= 100 if match[2] or share > 1 else 1
        return "high" if share >= 0.7 else "medium" if share >= 0.4 else "low"
    return next((_LEVELS[part] for part in re.findall("[a-z]+", word) if part in _LEVELS), None)


def _pointers(node: _Node) -> tuple[str, ...]:
    """A list, or text that may hold several pointers with commas between them."""
    if type(node.value) is list:
        parts = [row.text() for row in node.rows()]
    else:
        parts = re.split(r"[,;]\s+", node.text())
        if len(parts) > SOURCE_LIMIT or all(classify(part[:2000]).kind == "prose" for part in parts):
            parts = [node.text()]
    if len(parts) > SOURCE_LIMIT:
        node.wrong(f"at most {SOURCE_LIMIT} sources")
    return tuple(filter(None, parts))


def _claim(node: _Node, side: Side) -> Claim:
    if type(node.value) is str:
        return Claim(side, node.text(), HUNCH, ())
    pointers = _pointers(node["source"])
    side = "gap" if side == "against" and node["gap"].of(bool) else side
    return Claim(side, node["claim"].text() or ", ".join(pointers), _tier(node["tier"]), pointers)


def _explanation(node: _Node) -> Explanation:
    traits = cast(Traits, {trait: text for key, trait in _TRAITS.items() if (text := node[key].text())})
    traits["claim"] = node["hypothesis"].text() or f"{traits.get('lane', node.key)}: not stated yet"
    if confidence := _confidence(node["confidence"]):
        traits["confidence"] = confidence
    node["strength"].word()  # its shape alone: strength follows from the evidence
    sides: tuple[Side, ...] = ("for", "against")
    claims = [_claim(row, side) for side in sides for row in node[f"evidence_{side}"].rows()]
    return Explanation(traits, [claim for claim in claims if claim.claim])


def load(path: str) -> bytes:
    """Return a file's content, as far as is needed to see that it is over the limit. `-` is stdin."""
    try:
        with open(0 if path == "-" else path, "rb", closefd=path != "-") as file:
            return file.read(FILE_LIMIT + 1)
    except OSError as error:
        raise UsageError("no-file", f"cannot read {path}: {error.strerror}", "git hypo trace import FILE") from None


def _parse(content: bytes) -> _Node:
    if len(content) > FILE_LIMIT:
        raise UsageError("too-large", f"the file is over the limit of {FILE_LIMIT >> 20} MiB", "name a trace.json")
    try:
        top = _Node(json.loads(content.decode("utf-8-sig")), "")
    except UnicodeDecodeError:
        raise UsageError("bad-trace", "the file is not UTF-8 text", "save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise UsageError("bad-trace", f"the file is not JSON: {error}", "fix it, or name a trace.json") from None
    return top if type(top.value) is dict else top.wrong("an object, with keys such as hypotheses")


def _hypotheses(node: _Node) -> list[_Node]:
    if len(node.of(list)) <= HYPOTHESIS_LIMIT:
        rows = node.rows()
        if sum(len(row[key].of(list)) for row in rows for key in ("evidence_for", "evidence_against")) <= CLAIM_LIMIT:
            return rows
    raise UsageError(
        "too-large",
        f"hypotheses is over the limit of {HYPOTHESIS_LIMIT:,} entries, or of {CLAIM_LIMIT:,} claims in all",
        "import only the part that matters",
    )


def read(content: bytes) -> OmsTrace:
    top = _parse(content)
    for key in ("phase", "report_path"):
        top[key].text()  # their shape alone: both follow from the ledger
    rebuttal = top["rebuttal"]
    notes: dict[str, object] = {
        "trace_id": top["trace_id"].word() if type(top["trace_id"].value) is int else top["trace_id"].text(),
        **{key: top[key].text() for key in ("observation", "convergence")},
        **{key: rebuttal[key].text() for key in ("challenger", "challenge", "leader_response")},
        "re_ranked": rebuttal["re_ranked"].of(bool),
    }
    return OmsTrace(
        [_explanation(row) for row in _hypotheses(top["hypotheses"])],
        [row.text() for row in top["ranking"].rows()],
        top["critical_unknown"].text(),
        top["discriminating_probe"].text(),
        cast(Import, {key: value for key, value in notes.items() if value}),
    )
