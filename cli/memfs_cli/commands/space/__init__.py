"""What each agent may recall."""

from memfs.core.spaces import Space
from memfs_cli.commands import Lines

GROUP = "Share"
ABOUT = "A space is a named filter that limits which memories an agent recalls.\n"


def show(space: Space) -> Lines:
    lists = {"scopes": space.scopes, "types": space.types, "tags": space.tags, "paths": space.paths}
    filters = [f"{name} {', '.join(values)}" for name, values in lists.items() if values]
    agents = ", ".join(space.agents) or "no agent"
    yield f"{space.id}: {'; '.join(filters) or 'all memory'}. Granted to {agents}."
