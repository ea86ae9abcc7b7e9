"""A site's folder: which of its files are memfs's, and whose text they hold. `memfs.site` renders them."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from memfs.errors import MemfsError
from memfs.model.encoding import decode, encode, text_at, texts_at
from memfs.outputs import seal
from memfs.outputs.plan import Coverage, Job, OutputPlan, Source
from memfs.outputs.sealed import BySeal
from memfs.outputs.state import SITE_RECORD
from memfs.system.files import TEMPORARY, inside, read_if_present, remove_file, replace_file

INDEX = "index.html"
PAGES = "memories"
_IGNORE = ".gitignore"
# In the work tree, a site would be committed with the code, and found by searches of it.
_IGNORED = (_IGNORE, SITE_RECORD, TEMPORARY, f"{PAGES}/", "*.html", "*.css", "*.js", "*.svg")
_IGNORE_MARK = b"# A site that memfs wrote.\n"
_IGNORING = _IGNORE_MARK + "".join(f"/{name}\n" for name in _IGNORED).encode()
# How a comment opens and closes around a seal, for each kind of file that a site has.
_COMMENTS = {".html": (b"", b""), ".svg": (b"", b""), ".css": (b"/*\n", b"*/\n"), ".js": (b"/*\n", b"*/\n")}


class Record(NamedTuple):
    project: str
    # The records of which the site may hold text.
    ids: list[str]


def read_record(folder: str) -> Record | None:
    """Read a site's record. None if it is missing or damaged."""
    try:
        document = decode(read_if_present(inside(folder, SITE_RECORD)) or b"")
        return Record(text_at(document, "project", bool), [*texts_at(document, "ids")])
    except ValueError:
        return None


def is_site(folder: str) -> bool:
    return os.path.lexists(f"{folder}/{SITE_RECORD}")


class InSite(BySeal):
    """Each file is sealed. Nobody edits a site, so a sealed file is replaced whatever was done to it."""

    suffixes = (*_COMMENTS, _IGNORE)
    # The search data of a large project is over the limit of any object.
    max_bytes = 2**31

    def __init__(self, job: Job, files: Mapping[str, bytes], ids: Collection[str] = ()) -> None:
        sealed: dict[str, Source] = {path: _sealed(path, data) for path, data in files.items()}
        if files and job.output.in_project:
            sealed[_IGNORE] = _IGNORING
        super().__init__(job, sealed, Coverage(), below=[PAGES])
        self._before = read_record(job.output.folder)
        self._after = Record(job.project.id, sorted(ids))
        if self._before and self._before.project != job.project.id:
            message = f"'{job.output.shown('.')}' holds the site of another project, {self._before.project}."
            raise MemfsError("other_project", message, "Choose another `--output`.")

    def owns(self, path: str, data: bytes) -> bool:
        return data.startswith(_IGNORE_MARK) if path == _IGNORE else super().owns(path, data)

    def hand_edited(self, owned: Mapping[str, bytes]) -> list[str]:
        return []

    def is_recorded(self, digest: str) -> bool:
        return self._before == self._after

    @contextmanager
    def recording(self, plan: OutputPlan) -> Iterator[None]:
        """Name the old pages' records and the new ones' until the old pages are gone."""
        os.makedirs(self.job.output.folder, exist_ok=True)
        both = self._after._replace(
            ids=sorted({*self._after.ids, *(self._before.ids if self._before else ())})
        )
        # A damaged record stands for any text, so it stays until the end.
        if both != self._before and (self._before or not is_site(self.job.output.folder)):
            self._record(both)
        yield
        if read_record(self.job.output.folder) != self._after:
            self._record(self._after)

    def release(self) -> None:
        remove_file(f"{self.job.output.folder}/{SITE_RECORD}")

    def _record(self, record: Record) -> None:
        replace_file(f"{self.job.output.folder}/{SITE_RECORD}", encode(record._asdict()), durable=True)


def prepare(job: Job) -> InSite:
    """Describe a site with no pages, which is all that removing one needs."""
    return InSite(job, {})


def _sealed(path: str, data: bytes) -> bytes:
    opening, closing = _COMMENTS[os.path.splitext(path)[1]]
    return seal.sealed(os.path.basename(path), data + b"\n" + opening) + closing
