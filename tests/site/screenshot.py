"""Rewrite docs/site.png: `.venv/bin/python -m tests.site.screenshot`."""

import os
import tempfile
from pathlib import Path

from tests.site.browser import browser
from tests.site.sample import build
from tests.support import ROOT, isolated_environment

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home")
        os.environ.update(isolated_environment(home))
        project, person = build(Path(scratch, "parcel-tracker"), home)
        with browser() as chromium:
            page = chromium.new_page(viewport={"width": 1220, "height": 880})
            page.goto((project / person.export_html().front_page).as_uri())
            page.screenshot(path=ROOT / "docs/site.png")
