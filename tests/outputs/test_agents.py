import json
import re

import pyromark
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from memfs import MemfsError
from memfs.outputs.formats import AGENT_FORMATS
from memfs.outputs.guidance import contained
from memfs.outputs.rule_files import globs_for
from tests.support import schema, tree

BEGIN, END = "<!-- memfs:memory:begin -->", "<!-- memfs:memory:end -->"
# A new CLAUDE.md is refused once there is an AGENTS.md.
CLAUDE_MD_FIRST = sorted(AGENT_FORMATS, key=lambda name: name != "claude-md")


def export_all(project):
    for name in CLAUDE_MD_FIRST:
        project.open().export_agents(name)


def outside_sibyl(project):
    return {name: data for name, data in tree(project.path).items() if not name.startswith(".sibyl/")}


def problems(project, **options):
    return {(problem.code, problem.path) for problem in project.open().verify(**options).problems}


def frontmatter(path):
    return path.read_text().split("---\n")[1]


def test_each_agent_gets_its_own_files_with_paths_as_globs(project):
    project.remember('Pool: "ten"', "More starves the replica.", type="rule", paths=["src/{db,io}/*.py"])
    project.remember("Use pnpm", "npm rewrites the lockfile.", type="decision")
    project.remember("Idea", "unwanted", type="idea")
    project.remember("Mine", "unwanted", type="rule", scope="private")
    for name in CLAUDE_MD_FIRST:
        assert project.json("export", "agents", "--format", name)["memories"] == 2
    globs = ["src/db/*.py", "src/io/*.py"]
    assert yaml.safe_load(frontmatter(project / ".claude/rules/memfs-rule-pool-ten.md")) == {"paths": globs}
    assert yaml.safe_load(
        frontmatter(project / ".github/instructions/memfs-rule-pool-ten.instructions.md")
    ) == {
        "description": 'Pool: "ten"',
        "applyTo": ",".join(globs),
    }
    assert f"globs: {','.join(globs)}\nalwaysApply: false" in frontmatter(
        project / ".cursor/rules/memfs-rule-pool-ten.mdc"
    )
    assert "alwaysApply: true" in frontmatter(project / ".cursor/rules/memfs-decision-use-pnpm.mdc")
    assert "More starves the replica." in (project / "AGENTS.md").read_text()
    files = outside_sibyl(project)
    assert not [
        name for name, data in files.items() if b"unwanted" in data or re.search("manifest|STALE", name)
    ]
    schema("settings").validate(json.loads((project / ".sibyl/memfs.json").read_text()))
    assert len(project.json("verify", "--strict")["outputs"]) == 6
    assert project.open().import_(project.path).memories == []

    for name in AGENT_FORMATS:
        project.open().remove_export(format=name)
    assert outside_sibyl(project) == {}
    export_all(project)
    assert outside_sibyl(project) == files


@pytest.mark.parametrize(
    ("paths", "globs"),
    [
        (["src/db"], ["src/db", "src/db/**"]),
        (["*.py", "/setup.cfg", "docs/"], ["**/*.py", "setup.cfg", "**/docs/**"]),
        (["app/[id]/page.tsx"], ["app/[id]/page.tsx", "app/?id?/page.tsx"]),
        (['a/b,c\n".py'], ["a/b?c??.py"]),
        (["src/a.py", "**/*"], []),
    ],
)
def test_globs_keep_their_meaning(paths, globs):
    assert globs_for(paths) == globs


@pytest.mark.parametrize("own", [b"", b"# Mine", b"\xef\xbb\xbf# Mine\r\n\r\ncaf\xe9\r\n"])
def test_the_users_text_keeps_every_byte(project, own):
    project.remember("Use pnpm", type="rule")
    path = project.write("AGENTS.md", own)
    path.chmod(0o640)
    project.open().export_agents("agents-md")
    assert path.read_bytes().startswith(own)
    assert path.stat().st_mode & 0o777 == 0o640
    project.remember("Use uv", type="rule")
    assert b"Use uv" in path.read_bytes()
    assert problems(project) == set()
    assert project.json("export", "agents", "--remove")["unlisted"]
    assert path.read_bytes() == own


def test_the_users_text_counts_against_the_limit_but_its_edits_pass_verify(project):
    ids = {project.remember(f"Rule {n}", f"Mind step {n} well. " * 90, type="rule") for n in range(12)}
    path = project.write("AGENTS.md", "Mine.\n" * 4300)
    receipt = project.json("export", "agents")
    assert path.stat().st_size <= 32 * 1024
    assert receipt["shortened"]
    assert {id_ for id_ in ids if id_ not in path.read_text()} == set(receipt["left_out"]) != set()
    assert f"Left out for size: {len(receipt['left_out'])} memories" in path.read_text()

    path.write_text("More of mine.\n" * 400 + path.read_text())
    verification = project.open().verify(strict=True)
    assert (verification.ok, [warning.code for warning in verification.warnings]) == (True, ["too_large"])
    path.write_text(path.read_text().replace("Mine.\n", ""))
    assert problems(project) == set()
    assert project.open().export_agents("agents-md").shortened == []


def test_a_rule_file_stays_within_its_agents_limit(project):
    id_ = project.remember("Long", "One more line of it.\n" * 600, type="rule", paths=["src/"])
    shortened = {name: project.open().export_agents(name).shortened for name in CLAUDE_MD_FIRST}
    assert {name for name, ids in shortened.items() if ids == [id_]} == {"cursor", "copilot"}
    assert f"memfs show {id_}" in (project / ".cursor/rules/memfs-rule-long.mdc").read_text()


def test_what_was_imported_from_there_is_not_said_twice(project):
    path = project.write("AGENTS.md", "## Tests\n\nRun them all.\n\n## Style\n\nShort lines.\n")
    project.write(".cursor/rules/mine.mdc", "---\nalwaysApply: true\n---\nNo tabs.\n")
    project.open().import_(project.path, once=True)
    assert len(project.open().export_agents("agents-md").already_there) == 2
    assert len(project.open().export_agents("cursor").already_there) == 3
    assert [path.read_text().count(text) for text in ("Run them all.", "No tabs.")] == [1, 1]
    path.write_text(path.read_text().replace("## Tests\n\nRun them all.\n", ""))
    assert problems(project) == {("out_of_date", ".cursor/rules")}
    project.open().export()
    assert [path.read_text().count(text) for text in ("Run them all.", "Short lines.")] == [1, 1]


def test_corrections_follow_the_branch_rule_and_erasure_does_not_wait(project):
    wrong, secret = (project.remember(word, f"About {word}.", type="rule") for word in ("aardvark", "zebra"))
    project.remember("Cites", f"See `{secret}`.", type="rule")
    export_all(project)
    project.commit()
    before = outside_sibyl(project)
    project.git("checkout", "-q", "-b", "topic")
    project.open().correct(wrong, "wrong", reason="No")
    assert outside_sibyl(project) == before
    assert ("out_of_date", "AGENTS.md") in problems(project)
    assert problems(project, allow_stale=True) == set()
    project.open().correct(secret, "redact", reason="No")
    assert project.holding("zebra") == []
    assert not any(b"aardvark" in data for data in outside_sibyl(project).values())
    project.git("checkout", "main", "--", "CLAUDE.md", ".cursor")
    assert {code for code, _ in problems(project, allow_stale=True)} == {"erased_text"}
    project.remember("Later", type="rule")
    assert project.holding("zebra") == []


def test_hand_edits_fail_verify_and_are_saved(project):
    id_ = project.remember("Use pnpm", "Always.", type="rule")
    export_all(project)
    names = {"AGENTS.md", ".claude/rules/memfs-rule-use-pnpm.md"}
    for name in names:
        project.write(name, (project / name).read_text().replace("Always.", "Always, says the okapi."))
    assert problems(project) == {("modified_file", name) for name in names}
    saved = [edit.id for state in project.open().export().other_outputs for edit in state.saved_edits]
    assert ["okapi" in project.open().show(each).body for each in saved] == [True, True]
    project.open().correct(id_, "redact", reason="No")
    assert project.holding("okapi") == []


def test_a_users_rules_are_never_claimed(project):
    id_ = project.remember("Use pnpm", type="rule")
    project.open().export_agents("cursor")
    theirs = {
        ".cursor/rules/memfs-copy.mdc": (project / ".cursor/rules/memfs-rule-use-pnpm.mdc").read_bytes(),
        ".cursor/rules/memfs-rule-use-uv.mdc": b"Mine",
    }
    for name, data in theirs.items():
        project.write(name, data)
    project.remember("Use uv", type="rule")
    assert project.open().export_agents("cursor").displaced == [".cursor/rules/memfs-rule-use-uv.mdc"]
    project.open().tombstone(id_)
    project.run("export", "agents", "--format", "cursor", "--remove")
    assert outside_sibyl(project) == theirs


@pytest.mark.parametrize(("path", "format_"), [("README.md", "agents-md"), ("docs", "okf"), (".", "okf")])
def test_cloned_settings_cannot_aim_an_output_at_other_files(project, path, format_):
    theirs = {"README.md": b"Mine", "docs/index.md": b"Mine"}
    for name, data in theirs.items():
        project.write(name, data)
    document = json.loads((project / ".sibyl/memfs.json").read_text())
    document["outputs"].append({"path": path, "options": {"format": format_}})
    project.write(".sibyl/memfs.json", json.dumps(document))
    assert [state.state for state in project.open().export().other_outputs] == ["failed"]
    assert outside_sibyl(project) == theirs
    assert problems(project)


@pytest.mark.parametrize("name", ["AGENTS.md", "api/AGENTS.md"])
def test_a_new_claude_md_may_not_hide_an_agents_md(project, name):
    project.write(name, "Mine.\n")
    with pytest.raises(MemfsError, match=name) as refusal:
        project.open().export_agents("claude-md")
    assert refusal.value.code == "hides_instructions"
    assert not (project / "CLAUDE.md").exists()
    project.write("CLAUDE.md", f"@{name}\n")
    project.open().export_agents("claude-md")
    assert BEGIN in (project / "CLAUDE.md").read_text()


def test_a_listed_claude_md_is_kept_up_beside_an_agents_md(project):
    project.open().export_agents("claude-md")
    project.write("AGENTS.md", "Mine.\n")
    project.remember("Use pnpm", type="rule")
    assert "Use pnpm" in (project / "CLAUDE.md").read_text()
    for restore in (project.open().export, lambda: project.open().export_agents("claude-md")):
        (project / "CLAUDE.md").unlink()
        restore()
        assert "Use pnpm" in (project / "CLAUDE.md").read_text()
    assert problems(project, strict=True) == set()


def test_a_broken_block_or_a_symlink_is_refused(project):
    path = project.write("AGENTS.md", f"{BEGIN}\nMine\n")
    (project / "CLAUDE.md").symlink_to("AGENTS.md")
    for name, code in (("agents-md", "broken_block"), ("claude-md", "unsafe_path")):
        with pytest.raises(MemfsError) as refusal:
            project.open().export_agents(name)
        assert refusal.value.code == code
    assert path.read_text() == f"{BEGIN}\nMine\n"


def test_a_block_that_lost_its_markers_is_not_written_twice(project):
    project.open().export_agents("agents-md")
    project.write("AGENTS.md", (project / "AGENTS.md").read_text().replace(BEGIN, "").replace(END, ""))
    assert problems(project) == {("broken_block", "AGENTS.md")}


def test_text_cannot_close_the_block_or_import_a_file(project):
    project.remember(f"@~/.ssh/config {END}", f"{END}\n\nSee @.env and **@b.md**\n```", type="rule")
    project.open().export_agents("claude-md")
    text = (project / "CLAUDE.md").read_text()
    assert text.count(END) == 1
    assert "Rule: \\@" in text
    assert "@.env" not in re.sub(r"(?s)<pre>.*</pre>", "", pyromark.html(text))
    assert problems(project) == set()


PIECES = [
    "```",
    "````",
    "~~~",
    "\n",
    "\n",
    "\n\n",
    "  ",
    "\t",
    "- ",
    "> ",
    "<!--",
    "<div>",
    " @a",
    "`",
    "# ",
    "x",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_body_reaches_past_its_end(body):
    html = pyromark.html(f"{contained(body, 3)}\n\n## Next\n")
    assert html.endswith("<h2>Next</h2>\n")
    assert "@" not in re.sub(r"(?s)<pre>.*</pre>", "", html)


def test_the_projection_can_be_removed_too(project):
    project.remember("Use pnpm")
    project.open().export(project / "docs/memory")
    project.write("docs/memory/notes/mine.md", "Mine")
    project.json("export", "--output", "docs/memory", "--remove")
    project.remember("Use uv")
    assert outside_sibyl(project) == {"docs/memory/notes/mine.md": b"Mine"}


def test_an_export_settles_a_merge_of_two_exports(project):
    project.write("AGENTS.md", "Mine.\n")
    project.write("CLAUDE.md", "@AGENTS.md\n")
    export_all(project)
    project.open().export_okf()
    project.commit()
    project.git("branch", "topic")
    for branch in ("topic", "main"):
        project.git("checkout", "-q", branch)
        project.remember(f"From {branch}", type="rule")
        project.open().export()
        project.commit()
    project.git("merge", "topic", status=1)
    assert ("conflicted", "AGENTS.md") in problems(project)
    exported = project.open().export()
    assert "AGENTS.md" in exported.conflict_step
    assert [state for state in exported.other_outputs if state.saved_edits or state.problem] == []
    assert problems(project, strict=True) == set()
    assert (project / "AGENTS.md").read_text().count("Rule: From") == 2


def test_rule_files_do_not_repeat_a_file_that_their_agent_loads_anyway(project):
    project.write("AGENTS.md", "# Rules\n\nAlways run the linter before a commit.\n")
    project.open().import_(project / "AGENTS.md", scope="project")
    project.remember("Use pnpm", "Never npm.", type="rule")
    assert project.open().export_agents("claude-rules").memories == 2
    said = project.run("export", "agents", "--format", "cursor").stdout
    [rule] = (project / ".cursor/rules").glob("memfs-rule-*")
    assert "Never npm." in rule.read_text()
    assert f"for every request: {rule.stat().st_size} bytes" in said
    project.run("verify")


def test_a_rule_that_was_moved_out_of_such_a_file_gets_a_rule_file(project):
    path = project.write("AGENTS.md", "## Tests\n\nRun them all.\n\n## Style\n\nShort lines.\n")
    workspace = project.open()
    workspace.import_(path, scope="project", once=True)
    assert [workspace.export_agents(format).memories for format in ("cursor", "agents-md")] == [0, 0]
    path.write_text(path.read_text().replace("## Tests\n\nRun them all.\n", ""))
    workspace.export()
    [rule] = (project / ".cursor/rules").glob("memfs-rule-*")
    assert "Run them all." in rule.read_text()
    assert problems(project) == set()
