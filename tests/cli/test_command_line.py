import inspect
import re
import shlex
import sys

import pytest

from memfs import Workspace
from memfs_cli import catalog, help
from memfs_cli.parsing import parse
from tests.support import MEMFS


def described(text):
    """The commands that a help lists, each with a description."""
    assert max(map(len, text.splitlines())) <= 80
    return re.findall(r"(?m)^  ([a-z][a-z-]*(?: [a-z-]+)?)  +[A-Z]", text)


def test_the_help_describes_the_everyday_commands_and_leads_to_the_rest(project):
    overview = project.run("--help").stdout
    everyday = described(overview)
    assert 10 <= len(everyday) <= 18
    assert "`memfs help all`" in overview

    everything = project.run("help", "all").stdout
    assert project.run("--help", "--all").stdout == everything
    assert set(everyday) < set(described(everything))
    assert "`memfs bridge --help`" in everything
    bridge = described(project.run("bridge", "--help").stdout)
    listed = [command.name for command in catalog.listed_commands()]
    assert sorted([*described(everything), *bridge]) == sorted([*listed, "bridge"])


@pytest.mark.parametrize("word", catalog.names_in())
def test_the_help_of_a_first_word_names_the_commands_under_it(word):
    found, _ = catalog.find([word, "--help"])
    printed = help.family(found) if isinstance(found, list) else help.of_command(found)
    assert not printed.startswith("None")
    assert all(each.name in printed for each in catalog.commands_under(word, catalog.names_in()[word]))


@pytest.mark.parametrize("command", list(catalog.commands()), ids=lambda command: command.name)
def test_each_commands_help_has_an_example_that_parses(command):
    examples = re.findall(r"(?m)^  memfs (.*)", command.usage.partition("\nExample")[2].replace("\\\n", ""))
    assert examples
    for example in examples:
        found, rest = catalog.find(shlex.split(re.split(r" [|<>] ", example)[0]))
        assert parse(found, rest) is not None


@pytest.mark.parametrize(
    "command",
    [each for each in catalog.commands() if not hasattr(each.module, "run")],
    ids=lambda each: each.name,
)
def test_a_command_with_no_run_fits_the_function_that_it_calls(command):
    required = [word for option in command.options if option.required for word in (option.flag, "1")]
    arguments = parse(command, [*required, *re.findall(r"<[\w-]+>", command.pattern)])
    function = command.function(lambda: Workspace.__new__(Workspace))
    inspect.signature(function).bind(*arguments.positional(), **arguments.options())


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["exprot"], "Did you mean `memfs export`?"),
        (["delete", "x"], "Did you mean `memfs tombstone`?"),
        (["task", "ad"], "Did you mean `memfs task add`?"),
        (["export", "--note", "3"], "Did you mean --notes?"),
        (["site"], "Did you mean `memfs export html`?"),
        (["erase", "x"], "Did you mean `memfs correct ID --action redact`?"),
        (["export", "--html"], "Did you mean `memfs export html`?"),
        (["export", "site"], "Did you mean `memfs export html`?"),
        (["export", "HTM"], "Did you mean `memfs export html`?"),
        (["export", "html", "public"], "'public'.\nhint: Did you mean `--output public`?"),
        (["export", "html", "--open"], "hint: `memfs export html --help`"),
        (["search", "x", "-n", "2"], "hint: `memfs search --help`"),
        (["list", "--limt", "2"], "Did you mean --limit?"),
        (["list", "decision"], "Did you mean `--type decision`?"),
        (["status", "now"], "'now'.\nhint: For example"),
        (["remember", "x", "--private"], "Did you mean `--scope private`?"),
        (["remember", "x", "--project"], "Did you mean `--scope project`?"),
        (["remember", "Follow", "this", "rule"], "Put text with spaces in quotes"),
        (["correct", "x", "wrong"], "Did you mean `--action wrong`?"),
        (["correct", "x", "--wrong"], "Did you mean `--action wrong`?"),
        (["correct", "x", "--action", "erase"], "Use 'redact'"),
        (["list", "--limit", "many"], "--limit takes a whole number"),
        (["list", "--limit"], "--limit needs a value"),
        (["list", "--all=yes"], "--all takes no value"),
        (["list", "--scope", "a", "--scope", "b"], "--scope was given twice"),
        (["list", "--lim", "3"], "has no option --lim."),
        (["list", "-aj"], "has no option -aj"),
        (["list", "--scope", "--all"], "--scope needs a value"),
        (["list", "-l", "1", "--limit=2"], "--limit was given twice"),
        (["promote", "x", "--auto", "--confidence-threshold", "high"], "takes a number"),
        (["bridge", "recall", "--role", "scribe"], "Add --repo DIR --budget-bytes N."),
        (["show"], "needs <handle>"),
        (["remember", "Use", "pnpm", "always"], "Unexpected argument 'always'"),
    ],
)
def test_a_mistake_is_named(project, arguments, named):
    done = project.run(*arguments, status=2)
    assert named in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize(
    ("line", "name", "value"),
    [
        ("list", "--limit", 50),
        ("list -l5", "--limit", 5),
        ("list -l=5", "--limit", 5),
        ("list -a --all", "--all", True),
        ("list --tags 'a, b' --tag c", "--tags", ["a", "b", "c"]),
        ("search x --path a,b --path c", "--path", ["a,b", "c"]),
        ("search -5 '- item' -- --all", "<query>", ["-5", "- item", "--all"]),
        ("export --notes ALL", "--notes", "all"),
        ("promote x --confidence-threshold .5", "--confidence-threshold", 0.5),
        ("bridge carry --from a --repo b --role c --write-set d", "--scope", "bridge"),
        ("correct x --find=--yes", "--find", "--yes"),
        ("correct x --find --force", "--find", "--force"),
        ("correct x --find -a --yes", "--find", "-a"),
        ("correct x --find -- --yes", "--yes", True),
    ],
)
def test_a_value_has_its_options_type(line, name, value):
    assert parse(*catalog.find(shlex.split(line)))[name] == value


def test_an_actor_that_filters_does_not_act():
    lines = (["audit"], ["history", "list"], ["list"])
    actors = [parse(*catalog.find([*line, "--actor", "agent:a"])).actor for line in lines]
    assert actors == [None, None, "agent:a"]


def test_a_deleted_current_folder_is_named(project):
    script = "mkdir gone; cd gone; rmdir ../gone; memfs status; memfs init; memfs agent-hook recall"
    assert project.execute("sh", "-c", script).stderr.count("The current folder has been deleted.") == 2


def test_json_goes_before_or_after_the_command(project):
    assert project.run("-j", "task", "list").stdout == project.run("task", "list", "--json").stdout
    assert project.error("nonsense", status=2)["code"] == "usage"


def test_text_that_looks_like_an_option_is_text(project):
    project.run("remember", "--force is dangerous", "-5 degrees")
    project.run("remember", "--", "--json", "-x")
    assert {memory.title for memory in project.open().list()} == {"--force is dangerous", "--json"}


def test_control_characters_never_reach_the_terminal_raw(project):
    id_ = project.remember("Red\x1b[31m", "bell\x07 \x9b2J \u202eflipped", tags=["\x1b]0;x"])
    for arguments in (["show", id_], ["show", id_, "-j"], ["list"], ["inspect", id_], ["show", "\x1b[2J"]):
        done = project.run(*arguments, status=None)
        assert not set(done.stdout + done.stderr) & set("\x1b\x07\x9b\u202e")
    assert project.json("show", id_)["body"] == "bell\x07 \x9b2J \u202eflipped"


def test_a_closed_pipe_ends_quietly(project):
    project.remember("Long", "line\n" * 100_000, scope="private")
    assert project.execute("sh", "-c", f"{MEMFS} show long | head -1").stderr == ""


def test_an_everyday_command_loads_no_heavy_library(project):
    project.remember("Title")
    # The first reads fill the cache and its index.
    project.run("context", "title")
    project.run("session")
    for command in (
        ["show", "title", "-j"],
        ["context", "title"],
        ["precheck", "a.py"],
        ["session"],
        ["remember", "Another", "text"],
    ):
        loaded = project.run(*command, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        assert "sqlite3" in loaded
        assert ("orjson" in loaded) == (command[0] == "remember")
        assert not re.search(r"\| +(yaml|tqdm|watchfiles|wcmatch|anyascii|pyromark|mcp)$", loaded, re.M)


def test_windows_is_told_in_one_line_to_use_wsl(repo):
    program = "import sys; sys.platform = 'win32'; sys.modules['fcntl'] = None; import memfs_cli.main"
    done = repo.execute(sys.executable, "-c", program, status=1)
    assert done.stderr == "error: memfs does not run on Windows itself. Run it in WSL.\n"
