import threading

import pytest
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QApplication

from somviewer.gui.window import Window
from tests.gui.user import User
from tests.samples import themed_documents, write_folder


@pytest.fixture
def notes(tmp_path):
    return write_folder(tmp_path / "notes", themed_documents())


@pytest.fixture
def user(qtbot, tmp_path):
    """Someone at a fresh window. Fails a test that meets an error or leaves a thread behind."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    threads = set(threading.enumerate())
    window = Window(QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat))
    window.resize(1366, 768)
    with qtbot.waitActive(window):
        window.show()
    person = User(qtbot, window)
    yield person
    window.session.works.clear()  # so that closing does not ask
    window.close()
    window.deleteLater()
    assert person.errors == []
    assert {thread for thread in threading.enumerate() if "somviewer" in thread.name} <= threads
