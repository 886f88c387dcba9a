"""Which added rows fit nowhere among those that a map was trained on."""

import numpy as np

from somviewer.model.index import COPY
from somviewer.progress import Progress
from somviewer.text.tf_idf import inverse_frequencies, tf_idf
from somviewer.text.vocabulary import Counts
from somviewer.util.arrays import (
    Flags,
    Floats,
    Ints,
    Sparse,
    every_nth,
    row_sums,
    squared_norms,
    tally,
)
from somviewer.util.parallel import chunks, in_order

_NEAREST = 10
_ODD_SHARE = 0.07  # of the map's own rows fit as badly as one that is called new; set on BBC news
_COMPARED_WITH, _CALIBRATED_ON = 20_000, 2000  # rows, at most


def fit_nowhere(counts: Counts, old: Ints, new: Ints, progress: Progress) -> Flags:
    """A document's fit is its cosine, over words, with the mean of its nearest old documents.

    Longer documents fit better, so each is held against what old ones of its length reach.
    The latent space cannot tell: it was fitted to the old documents, and drops what is new.
    """
    if not (len(old) and len(new)):
        return np.zeros(len(new), bool)
    old = old[every_nth(len(old), _COMPARED_WITH)]
    reference = counts[old].own
    idf = inverse_frequencies(reference, len(old))
    reference = tf_idf(reference, idf)
    postings, nearest = reference.T.tocsr(), min(_NEAREST, len(old))
    judged = np.concatenate([old[every_nth(len(old), _CALIBRATED_ON)], new])

    def fits_of(part: slice) -> Floats:
        rows: Sparse = tf_idf(counts[judged[part]].own, idf)
        cosines = (rows @ postings).toarray()
        has_copy = cosines.max(1) > COPY
        cosines[cosines > COPY] = -1
        best = np.argpartition(cosines, -nearest, axis=1)[:, -nearest:]
        means = (
            tally(np.repeat(np.arange(len(best)), nearest), best.ravel(), cosines.shape) @ reference
        )
        fits = row_sums(rows * means) / np.sqrt(squared_norms(means))
        return np.column_stack([fits, np.log1p(np.diff(rows.indptr)), has_copy])

    progress.begin("Looking for what is new", len(judged))
    blocks = []
    for block in in_order(fits_of, chunks(len(judged), 256)):
        blocks.append(block)
        progress.advance(len(block))
    (fits, lengths, has_copy), known = np.vstack(blocks).T, len(judged) - len(new)
    design = np.column_stack([lengths, np.ones(len(fits))])
    usual = design @ np.linalg.lstsq(design[:known], fits[:known])[0]
    relative = fits / np.maximum(usual, fits[:known].mean() / 4 + 1e-9)
    odd: Flags = (relative <= np.quantile(relative[:known], _ODD_SHARE)) & (has_copy == 0)
    return odd[known:]
