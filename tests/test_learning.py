"""What a newcomer meets first: the tutorial, the demo, and how to install."""

import re

import pytest

from tests.support import AGENT, ROOT, Checkout

STEP = re.compile(r"(?s)```sh\n(.*?)```\n(?:\n(`{3,})text\n(.*?)^\2\n)?", re.MULTILINE)
# Ids, the ends of ids in the names of notes, digests and today's date.
VARYING = re.compile(
    r"(?<=[a-z]_)[0-9a-z]{12}\b|(?<=key-)[0-9a-z]{6}(?=\.md)|\b[0-9a-f]{12,}\b|\d{4}-\d\d-\d\d"
)
BREAK = "-- next step --"


def pattern_of(shown):
    lines = VARYING.sub("*", shown).splitlines()
    return "".join(r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) + "\n" for line in lines)


def run_tutorial(folder):
    """Type its commands into one shell, as a reader would. Gives each step with what it printed."""
    steps = STEP.findall((ROOT / "docs/tutorial.md").read_text())
    reader = Checkout(folder)
    reader.env = {name: value for name, value in reader.env.items() if not re.match("MEMFS_|GIT_[AC]", name)}
    script = f"echo '{BREAK}'\n".join(commands for commands, _, _ in steps)
    printed = reader.execute("bash", "-ec", f"exec 2>&1\n{script}").stdout.split(f"{BREAK}\n")
    return [(commands, shown, output) for (commands, _, shown), output in zip(steps, printed, strict=True)]


def test_the_tutorial_prints_what_it_shows(tmp_path):
    steps = run_tutorial(tmp_path)
    assert len(steps) == (ROOT / "docs/tutorial.md").read_text().count("```sh")
    for commands, shown, output in steps:
        assert re.fullmatch(pattern_of(shown), VARYING.sub("*", output)), f"{commands}\n{output}"
    assert [path.name for path in tmp_path.iterdir()] == ["memfs-tutorial"]


def test_the_demo_tells_its_story_even_when_an_agent_runs_it(tmp_path):
    told = Checkout(tmp_path).execute("sh", ROOT / "scripts/demo.sh", env={"MEMFS_ACTOR": AGENT}).stdout
    _, adopting, giving, changing, checking = re.split(r"(?m)^\d\. .*", told)
    assert "Exported 4 notes" in adopting
    assert re.findall(r"\*\*(.*)\*\*|\((nothing)\)", giving) == [
        ("Tracking numbers are reused", ""),
        ("", "nothing"),
    ]
    assert "May be out of date: `MATCH_DAYS` has changed" in changing
    failing, passing = checking.split("Verification found 1 problem")
    assert "may now be false" in failing
    assert "after a year" in passing and "May be out of date" not in passing
    assert max(map(len, told.splitlines())) <= 100


def installs_by_name(text):
    """Find where an installer is given the package's name, or its command's, with no place to get it from."""
    installer = (
        r"(?:pip3?|pipx|uv(?: tool| pip)?|poetry|pdm|conda|brew) (?:install|add|run|inject|upgrade)|uvx"
    )
    name = r"""(?:agent[-_])?memfs(?![\w/.-])(?!(?:\[[^\]]*\])? ?@)"""
    return re.findall(rf"""(?:{installer})(?: +-[\w-]+)* +\\?["']?{name}""", text)


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("pip install " + "agent-memfs", True),
        ("uv tool install --force " + "'agent-memfs[mcp]'", True),
        ("uvx " + "memfs", True),
        ('pipx install "agent-memfs[mcp] @ git+URL"', False),
        ("pip install '.[mcp]'", False),
    ],
)
def test_an_install_by_name_is_recognised(text, found):
    assert bool(installs_by_name(text)) == found


def test_nothing_says_to_install_by_name_alone():
    """memfs is on no index, so that name would bring nothing, or someone else's package."""
    folders = ("docs", "memfs", "cli", "scripts", "schemas", ".ci")
    files = [*ROOT.iterdir(), *(path for folder in folders for path in (ROOT / folder).rglob("*"))]
    texts = {path: path.read_bytes().decode(errors="replace") for path in files if path.is_file()}
    assert ROOT / "action.yml" in texts
    assert {path.name: found for path, text in texts.items() if (found := installs_by_name(text))} == {}
