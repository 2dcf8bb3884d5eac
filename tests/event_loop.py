"""A queue in the place of an interface, to drive a workspace's background work."""

import threading
from queue import SimpleQueue

from tartui.model.errors import TartuiError

PATIENCE = 60  # seconds; only a failing test waits so long


class EventLoop:
    def __init__(self, jobs):
        self._jobs, self._callbacks = jobs, SimpleQueue()
        self.deliver = self._callbacks.put
        self.errors = []

    def run_until(self, condition):
        while not condition():
            self.run_one()

    def run_one(self):
        try:
            self._callbacks.get(timeout=PATIENCE)()
        except TartuiError as error:
            self.errors.append(str(error))

    def settle(self):
        self.run_until(lambda: not self._jobs.busy())


class Gate:
    """Work that is held up until the test lets it through."""

    def __init__(self):
        self.reached, self.opened = threading.Event(), threading.Event()

    def before(self, work):
        def held(*arguments):
            self.reached.set()
            assert self.opened.wait(PATIENCE)
            return work(*arguments)

        return held
