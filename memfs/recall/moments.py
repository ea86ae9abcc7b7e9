"""What applies to an agent's step: the risks that stop it, and the memories about its files and commands."""

from collections.abc import Sequence
from typing import NamedTuple

from memfs.core.view import View
from memfs.model.vocabulary import HAZARDS, RISK
from memfs.recall.hits import CURRENT, Hit, distinct
from memfs.recall.items import Item, bare_item, summed_up, with_summary
from memfs.recall.places import closest, nearest_risks
from memfs.recall.shell import Step
from memfs.recall.weakened import WEAKENED, Weakened, weakened_risks

# More than can be shown, since the user may have accepted some.
_MAX_STOPS = 30


class Stop(NamedTuple):
    item: Item
    # It names the command. Otherwise its paths cover what is edited.
    by_command: bool


def around_step(
    view: View, files: Sequence[str], edited: Sequence[str], steps: Sequence[Step]
) -> tuple[list[Stop], list[Hit]]:
    """Find what stops a step, and all that applies to it, best first. `steps` do more than read."""
    subsets = view.served(CURRENT)
    named: list[Hit] = []
    placed: list[Hit] = []
    if steps:
        from memfs.recall.commands import naming

        named = sorted(
            (hit for hit, _ in naming(view, subsets, steps)), key=lambda hit: hit.memory.type not in HAZARDS
        )
    if files:
        from memfs.recall.files import about_files

        placed = about_files(view, subsets, files)
    return _stops(view, edited, steps, named), distinct([*named, *placed])


def stopping_edit(view: View, edited: Sequence[str]) -> list[Item]:
    return [stop.item for stop in _stops(view, edited, (), ())]


def _stops(view: View, edited: Sequence[str], steps: Sequence[Step], named: Sequence[Hit]) -> list[Stop]:
    risks = [(hit, True) for hit in distinct(named) if hit.memory.type == RISK]
    if edited:
        risks += [(hit, False) for hit in nearest_risks(view.served(CURRENT), edited, _MAX_STOPS)]
    stops: dict[str, Stop] = {}
    for hit, by_command in risks[:_MAX_STOPS]:
        stops.setdefault(hit.memory.id, Stop(summed_up(view, hit), by_command))
    for risk in weakened_risks(view) if edited or steps else ():
        if (by_command := _names_any(risk, steps)) or closest(risk.memory, edited)[1]:
            stops.setdefault(risk.memory.id, Stop(_as_reviewed(view, risk), by_command))
    return [*stops.values()]


def _names_any(risk: Weakened, steps: Sequence[Step]) -> bool:
    from memfs.recall.commands import names

    return any(names(risk.content, RISK, step) for step in steps)


def _as_reviewed(view: View, risk: Weakened) -> Item:
    memory, content = risk.shown()
    shown = with_summary(bare_item(view, Hit(risk.store, memory), content), content)
    return shown._replace(text=f"{shown.text}\n{WEAKENED}".lstrip())
