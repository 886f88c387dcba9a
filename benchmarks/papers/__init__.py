"""Rerun both papers' experiments, and rewrite the table and figures of docs/papers.md."""

import re
from pathlib import Path

from benchmarks.common import table
from benchmarks.papers import figures, median_paper, zipf_paper

PAGE = Path(__file__).parents[2] / "docs" / "papers.md"


def main(data: Path) -> None:
    figures.start()
    for name, paper in (("median", median_paper), ("zipf", zipf_paper)):
        rows = table(["Claim", "Measured", "Held?"], paper.claims(data))
        print(rows)
        block = re.compile(rf"(?<=<!-- {name} -->\n).*?(?=<!-- end -->)", re.DOTALL)
        PAGE.write_text(block.sub(lambda _, rows=rows: rows, PAGE.read_text("utf-8")), "utf-8")
