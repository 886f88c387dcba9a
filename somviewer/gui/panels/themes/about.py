"""The selected theme: its other names, and some of its own words."""

from html import escape
from typing import NamedTuple

from PySide6.QtCore import QEvent, QUrl
from PySide6.QtWidgets import QTextBrowser

from somviewer.drawing import scheme
from somviewer.explore.annotated import AnnotatedModel
from somviewer.explore.fields import TAG
from somviewer.explore.themes import Theme
from somviewer.gui.state.state import State
from somviewer.gui.state.view import ViewState
from somviewer.gui.widgets.basic import Card
from somviewer.search.excerpts import Excerpt
from somviewer.util.strings import one_line


class _About(NamedTuple):
    seen: AnnotatedModel
    theme: Theme
    quotations: list[Excerpt]


class AboutPanel(Card):
    def __init__(self, state: State) -> None:
        super().__init__("Theme")
        self._state = state
        self._shown: _About | None = None
        self.text = QTextBrowser(openLinks=False)
        self.text.setObjectName("about")
        self.text.setAccessibleName("Phrases and quotations")
        self.body.addWidget(self.text)
        self.text.anchorClicked.connect(self._follow)
        state.supply(self, self.appeared, _needs, _about, self._present)
        self._present(None)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and "text" in vars(self):
            self._present(self._shown)

    def _present(self, about: _About | None) -> None:
        self._shown = about
        self.heading.setText(about.theme.name if about else "Theme")
        self.show_hint("" if about else "Click a theme for its other names and its quotations.")
        if not about:
            return
        colours = scheme.current()

        def link(kind: str, number: int, text: str, colour: str) -> str:
            style = f"text-decoration: none; color: {colour}"
            return f'<a href="{kind}:{number}" style="{style}">{escape(one_line(text))}</a>'

        names = [
            link("name", at, own, colours.structure) for at, own in enumerate(about.theme.phrases)
        ]
        lines = [f"Click to name it: {' · '.join(names)}"] if names else []
        lines += (
            link("read", at, f"“{own.text[:600]}”", colours.ink)
            for at, own in enumerate(about.quotations)
        )
        self.text.setHtml(
            "".join(
                f'<p style="color: {colours.muted}; margin: 0 0 7px">{line}</p>' for line in lines
            )
        )

    def _follow(self, link: QUrl) -> None:
        if not (about := self._shown):
            return
        if link.scheme() == "name":
            name, regions = about.theme.phrases[int(link.path())], about.theme.regions
            self._state.editing.edit(
                "renaming", lambda own: own.changed(regions, name=name), about.seen
            )
        elif about.seen.model is self._state.view.model:
            own = about.quotations[int(link.path())]
            self._state.search.open_document(own.position, max(0, own.start), max(0, own.end))


def _needs(view: ViewState) -> object:
    chosen = view.choice.regions if view.themes_of == "regions" else view.choice.filters.get(TAG)
    return (chosen, view.themes_of, view.theming) if view.model and chosen else None


def _about(view: ViewState) -> _About | None:
    assert view.annotated
    own = view.annotated
    chosen = next(filter(view.choice.holds, own.list_themes(view.themes_of)), None)
    return _About(own, chosen, own.typical_quotations(chosen, 5)) if chosen else None
