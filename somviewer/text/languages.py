"""A collection's language, and the stop words of each."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from somviewer.settings import LANGUAGES
from somviewer.text.words import split_words

ENOUGH_TEXTS, _CHARACTERS = 100, 400  # how much is looked at
_PLAINLY_ENGLISH = 0.2  # the share of English stop words at which the classifier is not needed


def detect(texts: Iterable[str]) -> str:
    """The code of the language that most of a sample is in, or 'other'."""
    sample = [text[:_CHARACTERS] for text in texts if text]
    words = split_words(" ".join(sample))
    english = [word for word in words if word in stop_words("en")]
    too_little = len(words) < 200 and all(map(str.isascii, words))
    if len(english) >= _PLAINLY_ENGLISH * len(words) and len(set(english)) > 15:
        return "en"
    import py3langid  # half a second

    votes: Counter[str] = Counter()
    for start in range(0, len(sample), 10):
        text = " ".join(sample[start : start + 10])
        votes[py3langid.classify(text)[0]] += len(text)
    code = votes.most_common(1)[0][0] if votes else "en"
    code = {"nb": "no", "nn": "no"}.get(code, code)
    if too_little and sum(word in stop_words(code) for word in words) <= len(english):
        return "en"
    return code if code in LANGUAGES else "other"


@cache
def stop_words(language: str) -> frozenset[str]:
    """Function words only. Longer lists drop words such as 'system' and 'research'."""
    if language == "en":
        return _listed("stopwords-english.txt")
    from bm25s import stopwords

    return frozenset(getattr(stopwords, f"STOPWORDS_{LANGUAGES.get(language, '').upper()}", ()))


@cache
def light_words(language: str) -> frozenset[str]:
    """Those that shape the maps, but say too little to name anything alone."""
    return _listed("light-words-english.txt") if language == "en" else frozenset()


def _listed(name: str) -> frozenset[str]:
    return frozenset(files("somviewer.resources").joinpath(name).read_text("utf-8").split())
