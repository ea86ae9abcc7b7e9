"""The one question that recall asks of history, apart from the rest so that it loads fast."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memfs.api.base import Base
from memfs.api.inputs import as_list
from memfs.errors import MemfsError
from memfs.system import git
from memfs.system.files import locate, path_as_text, relative_to

if TYPE_CHECKING:
    from memfs.history.reading import RevertedChange
    from memfs.history.sources import Sources


class Reverts(Base):
    def history_reverted(self, paths: Sequence[str]) -> "Sequence[RevertedChange]":
        """The reverted commits that changed these paths, newest first; none unless history is current.

        It never fails, and git is asked only when there is something to tell.
        """
        from memfs.history.database import Damaged, is_built, read_state, reading

        if not paths or not is_built(self._project.base):
            return []
        from memfs.history.reading import reverted_changes

        try:
            wanted = [f"/{path}" for path in self._repository_paths(paths)]
            changes, state = reading(
                self._project.base, lambda db: (reverted_changes(db, wanted), read_state(db))
            )
            if changes:
                self._look_again()
            return changes if changes and state.fingerprint == self._history_sources().fingerprint() else []
        except (Damaged, MemfsError, OSError):
            return []

    def _history_sources(self) -> "Sources":
        from memfs.history.sources import current_sources

        return current_sources(self.root, self._settings, self._private)

    def _repository_paths(self, paths: Sequence[str]) -> Sequence[str]:
        """Paths from the project's root, or absolute ones, as history names them."""
        repository = git.find_repository(self.root)
        top = repository.top if repository else self.root
        given = [path for path in as_list(paths) if path.strip()]
        located = [
            locate(top, p) if os.path.isabs(p) else os.path.normpath(f"{self.root}/{p}") for p in given
        ]
        return [path_as_text(relative_to(top, path) or os.path.relpath(path, top)) for path in located]
