"""Whether everyday commands stay flat, and bulk work linear, as a store grows tenfold."""

import json

from tests.bench.bench import MAIN_OUTPUT, exported_notes
from tests.bench.everyday import everyday
from tests.bench.processes import expect
from tests.bench.report import Row, Within
from tests.bench.timing import Trial, summary, time_trial

GROWTH = Within(12, 500e6)


def bulk(bench, project):
    """Time each job, and leave the project as it was."""

    def better_of_two(prepare):
        """While a long job runs, the system may drop from its cache the files that the next one reads."""
        return min(time_trial(prepare(), bench.env) for _ in range(2))

    def move_output_away():
        (project / MAIN_OUTPUT).rename(bench.fresh_folder() / "earlier")

    def export():
        move_output_away()
        return Trial([bench.program, "export", "--notes", "all", "--json"], project, is_whole)

    def is_whole(said):
        receipt = json.loads(said)
        expect("notes left out", receipt["notes_left_out"], 0)
        expect("notes written", len(exported_notes(project / MAIN_OUTPUT)), receipt["notes"])

    try:
        return {
            "import": bench.import_timings[project],
            "export": better_of_two(export),
            "export again": better_of_two(lambda: bench.saying(project, " 0 written", "export")),
            "verify": better_of_two(lambda: bench.saying(project, "is current", "verify")),
        }
    finally:
        move_output_away()
        bench.memfs(project, "export", "--notes", "60")


def measure(bench):
    size = bench.size(100_000)
    project = bench.project(size, 60)
    yield from everyday(bench, project, f"{size:,} memories", Within(2.5), ("show", "session", "remember"))

    def small():
        return bulk(bench, bench.imported(size // 10))

    # The small runs stand on both sides of the large one, so that a slow spell of the machine falls on both.
    first, large, *others = small(), bulk(bench, project), small(), small()
    for job, timing in large.items():
        usual = summary([run[job] for run in (first, *others)])
        yield Row(f"{job}, {size:,} memories", timing, f"{size // 10:,}", usual, GROWTH)
