"""Every change of standing that a memory can undergo, in Sibyl's words and Memzoi's."""

from typing import NamedTuple

from memfs.errors import one_of, usage_error
from memfs.model.revision import Revision

BLOCKED = "blocked"
_MARKS = ("superseded_by", "duplicate_of", "blocked_by", "stale_from")


class Transition(NamedTuple):
    # Empty leaves the status as it is.
    status: str = ""
    flag: str = ""
    # The link that names another memory, which the action then needs.
    link: str = ""
    erases: bool = False


LIFECYCLE = {
    "wrong": Transition("contested"),
    "stale": Transition("contested"),
    "duplicate": Transition("contested", link="duplicate_of"),
    "superseded": Transition("superseded", link="superseded_by"),
    "tombstone": Transition("tombstoned"),
    "hide": Transition(flag="hidden"),
    "mark_sensitive": Transition(flag="sensitive"),
    "confirm": Transition(),
    "restore": Transition("active"),
    "revise": Transition(),
    "redact": Transition(flag="redacted", erases=True),
    "delete": Transition("deleted", erases=True),
}
# The manual's own verbs. Each could mean several actions, so none is an alias.
_SEVERAL = {
    "erase": "Use 'redact' to erase a memory, or 'delete' to erase a shared copy and keep its original.",
    "retire": "Use 'stale' if it is no longer true, 'wrong' if it never was, or 'tombstone' if unneeded.",
}
ALIASES = {
    "undo": "restore",
    "active": "restore",
    "sensitive": "mark_sensitive",
    "supersede": "superseded",
    "mark_wrong": "wrong",
    "mark_stale": "stale",
    "mark_duplicate": "duplicate",
}


def action_named(word: str) -> str:
    if hint := _SEVERAL.get(word.strip().lower()):
        raise usage_error(f"Unknown action '{word}'.", hint)
    return ALIASES.get(word.strip().lower().replace("-", "_")) or one_of("action", word, LIFECYCLE)


def advance(revision: Revision, action: str, other: str = "") -> Revision:
    """The revision with the action's marks on it."""
    transition = LIFECYCLE[action]
    if action == "restore":
        links = {name: ids for name, ids in revision.links.items() if name not in _MARKS}
        revision = revision._replace(flags=(), links=links)
    return revision._replace(
        status=transition.status or revision.status,
        flags=[*revision.flags, transition.flag] if transition.flag else revision.flags,
        links={**revision.links, transition.link: [other]} if transition.link else revision.links,
        content="" if transition.erases else revision.content,
    )


def with_block(revision: Revision, source: str, *, blocked: bool) -> Revision:
    """A derived memory is blocked once for each corrected source, and recalled when no block is left."""
    others = [id_ for id_ in revision.links.get("blocked_by", ()) if id_ != source]
    blocks = [*others, source] if blocked else others
    flags = [flag for flag in revision.flags if flag != BLOCKED] + ([BLOCKED] if blocks else [])
    return revision._replace(flags=flags, links={**revision.links, "blocked_by": blocks})
