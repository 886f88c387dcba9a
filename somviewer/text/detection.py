"""Which language each text is in.

Votes are summed over whole blocks. py3langid reads only a few texts, to confirm that a language is
present, and then those of a mixed collection that the votes leave open.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from somviewer.progress import Progress
from somviewer.settings import LANGUAGES
from somviewer.text.languages import OTHER, stop_words
from somviewer.text.tokens import TokenBlock, Tokens
from somviewer.text.votes import CODES, votes_of
from somviewer.text.words import split_words
from somviewer.util.arrays import Flags, Floats, Ints, Sparse, ascending, spread
from somviewer.util.parallel import in_order

ENOUGH_TEXTS, _CHARACTERS, _WORDS = 100, 400, 80  # how much is looked at
_PLAINLY_ENGLISH = 0.2  # the share of English stop words at which the classifier is not needed
_KIN = {"nb": "no", "nn": "no", "yue": "zh", "wuu": "zh", "arz": "ar", "ary": "ar"}
# These were set on programs' translated messages, and on English collections that have no other.
_LEAD, _RATIO = 2, 1.5  # by which a language's votes are clearly more than another's
_DENSITY = 0.15  # votes a word, in a text that is more than a table with a foreign name
_WITNESSES = 30  # texts that are read for each language
_AGREEING, _DISTINCT = 0.4, 4  # of those texts, and of their voting words, confirm it


def commonest(texts: Iterable[str]) -> str:
    """The code of the language that most of a sample is in."""
    sample = [text[:_CHARACTERS] for text in texts if text]
    words = [word.lower() for word in split_words(" ".join(sample))]
    english = [word for word in words if word in stop_words("en")]
    too_little = len(words) < 200 and all(map(str.isascii, words))
    if len(english) >= _PLAINLY_ENGLISH * len(words) and len(set(english)) > 15:
        return "en"
    votes: Counter[str] = Counter()
    for start in range(0, len(sample), 10):
        text = " ".join(sample[start : start + 10])
        votes[next(iter(_ranking(text)))] += len(text)
    code = votes.most_common(1)[0][0] if votes else "en"
    if too_little and sum(word in stop_words(code) for word in words) <= len(english):
        return "en"
    return code


def languages_of(
    tokens: Tokens, known: Sequence[str], are_sure: bool, progress: Progress
) -> tuple[tuple[str, ...], Ints]:
    """The languages, and each text's place among them. Known ones keep theirs if they are sure."""
    poll = _Poll(tokens)
    found = poll.present(known, progress)
    if not are_sure and found and known[0] not in poll.present(found, progress):
        known = known if poll.share_of(found) < 0.5 else ()
    codes = [*known, *found]
    if len(codes) == 1:
        return tuple(codes), np.zeros(tokens.size, np.int8)
    chosen = poll.choose(codes, progress)
    sizes, fixed = np.bincount(chosen, minlength=len(codes)), len(known) if are_sure else 0
    order = [
        *range(fixed),
        *(n for n in np.argsort(-sizes, stable=True) if n >= fixed and sizes[n]),
    ]
    places = np.zeros(len(codes), np.int8)
    places[order] = np.arange(len(order))
    return tuple(codes[n] for n in order), places[chosen]


class _Poll:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens
        self._lines, self._table = votes_of(tokens.words)

    def present(self, known: Sequence[str], progress: Progress) -> list[str]:
        """The other languages that some texts are surely in."""
        own, suspects = self._columns(known), defaultdict(list)
        gains = (self._table.max(1) - own.max(1))[:, None]
        for number, block in enumerate(self._tokens.blocks):
            progress.check()
            ballots, lengths = self._ballots(block), np.diff(block.text_starts)
            texts = np.flatnonzero((ballots @ gains)[:, 0] >= np.maximum(_LEAD, _DENSITY * lengths))
            votes = ballots[texts] @ self._table
            clear = _beats(votes.max(1), (ballots[texts] @ own).max(1))
            clear &= votes.max(1) >= _DENSITY * lengths[texts]
            for text, best in zip(texts[clear], votes[clear].argmax(1), strict=True):
                suspects[best].append((number, text))
        found: set[str] = set()
        for group in suspects.values():
            progress.check()
            witnesses = (group[n] for n in spread(len(group), _WITNESSES))
            found |= self._confirmed(
                [_words(self._tokens.blocks[n], at).copy() for n, at in witnesses]
            )
        return sorted(found.difference(known))

    def share_of(self, codes: Sequence[str]) -> float:
        """Of the texts that have words, those with votes enough for one of these languages."""
        blocks, filled = self._tokens.blocks, sum(map(_filled, self._tokens.blocks))
        votes = (self._ballots(block) @ self._columns(codes) for block in blocks)
        return sum(int((own.max(1) >= _LEAD).sum()) for own in votes) / filled

    def choose(self, codes: Sequence[str], progress: Progress) -> Ints:
        blocks = self._tokens.blocks

        def polls() -> Iterator[Floats]:
            return in_order(lambda block: self._ballots(block) @ self._columns(codes), blocks)

        leaders = (own == own.max(1, keepdims=True) for own in polls())
        sizes = 1 + sum(own[own.sum(1) == 1].sum(0) for own in leaders)
        priors, main, chosen = np.log(sizes), np.argmax(sizes), []
        progress.begin("Telling the languages apart", self._tokens.size)
        for block, votes in zip(blocks, polls(), strict=True):
            second, first = np.sort(votes)[:, -2:].T
            best = np.where(votes[:, main] == first, main, votes.argmax(1))
            is_settled = _beats(first, second) | ((best == main) & (first > second))
            for text in np.flatnonzero(~is_settled & (np.diff(block.text_starts) > 0)):
                progress.check()
                scores = _ranking(self._text(_words(block, int(text))))
                odds = [scores.get(code, -np.inf) for code in codes]
                best[text] = np.argmax(priors + votes[text] + odds)
            chosen.append(best.astype(np.int8))
            progress.advance(block.size)
        return np.concatenate(chosen)

    def _confirmed(self, texts: list[Ints]) -> set[str]:
        """The languages on which the classifier and the votes agree for enough of the texts."""
        if self._distinct_votes(texts).max() < _DISTINCT:
            return set()
        agreeing = defaultdict(list)
        for words in texts:
            code, votes = next(iter(_ranking(self._text(words)))), self._distinct_votes([words])
            own = votes[CODES.index(code)]
            if own >= _LEAD and not _beats(votes.max(), own):
                agreeing[code].append(words)
        return {
            code
            for code, own in agreeing.items()
            if len(own) >= _AGREEING * len(texts)
            and self._distinct_votes(own)[CODES.index(code)] >= _DISTINCT
        }

    def _distinct_votes(self, texts: list[Ints]) -> Floats:
        votes: Floats = self._table[self._lines[ascending(np.concatenate(texts))]].sum(0)
        return votes

    def _ballots(self, block: TokenBlock) -> Sparse:
        """Texts by the table's lines."""
        ones, lines = np.ones(len(block.word), np.float32), self._lines.take(block.word)
        return csr_array((ones, lines, block.text_starts), (block.size, len(self._table)))

    def _columns(self, codes: Sequence[str]) -> Floats:
        return self._table[:, [CODES.index(code) for code in codes]]

    def _text(self, words: Ints) -> str:
        return " ".join(self._tokens.words[word] for word in words.tolist()).lower()


def _beats(votes: Floats, others: Floats) -> Flags:
    beats: Flags = votes >= np.maximum(others + _LEAD, others * _RATIO)
    return beats


def _words(block: TokenBlock, text: int) -> Ints:
    return block.word[block.text_starts[text] : block.text_starts[text + 1]][:_WORDS]


def _filled(block: TokenBlock) -> int:
    return int(np.count_nonzero(np.diff(block.text_starts)))


def _ranking(text: str) -> dict[str, float]:
    """Log odds, the best first, tempered as the classifier does for its own probabilities."""
    import py3langid  # half a second

    scores: dict[str, float] = {}
    scale = math.sqrt(len(text.encode(errors="replace")) + 1)
    for code, score in py3langid.rank(text):
        scores.setdefault(code if code in LANGUAGES else _KIN.get(code, OTHER), score / scale)
    words = text.split()  # it takes Yiddish for Hebrew
    if sum(word in stop_words("yi") for word in words) > max(1, _DENSITY * len(words)):
        return {"yi": max(scores.values()), **scores}
    return scores
