"""Real projects in scratch folders, driven through the installed command, git and the library."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator

import memfs

ROOT = Path(__file__).resolve().parent.parent
MEMFS = str(Path(sys.executable).with_name("memfs"))
HUMAN = "human:tester"
AGENT = "agent:tester"


def isolated_environment(home):
    """All that a test process may know of the machine: no real home, git settings or agent marks."""
    return {
        "PATH": f"{Path(MEMFS).parent}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(home),
        "MEMFS_HOME": str(home / "memfs"),
        "MEMFS_ACTOR": HUMAN,
        "LC_ALL": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_EDITOR": "true",
        # The suite waits for the disk often enough without git doing so too.
        "GIT_TEST_FSYNC": "0",
        "GIT_AUTHOR_NAME": "Tester",
        "GIT_AUTHOR_EMAIL": "tester@example.com",
        "GIT_COMMITTER_NAME": "Tester",
        "GIT_COMMITTER_EMAIL": "tester@example.com",
    }


def download_settings():
    """The variables by which this machine reaches a model hub."""
    wanted = ("HF_HUB_", "HF_ENDPOINT", "SSL_CERT_", "HTTPS_PROXY", "NO_PROXY")
    return {name: value for name, value in os.environ.items() if name.upper().startswith(wanted)}


@cache
def schema(name):
    return Draft202012Validator(json.loads((ROOT / "schemas" / f"{name}.json").read_text()))


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.1)
    raise AssertionError("it never happened")


def tree(folder):
    """Every file below a folder, .git aside, with its bytes."""
    paths = (path for path in sorted(Path(folder).rglob("*")) if path.is_file())
    named = ((path.relative_to(folder), path) for path in paths)
    return {name.as_posix(): path.read_bytes() for name, path in named if ".git" not in name.parts}


class Checkout:
    def __init__(self, path, home=None):
        """With a `home` it is another user's checkout."""
        self.path = Path(path)
        self.path.mkdir(parents=True, exist_ok=True)
        self.env = isolated_environment(home) if home else dict(os.environ)
        self.home = Path(self.env["MEMFS_HOME"])

    def __truediv__(self, name):
        return self.path / name

    def execute(self, *command, stdin="", env=None, status=0):
        """`status` is the exit status to insist on, or None for any."""
        done = subprocess.run(
            [str(word) for word in command],
            cwd=self.path,
            env=self.env | (env or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert status in (None, done.returncode), f"{command}: {done.returncode}\n{done.stdout}{done.stderr}"
        return done

    def run(self, *arguments, **options):
        return self.execute(MEMFS, *arguments, **options)

    def json(self, *arguments, **options):
        """The command's --json output, which must fit its schema and name no host path of the project."""
        done = self.run("--json", *arguments, **options)
        document = json.loads(done.stdout)
        name = document["command"].replace(" ", "-")
        if (ROOT / "schemas/commands" / f"{name}.json").exists():
            schema(f"commands/{name}").validate(document)
        assert document["ok"] == (done.returncode == 0)
        assert f"{self.path}/" not in done.stdout
        return document

    def error(self, *arguments, status=1, **options):
        return self.json(*arguments, status=status, **options)["error"]

    def git(self, *arguments, **options):
        return self.execute("git", *arguments, **options).stdout.strip()

    def commit(self, message="Change"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def clone(self, path, *options, home=None):
        self.git("clone", "-q", *options, self.path, path)
        return Checkout(path, home)

    @contextmanager
    def as_user(self):
        ours = os.environ["MEMFS_HOME"]
        os.environ["MEMFS_HOME"] = str(self.home)
        try:
            yield
        finally:
            os.environ["MEMFS_HOME"] = ours

    def open(self, actor=HUMAN, **options):
        """The library, as this checkout's user."""
        with self.as_user():
            return memfs.open(self.path, actor=actor, **options)

    def remember(self, title, body="", scope="project", **options):
        return self.open().remember(title, body, scope=scope, **options).id

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def notes(self):
        return {name: data.decode() for name, data in tree(self / ".sibyl/memory/notes").items()}

    def digest(self):
        return json.loads((self / ".sibyl/memory/manifest.json").read_text())["content_digest"]

    def holding(self, word):
        """The files in the work tree and in MEMFS_HOME whose name or bytes hold the word."""
        files = tree(self.path) | tree(self.home)
        return [
            name for name, data in files.items() if word.lower().encode() in os.fsencode(name) + data.lower()
        ]


def new_project(path, *, git=True, home=None):
    checkout = Checkout(path, home)
    if git:
        checkout.git("init", "-q", "-b", "main")
    if home:
        checkout.run("init")
    else:
        memfs.init(path)
    return checkout


def cloud_key(letter="Q"):
    """Shaped like a credential, and built here so that the repository holds none."""
    return "AK" + "IA" + "ZX7RT5MN2KD4WB3" + letter


def union(target, *sources):
    """What git makes of a merge: every object of every side."""
    for source in sources:
        for name, data in tree(source / ".sibyl/store").items():
            if not (target / ".sibyl/store" / name).exists() or b'"erased": true' in data:
                target.write(f".sibyl/store/{name}", data)


def copy_of(checkout, path):
    """Another checkout of the same project, with no cache and no git."""
    shutil.copytree(checkout / ".sibyl", Path(path) / ".sibyl", ignore=shutil.ignore_patterns("cache"))
    return Checkout(path)
