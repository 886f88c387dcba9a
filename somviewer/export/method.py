"""How a map and its themes were made, in words that a paper could use."""

from collections.abc import Iterator

from somviewer import __version__
from somviewer.algorithms import ALGORITHMS
from somviewer.explore.annotated import AnnotatedModel
from somviewer.explore.chance import FALSE_DISCOVERY_RATE
from somviewer.explore.themes import ThemeTable
from somviewer.settings import Settings
from somviewer.util.strings import counted

_SOM = "Kohonen, T. (2001). Self-Organizing Maps (3rd ed.). Springer."
_WARD = (
    "Ward, J. H. (1963). Hierarchical grouping to optimize an objective function. "
    "Journal of the American Statistical Association, 58, 236–244."
)
_FALSE_DISCOVERY = (
    "Benjamini, Y., & Hochberg, Y. (1995). Controlling the false discovery rate. "
    "Journal of the Royal Statistical Society B, 57, 289–300."
)
_FEATURES = {
    "latent": "by latent semantic analysis of its word stems",
    "semantic": "by latent semantic analysis of its word stems, blended with the sentence model {}",
    "categories": "by its histogram over a map of word categories",
    "stems": "by the frequencies of its word stems",
    "numbers": "by its numbers, standardised, with missing ones estimated from the others",
}


def method(annotated: AnnotatedModel, table: ThemeTable, of: str, is_part: bool) -> str:
    part = f"The figures here are for a selection of {counted(table.total, 'document')}."
    return " ".join([*_sentences(annotated, table, of), *[part] * is_part])


def references(table: ThemeTable, of: str) -> list[str]:
    return [*[_FALSE_DISCOVERY] * bool(table.crosstab), _SOM, *[_WARD] * (of == "regions")]


def _training(settings: Settings) -> Iterator[str]:
    yield ALGORITHMS[settings.algorithm].title
    yield counted(settings.epochs, "epoch")
    if settings.neighbourhood != Settings.neighbourhood:
        yield f"{settings.neighbourhood} neighbourhood"
    for name, span in (("radius", settings.radius), ("learning rate", settings.learning_rate)):
        if span:
            yield f"{name} from {span[0]:g} to {span[1]:g}"
    yield f"seed {settings.seed}"


def _sentences(annotated: AnnotatedModel, table: ThemeTable, of: str) -> Iterator[str]:
    model, settings, division = annotated.model, annotated.settings, annotated.division
    lattice, unit = model.row_map.lattice, model.unit
    yield f"We analysed {counted(len(model.documents), 'document')} with somviewer {__version__}."
    if copies := len(model.index.copies):
        yield f"Of these, {copies:,} repeated another and were counted once with it."
    if len(model.unplaced):
        yield f"{counted(len(model.unplaced), 'document')} had no usable word to be mapped by."
    if unit == "passage":
        yield "Long documents were cut into passages, and count towards each theme that they touch."
    features = _FEATURES[settings.feature_kind].format(
        settings.model.replace("\\", "/").split("/")[-1]
    )
    smoothed = (
        ""
        if model.encoder.histogram or model.encoder.measurements
        else ", smoothed over its nearest neighbours"
    )
    names = "phrases that are common within a theme and rare elsewhere"
    names = "the columns that are most unlike the average" if model.encoder.measurements else names
    yield (
        f"Each {unit} was represented {features}{smoothed}, and placed on a self-organising map "
        f"(Kohonen, 2001) of {lattice.rows} × {lattice.columns} {lattice.kind} cells "
        f"({', '.join(_training(settings))})."
    )
    if len(model.added):
        yield f"{counted(len(model.added), 'document')} joined the map after it had been trained."
    if of == "tags":
        yield "The themes are tags that the analyst gave, and a document can have several."
    else:
        yield (
            "Themes are groups of cells, found by Ward’s clustering (Ward, 1963) and k-means, and "
            f"named by {names}."
        )
        if edited := sum(map(bool, division.edits)):
            yield f"The analyst then edited or named {edited:,} of the {len(division):,} themes."
    if table.set_aside:
        yield f"Shares leave out {counted(table.set_aside, 'document')} set aside as noise."
    chosen = "the analyst’s own, or else " * (of == "tags")
    yield f"Quotations are {chosen}chosen by the program from the most central texts of each theme."
    if crosstab := table.crosstab:
        tests = "Fisher’s exact test" + " and Welch’s test" * (unit == "passage")
        yield (
            f"For each theme, each group of ‘{crosstab.field.name}’ was compared with the other "
            f"groups by {tests}, at a false discovery rate of {FALSE_DISCOVERY_RATE:.0%} "
            "(Benjamini & Hochberg, 1995)."
        )
