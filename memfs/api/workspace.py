"""The workspace: every part of the API in one class. Each part also works alone."""

from memfs.api.auditing import Auditing
from memfs.api.bridging import Bridging
from memfs.api.cautioning import Cautioning
from memfs.api.citing import Citing
from memfs.api.connecting import Connecting
from memfs.api.correcting import Correcting
from memfs.api.dreaming import Dreaming
from memfs.api.importing import Importing
from memfs.api.projection import Projection
from memfs.api.projects import Projects
from memfs.api.proposing import Proposing
from memfs.api.spaces import Spaces
from memfs.api.tasks import Tasks
from memfs.api.teamwork import Teamwork
from memfs.api.verifying import Verifying
from memfs.api.waking import Waking
from memfs.api.watching import Watching


class Workspace(
    Auditing,
    Bridging,
    Citing,
    Connecting,
    Correcting,
    Dreaming,
    Importing,
    Projection,
    Projects,
    Proposing,
    Spaces,
    Tasks,
    Teamwork,
    Watching,
    Waking,
    Cautioning,
    Verifying,
):
    """One project's memory, with a method for each command. Use it from one thread at a time."""
