"""JSON: the one form of objects, settings and manifests, and the checks that their readers share.

orjson takes longer to import than an everyday read takes to run, so it loads only for writing and bulk work.
"""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

Json = dict[str, Any]

_BOM = b"\xef\xbb\xbf"
# Past this, orjson's speed repays its import.
_SMALL_BYTES = 256 * 1024


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


_parse = json.JSONDecoder(parse_constant=_refuse).decode
_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def encode(document: Json) -> bytes:
    import orjson

    style = orjson.OPT_INDENT_2 | orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE
    return trimmed(orjson.dumps(document, option=style))


def trimmed(data: bytes) -> bytes:
    """What orjson returns sits in a buffer of about 8 KB, too much to keep for each of thousands."""
    return bytes(memoryview(data))


def dumps(value: object) -> str:
    """On one line, for what is never hashed. A named tuple becomes a list."""
    return _compact(value)


def as_objects(value: Any) -> Any:
    """The value with each named tuple in it as an object."""
    if isinstance(value, list | tuple):
        fields = getattr(value, "_fields", None)
        return (
            [*map(as_objects, value)]
            if fields is None
            else dict(zip(fields, map(as_objects, value), strict=True))
        )
    return {key: as_objects(inner) for key, inner in value.items()} if isinstance(value, dict) else value


def loads(data: bytes) -> Any:
    """What is valid is orjson's to say. It is stricter only about escapes, and it sees every failure."""
    if loaded := sys.modules.get("orjson"):
        return loaded.loads(data)
    if len(data) < _SMALL_BYTES and b"\\ud" not in data.lower():
        with suppress(ValueError, RecursionError):
            return _parse(data.decode())
    import orjson

    return orjson.loads(data)


def without_empty(document: Json) -> Json:
    return {key: value for key, value in document.items() if value}


def decode(data: bytes) -> Json:
    document = loads(data.removeprefix(_BOM))
    if type(document) is not dict:
        raise ValueError("not a JSON object")
    return document


def text_at(document: Json, key: str, valid: Callable[[str], object] | None = None) -> str:
    """A string field. With `valid` it must be there and pass; without, it may be absent."""
    value = document.get(key, "")
    if type(value) is not str or (valid and not valid(value)):
        raise ValueError(f"'{key}' is missing or malformed")
    return value


def texts_at(document: Json, key: str, valid: Callable[[str], object] | None = None) -> list[str]:
    values = document.get(key, [])
    if type(values) is not list:
        raise ValueError(f"'{key}' is not a list")
    for value in values:
        if type(value) is not str or (valid and not valid(value)):
            raise ValueError(f"'{key}' holds a malformed entry")
    return values


def object_at(document: Json, key: str) -> Json:
    value = document.get(key, {})
    if type(value) is not dict:
        raise ValueError(f"'{key}' is not an object")
    return value


def objects_at(document: Json, key: str) -> list[Json]:
    values = document.get(key, [])
    if type(values) is not list or set(map(type, values)) - {dict}:
        raise ValueError(f"'{key}' is not a list of objects")
    return values
