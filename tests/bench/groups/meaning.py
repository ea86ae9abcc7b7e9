"""Search with the model, cold and warm over MCP. The stores get synthetic vectors."""

from pathlib import Path
from statistics import median

from tests.bench.environments import install_extra
from tests.bench.groups.recall import queries
from tests.bench.mcp_client import Connection
from tests.bench.processes import expect
from tests.bench.report import Row, Untargeted, Within
from tests.bench.timing import Timing, Trial
from tests.support import download_settings

TARGETS = {10_000: Within(5), 100_000: Within(7, 300e6)}
SYNTHETIC_VECTORS = Path(__file__).parents[1] / "synthetic_vectors.py"
WARM_UP = 3


def with_model(bench):
    """Give a copy of the bench its own data folder, so that the other groups go on without the model."""
    ours, empty = bench.with_own_home(), bench.fresh_folder()
    ours.env |= download_settings()
    ours.memfs(empty, "init")
    ours.memfs(empty, "setup", "search")
    return ours


def setting_up(bench):
    """The model is there already, so this is the time to embed a project."""

    def prepare():
        return bench.saying(bench.imported(100), '"embedded":100', "setup", "search", "--json")

    return bench.compare("setup search, 100 memories", prepare, bench.floor(), Untargeted(), rounds=2)


def cold(bench, project, size):
    asked = queries()

    def prepare():
        command = [bench.program, "search", next(asked)]
        return Trial(command, project, lambda said: expect("search finds something", "**" in said, True))

    target = TARGETS.get(size, TARGETS[10_000])
    return bench.compare(f"search with the model, {size:,} memories", prepare, bench.floor(), target, 24)


def warm(benches, project, size):
    asked, command = queries(), [benches[0].program, "mcp"]
    with Connection(benches[0], command, project) as ours, Connection(benches[1], command, project) as words:
        rounds = [
            [server.call("search", {"query": query}, "**") for server in (ours, words)]
            for query in (next(asked) for _ in range(WARM_UP + 48))
        ]
    columns = zip(*rounds[WARM_UP:], strict=True)
    timings = [Timing(median(c), server.peak_bytes) for c, server in zip(columns, (ours, words), strict=True)]
    return Row(
        f"warm MCP search with the model, {size:,} memories", timings[0], "by words", timings[1], Within(2)
    )


def measure(bench):
    for extra in ("mcp", "semantic"):
        install_extra(bench.python.parents[1], extra)
    ours = with_model(bench)
    for size in bench.sizes(*TARGETS):
        project = bench.project(size) if size < max(TARGETS) else bench.project(size, 60)
        ours.run(project, bench.python, "-I", SYNTHETIC_VECTORS)
        state = ours.memfs(project, "status")["search"]
        expect("memories embedded", state["embedded"], state["total"])
        yield cold(ours, project, size)
        if size < max(TARGETS):
            yield warm([ours, bench], project, size)
    yield setting_up(ours)
