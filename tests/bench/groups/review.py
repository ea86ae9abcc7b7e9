"""Automatic review against a large store, and recall over four stores."""

import json
from itertools import count

from tests.bench import corpus
from tests.bench.groups.recall import trials
from tests.bench.processes import expect
from tests.bench.report import Within
from tests.bench.timing import Trial

CANDIDATES = 200


def drain(bench, project, numbers):
    notes = [corpus.note(next(numbers)) for _ in range(CANDIDATES)]
    given = [{"title": note.title, "body": note.body.partition("\n")[0], "confidence": 0.9} for note in notes]
    listed = bench.fresh_folder() / "candidates.json"
    listed.write_text(json.dumps(given))
    bench.memfs(project, "reflect", "--candidates", listed, "--persist")
    return Trial(
        [bench.program, "review", "drain", "--apply", "--limit", str(CANDIDATES), "--json"],
        project,
        lambda said: expect("decisions", len(json.loads(said)["decisions"]), CANDIDATES),
    )


def four_stores(bench, size):
    project = bench.repository(size // 4)
    bench.memfs(project, "init")
    for number, scope in enumerate(("project", "private", "team", "org")):
        if scope in ("team", "org"):
            remote = bench.fresh_folder()
            bench.run(remote, "git", "init", "--quiet", "--bare")
            bench.memfs(project, "mount", "add", scope, "bench", remote)
        notes = (corpus.note(index) for index in range(number, size, 4))
        lines = [
            {key: getattr(note, key) for key in ("title", "body", "type", "tags", "paths")} for note in notes
        ]
        (project / f"{scope}.jsonl").write_text("\n".join(map(json.dumps, lines)))
        bench.memfs(project, "import", f"{scope}.jsonl", "--scope", scope)
    bench.settle(project)
    return project


def measure(bench):
    size = bench.size(100_000)
    project, numbers = bench.project(size, 60), count(size)
    bench = bench.with_own_home()
    job = f"drain {CANDIDATES} candidates, {size:,} memories"
    yield bench.compare(job, lambda: drain(bench, project, numbers), bench.floor(), Within(40), rounds=3)
    size = bench.size(10_000)
    search = trials(bench, four_stores(bench, size), "search")
    yield bench.compare(f"search, {size:,} memories in four stores", search, bench.floor(), Within(1.5))
