"""Where erased text lives on, out of memfs's reach."""

import os
import re
from collections.abc import Sequence

from memfs.bridge.layout import ENTRY_KEY
from memfs.bridge.publications import entries_holding, in_a_bridge
from memfs.core.view import View
from memfs.memories.correction_receipt import Remains
from memfs.model.content import EXTERNAL, Content
from memfs.store.objects import CONTENT, object_path
from memfs.store.store import PRIVATE, Found, Store
from memfs.system.files import path_from_text
from memfs.system.git import Git

# Shorter text turns up inside other memories by chance.
_TELLING_CHARS = 20


def find_remains(view: View, targets: Sequence[Found]) -> Remains:
    root, stores = view.checkout.root, view.checkout.stores()
    texts: list[Content] = []
    commits: list[str] = []
    for store in stores:
        ids = [memory.id for holder, memory in targets if holder is store]
        names = store.objects_of(ids)
        texts += [text for name in names if (text := store.text_named(name)) and text.title]
        if names and store.scope != PRIVATE:
            paths = [object_path(CONTENT, name) for name in names]
            log = ("log", "--all", "--full-history", "--no-renames", "--no-show-signature", "--diff-filter=A")
            commits += Git(store.base).output_or_empty(*log, "--format=%H", "--", *paths).split()
    erased = {memory.id for _, memory in targets}
    # A file's name may be as telling as a title.
    hidden = {memory.id for store, memory in targets if view.hides(store, memory)}
    files = _source_files(root, [text for text in texts if text.memory not in hidden]) | entries_holding(
        root, stores, erased
    )
    return Remains(_holders(stores, texts, erased), sorted(files), commits)


def _source_files(root: str, texts: Sequence[Content]) -> set[str]:
    files = {text.source["path"] for text in texts if "path" in text.source}
    outside = {text.source["path"] for text in texts if text.source.get("root", "").startswith(EXTERNAL)}
    standing = {
        file for file in files if file in outside or os.path.exists(os.path.join(root, path_from_text(file)))
    }
    # A bridge is shared, so it keeps an entry after this machine's copy has moved or gone.
    entries = {str(text.extra.get(ENTRY_KEY, "")) for text in texts if text.source.get("format") == "bridge"}
    unnamed = {entry for entry in entries if entry and not any(file.endswith(entry) for file in standing)}
    return standing | set(map(in_a_bridge, unnamed))


def _holders(stores: Sequence[Store], texts: Sequence[Content], erased: set[str]) -> list[str]:
    passages = {text.body.strip() or text.title.strip() for text in texts}
    # JSON writes these characters as they are, so an object that has a passage has its longest run of them.
    runs = {max(re.findall(rb"[\w ,.-]+", each.encode()), key=len, default=b"") for each in passages}
    others = (other for store in stores for other in store.objects.contents_with(runs))
    holders = {other.memory for other in others if any(_holds(other, each) for each in passages)}
    return sorted(holders - erased)


def _holds(other: Content, passage: str) -> bool:
    if len(passage) >= _TELLING_CHARS:
        return passage in other.body or passage in other.title
    return passage in (other.body.strip(), other.title.strip())
