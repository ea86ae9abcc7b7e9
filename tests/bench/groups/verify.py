"""A full check of the store and of an export of every note. Sibyl's validator checks only the export."""

import json
from functools import partial

from tests.bench.peers import sibyl
from tests.bench.processes import expect
from tests.bench.report import Faster
from tests.bench.timing import Trial


def verify(bench, size):
    command = [bench.program, "verify", "--json"]
    return Trial(command, bench.project(size), lambda said: expect("verified", json.loads(said)["ok"], True))


def measure(bench):
    for size in bench.sizes(60, 1_000, 10_000):
        ours, theirs = partial(verify, bench, size), sibyl.validate(bench, size)
        yield bench.compare(f"verify, {size:,} notes", ours, theirs, Faster(2), rounds=11)
