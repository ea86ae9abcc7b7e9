"""Starting a project."""

import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memfs.core import calls
from memfs.core.checkout import Checkout
from memfs.core.discovery import find_root, how_to_check_out
from memfs.core.transaction import Transaction
from memfs.errors import MemfsError, usage_error
from memfs.memories.drift import Drifted, find_drift
from memfs.model.ids import ID_ENTROPY_BYTES, is_id, make_id
from memfs.model.text import clean, flatten
from memfs.outputs.options import MAIN_OUTPUT, Options
from memfs.outputs.output import listed_output
from memfs.project.export import Exported, export
from memfs.sources import readers
from memfs.sources.earlier import earlier_sources
from memfs.sources.finding import Finding, find_sources, places_with_notes
from memfs.sources.importing import import_sources
from memfs.sources.locating import Source, bundle_at, find_files, source_name
from memfs.sources.receipt import Imported
from memfs.sources.run import ImportOptions
from memfs.store.layout import lay_out
from memfs.store.scopes import MOUNTED, scope_named
from memfs.store.settings import FORMAT_VERSION, PULL_REQUEST, SETTINGS_FILE, new_settings
from memfs.store.store import PROJECT
from memfs.system import posix
from memfs.system.files import StrPath, inside, path_as_text
from memfs.system.git import Git, find_repository
from memfs.verify.project import verify
from memfs.verify.report import Verification

# Enough for grep to see all of an ordinary project's memory.
FIRST_OPTIONS = Options(notes=1000)
# Among the paths to import, this stands for all that `find_sources` finds.
AUTO = "auto"

Ask = Callable[[Sequence[Finding]], bool]


class Initialised(NamedTuple):
    ok: bool
    project_id: str
    project_name: str
    # False if the project was there already.
    created: bool
    imported: Imported | None
    exported: Exported
    verification: Verification
    # Notes in the project that have not been imported.
    suggestions: list[str]
    next_steps: list[str]
    # Memories that name code which has changed or gone since they were written.
    drifted: Sequence[Drifted] = ()
    # The files and folders that it found by itself, and imported.
    found: Sequence[str] = ()

    def failure(self) -> MemfsError | None:
        return self.verification.failure()


def initialise(
    root: str,
    imports: Sequence[StrPath],
    scope: str | None,
    name: str | None,
    open: Callable[[], Checkout],
    ask: Ask | None = None,
) -> Initialised:
    """`open` gives the checkout, once there is one. With no `imports`, `ask` may accept what is found."""
    base = inside(root, ".sibyl")
    created = not os.path.lexists(f"{base}/{SETTINGS_FILE}")
    if created and root == os.path.realpath(os.path.expanduser("~")):
        raise MemfsError(
            "unsafe_path", "~/.sibyl belongs to another tool.", "Run `memfs init` in a project's root."
        )
    if created:
        _require_untracked(root)
    adopted = _sibyl_export(root)
    named = [source_name(root, path) for path in imports if path != AUTO]
    found = []
    if AUTO in imports or (ask and not imports):
        found = find_sources(root, [*named, *([] if created else _imported(open()))])
        if ask and not imports and not (found and ask(found)):
            found = []
    names = dict.fromkeys([*named, *(each.path for each in found), *([MAIN_OUTPUT] if adopted else [])])
    sources = [
        Source(at, scope and _first_scope(scope), adopted=bool(adopted) and at == MAIN_OUTPUT) for at in names
    ]
    _require_scopes(root, [source for source in sources if source.name in named or source.adopted])
    name = flatten(clean(name or "", "name"))
    os.makedirs(base, exist_ok=True)
    with posix.locked(base):
        _create(root, base, name, adopted)
    checkout = open()
    imported, exported = calls.write(checkout, _fill, name, sources, force=bool(adopted))
    verification = verify(checkout)
    return Initialised(
        ok=verification.ok,
        project_id=checkout.settings.project_id,
        project_name=checkout.settings.project_name,
        created=created,
        imported=imported,
        exported=exported,
        verification=verification,
        found=[each.path for each in found],
        suggestions=places_with_notes(root, [*names, *_imported(checkout)]) if AUTO not in imports else [],
        next_steps=_next_steps(root, imported, exported, created=created),
        drifted=[
            each for each in calls.read(checkout, find_drift) if each.reference and not each.is_incidental
        ],
    )


def _require_untracked(root: str) -> None:
    """New settings would give a project that is only missing from the work tree other ids."""
    if (
        os.path.isdir(root)
        and find_repository(root)
        and shutil.which("git")
        and (hint := how_to_check_out([root]))
    ):
        message = f"This project already has a .sibyl/{SETTINGS_FILE}, which is not in the work tree."
        raise MemfsError("not_checked_out", message, hint)


def _fill(
    tx: Transaction, name: str, sources: Sequence[Source], *, force: bool
) -> tuple[Imported | None, Exported]:
    settings = tx.checkout.settings
    if name and name != settings.project_name:
        tx.set_settings(settings.document | {"project": {"id": settings.project_id, "name": name}})
    imported = import_sources(tx, sources, ImportOptions(), restore=True) if sources else None
    return imported, export(tx, force=force)


def _first_scope(scope: str) -> str:
    name = scope_named(scope)
    if name in MOUNTED:
        raise usage_error(
            "`init` imports to project or private.", f"Afterwards, run `memfs import --scope {name}`."
        )
    return name


def _sibyl_export(root: str) -> tuple[str, str] | None:
    """The id and name of the project whose Sibyl export stands where the main output goes."""
    output = listed_output(root, MAIN_OUTPUT)
    with suppress(ValueError):
        if (manifest := output.manifest()) and manifest.options is None:
            return readers.sibyl_project(Path(output.folder))
    return None


def _require_scopes(root: str, sources: Sequence[Source]) -> None:
    # A bundle says which scope it is of.
    for source in (source for source in sources if not bundle_at(root, source)):
        files = [] if source.scope else find_files(root, source)[0]
        if not source.scope and (
            source.outside or (files and all(file.default_scope != PROJECT for file in files))
        ):
            why = "is outside the project" if source.outside else "is ignored by git"
            hint = "Add `--scope project` to share it through this repository, or `--scope private`."
            raise usage_error(f"'{source.name}' {why}, so its scope must be chosen.", hint)


def _create(root: str, base: str, name: str, adopted: tuple[str, str] | None) -> None:
    project_id, known_name = adopted or ("", "")
    store_id, new_id = (make_id(prefix, os.urandom(ID_ENTROPY_BYTES)) for prefix in ("store", "project"))
    name = name or known_name or path_as_text(os.path.basename(root)) or "project"
    document = new_settings(store_id, project_id if is_id(project_id) else new_id, name)
    outputs = [{"path": MAIN_OUTPUT, "options": FIRST_OPTIONS.to_json()}]
    lay_out(base, document | {"format": FORMAT_VERSION, "review": PULL_REQUEST, "outputs": outputs})


def _imported(checkout: Checkout) -> list[str]:
    return [source.name for source in earlier_sources(checkout.stores())]


def _next_steps(root: str, imported: Imported | None, exported: Exported, *, created: bool) -> list[str]:
    steps = [imported.next_step] if imported and imported.proposed and imported.next_step else []
    if find_repository(root):
        if Git(root).ignored([f".sibyl/{SETTINGS_FILE}"]):
            steps.append("Git ignores .sibyl/, so nobody else would get it: take it out of .gitignore.")
        steps.append("Share it:    git add .sibyl && git commit -m 'Add project memory'")
    if outer := find_root(os.path.dirname(root)):
        where = path_as_text(os.path.relpath(outer, root))
        # One that was there before may hold memory which is nowhere else.
        undo = " If that is unwanted, delete this .sibyl/." if created else ""
        steps.append(f"The project at {where} is not recalled from here.{undo}")
    if exported.notes:
        steps.append(f"Search it:   grep -ri WORD {MAIN_OUTPUT}")
    elif not imported:
        steps.append("Fill it:     memfs import FOLDER, for any Markdown notes that you have")
    return [
        *steps,
        "Connect it:  memfs setup claude   (or codex, cursor, gemini, copilot, opencode)",
        "Add to it:   memfs remember TITLE BODY --scope project",
        "Check in CI: memfs verify --allow-stale",
    ]
