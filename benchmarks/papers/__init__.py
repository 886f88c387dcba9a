"""Rerun both papers' experiments, and rewrite the table and figures of docs/papers.md."""

from pathlib import Path

from benchmarks.common import table
from benchmarks.papers import figures, median_paper, zipf_paper

PAGE = Path(__file__).parents[2] / "docs" / "papers.md"


def main(data: Path) -> None:
    figures.start()
    for name, paper in (("median", median_paper), ("zipf", zipf_paper)):
        rows = table(["Claim", "Measured", "Held?"], paper.claims(data))
        print(rows)
        opening = f"<!-- {name} -->\n"
        before, rest = PAGE.read_text("utf-8").split(opening)
        PAGE.write_text(before + opening + rows + rest[rest.index("<!-- end -->") :], "utf-8")
