"""The document map's points: each row's vector, drawn towards those of its neighbours."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from somviewer.model.neighbours import Links, Neighbours
from somviewer.store.scratch import Scratch, allocate, copied
from somviewer.util.arrays import Floats, Ints, Lookup, Sparse, ascending, unit_rows
from somviewer.util.parallel import chunks, in_order

SHORT = 15  # distinct terms in a typical row


@dataclass(frozen=True)
class Smoothing:
    steps: int
    sharpness: float  # the power of a neighbour's similarity
    inertia: float  # the weight of a vector itself, beside 1 for the mean of its neighbours
    word_share: float  # of the similarity, by shared words and not by embeddings
    is_for_short: bool = False

    @classmethod
    def for_texts(cls, typical_terms: float, has_meanings: bool) -> "Smoothing":
        """Chosen on the `themes` benchmark. A latent space drops most of what short texts say."""
        if typical_terms > SHORT:
            return cls(2, 1, 0.5, 0)
        return cls(3, 3, 0.5, 0, True) if has_meanings else cls(3, 3, 0, 0.9, True)

    def of_rows(
        self, embeddings: Lookup[Floats], neighbours: Neighbours, check: Callable[[], None]
    ) -> Scratch:
        def stepped(vectors: Lookup[Floats]) -> Scratch:
            result = allocate(vectors.shape, np.float32, neighbours.places)

            def smooth(part: slice) -> None:
                check()
                rows = neighbours.order[part]
                links, linked = neighbours.of(rows), vectors
                if not isinstance(linked, np.ndarray):  # only what they link to is read
                    known, places = np.unique(links.rows, return_inverse=True)
                    links, linked = links._replace(rows=places), vectors[known]
                result[rows] = self._step(vectors[rows], links, linked)

            list(in_order(smooth, chunks(vectors.shape[0], 4096)))
            return result

        for _ in range(self.steps):
            embeddings = stepped(embeddings)
        return copied(embeddings)

    def of_others(
        self, vectors: Floats, links: Links, embeddings: Lookup[Floats], neighbours: Neighbours
    ) -> Floats:
        """The same for texts with these links. Only the rows within their reach are read."""
        reach = [ascending(links.rows)]
        for _ in range(self.steps - 1):
            reach.append(ascending(reach[-1], neighbours.links[reach[-1]]))

        def placed(own: Links) -> Links:
            return Links(np.searchsorted(known, own.rows), own.similarities)

        known = reach.pop()
        values = embeddings[known]
        for rows in reversed(reach):
            vectors = self._step(vectors, placed(links), values)
            own = values[np.searchsorted(known, rows)]
            values, known = self._step(own, placed(neighbours.of(rows)), values), rows
        return self._step(vectors, placed(links), values)

    def _step(self, vectors: Floats, links: Links, linked: Floats) -> Floats:
        weights = links.similarities.astype(np.float32) ** self.sharpness
        means = averaging(links.rows, weights, len(linked)) @ linked
        inertia = np.where(weights.any(1), self.inertia, 1).astype(np.float32)
        return unit_rows(inertia[:, None] * vectors + means)


def averaging(links: Ints, weights: Floats, rows: int) -> Sparse:
    """The matrix that takes each row's weighted mean over its links."""
    shares = (weights / (weights.sum(1, keepdims=True) + 1e-9)).astype(np.float32)
    starts = np.arange(0, links.size + 1, links.shape[1], dtype=links.dtype)
    return csr_array((shares.ravel(), links.ravel(), starts), shape=(len(links), rows))
