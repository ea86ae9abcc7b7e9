"""`setup search`, killed and failed at a sample of its file operations or, by `make faults`, at all."""

import shlex
import signal

import pytest

from tests.faults import recipes
from tests.faults.injection import CAUSES, EXHAUSTIVE, FAULTS
from tests.faults.launcher import launcher
from tests.faults.world import World
from tests.meaning.notes import no_background
from tests.support import ROOT, isolated_environment

pytestmark = pytest.mark.slow

NOTED = (*recipes.PROJECT, "remember 'Fleet policy' 'Every vehicle is serviced twice a year.'")


@pytest.mark.parametrize("removes", [False, True], ids=["on", "off"])
def test_search_works_after_any_fault_and_the_next_run_finishes_the_job(tmp_path, model_source, removes):
    turn_on = f"setup search --model {shlex.quote(str(model_source))}"
    command = "setup search --remove" if removes else turn_on
    (tmp_path / "world").mkdir()
    with launcher(ROOT, isolated_environment(tmp_path / "world/home")) as launch:
        world = World(tmp_path / "world", launch)
        start = world.build((*NOTED, turn_on) if removes else NOTED)
        steps = world.run(command).steps
        # Putting the model in place, or taking it away.
        swap = max(at for at, step in enumerate(steps) if step.startswith("rename") and "/model" in step)
        for at in range(len(steps)) if EXHAUSTIVE else [swap]:
            for fault in FAULTS if EXHAUSTIVE else ["kill"]:
                world.restore(start)
                outcome = world.attempt(command, fault, at)
                where = f"{fault} at {steps[at]}: {outcome.output}"
                assert outcome.status in ([-signal.SIGKILL] if fault == "kill" else [0, 1]), where
                causes = [cause.lower() for cause in CAUSES.get(fault, ())]
                assert outcome.status != 1 or any(cause in outcome.output.lower() for cause in causes), where
                with no_background(world.project):
                    assert "Fleet policy" in world.run("search vehicle").output, where
                world.run(command)
                assert ("Fleet policy" in world.run("search car").output) != removes, where
                assert not any(name.endswith((".new", ".old")) for name in world.files()), where
