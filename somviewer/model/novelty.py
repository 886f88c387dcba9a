"""Which added rows fit nowhere among those that a map was trained on."""

import numpy as np

from somviewer.model.index import COPY
from somviewer.model.smoothing import averaging
from somviewer.progress import Progress
from somviewer.text.counts import AllCounts
from somviewer.text.tf_idf import inverse_frequencies, tf_idf
from somviewer.util.arrays import Flags, Floats, Ints, spread
from somviewer.util.parallel import chunks, in_order

_NEAREST = 10
_COMPARED_WITH, _CALIBRATED_ON = 20_000, 2000  # rows, at most
# These two were set by withholding classes of news, headlines and short questions.
_CROWDED = 0.3  # of the way from the new rows' share by chance to all of a row's neighbours
_LONELY = 0.005  # of the map's own rows are as far from all others


def fit_nowhere(counts: AllCounts, old: Ints, new: Ints, progress: Progress) -> Flags:
    """A new subject shows as a group of new rows that are nearer each other than the old ones.

    A single row is new if it is further from all old ones than almost any of those is. Both go by
    words: the latent space was fitted to the old rows, and drops what is new.
    """
    if not (len(old) and len(new)):
        return np.zeros(len(new), bool)
    every = np.concatenate([old, new])
    compared = spread(len(every), _COMPARED_WITH)
    is_new, reference = compared >= len(old), counts[every[compared]].own
    idf = inverse_frequencies(reference, len(compared))
    postings, nearest = tf_idf(reference, idf).T.tocsr(), min(_NEAREST, len(compared))
    judged = np.concatenate([len(old) + np.arange(len(new)), spread(len(old), _CALIBRATED_ON)])

    def look(part: slice) -> tuple[Ints, Floats, Floats, Floats]:
        rows = tf_idf(counts[every[judged[part]]].own, idf)
        cosines = (rows @ postings).toarray()
        cosines[judged[part, None] == compared] = 0
        closest_old = cosines[:, ~is_new].max(1, initial=0)
        best = np.argpartition(cosines, -nearest, axis=1)[:, -nearest:]
        return best, np.take_along_axis(cosines, best, 1), closest_old, np.diff(rows.indptr)

    progress.begin("Looking for what is new", len(judged))
    blocks = []
    for block in in_order(look, chunks(len(judged), 256)):
        blocks.append(block)
        progress.advance(len(block[0]))
    links, cosines, fits, lengths = map(np.concatenate, zip(*blocks, strict=True))
    count, chance = len(new), is_new.mean()
    around = averaging(links[:count], cosines[:count] ** 2, len(compared))
    shares = around @ is_new
    # Its neighbours must be among new rows too, or it is one of a pair that met by chance.
    shares = around @ np.where(is_new, shares[(compared - len(old)).clip(0)], 0)
    has_company = (is_new[links[:count]] & (cosines[:count] > 0)).sum(1) >= 4
    in_a_group = has_company & (shares > chance + _CROWDED * (1 - chance))
    odd: Flags = (in_a_group | _is_lonely(fits, lengths, count)) & (fits[:count] < COPY)
    return odd


def _is_lonely(fits: Floats, lengths: Floats, count: int) -> Flags:
    """For the first `count`. Each is held against what the others reach at its length."""
    design = np.column_stack([np.log1p(lengths), np.ones(len(fits))])
    usual = design @ np.linalg.lstsq(design[count:], fits[count:])[0]
    relative = fits / np.maximum(usual, fits[count:].mean() / 4 + 1e-9)
    lonely: Flags = relative[:count] < min(0.5, np.quantile(relative[count:], _LONELY))
    return lonely
