"""The one way to say which records are wanted, and the SQL that it becomes."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

from memfs.model.encoding import dumps
from memfs.model.revision import CANDIDATE, OPEN, PINNED, PROPOSAL
from memfs.model.vocabulary import OPEN_TASK_STATUSES, TASK

# A list in SQL, whose one parameter comes from `as_json`.
EACH = "(SELECT value FROM json_each(?))"
# SQL on the `memories` table, and a value for each `?` in it.
Condition = tuple[str, Sequence[object]]


class Order(Enum):
    BY_ID = "id"
    NEWEST = "instant DESC, id"
    OLDEST = "instant, id"


class Query(NamedTuple):
    """A record must meet every part that is given, and a list by any one of its entries."""

    ids: Collection[str] | None = None
    without_ids: Collection[str] = ()
    id_prefix: str = ""
    kinds: Collection[str] = ()
    types: Collection[str] = ()
    without_types: Collection[str] = ()
    statuses: Collection[str] = ()
    recallable: bool | None = None
    erased: bool | None = None
    diverged: bool | None = None
    # It must have all of these, in any letter case.
    tags: Collection[str] = ()
    # By name, as the `labels` table has them. None stands for any value.
    labels: Mapping[str, Collection[str] | None] = {}
    without_labels: Collection[str] = ()
    # The first and the last instant.
    period: tuple[int, int] | None = None
    all_of: Sequence["Query"] = ()
    any_of: Sequence["Query"] | None = None

    def __and__(self, other: "Query") -> "Query":
        return self._replace(all_of=(*self.all_of, other))

    @property
    def is_selective(self) -> bool:
        """Whether it may leave only a few of a large store's records."""
        if self.ids is not None or self.types or self.tags or self.labels or self.period:
            return True
        each_choice = self.any_of is not None and all(query.is_selective for query in self.any_of)
        return each_choice or any(query.is_selective for query in self.all_of)

    def condition(self) -> Condition:
        return _joined("AND", _conditions(self, is_lookup=_is_lookup(self)))


EVERYTHING = Query()
RECALLABLE = Query(recallable=True)
PINS = Query(labels={PINNED: None}, without_types=[TASK], recallable=True)
ERASED = Query(erased=True)
WITHHELD = Query(labels={"withheld": None})
DIVERGED = Query(diverged=True)
OPEN_TASKS = Query(labels={"task": OPEN_TASK_STATUSES})
OPEN_PROPOSALS = Query(kinds=[PROPOSAL], statuses=OPEN, erased=False)
WAITING_CANDIDATES = Query(kinds=[CANDIDATE], statuses=["pending"], erased=False)


def as_json(values: Iterable[Any]) -> str:
    """Make a list into the parameter of `EACH`."""
    return dumps(list(values))


def _is_lookup(query: Query) -> bool:
    return (
        query.ids is not None or bool(query.id_prefix or query.labels) or any(map(_is_lookup, query.all_of))
    )


def _conditions(query: Query, *, is_lookup: bool) -> Iterator[Condition]:
    if query.without_ids:
        yield f"id NOT IN {EACH}", [as_json(query.without_ids)]
    if query.ids is not None:
        yield f"id IN {EACH}", [as_json(query.ids)]
    if query.id_prefix:
        yield "id BETWEEN ? AND ?", [query.id_prefix, f"{query.id_prefix}~"]
    # SQLite takes a kind for rare, and would walk all of one instead of looking up an id or a label.
    kind = "+kind" if is_lookup else "kind"
    # The values are spelled out, or SQLite would not see which index fits.
    for test, values in (
        (f"{kind} IN", query.kinds),
        ("type IN", query.types),
        ("type NOT IN", query.without_types),
        ("status IN", query.statuses),
    ):
        if values:
            yield f"{test} ({', '.join('?' * len(values))})", [*values]
    flags = {"recallable": query.recallable, "erased": query.erased, "diverged": query.diverged}
    for column, wanted in flags.items():
        if wanted is not None:
            yield column if wanted else f"NOT {column}", []
    if query.period:
        yield "instant BETWEEN ? AND ?", query.period
    yield from _label_conditions(query)
    for part in query.all_of:
        yield from _conditions(part, is_lookup=is_lookup)
    if query.any_of is not None:
        yield _joined("OR", (choice.condition() for choice in query.any_of))


def _label_conditions(query: Query) -> Iterator[Condition]:
    labelled = "SELECT row FROM labels WHERE name = ?"
    for name, values in query.labels.items():
        if values is None:
            yield f"row IN ({labelled})", [name]
        else:
            yield f"row IN ({labelled} AND value IN {EACH})", [name, as_json(values)]
    if tags := {tag.casefold() for tag in query.tags}:
        with_all = f"{labelled} AND value IN {EACH} GROUP BY row HAVING count(*) = ?"
        yield f"row IN ({with_all})", ["tag", as_json(tags), len(tags)]
    for name in query.without_labels:
        yield "NOT EXISTS (SELECT 1 FROM labels WHERE labels.row = memories.row AND name = ?)", [name]


def _joined(operator: str, conditions: Iterable[Condition]) -> Condition:
    parts = list(conditions)
    sql = f" {operator} ".join(f"({text})" for text, _ in parts) or ("1" if operator == "AND" else "0")
    return sql, [value for _, values in parts for value in values]
