"""Cells to named regions."""

from somviewer.regions.naming import Regions, find, names_from
from somviewer.regions.salience import Salience

__all__ = ["Regions", "Salience", "find", "names_from"]
