import shutil

import pytest

from memfs.evidence.index import CHECKED, referring_to
from memfs.store import checks
from tests.support import tree


def edit(project, old, new, path="src/db.py"):
    text = (project / path).read_text()
    assert old in text
    project.write(path, text.replace(old, new))


def broken(project, handle="pool"):
    return [(each.name, each.state) for each in project.open().show(handle).broken_references]


def test_show_lists_what_a_memory_names(pool):
    shown = pool.json("show", "pool")
    assert shown["evidence"] == "holds"
    assert [(each["name"], each["kind"], each["path"], each["line"]) for each in shown["references"]] == [
        ("POOL_SIZE", "definition", "src/db.py", 1),
        ("open_pool", "definition", "src/db.py", 5),
        ("POOL_LABEL", "name", "src/db.py", None),
    ]
    assert "POOL_SIZE (src/db.py:1), open_pool (src/db.py:5), POOL_LABEL" in pool.run("show", "pool").stdout


def test_every_way_of_serving_says_that_a_value_changed(pool):
    pool.remember("Limit", "Do not raise `POOL_SIZE`.", type="warning", paths=["src"])
    commands = ["search pool", "context pool", "session", "show pool", "precheck --path src/db.py"]
    assert not any("out of date" in pool.run(*command.split()).stdout for command in commands)
    exported = tree(pool / ".sibyl/memory")
    edit(pool, "= 10", "= 50")
    line = "May be out of date: `POOL_SIZE` has changed (src/db.py:1), now `POOL_SIZE = 50`."
    for command in commands:
        assert line in pool.run(*command.split()).stdout, command
    assert pool.json("search", "pool")["results"][0]["evidence"] == "changed"
    pool.open().export()
    assert tree(pool / ".sibyl/memory") == exported


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("def open_pool", "def make_pool", [("open_pool", "gone")]),
        ("url, size=", "size=", [("open_pool", "changed")]),
        ("POOL_SIZE = 10\n", "", [("POOL_SIZE", "gone")]),
        ('"POOL_LABEL"', '"LABEL"', [("POOL_LABEL", "gone"), ("open_pool", "changed")]),
        ("IDLE_SECONDS = 30", "IDLE_SECONDS = 5", []),
        ("return 1", "return POOL_SIZE", []),
        ("= 10", "= (\n    10  # For each tenant.\n)", []),
        ("(url, size=POOL_SIZE)", "(\n    url,\n    size=POOL_SIZE,\n)", []),
        ('"POOL_LABEL"', "'POOL_LABEL'", []),
        ("POOL_SIZE = 10", "POOL_SIZE ] 10", []),
        ("Open one.", "Open a pool.", []),
        ("\n", "\r\n", []),
        ("POOL_SIZE = 10", "\ufeffPOOL_SIZE = 10", []),
    ],
)
def test_edits(pool, old, new, expected):
    assert broken(pool) == []
    edit(pool, old, new)
    assert broken(pool) == expected


def test_it_is_incidental_that_a_type_grows_or_loses_what_the_memory_does_not_name(project):
    project.write("a.ts", "interface PoolConfig { size: number; label: string }")
    project.remember("Pool", "`PoolConfig.size` counts connections.")
    more = "".join(f"extra{number}: string; " for number in range(40))
    project.write("a.ts", f"interface PoolConfig {{ {more}size: number }}")
    assert [each.incidental for each in project.open().show("pool").broken_references] == [True]
    project.write("a.ts", "interface PoolConfig { size: string }")
    assert ("PoolConfig", "changed") in broken(project)


def test_a_definition_may_move_in_two_edits_and_is_then_watched_where_it_is(pool):
    edit(pool, "POOL_SIZE = 10\n", "")
    assert broken(pool) == [("POOL_SIZE", "gone")]
    pool.write("src/settings.py", "POOL_SIZE = 10\n")
    assert broken(pool) == []
    pool.write("src/settings.py", "POOL_SIZE = 11\n")
    assert pool.open().show("pool").broken_references[0].where == "src/settings.py:1"


@pytest.mark.parametrize(
    "how", [{"body": "See `src/db.py`."}, {"paths": ["src/db.py"]}, {"body": "In `src/`."}]
)
def test_a_file_may_move_but_not_go(pool, how):
    pool.remember("Place", **how)
    pool.commit()
    pool.git("mv", "src", "lib")
    assert pool.open().show("place").evidence == "holds"
    pool.git("rm", "-rqf", "lib")
    assert pool.open().show("place").evidence == "gone"


def test_words_and_names_that_are_everywhere_or_nowhere_are_no_references(project):
    for number in range(45):
        project.write(f"m{number}.py", "def run():\n    log_event('start')\n")
    project.write("notes.md", "only_in_prose")
    project.remember("Plain", "We `run` it on GitHub, and/or call `log_event`, `only_in_prose` or `no_such`.")
    assert project.open().show("plain").evidence == "none"


def test_anchors_survive_a_squash_that_holds_the_change_and_confirming_settles_it(pool):
    edit(pool, "= 10", "= 50")
    pool.git("checkout", "-q", "--orphan", "squashed")
    pool.commit()
    shutil.rmtree(pool / ".sibyl/cache")
    assert broken(pool) == [("POOL_SIZE", "changed")]
    pool.open().correct("pool", "revise", tags=["db"])
    assert broken(pool) == [("POOL_SIZE", "changed")]
    pool.open().correct("pool", "confirm")
    assert broken(pool) == []
    edit(pool, "= 50", "= 60")
    assert broken(pool) == [("POOL_SIZE", "changed")]


def test_a_memory_with_no_anchors_is_compared_with_the_commit_that_added_it(project):
    # As in a store of 0.2.1, nothing is stored for it: here, because the code comes later.
    project.remember("Pool", "`POOL_SIZE` is 10.")
    assert project.open().show("pool").evidence == "none"
    project.write("src/db.py", "POOL_SIZE = 10\n")
    project.commit()
    edit(project, "10", "50")
    project.commit()
    assert not any(b"anchors" in data for data in tree(project / ".sibyl/store").values())
    assert broken(project) == [("POOL_SIZE", "changed")]


def test_a_note_is_compared_with_the_last_commit_of_its_own_words(repo, tmp_path):
    repo.write("db.py", "POOL_SIZE = 10\nIDLE_SECONDS = 30\n")
    repo.write("AGENTS.md", "# Guide\n\n## Pool\n\n`POOL_SIZE` is 10.\n\n## Idle\n\n`IDLE_SECONDS` is 30.\n")
    repo.commit()
    repo.write("db.py", "POOL_SIZE = 50\nIDLE_SECONDS = 60\n")
    edit(repo, "30", "60", "AGENTS.md")
    repo.commit()
    repo.run("init", "--import", "AGENTS.md")
    assert (broken(repo), broken(repo, "idle")) == ([("POOL_SIZE", "changed")], [])
    repo.commit()
    repo.git("clone", "-q", "--depth=1", f"file://{repo.path}", tmp_path / "shallow")
    shallow = type(repo)(tmp_path / "shallow")
    assert "the oldest of this shallow clone" in shallow.run("show", "pool").stdout


def test_memories_are_found_by_the_files_that_they_refer_to(pool):
    pool.remember("Other", "Nothing of the code.")
    store = pool.open()._checkout.project

    def titles(path):
        return [memory.title for memory in store.find(referring_to(str(pool.path), store, [path]))]

    assert (titles("src/db.py"), titles("src/other.py")) == (["Pool"], [])


def test_ignored_files_are_not_read_and_an_erasure_leaves_no_name(project):
    project.write(".gitignore", "local.py\n")
    project.write("local.py", "DOOR_PIN = 1234\n")
    project.remember("Door", "`DOOR_PIN` is in `local.py`.")
    assert not any(b"anchors" in data for data in tree(project / ".sibyl/store").values())
    project.write("quokka.py", "QUOKKA_LIMIT = 3\n")
    project.remember("Limit", "`QUOKKA_LIMIT` is 3.")
    assert project.open().show("limit").evidence == "holds"
    project.open().correct("limit", "delete", reason="Asked for")
    project.open().search("door")
    kept = (path.read_bytes() for path in (project / ".sibyl").rglob("*") if path.is_file())
    assert not any(b"quokka" in data.lower() for data in kept)


def test_a_verdict_that_stands_takes_no_git_and_no_parser(pool):
    pool.run("search", "pool")
    loaded = pool.run("search", "pool", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "memfs.evidence.index" in loaded
    assert not any(name in loaded for name in ("subprocess", "ast_grep", "evidence.checking"))


def test_an_edit_deep_in_a_long_function_is_a_change_but_no_alarm(project):
    steps = "".join(f"    total += weigh(parcel, {number})\n" for number in range(40))
    project.write("src/db.py", f"def price_parcel(parcel):\n    total = 0\n{steps}")
    project.remember("Pool", "`price_parcel` is slow.")
    project.commit()
    edit(project, "parcel, 17", "parcel, 71")
    assert broken(project) == [("price_parcel", "changed")]
    project.run("verify", "--allow-stale", "--base", "HEAD", "--fail-on-drift")
    project.git("mv", "src/db.py", "src/prices.py")
    assert project.open().show("pool").broken_references[0].where == "src/prices.py:1"


def test_with_many_memories_unchecked_recall_checks_those_that_it_serves(pool, monkeypatch):
    monkeypatch.setattr("memfs.evidence.index._QUICK", 2)
    for title in ("Idle one", "Idle two"):
        pool.remember(title, "`IDLE_SECONDS` is 30.")
    pool.commit()
    edit(pool, "= 30", "= 60")
    shutil.rmtree(pool / ".sibyl/cache")
    workspace = pool.open()

    def waiting():
        return [memory.title for memory in checks.unchecked(workspace._checkout.project, CHECKED)]

    assert [result.evidence for result in workspace.search("idle")] == ["changed", "changed"]
    assert waiting() == ["Pool"]
    assert workspace.show("pool").evidence == "holds"
    assert waiting() == []


def named(project, body, **options):
    shown = project.open().show(project.remember(f"About {len(body)}", body, **options))
    return [(each.name, each.path) for each in shown.references if each.kind == "definition"]


def test_a_name_is_found_after_the_path_of_its_package(project):
    project.write("runtime/util/certs.go", "package util\n\nfunc FetchCert() {}\n")
    for body in ("Call `runtime/util.FetchCert(ctx)`.", "See `runtime/util.FetchCert`."):
        assert named(project, body) == [("FetchCert", "runtime/util/certs.go")]


def test_a_memorys_paths_choose_among_definitions_of_one_name(project):
    for folder in ("vault", "pulumi"):
        project.write(f"{folder}/provider.py", "CACHE_SIZE = 10\n")
    assert named(project, "Mind `CACHE_SIZE`.") == []
    assert named(project, "Do mind `CACHE_SIZE`.", paths=["vault"]) == [("CACHE_SIZE", "vault/provider.py")]


def test_a_remark_in_an_example_and_a_fakes_definition_are_no_evidence(project):
    project.write("store.py", "class SecretManager:\n    pass\n\n\nclass SecretStore:\n    pass\n")
    project.write("client/fakeclient.py", "def secretKey():\n    pass\n")
    project.write("sync.py", "print(spec.secretKey)\n")
    example = "```yaml\n# For SecretManager, as in sync.py\nkind: SecretStore\nsecretKey: a\n```"
    assert named(project, example) == [("SecretStore", "store.py")]


def test_an_incidental_change_says_so_and_needs_no_attention(pool):
    edit(pool, "    return connect", "    warm_up()\n    return connect")
    assert "though it keeps the names and numbers" in pool.run("search", "pool").stdout
    assert [each.is_incidental for each in pool.open().drift()] == [True]
    assert pool.open().status().drifted == []
