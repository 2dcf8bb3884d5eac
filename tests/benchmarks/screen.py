"""Key press to next document in a real terminal, beside ASReview's retrain and rank."""

import fcntl
import json
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from pathlib import Path

import numpy as np
from common import SCRATCH, TARTUI, arguments, collection, measure, read_rows, report


class Terminal:
    def __init__(self, *command):
        self.end, other = pty.openpty()
        fcntl.ioctl(other, termios.TIOCSWINSZ, struct.pack("HHHH", 48, 160, 0, 0))
        environment = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "160", "LINES": "48"}
        self.process = subprocess.Popen(
            command, stdin=other, stdout=other, stderr=other, env=environment
        )
        self.shown = None

    def wait_for_next_document(self):
        started, output = time.perf_counter(), b""
        while select.select([self.end], [], [], 300)[0]:
            output += os.read(self.end, 1 << 20)
            if ids := [
                i for i in re.findall(rb"csv \xc2\xb7 id (\d+)\D", output) if i != self.shown
            ]:
                self.shown = ids[-1]
                return time.perf_counter() - started
        raise TimeoutError(output[-500:])

    def idle(self, seconds):
        until = time.perf_counter() + seconds
        while select.select([self.end], [], [], max(0, until - time.perf_counter()))[0]:
            os.read(self.end, 1 << 20)

    def quit(self):
        os.write(self.end, b"q")
        while self.process.poll() is None:
            self.idle(0.05)


def key_times(terminal, truth, count, pause):
    times = []
    for _ in range(count):
        terminal.idle(pause)
        os.write(terminal.end, b"y" if truth[terminal.shown.decode()] == "1" else b"n")
        times.append(1000 * terminal.wait_for_next_document())
    return np.percentile(times, 95)


given = arguments(__doc__, asreview=True)
for size in (2_000, 100_000):
    source = collection(given.data, size)
    truth = {row["id"]: row["label"] for row in read_rows(source)}
    script = Path(__file__).with_name("asreview_step.py")
    peer = json.loads(measure(given.asreview / "bin" / "python", script, source)[2])
    review = [
        *TARTUI,
        "review",
        source,
        "--project",
        SCRATCH / f"{size}.tartui",
        "--query",
        "depression",
    ]
    for visit, ranker in (("first open", "default"), ("reopen", "default"), ("", "tsvm")):
        terminal = Terminal(*review, "--ranker", ranker)
        opening = terminal.wait_for_next_document()
        if visit:
            report(f"{size:,}: {visit} (peer: features alone)", opening, peer["features"], "s")
        pause = 0.1 if visit == "first open" else 0.0
        pace = "every 100 ms" if pause else "back to back"
        report(
            f"{size:,}: key p95, {ranker}, {pace}",
            key_times(terminal, truth, 250, pause),
            1000 * peer["step"],
            "ms",
        )
        terminal.quit()
