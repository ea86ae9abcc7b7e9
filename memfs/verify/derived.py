"""The hashes that a projection's files should have."""

from collections.abc import Collection
from hashlib import sha256

from memfs.export.note import render_note
from memfs.export.options import Options
from memfs.export.pages import Project
from memfs.export.render import render
from memfs.model.content import Content
from memfs.model.memory import Memory
from memfs.store.scan import Scan


class Derivation:
    def __init__(self, project: Project, options: Options) -> None:
        self._project = project
        self._options = options
        self._notes: dict[str, str] = {}

    def see(self, memory: Memory, content: Content) -> None:
        """A note that is sure to be exported is rendered at once, since not all texts are kept."""
        if self._options.notes == "all" and memory.recallable and self._options.includes(memory.type):
            note = render_note(memory, content, self._project.id, hydrate=self._options.hydrate)
            self._notes[memory.id] = sha256(note.encode()).hexdigest()

    def hashes(self, scan: Scan, displaced: Collection[str]) -> dict[str, str]:
        _, files, paths = render(
            scan, self._project, self._options, displaced, track=scan.track, but=self._notes.keys()
        )
        rest = {path: sha256(data).hexdigest() for path, data in files}
        return rest | {paths[id_]: known for id_, known in self._notes.items()}
