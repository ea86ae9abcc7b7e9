"""Finding the decision records, agents' rules and agents' notes that a project already has."""

import filecmp
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from memfs.sources import readers
from memfs.sources.readers.formats import TABLE, format_by_name, format_by_path, tool_folder
from memfs.sources.readers.names import is_record_folder, name_of
from memfs.store.settings import SETTINGS_FILE
from memfs.system.files import path_as_text
from memfs.system.git import Git, find_repository
from memfs.system.ignoring import unignored
from memfs.system.parallel import parallel_map

# What these hold is another project's, or an example.
_NOT_OURS = re.compile(
    r"(?:^|/)(?:\.sibyl|node_modules|site-packages|vendor|third[-_]?party|_*fixtures?_*|test[-_]?data"
    r"|examples?|samples?|templates?|__snapshots__)/",
    re.IGNORECASE,
)
# Decision records there are test data, though an AGENTS.md there is about the tests.
_TESTS = re.compile(r"(?:^|/)(?:\w+[-_])?tests/", re.IGNORECASE)
# A skill elsewhere is something that the project makes, not one that its agents use.
_SKILLS = re.compile(r"(?:.*?/)??\.[\w-]+/skills(?=/)")


class Finding(NamedTuple):
    # A file or a folder, from the project's root.
    path: str
    # The type of most of its memories, and how many it would give.
    type: str
    memories: int


class _Place(NamedTuple):
    path: str
    # Only decision records are wanted from it.
    for_records: bool


class _Yield(NamedTuple):
    """What a file would give."""

    types: list[str]
    private: bool


def places_with_notes(root: str, known: Collection[str]) -> list[str]:
    """List where there is something to import, outside the `known` sources. Reads few files."""
    return sorted(
        {
            path_as_text(place.path)
            for place, names in _places(root, known).items()
            if any(_is_wanted(place, _read((root, name))) for name in names)
        }
    )


def find_sources(root: str, known: Collection[str] = ()) -> list[Finding]:
    """Choose the files and folders to import, outside the `known` sources.

    None holds anything private, ignored or outside the project: a folder that does is taken file by file.
    """
    findings: list[Finding] = []
    # A folder comes before what is in it.
    for place, names in sorted(_places(root, known).items()):
        if not _is_under(place.path, [finding.path for finding in findings]):
            findings += _vetted(root, place, names, known)
    return sorted(finding._replace(path=path_as_text(finding.path)) for finding in findings)


def _vetted(root: str, place: _Place, names: Sequence[str], known: Collection[str]) -> Iterator[Finding]:
    paths = readers.discover(f"{root}/{place.path}").files
    inside = [path[len(root) + 1 :] for path in paths]
    # The folder is the better source, since it brings later files too, if it holds little else.
    whole = (
        set(names) <= set(inside)
        and len(inside) <= 2 * len(names)
        and len(unignored(root, paths)) == len(paths)
    )
    # A source in it may have been given a scope of its own.
    whole = whole and not any(_is_under(source, [path_as_text(place.path)]) for source in known)
    read = inside if whole else names
    yields = dict(zip(read, parallel_map(_read, [(root, name) for name in read]), strict=True))
    wanted = [name for name in names if _is_wanted(place, yields[name])]
    if (
        place.for_records
        and 2 * len(wanted) <= len(names)
        and not is_record_folder(os.path.basename(place.path))
    ):
        # Among numbered plans or chapters, a few with a status are no collection of records.
        wanted, whole = [name for name in wanted if name_of(Path("/", name)).of_a_record], False
    if not wanted:
        return
    if whole and len(inside) <= 2 * len(wanted) + 2 and not any(each.private for each in yields.values()):
        yield _finding(place.path, [type_ for each in yields.values() for type_ in each.types])
    else:
        yield from (_finding(name, yields[name].types) for name in wanted)


def _finding(path: str, types: list[str]) -> Finding:
    return Finding(path, max(sorted(set(types)), key=types.count), len(types))


def _read(file: tuple[str, str]) -> _Yield:
    root, name = file
    reading = readers.read(Path(root, name), place=path_as_text(name))
    return _Yield([draft.type or "note" for draft in reading.drafts], any(d.private for d in reading.drafts))


def _is_wanted(place: _Place, given: _Yield) -> bool:
    return not given.private and ("decision" in given.types if place.for_records else bool(given.types))


def _places(root: str, known: Collection[str]) -> dict[_Place, list[str]]:
    """Group the files whose path is telling by the file or folder that would be imported."""
    if "." in known:
        return {}
    listed = _files(root)
    projects = [
        name.removesuffix(f"/.sibyl/{SETTINGS_FILE}") for name in listed if name.endswith(SETTINGS_FILE)
    ]
    places = defaultdict(list)
    for name in listed:
        if format_by_name(os.path.basename(name)) and not _is_under(path_as_text(name), known):
            place = None if _NOT_OURS.search(name) or _is_under(name, projects) else _place_of(name)
            if place and place.for_records and _TESTS.search(name):
                continue
            if place and _is_plain_file(root, name) and not _is_a_copy(root, name, listed):
                places[place].append(name)
    return places


def _files(root: str) -> list[str]:
    if find_repository(root):
        return sorted(set(Git(root).unignored_files()))
    found = unignored(root, readers.discover(root).files)
    return sorted(path[len(root) + 1 :] for path in found)


def _place_of(name: str) -> _Place | None:
    folder, file = os.path.split(name)
    format_ = format_by_path(Path("/", name)) or ""
    if format_ == "skill":
        skills = _SKILLS.match(name)
        return _Place(skills[0], for_records=False) if skills else None
    if kept_in := tool_folder(format_, folder):
        return _Place(kept_in, for_records=False)
    if TABLE[format_].names and re.fullmatch(TABLE[format_].names, file):
        return _Place(name, for_records=False)
    if TABLE[format_].reader != TABLE["markdown"].reader:
        return None
    parts = folder.split("/")
    for depth, part in enumerate(parts, 1):
        if is_record_folder(part):
            return _Place("/".join(parts[:depth]), for_records=True)
    told = name_of(Path("/", name))
    if not told.of_a_record and told.number is None:
        return None
    return _Place((os.path.dirname(folder) if told.stem == told.folder else folder) or name, for_records=True)


def _is_under(name: str, sources: Collection[str]) -> bool:
    return any(f"{name}/".startswith(f"{source}/") for source in sources)


def _is_plain_file(root: str, name: str) -> bool:
    path = f"{root}/{name}"
    return os.path.isfile(path) and os.path.realpath(path) == path


def _is_a_copy(root: str, name: str, listed: Sequence[str]) -> bool:
    """Whether a file only repeats the AGENTS.md beside it, for an agent that looks for another name."""
    original = os.path.join(os.path.dirname(name), "AGENTS.md")
    if name == original or format_by_name(os.path.basename(name)) != "agents-md" or original not in listed:
        return False
    return _is_plain_file(root, original) and filecmp.cmp(
        f"{root}/{name}", f"{root}/{original}", shallow=False
    )
