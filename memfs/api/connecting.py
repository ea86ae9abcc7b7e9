"""Setting coding agents up, and recording their sessions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memfs.api.calls import writes
from memfs.api.history import History
from memfs.api.inputs import as_list

if TYPE_CHECKING:
    from memfs.setup.edits import Setup
    from memfs.setup.events import Event


class Connecting(History):
    @writes
    def setup(self, agents: Sequence[str] = (), *, preview: bool = False, remove: bool = False) -> "Setup":
        """Connect claude, codex, cursor, gemini or copilot; with none named, those that the project uses."""
        from memfs.setup.agents import plan_agents
        from memfs.setup.edits import carry_out

        return carry_out(
            plan_agents(self.root, as_list(agents), remove=remove), preview=preview, remove=remove
        )

    def hook_record(self, event: "Event") -> None:
        """Note for history that a session began or ended. Its transcript is never read."""
        if event.name == "SessionStart":
            self.record_session(event.session, finished=False)
        elif event.name == "SessionEnd":
            self.record_session(event.session)
            self.history_refresh()
