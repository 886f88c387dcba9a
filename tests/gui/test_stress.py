"""A seeded random sequence of window actions. SOMVIEWER_STRESS sets its length."""

import gc
import os
import random
import re
from collections import Counter
from dataclasses import replace

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QMenu,
    QMessageBox,
)

from somviewer import Atlas
from somviewer.model.model import Model
from somviewer.util.strings import one_line
from somviewer.work.quotations import quotation_of
from tests.gui.user import CONTROL, LEFT, PLAIN, SHIFT
from tests.samples import THEMES, books, dated_documents, themed_documents, write_folder

Key = Qt.Key
KEYS = [
    Key.Key_Left,
    Key.Key_Down,
    Key.Key_Plus,
    Key.Key_0,
    Key.Key_Escape,
    Key.Key_Space,
    Key.Key_Delete,
]


# What a user who clicks at random is rightly told.
EXPECTED = re.compile(
    "nothing to score|at least one algorithm|leave no document|Another map has been opened|"
    "does not know of any files|Zipf p|This preset keeps|marks no document|is on the map now|"
    "usable word|would have no column|holds no documents|cannot be split|can be moved|"
    "no themes to list"
)


def check_tags(annotated, handled):
    """Those that no click has `handled` are on the documents that they were made for."""
    for tag, keys in annotated.work.tags.items():
        tagged = annotated.documents.take(annotated.documents.positions_of(keys))
        if tag.startswith("is ") and tag not in handled:
            assert {one_line(f"is {each.text}") for each in tagged} <= {tag}


def note_handled_tags(user):
    """The set fills with the tags that the window's own commands give or take."""
    handled, edit = set(), user.session.edit

    def noting(label, work, subject=None):
        if label != "marking":
            handled.update(
                tag for tag, keys in work.tags.items() if keys != user.view.work.tags.get(tag)
            )
        edit(label, work, subject)

    user.session.edit = noting
    return handled


def actions(user, folder, rng):
    window, session, qtbot = user.window, user.session, user.qtbot
    sources = [
        write_folder(folder / "notes", themed_documents(15) + books(2)),
        folder / "dated.somv",
    ]
    sources.append(
        write_folder(folder / "few", [replace(d, labels=()) for d in themed_documents(1, 5)])
    )
    Atlas.build(dated_documents()).save(sources[1])
    views = [window.documents.map, window.words.map, window.filters.bars]
    views += [window.reader.strip] + [
        table.viewport()
        for table in (
            window.regions.table,
            window.listing.table,
            window.query.hits,
            window.tags.table,
            window.reader.text,
            window.themes.table,
            window.about.text,
        )
    ]

    def point(view):
        return QPoint(rng.randrange(max(1, view.width())), rng.randrange(max(1, view.height())))

    def usable(widgets):
        dialogs = [
            each for each in window.findChildren(QDialog) if each.isVisible() and each.isModal()
        ]
        return [
            w
            for w in widgets
            if w.isVisible() and w.isEnabled() and (not dialogs or dialogs[-1].isAncestorOf(w))
        ]

    def on_any(widgets, act):
        return lambda: (
            (found := usable(widgets() if callable(widgets) else widgets))
            and act(rng.choice(found))
        )

    def press_button(button):
        if not (
            button.objectName() == "menu"
            or button in (window.reader.link, window.reader.original)
            or button.text() == "Use it"
        ):
            qtbot.mouseClick(button, LEFT, PLAIN, QPoint(8, button.height() // 2))

    def pick(box):
        if box.findData("semantic") < 0:  # which would download a model
            user.press(box, rng.choice([Key.Key_Up, Key.Key_Down]))

    def use_a_menu():
        for menu in window.findChildren(QMenu):
            if menu.isVisible():
                item = rng.choice(
                    [each for each in menu.actions() if "original" not in each.text()]
                )
                qtbot.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(item).center())

    def quote():
        annotated = user.view.annotated
        position = rng.randrange(len(annotated.documents))
        made = quotation_of(annotated.keys(position)[0], annotated.documents[position].text, 3, 30)
        session.edit("quoting", annotated.work.quoting(made, rng.choice("ab")))

    def close_a_dialog():
        for dialog in window.findChildren(QDialog):
            if dialog.isVisible() and (
                isinstance(dialog, QFileDialog | QMessageBox) or rng.random() < 0.3
            ):
                dialog.reject()

    def tag():
        """With the document's own text, so that a tag on another would show."""
        annotated = user.view.annotated
        position = rng.randrange(len(annotated.documents))
        name = f"is {annotated.documents[position].text}"
        session.edit("marking", annotated.work.tagged(annotated.keys(position), name))

    words = " ".join(THEMES.values()).split()
    return {
        on_any(
            views,
            lambda view: qtbot.mouseClick(view, LEFT, rng.choice([PLAIN, SHIFT]), point(view)),
        ): 20,
        on_any(views[:3], lambda view: user.drag(view, *(point(view) for _ in range(4)))): 4,
        on_any(views[:2], lambda view: user.scroll(view, point(view), rng.randint(-5, 5))): 4,
        on_any([*views[:3], window.query.hits], lambda view: user.press(view, rng.choice(KEYS))): 6,
        on_any(views[:2], lambda view: user.press(view, Key.Key_A, CONTROL)): 1,
        on_any(
            [
                window.query.box,
                window.toolbar.search,
                window.reader.note,
                window.documents.layers.word,
            ],
            lambda box: user.type(box, rng.choice([*words, "", '"', "<b>"])),
        ): 8,
        on_any(
            lambda: [
                b
                for b in window.findChildren(QAbstractButton)
                if not isinstance(b.window(), QFileDialog)
            ],
            press_button,
        ): 16,
        on_any(
            lambda: [
                b for b in window.findChildren(QComboBox) if not isinstance(b.window(), QFileDialog)
            ],
            pick,
        ): 10,
        on_any([window.toolbar.open], lambda _: window.state.open([rng.choice(sources)])): 2,
        on_any(
            [window.toolbar.export], lambda _: window.state.mapper.add([rng.choice(sources[::2])])
        ): 1,
        on_any([window.toolbar.export], lambda _: session.save_as(folder / "saved.somv")): 1,
        on_any([window.toolbar.export], lambda _: window.state.mapper.refresh()): 1,
        on_any([window.toolbar.export], lambda _: tag()): 6,
        lambda: rng.choice([window.commands.undo, window.commands.redo]).trigger(): 2,
        on_any([window.toolbar.export], lambda _: quote()): 3,
        on_any(views[4:], lambda view: user.right_click(view, point(view))): 3,
        on_any(
            [window.regions.count.slider, window.themes.count.slider],
            lambda own: user.press(own, rng.choice(KEYS[:2])),
        ): 3,
        use_a_menu: 12,
        session.cancel: 1,
        close_a_dialog: 14,
        lambda: qtbot.wait(rng.choice([5, 30, 150])): 12,
    }


def census():
    """How many models are alive, and how many widgets of each class but Qt's one tooltip."""
    for _ in range(3):  # each round can free more for the next
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
    widgets = Counter(each.metaObject().className() for each in QApplication.allWidgets())
    del widgets["QTipLabel"]
    return sum(isinstance(each, Model) for each in gc.get_objects()), widgets


def test_random_actions_cause_no_error_and_leave_nothing_behind(user, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    length, window = int(os.environ.get("SOMVIEWER_STRESS", 300)), user.window
    rng = random.Random(length)
    weighted, handled = actions(user, tmp_path, rng), note_handled_tags(user)
    user.open(tmp_path / "dated.somv")
    for name in ("comparison", "net", "outliers", "course", "trend"):  # made on first use
        window.layouts.reveal(name)
    user.turn_to("Explore")  # each layout has splitters and tabs of its own
    models, widgets = census()
    for act in rng.choices(list(weighted), list(weighted.values()), k=length):
        act()
        QApplication.processEvents()
        if project := user.session.project:
            check_tags(project.whole, handled)

    window.layouts.choose("Explore")  # which lets a paused training go on
    user.wait()  # a job that ends may still open a dialog
    while shown := [
        w for w in window.findChildren(QDialog) + window.findChildren(QMenu) if w.isVisible()
    ]:
        shown[-1].close()
        user.wait()
    if user.view.annotated:  # the last collection's training may have been cancelled
        assert Atlas.open(user.view.kept_in).work == user.view.work
    user.state.open([tmp_path / "dated.somv"])
    user.wait()
    user.errors[:] = [message for message in user.errors if not EXPECTED.search(message)]
    models_after, widgets_after = census()
    assert models_after - models <= 5
    assert dict(widgets_after - widgets) == {}
    user.state.mapper.train()  # the window closes during this
