"""The commands and their options."""

import glob
import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace, RawDescriptionHelpFormatter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NoReturn

from somviewer import __version__, algorithms, settings

_EXAMPLES = """examples:
  somviewer                                open the window on a sample
  somviewer papers/                        map a folder in the window
  somviewer papers.somv                    open a saved map
  somviewer build papers/ -o papers.somv   map a folder without a window
  somviewer query papers.somv "oil prices"
  somviewer export papers.somv -o papers.csv
"""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See '{self.prog} --help'.\n")


def parse(argv: Sequence[str]) -> Namespace:
    parser = _Parser(
        "somviewer",
        usage="somviewer [MAP.somv | SOURCE...]\n       somviewer COMMAND ...",
        description="Explore a collection of documents on self-organising maps.",
        epilog=_EXAMPLES,
        formatter_class=RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"somviewer {__version__}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="", prog="somviewer")
    for name, summary, add_options in [
        ("build", "map documents and save the map", _build),
        ("query", "find the documents most like a text", _query),
        ("evaluate", "score the hits beside TF-IDF, BM25 and LSA", _evaluate),
        ("add", "place more documents on a map, without moving any", _add),
        ("refresh", "take in what is new, changed or moved in a map's sources", _refresh),
        ("remove", "take documents off a map", _remove),
        ("export", "write a map for other programs", _export),
        ("info", "describe a map", _json),
    ]:
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=description)
        if name != "build":
            command.add_argument("map", type=Path, metavar="MAP.somv")
        add_options(command)
    if argv and argv[0] in commands.choices:
        command = commands.choices[argv[0]]
        arguments = command.parse_intermixed_args(argv[1:], Namespace(command=argv[0]))
        if "sources" in arguments:
            arguments.sources = _expanded(arguments.sources)
        return arguments
    if any(argument.startswith("-") for argument in argv):
        parser.parse_args([argument for argument in argv if argument.startswith("-")])
    return Namespace(command=None, paths=_expanded(map(Path, argv)))


def _expanded(paths: Iterable[Path]) -> list[Path]:
    """Windows' shells leave * and ? to the program."""

    def matches(path: Path) -> list[str]:
        pattern = str(path).replace("[", "[[]")
        return [] if os.path.lexists(path) else sorted(glob.glob(pattern, recursive=True))  # noqa: PTH207

    return [Path(each) for path in paths for each in matches(path) or [str(path)]]


def _build(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", nargs="*", type=Path, metavar="SOURCE", help="files and folders")
    add("--sample", action="store_true", help="map the built-in sample instead")
    add("-o", "--output", type=Path, required=True, metavar="MAP.somv", help="the map to write")
    add("--force", action="store_true", help="replace a map that has tags, notes or additions")
    _json(parser)

    add = parser.add_argument_group("training").add_argument
    add("--algorithm", choices=algorithms.ALGORITHMS, help="default: batch; som is the on-line SOM")
    add("--features", choices=settings.FEATURES, help="default: latent, or stems with zipf")
    add(
        "--unit",
        choices=settings.UNITS,
        help="default: auto, which cuts long documents into passages",
    )
    add("--size", metavar="ROWSxCOLUMNS", help="of the document map; default: from the data")
    add("--word-size", metavar="ROWSxCOLUMNS", help="of the word map; default: from the data")
    add("--regions", type=int, metavar="N", help="how many; default: from the size of the map")
    add("--epochs", type=int, help=f"default: {algorithms.EPOCHS}")
    add("--seed", type=int, help="default: 0")
    add("--lattice", choices=algorithms.LATTICES, help="default: hexagonal")
    add("--neighbourhood", choices=algorithms.NEIGHBOURHOODS, help="default: gaussian")
    add(
        "--radius", metavar="FIRST,LAST", help="in cells; implies --no-grow; default: from the size"
    )
    add("--learning-rate", metavar="FIRST,LAST", help="for som and zipf; default: 0.4 to 0.04")
    add("--init", choices=algorithms.INITIALISATIONS, help="the first codebook; default: linear")
    add(
        "--no-grow",
        dest="grow",
        action="store_false",
        default=None,
        help="train at full size throughout",
    )
    add("--split", choices=settings.SPLITS, help="train: keep the test documents as queries")
    add("--ranking", choices=settings.RANKINGS, help="how queries are answered; default: blend")
    add(
        "--pool",
        type=int,
        metavar="N",
        help=f"passages, for --ranking pool; default: {settings.Settings.pool}",
    )
    add("--model", help=f"for semantic: a folder or hub name; default: {settings.Settings.model}")
    add("--cluster", metavar="ADDRESS", help="send the heavy work to this Dask scheduler")
    add("--language", help="a name or code, such as German or de; default: from the texts")
    add("--stop-words", type=Path, metavar="FILE", help="more words to ignore")
    add("--preset", choices=settings.PRESETS, help="a paper's set-up; other options override it")
    add("--as-printed", action="store_true", help="the papers' rules unmended; they make poor maps")

    _reading(parser)


def _add(parser: ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", type=Path, metavar="SOURCE", help="files and folders")
    _json(parser)
    _reading(parser)


def _refresh(parser: ArgumentParser) -> None:
    _json(parser)
    _reading(parser, "by default, as they were")


def _remove(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="their tags and notes go with them")
    parser.add_argument("--missing", action="store_true", help="those that the sources have lost")
    _json(parser)


def _reading(parser: ArgumentParser, default: str = "by default, found from the contents") -> None:
    add = parser.add_argument_group(f"reading ({default})").add_argument
    add("--text-column", metavar="NAME", action="append", help="repeat it to join several")
    for role in settings.ROLES[1:]:
        add(f"--{role}-column", metavar="NAME")
    add("--encoding", metavar="NAME", help="of text files, such as utf-8 or windows-1250")
    add("--delimiter", metavar="SIGN", help=f"a character, or {', '.join(settings.DELIMITERS)}")
    add("--header-row", type=int, metavar="N", help="from 1; 0 if there is none")
    add(
        "--each-answer",
        action=BooleanOptionalAction,
        help="make a document of each answer to a survey's open questions, or to the text columns",
    )
    add("--ocr", action=BooleanOptionalAction, help="recognise the text of scans and pictures")


def _query(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="*", metavar="TEXT", help="a few words or a whole text")
    add("--file", type=Path, help="use this file's text")
    add("--queries", type=Path, metavar="SOURCE", help="use each document in it as a query")
    add("-k", type=int, default=10, help="how many hits; default: 10")
    add("--ranking", choices=settings.RANKINGS, help="default: the map's own")
    add("--passages", action="store_true", help="let a long document give several hits")
    _json(parser)


def _evaluate(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--queries", type=Path, metavar="SOURCE", help="default: test or held-out documents")
    add("--qrels", type=Path, metavar="FILE", help="relevance judgements; default: shared labels")
    add("-k", type=int, default=10, help="the hits that precision is taken at; default: 10")
    add("--topic", help="print the figures of this topic's queries")
    _json(parser)


def _export(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="FILE",
        help="xlsx, csv, docx, ris, bib, html, png, svg, pdf, cod or dat",
    )
    add(
        "--find",
        default="",
        metavar="SEARCH",
        help='only what it finds, as in: ferry OR "night bus"',
    )
    add(
        "--where",
        action="append",
        default=[],
        metavar="FIELD=GROUP",
        help="only these, as in Label=oil",
    )
    add("--rows", choices=settings.TABLE_ROWS, default="documents", help="of a table")
    add(
        "--by",
        metavar="FIELD",
        help="in a report or a table of regions: their shares by its groups",
    )
    add("--themes", choices=settings.THEMES, help="what those two list; default: regions")
    add("--figure", choices=settings.FIGURES, default="documents", help="of a picture")
    add(
        "--layer",
        help="of the map: density, regions, u-matrix, fit, a field, or word:WORD",
    )
    add("--text", choices=settings.PAGE_TEXTS, default="opening", help="of each document in a page")
    add("--force", action="store_true", help="replace a file that may hold your own work")


def _json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
