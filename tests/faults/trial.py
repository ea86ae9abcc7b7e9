"""One command under faults, and what must hold after each."""

import re
import signal

from tests.faults.injection import CAUSES
from tests.faults.state import plain_files, state_of, stores_in

# These may stand between two states until the next run: memfs's own, and what git changes a key at a time.
_INTERIM = re.compile(
    r"/\.memfs-tmp|/(manifest\.json|STALE\.md|memfs-(carried|site)\.json|private\.json)$"
    r"|^home/memfs/mounts/|\.git/config$"
)


class Trial:
    def __init__(self, world, case):
        self.world, self.case = world, case
        self.start = world.build(case.given)
        before = stores_in(world, self.start[1])
        self.problems_before = before.problems
        self.command = case.command.format_map(before.ids)
        self.files_before = plain_files(self.start[1])
        self.steps = world.run(self.command, stdin=case.stdin).steps
        files = world.files()
        self.goal = state_of(world, files)
        self.lasting = before.operations & stores_in(world, files).operations
        self._verify()
        self._recovered = set()

    def disturb(self, fault, at):
        self.world.restore(self.start)
        outcome = self.world.attempt(self.command, fault, at, stdin=self.case.stdin)
        assert len(outcome.steps) > at, "the step was never reached"
        return outcome

    def check(self, fault, at):
        outcome = self.disturb(fault, at)
        named = fault != "kill" and any(cause in outcome.output for cause in CAUSES[fault])
        assert outcome.status in ([-signal.SIGKILL] if fault == "kill" else [0, 1]), outcome.output
        assert outcome.status != 1 or named, f"the cause is not named: {outcome.output}"
        files = self.world.files()
        acknowledged = outcome.status == 0 and not self.case.never_fails
        # Many faults leave the same disk behind, and that needs looking at once.
        left = frozenset(each for each in files.items() if "/cache" not in each[0] and each[0][:4] != "tmp/")
        key = (left, outcome.steps[:at].count("commit "), acknowledged, acknowledged and named)
        if key not in self._recovered:
            self._check_unharmed(files, acknowledged)
            self._check_recovery(outcome, acknowledged, named)
            self._recovered.add(key)

    def _check_unharmed(self, files, acknowledged):
        stores = stores_in(self.world, files)
        # An erasure's operation comes first, so that until the text is scrubbed `verify` asks for that.
        unfinished = ["erased_text"] * (not acknowledged)
        problems = [p for p in stores.problems if p.code not in unfinished and p not in self.problems_before]
        assert not problems, f"a store does not verify: {problems}"
        assert self.lasting <= stores.operations, "an earlier write is lost"
        now = plain_files(files)
        for name in now.keys() | self.files_before.keys():
            whole = (self.files_before.get(name), self.goal.files.get(name))
            assert now.get(name) in whole or _INTERIM.search(name), f"{name} is neither as before nor done"

    def _check_recovery(self, outcome, acknowledged, named):
        said = outcome.output
        if not acknowledged:
            # It may refuse, if all was done already.
            again = self.world.attempt(self.command, stdin=self.case.stdin)
            said += f"\nand then: {again.output}"
            assert again.status in (0, 1), said
        if (acknowledged and named) or "is out of date" in said:
            # The write stands, and a receipt says which output was not refreshed.
            self.world.run(self.case.refresh)
        state = state_of(self.world, self.world.files())
        differences = state.without(self.case.varies).differences(self.goal.without(self.case.varies))
        assert not differences, f"it ends in another state: {differences}\nafter: {said}"
        self._verify()

    def _verify(self):
        """The outputs too, where there is a project."""
        if (self.world.project / ".sibyl").exists():
            self.world.run("verify --strict --allow-stale")
