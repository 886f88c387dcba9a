"""Slow, obvious versions of the update rules. Each takes one epoch."""

import numpy as np
from scipy.stats import truncnorm


def gaussian(step):
    places = step.lattice.positions
    return np.exp(-((places[:, None] - places) ** 2).sum(2) / (2 * step.radius**2))


def stepped_gaussian(step):
    return np.round(64 * gaussian(step)) / 64


def winner(codebook, vector):
    return ((codebook - vector) ** 2).sum(1).argmin()


def batch(x, codebook, step, order):
    weights = gaussian(step)[:, [winner(codebook, x[row]) for row in order]]
    return weights @ x[order] / weights.sum(1, keepdims=True)


def online(x, codebook, step, order):
    for row in order:
        gains = step.rate * stepped_gaussian(step)[winner(codebook, x[row])]
        codebook = codebook + gains[:, None] * (x[row] - codebook)
    return codebook


def weighted_median(values, weights):
    """The ordinary median, with each value repeated as often as its weight says."""
    return np.median(np.repeat(values, np.round(64 * weights).astype(int), axis=0), axis=0)


def median(x, codebook, step, order, values):
    """`values` are the rows as the medians see them: exact, or rounded to levels."""
    winners = {row: winner(codebook, x[row]) for row in order}
    codebook = codebook.copy()

    def take_medians():
        for cell, near in enumerate(stepped_gaussian(step)):
            weights = near[list(winners.values())]
            if weights.any():
                codebook[cell] = weighted_median(values[list(winners)], weights)

    take_medians()
    for row in order:
        winners[row] = winner(codebook, x[row])
        take_medians()
    return codebook


def zipf(roots, codebook, step, order):
    def similarity(row):  # Eq. 4, on the distributions themselves
        return 2 + 2 * np.sqrt(codebook**2 * roots[row] ** 2).sum(1)

    level = {0: 0.01, 1: 0.025, 2: 0.05}.get(int(step.time * 4))
    best = np.array([similarity(row).max() for row in order])
    mean, deviation = best.mean(), best.std()
    bounds = (2 - mean) / deviation, (4 - mean) / deviation
    threshold = truncnorm.ppf(level, *bounds, mean, deviation) if level else np.inf
    for row in order:
        scores = similarity(row)
        first, *others = np.argsort(-scores)[:3]
        for cell in [first, *(other for other in others if scores[other] >= threshold)]:
            gains = step.rate * stepped_gaussian(step)[cell]
            codebook = codebook + gains[:, None] * (roots[row] - codebook)
        codebook = codebook / np.linalg.norm(codebook, axis=1, keepdims=True)
    return codebook
