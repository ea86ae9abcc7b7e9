"""Installs memfs and each peer into a virtual environment of its own, kept between runs."""

import os
import platform
import shutil
import sys
import tempfile
import tomllib
from contextlib import suppress
from pathlib import Path

from tests.bench.processes import Failure, progress, run

REPOSITORY = Path(__file__).parents[2]
BENCH_FOLDER = REPOSITORY / ".bench"


def pip(environment, *arguments):
    run(environment / "bin/python", "-I", "-m", "pip", "--disable-pip-version-check", "--quiet", *arguments)


def install_memfs():
    """Install a wheel of the tree as it is now: an editable install starts slower than what users get."""
    progress("Building and installing memfs")
    environment = BENCH_FOLDER / f"memfs-python{platform.python_version()}"
    if not (environment / "bin/pip").exists():
        run(sys.executable, "-m", "venv", "--clear", environment)
    with tempfile.TemporaryDirectory() as folder:
        run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, REPOSITORY)
        pip(environment, "uninstall", "--yes", "agent-memfs")
        pip(environment, "install", *Path(folder).glob("*.whl"))
    return environment


def other_memfs(wanted):
    """Find the executable that `wanted` names or, if it is a git ref, install that commit."""
    if Path(wanted).is_file():
        return Path(wanted).absolute()
    commit = run("git", "rev-parse", "--verify", "--end-of-options", f"{wanted}^{{commit}}", cwd=REPOSITORY)
    environment = BENCH_FOLDER / f"memfs-{commit[:12]}-python{platform.python_version()}"
    if not (environment / "bin/memfs").exists():
        progress(f"Installing memfs at {wanted}")
        run(sys.executable, "-m", "venv", "--clear", environment)
        with tempfile.TemporaryDirectory() as folder:
            run(
                "git",
                "archive",
                f"--output={folder}/memfs.tar.gz",
                "--prefix=memfs/",
                commit.strip(),
                cwd=REPOSITORY,
            )
            pip(environment, "install", f"{folder}/memfs.tar.gz")
    return environment / "bin/memfs"


def install_from_npm(name, *packages):
    """Return the folder of modules, or None, with the reason on stderr, if it cannot be installed."""
    folder = BENCH_FOLDER / name.replace(" ", "-")
    complete = folder / "installed"
    if not complete.exists():
        progress(f"Installing {name}")
        try:
            run(
                "npm",
                "install",
                "--ignore-scripts",
                "--no-audit",
                "--omit=optional",
                "--prefix",
                folder,
                *packages,
            )
        except Failure as failure:
            progress(f"{name} is not measured: {failure}")
            return None
        complete.touch()
    return folder / "node_modules"


def without_network():
    """A prefix for a command, where the system allows it."""
    prefix = ["unshare", "--net", "--map-root-user"]
    with suppress(Failure):
        run(*prefix, "true")
        return prefix
    return []


def install_extra(environment, name):
    extras = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    pip(environment, "install", *extras[name])


def install_peer(requirement, python_version, interpreter=None):
    """Return the peer's environment, or None, with the reason on stderr, if it cannot be installed."""
    environment = BENCH_FOLDER / requirement.replace("==", "-")
    complete = environment / "installed"
    if not (complete.exists() and (environment / "bin/python").exists()):
        progress(f"Installing {requirement}")
        try:
            run(interpreter or find_python(python_version), "-m", "venv", "--clear", environment)
            pip(environment, "install", requirement)
        except Failure as failure:
            progress(f"{requirement} is not measured: {failure}")
            return None
        complete.touch()
    return environment


def find_python(version):
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    candidates = [shutil.which(f"python{version}"), *sorted(pyenv.glob(f"versions/{version}.*/bin/python"))]
    for candidate in filter(None, candidates):
        # A pyenv shim is on PATH even for a version that is not selected, and then fails.
        with suppress(Failure):
            return run(candidate, "-c", "import sys; print(sys.executable)").strip()
    raise Failure(f"No Python {version} on PATH or in pyenv. Name one with --peer-python.")
