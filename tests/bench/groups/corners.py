"""The slowest jobs on a whole store: how they grow with it and, with --against, beside another memfs."""

from contextlib import contextmanager
from itertools import count

from tests.bench import corpus
from tests.bench.groups.scale import GROWTH
from tests.bench.report import Faster, Row
from tests.bench.timing import summary, time_trial

_numbers = count(4_000_000)


# Each job sets its trial up, and afterwards leaves the shared project as it found it.


@contextmanager
def first_okf(bench, project):
    yield bench.saying(project, " 0 removed", "export", "okf", "--output", bundle(bench, project, fresh=True))


@contextmanager
def repeated_okf(bench, project):
    yield bench.saying(project, " 0 written", "export", "okf", "--output", bundle(bench, project))


def bundle(bench, project, *, fresh=False):
    """The place of the project's bundle, outside it. An earlier one is moved away if it must be `fresh`."""
    folder = project.with_suffix(".okf")
    if fresh and folder.exists():
        folder.rename(bench.fresh_folder() / "earlier")
    return folder


@contextmanager
def agents(bench, project):
    yield bench.saying(project, " to .cursor/rules", "export", "agents", "--format", "cursor")
    # Moved away first, since creating files just after deleting many is slow on ext4.
    (project / ".cursor").rename(bench.fresh_folder() / "earlier")
    bench.memfs(project, "export", "agents", "--format", "cursor", "--remove")


@contextmanager
def erasure(bench, project):
    note = corpus.note(next(_numbers))
    id_ = bench.memfs(project, "remember", note.title, note.body, "--scope", "project")["id"]
    # So that the search index has the text too.
    bench.memfs(project, "search", note.title)
    yield bench.saying(project, '"applied":true', "correct", id_, "--action", "delete", "--yes", "--json")


@contextmanager
def first_search(bench, project):
    cache, kept = project / ".sibyl/cache", bench.fresh_folder()
    cache.rename(kept / "built")
    yield bench.saying(project, "**", "search", "error")
    cache.rename(kept / "new")
    (kept / "built").rename(cache)


JOBS = {
    "a fresh clone's first search": first_search,
    "export okf": first_okf,
    "export okf again": repeated_okf,
    "export agents": agents,
    "an erasure": erasure,
}


def timed(bench, job, size):
    project = bench.project(size, 60)
    with job(bench, project) as trial:
        # The system drops idle files from its cache, and the disk's speed is not what is compared.
        read = [
            project / ".sibyl",
            project / ".git/index",
            *([bundle(bench, project)] if job is repeated_okf else []),
        ]
        bench.run(
            project,
            "sh",
            "-c",
            'find "$@" -type f -print0 | xargs -0 -P 8 -n 2000 cat >/dev/null',
            "sh",
            *read,
        )
        return time_trial(trial, bench.env)


def measure(bench):
    large = bench.size(100_000)
    small = large // 10
    benches = [bench, bench.with_program(bench.other_program)] if bench.other_program else [bench]
    rival = bench.other_program and bench.run(bench.scratch, bench.other_program, "--version").strip()
    earlier = {}
    for size, rounds in {small: 3, large: 1}.items():
        for name, job in JOBS.items():
            turns = [[timed(each, job, size) for each in benches] for _ in range(rounds)]
            ours, *theirs = map(summary, zip(*turns, strict=True))
            if theirs:
                yield Row(f"{name}, {size:,} memories", ours, rival, theirs[0], Faster(2))
            if name in earlier:
                yield Row(f"{name}, {size:,} memories", ours, f"{small:,}", earlier[name], GROWTH)
            earlier[name] = ours
