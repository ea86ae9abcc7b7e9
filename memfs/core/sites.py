"""Keeping track of the sites that were written, and taking one down when text in it is withheld or erased."""

import os
from collections.abc import Collection, Mapping

from memfs.core import freshness
from memfs.core.checkout import Checkout
from memfs.outputs import private_bundles, site
from memfs.outputs.formats import FORMATS, HTML
from memfs.outputs.options import Options
from memfs.outputs.output import Output, typed_output
from memfs.outputs.plan import Job, OutputPlan
from memfs.outputs.planner import plan_files
from memfs.outputs.state import SITES, OutputState
from memfs.outputs.writer import write_output
from memfs.store.query import Query

_NOTICE = b"""\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>This site was taken down</title>
<h1>This site was taken down</h1>
<p>It held text that has since been withheld or erased. Write it again with <code>memfs export html</code>.
"""


def names(checkout: Checkout) -> list[str]:
    """Find the sites that exist. Those in the project are named from its root, so they move with it."""
    listed = {FORMATS[HTML].place, *private_bundles.kept(checkout.private.base, SITES)}
    return sorted(name for name in listed if site.is_site(os.path.join(checkout.root, name)))


def keep_track_of(checkout: Checkout, output: Output) -> None:
    """Have the next write check a site. It stays listed, as another checkout may have one of that name."""
    with checkout.as_recorded():
        freshness.note_sites_checked(checkout, None)
    listed = private_bundles.kept(checkout.private.base, SITES)
    if output.name not in (FORMATS[HTML].place, *listed):
        checkout.attach_private()
        private_bundles.keep(checkout.private.base, [*listed, output.name], SITES)


def plan_site(
    checkout: Checkout, output: Output, files: Mapping[str, bytes], ids: Collection[str] = ()
) -> OutputPlan:
    """Plan a site of these files, which hold text of the records with these ids."""
    project = checkout.project
    job = Job(project, project.objects, checkout.settings, output, Options(format=HTML))
    return plan_files(site.InSite(job, files, ids))


def withdraw(checkout: Checkout, name: str) -> OutputState:
    """Replace a site with a notice if it holds text that it may not. Titles are all over it, so all goes."""
    output = typed_output(checkout.root, os.path.join(checkout.root, name), HTML)
    record = site.read_record(output.folder)
    if record and (record.project != checkout.settings.project_id or not _any_secret(checkout, record.ids)):
        return OutputState(output.shown("."), "current")
    write_output(plan_site(checkout, output, {site.INDEX: _NOTICE}), checkout.track)
    step = (
        f"it held withheld or erased text, so it was taken down. `{output.export_command()}` writes it again"
    )
    return OutputState(output.shown("."), "stale", problem=step)


def _any_secret(checkout: Checkout, ids: Collection[str]) -> bool:
    # What a proposal quotes may be in another store. A private twin of a project's memory does not count.
    elsewhere = {*ids} - checkout.project.ids(Query(ids=ids))
    return any(
        not freshness.secret_ids(checkout, store).isdisjoint(ids if store is checkout.project else elsewhere)
        for store in checkout.stores()
    )
