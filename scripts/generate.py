"""Write the command reference and the schemas of `--json` output, from the commands themselves."""

import ast
import inspect
import re
import sys
import types
import typing
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from memfs import Workspace
from memfs.model.encoding import Json, encode
from memfs_cli import catalog, compat

ROOT = Path(__file__).resolve().parent.parent
DIALECT = "https://json-schema.org/draft/2020-12/schema"
REFERENCE_HEAD = f"""\
# Commands

<!-- Written by `make generate` from each command's help. -->

Use this page to look up a command's options. If you are new to memfs, try the
[tutorial](tutorial.md). [The bridge](bridge.md) has its own help, `memfs bridge --help`.

A `<handle>` names a memory by its id, the start of its id, its title, or its title in lower case with
hyphens (`use-pnpm`). `memfs completion SHELL` has your shell complete commands and options.

Most commands also take these options, and their `--help` says which:

```text
{"".join(catalog.COMMON_OPTIONS.values())}```

A command whose usage line has `--allow` takes the first two of these, and one whose `--scope` can name a
mounted store takes the third:

```text
{catalog.GATE_OPTIONS}{catalog.SCOPE_KEY}```
"""
# Fewer shared options than this are quicker to read again than to look up.
MANY_OPTIONS = 5
SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}


def is_record(kind: Any) -> bool:
    return isinstance(kind, type) and hasattr(kind, "_fields")


def hints(annotated: Any) -> dict[str, Any]:
    """The annotations as types, with those that their module imports only for the type checker."""
    return typing.get_type_hints(annotated, localns=names_in(annotated.__module__))


@cache
def names_in(module: str) -> dict[str, Any]:
    names = dict(vars(sys.modules[module]))
    for node in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            exec("\n".join(map(ast.unparse, node.body)), names)
    return names


def record(fields: Json, optional: Sequence[str] = ()) -> Json:
    required = [name for name in fields if name not in optional]
    return {"type": "object", "properties": fields, "required": required}


def schema_of(kind: Any) -> Json:
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if kind is Any:
        return {}
    if kind in SCALARS:
        return {"type": SCALARS[kind]}
    if is_record(kind):
        return record({name: schema_of(field) for name, field in hints(kind).items()})
    if origin is typing.Literal:
        return {"enum": list(parts)}
    if origin in (typing.Union, types.UnionType):
        return {"anyOf": [schema_of(part) for part in parts]}
    if issubclass(origin, Mapping):
        return {"type": "object", "additionalProperties": schema_of(parts[1])}
    return {"type": "array", "items": schema_of(parts[0])}


def output_schema(command: catalog.Command) -> Json:
    error = record({name: schema_of(str) for name in ("code", "message", "hint")})
    refusal = record({"ok": {"const": False}, "command": schema_of(str), "error": error})
    name = compat.json_name(command.name)
    envelope = record({"ok": schema_of(bool), "command": {"const": name}, "error": error}, ["error"])
    result = hints(getattr(command.module, "run", None) or command.function(lambda: Workspace))["return"]
    answers = []
    if result not in (typing.NoReturn, type(None)):
        key = getattr(command.module, "JSON_KEY", None)
        answers = [{"allOf": [envelope, record({key: schema_of(result)}) if key else schema_of(result)]}]
    return {"$schema": DIALECT, "title": f"memfs {command.name} --json", "anyOf": [*answers, refusal]}


def option_lines(command: catalog.Command) -> list[str]:
    """Find the options whose whole description is on one line."""
    return re.findall(r"(?m)^  -.*\n(?!   )", command.own_usage)


def reference_entry(command: catalog.Command, earlier: Sequence[catalog.Command]) -> str:
    """Give a command's help, less its labels and what only repeats its name or an earlier command."""
    bare = re.escape(f"  memfs {command.name}")
    boilerplate = rf"Usage:\n{bare} \[options\]\n\n|Example:\n{bare}\n\Z|Usage:\n|Options:\n"
    text = re.sub(f"(?m)^(?:{boilerplate})", "", command.own_usage)
    for other in earlier:
        shared = [line for line in option_lines(other) if line in text]
        if len(shared) >= MANY_OPTIONS:
            names = ", ".join(re.findall(r"--[\w-]+", line)[0] for line in shared)
            text = text.replace(shared[0], f"  As for `{other.name}`: {names}\n")
            for line in shared[1:]:
                text = text.replace(line, "")
    return f"## {command.name}\n\n```text\n{text.rstrip()}\n```\n"


def generated() -> dict[Path, bytes]:
    commands = list(catalog.commands())
    files = {
        ROOT / "schemas/commands" / f"{command.name.replace(' ', '-')}.json": encode(output_schema(command))
        for command in commands
        if "--json" not in command.without
    }
    listed = [command for command in catalog.listed_commands() if not command.name.startswith("bridge ")]
    sections = [reference_entry(command, listed[:place]) for place, command in enumerate(listed)]
    return files | {ROOT / "docs/commands.md": "\n".join([REFERENCE_HEAD, *sections]).encode()}


if __name__ == "__main__":
    for path, data in generated().items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(data)
