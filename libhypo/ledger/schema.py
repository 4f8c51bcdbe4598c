"""The JSON Schema of one ledger line, made from the types that the reader checks. event.schema.json is its copy."""

from typing import Any

from libhypo.ledger.codec import ID_LENGTH
from libhypo.protocol.capability import Capability, every
from libhypo.protocol.events import FORMAT_VERSION, KINDS
from libhypo.protocol.shapes import json_schema


def event_schema() -> dict[str, Any]:
    kinds = KINDS | {kind: spec for capability in every(Capability) for kind, spec in capability.kinds.items()}
    event_id = {"type": "string", "pattern": f"^[0-9a-f]{{{ID_LENGTH}}}$"}
    properties = {
        "id": event_id,
        "v": {"const": FORMAT_VERSION},
        "parents": {"type": "array", "items": event_id},
        "time": {"type": "string", "format": "date-time"},
        "actor": {"type": "string"},
        "kind": {"enum": list(kinds)},
        "data": {"type": "object"},
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"One event of a git-hypo ledger, format version {FORMAT_VERSION}",
        "type": "object",
        "required": list(properties),
        "additionalProperties": False,
        "properties": properties,
        "allOf": [
            {"if": {"properties": {"kind": {"const": kind}}}, "then": {"properties": {"data": json_schema(spec.shape)}}}
            for kind, spec in kinds.items()
        ],
    }
