"""Exporting every note into a fresh folder."""

from functools import partial

from tests.bench.bench import exported_notes
from tests.bench.peers import sibyl
from tests.bench.processes import expect
from tests.bench.report import Faster
from tests.bench.timing import Trial

TARGETS = {60: Faster(4), 1_000: Faster(2.5), 10_000: Faster(3)}


def export(bench, size):
    # Outside the project, so that it does not become an output that later writes refresh.
    output = bench.fresh_folder() / "memory"
    return Trial(
        [bench.program, "export", "--notes", "all", "--output", output],
        bench.project(size),
        lambda _: expect("notes exported", len(exported_notes(output)), size),
    )


def measure(bench):
    for size in bench.sizes(*TARGETS):
        ours, theirs = partial(export, bench, size), sibyl.export(bench, size)
        yield bench.compare(
            f"export, {size:,} notes", ours, theirs, TARGETS[size], rounds=11 if size < 10_000 else 7
        )
