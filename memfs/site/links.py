"""Which memory a link in another's text means."""

import posixpath
from collections import defaultdict
from collections.abc import Mapping
from urllib.parse import unquote

from markupsafe import Markup

from memfs.model.content import Content, note_of
from memfs.site.markdown import to_html
from memfs.site.records import Entry


class Links:
    """Finds a memory by its id, by the file that it was imported from or, for a wiki link, by its title."""

    def __init__(self, memories: Mapping[str, Entry]) -> None:
        self._memories = memories
        self._by_path: dict[str, str] = {}
        names, titles = defaultdict(set), defaultdict(list)
        # A file may have given several memories. One that is in use wins, and then the first by title.
        for entry in sorted(
            memories.values(), key=lambda each: (each.state == "retired", each.title, each.id)
        ):
            if entry.state != "retired":
                titles[entry.title.casefold()].append(entry.id)
            if path := note_of(entry.text):
                self._by_path.setdefault(path, entry.id)
                names[posixpath.splitext(posixpath.basename(path))[0]].add(path)
        self._by_title = {title: ids[0] for title, ids in titles.items() if len(ids) == 1}
        # A wiki link has only the file's name.
        self._by_name = {name: self._by_path[min(paths)] for name, paths in names.items() if len(paths) == 1}

    def rendered(self, text: Content) -> tuple[Markup, list[str]]:
        """Render a text, and list the other memories that it links to."""
        cited = {}

        def resolve(link: str, is_wiki: bool) -> str | None:
            name = link.partition("#")[0]
            id_ = self._target(name, text)
            if is_wiki and not id_:
                id_ = self._by_name.get(name) or self._by_title.get(name.casefold())
            if id_ is None or id_ == text.memory:
                return None
            cited[id_] = f"{id_}.html"
            return cited[id_]

        return to_html(text.body, resolve), [*cited]

    def _target(self, link: str, text: Content) -> str | None:
        if link in self._memories:
            return link
        if "." not in link:
            return None
        path = unquote(link)
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(note_of(text)), path))
        return self._by_path.get(beside) or self._by_path.get(path.removeprefix("/"))
