"""Comparing an output with what it should hold. Nothing here writes."""

from collections.abc import Iterator
from importlib import import_module

from memfs.outputs.formats import FORMATS
from memfs.outputs.options import Options
from memfs.outputs.output import Output
from memfs.outputs.plan import Job, OutputPlan, Ownership
from memfs.outputs.render import content_digest
from memfs.store.settings import Settings
from memfs.store.store import Store, retry_on_missing_content


def plan_output(
    store: Store, settings: Settings, output: Output, options: Options, **manner: bool
) -> OutputPlan:
    """Plan an output from a store's cache. `manner` sets the flags of `Job`."""
    job = Job(store, store.objects, settings, output, options, **{"refit": True} | manner)
    return retry_on_missing_content(lambda: plan_job(job))


def plan_job(job: Job) -> OutputPlan:
    renderer = import_module(f"{__package__}.{FORMATS[job.options.format].renderer}")
    return plan_files(renderer.prepare(job))


def plan_files(ownership: Ownership) -> OutputPlan:
    """Plan an output whose files a renderer has given."""
    job = ownership.job
    digest, writes = _compare(job, ownership)
    right = ownership.files.keys() - writes
    owned: dict[str, bytes] = {}
    # Case-folded, since a case-blind disk takes a person's Readme.md for our README.md.
    taken = set()
    for path in set(ownership.present) - right:
        data = ownership.read(path)
        if data is not None and ownership.owns(path, data):
            owned[path] = data
        else:
            taken.add(path.casefold())
    displaced = sorted(path for path in ownership.files if path.casefold() in taken) if taken else []
    if displaced:
        ownership.avoid(displaced, taken)
        digest, writes = _compare(job, ownership)
    now_right = ownership.files.keys() - writes if displaced else right
    outgoing = {path: data for path, data in owned.items() if path not in now_right}
    hand_edited = ownership.hand_edited(outgoing)
    # Files that link to the displaced ones were right a moment ago, so they are ours and unedited.
    outgoing |= {path: ownership.read(path) or b"" for path in right - now_right}
    removals = sorted(outgoing.keys() - writes)
    return OutputPlan(
        output=job.output,
        options=job.options,
        project=job.project,
        ownership=ownership,
        digest=digest,
        writes=writes,
        removals=removals,
        outgoing=outgoing,
        hand_edited=hand_edited,
        displaced=displaced,
        current=ownership.is_recorded(digest) and not (writes or removals),
    )


def _compare(job: Job, ownership: Ownership) -> tuple[str, list[str]]:
    """The digest of the files that should be there, and the paths of those that are not."""
    writes = []

    def files() -> Iterator[tuple[str, bytes]]:
        for path in job.objects.track(sorted(ownership.files), "Rendering"):
            data, is_there = ownership.compare(path)
            if not is_there:
                writes.append(path)
            yield path, data

    return content_digest(files()), writes
