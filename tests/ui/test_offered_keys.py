"""Which keys a project offers, and the page that lists them all."""

from key_reference import PAGE, reference


def test_the_reference_is_that_of_the_screens():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run tests/key_reference.py"
