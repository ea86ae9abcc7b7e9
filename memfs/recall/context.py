"""A context pack: the memories for one goal, within a budget."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from memfs.core.caveats import check_together
from memfs.core.inputs import require_limit
from memfs.core.view import View
from memfs.errors import one_of, usage_error
from memfs.model.content import own_summary
from memfs.model.encoding import as_objects, dumps
from memfs.model.text import flatten, plural
from memfs.model.vocabulary import HAZARDS, type_label
from memfs.recall.hits import Hit, from_match
from memfs.recall.items import NOTICE, Item, item, printable, with_passage
from memfs.recall.passages import cutter
from memfs.recall.places import asked_paths
from memfs.recall.query import needle
from memfs.recall.relevance import Relevant, relevant
from memfs.recall.repeats import Repeats
from memfs.recall.words import indexed
from memfs.text.summary import summary_of

BYTES_PER_TOKEN = 4
# The types that each intent reads first. The others follow, best match first.
INTENTS = {
    "build": ("rule", "decision", "pattern", "procedure", "guide", "template", *HAZARDS),
    "plan": ("plan", "decision", "task", "idea", "risk", "failed_attempt", "rule"),
    "review": ("rule", "preference", "decision", "risk", "warning", "pattern", "error_pattern"),
    "debug": ("error_pattern", "failed_attempt", "warning", "risk", "episode", "procedure"),
    "general": (),
}
# How many memories past the limit a pack names as left out.
NAMED = 5

_LEAST_CHARS = 200
_SHORT_CHARS = 500
_MOST_CHARS = 1600
_OVERLAP = 40
# Summaries may take all of the budget. Longer texts fill a pack only to this many tokens, or a third of it.
_FILLED = 1400
_FILLED_SHARE = 3
# The share of the best score that earns a long memory more than its summary.
_STRONG = 0.8
# For a budget that holds no summary: the length of the text, and how many others are named.
_SHORTER = ((120, 1), (80, 0), (40, 0), (0, 0))
# What the command line puts around a pack's JSON.
_ENVELOPE = len('"ok":true,"command":"context",\n')


class Pack(NamedTuple):
    intent: str
    # In reading order: those about the paths, then by type.
    items: list[Item]
    # How many of the first items are about the paths.
    about_paths: int
    # The next best matches, for which the limit or the budget left no room.
    omitted: list[str]
    # Whether there were matches beyond `items`, even where the budget left no room to name them.
    truncated: bool
    budget: int
    tokens: int = 0

    def markdown(self) -> str:
        """Empty if the budget cannot hold even the words that say so."""
        text = self._whole_markdown()
        return text if len(text.encode()) <= self.budget * BYTES_PER_TOKEN else ""

    def _whole_markdown(self) -> str:
        if not (self.items or self.truncated):
            return "No memory matches.\n"
        parts = [NOTICE] if self.items else []
        if placed := self.items[: self.about_paths]:
            parts += ["## About These Files", *(each.markdown(each.type) for each in placed)]
        for type_, items in groupby(self.items[self.about_paths :], lambda each: each.type):
            parts += [f"## {type_label(type_)}", *(each.markdown() for each in items)]
        if self.omitted:
            parts.append(
                f"Left out, {plural(len(self.omitted), 'next best memory')}: {', '.join(self.omitted)}."
            )
        elif self.truncated:
            parts.append("Left out: what did not fit.")
        if any(each.excerpt for each in self.items):
            parts.append("`memfs show ID` prints all of an excerpt.")
        return "\n\n".join(parts) + "\n"


def context(
    view: View,
    goal: str,
    *,
    intent: str,
    paths: Sequence[str],
    scope: str | None,
    limit: int,
    budget: int,
    as_json: bool,
) -> Pack:
    require_limit(limit)
    intent, asked = one_of("intent", intent, INTENTS), asked_paths(view.checkout.root, paths)
    if not (goal.strip() or asked):
        raise usage_error("A context pack needs a goal or a path.", 'Try `memfs context "add retries"`.')
    if budget < 1:
        raise usage_error(f"The budget cannot be {budget}.", "Give a number of tokens, such as 4000.")
    found = relevant(view, goal, limit, scope=scope, paths=asked, spare=NAMED)
    return _pack(view, found, intent, limit, budget, as_json=as_json)


def _pack(view: View, found: Relevant, intent: str, limit: int, budget: int, *, as_json: bool) -> Pack:
    """Give memories a place best first, each with its summary. Then the best get more of their text."""
    hits, repeated = _folded(view, found.hits)
    ids = [hit.memory.id for hit in hits]
    check_together(view, [hit[:2] for hit in hits[: limit or None]])
    entries = [_Entry(view, hit, found, repeated[hit.memory.id]) for hit in hits[: limit or None]]

    def packed(items: Sequence[Item], named: int = NAMED) -> Pack:
        placed = [each for each in items if each.id in found.about_paths]
        rest = _by_type([each for each in items if each.id not in found.about_paths], INTENTS[intent])
        left_out = ids[len(items) :]
        whole = Pack(intent, [*placed, *rest], len(placed), left_out[:named], bool(left_out), budget, budget)
        return whole._replace(tokens=-(-_size(whole, as_json=as_json) // BYTES_PER_TOKEN))

    items = [entry.brief() for entry in entries]
    items = items[: _largest(0, len(items), lambda count: packed(items[:count]).tokens <= budget)]
    if items:
        filled = min(budget, max(_FILLED, budget // _FILLED_SHARE))
        best = max(hit.score for hit in hits)
        for place, entry in enumerate(entries[: len(items)]):
            if hits[place].score < _STRONG * best and not entry.is_short:
                continue
            room = (filled - packed(items).tokens) * BYTES_PER_TOKEN + len(items[place].text)
            for chars in (min(room, max(_MOST_CHARS, budget // 2)) * share // 10 for share in (10, 8, 3)):
                longer = [*items[:place], entry.longer(chars), *items[place + 1 :]]
                if packed(longer).tokens <= filled:
                    items = longer
                    break
        return packed(items)
    # A small budget: the best memory cut shorter, or only the names of what was found.
    shorter = [packed([entry.cut(chars)], named) for entry in entries[:1] for chars, named in _SHORTER]
    fitting = (pack for pack in (*shorter, packed([]), packed([], 1)) if pack.tokens <= budget)
    nothing = packed([], 0)
    return next(fitting, nothing if as_json or nothing.markdown() else nothing._replace(tokens=0))


def _folded(view: View, hits: Sequence[Hit]) -> tuple[list[Hit], dict[str, list[str]]]:
    """Take out near-duplicates. Also returns their ids, by the id of what they repeat."""
    repeats, kept = Repeats(view), []
    repeated: dict[str, list[str]] = defaultdict(list)
    for hit in hits:
        if original := repeats.original_of(hit):
            repeated[original.memory.id].append(hit.memory.id)
        else:
            kept.append(hit)
    return kept, repeated


class _Entry:
    """One memory, at each length that a pack may give it."""

    def __init__(self, view: View, hit: Hit, found: Relevant, repeated_by: Sequence[str]) -> None:
        self._content = content = view.text(hit.store, hit.memory)
        self._bare = item(view, hit, content)._replace(
            replaces=found.replaces.get(hit.memory.id), repeated_by=repeated_by[:NAMED]
        )
        self._weights = found.weights
        self._body = content.body.strip()
        self._passage = cutter(from_match(hit, content.body, found.weights).strip(), found.weights)
        self._summary = summary_of(content, hit.memory.type)
        self.is_short = len(self._body) <= _SHORT_CHARS

    def brief(self) -> Item:
        """Give its summary and, if that does not show why it is here, the passage that does."""
        opening = indexed(f"{self._content.title} {self._summary}")
        if self._summary and (not self._weights or any(needle(term) in opening for term in self._weights)):
            return with_passage(self._bare, self._content, self._summary)
        return self._with_summary(_LEAST_CHARS)

    def longer(self, chars: int) -> Item:
        is_worth_it = chars >= min(len(self._body), len(self._summary) + _LEAST_CHARS)
        return self._with_summary(chars) if is_worth_it and chars > 0 else self.brief()

    def cut(self, chars: int) -> Item:
        return with_passage(self._bare, self._content, self._passage(chars))

    def _with_summary(self, chars: int) -> Item:
        """Give a passage, after the summary unless it holds that."""
        shown = self.cut(chars)
        is_whole = not shown.excerpt and not own_summary(self._content)
        if is_whole or self._summary[:_OVERLAP] in flatten(shown.text):
            return shown
        return shown._replace(text=f"{printable(self._summary)}\n{shown.text}".rstrip())


def _size(pack: Pack, *, as_json: bool) -> int:
    if as_json:
        return len(dumps(as_objects(pack)).encode()) + _ENVELOPE
    return len(pack._whole_markdown().encode())


def _by_type(items: Sequence[Item], first: Sequence[str]) -> list[Item]:
    order = [*dict.fromkeys([*first, *(each.type for each in items)])]
    return sorted(items, key=lambda each: order.index(each.type))


def _largest(low: int, high: int, holds: Callable[[int], bool]) -> int:
    """A number up to `high` that holds while the next does not. `low` is taken to hold."""
    return low + bisect_left(range(low + 1, high + 1), True, key=lambda number: not holds(number))
