"""The mean squared error of both maps, epoch by epoch."""

from somviewer.drawing import curves
from somviewer.drawing.chart import Chart
from somviewer.gui.session import Session
from somviewer.gui.widgets.basic import Card


class ErrorPlot(Card):
    def __init__(self, session: Session) -> None:
        super().__init__("Mean squared error")
        self.session = session
        self.chart = Chart("epoch")
        self.body.addWidget(self.chart)
        self.setToolTip("How far documents and words lie from their cells. Lower is a closer fit.")
        session.atlas_changed.connect(self._refresh)
        session.drafts_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self.session
        if atlas := session.shown:
            documents, words = atlas.document_map.curve, atlas.word_map.curve
            earlier, settings = session.work and session.work.earlier, atlas.settings
        else:
            drafts = session.document_draft, session.word_draft
            documents, words = (draft.snapshot.curve if draft else () for draft in drafts)
            earlier, settings = session.atlas, session.settings
        before = earlier.document_map.curve if earlier else ()
        self.chart.present(curves.errors(documents, words, before))
        self.chart.plot.setXRange(0, max(settings.epochs, len(before) - 1), 0)
        self.caption.setText(f"{documents[-1]:.3f}" if documents else "")
        self.show_hint("" if words else "The error falls here as the maps train.")
