"""Object files: finding them, reading them, and writing them durably."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from memfs.model.content import STUB, Content, read_content
from memfs.model.ids import ID_PATTERN, digest, is_hash
from memfs.model.operation import Operation, read_operation
from memfs.model.revision import Recorded
from memfs.system.files import (
    TEMPORARY,
    add_file,
    entries,
    inside,
    read_file,
    remove_temporary,
    write_durably,
)
from memfs.system.progress import Track, silent

CONTENT = "content"
OPS = "ops"
KEEP = ".keep"

_FAN_OUT = frozenset(f"{byte:02x}" for byte in range(256))

_Parsed = TypeVar("_Parsed")


class Damage(NamedTuple):
    """Why an object cannot be used."""

    problem: str
    # The memory that it seems to belong to, so that erasure reaches it all the same.
    owner: str = ""


ERASED = Damage("erased")


def object_path(kind: str, name: str) -> str:
    """Relative to the folder that holds the store."""
    return f"store/{kind}/{name[:2]}/{name[2:]}"


class Objects:
    def __init__(self, base: str, track: Track = silent) -> None:
        self.base = base
        self.track = track

    def folders(self, kind: str) -> list[os.DirEntry[str]]:
        found = entries(inside(self.base, f"store/{kind}"))
        return [entry for entry in found if entry.name in _FAN_OUT and entry.is_dir(follow_symlinks=False)]

    def folder_times(self, kind: str) -> dict[str, int]:
        """Find the mtime of each fan-out folder, by a name such as "ops/ab"."""
        times = {}
        for entry in self.folders(kind):
            try:
                times[f"{kind}/{entry.name}"] = entry.stat(follow_symlinks=False).st_mtime_ns
            except FileNotFoundError:
                continue
        return times

    def files(self, kind: str, fan_out: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
        for entry in entries(f"{self.base}/store/{kind}/{fan_out}"):
            if is_hash(name := fan_out + entry.name):
                yield name, entry

    def names(self, kind: str) -> list[str]:
        return [name for folder in self.folders(kind) for name in _named(folder) if is_hash(name)]

    def are_many(self) -> bool:
        """Whether there are more than about a thousand texts, which leave few fan-out folders unused."""
        return len(self.folders(CONTENT)) > len(_FAN_OUT) - 5

    def strays(self) -> list[str]:
        """Whatever stands among the objects without being named like one."""
        found = []
        for kind in (CONTENT, OPS):
            folders = {folder.name for folder in self.folders(kind)}
            for entry in entries(f"{self.base}/store/{kind}"):
                place = f"store/{kind}/{entry.name}"
                if entry.name in folders:
                    others = (name[2:] for name in _named(entry) if not is_hash(name))
                    found += [f"{place}/{name}" for name in others if name != KEEP]
                else:
                    found.append(place)
        return sorted(found)

    def content(self, name: str) -> Content | Damage:
        return self._read(CONTENT, name, read_content)

    def contents_with(self, words: Collection[bytes]) -> Iterator[Content]:
        """Find the texts whose objects have one of these words. Only those are checked and parsed."""
        from memfs.system.parallel import parallel_map

        def may_have_one(name: str) -> bool:
            with suppress(OSError):
                return any(map(self._bytes(CONTENT, name).__contains__, words))
            return True

        names = self.names(CONTENT)
        for name, is_likely in zip(
            self.track(names, "Searching"), parallel_map(may_have_one, names, light=True), strict=True
        ):
            if is_likely and isinstance(content := self.content(name), Content):
                yield content

    def operation(self, name: str) -> tuple[Operation, list[Recorded]] | Damage:
        return self._read(OPS, name, read_operation)

    def problem(self, kind: str, name: str) -> str:
        parsed = self.operation(name) if kind == OPS else self.content(name)
        return parsed.problem if isinstance(parsed, Damage) else ""

    def intact_bytes(self, kind: str, name: str) -> bytes | None:
        """Read an object without parsing it. None if it is missing or does not match its hash."""
        data = self._read(kind, name, bytes)
        return None if isinstance(data, Damage) else data

    def _bytes(self, kind: str, name: str) -> bytes:
        return read_file(f"{self.base}/store/{kind}/{name[:2]}/{name[2:]}")

    def _read(self, kind: str, name: str, parse: Callable[[bytes], _Parsed]) -> _Parsed | Damage:
        try:
            data = self._bytes(kind, name)
        except PermissionError:
            # Passing over what may be a retraction would serve what it retracts.
            raise
        except OSError as error:
            return Damage(f"cannot be read ({error.strerror})")
        if digest(data) != name:
            if kind == CONTENT and data == STUB:
                return ERASED
            return Damage("does not match its hash", owner_named_in(data) if kind == CONTENT else "")
        try:
            return parse(data)
        except (ValueError, TypeError) as error:
            return Damage(f"is malformed ({error})", owner_named_in(data) if kind == CONTENT else "")

    def write(self, kind: str, objects: Sequence[tuple[str, bytes]]) -> None:
        """Put the objects in place and make them durable. The caller holds the lock."""
        if not objects:
            return
        folders = {
            inside(self.base, f"store/{kind}/{fan_out}") for fan_out in {name[:2] for name, _ in objects}
        }
        for folder in folders:
            os.makedirs(folder, exist_ok=True)
        files = [(f"{self.base}/{object_path(kind, name)}", data) for name, data in objects]
        changed = (*folders, f"{self.base}/store/{kind}", f"{self.base}/store", self.base)
        write_durably(files, f"{self.base}/store/{TEMPORARY}", changed, self.track)

    def keep_folders(self) -> None:
        """Put an empty file in each folder, so that a revert empties none.

        Git would take an emptied folder for a renamed one, and stop any merge that adds an object to it.
        """
        for folder in (*self.folders(CONTENT), *self.folders(OPS)):
            add_file(f"{folder.path}/{KEEP}", b"")

    def scrub(self, names: Iterable[str]) -> None:
        """Overwrite rather than delete: git would pair a deleted object with a similar one as a rename."""
        self.write(CONTENT, [(name, STUB) for name in names])
        remove_temporary(f"{self.base}/store/{TEMPORARY}")


def _named(folder: os.DirEntry[str]) -> list[str]:
    return [folder.name + name for name in os.listdir(folder)]


def owner_named_in(data: bytes) -> str:
    found = re.search(rf'\n  "memory": "({ID_PATTERN})"'.encode(), data)
    return found[1].decode() if found else ""
