"""docs/architecture.md says that an algorithm takes one file and one line."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]

USE = """
import somviewer.cli
from PySide6 import QtCore, QtWidgets
from somviewer import SOM, Atlas
from somviewer.gui.window import Window

assert somviewer.cli.main(["build", "--sample", "-o", "m.somv", "--algorithm", "lazy"]) == 0
assert SOM(2, 2, "lazy").fit([[0, 1], [1, 0], [2, 2]]).mse_ >= 0
application = QtWidgets.QApplication([])
window = Window(QtCore.QSettings("settings.ini", QtCore.QSettings.Format.IniFormat))
evaluation = Atlas.build(["anchor tide", "violin choir", "comet"]).compare(["lazy", "batch"])
window.comparison.present(evaluation)
print(window.toolbar.algorithm.itemText(0), "/", Atlas.open("m.somv").settings.algorithm)
window.close()
"""


def test_the_manuals_algorithm_works_in_all_three_faces(tmp_path):
    rule, line = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/architecture.md").read_text("utf-8"), re.DOTALL
    )
    package = shutil.copytree(ROOT / "somviewer", tmp_path / "somviewer")
    shutil.copytree(ROOT / "resources", package / "resources")
    (package / "som" / "lazy.py").write_text(rule)
    table = package / "algorithms.py"
    table.write_text(
        table.read_text("utf-8").replace("ALGORITHMS = {\n", f"ALGORITHMS = {{\n{line}"), "utf-8"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path), "QT_QPA_PLATFORM": "offscreen"}
    result = subprocess.run(
        [sys.executable, "-c", USE], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert result.stdout.splitlines()[-1:] == ["Lazy SOM / lazy"], result.stderr
