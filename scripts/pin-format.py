"""Save maps of every kind, each with its exported table and its hits, as one archive.

Run it with a released somviewer. The tests then hold every later one to that archive:
    python scripts/pin-format.py tests/mapfile/version-1.zip
"""

import json
import sys
import zipfile
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from somviewer import Atlas, Document
from tests.samples import themed_documents, write_folder

KINDS = {
    **{name: {"algorithm": name} for name in ("batch", "som", "mmq", "mmwq", "zipf")},
    **{name: {"features": name} for name in ("categories", "stems", "semantic")},
    "train": {"split": "train"},
    "median-preset": {"preset": "marginal-median", "word_size": "3x3", "as_printed": True},
    "zipf-preset": {"preset": "zipf"},
    "folder": {},
}


def made(name: str, options: dict, folder: Path) -> Atlas:
    documents = [
        replace(item, split="train" if n % 5 else "test", date=f"2020-0{1 + n % 3}")
        for n, item in enumerate(themed_documents(12))
    ]
    source = [*documents, Document("...", id="blank")]
    if name == "folder":
        source = write_folder(folder / "notes", documents)
    atlas = Atlas.build(source, size="4x5", **options)
    if options.get("preset") != "zipf":
        atlas = atlas.add([Document("Auditors queried the ledger.", id="d1"), "A violin concert"])
    atlas.tag([1, 2, len(atlas.documents) - 1], "kept")
    atlas.tag([2], "second; tag")
    atlas.note(2, "A note")
    atlas.rename_region(atlas.regions[0].number, "My region")
    atlas.hide_word("oven")
    return atlas


with TemporaryDirectory() as folder, zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_LZMA) as archive:
    for name, options in KINDS.items():
        atlas, base = made(name, options, Path(folder)), Path(folder, name)
        atlas.save(base.with_suffix(".somv"))
        atlas.export(base.with_suffix(".csv"))
        hits = [hit.id for hit in atlas.query("violin and anchor", 5)]
        base.with_suffix(".json").write_text(json.dumps({"info": atlas.info(), "hits": hits}))
    for path in sorted(Path(folder).glob("*.*")):
        archive.write(path, path.name)
