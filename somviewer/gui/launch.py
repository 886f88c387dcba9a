"""Start the window, or say plainly why it cannot start."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from somviewer.drawing.system import missing_libraries, needing_qt
from somviewer.errors import SomviewerError

_NO_DISPLAY = (
    "There is no display to open the window on. Without one, you can still build a map:\n"
    "  somviewer build SOURCE... -o MAP.somv\n"
    "  somviewer build --sample -o sample.somv"
)


def launch(paths: Sequence[Path]) -> int:
    for path in paths:
        if not path.exists():
            raise SomviewerError(
                f"'{path}' is not a command, file or folder. See somviewer --help."
            )
    if sys.platform == "linux" and not any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    ):
        raise SomviewerError(_NO_DISPLAY)
    with needing_qt():
        from PySide6 import QtCore, QtWidgets

    def instead_of_aborting(kind: QtCore.QtMsgType, *_: object) -> None:
        if kind == QtCore.QtMsgType.QtFatalMsg:
            print(f"somviewer: {missing_libraries() or _NO_DISPLAY}", file=sys.stderr, flush=True)
            os._exit(1)

    QtCore.qInstallMessageHandler(instead_of_aborting)
    application = QtWidgets.QApplication(["somviewer"])
    QtCore.qInstallMessageHandler(None)

    from somviewer.gui.window import Window

    share_the_interpreter()
    window = Window(QtCore.QSettings("somviewer", "somviewer"))
    sys.excepthook = lambda _, error, __: window.state.report(error)
    window.show()
    QtCore.QTimer.singleShot(0, lambda: window.files.start(paths))
    return application.exec()


def share_the_interpreter() -> None:
    """Keep workers from stalling the window, which needs the GIL hundreds of times a frame."""
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0002)  # Windows would spin
    gc.freeze()  # with the next line, moves all objects to the oldest generation, unsearched
    gc.unfreeze()
    gc.set_threshold(2000, 5, 10_000)  # a full collection stops every thread
