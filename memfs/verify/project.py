"""A whole verification."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from hashlib import sha256

from memfs.core.checkout import Checkout
from memfs.errors import MemfsError
from memfs.model.content import Content
from memfs.model.memory import Memory
from memfs.outputs.bundle import is_bundle
from memfs.outputs.formats import OKF, reviewed_output
from memfs.outputs.manifest import MANIFEST
from memfs.outputs.note import render_note
from memfs.outputs.options import Options
from memfs.outputs.output import Output, listed, listed_options, typed_output
from memfs.outputs.pages import Project
from memfs.outputs.plan import Job
from memfs.store.objects import Objects
from memfs.store.scan import Scan
from memfs.store.settings import Settings
from memfs.system import posix
from memfs.system.files import StrPath
from memfs.system.parallel import alongside
from memfs.verify.objects import check_store, check_strays
from memfs.verify.outputs import OutputCheck
from memfs.verify.report import Problem, Verification, conclude

SourceCheck = Callable[[Checkout], Iterable[Problem]]

# About 3,000 notes. Fewer are checked in less time than a second process takes to start.
_LARGE_MANIFEST_BYTES = 500_000


def verify(
    checkout: Checkout,
    folder: StrPath | None = None,
    *,
    strict: bool = False,
    allow_stale: bool = False,
    base: str | None = None,
    check_sources: SourceCheck | None = None,
) -> Verification:
    """Check the stores and one output or, with no `folder`, all that are listed.

    Only `check_sources` uses the cache.
    """
    with posix.locked(checkout.project.base, shared=True):
        checkout.reload()
        return _verify(
            checkout, folder, strict=strict, allow_stale=allow_stale, base=base, check_sources=check_sources
        )


def _verify(
    checkout: Checkout,
    folder: StrPath | None,
    *,
    strict: bool,
    allow_stale: bool,
    base: str | None,
    check_sources: SourceCheck | None,
) -> Verification:
    root, settings, objects = checkout.root, checkout.settings, checkout.project.objects
    private = checkout.private.objects if checkout.private.exists() else None
    outputs, unusable = _listed(root, settings) if folder is None else ([_named(root, settings, folder)], [])
    project = Project(settings.project_id, settings.project_name)
    options = {o.name: listed_options(settings, o.name) for o in outputs if o.name in settings.outputs}
    outputs.sort(key=lambda output: not output.has_manifest)
    without_store = partial(_check_files, objects, outputs, allow_stale=allow_stale)
    with alongside(without_store, worth_it=any(map(_is_large, outputs))) as checked:
        scan = Scan(objects, derive=partial(_hash_notes, project, options))
        strays, checks = checked()
    problems = [*check_store(scan, ".sibyl"), *strays]
    if settings.conflicted:
        message = "It holds merge conflict markers."
        problems.append(Problem("conflicted", ".sibyl/memfs.json", message, "Run `memfs export`."))
    if base is not None:
        from memfs.store.at_ref import baseline
        from memfs.verify.base import check_base, removed_operations

        before = baseline(root, base)
        removed = removed_operations(before, scan)
        problems += check_base(before, base, scan, removed, gated=strict)
    if strict:
        from memfs.verify.policy import check_policy

        problems += check_policy(scan, scan.owners)
    if private:
        # What is wrong there is this user's to know, but only damage fails the project's check.
        problems += [p for p in check_store(Scan(private), private.base) if p.level == "error"]
    problems += unusable
    summaries, notes = [], None
    for check in checks:
        output = check.output
        if output.has_manifest:
            check.compare_manifest(scan, project, options.get(output.name), scan.derived[output.name])
        else:
            chosen = options.get(output.name, Options(format=output.format))
            check.compare_sealed(Job(scan, objects, settings, output, chosen), scan.erased)
        summaries.append(check.summary)
        problems += check.problems if allow_stale else _advise_on_branch(checkout, check.problems)
        if base is not None and output.name == reviewed_output(settings):
            notes = check.notes(scan)
    if base is not None and (notes or folder is None):
        from memfs.verify.unseen import check_unseen

        problems += check_unseen(before, scan, removed, notes)
    if check_sources and folder is None and any("source" in each.links for each in scan.memories.values()):
        problems += check_sources(checkout)
    count = len(scan.owners) + len(scan.operations) + len(scan.damaged)
    return conclude(problems, count, summaries, strict=strict)


def _advise_on_branch(checkout: Checkout, problems: list[Problem]) -> list[Problem]:
    """Keep a branch from the export that these problems ask for, which would conflict with other branches."""
    if not any(problem.code == "orphaned_file" for problem in problems):
        return problems
    refs = checkout.review.refs
    if not (refs and refs.default_branch) or refs.on_default_branch:
        return problems
    remedy = "On a branch, run `memfs verify --allow-stale`. The default branch exports after the merge."
    lagging = ("out_of_date", "orphaned_file")
    return [each._replace(remedy=remedy) if each.code in lagging else each for each in problems]


def _check_files(
    objects: Objects, outputs: list[Output], *, allow_stale: bool
) -> tuple[list[Problem], list[OutputCheck]]:
    """Make the checks that read no object."""
    return [*check_strays(objects)], [OutputCheck(output, allow_stale=allow_stale) for output in outputs]


def _is_large(output: Output) -> bool:
    manifest = f"{output.folder}/{MANIFEST}"
    return os.path.isfile(manifest) and os.path.getsize(manifest) > _LARGE_MANIFEST_BYTES


def _hash_notes(
    project: Project, outputs: dict[str, Options], memory: Memory, content: Content
) -> dict[str, str]:
    """Hash a memory's note for each output that holds all notes."""
    return {
        name: sha256(render_note(memory, content, project.id, hydrate=options.hydrate).encode()).hexdigest()
        for name, options in outputs.items()
        if options.notes == "all" and memory.recallable
    }


def _listed(root: str, settings: Settings) -> tuple[list[Output], list[Problem]]:
    outputs, unusable = [], []
    for name in settings.outputs:
        try:
            outputs.append(listed(root, settings, name)[0])
        except MemfsError as error:
            unusable.append(Problem(error.code, ".sibyl/memfs.json", error.message, error.hint))
    return outputs, unusable


def _named(root: str, settings: Settings, typed: StrPath) -> Output:
    output = typed_output(root, typed)
    if output.name in settings.outputs:
        return listed(root, settings, output.name)[0]
    return output._replace(format=OKF) if is_bundle(output.folder) else output


def verify_manifest(output: Output, *, strict: bool) -> Verification:
    check = OutputCheck(output)
    return conclude(check.problems, 0, [check.summary], strict=strict)
