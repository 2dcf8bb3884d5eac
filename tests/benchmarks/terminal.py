"""Driving the review screen in a pseudo-terminal."""

import fcntl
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

WARM_UP = 20  # keys: the screen holds back the first rapid ones, to tell them from a held key
SILENCE = 0.025  # seconds, after which a key counts as answered


class Terminal:
    def __init__(self, *command):
        self.end, other = pty.openpty()
        fcntl.ioctl(other, termios.TIOCSWINSZ, struct.pack("HHHH", 48, 160, 0, 0))
        environment = {**os.environ, "TERM": "xterm-256color", "COLUMNS": "160", "LINES": "48"}
        self.process = subprocess.Popen(
            list(map(str, command)), stdin=other, stdout=other, stderr=other, env=environment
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

    def wait_for(self, keys, pattern):
        """Seconds from typing the keys until the pattern is drawn."""
        started, output = time.perf_counter(), b""
        os.write(self.end, keys.encode())
        while not re.search(pattern.encode(), output):
            if time.perf_counter() - started > 15 or not select.select([self.end], [], [], 15)[0]:
                raise TimeoutError(output[-500:])
            output += os.read(self.end, 1 << 20)
        return time.perf_counter() - started

    def press(self, keys, first_frame=False):
        """Seconds until the last of what the keys have drawn; 0 for nothing. It needs Linux."""
        started = drawn = time.perf_counter()
        os.write(self.end, keys.encode())
        while True:
            worked = self._screen_work()
            if select.select([self.end], [], [], SILENCE if drawn > started else 0.4)[0]:
                os.read(self.end, 1 << 20)
                drawn = time.perf_counter()
                if first_frame:
                    return drawn - started
            elif self._screen_work() == worked:
                return drawn - started

    def _screen_work(self):
        """The CPU time of the screen's thread in steps of 2 ms, if it is asleep."""
        task = Path(f"/proc/{self.process.pid}/task/{self.process.pid}")
        asleep = (task / "stat").read_text().rpartition(")")[2].split()[0] == "S"
        return int((task / "schedstat").read_text().split()[0]) // 2_000_000 if asleep else object()

    def settle(self, most):
        """Seconds until the background jobs are done, up to `most`."""
        started, clock = time.perf_counter(), ~self.process.pid << 3 | 2  # the process's CPU time
        while (waited := time.perf_counter() - started) < most:
            worked = time.clock_gettime(clock)
            self.idle(0.1)
            if time.clock_gettime(clock) - worked < 0.005:
                break
        return waited

    def idle(self, seconds):
        until = time.perf_counter() + seconds
        while select.select([self.end], [], [], max(0, until - time.perf_counter()))[0]:
            os.read(self.end, 1 << 20)

    def quit(self):
        """Returns its peak memory in MB."""
        os.write(self.end, b"q")
        while not (ended := os.wait4(self.process.pid, os.WNOHANG))[0]:
            self.idle(0.05)
        return ended[2].ru_maxrss / 1024


def key_times(terminal, relevant, count, pause):
    """Each key waits for the next document, as one that comes sooner is ignored."""
    times = []
    for _ in range(WARM_UP + count):
        terminal.idle(pause)
        os.write(terminal.end, b"y" if terminal.shown.decode() in relevant else b"n")
        times.append(1000 * terminal.wait_for_next_document())
    return np.percentile(times[WARM_UP:], 95)
