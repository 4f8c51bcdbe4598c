"""Check parsed JSON against a type annotation, find the values of one type in it, and describe it as JSON Schema."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, Required, Union, get_args, get_origin, is_typeddict

_SCALARS: dict[Any, str] = {str: "string", int: "integer", bool: "boolean", NoneType: "null"}


class Mismatch(NamedTuple):
    """Why a value lacks its shape. It prints as, say, ".traits.cost is not one of high, medium, low"."""

    problem: str
    path: str = ""
    is_unknown: bool = False  # a field or a choice that a later release could have added

    def __str__(self) -> str:
        return f"{self.path} {self.problem}"


Checker = Callable[[Any], Mismatch | None]
Route = tuple[str | None, ...]  # the keys that lead to a value; None is each item of a list


def _fields(shape: Any) -> dict[str, Any]:
    return {
        name: get_args(field)[0] if get_origin(field) in (Required, NotRequired) else field
        for name, field in shape.__annotations__.items()
    }


def _bare(shape: Any) -> Any:
    """Text that is annotated with an empty pattern is any text."""
    return str if get_origin(shape) is Annotated and not get_args(shape)[1] else shape


@cache
def checker(shape: Any) -> Checker:
    """Return a function that gives None for a value of this shape."""
    shape = _bare(shape)
    origin, parts = get_origin(shape), get_args(shape)
    if shape in _SCALARS:
        wrong = Mismatch(f"is not of type {_SCALARS[shape]}")
        return lambda value: None if type(value) is shape else wrong
    if origin is Literal:
        kind, problem = type(parts[0]), f"is not one of {', '.join(map(str, parts))}"
        return lambda value: (
            None if type(value) is kind and value in parts else Mismatch(problem, "", type(value) is kind)
        )
    if origin is Annotated:
        matches, wrong = re.compile(parts[1]).fullmatch, Mismatch("has a form that is not allowed")
        return lambda value: None if type(value) is str and matches(value) else wrong
    if origin in (Union, UnionType):
        options = [checker(part) for part in parts]
        return lambda value: None if any(option(value) is None for option in options) else options[0](value)
    if origin is list:
        item, wrong = checker(parts[0]), Mismatch("is not a list")
        return lambda value: next(filter(None, map(item, value)), None) if type(value) is list else wrong
    if origin is dict:
        key, item = checker(parts[0]), checker(parts[1])
        return lambda value: (
            next(filter(None, (*map(key, value), *map(item, value.values()))), None)
            if type(value) is dict
            else Mismatch("is not an object")
        )
    return _record_checker(shape)


def _record_checker(shape: Any) -> Checker:
    fields, required = {name: _bare(field) for name, field in _fields(shape).items()}, shape.__required_keys__
    checkers: dict[str, Checker] = {}  # filled on demand: most commands meet few of the fields

    def check(value: Any) -> Mismatch | None:
        if type(value) is not dict:
            return Mismatch("is not an object")
        if not required <= value.keys():
            return Mismatch("is missing", f".{min(required - value.keys())}")
        for name, item in value.items():
            field = fields.get(name)
            if field is type(item):
                continue
            if field is None:
                return Mismatch("is not a known field", f".{name}", is_unknown=True)
            if wrong := (checkers.get(name) or checkers.setdefault(name, checker(field)))(item):
                return wrong._replace(path=f".{name}{wrong.path}")
        return None

    return check


@cache
def routes(shape: Any, wanted: Any) -> tuple[Route, ...]:
    """Return where values of the type `wanted` can stand in a value of `shape`."""
    if shape == wanted:
        return ((),)
    if is_typeddict(shape):
        return tuple((name, *rest) for name, field in _fields(shape).items() for rest in routes(field, wanted))
    return tuple((None, *rest) for rest in routes(get_args(shape)[0], wanted)) if get_origin(shape) is list else ()


def values_at(value: Any, route: Route) -> Iterator[Any]:
    if not route:
        yield value
    elif route[0] is None:
        for item in value:
            yield from values_at(item, route[1:])
    elif route[0] in value:
        yield from values_at(value[route[0]], route[1:])


def changed_at(value: Any, route: Route, change: Callable[[Any], Any]) -> Any:
    """Return a copy in which `change` has replaced the values at `route`."""
    if not route:
        return change(value)
    if route[0] is None:
        return [changed_at(item, route[1:], change) for item in value]
    return value | {route[0]: changed_at(value[route[0]], route[1:], change)} if route[0] in value else value


def json_schema(shape: Any) -> dict[str, Any]:
    shape = _bare(shape)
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
