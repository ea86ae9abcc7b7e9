"""Notes that need no rendering, because the file on disk has the hash that rendering last gave."""

from hashlib import sha256

from memfs.export.markdown import RENDERER_VERSION
from memfs.export.options import Options
from memfs.export.output import Output
from memfs.model.ids import short_digest
from memfs.model.memory import Memory
from memfs.store.store import Store
from memfs.system.files import read_file

# Rendering this many is cheaper than writing down what they gave.
_WORTH_NOTING = 100


class KnownNotes:
    def __init__(
        self, store: Store, project_id: str, output: Output, options: Options, *, trusted: bool
    ) -> None:
        """Unless `trusted`, every note is rendered from its object, and so checked."""
        self._store = store
        self._output = output
        self._memo = f"notes {short_digest(output.name)}"
        self._manner = f"{RENDERER_VERSION} {project_id} {options.hydrate}"
        manner, hashes = store.cache.memo(self._memo) or ("", {})
        self._hashes: dict[str, str] = hashes if manner == self._manner else {}
        self._trusted = trusted
        self._keys: dict[str, str] = {}
        # The hash of each file that was found to be right already.
        self.reused: dict[str, str] = {}

    def __call__(self, note: Memory, path: str) -> bytes | None:
        # All that a note's bytes depend on, and none of its text.
        key = self._keys[path] = f"{note.content[:24]} {note.type} {note.timestamp} {note.diverged}"
        # A second rendering may give the path to another note.
        self.reused.pop(path, None)
        if not self._trusted or key not in self._hashes:
            return None
        try:
            data = read_file(f"{self._output.folder}/{path}")
        except OSError:
            return None
        if sha256(data).hexdigest() != self._hashes[key]:
            return None
        self.reused[path] = self._hashes[key]
        return data

    def note(self, hashes: dict[str, str]) -> None:
        rendered = {key: hashes[path] for path, key in self._keys.items() if path in hashes}
        self._keys.clear()
        if self._output.in_project and len(rendered.keys() - self._hashes.keys()) >= _WORTH_NOTING:
            self._store.cache.set_memos({self._memo: [self._manner, rendered]}, volatile=False)
