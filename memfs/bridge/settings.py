"""The gateway and the signers, kept in the user's own settings, which no repository can change."""

import os
import re
from typing import NamedTuple

from memfs.bridge.layout import absolute, bridge_root
from memfs.errors import usage_error
from memfs.model.encoding import text_at, texts_at
from memfs.store.home import data_home
from memfs.store.user_settings import bad_user_settings, read_section, set_entry
from memfs.system.files import StrPath, path_as_text
from memfs.system.git import without_login

_SECTION = "bridge"
_GATEWAY = "gateway"
_SIGNERS = "signers"
# As git sees it: a colon before any slash makes a URL or `host:path`.
_REMOTE = re.compile(r"[^/]+:")


class Bound(NamedTuple):
    # The gateway now in force, less any password; None if there is none.
    gateway: str | None


def bind(url: StrPath | None = None, *, repo: StrPath | None = None, remove: bool = False) -> Bound:
    """Set the gateway of every bridge or, with `repo`, of that one. With no `url`, only report it."""
    if remove and url is not None:
        raise usage_error("--remove takes no URL.", "Give one of them.")
    root = None if repo is None else absolute(repo, "the bridge") if remove else bridge_root(repo)
    if remove or url is not None:
        set_entry(data_home(), _SECTION, _key(root), None if url is None else _address(os.fspath(url)))
    gateway = bound_gateway(root)
    return Bound(gateway and without_login(gateway))


def bound_gateway(root: str | None) -> str | None:
    section = read_section(data_home(), _SECTION)
    try:
        return text_at(section, _key(root)) or text_at(section, _GATEWAY) or None
    except ValueError as error:
        raise bad_user_settings(data_home(), error) from None


def signers() -> list[str]:
    try:
        return texts_at(read_section(data_home(), _SECTION), _SIGNERS)
    except ValueError as error:
        raise bad_user_settings(data_home(), error) from None


def set_signers(keys: list[str]) -> None:
    set_entry(data_home(), _SECTION, _SIGNERS, keys or None)


def _key(root: str | None) -> str:
    return f"{_GATEWAY} for {path_as_text(root)}" if root else _GATEWAY


def _address(url: str) -> str:
    if not url.strip() or url.startswith("-") or not url.isprintable():
        raise usage_error("That is not the address of a git remote.", "Give a URL, host:path or a folder.")
    return url if _REMOTE.match(url) else absolute(url, "the gateway")
