"""The state of a project, and its tie to the user's private memory."""

from typing import TYPE_CHECKING, NamedTuple

from memfs.api.calls import reads, writes
from memfs.api.mounting import Mounting
from memfs.model.plan import Plan
from memfs.store import home
from memfs.system.files import path_as_text

if TYPE_CHECKING:
    from memfs.api.status import Status


class Linked(NamedTuple):
    project_id: str
    project_name: str
    private_store: str
    memories: int
    # False if the checkout stood so already.
    changed: bool


class ProjectView(NamedTuple):
    id: str
    name: str
    root: str
    outputs: list[str]
    private_store: str | None
    # Those that share the private store.
    checkouts: list[str]


class Projects(Mounting):
    @writes
    def status(self) -> "Status":
        """Counts, and what needs attention. Updates `STALE.md`, and changes no committed file."""
        from memfs.api.status import gather_status

        self._settle_unshared()
        outputs, mounts = self._refresh("mark"), [self._state(mount) for mount in self._mounted]
        return gather_status(self.root, self._settings, self._stores(), outputs, mounts, self._link_hint())

    @reads
    def project_show(self) -> ProjectView:
        settings, private = (
            self._settings,
            path_as_text(self._private.base) if self._private.exists() else None,
        )
        checkouts = [path_as_text(root) for root in self._private_record.roots]
        names = (settings.project_id, settings.project_name, path_as_text(self.root))
        return ProjectView(*names, [*settings.outputs], private, checkouts)

    @writes
    def project_link(self, store: str | None = None) -> Linked:
        """Rejoin a moved checkout to its private memory. `store` picks one if several could be it."""
        from memfs.store.relink import choose, merge_into

        chosen = choose(self._home, self._private_record, self._settings, store)
        changed = chosen.base != self._private.base
        if changed:
            merge_into(self._home, self._private_record, chosen, self.root)
        home.attach(self._home, chosen.base, self.root, self._settings)
        self._look_again()
        count = sum(self._private.recallable_counts().values())
        return Linked(self._settings.project_id, self._settings.project_name, chosen.base, count, changed)

    @writes
    def project_unlink(self) -> Linked:
        """Stop sharing private memory with the checkouts that this one was taken for. Nothing is deleted."""
        from memfs.store.relink import is_fresh

        self._require_person(self._private, Plan("unlink"), "unlink private memory")
        record = self._private_record
        count = self._private.count("recallable") if self._private.exists() else 0
        if linked := not is_fresh(record, self.root):
            home.detach(record, self.root)
        # A store of its own keeps a shared origin from leading back to the old one.
        own = home.unused_base(self._home, self.root, self._settings) if linked else record.base
        home.attach(self._home, own, self.root, self._settings)
        return Linked(self._settings.project_id, self._settings.project_name, record.base, count, linked)

    def _link_hint(self) -> str | None:
        from memfs.store.relink import others

        if not others(self._home, self._private_record, self._settings):
            return None
        return "If this checkout was moved or copied, `memfs project link` rejoins its private memory."
