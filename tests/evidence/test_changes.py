"""What a pull request is told."""

import shlex

import pytest

from tests.evidence.test_verdicts import edit
from tests.support import AGENT, cloud_key


@pytest.fixture
def branch(pool):
    pool.git("switch", "-qc", "topic")
    return pool


def causes(project):
    found = (cause for suspect in project.open().diff("main").suspects for cause in suspect.causes)
    return [(c.reference.name, c.reference.path, c.line, c.removed, c.added) for c in found]


def test_the_diff_leads_with_the_line_that_did_it(branch):
    edit(branch, "POOL_SIZE = 10", "# Raised.\nPOOL_SIZE = 50")
    edit(branch, "def open_pool", "def make_pool")
    branch.commit()
    assert causes(branch) == [
        (
            "open_pool",
            "src/db.py",
            6,
            "def open_pool(url, size=POOL_SIZE):",
            "def make_pool(url, size=POOL_SIZE):",
        ),
        ("POOL_SIZE", "src/db.py", 2, "POOL_SIZE = 10", "POOL_SIZE = 50"),
    ]
    report = branch.run("diff", "main").stdout
    assert report.split("\n\n")[1:3] == [
        "**This branch may make 1 memory false.** It changes no memory.",
        "### May now be false",
    ]
    assert "- POOL_SIZE = 10\n+ POOL_SIZE = 50" in report


@pytest.mark.parametrize("how", ["revise", "confirm", "retire"])
def test_verify_fails_until_the_same_branch_settles_it(branch, how):
    verify = ("verify", "--allow-stale", "--base=main", "--fail-on-drift")
    edit(branch, "= 10", "= 50")
    branch.run(*verify[:-1])
    assert "src/db.py" in branch.run(*verify, status=1).stdout
    command = branch.json("diff", "main")["suspects"][0]["remedies"][how]
    branch.execute(*shlex.split(command.replace("OLD", "10").replace("NEW", "50")))
    branch.commit()
    branch.run(*verify)


def test_an_agents_confirmation_is_shown_to_the_reviewer_and_unreviewed_until_merged(pool, tmp_path):
    clone = pool.clone(tmp_path / "clone")
    clone.git("switch", "-qc", "topic")
    edit(clone, "= 10", "= 50")
    clone.open(AGENT).correct("pool", "confirm", reason="Only <b>raised</b>")
    clone.commit()

    report = clone.run("diff", "main").stdout
    assert "This branch confirms 1 memory." in report
    assert f"confirmed by `{AGENT}`\n- Reason: Only \\<b>raised" in report
    assert "> `POOL_SIZE` is 10, so call" in report
    assert "- POOL_SIZE = 10\n+ POOL_SIZE = 50" in report
    checked = clone.json("verify", "--allow-stale", "--base=main", "--fail-on-drift", "--strict")
    assert [each["code"] for each in checked["warnings"]] == ["confirmed"]
    assert [(each.unreviewed, each.evidence) for each in clone.open().search("pool")] == [(True, "holds")]

    pool.git("pull", "-q", clone.path, "topic")
    clone.git("fetch", "-q")
    assert not clone.open().search("pool")[0].unreviewed


def test_a_persons_confirmation_is_reported_but_needs_no_review(branch):
    edit(branch, "= 10", "= 50")
    branch.open().correct("pool", "confirm")
    [confirmed] = branch.json("diff", "main")["confirmed"]
    assert [cause["added"] for cause in confirmed["causes"]] == ["POOL_SIZE = 50"]
    assert not branch.open().verify(base="main").warnings
    assert not branch.open().search("pool")[0].unreviewed


def test_an_edit_of_a_note_that_the_branch_added_counts_once(branch):
    branch.remember("Queue", "It holds nine.")
    [name] = [name for name in branch.notes() if "queue" in name]
    branch.write(
        f".sibyl/memory/notes/{name}", branch.notes()[name].replace("\nIt holds nine.", "\nIt holds ten.")
    )
    diff = branch.open().diff("main")
    assert ([each.standing for each in diff.added], diff.changed) == (["active; its note is edited"], [])
    assert "+It holds ten." in diff.added[0].diff


def test_a_new_signature_raises_an_alarm_only_for_a_memory_that_gives_the_arguments(branch):
    branch.remember("Call", "Use `open_pool(url)`.")
    edit(branch, "(url, size=", "(tenant, url, size=")
    diff = branch.open().diff("main")
    assert ([each.title for each in diff.suspects], [each.title for each in diff.related]) == (
        ["Call"],
        ["Pool"],
    )
    assert branch.open().show("pool").evidence == "changed"


def test_failing_on_drift_needs_a_base(pool):
    assert "--base" in pool.run("verify", "--fail-on-drift", status=2).stderr


def test_a_branch_is_blamed_only_for_what_it_broke_and_never_shows_private_memory(pool):
    edit(pool, "= 10", "= 50")
    pool.commit()
    pool.git("switch", "-qc", "topic")
    pool.remember("Mine", "`IDLE_SECONDS` is 30.", scope="private")
    edit(pool, "= 30", "= 60")
    assert causes(pool) == []
    assert [each.title for each in pool.open().drift()] == ["Mine", "Pool"]
    pool.git("rm", "-qf", "src/db.py")
    pool.commit()
    assert causes(pool)[0] == ("POOL_SIZE", "src/db.py", None, "POOL_SIZE = 50", None)


def test_a_memory_that_its_own_branch_overtakes(branch):
    branch.write("src/retry.py", "MAX_TRIES = 3\n")
    branch.remember("Tries", "`MAX_TRIES` is 3.")
    branch.commit()
    branch.write("src/retry.py", "ATTEMPTS = 3\n")
    assert [name for name, *_ in causes(branch)] == ["MAX_TRIES"]


def test_drift_lists_what_is_gone_before_what_changed(pool):
    pool.remember("Zone", "`IDLE_SECONDS` is 30.")
    edit(pool, "= 10", "= 50")
    edit(pool, "IDLE_SECONDS", "IDLE")
    assert [(each.title, each.change) for each in pool.open().drift()] == [
        ("Zone", "gone"),
        ("Pool", "changed"),
    ]


def test_a_credential_in_the_changed_line_is_masked(branch):
    edit(branch, "= 10", f'= "{cloud_key()}"')
    assert cloud_key() not in branch.run("diff", "main").stdout + branch.run("search", "pool").stdout


def test_init_says_which_notes_name_code_that_has_gone(repo):
    repo.write("db.py", "def open_pool(): ...\n")
    repo.write("notes/pool.md", "# Pool\n\nCall `open_pool` once.\n")
    repo.commit()
    repo.write("db.py", "def make_pool(): ...\n")
    repo.commit()
    assert "Pool: `open_pool` is gone from db.py" in repo.run("init", "--import", "notes").stdout
    assert "$EDITOR ./notes/pool.md" in repo.run("drift").stdout
