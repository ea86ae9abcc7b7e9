"""Answering the hooks that an agent waits for."""

from typing import TYPE_CHECKING

from memfs.api.searching import Searching
from memfs.model.encoding import Json
from memfs.model.ids import short_digest
from memfs.setup.told import Told
from memfs.system.files import locate, relative_to

if TYPE_CHECKING:
    from memfs.recall.precheck import Caution
    from memfs.setup.events import Event

_CAUTIONS = 10


class Cautioning(Searching):
    def hook_recall(self, event: "Event") -> Json | None:
        """What Claude Code should know as a session starts or a tool is about to run, if anything."""
        from memfs.setup.events import answer

        if event.name == "SessionStart":
            from memfs.api.waking import Waking

            bundle = self._part(Waking).session().markdown()
            # After a compaction, what it was told is gone.
            Told(self._project.base, event).forget()
            return answer(event, bundle)
        return self._around_tool(event) if event.name in ("PreToolUse", "PostToolUse") else None

    def _around_tool(self, event: "Event") -> Json | None:
        """Context arrives with the tool's result, so a risk also asks the user, which comes before it."""
        from memfs.setup.events import EDIT_TOOLS, answer, cautions_text, risks_text

        paths = [event.path] if event.path and relative_to(self.root, locate(self.root, event.path)) else []
        if not (paths or event.command.strip()):
            return None
        check = self.precheck(paths, command=event.command, limit=_CAUTIONS)
        found = check.warnings
        if not (found or check.reverted):
            return None
        told = Told(self._project.base, event)
        risks = [each for each in found if each.severity == "high"]
        if event.tool in EDIT_TOOLS:
            risks = [each for each in risks if _mark(each, "accepted") not in told]
        if event.name == "PostToolUse":
            told.add([_mark(each, "accepted") for each in risks])
            return None
        asked = risks if event.attended and event.tool != "Read" else []
        news = [each for each in found if each in asked or _mark(each, "told") not in told]
        reverted = [each for each in check.reverted if each.commit[:12] not in told]
        if not (news or reverted):
            return None
        told.add([_mark(each, "told") for each in news] + [r.commit[:12] for r in reverted])
        return answer(event, cautions_text(news, reverted), ask=risks_text(asked))


def _mark(caution: "Caution", how: str) -> str:
    return short_digest(caution.id, caution.title, caution.message, how)[:12]
