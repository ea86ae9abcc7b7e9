"""A store as a projection: a pure function of its memories, the project and the options."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from hashlib import sha256
from typing import NamedTuple

from memfs.export.note import note_paths, render_note
from memfs.export.options import Options
from memfs.export.pages import HANDBOOK, INDEX, README, RECENT, TASKS, Pages, Project
from memfs.export.selection import Selection, Shelf, select
from memfs.model.memory import Memory
from memfs.system.progress import Track, silent

# All that this renderer or Sibyl's could name a file, and so all that a manifest can claim.
is_renderable = re.compile(
    r"(?:README|index|recent|tasks|handbook)(?:\.memfs)?\.md|notes/[a-z0-9][a-z0-9_.-]{0,200}\.md"
).fullmatch


class Rendering(NamedTuple):
    selection: Selection
    # In path order, made one at a time, so that a check need not hold them all.
    files: Iterator[tuple[str, bytes]]
    # Where each note (by id) and each page (by its usual name) goes.
    paths: Mapping[str, str]


class Hashes(NamedTuple):
    files: dict[str, str]
    digest: str


def render(
    shelf: Shelf,
    project: Project,
    options: Options,
    displaced: Collection[str] = (),
    known: Callable[[Memory, str], bytes | None] = lambda *_: None,
    track: Track = silent,
    but: Set[str] = frozenset(),
) -> Rendering:
    """`displaced` has the names that users' own files hold; what would go there goes beside them.

    The notes with the ids in `but` are left out of `files`.
    """
    selection = select(shelf, options)
    makers = {README: Pages.readme, INDEX: Pages.inventory, RECENT: Pages.recent, TASKS: Pages.tasks}
    if options.handbook:
        makers[HANDBOOK] = Pages.handbook
    paths = note_paths(selection.notes) | {name: name for name in makers}
    if displaced:
        paths = {key: beside(path) if path in displaced else path for key, path in paths.items()}
    pages = Pages(project, options, shelf, selection, paths)
    notes = {note.id: note for note in selection.notes}

    def files() -> Iterator[tuple[str, bytes]]:
        for key in track(sorted(paths.keys() - but, key=paths.__getitem__), "Rendering"):
            path = paths[key]
            if (note := notes.get(key)) is None:
                yield path, makers[key](pages).encode()
            elif data := known(note, path):
                yield path, data
            else:
                yield path, render_note(note, shelf.text(note), project.id, hydrate=options.hydrate).encode()

    return Rendering(selection, files(), paths)


def beside(path: str) -> str:
    return path.removesuffix(".md") + ".memfs.md"


def content_digest(files: Iterable[tuple[str, bytes]]) -> str:
    """The SHA-256 of `path NUL bytes NUL` for each file, in the order given."""
    whole = sha256()
    for path, data in files:
        for part in (path.encode(), b"\0", data, b"\0"):
            whole.update(part)
    return whole.hexdigest()


def hash_files(files: Iterable[tuple[str, bytes]], known: Mapping[str, str] = {}) -> Hashes:
    """Each file's SHA-256 and the digest of all, in one pass."""
    hashes = {}

    def hashed() -> Iterator[tuple[str, bytes]]:
        for path, data in files:
            hashes[path] = known.get(path) or sha256(data).hexdigest()
            yield path, data

    return Hashes(hashes, content_digest(hashed()))
