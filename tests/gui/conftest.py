import threading

import pytest
from PySide6.QtCore import QEvent, QSettings, Qt
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from somviewer.gui.window import Window
from tests.gui.user import User
from tests.samples import themed_documents, write_folder


@pytest.fixture
def notes(tmp_path):
    return write_folder(tmp_path / "notes", themed_documents())


@pytest.fixture
def new_user(qtbot, tmp_path):
    """Gives someone at a fresh window. Fails a test that meets an error or leaves a thread."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    threads, people = set(threading.enumerate()), []

    def start():
        window = Window(QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat))
        window.resize(1366, 768)
        with qtbot.waitActive(window):
            window.show()
        people.append(User(qtbot, window))
        return people[-1]

    yield start
    for person in people:
        if isValid(person.window):
            person.leave()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert [error for person in people for error in person.errors] == []
    assert {
        thread for thread in threading.enumerate() if "somviewer-task" in thread.name
    } <= threads


@pytest.fixture
def user(new_user):
    return new_user()
