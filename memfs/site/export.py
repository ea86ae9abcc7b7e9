"""Exporting the site."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from memfs.core import sites
from memfs.core.transaction import Transaction
from memfs.errors import MemfsError
from memfs.outputs.formats import HTML
from memfs.outputs.output import Output, require_format, typed_output
from memfs.outputs.site import INDEX, is_site
from memfs.outputs.writer import write_output
from memfs.site.gathering import gather
from memfs.site.pages import render
from memfs.sources.following import follow
from memfs.system.files import StrPath, entries

_ELSEWHERE = "Choose a new or empty folder with `--output`."


class ExportedSite(NamedTuple):
    output: str
    front_page: str
    # Those with a page, tasks and retired ones included.
    memories: int
    # How many need a person, by why: code, objection, proposal, overdue or diverged.
    attention: Mapping[str, int]
    files: int
    written: int
    removed: int
    preview: bool


def export_html(tx: Transaction, output: StrPath | None, *, preview: bool) -> ExportedSite:
    checkout, target = tx.checkout, typed_output(tx.checkout.root, output, HTML)
    require_format(checkout.settings, target)
    _require_room(target)
    if not preview:
        tx.finish_private_erasures()
    follow(checkout, is_locked=True)
    site = gather(tx.view)
    plan = sites.plan_site(checkout, target, render(site, checkout.track), site.holds)
    if plan.displaced:
        message = f"The site needs the name '{target.shown(plan.displaced[0])}', which is not memfs's file."
        raise MemfsError("not_an_export", message, "Move that away, or choose another `--output`.")
    if not preview:
        # Listed before it is written, so that an erasure reaches even one that a kill left half done.
        sites.keep_track_of(checkout, target)
        write_output(plan, checkout.track)
    return ExportedSite(
        output=target.shown("."),
        front_page=target.shown(INDEX),
        memories=len(site.memories),
        attention={need: len(needy) for need, needy in site.attention.items()},
        files=len(plan.files),
        written=len(plan.writes),
        removed=len(plan.removals),
        preview=preview,
    )


def _require_room(target: Output) -> None:
    """Refuse a folder that holds other files. Hidden ones and a CNAME are a static host's settings."""
    shown = target.shown(".")
    if os.path.lexists(target.folder) and not os.path.isdir(target.folder):
        raise MemfsError("not_an_export", f"'{shown}' is a file, and a site needs a folder.", _ELSEWHERE)
    names = (entry.name for entry in entries(target.folder))
    if not is_site(target.folder) and any(not name.startswith(".") and name != "CNAME" for name in names):
        raise MemfsError("not_an_export", f"'{shown}' holds files and is not a site of memfs's.", _ELSEWHERE)
