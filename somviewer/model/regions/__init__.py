"""Cells to named regions."""

from somviewer.model.regions.naming import Regions, find, names_from
from somviewer.model.regions.salience import Salience

__all__ = ["Regions", "Salience", "find", "names_from"]
