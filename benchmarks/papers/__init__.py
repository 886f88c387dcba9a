"""Rerun both papers' experiments, and rewrite the tables and figures of docs/papers.md."""

from pathlib import Path

from benchmarks.common import table
from benchmarks.papers import categories, figures, median_paper, zipf_paper

PAGE = Path(__file__).parents[2] / "docs" / "papers.md"
_CLAIMS = ["Claim", "Measured", "Verdict"]


def main(data: Path) -> None:
    figures.start()
    rewrite("median", table(_CLAIMS, median_paper.claims(data)))
    rewrite("zipf", table(_CLAIMS, zipf_paper.claims(data)))
    rewrite("categories", table(categories.HEADER, categories.rows(data)))


def rewrite(name: str, rows: str) -> None:
    print(rows, flush=True)
    opening = f"<!-- {name} -->\n"
    before, rest = PAGE.read_text("utf-8").split(opening)
    PAGE.write_text(before + opening + rows + rest[rest.index("<!-- end -->") :], "utf-8")
