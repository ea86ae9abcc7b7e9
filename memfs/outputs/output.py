"""An output folder: where it is, which options it has, and what is in it."""

import os
from shlex import quote
from typing import NamedTuple

from memfs.errors import MemfsError
from memfs.outputs.formats import AGENT_FORMATS, FORMATS, HTML, MEMORY, OKF
from memfs.outputs.manifest import MANIFEST, Manifest, read_manifest
from memfs.outputs.note import NOTES
from memfs.outputs.options import MAIN_OUTPUT, Options, read_options
from memfs.store.settings import Settings, bad_settings
from memfs.system.files import TEMPORARY, entries, inside, locate, path_as_text, read_if_present, relative_to

STALE = "STALE.md"
# Beside the projection without being part of it.
_NOT_CONTENT = {MANIFEST, STALE, TEMPORARY, ".gitattributes", ".gitignore", ".ignore", ".DS_Store"}


class Output(NamedTuple):
    folder: str
    # From the project's root if it is inside the project; otherwise absolute, and a one-off copy.
    name: str
    format: str = MEMORY
    # A bundle of the private store, which the project's settings never list.
    private: bool = False

    @property
    def has_manifest(self) -> bool:
        """Whether it has a manifest and a STALE.md. Among rule files, an agent would load either."""
        return self.format == MEMORY

    @property
    def in_project(self) -> bool:
        return not os.path.isabs(self.name)

    @property
    def in_sibyl(self) -> bool:
        """Whether it is in the folder that holds nothing but what memfs manages."""
        return self.name.startswith(".sibyl/")

    @property
    def is_root(self) -> bool:
        return os.path.normpath(self.name) == "."

    def shown(self, path: str) -> str:
        below = "." if FORMATS[self.format].is_block else path
        return path_as_text(os.path.normpath(f"{self.name}/{below}"))

    def export_command(self) -> str:
        if self.format in AGENT_FORMATS:
            return f"memfs export agents --format {self.format}"
        words = ["memfs export" if self.format == MEMORY else f"memfs export {self.format}"]
        if self.private:
            words.append("--scope private")
        if self.name != FORMATS[self.format].place:
            words.append(f"--output {quote(self.shown('.'))}")
        return " ".join(words)

    def manifest(self) -> Manifest | None:
        """Read the manifest, if there is one. Raises ValueError if the file is something else."""
        data = read_if_present(inside(self.folder, MANIFEST))
        return None if data is None else read_manifest(data)

    def listing(self) -> dict[str, os.DirEntry[str]]:
        """The entries of a projection's folder and of its notes, by path."""
        inside(os.path.dirname(self.folder), f"{os.path.basename(self.folder)}/{NOTES}")
        found = {entry.name: entry for entry in entries(self.folder) if entry.name not in _NOT_CONTENT}
        if found.pop(NOTES, None):
            found |= {f"{NOTES}/{entry.name}": entry for entry in entries(f"{self.folder}/{NOTES}")}
        return found


def listed_output(root: str, name: str, format: str = MEMORY) -> Output:
    """Locate an output that the settings name, and refuse an unsafe place: settings may name anything."""
    parts = os.path.normpath(name).casefold().split("/")
    kept_by_memfs = parts[0] == ".sibyl" and parts[1:2] in ([], ["store"], ["cache"])
    if ".git" in parts or kept_by_memfs:
        hint = "Choose another folder, in `--output` or under `outputs` in .sibyl/memfs.json."
        raise MemfsError(
            "unsafe_path", f"'{name}' cannot be an output: git or memfs keeps its data there.", hint
        )
    if format in AGENT_FORMATS and name != FORMATS[format].place:
        raise bad_settings(
            f"the output '{name}' has the format {format}, which goes in {FORMATS[format].place}"
        )
    place = "/".join(parts)
    for_agents = any(f"{place}/".startswith(f"{form.place.casefold()}/") for form in AGENT_FORMATS.values())
    is_shared = for_agents or place == "." or f"{place}/".startswith(f"{MAIN_OUTPUT}/")
    if format in (OKF, HTML) and is_shared:
        what = "bundle" if format == OKF else "site"
        message = (
            f"'{name}' cannot hold a {what}, which needs a folder of its own that no agent takes for rules."
        )
        raise MemfsError("unsafe_path", message, "Choose another folder.")
    path = inside(root, name)
    return Output(root if FORMATS[format].is_block else path, name, format)


def listed(root: str, settings: Settings, name: str) -> tuple[Output, Options]:
    options = listed_options(settings, name)
    return listed_output(root, name, options.format), options


def typed_output(root: str, typed: str | os.PathLike[str] | None, format: str = MEMORY) -> Output:
    if typed is None:
        return listed_output(root, FORMATS[format].place, format)
    folder = locate(root, typed)
    name = relative_to(root, folder)
    return Output(folder, folder, format) if name is None else listed_output(root, name, format)


def require_format(settings: Settings, output: Output) -> None:
    """Refuse a place that is listed as an output of another format."""
    if output.name in settings.outputs:
        other = output._replace(format=listed_options(settings, output.name).format, private=False)
        if other != output:
            message = f"'{output.shown('.')}' is already an output, in the format {other.format}."
            hint = f"Choose another place, or run `{other.export_command()} --remove` first."
            raise MemfsError("output_taken", message, hint)


def listed_options(settings: Settings, name: str) -> Options:
    """An output's options from the settings, or the defaults if it is not listed."""
    try:
        return read_options(settings.outputs.get(name, {}))
    except ValueError as error:
        raise bad_settings(f"in the output '{name}', {error}") from None


def saved_options(settings: Settings, output: Output) -> Options:
    """The output's own options or, for a new one, the main output's."""
    if output.name in settings.outputs:
        return listed_options(settings, output.name)
    try:
        manifest = output.manifest()
    except ValueError:
        manifest = None
    return (manifest and manifest.options) or listed_options(settings, MAIN_OUTPUT)
