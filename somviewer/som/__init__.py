"""Arrays to maps."""

from somviewer.som.estimator import SOM
from somviewer.som.lattice import Lattice
from somviewer.som.trained import TrainedMap
from somviewer.som.training import Snapshot

__all__ = ["SOM", "Lattice", "Snapshot", "TrainedMap"]
