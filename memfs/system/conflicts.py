"""What git leaves when a merge stops: markers in files, and several versions in its index."""

import os
import re

from memfs.system.git import Git

# Longer than seven where a rename is involved.
_CONFLICT = r"(?ms)^<{7,} [^\n]*\n(.*?)(?:^\|{7,} [^\n]*\n.*?)?^={7,}\r?\n(.*?)^>{7,} [^\n]*\n"
_MARKERS = rb"(?m)^(?:[<>|]{7,} .*|={7,}\r?)\n"


def has_conflict_markers(data: bytes) -> bool:
    return b"<<<<<<< " in data and all(re.search(rb"(?m)^%b{7,} " % mark, data) for mark in (b"<", b">"))


def unmarked_lines(data: bytes) -> list[bytes]:
    return re.sub(_MARKERS, b"", data).splitlines()


def both_sides(text: str) -> list[str]:
    """The text as it would be with every conflict settled for us, and for them."""
    return [re.sub(_CONFLICT, side, text) for side in (r"\1", r"\2")]


def unmerged(folder: str) -> dict[str, dict[int, str]]:
    """Map each conflicted path below the folder to its blobs, by stage: 1 ancestor, 2 ours, 3 theirs."""
    found: dict[str, dict[int, str]] = {}
    for line in Git(folder).files("--unmerged"):
        facts, _, path = line.partition("\t")
        _, blob, stage = facts.split()
        found.setdefault(path, {})[int(stage)] = blob
    return found


def stages(folder: str, name: str) -> list[bytes]:
    """A conflicted file's common ancestor, our version and theirs. One that does not exist is empty."""
    return [data or b"" for data in Git(folder).objects([f":{stage}:./{name}" for stage in (1, 2, 3)])]


def was_renamed_twice(name: str, data: bytes) -> bool:
    """Whether git wrote this file for one that two sides gave different names. Its markers name both."""
    return bool(re.search(rb"(?m)^(?:<{7,}|>{7,}) .*[:/]%b\r?$" % re.escape(os.fsencode(name)), data))


def removed_by_both(folder: str) -> list[bytes]:
    """Read the conflicted files that only the common ancestor has under their name."""
    blobs = [by_stage[1] for by_stage in unmerged(folder).values() if by_stage.keys() == {1}]
    return [data or b"" for data in Git(folder).objects(blobs)]
