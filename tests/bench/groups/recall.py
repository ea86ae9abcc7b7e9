"""Search, context packs and prechecks, on queries of 1 to 12 words with common ones among them."""

import random
import shutil
from itertools import count
from pathlib import Path

from tests.bench import corpus
from tests.bench.bench import NOTES_FOLDER
from tests.bench.peers import basic_memory
from tests.bench.processes import expect
from tests.bench.report import Faster, Row, Within
from tests.bench.timing import Contender, Trial, side_by_side, time_trial
from tests.bench.vocabulary import any_words

TARGETS = {10_000: Within(1.5, 100e6), 100_000: Within(2.5, 100e6)}
WARM_SEARCH = Path(__file__).parents[1] / "warm_search.py"


def queries():
    """Each has a word of some note's title, and the rest as often as prose has them."""
    rng = random.Random("recall")
    for number in count():
        words = [rng.choice(corpus.note(number).title.lower().split()), *any_words(rng, number % 12)]
        yield " ".join(rng.sample(words, len(words)))


def goals():
    """Each has a whole title, so that it clears the floor of relevance, and up to three words of prose."""
    rng = random.Random("recall")
    for number in count():
        yield " ".join([corpus.note(number).title.lower(), *any_words(rng, number % 4)])


def trials(bench, project, command):
    asked, rng = goals() if command == "context" else queries(), random.Random(command)
    hazards = [note for note in corpus.notes(1_000) if note.type in ("rule", "error_pattern")]
    folders = [path[:-3] for note in hazards for path in note.paths if path.endswith("/**")]

    def prepare():
        query, path = next(asked), f"{rng.choice(folders)}/main.py"
        arguments, mark = {
            "search": ([query], "**"),
            "context": ([query], "\n> **"),
            "context --path": ([path, query], "## About These Files"),
            "precheck": (["--path", path, "--action", query], "\n  > "),
        }[command]
        return Trial(
            [bench.program, *command.split(), *arguments],
            project,
            lambda said: expect(f"{command} finds something for {query!r}", mark in said, True),
        )

    return prepare


def ripgrep(project):
    """It lists the notes that hold any of the words, unranked."""
    asked = queries()

    def prepare():
        words = [f"--regexp={word}" for word in next(asked).split()]
        command = ["rg", "--files-with-matches", "--ignore-case", "--fixed-strings", *words, NOTES_FOLDER]
        return Trial(command, project, lambda said: expect("rg finds notes", ".md" in said, True))

    return Contender("`rg`", prepare if shutil.which("rg") else None)


def warm_search(bench, size, project):
    asked = queries()
    printed = []
    trial = Trial(
        [bench.python, "-I", WARM_SEARCH, *(next(asked) for _ in range(120))], project, printed.append
    )
    ours = time_trial(trial, bench.env)._replace(seconds=float(printed[0]))
    floor = bench.floor()
    (theirs,) = side_by_side([floor], 21, bench.env)
    return Row(f"warm search in Python, {size:,} memories", ours, floor.name, theirs, Faster(3))


def measure(bench):
    for size in bench.sizes(*TARGETS):
        project = bench.project(size) if size < max(TARGETS) else bench.project(size, 60)
        target = TARGETS.get(size, TARGETS[10_000])
        for command in ("search", "context", "context --path", "precheck"):
            prepare = trials(bench, project, command)
            yield bench.compare(f"{command}, {size:,} memories", prepare, bench.floor(), target, rounds=48)
        if size < max(TARGETS):
            yield warm_search(bench, size, project)
    search = trials(bench, project, "search")
    yield bench.compare(f"search, {size:,} memories", search, ripgrep(project), Faster(2), rounds=12)
    search = trials(bench, bench.project(1_000), "search")
    peer = basic_memory.search(bench, 1_000, queries().__next__)
    yield bench.compare("search, 1,000 memories", search, peer, Faster(50), rounds=3)
