"""Noticing, as a memory is written, that a path which it is given matches no file."""

import os

from memfs.model.globs import literal_start
from memfs.model.plan import Plan
from memfs.store.store import Store


def unmatched_paths(root: str, store: Store, plan: Plan) -> list[str]:
    """Find the plan's paths that match no file. A glob passes if its folder exists, so nothing is listed."""
    # A mounted store's paths belong to no one project.
    if store.key:
        return []
    paths = {path for edit in plan.edits if edit.content for path in edit.content.paths}
    doubtful = [path for path in paths if not os.path.lexists(f"{root}/{literal_start(path)}")]
    if not doubtful:
        return []
    from memfs.memories.drift import matching_nothing

    return sorted(matching_nothing(root, doubtful))
