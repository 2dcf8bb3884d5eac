import os
from pathlib import Path

import pytest

from tartui.model.errors import TartuiError
from tartui.ui.typed_path import typed_path

NAME = "Ann's (2) résumé & 50% #1.ris"
posix = pytest.mark.skipif(os.name != "posix", reason="a backslash parts folders")


@pytest.mark.parametrize(
    "typed",
    [
        NAME,
        f'  "{NAME}" ',
        "& 'Ann''s (2) résumé & 50% #1.ris'",
        pytest.param(r"Ann\'s\ \(2\)\ résumé\ \&\ 50%\ \#1.ris ", marks=posix),
        pytest.param(r"'Ann'\''s (2) résumé & 50% #1.ris' ", marks=posix),
    ],
)
def test_a_name_loses_the_wrapping_of_its_terminal(typed):
    assert typed_path(typed) == Path(NAME)
    assert typed_path(typed, Path("inner")) == Path("inner", NAME)


def test_an_address_or_a_tilde_leads_out_of_the_folder(tmp_path):
    address = (tmp_path / NAME).as_uri()
    for typed in (address, f"'{address}'", address.replace("//", "//localhost", 1)):
        assert typed_path(typed, Path("inner")) == tmp_path / NAME
    assert typed_path("~/a b.ris", Path("inner")) == Path.home() / "a b.ris"


@pytest.mark.parametrize("name", ["'a'", "~b.ris", pytest.param(r"a\ b.ris", marks=posix)])
def test_a_file_of_that_very_name_comes_first(name):
    Path(name).touch()
    assert typed_path(name) == Path(name)


@pytest.mark.parametrize("typed", ["a\0b", "file://[/a", pytest.param("a" * 5000, marks=posix)])
def test_an_impossible_name_is_refused(typed):
    with pytest.raises(TartuiError, match="not a usable file name"):
        typed_path(typed)
