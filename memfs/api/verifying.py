"""Proving that the stores are whole and the outputs current."""

from typing import TYPE_CHECKING

from memfs.api.base import Base
from memfs.system import posix
from memfs.system.failures import explained
from memfs.system.files import StrPath

if TYPE_CHECKING:
    from memfs.verify.report import Verification


class Verifying(Base):
    def verify(
        self,
        folder: StrPath | None = None,
        *,
        strict: bool = False,
        allow_stale: bool = False,
        base: str | None = None,
    ) -> "Verification":
        """Re-hash the stores and re-derive one output, or all that the project lists. Writes nothing.

        With `base`, a git ref, also gate the objects that are new since then, and miss those that are gone.
        """
        from memfs.verify.project import verify_project

        with explained(self.root), posix.locked(self._project.base, shared=True):
            self._look_again()
            private = self._private.objects if self._private.exists() else None
            return verify_project(
                self.root,
                self._settings,
                self._project.objects,
                private,
                folder,
                strict=strict,
                allow_stale=allow_stale,
                base=base,
            )
