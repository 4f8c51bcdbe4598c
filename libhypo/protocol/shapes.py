"""Check parsed JSON against a type annotation, and describe the annotation as JSON Schema."""

import re
from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NotRequired, Required, Union, get_args, get_origin

_SCALARS: dict[Any, str] = {str: "string", int: "integer", bool: "boolean", NoneType: "null"}

# Returns None for a good value; else where and what is wrong, such as ".traits.cost is not one of …".
Checker = Callable[[Any], str | None]


def _fields(shape: Any) -> dict[str, Any]:
    return {
        name: get_args(field)[0] if get_origin(field) in (Required, NotRequired) else field
        for name, field in shape.__annotations__.items()
    }


@cache
def checker(shape: Any) -> Checker:
    origin, parts = get_origin(shape), get_args(shape)
    if shape in _SCALARS:
        wrong = f" is not of type {_SCALARS[shape]}"
        return lambda value: None if type(value) is shape else wrong
    if origin is Literal:
        return lambda value: None if value in parts else f" is not one of {', '.join(parts)}"
    if origin is Annotated:
        matches = re.compile(parts[1]).fullmatch
        return lambda value: None if type(value) is str and matches(value) else " has a form that is not allowed"
    if origin in (Union, UnionType):
        options = [checker(part) for part in parts]
        return lambda value: None if any(option(value) is None for option in options) else options[0](value)
    if origin is list:
        item = checker(parts[0])
        return lambda value: next(filter(None, map(item, value)), None) if type(value) is list else " is not a list"
    if origin is dict:
        key, item = checker(parts[0]), checker(parts[1])
        return lambda value: (
            next(filter(None, (*map(key, value), *map(item, value.values()))), None)
            if type(value) is dict
            else " is not an object"
        )
    return _record_checker(shape)


def _record_checker(shape: Any) -> Checker:
    fields, required = _fields(shape), shape.__required_keys__
    checkers: dict[str, Checker] = {}  # filled on demand: most commands meet few of the fields

    def check(value: Any) -> str | None:
        if type(value) is not dict:
            return " is not an object"
        if not required <= value.keys():
            return f".{min(required - value.keys())} is missing"
        for name, item in value.items():
            field = fields.get(name)
            if field is type(item):
                continue
            if field is None:
                return f".{name} is not a known field"
            if wrong := (checkers.get(name) or checkers.setdefault(name, checker(field)))(item):
                return f".{name}{wrong}"
        return None

    return check


def json_schema(shape: Any) -> dict[str, Any]:
    origin, parts = get_origin(shape), get_args(shape)
    if shape in _SCALARS:
        return {"type": _SCALARS[shape]}
    if origin is Literal:
        return {"enum": list(parts)}
    if origin is Annotated:
        return {"type": "string", "pattern": f"^(?:{parts[1]})$"}
    if origin in (Union, UnionType):
        return {"anyOf": [json_schema(part) for part in parts]}
    if origin is list:
        return {"type": "array", "items": json_schema(parts[0])}
    if origin is dict:
        return {"type": "object", "propertyNames": json_schema(parts[0]), "additionalProperties": json_schema(parts[1])}
    return {
        "type": "object",
        "required": sorted(shape.__required_keys__),
        "additionalProperties": False,
        "properties": {name: json_schema(field) for name, field in _fields(shape).items()},
    }
