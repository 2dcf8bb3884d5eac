import errno
import mmap
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

from tartui.features.cache import Cache, Stored

LARGE = np.arange(400_000, dtype=np.int32)


@pytest.fixture
def cache():
    return Cache(Path("cache"), str)


def loaded(cache, name="a [b]"):
    stored = cache.load(name, lambda *_: True)
    return stored and stored.value


def keep(cache, value, name="a [b]"):
    cache.save(name, Stored(value, 1, 1))


def owner(array):
    while isinstance(array, np.ndarray):
        array = array.base
    return getattr(array, "obj", array)


def test_values_come_back_as_they_were(cache):
    grid = np.arange(6.0).reshape(2, 3).T
    keep(cache, (["é", ""], grid, sparse.csr_matrix(grid), np.zeros((0, 3), np.int8)))
    words, dense, matrix, empty = loaded(cache)
    assert words == ["é", ""] and (empty.shape, empty.dtype) == ((0, 3), np.int8)
    assert dense.tolist() == matrix.toarray().tolist() == grid.tolist()


def test_large_values_are_mapped_and_changing_them_spares_the_file(cache):
    keep(cache, (LARGE, sparse.csr_matrix(np.ones((300, 300), np.float32))))
    numbers, matrix = loaded(cache)
    assert {type(owner(part)) for part in (numbers, matrix.data, matrix.indices)} == {mmap.mmap}
    numbers[:] = 0
    assert (loaded(cache)[0] == LARGE).all()


def test_a_file_that_cannot_be_deleted_is_superseded_and_goes_later(cache, monkeypatch):
    def in_use(*_):
        raise PermissionError(errno.EACCES, "in use by another process")

    keep(cache, LARGE)
    held = loaded(cache)
    with monkeypatch.context() as windows:
        windows.setattr(Path, "unlink", in_use)
        windows.setattr(Path, "replace", in_use)
        keep(cache, -LARGE)
        assert (loaded(cache) == -held).all() and len(list(cache.folder.iterdir())) == 2
    del held
    assert loaded(cache)[1] == -1 and len(list(cache.folder.iterdir())) == 1


def test_no_damaged_or_missing_byte_changes_a_value(cache):
    keep(cache, (np.arange(9, dtype=np.int8), np.arange(3.0)))
    (path,) = cache.folder.iterdir()
    whole = path.read_bytes()
    for at in range(len(whole)):
        path.write_bytes(whole[:at])
        assert loaded(cache) is None
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        value = loaded(cache)
        assert value is None or [part.tolist() for part in value] == [[*range(9)], [0, 1, 2]]


def test_the_last_room_on_the_disk_is_left_to_labels(cache, monkeypatch):
    monkeypatch.setattr("tartui.model.room.RESERVE", 2**62)
    keep(cache, LARGE)
    assert (loaded(cache), list(cache.folder.iterdir())) == (None, [])


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "full"), KeyboardInterrupt()])
def test_a_write_that_ends_halfway_leaves_the_earlier_value(cache, monkeypatch, failure):
    def halfway(file, *_):
        file.write(b"half")
        raise failure

    keep(cache, LARGE)
    with monkeypatch.context() as failing:
        failing.setattr("tartui.features.cache.write_arrays", halfway)
        with suppress(KeyboardInterrupt):
            keep(cache, -LARGE)
    assert loaded(cache)[1] == 1
    keep(cache, -LARGE)
    assert len(list(cache.folder.iterdir())) == 1


def test_writers_and_readers_at_once_see_whole_values(cache):
    def take_turn(number):
        keep(cache, np.full(300_000, number, np.int32))
        value = loaded(cache)
        return value is None or value.min() == value.max()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(take_turn, range(24)))
    assert loaded(cache) is not None
