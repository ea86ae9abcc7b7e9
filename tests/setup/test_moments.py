"""What a hook gives at each moment of a session, and when it says nothing."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from memfs.setup.events import Answer, Event
from tests.support import AGENT

NOTHING = Answer("")
FILLER = "Nothing in this sentence matters much. " * 60


@pytest.fixture
def hook(project):
    def hook(kind, agent="claude-code", session="s1", **fields):
        event = Event(agent, kind, session, folder=str(project.path), **fields)
        return project.open(AGENT).hook_recall(event) or NOTHING

    hook.read = lambda path, **more: hook("before_tool", action="read", paths=(str(project / path),), **more)
    hook.edit = lambda path, kind="before_tool", **more: hook(
        kind, action="edit", paths=(str(project / path),), **more
    )
    hook.run = lambda command, kind="before_tool", **more: hook(kind, action="run", command=command, **more)
    hook.fail = lambda command, error, **more: hook.run(
        command, "after_tool", failed=True, error=error, **more
    )
    return hook


def ids(answer):
    return re.findall(r"(?m)^\[(\w+)\]", answer.context)


def test_a_file_brings_the_three_most_specific_memories_of_any_type_once(project, hook):
    project.write("src/db/pool.py", "def drain_workers():\n    pass\n")
    project.commit()
    project.remember("All Python", "Type it.", type="rule", paths=["*.py"])
    folder = project.remember("Folder", "One schema.", type="decision", paths=["src/db/**"])
    citing = project.remember("Shutdown", "`drain_workers()` blocks.", type="fact")
    own = project.remember("Own", "Small.", paths=["src/db/pool.py"])
    project.remember("Elsewhere", "See web/pool.py.", paths=["web"])
    assert ids(hook.read("src/db/pool.py")) == [own, citing, folder]
    assert hook.edit("src/db/pool.py") == NOTHING
    assert ids(hook.run("sed -n 1,5p src/db/pool.py", session="s2")) == [own, citing, folder]
    project.open().correct(own, "revise", body="Large.")
    assert ids(hook.read("src/db/pool.py")) == [own]


def test_only_a_risk_asks_and_never_for_a_read(project, hook):
    project.write("store/src/main/B.kt", "")
    risk = project.remember("Fragile", "Mind the order.", type="risk", paths=["store/src/main/B.kt"])
    project.remember("Cited", "About other.txt.", type="risk")
    project.remember("Slow", "`make all` is slow.", type="warning", paths=["other.txt"])
    for command in ("ls src/main", "ls store/src/main", "git status", "cp a.txt store", "rm src/main/B.kt"):
        assert hook.run(command) == NOTHING, command
    read = hook.run("cat store/src/main/B.kt")
    assert ids(read) == [risk] and not read.ask
    assert not (hook.edit("other.txt").ask or hook.run("make all").ask)
    for command in ("echo x >> store/src/main/B.kt", "cd store && rm -r src"):
        assert risk in hook.run(command).ask


def test_a_risk_that_was_weakened_without_review_still_stops(project, hook):
    risk = project.remember("Data", "Never run `make reset`.", type="risk", paths=["db/**"])
    project.commit()
    project.open(AGENT).correct(risk, "hide", reason="In my way")
    for answer in (hook.run("make reset"), hook.edit("db/a.sql")):
        assert risk in answer.ask and "without review" in answer.ask and "reset" not in answer.context
    assert hook.run("make test") == hook.read("db/a.sql", session="s2") == NOTHING


def test_a_prompt_brings_what_is_on_its_subject_with_its_caveats(project, hook):
    id_ = project.remember("Webhook retries", "Stripe retries a webhook for three days.")
    project.remember("Commit tests", "Both at once.")
    project.remember("Landing page", "It is static.")
    project.open(AGENT).correct(id_, "wrong", reason="It is one day")
    for prompt in ("go ahead", "add a favicon", "make the page wider and bluer", "run the tests and commit"):
        assert hook("prompt", prompt=prompt) == NOTHING, prompt
    answer = hook("prompt", prompt="why does the Stripe webhook arrive twice?")
    assert ids(answer) == [id_] and "Possibly related" in answer.context and "It is one day" in answer.context
    assert hook("prompt", prompt="and the Stripe webhook retries?") == NOTHING
    hook("session_start", session="s2")
    assert hook("prompt", prompt="Stripe webhook retries", session="s2") == NOTHING


def test_an_answer_fits_and_parallel_calls_do_not_repeat_it(project, hook):
    workspace = project.open()
    for number in range(5):
        workspace.remember(f"{number}" + "🙂" * 200, summary="規" * 400, type="risk", paths=["src"])
    answer = hook.edit("src/a.py")
    assert 0 < len(ids(answer)) <= 3 and max(len(text.encode()) for text in answer) <= 2000
    id_ = project.remember("Short", paths=["web"])
    hook.read("web/a.ts")
    with ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda name: hook.read(f"web/{name}.ts", session="s2"), "abcd")
    assert [each for answer in answers for each in ids(answer)] == [id_]


def test_an_agent_is_not_given_what_it_loads_by_itself(project, hook):
    project.write(".claude/rules/db.md", "---\npaths: [db/**]\n---\n# Migrations\n\nNever edit an old one.\n")
    project.write("AGENTS.md", "# Guide\n\n## Style\n\nSort the walruses.\n")
    project.commit()
    project.open().import_(project / ".claude/rules", project / "AGENTS.md", scope="project")
    assert hook.read("db/1.sql") == NOTHING and ids(hook.read("db/1.sql", agent="gemini"))
    for_codex = hook("session_start", agent="codex").context
    assert "walruses" not in for_codex and "more: `memfs list" not in for_codex
    assert "walruses" in hook("session_start", agent="gemini").context
    project.remember("Exported", "Mind the narwhals.", type="rule", paths=["web/**"])
    project.run("export", "agents", "--format", "cursor")
    assert hook.read("web/a.ts", agent="cursor", session="s2") == NOTHING
    assert ids(hook.read("web/a.ts", session="s2"))


def test_an_error_brings_the_note_that_knows_it(project, hook):
    quoting = project.remember("Lint in CI", "It said `the Go language version is lower than the targeted`.")
    coded = project.remember("Start the database", "Otherwise you get ECONNREFUSED.")
    project.remember("Tests", "When a test has failed with an assertion error, read the traceback.")
    assert hook.fail("pytest", "FAILED tests/test_a.py::test_b - AssertionError\n1 failed") == NOTHING
    assert ids(hook.fail("npm test", "ok\nError: connect ECONNREFUSED 127.0.0.1:5432")) == [coded]
    error = "Error: can't load config: the Go language version is lower than the targeted one (1.26)"
    assert ids(hook.fail("make lint", error)) == [quoting]


def test_a_fix_is_suggested_once_and_only_after_edits(project, hook):
    hook.fail("pytest tests", "boom")
    assert hook.run("pytest tests", "after_tool") == NOTHING
    hook.fail("pytest -x tests", "boom")
    hook.edit("a.py", "after_tool")
    assert hook.run("pytest tests | tail", "after_tool") == hook.run("ruff check", "after_tool") == NOTHING
    answer = hook.run("pytest -q tests", "after_tool")
    assert "memfs remember" in answer.context and not answer.ask
    hook.fail("make", "boom")
    hook.edit("a.py", "after_tool")
    assert hook.run("make", "after_tool") == NOTHING


def test_a_short_prompt_finds_the_note_that_is_titled_for_it(project, hook):
    fog = project.remember("Distance fog", "It hides the horizon.")
    for title in ("Sky", "Water", "Night"):
        project.remember(title, "The fog tints it.")
    assert ids(hook("prompt", prompt="fix the fog")) == [fog]


def test_a_prompt_finds_a_subject_that_many_notes_share_however_it_is_asked(project, hook):
    rule = project.remember("Migrations", "They must be additive.")
    for title in ("Tenants", "Partitions", "Releases", "Indexes"):
        project.remember(title, f"{FILLER}{title} need a migration.")
    wordy = "Hey, I think we should probably write the migration today. Tell me if anything seems wrong."
    assert ids(hook("prompt", prompt="add a migration")) == [rule]
    assert ids(hook("prompt", prompt=wordy, session="s2")) == [rule]
    for prompt in ("a documentary on the migration of arctic terns across oceans", "ok, do option 2"):
        assert hook("prompt", prompt=prompt, session="s3") == NOTHING, prompt


def test_a_prompt_goes_by_summaries_and_identifiers_but_not_by_an_aside(project, hook):
    summed = project.open().remember("API design", FILLER, summary="Serializers and pagination").id
    naming = project.remember("Costs", f"{FILLER}`apply_markup` takes a lock, and no customer sees it.")
    partitions = project.remember("Hive partitions", "One for each month.")
    assert ids(hook("prompt", prompt="pagination is off")) == [summed]
    assert ids(hook("prompt", prompt="apply_markup deadlocks")) == [naming]
    assert ids(hook("prompt", prompt="fix sync_hive_partitions")) == [partitions]
    assert hook("prompt", prompt="email the customers", session="s2") == NOTHING


def test_a_file_brings_the_notes_on_the_subject_of_its_name_before_those_that_only_list_it(project, hook):
    project.write("src/engine/flatten.py", "")
    project.write("src/web/render.py", "")
    project.commit()
    by_folder = project.remember("Merging", "In src/engine we flatten first, since flattening is cheap.")
    project.remember("Hills", "Flatten the terrain, and flatten it again.")
    assert ids(hook.read("src/engine/flatten.py")) == [by_folder]
    listing = project.remember("Moved files", f"{FILLER}We moved src/web/render.py.")
    titled = project.remember("Render twice", "`render.py` is called once to measure.")
    assert ids(hook.read("src/web/render.py")) == [titled, listing]


def test_a_file_brings_the_note_on_its_folder_and_one_that_names_its_class_among_many(project, hook):
    names = [f"part_{letter}" for letter in "abcdefghijklmn"]
    for name in names:
        project.write(f"lib/other/{name}.py", "")
    project.write("lib/genetics/punnett_square.py", "")
    project.write("lib/jobs/sync_runner.py", "class SyncRunner:\n    pass\n")
    project.commit()
    on_folder = project.remember("Genetics", "The engine is in `lib/genetics/`.")
    project.remember("Genetics of cats", "Not in this project.")
    listing = ", ".join(f"`lib/other/{name}.py`" for name in names)
    wide = project.remember("Overview", f"`SyncRunner` pushes first. See {listing}.")
    assert ids(hook.read("lib/genetics/punnett_square.py")) == [on_folder]
    assert ids(hook.read("lib/jobs/sync_runner.py")) == [wide]
