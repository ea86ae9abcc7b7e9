"""Outputs that have no manifest: agents' files, and bundles. Each file's seal says that it is memfs's."""

import os
from collections.abc import Mapping, Sequence, Set

from memfs.model.limits import MAX_OBJECT_BYTES
from memfs.outputs import seal
from memfs.outputs.plan import Coverage, Job, Ownership, Source
from memfs.system.conflicts import has_conflict_markers
from memfs.system.files import entries, inside, read_file

MARKDOWN = (".md", ".mdc")


class BySeal(Ownership):
    """With no record apart from the files, a kill at any point leaves nothing to recover."""

    # What a sealed file's name may end with, and how large one may be.
    suffixes: tuple[str, ...] = MARKDOWN
    max_bytes = MAX_OBJECT_BYTES

    def __init__(
        self, job: Job, files: dict[str, Source], coverage: Coverage, below: Sequence[str] = ()
    ) -> None:
        """`below` names the folders inside the output that hold sealed files too."""
        self.job, self.files, self.summary = job, files, coverage
        self.mode = 0o600 if job.output.private else 0o666
        folder = job.output.folder
        places = {"": folder} | {f"{name}/": inside(folder, name) for name in below}
        # For each path, whether it could be a sealed file.
        self.present: dict[str, bool] = {
            prefix + entry.name: entry.name.endswith(self.suffixes) and entry.is_file(follow_symlinks=False)
            for prefix, place in places.items()
            for entry in entries(place)
        }

    def read(self, path: str) -> bytes | None:
        if not self.present.get(path):
            return None
        return seal.as_saved(read_file(f"{self.job.output.folder}/{path}", self.max_bytes))

    def owns(self, path: str, data: bytes) -> bool:
        # A crash can leave a file empty.
        return seal.bears_seal(os.path.basename(path), data) or (not data and path in self.files)

    def avoid(self, displaced: Sequence[str], taken: Set[str]) -> None:
        for path in displaced:
            del self.files[path]

    def hand_edited(self, owned: Mapping[str, bytes]) -> list[str]:
        return sorted(
            path
            for path, data in owned.items()
            if path.endswith(MARKDOWN) and data.strip() and not seal.is_intact(data)
            if not has_conflict_markers(data) or has_conflict_markers(self.wanted(path))
        )

    def holds(self, path: str, data: bytes, ids: Set[str]) -> bool:
        return not ids.isdisjoint(seal.anchored_ids(data))
