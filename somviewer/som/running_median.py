"""Weighted medians that follow each change of winner by a few steps along an ordered scale."""

from typing import NamedTuple

import numpy as np

from somviewer.som.kernels import Neighbourhood, inner_kernel, kernel, nearest, neighbour, signed
from somviewer.util.arrays import Floats, Ints

LEVELS = 256
PADDED_LEVELS = LEVELS + 16  # histograms a power of two apart would fight for the same cache lines


class Scale(NamedTuple):
    """For each component, the ascending values that a median can take."""

    keys: Ints  # (row, component): the row's place on the scale
    values: Floats  # (component, place)
    owners: Ints  # (component, place): the one row at that place; empty where rows share levels
    shift: int  # place >> shift is below LEVELS


class Medians(NamedTuple):
    """A median is in place while `lower` > 0 and `upper` >= 0."""

    codebook: Floats
    winners: Ints  # each row's latest
    totals: Ints  # (cell): the weight of all rows
    places: Ints  # (cell, component): where the median is on the scale
    lower: Ints  # (cell, component): the weight from that place up, less the weight below it
    upper: Ints  # (cell, component): the weight up to and at that place, less the weight above it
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
    keys, shift, dimensions = scale.keys, scale.shift, scale.keys.shape[1]
    scratch = np.empty((dimensions, PADDED_LEVELS), np.int32)
    weight_of = np.zeros(len(medians.totals) + 1, np.uint8)
    components = np.empty(dimensions, np.uint32)
    for k in range(dimensions):
        components[k] = k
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
                        histogram[k, np.uint32(keys[row, k] >> shift)] += weight
        medians.totals[cell] = total
        for k in range(dimensions):
            level = below = 0
            for width in (64, 16, 4, 1):  # three sums narrow the median's level to a quarter
                start, through = level, below
                for quarter in range(3):
                    for step in range(width):
                        through += histogram[k, np.uint32(start + quarter * width + step)]
                    if 2 * through < total:
                        level, below = level + width, through
            medians.places[cell, k] = level << shift
            medians.lower[cell, k] = total - 2 * below
            medians.upper[cell, k] = 0
        _settle(medians, scale, near, cell, components, dimensions, weight_of)


@kernel
def present(medians: Medians, scale: Scale, near: Neighbourhood, x: Floats, rows: Ints) -> None:
    """Find each row's winner in turn, and move the row's weight there if it has changed."""
    keys, histograms, dimensions = scale.keys, medians.histograms, x.shape[1]
    places, lower, upper = medians.places, medians.lower, medians.upper
    changes = np.zeros(len(medians.totals), np.int32)
    weight_of = np.zeros(len(medians.totals) + 1, np.uint8)
    unsettled, components = np.empty(dimensions, np.int32), np.empty(dimensions, np.uint32)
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
                for k in range(dimensions):
                    was_between = upper[cell, k] == 0
                    lower[cell, k] += change if keys[row, k] >= places[cell, k] else -change
                    upper[cell, k] += change if keys[row, k] <= places[cell, k] else -change
                    unsettled[k] = was_between | (lower[cell, k] <= 0) | (upper[cell, k] <= 0)
                if len(histograms):
                    for k in range(dimensions):
                        histograms[cell, k, np.uint32(keys[row, k])] += change
                count = 0
                for k in range(dimensions):
                    components[np.uint32(count)] = k
                    count += unsettled[k]
                _settle(medians, scale, near, cell, components, count, weight_of)


@inner_kernel
def _settle(
    medians: Medians,
    scale: Scale,
    near: Neighbourhood,
    cell: int,
    components: Ints,
    count: int,
    weight_of: Ints,
) -> None:
    """Step some of a cell's medians to where half of the weight lies on either side (Eq. 8)."""
    exact = len(scale.owners) > 0
    if count == 0 or medians.totals[cell] == 0:
        return
    histograms = medians.histograms
    winners = medians.winners
    owners = scale.owners
    values = scale.values
    if exact:
        _mark(weight_of, near, cell, 1)

    def weight_at(k: int, place: int) -> int:
        at = np.uint32(place)
        return (
            signed(weight_of[winners[owners[k, at]]]) if exact else signed(histograms[cell, k, at])
        )

    for number in range(count):
        k = components[number]
        place, lower = signed(medians.places[cell, k]), signed(medians.lower[cell, k])
        while lower <= 0:
            place -= 1
            lower += 2 * weight_at(k, place)
        upper = 2 * weight_at(k, place) - lower
        while upper < 0:
            place, lower = place + 1, -upper
            upper += 2 * weight_at(k, place)
        medians.places[cell, k] = place
        medians.lower[cell, k] = lower
        medians.upper[cell, k] = upper
        value = values[k, np.uint32(place)]
        if upper == 0:
            place += 1
            while weight_at(k, place) == 0:
                place += 1
            value = (value + values[k, place]) / 2
        medians.codebook[cell, k] = value
    if exact:
        _mark(weight_of, near, cell, 0)


@inner_kernel
def _mark(weight_of: Ints, near: Neighbourhood, cell: int, factor: int) -> None:
    for index in range(len(near.weights)):
        other = neighbour(near, cell, index)
        if other >= 0:
            weight_of[other] = factor * near.weights[index]
