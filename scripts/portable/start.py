"""What the portable folder's two programs run: pythonw.exe for the window, or else python.exe."""

import ctypes
import os
import subprocess
import sys

_ERROR_ICON = 0x10
_SHOWN_LINES = 15


def window() -> int:
    """There is no console, so a failure, or even a crash, is told in a message box."""
    result = subprocess.run(
        [sys.executable, "-m", "somviewer", *sys.argv[1:]],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    )
    if result.returncode:
        lines = result.stderr.splitlines()[-_SHOWN_LINES:]
        text = "\n".join([*lines, "", f"somviewer stopped with code {result.returncode:#x}."])
        ctypes.WinDLL("user32").MessageBoxW(None, text.strip(), "somviewer", _ERROR_ICON)
    return result.returncode


def command_line() -> int:
    from somviewer.cli import main

    return main()


# These belong to another Python, or would load another program's Qt.
for name in list(os.environ):
    if name.startswith(("PYTHON", "NUMBA_", "PYQTGRAPH_")) or name.endswith("_PLUGIN_PATH"):
        del os.environ[name]
sys.exit(window() if sys.executable.endswith("pythonw.exe") else command_line())
