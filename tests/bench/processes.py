"""Runs the commands that set a benchmark up, and says when one has gone wrong."""

import shlex
import subprocess
import sys


class Failure(Exception):
    """A command failed or gave a wrong result, so its time would mean nothing."""


def expect(what, found, wanted):
    if found != wanted:
        raise Failure(f"{what}: wanted {wanted!r}, found {found!r}")


def progress(message):
    print(message, file=sys.stderr, flush=True)


def command_failure(command, status, output):
    return Failure(f"`{shlex.join(map(str, command))}` exited with {status}:\n{output[-2000:]}")


def run(*command, cwd=None, env=None, stdin=""):
    try:
        done = subprocess.run(command, cwd=cwd, env=env, input=stdin, capture_output=True, text=True)
    except OSError as error:
        raise Failure(str(error)) from error
    if done.returncode:
        raise command_failure(command, done.returncode, done.stdout + done.stderr)
    return done.stdout
