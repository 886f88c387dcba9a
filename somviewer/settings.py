"""What a user can set, and the one home of the defaults."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any

from somviewer.algorithms import ALGORITHMS, TrainingOptions
from somviewer.errors import (
    SomviewerError,
    check_choice,
    check_integer,
    check_options,
    keep_integer,
)

FEATURES = {
    "latent": "Latent topics",
    "categories": "Word categories",
    "stems": "Word stems",
    "semantic": "Meanings and topics (downloads a model)",
    "numbers": "A table's numbers",
}
SPLITS = {"all": "All documents", "train": "Training documents only"}
UNITS = {
    "auto": "Passages of long documents",
    "document": "Whole documents",
    "passage": "Passages of all documents",
}
RANKINGS = {
    "blend": "Words, topics and map",
    "neurons": "Neuron by neuron",
    "pool": "Words, in a pool that the map picks",
}

TABLE_ROWS = "documents", "passages", "quotations", "regions"
THEMES = {"regions": "Regions", "tags": "Tags"}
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
    "titles": "the title",
    "none": "no title and no text",
}
DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " ", "none": ""}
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

_SIGNED_FEATURES = "latent", "semantic", "numbers"
_PAPERS: dict[str, Any] = {
    "grow": False,
    "ranking": "neurons",
    "language": "en",
    "unit": "document",
    "own_split": True,
    "porter_without_numbers": True,
    "find_boilerplate": False,
    "find_copies": False,
    "sample_terms": False,
}
_PRESET_OPTIONS: dict[str, dict[str, Any]] = {
    "marginal-median": _PAPERS
    | {"algorithm": "mmwq", "features": "categories", "size": (9, 9), "word_size": (15, 15)}
    | {"fewest_uses": 20},
    "zipf": _PAPERS
    | {"algorithm": "zipf", "features": "stems", "size": (4, 6), "init": "sample"}
    | {"group_by_label": True, "shared_stems_only": True},
}

MAP_SUFFIX = ".somv"
MAX_CELLS = 1_100_000  # WEBSOM had 1,002,240
MAX_CELLS_IN_TURN = 250_000  # for the rules that search the whole map for one row at a time
MAX_REGIONS = 1000

Size = tuple[int, int]


@dataclass(frozen=True)
class Form:
    """How a file becomes text and rows. None: as its contents suggest."""

    encoding: str | None = None  # empty: the same
    delimiter: str | None = None  # empty: each line is one cell
    header_row: int | None = None  # from 1; 0: there is none
    each_answer: bool | Sequence[str] | None = None  # of these questions, or of all open ones
    ocr: bool | None = None  # recognise the text of scans and pictures

    def __post_init__(self) -> None:
        if self.encoding:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise SomviewerError(
                    f"There is no encoding called {self.encoding!r}. Try utf-8 or windows-1252."
                ) from None
        if self.delimiter is not None:
            sign = DELIMITERS.get(self.delimiter.replace("\\t", "tab").lower(), self.delimiter)
            if sign[1:] or sign in ('"', "\n", "\r"):
                raise SomviewerError(
                    f"A delimiter is one character or one of {', '.join(DELIMITERS)}, "
                    f"not {self.delimiter!r}."
                )
            object.__setattr__(self, "delimiter", sign)
        if self.header_row is not None:
            keep_integer(self, "header_row", 0, 10**6)
        if isinstance(self.each_answer, list):
            object.__setattr__(self, "each_answer", tuple(self.each_answer))

    @property
    def given(self) -> dict[str, Any]:
        values = ((each.name, getattr(self, each.name)) for each in fields(Form))
        return {name: value for name, value in values if value is not None}

    def changed(self, later: "Form") -> "Form":
        return Form(**self.given | later.given)


@dataclass(frozen=True)
class ReadOptions(Form):
    """With a table's columns by role. None: found from the header and contents. Empty: none."""

    text: str | Sequence[str] | None = None  # several are joined
    title: str | None = None
    label: str | None = None
    id: str | None = None
    date: str | None = None
    link: str | None = None
    per_file: Mapping[str, Form] = field(default_factory=dict)  # or sheet; in place of the above

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.text is not None and not isinstance(self.text, str):
            object.__setattr__(self, "text", tuple(self.text))

    @classmethod
    def taken_from(cls, keywords: dict[str, Any]) -> "ReadOptions":
        """Those that are among `READ_KEYWORDS`, which leave the dictionary."""
        own = {name.removesuffix("_column"): keywords.pop(name, None) for name in READ_KEYWORDS}
        if own["each_answer"] is True and (text := own["text"]):  # it names the questions
            own |= {"each_answer": [text] if isinstance(text, str) else list(text), "text": None}
        return cls(**own)

    @property
    def roles(self) -> dict[str, Any]:
        return {role: name for role in ROLES if (name := getattr(self, role)) is not None}

    def form_of(self, name: str) -> Form:
        """Of a file, or of a sheet such as 'book.xlsx, May'."""
        return self.per_file.get(name) or self.per_file.get(name.rpartition(", ")[0], self)

    def with_forms_of(self, later: "ReadOptions") -> "ReadOptions":
        forms = {name: form.changed(later) for name, form in self.per_file.items()}
        return replace(self, **later.given, per_file={**forms, **later.per_file})


ROLES = "text", "title", "label", "id", "date", "link"
READ_KEYWORDS = [f"{role}_column" for role in ROLES] + [each.name for each in fields(Form)]


@dataclass(frozen=True)
class Recipe:
    """The plain options that only presets change."""

    own_split: bool = False  # map only the training documents, where the source marks any
    group_by_label: bool = False  # map groups of documents that share a label
    porter_without_numbers: bool = False  # Porter's original stemmer, and no word with a digit
    find_boilerplate: bool = True
    find_copies: bool = True
    sample_terms: bool = True  # learn a large collection's terms from a sample of it
    fewest_uses: int = 0  # if set, exactly the stems used so often shape the maps
    shared_stems_only: bool = False  # 'stems' counts only those that every document has


@dataclass(frozen=True)
class Settings(Recipe, TrainingOptions):
    """How to build the maps. Those left at None are chosen from the algorithm and the data."""

    features: str | None = None
    size: Size | None = None
    word_size: Size | None = None
    regions: int | None = None
    unit: str = "auto"
    split: str | None = None
    ranking: str = "blend"
    pool: int = 200  # rows, for the ranking of that name
    language: str | None = None
    stop_words: tuple[str, ...] = ()  # besides those of the language
    model: str = "Xenova/all-MiniLM-L6-v2"  # the sentence model: a hub name or a folder
    meanings_if_short: bool = False  # automatic features may be semantic; it never downloads
    preset: str | None = None  # only a name to show; `changed` has expanded it

    @classmethod
    def of(cls, **options: Any) -> "Settings":
        return cls().changed(**options)

    def changed(self, **options: Any) -> "Settings":
        """A preset among the options brings its own, which the others override."""
        check_options(options, (each.name for each in fields(self)))
        if "preset" in options:
            options = asdict(Recipe()) | _PRESET_OPTIONS.get(options["preset"], {}) | options
        return replace(self, **options)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("unit", self.unit, UNITS)
        check_choice("ranking", self.ranking, RANKINGS)
        keep_integer(self, "pool", 1, 10**9)
        if self.regions is not None:
            keep_integer(self, "regions", 1, MAX_REGIONS)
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
        check_choice("features", self.feature_kind, FEATURES)
        if self.on_distributions and self.features in _SIGNED_FEATURES:
            raise SomviewerError(
                f"The {ALGORITHMS[self.algorithm].title} compares distributions, which "
                f"{self.features} features are not. Use the features 'stems' or 'categories'."
            )
        for name in ("size", "word_size"):
            if (size := getattr(self, name)) is not None:
                object.__setattr__(self, name, size := parse_size(size))
                if math.prod(size) > MAX_CELLS_IN_TURN and self.algorithm != "batch":
                    raise SomviewerError(
                        f"Only the batch SOM trains more than {MAX_CELLS_IN_TURN:,} cells."
                    )

    @property
    def feature_kind(self) -> str:
        return self.features or ("stems" if self.on_distributions else "latent")

    @property
    def unit_length(self) -> bool:
        """Whether vectors are scaled to length 1, which the papers do not do."""
        return not self.as_printed

    @property
    def vectors(self) -> object:
        """Two maps' errors can be compared if this is the same."""
        return self.feature_kind, self.on_distributions, self.unit_length

    def with_algorithm(self, algorithm: str) -> "Settings":
        """Features or a learning rate that the algorithm cannot take go back to automatic."""
        check_choice("algorithm", algorithm, ALGORITHMS)
        chosen = ALGORITHMS[algorithm]
        is_unfit = chosen.distributions and self.features in _SIGNED_FEATURES
        return replace(
            self,
            algorithm=algorithm,
            features=None if is_unfit else self.features,
            learning_rate=self.learning_rate if chosen.takes_rate(self.as_printed) else None,
        )

    def for_another_collection(self) -> "Settings":
        """Only the plainest choices carry over: not a preset, nor anything that downloads."""
        if self.preset:
            return Settings()
        return Settings(algorithm=self.algorithm, epochs=self.epochs, seed=self.seed)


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
        check_integer("rows", rows, 1, MAX_CELLS),
        check_integer("columns", columns, 1, MAX_CELLS),
    )
    if math.prod(shape) > MAX_CELLS:
        raise SomviewerError(f"A map has at most {MAX_CELLS:,} cells; {rows}x{columns} has more.")
    return shape


def size_for(items: int, cells_per_root: float, at_least: int = 0) -> Size:
    """A map that grows with the root of what it holds, and keeps a few items in each cell."""
    cells = max(min(cells_per_root * math.sqrt(items), items / 2.5, 10_000), at_least)
    rows = max(1, round(math.sqrt(cells)))
    return rows, max(min(items, 2), round(cells / rows))
