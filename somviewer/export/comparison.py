"""A comparison of algorithms as tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from somviewer.evaluation import measures
from somviewer.evaluation.evaluate import Evaluation
from somviewer.evaluation.query_set import Scores
from somviewer.export.table_rows import Cell, Table

UNLIKE = " †"


@dataclass(frozen=True)
class Results:
    """Of one ranking, on the queries of one topic or of all."""

    evaluation: Evaluation
    ranking: str
    topic: str | None

    @cached_property
    def of_maps(self) -> list[Scores]:
        runs = self.evaluation.runs
        return [run.scores[self.ranking].about(self.topic) for run in runs if run.scores]

    @cached_property
    def of_all(self) -> list[Scores]:
        return self.of_maps + [scores.about(self.topic) for scores in self.evaluation.baselines]

    @property
    def tested(self) -> list[Scores]:
        """By the ANOVA."""
        return self.of_maps if len(self.of_maps) > 1 else self.of_all

    @property
    def footnote(self) -> str:
        is_needed = any(map(self.evaluation.is_unlike, self.evaluation.runs))
        return "† maps other vectors, so its MSE is not comparable." * is_needed

    def tables(self) -> dict[str, Table]:
        tables = {"Scores": self.scores(), "MSE by epoch": self._errors()}
        if self.of_all:
            tables["Precision by recall"] = _table(
                ["Recall", *(scores.name for scores in self.of_all)],
                zip(
                    measures.RECALLS.round(2).tolist(),
                    *(s.curve.tolist() for s in self.of_all),
                    strict=True,
                ),
            )
        if test := measures.anova([scores.curve for scores in self.tested]):
            groups, names = len(self.tested), "; ".join(scores.name for scores in self.tested)
            freedom = groups - 1, groups * (len(measures.RECALLS) - 1)
            tables["ANOVA"] = _table(
                ["Groups", "df between", "df within", "F", "p"], [[names, *freedom, *test]]
            )
        return tables

    def scores(self) -> Table:
        rows: dict[str, list[Cell]] = {}
        for run, name in zip(self.evaluation.runs, self._names(), strict=True):
            trained = run.model.document_map
            seconds = trained.seconds + run.model.word_map.seconds
            purity: Cell = "" if run.purity is None else run.purity
            rows[run.name] = [
                name,
                seconds or "",
                trained.curve[-1],
                trained.topographic_error,
                purity,
            ]
        for scores in self.of_all:
            row = rows.setdefault(scores.name, [scores.name, *[""] * 4])
            row += scores.precision, scores.average_precision
        header = ["Method", "Seconds", "MSE", "TE", "Purity", f"P@{self.evaluation.k}", "AP"]
        return _table(header, ([*row, "", ""][: len(header)] for row in rows.values()))

    def _errors(self) -> Table:
        curves = [run.model.document_map.curve for run in self.evaluation.runs]
        return _table(["Epoch", *self._names()], zip(range(len(curves[0])), *curves, strict=True))

    def _names(self) -> list[str]:
        return [run.name + UNLIKE * self.evaluation.is_unlike(run) for run in self.evaluation.runs]


def _table(header: list[str], rows: Iterable[Sequence[Cell]]) -> Table:
    listed = list(rows)
    return Table(header, len(listed), iter(listed))
