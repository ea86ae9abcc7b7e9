"""Notes as resources: those that the agent could recall, and no others."""

import re
from urllib.parse import unquote

import mcp_types as types

from memfs import MemfsError, Workspace
from memfs.errors import usage_error
from memfs.model.text import preview
from memfs_cli.memory_lines import memory_lines
from memfs_cli.server.bounds import brief, text_page

_PREFIX = "memfs://memory/"
_ADDRESS = re.compile(rf"{_PREFIX}([^?]+)(?:\?offset=([0-9]{{1,8}}))?")
_MARKDOWN = "text/markdown"
_PAGE = 100

TEMPLATE = types.ResourceTemplate(
    name="memory",
    uri_template=_PREFIX + "{id}",
    description="One memory, by id or slug.",
    mime_type=_MARKDOWN,
)


def listed(workspace: Workspace, cursor: str | None) -> types.ListResourcesResult:
    if cursor and not re.fullmatch("[0-9]{1,8}", cursor):
        raise usage_error("That is not a cursor from this server.", "List from the start.")
    start = int(cursor or 0)
    found = workspace.list(limit=start + _PAGE + 1)[start:]
    resources = [
        types.Resource(
            uri=_PREFIX + memory.id,
            name=memory.id,
            title=preview(memory.title, 120),
            description=f"{memory.type}, {memory.scope}",
            mime_type=_MARKDOWN,
        )
        for memory in found[:_PAGE]
    ]
    return types.ListResourcesResult(
        resources=resources, next_cursor=str(start + _PAGE) if found[_PAGE:] else None
    )


def read(workspace: Workspace, uri: str) -> types.ReadResourceResult:
    if not (address := _ADDRESS.fullmatch(uri)):
        raise usage_error("That is not the address of a memory.", f"Use {_PREFIX}ID.")
    memory = workspace.show(unquote(address[1]))
    if not memory.recallable:
        status = ", ".join([memory.status, *memory.flags])
        raise MemfsError("not_found", f"{memory.id} is out of recall: {status}.", "Search for another.")
    part = text_page(memory.body, int(address[2] or 0))
    shown = memory._replace(body=part["body"], tags=brief(memory.tags), paths=brief(memory.paths))
    text = "# " + "\n".join(memory_lines(shown))
    if part["next_offset"]:
        text += f"\n\n[Continued at {_PREFIX}{memory.id}?offset={part['next_offset']}]"
    return types.ReadResourceResult(
        contents=[types.TextResourceContents(uri=uri, text=text, mime_type=_MARKDOWN)]
    )
