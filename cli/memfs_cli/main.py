"""From arguments to exit status: find the command, run it, print what it returns."""

import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from types import ModuleType
from typing import NoReturn

# A command is over before a collection could pay for itself. Those that stay running turn it back on.
gc.disable()
# Ctrl-C is quiet while the rest loads, too.
sys.excepthook = lambda kind, *rest: None if kind is KeyboardInterrupt else sys.__excepthook__(kind, *rest)

# Checked before the imports below, which need fcntl.
if sys.platform == "win32":
    sys.exit("error: memfs does not run on Windows itself. Run it in WSL.")

import memfs  # noqa: E402
from memfs.system.failures import translate_os_errors  # noqa: E402
from memfs_cli import catalog, compat, terminal  # noqa: E402
from memfs_cli.parsing import parse  # noqa: E402

# Any other error exits with 1.
EXIT_STATUS = {"usage": 2, **compat.EXIT_STATUS}
_ALL_COMMANDS = ({"help", "all"}, {"help", "--all"}, {"--help", "--all"})
_INTERRUPTED, _BROKEN_PIPE = 130, 141
_FOLDER_GONE = memfs.MemfsError(
    "io_error", "The current folder has been deleted.", "Change to one that exists, then try again."
)


def run() -> NoReturn:
    # Python leaves a stream that was closed before the start as None.
    sys.stdin, sys.stdout, sys.stderr = (
        stream or open(os.devnull, "r+")  # noqa: SIM115
        for stream in (sys.stdin, sys.stdout, sys.stderr)
    )
    # numpy would start a thread for each core, which costs more than a search's arithmetic.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        status = main(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        status = _BROKEN_PIPE
    except OSError as error:
        status = 1
        with suppress(OSError):
            terminal.print_stderr(f"error: The output cannot be written: {error.strerror}.")
    # All that matters is on disk by now, and tearing the interpreter down takes a tenth of a short command.
    os._exit(status)


def main(argv: Sequence[str]) -> int:
    options = argv[: argv.index("--")] if "--" in argv else argv
    as_json = "--json" in options or "-j" in options
    name = next((word for word in argv if not word.startswith("-")), "")
    result = error = None
    try:
        if options[:1] in (["--version"], ["-V"]):
            return _print(f"memfs {memfs.__version__}")
        if set(argv) in _ALL_COMMANDS:
            return _print(_help().everything())
        command, rest = catalog.find(argv)
        if isinstance(command, list):
            return _print(_help().family(command) if command else _help().OVERVIEW)
        name = compat.json_name(command.name)
        arguments = parse(command, rest)
        if arguments is None:
            return _print(_help().of_command(command))
        as_json = arguments.json
        with translate_os_errors(_current_folder()):
            result = command.run(arguments)
        error = result.failure() if hasattr(result, "failure") else None
        if result is not None and not as_json:
            terminal.print_lines(command.declared("show")(result))
            # Only a command that has read notes can have found an edit in one.
            if "memfs.core.note_changes" in sys.modules and terminal.is_interactive():
                from memfs_cli.adopting import offer_note_edits

                offer_note_edits(arguments, result)
        elif key := getattr(command.module, "JSON_KEY", None):
            result = {key: result}
    except memfs.MemfsError as refusal:
        if isinstance(refusal.__cause__, BrokenPipeError):
            raise refusal.__cause__ from None
        error = _FOLDER_GONE if refusal.code == "io_error" and not _current_folder() else refusal
    if as_json and (result is not None or error):
        terminal.print_result(name, result, error)
    if error and not as_json:
        sys.stdout.flush()
        code = f" ({error.code})" if compat.is_libra_code(error.code) else ""
        terminal.print_stderr(f"error: {error.message}{code}", f"hint: {error.hint}")
    return EXIT_STATUS.get(error.code, 1) if error else 0


def _help() -> ModuleType:
    from memfs_cli import help

    return help


def _current_folder() -> str:
    """Return the current folder, or "" if it has been deleted."""
    try:
        return os.getcwd()
    except FileNotFoundError:
        return ""


def _print(text: str) -> int:
    terminal.print_lines([text.rstrip()])
    return 0
