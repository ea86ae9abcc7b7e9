import shlex

import pytest

from tests.support import tree


def code(word, lines=40):
    return "".join(f"def {word}_{n}(): return {n}\n" for n in range(lines))


@pytest.fixture
def anchored(project):
    project.write("src/db/pool.py", code("pool"))
    project.write("src/other.py", code("other"))
    project.remember("Pool", "One for each tenant.", paths=["src/db/pool.py", "src/**/*.py"])
    project.commit()
    return project


def changes(checkout):
    return [
        (found["path"], found["change"], found["renamed_to"]) for found in checkout.json("drift")["drifted"]
    ]


def settle(checkout):
    checkout.execute(*shlex.split(checkout.json("drift")["drifted"][0]["remedy"]))
    assert changes(checkout) == []


def test_small_edits_growth_and_reformatting_are_no_drift(anchored):
    anchored.write(
        "src/db/pool.py", (code("pool", 32) + code("more", 300)).replace(": ", ":  ").replace("\n", "\r\n")
    )
    assert changes(anchored) == []


def test_a_rewrite_is_settled_by_confirming_which_changes_no_exported_byte(anchored):
    anchored.write("src/db/pool.py", code("pool", 5) + code("fresh"))
    anchored.open().correct("pool", "revise", tags=["db"])
    anchored.open().correct("pool", "revise", tags=[])
    assert changes(anchored) == [("src/db/pool.py", "rewritten", None)]
    assert len(anchored.json("status")["drifted"]) == 1
    before = tree(anchored / ".sibyl/memory")
    settle(anchored)
    assert tree(anchored / ".sibyl/memory") == before


def test_a_rename_is_followed_in_a_shallow_clone_of_a_squashed_history(anchored, tmp_path):
    anchored.git("mv", "src/db/pool.py", "src/connection pool.py")
    anchored.git("checkout", "-q", "--orphan", "squashed")
    anchored.commit()
    anchored.git("clone", "-q", "--depth=1", f"file://{anchored.path}", tmp_path / "shallow")
    shallow = type(anchored)(tmp_path / "shallow")
    assert changes(shallow) == [("src/db/pool.py", "renamed", "src/connection pool.py")]
    settle(shallow)
    assert shallow.open().show("pool").paths == ["src/**/*.py", "src/connection pool.py"]


def test_deleted_files_and_globs_that_match_nothing(anchored):
    anchored.git("rm", "-rq", "src")
    assert changes(anchored) == [("src/**/*.py", "no_match", None), ("src/db/pool.py", "deleted", None)]
    settle(anchored)


def test_nothing_of_an_ignored_or_outside_file_reaches_the_store(project, tmp_path):
    project.write(".gitignore", ".env\n")
    project.write(".env", "PIN=1234\n")
    (tmp_path / "outside").write_text("PIN=1234\n")
    (project / "link").symlink_to(tmp_path / "outside")
    project.remember("Settings", paths=[".env", "../outside", "link"])
    assert not any(b"anchors" in data for data in tree(project / ".sibyl/store").values())


def test_a_path_tied_to_the_root_drifts_too(project):
    project.write("Makefile", code("make"))
    project.remember("Build", paths=["/Makefile"])
    assert changes(project) == []
    project.write("Makefile", code("other"))
    assert changes(project) == [("/Makefile", "rewritten", None)]


def test_globs_drift_only_when_none_matches_and_then_once(project):
    project.write("a.py", "")
    project.remember("Scripts", paths=["**/*.py", "**/*.rb", "**/*.sh"])
    assert changes(project) == []
    (project / "a.py").unlink()
    assert changes(project) == [("**/*.py", "no_match", None)]


def test_a_write_names_the_paths_that_match_no_file(anchored):
    good = ["src/db/pool.py", "pool.py", "db", "/src/", "src/**/*.py", "*.py", "{src,lib}/**"]
    bad = ["db/pool.py", "poool.py", "scr/**"]
    person = anchored.open()
    assert person.remember("Good", paths=good).receipt.unmatched_paths == []
    assert person.remember("Mixed", paths=[*good, *bad]).receipt.unmatched_paths == bad
    assert person.correct("good", "revise", paths=bad).receipt.unmatched_paths == bad
    assert person.supersede("mixed", "Newer", "Text.", paths=bad).receipt.unmatched_paths == bad
    assert "No file matches scr/**," in anchored.run("remember", "Typo", "", "--path", "scr/**").stdout


@pytest.mark.parametrize("way", ["revise", "confirm", "retire"])
def test_a_path_that_matches_nothing_can_be_settled_in_three_ways(anchored, way):
    anchored.remember("Typo", "Still true.", paths=["scr/**"])
    lines = dict(line.split(None, 1) for line in anchored.run("drift").stdout.splitlines())
    anchored.execute(*shlex.split(lines[f"{way}:"].replace("NEW", "src")))
    assert changes(anchored) == []
    assert anchored.open().show("typo").recallable == (way != "retire")


def test_an_incidental_change_says_so_and_comes_after_every_other(project):
    project.write("a.ts", "interface PoolConfig { size: number }\nconst MAX_TRIES = 3;\n")
    project.remember("A type", "`PoolConfig.size` counts connections.")
    project.remember("B constant", "`MAX_TRIES` is 3.")
    project.remember("C path", paths=["lost/**"])
    more = "".join(f"extra{number}: string;\n" for number in range(40))
    project.write("a.ts", f"interface PoolConfig {{\n{more}size: number }}\nconst MAX_TRIES = 5;\n")
    found = {each.title: each.describe() for each in project.open().drift()}
    assert [*found] == ["B constant", "C path", "A type"]
    assert [title for title, words in found.items() if "keeps the names and numbers" in words] == ["A type"]
