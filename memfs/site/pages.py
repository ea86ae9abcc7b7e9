"""Rendering the site's files from the templates."""

import re
from collections import Counter, defaultdict
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from memfs.model.content import note_of, own_summary
from memfs.model.text import plural, preview
from memfs.outputs.site import INDEX, PAGES
from memfs.site.folders import Coverage
from memfs.site.links import Links
from memfs.site.records import NEEDS, Site
from memfs.site.search import search_files
from memfs.site.treemap import tiles
from memfs.system.parallel import parallel_map
from memfs.system.progress import Track
from memfs.text import controls

_TAGS = 12


def render(site: Site, track: Track) -> dict[str, bytes]:
    """Make every file of the site, by its path."""
    templates = _templates(site)

    def page(template: str, **values: Any) -> bytes:
        # Done last, so that it also meets the characters that Markdown spells as entities.
        return controls.escape(templates.get_template(template).render(values), controls.HTML).encode()

    coverage = Coverage(site.files, site.memories.values())
    rendered = {each.name: each.read_bytes() for each in (files(__package__) / "static").iterdir()}
    rendered |= search_files(site, coverage)
    totals = _totals(site, coverage)
    for name in (INDEX, "memories.html", "folders.html", "map.css"):
        rendered[name] = page(name, root="", **totals)

    links, bodies, cites = Links(site.memories), {}, {}
    texts = [each.text for each in site.everything]
    for each, html in zip(site.everything, parallel_map(links.rendered, texts, light=True), strict=True):
        bodies[each.id], cites[each.id] = html
    cited_by = defaultdict(list)
    for id_ in site.memories:
        for target in cites[id_]:
            cited_by[target].append(id_)

    def page_of(id_: str) -> bytes:
        values = {"root": "../", "body": bodies[id_]}
        if proposal := site.proposals.get(id_):
            present = bodies[proposal.targets[0]] if proposal.targets else ""
            return page("proposal.html", proposal=proposal, present=present, **values)
        return page(
            "memory.html", entry=site.memories[id_], cites=cites[id_], cited_by=cited_by[id_], **values
        )

    ids = [*bodies]
    for id_, data in zip(track(ids, "Rendering"), parallel_map(page_of, ids), strict=True):
        rendered[f"{PAGES}/{id_}.html"] = data
    return rendered


def _totals(site: Site, coverage: Coverage) -> dict[str, object]:
    tree, current = coverage.tree(), [entry for entry in site.memories.values() if entry.state == "current"]
    return {
        "current": current,
        "types": Counter(entry.memory.type for entry in current).most_common(),
        "tags": Counter(tag for entry in current for tag in entry.text.tags).most_common(_TAGS),
        "tree": tree,
        "maps": {"small": tiles(tree, 10, aspect=1.2), "large": tiles(tree, 28, aspect=2.2)},
    }


def _templates(site: Site) -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {
        "code_spans": _code_spans,
        "own_summary": own_summary,
        "plural": plural,
        "preview": preview,
        "source": note_of,
    }
    templates.globals |= {"site": site, "needs": NEEDS}
    # As a global, the macros are loaded once and not for each page.
    templates.globals["parts"] = templates.get_template("parts.html").module
    return templates


def _code_spans(text: str) -> Markup:
    """Show what stands between backticks as code, and all else as it is."""
    # A text that was cut may end inside a span.
    parts = re.split(r"`([^`]+)(?:`|(?<=…))", text)
    return Markup().join(Markup("<code>{}</code>").format(x) if at % 2 else x for at, x in enumerate(parts))
