"""Weighted medians that follow each change of winner by a few steps along an ordered scale."""

from typing import NamedTuple

import numpy as np

from somviewer.arrays import Floats, Ints
from somviewer.som.kernels import Neighbourhood, kernel, nearest, neighbour, signed

LEVELS = 256


class Scale(NamedTuple):
    """For each component, the ascending values that a median can take."""

    keys: Ints  # (row, component): the row's place on the scale
    values: Floats  # (component, place)
    owners: Ints  # (component, place): the one row at that place; empty where rows share levels
    shift: int  # place >> shift is below LEVELS


class Medians(NamedTuple):
    codebook: Floats
    winners: Ints  # each row's latest
    totals: Ints  # (cell): the weight of all rows
    places: Ints  # (cell, component): where the median is on the scale
    below: Ints  # (cell, component): the weight of the rows below that place
    histograms: Ints  # (cell, component, level): the weight at each level; empty if exact


@kernel
def quantise(x: Floats, bounds: Floats, keys: Ints) -> None:
    """Count the bounds below each value, by a binary search without branches."""
    for k in range(x.shape[1]):
        for row in range(len(x)):
            level = 0
            for bit in range(7, -1, -1):
                level += (bounds[k, level + (1 << bit) - 1] < x[row, k]) << bit
            keys[row, k] = level


@kernel
def recount(
    medians: Medians,
    scale: Scale,
    near: Neighbourhood,
    members: Ints,
    starts: Ints,
    first: int,
    stop: int,
) -> None:
    """Find the medians of some cells afresh, as a new neighbourhood requires."""
    keys, dimensions = scale.keys, scale.keys.shape[1]
    scratch = np.empty((dimensions, LEVELS), np.int32)
    weight_of = np.zeros(len(medians.totals) + 1, np.int32)
    for cell in range(first, stop):
        histogram = medians.histograms[cell] if len(medians.histograms) else scratch
        histogram.fill(0)
        total = 0
        for index in range(len(near.weights)):
            other, weight = neighbour(near, cell, index), near.weights[index]
            if other >= 0:
                total += weight * (starts[other + 1] - starts[other])
                for member in range(starts[other], starts[other + 1]):
                    row = members[member]
                    for k in range(dimensions):
                        histogram[k, np.uint32(keys[row, k] >> scale.shift)] += weight
        medians.totals[cell] = total
        for k in range(dimensions):
            level = below = 0
            for block in range(0, LEVELS, 16):
                inside = 0
                for step in range(16):
                    inside += histogram[k, np.uint32(block + step)]
                if 2 * (below + inside) >= total:
                    break
                level, below = block + 16, below + inside
            while 2 * (below + histogram[k, level]) < total:
                level, below = level + 1, below + histogram[k, level]
            medians.places[cell, k], medians.below[cell, k] = level << scale.shift, below
        _settle(medians, scale, near, cell, weight_of)


@kernel
def present(medians: Medians, scale: Scale, near: Neighbourhood, x: Floats, rows: Ints) -> None:
    """Find each row's winner in turn, and move the row's weight there if it has changed."""
    keys, places, below, histograms = scale.keys, medians.places, medians.below, medians.histograms
    changes = np.zeros(len(medians.totals), np.int64)
    weight_of = np.zeros(len(medians.totals) + 1, np.int32)
    for row in rows:
        old, new = signed(medians.winners[row]), nearest(medians.codebook, x[row])
        if old == new:
            continue
        medians.winners[row] = new
        for sign, centre in ((-1, old), (1, new)):
            for index in range(len(near.weights)):
                cell = neighbour(near, centre, index)
                if cell >= 0:
                    changes[cell] += sign * near.weights[index]
        for centre in (old, new):
            for index in range(len(near.weights)):
                cell = neighbour(near, centre, index)
                if cell < 0 or changes[cell] == 0:
                    continue
                change, changes[cell] = changes[cell], 0
                medians.totals[cell] += change
                for k in range(x.shape[1]):
                    below[cell, k] += change * (keys[row, k] < places[cell, k])
                if len(histograms):
                    for k in range(x.shape[1]):
                        histograms[cell, k, np.uint32(keys[row, k])] += change
                _settle(medians, scale, near, cell, weight_of)


@kernel
def _settle(
    medians: Medians, scale: Scale, near: Neighbourhood, cell: int, weight_of: Ints
) -> None:
    """Step each of a cell's medians to where half of the weight lies on either side (Eq. 8)."""
    total, exact = medians.totals[cell], len(scale.owners) > 0
    if total == 0:
        return
    histograms, owners, winners, values = (
        medians.histograms,
        scale.owners,
        medians.winners,
        scale.values,
    )
    places, belows, neuron = medians.places[cell], medians.below[cell], medians.codebook[cell]
    if exact:
        _mark(weight_of, near, cell, 1)

    def weight_at(k: int, place: int) -> int:
        at = np.uint32(place)
        return signed(weight_of[winners[owners[k, at]]] if exact else histograms[cell, k, at])

    for k in range(len(neuron)):
        place, below = signed(places[k]), belows[k]
        while 2 * below >= total:
            place -= 1
            below -= weight_at(k, place)
        through = below + weight_at(k, place)
        while 2 * through < total:
            place, below = place + 1, through
            through += weight_at(k, place)
        places[k], belows[k], neuron[k] = place, below, values[k, np.uint32(place)]
        if 2 * through == total:
            place += 1
            while weight_at(k, place) == 0:
                place += 1
            neuron[k] = (neuron[k] + values[k, place]) / 2
    if exact:
        _mark(weight_of, near, cell, 0)


@kernel
def _mark(weight_of: Ints, near: Neighbourhood, cell: int, factor: int) -> None:
    for index in range(len(near.weights)):
        other = neighbour(near, cell, index)
        if other >= 0:
            weight_of[other] = factor * near.weights[index]
