"""What surrounds every method of the API: a fresh view, the locks, and errors in memfs's terms."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from memfs.api.base import Base
from memfs.store.store import despite_lost_text
from memfs.system.failures import explained

if TYPE_CHECKING:
    from memfs.api.writing import Writing

_Reader = TypeVar("_Reader", bound=Base)
_Writer = TypeVar("_Writer", bound="Writing")
_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def reads(
    method: Callable[Concatenate[_Reader, _Arguments], _Result],
) -> Callable[Concatenate[_Reader, _Arguments], _Result]:
    @wraps(method)
    def call(self: _Reader, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        with explained(self.root):
            self._look_again()
            self._settle_unshared()
            return despite_lost_text(lambda: method(self, *args, **kwargs))

    return call


def writes(
    method: Callable[Concatenate[_Writer, _Arguments], _Result],
) -> Callable[Concatenate[_Writer, _Arguments], _Result]:
    """The method reads and plans under the lock, so what it checks still holds when it commits."""

    @wraps(method)
    def call(self: _Writer, /, *args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        with explained(self.root), self._locked():
            return despite_lost_text(lambda: method(self, *args, **kwargs))

    return call
