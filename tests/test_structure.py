"""The rules of docs/architecture.md, checked on the source."""

import ast
import re

import pytest

import memfs
from tests.support import ROOT

# Each imports only from itself and from those before it.
ORDER = [
    *(
        "errors",
        "model",
        "text",
        "system",
        "store",
        "govern",
        "outputs",
        "evidence",
        "core",
        "verify",
        "history",
        "meaning",
        "recall",
    ),
    *("bridge", "sources", "memories", "branches", "sharing", "reflect", "setup", "project", "site"),
    "workspace",
    "__init__",
]
SOURCES = {
    path.relative_to(ROOT / top).as_posix(): ast.parse(path.read_text())
    for top, package in (("memfs", ""), ("cli", "memfs_cli"))
    for path in (ROOT / top / package).rglob("*.py")
}
LIBRARY = {name: tree for name, tree in SOURCES.items() if not name.startswith("memfs_cli/")}
# Above the view, these read text to plan with. What they show of it, they take from the view.
PLANNERS = {
    "recall/weakened.py",
    *("branches/changes.py", "branches/divergence.py", "bridge/publications.py", "history/facts.py"),
    *("history/reading.py", "history/rebuild.py", "memories/corrections.py", "memories/proposals.py"),
    *("memories/remains.py", "memories/remember.py", "memories/tasks.py"),
    *("recall/indexing.py", "reflect/reflection.py", "reflect/drain.py", "reflect/safety.py"),
    *("sources/earlier.py", "sources/moves.py", "sources/planning.py", "sources/restoration.py"),
    *("sources/differences.py", "sources/own_parts.py", "sources/run.py", "meaning/backlog.py"),
}
FULL_TEXT = {
    "recall/candidates.py",
    "recall/index.py",
    "recall/indexing.py",
    "recall/similar.py",
    "recall/weights.py",
}


def package_of(name):
    return name.split("/")[0].removesuffix(".py")


def imports_of(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def callers(pattern):
    """The files that call something whose name, as it is written, matches."""
    return {
        name
        for name, tree in SOURCES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and re.fullmatch(pattern, ast.unparse(node.func))
    }


def test_the_order_names_every_package():
    assert {*map(package_of, LIBRARY)} == set(ORDER)


@pytest.mark.parametrize("own", ORDER)
def test_a_package_imports_only_from_those_before_it(own):
    allowed = ORDER[: ORDER.index(own) + 1]
    for name in (name for name in LIBRARY if package_of(name) == own):
        for imported in imports_of(LIBRARY[name]):
            top, package, *_ = [*imported.split("."), "__init__"]
            assert top != "memfs_cli", name
            assert top != "memfs" or package in allowed, (name, imported)
            assert own != "model" or top not in ("os", "pathlib", "sqlite3", "subprocess"), (name, imported)
            assert top not in ("fcntl", "termios") or name == "system/posix.py", (name, imported)


def test_the_workspace_is_one_plain_class():
    assert memfs.Workspace.__bases__ == (object,)


def test_only_the_transaction_writes_operations_and_settings():
    importers = {name for name, tree in SOURCES.items() if "memfs.store.commit.commit" in imports_of(tree)}
    assert importers == {"core/transaction.py"}
    # A new store's first settings are what makes a transaction possible.
    assert callers(r"(.*\.)?write_settings") == {"core/transaction.py", "store/layout.py"}


def test_only_planners_read_text_past_the_view():
    readers = callers(
        r"(?!(.*\.)?view\.).*\.(text_named|content)|.*(store|home|private|project|target)\.text"
    )
    below = ORDER[: ORDER.index("verify") + 1]
    assert {name for name in readers if package_of(name) not in below} == PLANNERS


def test_sql_stays_in_the_store_in_full_text_ranking_and_in_the_historys_own_database():
    holders = {
        name
        for name, tree in SOURCES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and re.search(r"\b(SELECT|WHERE|INSERT|ORDER BY) ", str(node.value))
    }
    assert {name for name in holders if package_of(name) not in ("store", "history")} == FULL_TEXT
    assert {name for name in callers(r".*\.(sql|cache\.query)") if package_of(name) != "store"} <= FULL_TEXT


@pytest.mark.parametrize("command", ["search retries", "show retries", "context retries", "session", "list"])
def test_reading_loads_nothing_of_writing(project, command):
    project.remember("Retries", "Three, with jitter.")
    # The first run fills the cache.
    project.run(*command.split())
    loaded = project.run(*command.split(), env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "memfs.core.view" in loaded
    assert not re.findall(
        r"memfs\.(?:core\.transaction|govern\.gate|outputs\.writer)|orjson|subprocess", loaded
    )
