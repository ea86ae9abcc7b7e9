"""qmd on Bun, holding the same notes as memfs. It searches by words, and loads no model."""

from tests.bench import corpus
from tests.bench.environments import install_from_npm, without_network
from tests.bench.processes import expect
from tests.bench.timing import Contender, Trial

VERSION = "2.8.3"
NAME = f"qmd {VERSION}"
BUN = "@oven/bun-linux-x64"
PACKAGES = (f"@tobilu/qmd@{VERSION}", f"{BUN}@1.4.4", "sqlite-vec-linux-x64@0.1.9")


def contenders(bench, size, queries, new_notes):
    """One that searches for each query in turn, and one that takes in each new note."""
    if not (modules := install_from_npm(NAME, *PACKAGES)):
        return Contender(NAME, None), Contender(NAME, None)
    home = bench.fresh_folder()
    bun = [
        *without_network(),
        "env",
        f"HOME={home}",
        "DO_NOT_TRACK=1",
        modules / BUN / "bin/bun",
        "--no-install",
    ]
    program = [*bun, modules / "@tobilu/qmd/dist/cli/qmd.js"]
    corpus.write_notes(home / "notes", size)
    added = bench.run(home, *program, "collection", "add", "notes", "--name", "notes")
    expect(f"{NAME} indexes every note", f"Indexed: {size} new" in added, True)

    def saying(mark, *arguments):
        return Trial([*program, *arguments], home, lambda said: expect(f"{NAME}: {mark}", mark in said, True))

    def write():
        """It has no command to add a note, so it indexes the folder again after a file is written."""
        note = next(new_notes)
        (home / f"notes/{note.number}.md").write_text(note.markdown())
        return saying("Indexed: 1 new", "update")

    return Contender(NAME, lambda: saying("qmd://notes/", "search", next(queries))), Contender(NAME, write)
