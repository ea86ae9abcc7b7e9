"""The warnings and rules that apply to what an agent is about to do."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from memfs.core.caveats import Objection, caveats, check_together
from memfs.core.inputs import require_limit
from memfs.core.view import Subset, View
from memfs.errors import MemfsError, one_of, usage_error
from memfs.evidence.verdict import Evidence, Reference
from memfs.history.reverts import reverted
from memfs.model.text import flatten, plural, preview
from memfs.recall import index
from memfs.recall.candidates import matching, texts_of
from memfs.recall.commands import names, naming
from memfs.recall.english import STOP_WORDS, VAGUE_WORDS
from memfs.recall.hits import Hit, distinct, is_expired, narrowed
from memfs.recall.passages import densest, indexed_spans, passage
from memfs.recall.places import about, asked_paths, closest, ending, is_telling, mentioned, nearest
from memfs.recall.query import expression, needle, parse, phrase_of
from memfs.recall.ranking import rank
from memfs.recall.shell import Step, steps_of
from memfs.recall.weakened import WEAKENED, Weakened, weakened_risks
from memfs.recall.weights import weigh
from memfs.recall.words import BREAK, indexed, stem
from memfs.store.query import RECALLABLE, Order, Query
from memfs.system.files import locate, path_as_text, relative_to
from memfs.system.git import Git, find_repository
from memfs.text.summary import summary_of

SEVERITIES = ("low", "medium", "high")
# The types that a precheck reports, each with its severity and the step that it calls for.
_TYPES = {
    "risk": ("high", "Read it, and weigh the risk before you go on"),
    "warning": ("medium", "Read it before you go on"),
    "failed_attempt": ("medium", "See why it failed before you try it again"),
    "error_pattern": ("medium", "Check that you are not repeating it"),
    "rule": ("low", "Follow it"),
}
_IGNORED = STOP_WORDS | VAGUE_WORDS
_IGNORED_TERMS = {*_IGNORED, *map(stem, VAGUE_WORDS)}

_MESSAGE_CHARS = 240
_SHORT_CHARS = 1200
_NEAR_CHARS = 40
_LEAST_SHARE = 0.4
_LOOKED_AT = 100


class PrecheckWarning(NamedTuple):
    id: str
    # The same as `id`, under Memzoi's name for it.
    record_id: str
    type: str
    severity: str
    title: str
    message: str
    scope: str
    # What made it apply, such as "path src/db/pool.py", "action" or "command".
    matched: str
    suggested_next_step: str
    # Its review date has passed.
    expired: bool
    unreviewed: bool = False
    reviewed_text: str | None = None
    objections: Sequence[Objection] = ()
    evidence: Evidence = "none"
    broken_references: Sequence[Reference] = ()


class Reverted(NamedTuple):
    """A change to one of the paths that was later undone, from history that is current."""

    commit: str
    title: str
    reverted_by: str
    reason: str


class Precheck(NamedTuple):
    # The most severe first.
    warnings: list[PrecheckWarning]
    # The limit left some out.
    more: bool
    fail_on: str | None
    reverted: list[Reverted]

    def failure(self) -> MemfsError | None:
        failing = SEVERITIES[SEVERITIES.index(self.fail_on) :] if self.fail_on else ()
        if not (count := sum(warning.severity in failing for warning in self.warnings)):
            return None
        message = f"Found {plural(count, 'warning')} of severity {self.fail_on} or above."
        return MemfsError(
            "precheck_failed", message, "Heed them. If one no longer holds, a person can `memfs correct` it."
        )


class _Applying(NamedTuple):
    hit: Hit
    matched: str
    # For choosing the passage to show.
    weights: Mapping[str, float] = {}
    weakened: Weakened | None = None


def precheck(
    view: View,
    paths: Sequence[str],
    *,
    action: str = "",
    command: str = "",
    staged: bool = False,
    fail_on: str | None = None,
    limit: int,
) -> Precheck:
    require_limit(limit)
    fail_on = None if fail_on is None else one_of("severity", fail_on, SEVERITIES)
    asked = asked_paths(view.checkout.root, paths)
    if not (asked or action.strip() or command.strip() or staged):
        raise usage_error("There is nothing to check.", "Give --path, --action, --command or --staged.")
    asked += _staged_paths(view.checkout.root) if staged else []
    found = _applying(view, asked, action, command, limit)
    undone = [Reverted(c.commit, c.title, c.reverted_by, c.reason) for c in reverted(view, asked)]
    check_together(view, [each.hit[:2] for each in found[: limit or None] if not each.weakened])
    warnings = [_warning(view, each) for each in found[: limit or None]]
    return Precheck(warnings, more=0 < limit < len(found), fail_on=fail_on, reverted=undone[: limit or None])


def _staged_paths(root: str) -> list[str]:
    if find_repository(root) is None:
        raise MemfsError("no_repository", "--staged needs a git repository.", "Name the files with --path.")
    names = Git(root).run(
        "diff", "--cached", "--name-only", "--relative", "--no-renames", "-z", hook_index=True
    )
    paths = path_as_text(os.fsdecode(names)).split("\0")
    return [path for path in paths if path and not path.startswith(".sibyl/")]


def _applying(view: View, paths: Sequence[str], action: str, command: str, limit: int) -> list[_Applying]:
    """Find what applies, the most severe first, so that the limit drops nothing for a lesser warning."""
    steps = steps_of(command)
    named = [path for step in steps for path in (*step.written, *filter(os.path.isfile, step.named))]
    root = view.checkout.root
    paths = [*paths, *asked_paths(root, [path for path in named if _is_inside(root, path)])]
    subsets = view.served(RECALLABLE)
    placed = about(subsets, paths) if paths else []
    present = {
        type_
        for type_ in _TYPES
        for store, query in subsets
        if store.find(query & Query(types=[type_]), Order.NEWEST, 1)
    }
    looked_at = limit and limit + _LOOKED_AT
    found: dict[str, _Applying] = {}
    for severity in reversed(SEVERITIES):
        types = [type_ for type_ in _TYPES if _TYPES[type_][0] == severity and type_ in present]
        if severity == "medium":
            # After the risks that still apply as they stand, and before anything less severe.
            for each in _by_weakened(view, paths, action, steps):
                found.setdefault(each.hit.memory.id, each)
        if not types or 0 < limit < len(found):
            continue
        here = narrowed(subsets, Query(types=types))
        for each in (
            *_by_words(view, here, action, paths, limit),
            *(_Applying(hit, "command") for hit, _ in naming(view, here, steps)),
            *_by_mention(view, here, paths, looked_at),
            *_by_path(narrowed(placed, Query(types=types)), paths, limit and limit + 1),
        ):
            found.setdefault(each.hit.memory.id, each)
    return [found[hit.memory.id] for hit in distinct([each.hit for each in found.values()])]


def _is_inside(root: str, path: str) -> bool:
    return relative_to(root, locate(root, os.path.join(root, path))) is not None


def _by_weakened(view: View, paths: Sequence[str], action: str, steps: Sequence[Step]) -> Iterator[_Applying]:
    """Match each weakened risk as it was. The index no longer has that text, so it is compared directly."""
    for risk in weakened_risks(view):
        memory, content = risk.memory, risk.content
        title, body = (
            indexed(memory.title, " ".join(memory.tags)),
            indexed(content.body, " ".join(memory.paths)),
        )
        hit = Hit(risk.store, memory, title=title, body=body)
        named = [closest(memory, paths)[1], *mentioned(f"{memory.title}\n{content.body}", paths)]
        matched = [f"path {path}" for path in named if path]
        terms = parse(action.replace('"', " "), _IGNORED).terms
        held = {term: 1.0 for term in terms if needle(term) in title + body}
        if held and _is_about(hit, held, terms):
            matched.append("action")
        if any(names(content, memory.type, step) for step in steps):
            matched.append("command")
        if matched:
            yield _Applying(hit, matched[0], weakened=risk)


def _by_path(subsets: Sequence[Subset], paths: Sequence[str], limit: int) -> list[_Applying]:
    return [_Applying(hit, f"path {closest(hit.memory, paths)[1]}") for hit in nearest(subsets, paths, limit)]


def _by_mention(
    view: View, subsets: Sequence[Subset], paths: Sequence[str], limit: int
) -> Iterator[_Applying]:
    """A memory that carries no path may still name the file, or the end of its path."""
    by_name: dict[str, list[str]] = {}
    for path in paths:
        if is_telling(path) and (phrase := phrase_of(ending(path))):
            by_name.setdefault(phrase, []).append(path)
    for subset in subsets if by_name else ():
        holding = index.statistics(subset.store, {word for name in by_name for word in name.split()}).holding
        known = [name for name in by_name if all(map(holding.get, name.split()))]
        for hit in texts_of(subset, matching(subset, expression("OR", known), limit or -1)) if known else ():
            text = f"{hit.memory.title}\n{view.text(hit.store, hit.memory).body}"
            for name in (name for name in known if needle(name) in hit.title + hit.body):
                yield from (
                    _Applying(hit, f"path {path}", {name: 1}) for path in mentioned(text, by_name[name])
                )


def _by_words(
    view: View, subsets: Sequence[Subset], action: str, paths: Sequence[str], limit: int
) -> Iterator[_Applying]:
    query = parse(action.replace('"', " "), _IGNORED)
    if not query.terms:
        return
    weighed = weigh([subset.store for subset in subsets], query)
    for hit in rank(view, subsets, weighed, limit and limit + 1):
        memory = hit.memory
        # A rule's paths say where it holds. A hazard may show itself anywhere.
        elsewhere = memory.type == "rule" and paths and memory.paths and closest(memory, paths)[0] < 0
        if not elsewhere and _is_about(hit, weighed.weights, query.terms):
            yield _Applying(hit, "action", weighed.weights)


def _is_about(hit: Hit, weights: Mapping[str, float], terms: Sequence[str]) -> bool:
    """One shared word is not enough: a warning about `git push` says nothing of `git status`."""
    text = hit.title + hit.body
    held = {term: weight for term, weight in weights.items() if needle(term) in text}
    subject = set(hit.title.partition(f" {BREAK} ")[0].split()) - _IGNORED_TERMS
    named = subject & {word for term in held for word in term.split()}
    # A long text holds most words somewhere.
    if (
        (len(held) == len(terms) and len(text) < _SHORT_CHARS)
        or len(named) == len(terms)
        or 2 * len(named) > len(subject)
        or len(named) > 1
    ):
        return True
    sizes = {term: len(term.split()) for term in held}
    near = densest(indexed_spans(text, held), sizes, _NEAR_CHARS)[0]
    return near > 1 and sum(held.values()) >= _LEAST_SHARE * sum(weights.values())


def _warning(view: View, applying: _Applying) -> PrecheckWarning:
    (store, memory, *_), matched, weights, weakened = applying
    memory, content = weakened.shown() if weakened else (memory, view.text(store, memory))
    severity, step = _TYPES[memory.type]
    message = flatten(
        passage(content.body.strip(), weights, _MESSAGE_CHARS)
        if weights
        else summary_of(content, memory.type)
    )
    if weakened:
        message = f"{message} {WEAKENED}".lstrip()
    return PrecheckWarning(
        id=memory.id,
        record_id=memory.id,
        type=memory.type,
        severity=severity,
        title=memory.title,
        message=message or preview(memory.title, _MESSAGE_CHARS),
        scope=store.scope,
        matched=matched,
        suggested_next_step=f"{step}: `memfs show {memory.id}`.",
        expired=is_expired(content, view.checkout.clock()),
        **({} if weakened else caveats(view, store, memory)),
    )
