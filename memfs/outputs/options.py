"""What an output holds. Options stick to the output that they were given for."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from memfs.model.encoding import Json, texts_at
from memfs.model.ids import is_word
from memfs.model.vocabulary import TASK, TASK_STATUSES
from memfs.outputs.formats import FORMATS, HTML, MEMORY

MAIN_OUTPUT = FORMATS[MEMORY].place
_NOT_BY_DEFAULT = ("episode", "session")


class Options(NamedTuple):
    notes: int | Literal["all"] = 60
    tasks: int = 25
    task_statuses: Sequence[str] = ("doing", "blocked")
    # Empty: every type but episode and session.
    types: Sequence[str] = ()
    hydrate: bool = True
    handbook: bool = True
    writable: bool = False
    format: str = MEMORY

    def includes(self, type_: str) -> bool:
        return type_ != TASK and (type_ in self.types if self.types else type_ not in _NOT_BY_DEFAULT)

    def to_json(self) -> Json:
        types = sorted(set(self.types))
        if self.format != MEMORY:
            return {"format": self.format, "types": types} if types else {"format": self.format}
        document = {**self._asdict(), "task_statuses": sorted(set(self.task_statuses)), "types": types}
        del document["format"]
        return document


def read_options(document: Json) -> Options:
    """Parse options, with the default for each absent one. Raises ValueError for a malformed one."""
    defaults = Options().to_json() | {"format": MEMORY}
    given: Json = {name: document.get(name, default) for name, default in defaults.items()}
    for name, value in given.items():
        if (name, value) == ("notes", "all"):
            continue
        if type(value) is not type(defaults[name]) or (type(value) is int and not 0 <= value < 2**31):
            raise ValueError(f"the option '{name}' is malformed")
    texts_at(given, "types", is_word)
    texts_at(given, "task_statuses", TASK_STATUSES.__contains__)
    # A site depends on the work tree and the date, so the settings cannot ask for one.
    if given["format"] not in FORMATS or given["format"] == HTML:
        raise ValueError("the option 'format' names no format that this memfs knows")
    return Options(**given)
