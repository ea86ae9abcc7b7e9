"""Waiting for the files that outputs depend on to change, and for git to finish changing them."""

import errno
import os
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from typing import Literal, NamedTuple

import watchfiles

from memfs.errors import MemfsError
from memfs.outputs.manifest import MANIFEST
from memfs.outputs.output import STALE
from memfs.outputs.state import OutputState
from memfs.system import git
from memfs.system.files import TEMPORARY, relative_to

# A batch of events ends after this much quiet.
_QUIET_MS = 40
# How often the few things that send no events are looked at.
_TICK_MS = 200
_POLL_MS = 500
_TICKS_BEFORE_SAYING_SO = 5

Stamp = tuple[int, ...]
Events = set[tuple[watchfiles.Change, str]]


class Watched(NamedTuple):
    """One event, and how the outputs stand after it."""

    event: Literal["started", "changed", "waiting", "failed", "stopped"]
    time: str
    branch: str | None = None
    outputs: Sequence[OutputState] = ()
    # Memories that a re-import added, revised or proposed.
    imported: int = 0
    problem: str | None = None


class Places(NamedTuple):
    """Absolute paths, which need not exist."""

    outputs: Sequence[str] = ()
    sources: Sequence[str] = ()
    # Outputs with no manifest. They may stand among busy files, so they are looked at, not watched.
    sealed: Sequence[str] = ()
    # Folders whose mtime moves when a fact of history is recorded.
    facts: Sequence[str] = ()


class Watcher:
    def __init__(self, root: str, *, poll: bool, stop: Callable[[], bool]) -> None:
        # The caller keeps these two up to date.
        self.places = Places()
        self.marked = False
        self._root = root
        self._poll = poll
        self._stop = stop
        self._repository = git.find_repository(root)

    def moments(self) -> Iterator[Literal["files", "sources", "waiting"]]:
        """Yields once at the start, then after each change, when the work tree has come to rest."""
        due = sources = True
        waited, stamps = 0, self._stamps()
        for paths in self._batches():
            before, stamps = stamps, self._stamps()
            paths += [path for path in stamps if before.get(path, stamps[path]) != stamps[path]]
            due |= bool(paths)
            sources |= any(self._is_source(path) for path in paths)
            if not due:
                continue
            if self._repository and self._repository.busy():
                waited += 1
                if waited == _TICKS_BEFORE_SAYING_SO:
                    yield "waiting"
            elif waited:
                # Git lets go of one lock before it takes the next.
                waited = 0
            else:
                yield "sources" if sources else "files"
                due = sources = False

    def appearance(self) -> list[Stamp]:
        """Changes whenever an output is exported or its mark is rewritten."""
        telling = [f"{folder}/{name}" for folder in self.places.outputs for name in (MANIFEST, STALE)]
        return [_stamp(path) for path in (*telling, *self.places.sealed)]

    def _batches(self) -> Iterator[list[str]]:
        """The paths that changed, or none at each tick. A folder that comes or goes is watched anew."""
        while not self._stop():
            folders = self._folders()
            # Whatever happened while nothing was watching.
            missed = [*folders, self._root]
            with closing(self._events(list(folders))) as batches:
                for events in batches:
                    gone = any(kind == kind.deleted and path in folders for kind, path in events)
                    if gone or self._stop() or self._folders() != folders:
                        break
                    yield [*missed, *(path for kind, path in events if self._matters(kind, path))]
                    missed = []

    def _events(self, folders: list[str]) -> Generator[Events, None, None]:
        while not folders:
            time.sleep(_TICK_MS / 1000)
            yield set()
        try:
            yield from watchfiles.watch(
                *folders,
                watch_filter=None,
                step=_QUIET_MS,
                rust_timeout=_TICK_MS,
                yield_on_timeout=True,
                force_polling=self._poll or None,
                poll_delay_ms=_POLL_MS,
                ignore_permission_denied=True,
            )
        except (OSError, RuntimeError) as error:
            vanished = isinstance(error, FileNotFoundError) or os.strerror(errno.ENOENT) in str(error)
            if not vanished:
                message = f"The system cannot watch these files: {error}."
                raise MemfsError("watch_failed", message, "Run `memfs watch --poll`.") from None
            time.sleep(_TICK_MS / 1000)

    def _folders(self) -> dict[str, Stamp]:
        wanted = {f"{self._root}/.sibyl", *self.places.outputs, *self.places.sources}
        outermost = (path for path in wanted if not any(path.startswith(f"{other}/") for other in wanted))
        return {path: _stamp(path)[:1] for path in outermost if os.path.isdir(path)}

    def _stamps(self) -> dict[str, Stamp]:
        """Single files, whose watch would end when an editor or git renames another over them."""
        files = [path for path in self.places.sources if not os.path.isdir(path)]
        files += [*self.places.sealed, *self.places.facts]
        files += (
            [f"{self._repository.git_dir}/{name}" for name in ("HEAD", "logs/HEAD")]
            if self._repository
            else []
        )
        return {path: _stamp(path) for path in files}

    def _is_source(self, path: str) -> bool:
        return any(relative_to(source, path) for source in self.places.sources)

    def _matters(self, kind: watchfiles.Change, path: str) -> bool:
        folder, name = os.path.split(path)
        if folder in self.places.outputs and name in (STALE, ".gitignore"):
            return self.marked and kind == kind.deleted
        place = f"/{relative_to(self._root, path) or name}/"
        return not (f"/{TEMPORARY}/" in place or place.startswith("/.sibyl/cache/") or "/.git/" in place)


def _stamp(path: str) -> Stamp:
    with suppress(OSError):
        seen = os.stat(path)
        return seen.st_ino, seen.st_size, seen.st_mtime_ns
    return ()
