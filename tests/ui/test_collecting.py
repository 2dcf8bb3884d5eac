import gc
import weakref

from tartui.ui.keyboard import collecting


class Knot:
    def __init__(self):
        self.itself = self


def test_old_garbage_waits_for_a_pause_and_is_then_collected(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(collecting, "perf_counter", lambda: now[0])
    collector, thresholds = collecting.PauseCollector(), gc.get_threshold()
    try:
        collector.take_over()
        knot = Knot()
        alive = weakref.ref(knot)
        gc.collect()
        del knot
        gc.disable()
        monkeypatch.setattr(collecting, "_DUE", 0)
        now[0] = collector.last_key_at = 100
        collector.collect_if_idle()
        assert alive()
        now[0] += 5
        collector.collect_if_idle()
        assert not alive()
    finally:
        gc.enable()
        gc.set_threshold(*thresholds)
        gc.unfreeze()
