"""Dataclasses to JSON values and back, checked against their type annotations."""

import base64
import dataclasses
import math
from datetime import UTC, date, datetime
from functools import cache
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from corpus.files.problems import FieldError, quoted
from corpus.files.values import exact_text

T = TypeVar("T")

LARGEST_INTEGER = 2**31 - 1
_WANTED = {str: "text", bool: "true or false", int: "a whole number", float: "a number"}
_PLAIN = {*_WANTED, NoneType}


def to_json(value: Any) -> Any:
    """Fields that have their default value are left out."""
    if type(value) in _PLAIN:
        return value
    if isinstance(value, list | tuple):
        return [to_json(each) for each in value]
    if dataclasses.is_dataclass(value):
        shape: Any = type(value)
        return {
            name: to_json(held)
            for name, _, usual in _fields(shape)
            if (held := getattr(value, name)) != usual
        }
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, date) else value


def from_json(shape: type[T], value: object, path: str = "") -> T:
    """Raises FieldError with the path to the first value that does not fit. Ignores other keys."""
    return cast(T, _convert(shape, value, path))


def _convert(shape: Any, value: Any, path: str) -> Any:
    origin, arguments = _parts(shape)
    if origin is UnionType:
        [present] = set(arguments) - {NoneType}
        return None if value is None else _convert(present, value, path)
    if value is None:
        raise FieldError(path, "It is missing. Fill it in.")
    if origin in (list, tuple):
        return origin(_elements(origin, arguments, value, path))
    if dataclasses.is_dataclass(shape):
        return _instance(shape, value, path)
    if shape in (date, datetime):
        return _moment(shape, value, path)
    if shape is bytes:
        return base64.b64decode(value)
    if shape is float and type(value) is int and abs(value) <= LARGEST_INTEGER:
        return float(value)
    if shape is int and type(value) is float and value.is_integer():
        value = int(value)
    if type(value) is not shape or (shape is float and not math.isfinite(value)):
        raise FieldError(path, f"{quoted(value)} is not {_WANTED[shape]}.")
    if shape is int and not 0 <= value <= LARGEST_INTEGER:
        raise FieldError(path, f"{quoted(value)} is out of range.")
    return exact_text(value, path) if shape is str else value


def _elements(origin: type, arguments: tuple[Any, ...], value: object, path: str) -> list[Any]:
    is_fixed = origin is tuple and arguments[-1] is not ...
    if not isinstance(value, list) or (is_fixed and len(value) != len(arguments)):
        length = f" of {len(arguments)}" if is_fixed else ""
        raise FieldError(path, f"{quoted(value)} is not a list{length}.")
    return [
        _convert(arguments[n if is_fixed else 0], each, f"{path}[{n}]")
        for n, each in enumerate(value)
    ]


def _instance(shape: Any, value: object, path: str) -> Any:
    if not isinstance(value, dict):
        raise FieldError(path, f"{quoted(value)} is not an object with named fields.")
    return shape(
        **{
            name: _convert(hint, value.get(name), f"{path}.{name}".lstrip("."))
            for name, hint, usual in _fields(shape)
            if usual is dataclasses.MISSING or value.get(name) is not None
        }
    )


def _moment(shape: type[date], value: object, path: str) -> date:
    try:
        moment = shape.fromisoformat(exact_text(value, path))
        if isinstance(moment, datetime):
            return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise FieldError(path, f"{quoted(value)} is not a date in ISO 8601 form.") from None
    return moment


@cache
def _parts(shape: Any) -> tuple[Any, tuple[Any, ...]]:
    return get_origin(shape), get_args(shape)


@cache
def _fields(shape: Any) -> list[tuple[str, Any, object]]:
    """Each field's name, type and default."""
    hints = get_type_hints(shape)
    return [
        (f.name, hints[f.name], f.default_factory() if callable(f.default_factory) else f.default)
        for f in dataclasses.fields(shape)
    ]
