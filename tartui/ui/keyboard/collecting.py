"""Python's full garbage collections, which stop every thread, moved to the reader's pauses."""

import gc
from time import perf_counter

LOOK_EVERY = 1  # seconds
_PAUSE, _APART = 3, 30  # seconds since the last key, and since the last collection
_DUE = 10  # collections of the middle generation; Python's own measure
_NEVER = 2**30


class PauseCollector:
    def __init__(self) -> None:
        self._active = False
        self.last_key_at = self._collected_at = perf_counter()

    def take_over(self) -> None:
        """What exists by now, such as modules and labels, is never looked at again."""
        gc.freeze()
        gc.set_threshold(*gc.get_threshold()[:2], _NEVER)
        self._active = True

    def collect_if_idle(self) -> None:
        now = perf_counter()
        is_time = now - self.last_key_at >= _PAUSE and now - self._collected_at >= _APART
        if self._active and is_time and gc.get_count()[2] >= _DUE:
            gc.collect()
            self._collected_at = now
