#!/bin/sh
# Builds the wheel, installs it in a clean environment, and uses it from outside the checkout.
set -eu
python=${1:-python3}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/source"
cp -R pyproject.toml README.md LICENSE somviewer resources docs "$work/source"
cd "$work"
"$python" -m venv environment
environment/bin/pip wheel -q --disable-pip-version-check --no-deps ./source
rm -r source
environment/bin/pip install -q --disable-pip-version-check somviewer-*.whl

export SOMVIEWER_HOME="$work/home"
environment/bin/somviewer --version
test -f environment/lib/*/site-packages/somviewer/docs/guide.md
environment/bin/somviewer build --sample -o sample.somv --algorithm som
for name in map.png page.html table.xlsx; do
    environment/bin/somviewer export sample.somv -o $name
done
XDG_CONFIG_HOME=$work QT_QPA_PLATFORM=offscreen environment/bin/python - <<'PYTHON'
import os
import threading

from somviewer import cli
from somviewer.gui.panels.maps.documents import DocumentMapPanel


def drawn(panel, *view, picture=DocumentMapPanel.picture):
    print(f"The window mapped {picture(panel, *view).counts.sum()} passages.", flush=True)
    os._exit(0)


DocumentMapPanel.picture = drawn
threading.Timer(120, os._exit, [1]).start()
cli.main([])
PYTHON
