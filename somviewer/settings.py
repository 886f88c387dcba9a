"""What a user can set, and the one home of the defaults."""

import math
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, fields, replace
from numbers import Integral
from typing import Any

from somviewer.errors import SomviewerError

ALGORITHMS = {
    "batch": "Batch SOM",
    "som": "On-line SOM",
    "mmq": "Median, quantised (MMQ)",
    "mmwq": "Median, exact (MMWQ)",
    "zipf": "Zipf SOM",
}
FEATURES = {
    "latent": "Latent topics",
    "categories": "Word categories",
    "stems": "Word stems",
    "semantic": "Meanings and topics (downloads a model)",
}
INITIALISATIONS = {"linear": "Along the main axes", "sample": "Random sample"}
SPLITS = {"all": "All documents", "train": "Training documents only"}
RANKINGS = {"blend": "Words, topics and map", "neurons": "Neuron by neuron"}

FIGURES = {
    "documents": "Document map",
    "words": "Word map",
    "errors": "Mean squared error",
    "recall": "Precision by recall",
}
OPENING = 400  # characters
PAGE_TEXTS = {
    "opening": f"the title and the first {OPENING} characters",
    "full": "the title and the full text",
    "none": "only the title",
}
PRESETS = {"marginal-median": "The marginal-median paper", "zipf": "The Zipf paper"}
LANGUAGES = {
    "ar": "Arabic", "hy": "Armenian", "eu": "Basque", "ca": "Catalan", "zh": "Chinese",
    "cs": "Czech", "da": "Danish", "nl": "Dutch", "en": "English", "eo": "Esperanto",
    "et": "Estonian", "fi": "Finnish", "fr": "French", "de": "German", "el": "Greek",
    "hi": "Hindi", "hu": "Hungarian", "id": "Indonesian", "ga": "Irish", "it": "Italian",
    "ja": "Japanese", "ko": "Korean", "lt": "Lithuanian", "ne": "Nepali", "no": "Norwegian",
    "fa": "Persian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian", "ru": "Russian",
    "sr": "Serbian", "es": "Spanish", "sv": "Swedish", "ta": "Tamil", "th": "Thai",
    "tr": "Turkish", "yi": "Yiddish", "other": "Another language",
}  # fmt: skip

_SIGNED_FEATURES = "latent", "semantic"
_PAPERS: dict[str, Any] = {"grow": False, "ranking": "neurons", "language": "en"}
_PRESET_OPTIONS: dict[str, dict[str, Any]] = {
    "marginal-median": _PAPERS
    | {"algorithm": "mmwq", "features": "categories", "size": (9, 9), "word_size": (15, 15)},
    "zipf": _PAPERS | {"algorithm": "zipf", "features": "stems", "size": (4, 6), "init": "sample"},
}

EPOCHS = 20
MAX_EPOCHS = 10_000
MAX_SEED = 2**31 - 1
MAX_CELLS = 250_000
MAX_WORKING_BYTES = 6 * 10**9

Size = tuple[int, int]


@dataclass(frozen=True)
class Columns:
    """A table's columns by role. None: found from the header and contents. Empty: no column."""

    text: str | Sequence[str] | None = None  # several are joined
    title: str | None = None
    label: str | None = None
    id: str | None = None
    date: str | None = None
    link: str | None = None


@dataclass(frozen=True)
class Settings:
    """How to build the maps. Those left at None are chosen from the algorithm and the data."""

    algorithm: str = "batch"
    features: str | None = None
    size: Size | None = None
    word_size: Size | None = None
    epochs: int = EPOCHS
    seed: int = 0
    init: str = "linear"
    grow: bool = True
    split: str | None = None  # with a preset, the source's own split; otherwise "all"
    ranking: str = "blend"
    language: str | None = None
    stop_words: tuple[str, ...] = ()  # besides those of the language
    model: str = "Xenova/all-MiniLM-L6-v2"  # for semantic features: a hub name or a folder
    preset: str | None = None  # whose cleaning, thresholds and grouping apply
    as_printed: bool = False

    @classmethod
    def of(cls, **options: Any) -> "Settings":
        """The options, on top of the preset among them."""
        if unknown := options.keys() - {field.name for field in fields(cls)}:
            raise SomviewerError(f"There is no option called {min(unknown)!r}.")
        return cls(**(_PRESET_OPTIONS.get(options.get("preset", ""), {}) | options))

    def __post_init__(self) -> None:
        for name, choices in [
            ("algorithm", ALGORITHMS),
            ("init", INITIALISATIONS),
            ("ranking", RANKINGS),
        ]:
            check_choice(name, getattr(self, name), choices)
        codes = {name.casefold(): code for code, name in LANGUAGES.items()}
        if self.language:
            language = self.language.casefold()
            object.__setattr__(self, "language", codes.get(language, language))
        for name, choices in [("split", SPLITS), ("language", LANGUAGES), ("preset", PRESETS)]:
            if (value := getattr(self, name)) is not None:
                check_choice(name, value, choices)
        object.__setattr__(self, "model", str(self.model))
        words = [self.stop_words] if isinstance(self.stop_words, str) else self.stop_words
        object.__setattr__(self, "stop_words", tuple(words))
        object.__setattr__(self, "grow", self.grow and not self.as_printed)
        check_choice("features", self.feature_kind, FEATURES)
        if self.algorithm == "zipf" and self.features in _SIGNED_FEATURES:
            raise SomviewerError(
                f"The Zipf SOM compares distributions, which {self.features} features are not. "
                "Use the features 'stems' or 'categories'."
            )
        _check_integer("epochs", self.epochs, 1, MAX_EPOCHS)
        _check_integer("seed", self.seed, 0, MAX_SEED)
        for name in ("size", "word_size"):
            if (size := getattr(self, name)) is not None:
                object.__setattr__(self, name, parse_size(size))

    def changed(self, **options: Any) -> "Settings":
        """A preset among the options brings its own."""
        return Settings.of(
            **asdict(self) | _PRESET_OPTIONS.get(options.get("preset", ""), {}) | options
        )

    @property
    def feature_kind(self) -> str:
        return self.features or ("stems" if self.algorithm == "zipf" else "latent")

    def with_algorithm(self, algorithm: str) -> "Settings":
        """Features that the algorithm cannot take go back to automatic."""
        unfit = algorithm == "zipf" and self.features in _SIGNED_FEATURES
        return replace(self, algorithm=algorithm, features=None if unfit else self.features)

    def for_another_collection(self) -> "Settings":
        """Only the plainest choices carry over: not a preset, nor anything that downloads."""
        return (
            Settings()
            if self.preset
            else Settings(self.algorithm, epochs=self.epochs, seed=self.seed)
        )


def parse_size(size: str | Size) -> Size:
    """Rows and columns from '15x20' or a pair."""
    try:
        if isinstance(size, str):
            rows, columns = map(int, size.lower().replace("×", "x").split("x"))
        else:
            rows, columns = size
    except (TypeError, ValueError):
        raise SomviewerError(f"A size is ROWSxCOLUMNS, such as 15x20, not {size!r}.") from None
    shape = (
        _check_integer("rows", rows, 1, MAX_CELLS),
        _check_integer("columns", columns, 1, MAX_CELLS),
    )
    if math.prod(shape) > MAX_CELLS:
        raise SomviewerError(f"A map has at most {MAX_CELLS:,} cells; {rows}x{columns} has more.")
    return shape


def size_for(items: int, cells_per_root: float) -> Size:
    """A map that grows with the root of what it holds, and keeps a few items in each cell."""
    cells = min(cells_per_root * math.sqrt(items), items / 2.5, 10_000)
    rows = max(1, round(math.sqrt(cells)))
    return rows, max(min(items, 2), round(cells / rows))


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise SomviewerError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def _check_integer(name: str, value: object, low: int, high: int) -> int:
    if not isinstance(value, Integral) or not low <= int(value) <= high:
        raise SomviewerError(
            f"{name} must be a whole number from {low} to {high:,}, not {value!r}."
        )
    return int(value)
