"""The MCP project's reference memory server, holding the same notes as memfs."""

import json

from tests.bench import corpus
from tests.bench.environments import install_from_npm

PACKAGE, VERSION = "@modelcontextprotocol/server-memory", "2026.8.31"
NAME = f"server-memory {VERSION}"


def entity(note):
    return {"name": f"{note.title} {note.number}", "entityType": note.type, "observations": [note.body]}


def command(bench, size):
    """None, with the reason on stderr, if it cannot be installed."""
    if not (modules := install_from_npm(NAME, f"{PACKAGE}@{VERSION}")):
        return None
    graph = bench.fresh_folder() / "memory.jsonl"
    graph.write_text("\n".join(json.dumps({"type": "entity", **entity(note)}) for note in corpus.notes(size)))
    return ["env", f"MEMORY_FILE_PATH={graph}", "node", modules / PACKAGE / "dist/index.js"]
