"""The project as a whole: its generated files, its manual and its wheel."""

import re
import shlex
import shutil
import sys
import zipfile

import pytest

import memfs
from memfs_cli import catalog
from memfs_cli.parsing import parse
from scripts.generate import generated
from tests.bench.surface.jobs import JOBS, UNLISTED
from tests.support import ROOT, Checkout

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# It starts from nothing, and test_learning.py runs it.
TUTORIAL = ROOT / "docs/tutorial.md"


def test_the_benchmark_times_every_command():
    untimed = {command.name for command in catalog.commands()} - JOBS.keys()
    assert untimed == UNLISTED.keys()


def test_the_reference_and_the_schemas_are_current():
    files = generated()
    assert [path.name for path, data in files.items() if not path.exists() or path.read_bytes() != data] == []
    assert set((ROOT / "schemas/commands").iterdir()) <= files.keys()


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md"], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```(sh|python)", page.read_text()) and page != TUTORIAL],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, repo):
    shutil.copytree(ROOT / "fixtures/parcel-tracker", repo.path, dirs_exist_ok=True)
    repo.commit()
    memfs.init(repo.path, imports=[repo / "docs"])
    for skipped, language, code in re.findall(
        r"(?s)(<!-- not run: [^\n]* -->\n)?```(sh|python)\n(.*?)```", page.read_text()
    ):
        if not skipped:
            repo.execute(*(("bash", "-ec") if language == "sh" else ("python", "-c")), code)
        for line in re.findall(r"(?m)^memfs (.*)", code) if skipped else ():
            assert parse(*catalog.find(shlex.split(line, comments=True))) is not None


def test_the_wheel_runs_outside_the_checkout_and_ships_its_data_files(tmp_path):
    scratch = Checkout(tmp_path / "scratch")
    scratch.execute("python", "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    assert (tmp_path / "site/memfs/schemas/operation.json").exists()
    assert (tmp_path / "site/memfs/py.typed").exists()
    scratch.write("notes/a.md", "# Title\n\nText.\n")
    # Without `site`, the editable install's path to the checkout is not read.
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    env = {"PYTHONPATH": ":".join([str(tmp_path / "site"), *libraries])}
    assert (
        "is current"
        in scratch.execute("python", "-S", "-m", "memfs_cli", "init", "--import", "notes", env=env).stdout
    )
    scratch.execute("python", "-S", "-m", "memfs_cli", "export", "html", env=env)
    assert (scratch / ".sibyl/site/style.css").exists()
