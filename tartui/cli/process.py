"""Settings for the whole process, which `tartui.api` leaves to the program that imports it."""

import atexit
import gc
import os
import signal
import sys

_USUAL_THRESHOLD = gc.get_threshold()[0]


def prepare_process() -> None:
    # The matrices here are small or sparse: more BLAS threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("TEXTUAL_FPS", "240")  # at 60, a key waits up to 17 ms for its frame
    # Looking for cycles among the libraries, as they load and again at exit, takes 0.1 s.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Unwind, so that workers end and half-written files are removed.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))


def collect_often() -> None:
    """For a screen, where one long pause would delay a key."""
    gc.set_threshold(_USUAL_THRESHOLD)
