"""The built-in sample: the reference pages of the installed SciPy, labelled by subpackage."""

import inspect
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module

from somviewer.corpus.collection import Collection
from somviewer.corpus.gather import gather
from somviewer.documents import Document
from somviewer.progress import Progress

_MODULES = (
    *("cluster.hierarchy", "cluster.vq", "fft", "integrate", "interpolate", "io", "linalg"),
    *("ndimage", "optimize", "signal", "signal.windows", "sparse", "sparse.csgraph"),
    *("sparse.linalg", "spatial", "spatial.distance", "special", "stats"),
)
_EXAMPLES = (
    "Remove high-frequency noise from a recording with a low-pass filter",
    "Do two samples come from the same distribution?",
    "Shortest path through a graph",
    "Fit a smooth curve through scattered points",
)
_APPENDIX = re.compile(r"^(References|Examples)\n-{4,}", re.MULTILINE)
_UNDERLINE = re.compile(r"\n-{4,}$", re.MULTILINE)
_MARKUP = re.compile(
    r":\w+:(?=`)|`+|\\(?=[a-zA-Z])| ?\[\w+\]_|^ *\.\. version(?:added|changed)::.*", re.MULTILINE
)
_FORMULA = re.compile(r"^( *)\.\. math::.*(?:\n+\1 .*)*", re.MULTILINE)
_SHORTEST_PAGE = 150  # characters


def read_sample(progress: Progress) -> Collection:
    progress.begin("Reading the sample", len(_MODULES))
    return replace(gather("SciPy reference", _pages(progress)), examples=_EXAMPLES)


def _pages(progress: Progress) -> Iterator[Document]:
    seen = set()
    for path in _MODULES:
        with warnings.catch_warnings(action="ignore"):
            module = import_module(f"scipy.{path}")
            members = [(name, getattr(module, name, None)) for name in sorted(module.__all__)]
        label = path.partition(".")[0]
        for name, member in members:
            text = _prose(inspect.getdoc(member) or "") if callable(member) else ""
            if len(text) >= _SHORTEST_PAGE and text not in seen:
                seen.add(text)
                yield Document(text, name, f"scipy.{path}.{name}", (label,), "", {"label": label})
        progress.advance()


def _prose(docstring: str) -> str:
    """The page up to its references and code examples, without markup and formulas."""
    text = _FORMULA.sub("", _UNDERLINE.sub("", _APPENDIX.split(docstring)[0]))
    text = _MARKUP.sub("", text)
    return re.sub(r"\n{3,}", "\n\n", text).strip()
