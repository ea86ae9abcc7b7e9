"""Answering the hooks that an agent waits for."""

from typing import TYPE_CHECKING

from memfs.api.searching import Searching
from memfs.model.encoding import Json
from memfs.model.ids import short_digest
from memfs.system.files import locate, relative_to

if TYPE_CHECKING:
    from memfs.recall.precheck import Caution
    from memfs.setup.events import Event

# The memo of what hooks have said lately: [session, warning] pairs, both as digests.
_TOLD = "told"
_REMEMBERED = 1000
_CAUTIONS = 10


class Cautioning(Searching):
    def hook_recall(self, event: "Event") -> Json | None:
        """What Claude Code should know as a session starts or a tool is about to run, if anything."""
        from memfs.setup.events import answer

        if event.name == "SessionStart":
            from memfs.api.recalling import Recalling

            bundle = self._part(Recalling).session().markdown()
            # After a compaction, what it was told is gone.
            self._note_told(event, None)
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
        told = {mark for session, mark in self._told() if session == _session(event)}
        risks = [each for each in found if each.severity == "high"]
        if event.tool in EDIT_TOOLS:
            risks = [each for each in risks if _mark(each, "accepted") not in told]
        if event.name == "PostToolUse":
            self._note_told(event, [_mark(each, "accepted") for each in risks])
            return None
        asked = risks if event.attended and event.tool != "Read" else []
        news = [each for each in found if each in asked or _mark(each, "told") not in told]
        reverted = [each for each in check.reverted if each.commit[:12] not in told]
        if not (news or reverted):
            return None
        self._note_told(event, [_mark(each, "told") for each in news] + [r.commit[:12] for r in reverted])
        return answer(event, cautions_text(news, reverted), ask=risks_text(asked))

    def _told(self) -> list[list[str]]:
        return self._project.cache.memo(_TOLD) or []

    def _note_told(self, event: "Event", marks: list[str] | None) -> None:
        """None forgets the session. Losing this to a hook beside us only repeats a warning."""
        before, session = self._told(), _session(event)
        if marks is None:
            after = [pair for pair in before if pair[0] != session]
        else:
            after = before + [[session, mark] for mark in marks if [session, mark] not in before]
        if event.session and after != before:
            self._project.cache.set_memos({_TOLD: after[-_REMEMBERED:]}, volatile=False)


def _session(event: "Event") -> str:
    return short_digest(event.session, event.subagent)[:12]


def _mark(caution: "Caution", how: str) -> str:
    return short_digest(caution.id, caution.title, caution.message, how)[:12]
