"""What one trial needs, made off the clock when its command line first names it."""

from contextlib import ExitStack
from functools import cached_property
from itertools import count
from pathlib import Path

import memfs
from memfs import bridge
from tests.bench import corpus
from tests.bench.groups.bridge import write_entries
from tests.bench.processes import run

# Past the notes that any project holds, since the same text twice is one memory.
_numbers = count(2_000_000)
# The project has this many files from `evidence.scale`, and notes that name them.
CODE_FILES = 200
CODE_FILE = "src/p7/m7.py"


class Given(ExitStack):
    """On leaving, it takes away whatever would change the work of later trials."""

    def __init__(self, bench, workspace):
        super().__init__()
        self.bench, self.workspace = bench, workspace
        self.note = corpus.note(next(_numbers))
        self.title, self.body, self.key = self.note.title, self.note.body, f"key{self.note.number}"
        self.query = corpus.note(self.note.number % 100).title

    def _another(self, workspace, scope, body=None):
        note = corpus.note(next(_numbers))
        return workspace.remember(note.title, body or note.body, scope=scope).id

    @cached_property
    def folder(self):
        return self.bench.fresh_folder()

    @cached_property
    def memory(self):
        return self._another(self.workspace, "project")

    @cached_property
    def naming(self):
        """A body that names code."""
        return f"`LIMIT_7` is 10, since `handle_7_3` in `{CODE_FILE}` is slow for {self.key}."

    @cached_property
    def about_code(self):
        return self._another(self.workspace, "project", self.naming)

    @cached_property
    def code(self):
        """A file that a memory names."""
        self.workspace.show(self.about_code)
        return f"{self.workspace.root}/{CODE_FILE}"

    @cached_property
    def broken(self):
        """That file, edited so that the memory is false."""
        return self._rewritten(self.code, lambda text: text.replace("LIMIT_7 = 10", "LIMIT_7 = 20"))

    @cached_property
    def base(self):
        """A commit since which the code has changed, though in no way that a memory minds."""
        self._rewritten(self.code, lambda text: f"{text}\n# {self.key}\n")
        return "HEAD"

    @cached_property
    def edited(self):
        """A word that only a followed file has, since a moment ago."""
        self._rewritten(f"{self.workspace.root}/notes/0.md", lambda text: f"{text}\n{self.key}\n")
        return self.key

    def _rewritten(self, path, change):
        text = Path(path).read_text()
        Path(path).write_text(change(text))
        # The next trial should not pay for noticing that it was put back.
        self.callback(self.workspace.list, limit=1)
        self.callback(Path(path).write_text, text)
        return path

    @cached_property
    def followed(self):
        folder = Path(self.workspace.root, self.key)
        folder.mkdir()
        (folder / "note.md").write_text(self.note.markdown())
        self.workspace.import_(folder, scope="project")
        self.callback(self.workspace.list, limit=1)
        return folder

    @cached_property
    def private(self):
        return self._another(self.workspace, "private")

    @cached_property
    def proposal(self):
        return self._another(memfs.open(self.workspace.root, actor="agent:bench"), "project")

    @cached_property
    def proposals(self):
        return self.proposal and "--all"

    @cached_property
    def approved(self):
        self.workspace.approve(self.proposal)
        return self.proposal

    @cached_property
    def task(self):
        return self.workspace.task_add(self.key).id

    @cached_property
    def decision(self):
        return f"We decided to use the {self.title.lower()} because the {self.key} is too slow."

    @cached_property
    def candidates(self):
        self.workspace.reflect(self.decision, persist=True)
        return "--apply"

    @cached_property
    def notes(self):
        (self.folder / "note.md").write_text(self.note.markdown())
        return self.folder

    @cached_property
    def imported(self):
        return self.workspace.import_(self.notes).import_id

    @cached_property
    def space(self):
        self.workspace.space_create(self.key, types=["rule"])
        self.workspace.space_grant(self.key, f"agent:{self.key}")
        return self.key

    @cached_property
    def remote(self):
        run("git", "init", "--quiet", "--bare", self.folder)
        self.callback(self._unmount)
        return str(self.folder)

    @cached_property
    def mounted(self):
        self.workspace.mount_add("team", self.key, self.remote)
        self._another(self.workspace, "team")
        return self.key

    def _unmount(self):
        if self.workspace.mount_list():
            self.workspace.mount_remove("team", self.key, force=True)

    @cached_property
    def relinked(self):
        self.callback(self.workspace.project_link, Path(self.workspace.project_show().private_store).name)
        return ""

    @cached_property
    def agent(self):
        self.callback(self.workspace.setup, ["claude"], remove=True)
        return "claude"

    @cached_property
    def git(self):
        self.callback(self.workspace.setup_git, remove=True)
        return "git"

    @cached_property
    def rules(self):
        self.callback(self.workspace.remove_export, format="cursor")
        return "cursor"

    @cached_property
    def episode(self):
        self.workspace.history_refresh()
        return self.workspace.history_list(limit=1).episodes[0].episode_id

    @cached_property
    def history(self):
        self.workspace.history_refresh()
        return ""

    @cached_property
    def gateway(self):
        bridge.init_gateway(self.folder / "gateway.git")
        return str(self.folder / "gateway.git")

    @cached_property
    def bridge(self):
        run("git", "clone", "--quiet", self.gateway, self.folder / "bridge")
        bridge.bind(self.gateway, repo=self.folder / "bridge")
        return self.folder / "bridge"

    @cached_property
    def entries(self):
        return write_entries(self.bench.fresh_folder(), 10)

    @cached_property
    def carrying(self):
        return {"repo": self.bridge, "role": "executor", "write_set": self.bridge / "write-set.json"}

    @cached_property
    def carried(self):
        bridge.carry(self.entries, **self.carrying)
        return self.bridge

    @cached_property
    def committed(self):
        bridge.commit(repo=self.carried)
        return self.bridge

    @cached_property
    def signer(self):
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.folder / "key")
        return self.folder / "key"

    @cached_property
    def trusted(self):
        self.callback(bridge.trust, f"{self.signer}.pub", remove=True)
        return f"{self.signer}.pub"
