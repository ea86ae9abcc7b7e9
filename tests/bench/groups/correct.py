"""Revising one exported memory of a large store, with the refresh of the export."""

from functools import partial
from itertools import count

from memfs.outputs.note import id_in
from tests.bench import corpus
from tests.bench.bench import MAIN_OUTPUT, exported_notes
from tests.bench.peers import sibyl
from tests.bench.processes import expect
from tests.bench.report import Faster, Within
from tests.bench.timing import Trial

TARGETS = {60: Within(3), 1_000: Within(5)}


def exported_texts(project):
    return [path.read_text() for path in exported_notes(project / MAIN_OUTPUT)]


def revise(bench, project, memory_id, new_notes):
    body = next(new_notes).body
    reason = "The limit has changed"
    return Trial(
        [bench.program, "correct", memory_id, "--action", "revise", "--content", body, "--reason", reason],
        project,
        lambda _: expect("notes with the new text", sum(body in text for text in exported_texts(project)), 1),
    )


def measure(bench):
    size = bench.size(10_000)
    numbers = map(corpus.note, count(size))
    rivals = {exported: (bench.floor(), target) for exported, target in TARGETS.items()}
    for exported, (rival, target) in (rivals | {"all": (sibyl.export(bench, size), Faster(10))}).items():
        project = bench.project(size, exported)
        memory_id = id_in(exported_texts(project)[0].encode())
        ours = partial(revise, bench, project, memory_id, numbers)
        job = f"correct and refresh {size if exported == 'all' else exported:,} notes, {size:,} memories"
        yield bench.compare(job, ours, rival, target, rounds=7 if exported == "all" else 21)
