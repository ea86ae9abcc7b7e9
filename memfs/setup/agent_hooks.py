"""Answering the hooks that an agent waits for: a few memories at the right moment, and otherwise nothing."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from memfs.core.calls import read
from memfs.core.checkout import Checkout
from memfs.core.view import View
from memfs.recall.shell import Step, steps_of
from memfs.setup import fixes
from memfs.setup.events import Answer, Event
from memfs.setup.told import Journal, key
from memfs.sources.following import following
from memfs.system.files import locate, path_as_text, relative_to

if TYPE_CHECKING:
    from memfs.recall.hits import Hit
    from memfs.recall.items import Item
    from memfs.setup.loaded import Loaded

_APPLIES = "Project memory that applies here."
_RELATED = "Possibly related project memory."
_KNOWN = "Project memory that may explain this error."
# What starts this far into a session's bundle may be cut off on its way to the agent.
_SURELY_DELIVERED = 8000
_MAX_FILES = 20


def hook_recall(checkout: Checkout, event: Event) -> Answer | None:
    """Most commands need no memory, and are answered without opening a store."""
    steps = steps_of(event.command, event.folder or checkout.root)
    if event.action == "run" and not any(step.written for step in steps):
        if event.kind == "after_tool" and not event.failed:
            return _after_passing(Journal(checkout.project.base, event), steps)
        if all(step.only_reads and not any(map(os.path.isfile, step.named)) for step in steps):
            return None
    if event.kind == "session_start" and checkout.project.is_large_and_uncached:
        _fill_in_background(checkout)
    return read(checkout, following(_answer), event, steps)


def _fill_in_background(checkout: Checkout) -> None:
    from memfs.setup import warming

    warming.start(checkout)


def _after_passing(journal: Journal, steps: Sequence[Step]) -> Answer | None:
    return Answer(fixes.SUGGESTION) if steps and fixes.is_time_to_suggest(journal, steps) else None


def _answer(view: View, event: Event, steps: Sequence[Step]) -> Answer | None:
    hook = _Hook(view, event, steps)
    if event.kind == "session_start":
        return hook.start()
    if event.kind == "prompt":
        from memfs.recall.prompts import related_to

        return hook.tell(_RELATED, related_to(view, event.prompt))
    if event.kind == "before_tool":
        return hook.before_tool()
    return hook.after_tool() if event.kind == "after_tool" else None


class _Hook:
    """One event. Most get no answer, so each step loads only what it needs."""

    def __init__(self, view: View, event: Event, steps: Sequence[Step]) -> None:
        self.view = view
        self.event = event
        self.steps = steps

    @cached_property
    def journal(self) -> Journal:
        return Journal(self.view.checkout.project.base, self.event)

    @cached_property
    def loaded(self) -> "Loaded":
        from memfs.setup.loaded import Loaded

        return Loaded(self.view, self.event)

    def start(self) -> Answer:
        from memfs.recall.session import session

        self._defer_checks()
        bundle = session(self.view, is_known=self.loaded.has)
        text = bundle.markdown()
        # After a compaction, what it was told is gone.
        if not self.event.fresh:
            self.journal.forget()
        delivered = text.encode()[:_SURELY_DELIVERED].decode(errors="ignore")
        items = (*bundle.pinned, *bundle.rules, *bundle.recent)
        self.journal.claim(_told(each) for each in items if f"[{each.id}]" in delivered)
        return Answer(text)

    def before_tool(self) -> Answer | None:
        """Say what applies. That comes with the tool's result, so a risk also asks the user first."""
        event, edited = self.event, self._edited()
        files = self._in_project([*event.paths, *(path for path in self._named() if os.path.isfile(path))])
        acting = [step for step in self.steps if not step.only_reads]
        if not (files or edited or acting):
            return None
        from memfs.recall.moments import around_step

        stops, hits = around_step(self.view, [*dict.fromkeys([*edited, *files])][:_MAX_FILES], edited, acting)
        asked = [
            stop.item for stop in stops if event.attended and not self._is_settled(stop.item, stop.by_command)
        ]
        if not (asked or event.informs):
            return None
        answer = self.tell(_APPLIES, hits, first=[stop.item for stop in stops], asked=asked)
        return self._with_reverted(answer, [*edited, *files])

    def after_tool(self) -> Answer | None:
        event = self.event
        if event.failed and event.action == "run":
            return self._after_failure()
        if not event.failed and (edited := self._edited()):
            from memfs.recall.moments import stopping_edit
            from memfs.setup.suspect_notice import suspect_notice

            fixes.note_edit(self.journal)
            # The user has let an edit through, and need not be asked for the next.
            self.journal.claim(_told(each, "accepted") for each in stopping_edit(self.view, edited))
            # A later edit of the file brings the notice that this one has to go without.
            if not self._defer_checks() and (
                notice := suspect_notice(self.view, self.journal, edited[:_MAX_FILES])
            ):
                return Answer(notice)
        return _after_passing(self.journal, self.steps)

    def _defer_checks(self) -> bool:
        """If many memories have yet to be checked against the code, leave that to the background."""
        from memfs.evidence.index import has_backlog

        checkout = self.view.checkout
        behind = [store for store in checkout.stores() if has_backlog(checkout.root, store)]
        is_behind = bool(behind) and all(store.cache.can_be_kept for store in (checkout.project, *behind))
        if is_behind:
            _fill_in_background(checkout)
        return is_behind

    def _after_failure(self) -> Answer | None:
        # That grep found nothing is no error.
        if all(step.only_reads for step in self.steps):
            return None
        from memfs.recall.failures import knowing

        hits = knowing(self.view, self.event.error)
        fixes.note_failure(self.journal, self.steps, is_known=bool(hits))
        return self.tell(_KNOWN, hits)

    def tell(
        self, lead: str, hits: Sequence["Hit"], *, first: Sequence["Item"] = (), asked: Sequence["Item"] = ()
    ) -> Answer | None:
        """Give what is new among the best three. The rest stays unsaid, or each step would bring more."""
        if not (hits or first):
            return None
        from memfs.recall.items import summed_up
        from memfs.recall.repeats import without_repeats
        from memfs.setup.hook_text import MAX_MEMORIES, context_text, fitting, question

        given = {each.id for each in first}
        others = without_repeats(
            self.view, (h for h in hits if h.memory.id not in given and not self.loaded.has(h))
        )
        best = [*first, *(summed_up(self.view, hit) for hit in islice(others, MAX_MEMORIES))][:MAX_MEMORIES]
        news = [each for each in best if each not in asked and _told(each) not in self.journal]
        shown = fitting(lead, [*asked, *news])
        ours = self.journal.claim(map(_told, shown))
        shown = [each for each in shown if each in asked or _told(each) in ours]
        asked = [each for each in shown if each in asked]
        if not self.event.can_ask:
            self.journal.claim(_told(each, "accepted") for each in asked)
        return Answer(context_text(lead, shown), ask=question(asked)) if shown else None

    def _is_settled(self, risk: "Item", by_command: bool) -> bool:
        """A command asks each time, where the agent can ask at all."""
        return not (by_command and self.event.can_ask) and _told(risk, "accepted") in self.journal

    def _with_reverted(self, answer: Answer | None, paths: Sequence[str]) -> Answer | None:
        if not paths:
            return answer
        from memfs.history.reverts import reverted

        for change in reverted(self.view, paths)[:1]:
            from memfs.setup.hook_text import with_reverted

            before = answer or Answer("")
            text = with_reverted(before.context, change)
            if text != before.context and self.journal.claim([key("reverted", change.commit)]):
                return before._replace(context=text)
        return answer

    def _edited(self) -> list[str]:
        by_tool = self.event.paths if self.event.action == "edit" else ()
        return self._in_project([*by_tool, *(path for step in self.steps for path in step.written)])

    def _named(self) -> list[str]:
        return [path for step in self.steps for path in step.named]

    def _in_project(self, paths: Iterable[str]) -> list[str]:
        root = self.view.checkout.root
        inside = (relative_to(root, locate(root, path)) for path in paths)
        return [*dict.fromkeys(path_as_text(path) for path in inside if path)]


def _told(item: "Item", how: str = "told") -> str:
    """A memory is new again once its summary or a caveat has changed."""
    from memfs.core.caveats import caveat_lines

    return key(how, item.id, item.title, item.text, *(caveat_lines(item) if how == "told" else ()))
