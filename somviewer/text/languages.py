"""The words that say little in each language."""

from functools import cache
from importlib.resources import files

OTHER = "other"  # any that we do not name


def stop_words(language: str) -> frozenset[str]:
    """Function words only. Longer lists drop words such as 'system' and 'research'."""
    return frozenset() if language == OTHER else listed(f"stopwords/{language}")


def light_words(language: str) -> frozenset[str]:
    """Those that shape the maps, but say too little to name anything alone."""
    return listed("light-words-english") if language == "en" else frozenset()


@cache
def listed(name: str) -> frozenset[str]:
    path = files("somviewer.resources").joinpath(*f"{name}.txt".split("/"))
    return frozenset(path.read_text("utf-8").split())
