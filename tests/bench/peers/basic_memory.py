"""basic-memory's command line, searching the same notes as memfs, offline and by text."""

import shutil
from hashlib import sha256

from tests.bench import corpus
from tests.bench.environments import without_network
from tests.bench.processes import expect, progress
from tests.bench.timing import Contender, Trial

VERSION = "0.24.1"
NAME = f"basic-memory {VERSION}"
# No update check, telemetry or model download.
OFFLINE = """
    BASIC_MEMORY_AUTO_UPDATE=false BASIC_MEMORY_NO_PROMOS=1 BASIC_MEMORY_FORCE_LOCAL=true
    BASIC_MEMORY_LOGFIRE_ENABLED=false BASIC_MEMORY_DEFAULT_SEARCH_TYPE=text FASTMCP_CHECK_FOR_UPDATES=off
    HF_HUB_OFFLINE=1 LITELLM_LOCAL_MODEL_COST_MAP=True DO_NOT_TRACK=1
"""


def search(bench, size, next_query):
    environment = bench.peer(f"basic-memory=={VERSION}", "3.13")
    if not environment:
        return Contender(NAME, None)
    # Its own copy, since it rewrites the notes that it indexes. That takes minutes, so it is kept.
    home = environment / f"notes-{sha256(repr(corpus.notes(size)).encode()).hexdigest()[:12]}"
    folders = [f"BASIC_MEMORY_CONFIG_DIR={home / 'config'}", f"BASIC_MEMORY_HOME={home / 'notes'}"]
    program = [*without_network(), "env", *folders, *OFFLINE.split(), environment / "bin/bm"]
    if not (home / "indexed").exists():
        progress(f"Indexing {size:,} notes with {NAME}")
        shutil.rmtree(home, ignore_errors=True)
        corpus.write_notes(home / "notes", size)
        bench.run(home, *program, "project", "list")
        bench.run(home, *program, "reindex", "--search")
        (home / "indexed").touch()
    title = corpus.note(0).title
    found = bench.run(home, *program, "tool", "search-notes", title)
    expect(f"{NAME} finds a note by its title", title in found, True)

    def prepare():
        return Trial(
            [*program, "tool", "search-notes", next_query()],
            home,
            lambda said: expect(f"{NAME} answers", '"results"' in said, True),
        )

    return Contender(NAME, prepare)
