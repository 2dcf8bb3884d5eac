"""English stems, for the ranker and for search."""

import threading
from functools import cache

import snowballstemmer

_STEMMER = snowballstemmer.stemmer("english")  # PyStemmer's, in C, where that is installed
_STEMMER.maxCacheSize = 0  # callers have faster ones
_LOCK = threading.Lock()  # a Snowball stemmer holds state between calls


@cache
def stemmer_version() -> str:
    """Stems change between releases of Snowball."""
    from importlib.metadata import version

    return version("pystemmer" if type(_STEMMER).__module__ == "Stemmer" else "snowballstemmer")


def stem_of(word: str) -> str:
    with _LOCK:
        return str(_STEMMER.stemWord(word))


def stems_of(words: list[str]) -> list[str]:
    with _LOCK:
        return list(_STEMMER.stemWords(words))


def start_of_forms(stem: str) -> str:
    """What every word with this stem starts with. The stemmer rewrites some endings."""
    if stem in ("die", "lie", "tie", "vie", "sky") or (len(stem) == 3 and stem.endswith("ie")):
        return stem[0]  # dying, skies
    if stem.endswith("le"):  # possibility
        return stem[:-2] or stem
    return stem[:-1] if len(stem) > 1 and stem[-1] in "eily" else stem
