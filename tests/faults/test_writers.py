"""Each writing command, killed and failed at a sample of its file operations or, by `make faults`, at all."""

import re
import shlex
import shutil
import zlib

import pytest

from memfs_cli import catalog
from tests.faults import recipes
from tests.faults.cases import FRONT_ENDS, READERS, TRIED_ELSEWHERE, WRITERS, Case
from tests.faults.injection import EXHAUSTIVE, FAULTS
from tests.faults.launcher import launcher
from tests.faults.trial import Trial
from tests.faults.world import World
from tests.support import AGENT, ROOT, isolated_environment


@pytest.fixture(scope="session")
def world(tmp_path_factory):
    path = tmp_path_factory.mktemp("world")
    with launcher(ROOT, isolated_environment(path / "home")) as launch:
        yield World(path, launch)


def chosen(trial):
    """Pairs of a fault and a step. Many commands share their steps, so each name leads to other ones."""
    steps = range(len(trial.steps))
    every = [(fault, at) for at in steps for fault in FAULTS]
    if EXHAUSTIVE:
        return every
    # The cache is disposable, and would take up much of a small sample.
    lasting = [at for at in steps if "/cache" not in trial.steps[at]] or steps
    pairs = [(f, lasting[zlib.crc32(f"{f} {trial.case.name}".encode()) % len(lasting)]) for f in FAULTS]
    if pattern := trial.case.pinned:
        pairs.append([(f, at) for f, at in every if re.match(pattern, f"{f} {trial.steps[at]}")][-1])
    return pairs


def test_every_command_is_tried_or_declared_to_need_no_trial():
    tried = {catalog.find(shlex.split(case.command))[0].name for case in WRITERS}
    assert sorted([*tried, *TRIED_ELSEWHERE, *READERS, *FRONT_ENDS]) == sorted(
        each.name for each in catalog.commands()
    )


@pytest.mark.parametrize("case", WRITERS, ids=lambda case: case.name)
def test_no_fault_does_harm_and_the_next_run_finishes_the_job(world, case, record_property):
    if "../key" in case.command and not shutil.which("ssh-keygen"):
        pytest.skip("needs ssh-keygen")
    trial = Trial(world, case)
    assert trial.steps
    failures = []
    for fault, at in (pairs := chosen(trial)):
        try:
            trial.check(fault, at)
        except AssertionError as failure:
            failures.append(f"{fault} at step {at} ({trial.steps[at]}): {failure}")
    record_property("fault runs", len(pairs))
    if failures:
        pytest.fail(
            "\n".join([f"{len(failures)} of {len(pairs)} runs went wrong.", *failures[:3]]), pytrace=False
        )


def test_any_other_write_finishes_an_erasure(world):
    revised = f"correct standing -a revise --content 'wombat again' --reason wombat --actor {AGENT}"
    given = (*recipes.PROJECT, revised, recipes.edit_a_note, "export")
    trial = Trial(world, Case("correct {standing} -a delete --yes", given))
    first = next(at for at, step in enumerate(trial.steps) if step.startswith("rename") and "/ops/" in step)
    steps = range(first + 1, len(trial.steps), 1 if EXHAUSTIVE else 12)
    assert len(steps) > 3
    for at in steps:
        trial.disturb("kill", at)
        world.run("remember 'One more'")
        assert world.project.holding("wombat") == [], trial.steps[at]
        world.run("verify")
