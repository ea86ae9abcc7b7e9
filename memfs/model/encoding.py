"""JSON: the one form of objects, settings and manifests, and the checks that their readers share.

orjson takes longer to import than an everyday read takes to run, so it loads only for writing and bulk work.
"""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

Json = dict[str, Any]

_BOM = b"\xef\xbb\xbf"
# Past this, orjson's speed repays its import.
_SMALL_BYTES = 1024 * 1024
# orjson's limits, which the standard parser does not have.
_MAX_DEPTH = 1024
_MAX_NUMBER = 2**63


def _number(text: str) -> float:
    """Read a number, unless orjson would refuse it or read it otherwise, as it does NaN and 1e999."""
    number = int(text) if text.lstrip("-").isdigit() else float(text)
    if not abs(number) < _MAX_NUMBER:
        raise ValueError(text)
    return number


_parsed_bytes = 0
_parse = json.JSONDecoder().decode
_parse_strictly = json.JSONDecoder(parse_constant=_number, parse_float=_number, parse_int=_number).decode
_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def encode(document: Json) -> bytes:
    import orjson

    style = orjson.OPT_INDENT_2 | orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE
    return trimmed(orjson.dumps(document, option=style))


def trimmed(data: bytes) -> bytes:
    """Copy orjson's output out of its buffer of about 8 KB, too much to keep for each of thousands."""
    return bytes(memoryview(data))


def dumps(value: object) -> str:
    """JSON on one line, for what is never hashed. A named tuple becomes a list."""
    return _compact(value)


def as_objects(value: Any) -> Any:
    """The value with each named tuple in it as an object."""
    if isinstance(value, list | tuple):
        fields, items = getattr(value, "_fields", None), map(as_objects, value)
        return [*items] if fields is None else dict(zip(fields, items, strict=True))
    return {key: as_objects(inner) for key, inner in value.items()} if isinstance(value, dict) else value


def loads(data: bytes) -> Any:
    """Parse JSON that memfs wrote into a cache. For any other, use `decode`."""
    if _spares_an_import(data):
        with suppress(ValueError):
            return _parse(data.decode())
    return _parse_with_orjson(data)


def decode(data: bytes) -> Json:
    """Parse a JSON object exactly as orjson does. The standard parser gets only what both read alike."""
    data = data.removeprefix(_BOM)
    if _spares_an_import(data) and b"\\ud" not in data.lower() and sum(map(data.count, b"[{")) < _MAX_DEPTH:
        with suppress(ValueError, RecursionError):
            return _as_object(_parse_strictly(data.decode()))
    return _as_object(_parse_with_orjson(data))


def _spares_an_import(data: bytes) -> bool:
    """Whether the standard parser is still the quicker, counting all that it has been given so far."""
    global _parsed_bytes
    _parsed_bytes += len(data)
    return _parsed_bytes < _SMALL_BYTES and "orjson" not in sys.modules


def _parse_with_orjson(data: bytes) -> Any:
    import orjson

    return orjson.loads(data)


def _as_object(document: Any) -> Json:
    if type(document) is not dict:
        raise ValueError("not a JSON object")
    return document


def without_empty(document: Json) -> Json:
    return {key: value for key, value in document.items() if value}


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
