"""What an agent reads as a session starts."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from memfs.core.calls import locked
from memfs.core.caveats import author_of, check_together
from memfs.core.checkout import Checkout
from memfs.core.freshness import remembered_states
from memfs.core.inputs import require_limit
from memfs.core.serving import withheld_ids
from memfs.core.view import View
from memfs.model.content import Content
from memfs.model.revision import MEMORY
from memfs.model.task import Task, as_task, under_way_first
from memfs.model.text import flatten, plural
from memfs.model.vocabulary import TASK
from memfs.outputs.state import OutputState
from memfs.recall.hits import Hit, narrowed, newest
from memfs.recall.items import NOTICE, Item, item, summed_up, with_passage
from memfs.store.query import OPEN_PROPOSALS, OPEN_TASKS, PINS, RECALLABLE, Query
from memfs.text.markdown import code

_CHARS = 240
_RULES = Query(types=["rule", "preference"])
# Naming the kind lets SQLite read them by date.
_LEARNED = Query(kinds=[MEMORY], without_types=[TASK], recallable=True)


class OpenTask(NamedTuple):
    id: str
    title: str
    status: str
    priority: str | None
    scope: str
    age: str
    text: str
    # Who last changed it. Any agent may.
    author: str


class Session(NamedTuple):
    project_name: str
    # What is under way first, then by priority.
    tasks: list[OpenTask]
    open_tasks: int
    # Rules and preferences, those that hold everywhere first.
    rules: list[Item]
    standing_rules: int
    # What matches the query, if there was one.
    relevant: list[Item]
    recent: list[Item]
    open_proposals: int
    # The outputs that do not show what the store holds.
    out_of_date: list[str]
    # The memories that an agent has taken out of recall, and that wait for a person.
    withheld_by_agents: list[str]
    # They come first, whatever the limit.
    pinned: Sequence[Item] = ()

    def markdown(self) -> str:
        tasks = [
            Item(t.id, TASK, t.title, t.scope, t.age, t.text, False, False).markdown(
                t.status, f"{t.priority or 'medium'} priority", f"by {t.author}"
            )
            for t in self.tasks
        ]
        sections = {
            "Pinned": [each.markdown() for each in self.pinned],
            "Open Tasks": [*tasks, *_more(self.open_tasks - len(tasks), "task list")],
            "Standing Rules": [
                *(rule.markdown() for rule in self.rules),
                *_more(self.standing_rules - len(self.rules), "list --type rule,preference"),
            ],
            "Relevant": [each.markdown() for each in self.relevant],
            "Recent": [each.markdown() for each in self.recent],
        }
        parts = [f"# Memory of {code(self.project_name)}"]
        parts += [
            f"{code(name)} is out of date: see its STALE.md, or run `memfs export`."
            for name in self.out_of_date
        ]
        if self.withheld_by_agents:
            withheld = plural(len(self.withheld_by_agents), "memory")
            parts.append(f"An agent has taken {withheld} out of recall. A person decides: `memfs review`.")
        if self.open_proposals:
            parts.append(f"{plural(self.open_proposals, 'proposal')} waiting: `memfs proposals`.")
        parts.append(
            NOTICE if any(sections.values()) else "Nothing to recall yet: `memfs remember TITLE BODY`."
        )
        for heading, entries in sections.items():
            parts += [f"## {heading}", *entries] if entries else []
        return "\n\n".join(parts) + "\n"


def _more(count: int, command: str) -> list[str]:
    return [f"{count:,} more: `memfs {command}`."] if count > 0 else []


def session(
    view: View, query: str = "", *, limit: int = 5, is_known: Callable[[Hit], bool] = lambda _: False
) -> Session:
    """`limit` bounds each section, but twice as many rules are given. No memory is in two sections.

    What the reader `is_known` to have already is left out.
    """
    require_limit(limit)
    with view.checkout.as_recorded():
        outputs = _output_states(view.checkout)
    found = None
    if query.strip():
        # An agent's hook gives no query, and is spared loading the ranking.
        from memfs.recall.relevance import relevant

        found = relevant(view, query, 4 * limit)
    served = view.served(RECALLABLE)
    tasks = [
        (hit, content, as_task(hit.memory, content))
        for hit in newest(narrowed(served, OPEN_TASKS))
        for content in [view.text(hit.store, hit.memory)]
    ]
    tasks.sort(key=lambda each: under_way_first(each[2]))
    seen = {hit.memory.id for hit, _, _ in tasks[: limit or None]}

    def section(hits: Sequence[Hit], count: int) -> list[Item]:
        chosen: list[Hit] = []
        for hit in hits:
            if hit.memory.id not in seen and (not count or len(chosen) < count):
                seen.add(hit.memory.id)
                if not is_known(hit):
                    chosen.append(hit)
        check_together(view, [hit[:2] for hit in chosen])
        return [summed_up(view, hit) for hit in chosen]

    pinned = section(newest(narrowed(served, PINS)), 0)
    standing = narrowed(served, _RULES & Query(without_ids=seen.copy()))
    everywhere = newest(narrowed(standing, Query(without_labels=["path"])), 4 * limit)
    before_rules = len(seen)
    rules = section([*everywhere, *newest(standing, 4 * limit)], 2 * limit)
    known_rules = len(seen) - before_rules - len(rules)
    matches = section(found.hits if found else [], limit)
    recent = section(newest(view.served(_LEARNED), limit and 3 * limit + len(seen)), limit)
    return Session(
        project_name=view.checkout.settings.project_name,
        tasks=[_open_task(view, *each) for each in tasks[: limit or None]],
        open_tasks=len(tasks),
        rules=rules,
        standing_rules=sum(store.count(within) for store, within in standing) - known_rules if rules else 0,
        relevant=matches,
        recent=recent,
        open_proposals=sum(store.count(OPEN_PROPOSALS) for store in view.checkout.stores()),
        out_of_date=[
            state.output for state in outputs if state.state != "current" and not state.notes_current
        ],
        withheld_by_agents=withheld_ids(view.checkout),
        pinned=pinned,
    )


def _open_task(view: View, hit: Hit, content: Content, task: Task) -> OpenTask:
    from memfs.recall.passages import passage

    shown = with_passage(item(view, hit, content), content, flatten(passage(task.body, {}, _CHARS)))
    return OpenTask(
        id=shown.id,
        title=shown.title,
        status=task.status,
        priority=task.priority,
        scope=shown.scope,
        age=shown.age,
        text=shown.text,
        author=author_of(hit.store, hit.memory),
    )


def _output_states(checkout: Checkout) -> list[OutputState]:
    if (states := remembered_states(checkout)) is not None:
        return states
    with suppress(OSError), locked(checkout) as tx:
        return tx.outputs.refresh("flag")
    return []
