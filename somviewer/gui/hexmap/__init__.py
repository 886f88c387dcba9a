"""A hexagonal map on the screen. It shows what it is given, and decides nothing."""

from somviewer.gui.hexmap.picture import Label, Marks, Picture
from somviewer.gui.hexmap.view import HexMap

__all__ = ["HexMap", "Label", "Marks", "Picture"]
