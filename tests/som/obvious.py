"""Slow, obvious versions of the update rules. Each takes one epoch."""

import numpy as np
from scipy.optimize import brentq, minimize_scalar
from scipy.special import erf
from scipy.stats import truncnorm


def nearness(step):
    places = step.lattice.positions
    gaps = np.linalg.norm(places[:, None] - places, axis=2)
    if step.is_bubble:
        return 1.0 * (gaps.round(9) <= round(step.radius, 9))
    return np.exp(-(gaps**2) / (2 * step.radius**2))


def stepped_nearness(step):
    return np.round(64 * nearness(step)) / 64


def winner(codebook, vector):
    return ((codebook - vector) ** 2).sum(1).argmin()


def batch(x, codebook, step, order):
    weights = nearness(step)[:, [winner(codebook, x[row]) for row in order]]
    return np.array(
        [
            own @ x[order] / own.sum() if own.any() else old
            for own, old in zip(weights, codebook, strict=True)
        ]
    )


def online(x, codebook, step, order):
    for row in order:
        gains = step.rate * stepped_nearness(step)[winner(codebook, x[row])]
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
        for cell, near in enumerate(stepped_nearness(step)):
            weights = np.where(near < 3 / 64, 0, near)[list(winners.values())]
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
            gains = step.rate * stepped_nearness(step)[cell]
            codebook = codebook + gains[:, None] * (roots[row] - codebook)
        codebook = codebook / np.linalg.norm(codebook, axis=1, keepdims=True)
    return codebook


def printed_median(x, codebook, step, order, histories, values):
    """Table 1. `histories` holds the rows that each neuron has won in earlier epochs."""
    codebook = codebook.copy()
    for row in order:
        best = winner(codebook, x[row])
        for cell in np.flatnonzero(stepped_nearness(step)[best] >= 0.5):
            new = values[row] if cell == best else step.rate * values[row]
            codebook[cell] = np.median([new, *values[sorted(histories[cell])]], axis=0)
    return codebook


def harmonic(terms, order):
    return (np.arange(1.0, terms + 1) ** -order).sum()


def likeliest_theta(shares):
    log_ranks = np.log(np.arange(1, len(shares) + 1))
    return minimize_scalar(
        lambda theta: theta * shares @ log_ranks + np.log(harmonic(len(shares), theta)),
        bounds=(-3, 10),
    ).x


def printed_moments(one, other, terms):
    """Eq. 12 to 16 for two values of θ."""
    m = np.arange(1.0, terms + 1)

    def bracket(power):
        total = harmonic(terms, one + other - power)
        for i, j in ((one, other), (other, one)):
            cdf_before = (np.cumsum(m**-j) - m**-j) / harmonic(terms, j)
            total += harmonic(terms, j) * (cdf_before / m ** (i - power)).sum()
        return total / (harmonic(terms, one) * harmonic(terms, other))

    mu = terms * bracket(0.5)
    return mu, np.sqrt(terms * bracket(1) + 2 * terms * (terms - 1) * mu**2 - mu**2)


def printed_threshold(mu, sigma, level):
    """Eq. 21, solved for z."""

    def area(z):
        scale = np.sqrt(2) * sigma
        return erf((1 + mu - z / 2) / scale) - erf(mu / scale)

    return brentq(lambda z: area(z) / area(4) - level, 2, 4)


def printed_zipf(shares, neurons, step, order):
    """On distributions whose terms stand in descending order of overall frequency."""
    level = {0: 0.01, 1: 0.025, 2: 0.05}.get(int(step.time * 4))
    for row in order:
        scores = 2 + 2 * np.sqrt(neurons * shares[row]).sum(1)
        wins = scores == scores.max()
        for cell, neuron in enumerate(neurons if level else []):
            moments = printed_moments(
                likeliest_theta(shares[row]), likeliest_theta(neuron), len(neuron)
            )
            wins[cell] |= scores[cell] >= printed_threshold(*moments, level)
        gains = step.rate * stepped_nearness(step)[wins].max(0)
        neurons = neurons + gains[:, None] * (shares[row] - neurons)
    return neurons
