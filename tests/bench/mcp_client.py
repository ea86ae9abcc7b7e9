"""A bare MCP client, so that every server is timed through the same few lines."""

import json
import subprocess
import sys
import time
from itertools import count

from tests.bench.processes import Failure, expect
from tests.bench.timing import STOPWATCH

PAUSE_SECONDS = 0.1


class Connection:
    """Ready means started, greeted and asked for its tools. `peak_bytes` is known once it is closed."""

    def __init__(self, bench, command, cwd):
        self._result = bench.fresh_folder() / "stopwatch"
        self._ids = count()
        started = time.perf_counter()
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", STOPWATCH, self._result, *command],
            cwd=cwd,
            env=bench.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        client = {"name": "bench", "version": "1"}
        self._ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")
        self.tools_reply = self._ask("tools/list")
        self.seconds_to_ready = time.perf_counter() - started

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()
        self.peak_bytes = int(self._result.read_text().split()[1])

    def call(self, tool, arguments, mark):
        """The seconds until the reply, which must hold `mark`, has arrived."""
        # Otherwise a server would share the cores with whatever its rival does after answering.
        time.sleep(PAUSE_SECONDS)
        started = time.perf_counter()
        reply = self._ask("tools/call", name=tool, arguments=arguments)
        seconds = time.perf_counter() - started
        result = json.loads(reply).get("result", {})
        expect(f"{tool} answers with {mark!r}", not result.get("isError") and mark in str(result), True)
        return seconds

    def _send(self, **message):
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()

    def _ask(self, method, **params):
        id_ = next(self._ids)
        self._send(id=id_, method=method, params=params)
        for line in self._process.stdout:
            if json.loads(line).get("id") == id_:
                return line
        raise Failure(f"The server left without answering {method}.")
