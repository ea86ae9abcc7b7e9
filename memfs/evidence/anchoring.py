"""Finding what a memory's mentions refer to, and noting the facts about each that the memory may rest on."""

import os
import re
from collections.abc import Iterator, Sequence
from heapq import nsmallest
from typing import NamedTuple
from zlib import crc32

from memfs.evidence.definitions import Definition
from memfs.evidence.lines import hash_lines
from memfs.evidence.mentions import Mention, numbers
from memfs.evidence.trees import Tree
from memfs.evidence.verdict import Kind
from memfs.model.globs import matches

SAMPLE = 8
# A name in more files than this is part of the project's vocabulary, unless it is defined in one.
EVERYWHERE = 40
_MOST_PARSED = 12
# In characters of tokens: about ten lines of a function or a type, and fifteen of a value.
SHORT = 400
_LONGEST_VALUE = 600
_MOST_OVERLOADS = 12

is_test = re.compile(
    r"(^|[/._-])(tests?|specs?|fixtures?|mocks?|testdata|examples?|e2e|migrations|stories)[/._-]|Tests?[./]"
    r"|(^|/)fake[^/]*$|(^|/)fakes?/",
    re.IGNORECASE,
).search
_is_remark = re.compile(r"\s*(#|//|/?\*|--\s|<!--)|.*\s(#|//)\s").match
# What comes before a name on a line that cannot define it.
_is_use = re.compile(
    r"\s*(import|from|use|using|return|await|if|assert|raise|throw)\b|.*(=|\bnew |[(\[!&]$)"
).match


class Anchor(NamedTuple):
    """What a mention referred to when the memory was written."""

    name: str
    kind: Kind
    # The checksum of its path. Only that is stored, so `path` is "" until it has been looked up.
    place: int
    # Checksums. Of a definition: facts that must stay true. Of a file or folder: a sample of what it holds.
    facts: Sequence[int] = ()
    path: str = ""
    # The checksum of all of a definition.
    whole: int = 0


def checksum(text: str) -> int:
    return crc32(text.encode(errors="surrogateescape"))


def anchor_mentions(
    tree: Tree, mentions: Sequence[Mention], note: str = "", paths: Sequence[str] = ()
) -> list[Anchor]:
    """Anchor the mentions that are in the code.

    `note` is the path of the file that has the text, and `paths` are the globs that it is about.
    """
    places = [a for mention in mentions if mention.is_path and (a := _anchor_path(tree, mention, note))]
    named = {anchor.path for anchor in places}
    # The parts of `deploy.staging.json` are not identifiers too.
    parts = {part for anchor in places if "/" not in anchor.name for part in anchor.name.split(".")}
    names = [mention for mention in mentions if not mention.is_path and mention.name not in parts]
    return [*filter(None, (_anchor_name(tree, mention, named, paths) for mention in names)), *places]


def _anchor(name: str, kind: Kind, path: str, facts: Sequence[int] = ()) -> Anchor:
    return Anchor(name, kind, checksum(path), facts, path)


def _anchor_path(tree: Tree, mention: Mention, note: str) -> Anchor | None:
    typed = os.path.normpath(mention.name).lstrip("/")
    exact = [typed, os.path.normpath(os.path.join(os.path.dirname(note), mention.name))]
    last = os.path.basename(typed)
    # Listing the paths by name takes a while in a large repository, so the whole path is tried first.
    found = [*filter(tree.has_file, exact)] or filter(
        tree.has_file, tree.code.places.files_named.get(last, ())
    )
    files = _meant(exact, [*found])
    if len(files) == 1 and files[0] != note and not mention.name.endswith("/"):
        return _anchor(mention.name, "file", files[0], nsmallest(SAMPLE, file_sample(tree, files[0])))
    folders = _meant(exact, [*filter(tree.has_folder, tree.code.places.folders_named.get(last, ()))])
    # In prose, "client/server" is a path only if it starts at the root.
    if len(folders) == 1 and "/" in mention.name.lstrip("/") and (mention.is_code or folders[0] == typed):
        return _anchor(mention.name, "folder", folders[0], nsmallest(SAMPLE, folder_sample(tree, folders[0])))
    return None


def _meant(exact: Sequence[str], paths: Sequence[str]) -> list[str]:
    """A path is meant from the root, or from the note, or else is the end of a longer one."""
    return [path for path in exact if path in paths][:1] or [p for p in paths if p.endswith(f"/{exact[0]}")]


def file_sample(tree: Tree, path: str) -> set[int]:
    return {int(line, 16) for line in hash_lines(tree.code.read(tree.version(path)))}


def folder_sample(tree: Tree, folder: str) -> set[int]:
    return {checksum(path.removeprefix(folder)) for path in tree.files_below(folder)}


def _anchor_name(tree: Tree, mention: Mention, named: set[str], paths: Sequence[str]) -> Anchor | None:
    holders = tree.holders(mention.name)
    if not holders:
        return None
    defined = defining_files(tree, mention, holders, named)
    meant = _narrowed(defined, mention, named, paths)
    if len(meant) == 1:
        [(path, definitions)] = meant.items()
        is_used_outside_tests = is_test(path) and not all(map(is_test, holders[:EVERYWHERE]))
        is_one = len({definition.owners for definition in definitions}) == 1
        if (
            is_one
            and not is_used_outside_tests
            and _is_telling(mention, path, definitions[0], named, holders)
        ):
            kind: Kind = "definition" if len(defined) == 1 else "one_definition"
            kind = "setting" if definitions[0].role == "setting" else kind
            anchor = _anchor(mention.name, kind, path, sorted(_relied_on(definitions, mention)))
            return anchor._replace(whole=_shape(definitions[0].whole))
    if mention.is_word or not mention.is_code or len(holders) > EVERYWHERE:
        return None
    # What only tests have is most often a test library's, or a fixture's.
    places = [*(path for path in holders if not is_test(path)), *sorted(named.intersection(holders))]
    users = (path for path in places if uses(tree.text(path), mention.name))
    return next((_anchor(mention.name, "name", path) for path in users), None)


def uses(text: str, name: str) -> bool:
    """Whether a text has the name outside comments."""
    return any(not _is_remark(before) for _, before in occurrences(text, name))


def defining_files(
    tree: Tree, mention: Mention, holders: Sequence[str], named: set[str]
) -> dict[str, list[Definition]]:
    """Find the files that define a name. Of a name that many may define, only the likely ones are parsed."""
    name = mention.name
    if "-" in name:
        return {}
    likely = [
        path for path in holders if path in named or _stem(path) in (name.lower(), mention.qualifier.lower())
    ]
    if len(holders) <= (EVERYWHERE if mention.is_word else EVERYWHERE * 10):
        possible = [
            path
            for path in holders
            if not all(_is_use(before) for _, before in occurrences(tree.text(path), name))
        ]
        if len(possible) > _MOST_PARSED:
            possible = [path for path in possible if _seems_to_define(tree.text(path), name)]
        likely += possible if len(possible) <= _MOST_PARSED else []
    return {path: found for path in likely if (found := tree.definitions(path, name))}


def _seems_to_define(text: str, name: str) -> bool:
    lines = (before for _, before in occurrences(text, name))
    keyword = (
        r"\b(class|def|func?|fn|function|const|type|struct|enum|interface|public|static|val)\b[^=:.<]*$|^$"
    )
    return any(re.search(keyword, before) for before in lines)


def _stem(path: str) -> str:
    return os.path.basename(path).partition(".")[0].lower()


def occurrences(text: str, name: str) -> Iterator[tuple[int, str]]:
    """Yield the offset of each use of a name as a whole word, and what is before it on its line."""
    start = text.find(name)
    while start >= 0:
        edges = text[start - 1 : start] + text[start + len(name) : start + len(name) + 1]
        if not any(edge.isalnum() or edge == "_" for edge in edges):
            yield start, text[max(start - 200, 0) : start].rpartition("\n")[2]
        start = text.find(name, start + len(name))


def _narrowed(
    defined: dict[str, list[Definition]], mention: Mention, named: set[str], paths: Sequence[str]
) -> dict[str, list[Definition]]:
    """Keep the definitions that the text most likely means."""
    pairs = [(path, definition) for path, some in defined.items() for definition in some]
    pairs = [pair for pair in pairs if is_qualified(mention, *pair)] or pairs
    pairs = [pair for pair in pairs if not is_test(pair[0])] or pairs
    pairs = [pair for pair in pairs if pair[1].role != "setting"] or pairs
    pairs = [pair for pair in pairs if pair[0] in named] or pairs
    pairs = [pair for pair in pairs if any(matches(glob, pair[0]) for glob in paths)] or pairs
    meant: dict[str, list[Definition]] = {}
    for path, definition in pairs:
        meant.setdefault(path, []).append(definition)
    return meant


def is_qualified(mention: Mention, path: str, definition: Definition) -> bool:
    """Whether the definition is in the class, module or package that the text puts before its name."""
    around = [*definition.owners, _stem(path), os.path.basename(os.path.dirname(path))]
    return bool(mention.qualifier) and mention.qualifier.lower() in map(str.lower, around)


def _is_telling(
    mention: Mention, path: str, definition: Definition, named: set[str], holders: Sequence[str]
) -> bool:
    """Whether the text means this definition, and does not just use the same word."""
    if is_qualified(mention, path, definition):
        return True
    if definition.role == "setting" and path not in named:
        # A key is mostly another program's, and the text is about that, not about the value that it has here.
        return (mention.name.isupper() and not mention.is_word) or _says_value(mention, definition)
    if definition.role == "field":
        # Parameters and variables go by the same names.
        return not mention.context.isdisjoint(definition.owners) and not mention.is_word
    if not mention.is_word:
        return True
    if mention.qualifier or not mention.is_code or is_test(path):
        return False
    is_constant = mention.name.isupper() and len(mention.name) > 3
    is_proper = (
        definition.role == "type"
        and mention.name[0].isupper()
        and not definition.owners
        and len(holders) <= EVERYWHERE
    )
    return is_constant or (definition.role in ("function", "type") and (path in named or is_proper))


def _says_value(mention: Mention, definition: Definition) -> bool:
    return not mention.context.isdisjoint(numbers(definition.whole))


def facts_of(definitions: Sequence[Definition], mention: Mention) -> set[int]:
    """List what is true of a definition and its overloads. Each word of the memory that it has is a fact."""
    facts = set()
    for definition in definitions:
        parts = [*definition.members, *definition.literals]
        facts |= _facts(definition, mention, [f"whole {definition.whole}", *parts])
    return facts


def _relied_on(definitions: Sequence[Definition], mention: Mention) -> set[int]:
    """Choose the facts whose loss is worth an alarm. Any other edit is only incidental."""
    facts = set()
    for definition in definitions[:_MOST_OVERLOADS]:
        parts: Sequence[str] = ()
        if not definition.head:
            parts = [f"whole {definition.whole}"] if len(definition.whole) <= _LONGEST_VALUE else []
        elif len(definition.whole) <= SHORT:
            is_plain = definition.role == "type" or len(definition.members) == 1
            parts = definition.members if is_plain else definition.literals
            # Of a type, a memory that names some members says nothing of the others.
            if definition.role == "type" and (named := _shared_words(definition, mention)):
                parts = [member for member in parts if not named.isdisjoint(member.split())]
        facts |= _facts(definition, mention, parts)
    return facts


def is_unedited(anchor: Anchor, definitions: Sequence[Definition]) -> bool:
    return any(_shape(each.whole) == anchor.whole for each in definitions)


def has_new_signature(anchor: Anchor, definitions: Sequence[Definition]) -> bool:
    return not any(_shape(f"head {each.head}") in anchor.facts for each in definitions)


def _shape(tokens: str) -> int:
    return checksum(tokens.replace(" ", "").replace('"', ""))


def _facts(definition: Definition, mention: Mention, parts: Sequence[str]) -> set[int]:
    shapes = (f"head {definition.head}", *(f"part {part}" for part in parts))
    return {*map(_shape, shapes), *map(checksum, _shared_words(definition, mention))}


def _shared_words(definition: Definition, mention: Mention) -> frozenset[str]:
    words = {*re.findall(r"\w+", definition.whole), *numbers(definition.whole)}
    return mention.context.intersection(words) - {mention.name}
