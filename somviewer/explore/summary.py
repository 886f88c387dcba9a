"""A map's facts as plain values, as `info --json` prints them."""

from dataclasses import asdict
from typing import Any

from somviewer.explore.annotated import AnnotatedModel
from somviewer.util.arrays import Ints


def summary(annotated: AnnotatedModel) -> dict[str, Any]:
    model, collection, settings = annotated.model, annotated.collection, annotated.settings
    trained, mapped = model.document_map, int((model.document_map.cells >= 0).sum())

    def ids(positions: Ints) -> list[str]:
        return list(model.documents.take(positions).column("id"))

    return {
        "name": collection.name,
        "documents": len(model.documents),
        "passages": int((model.row_map.cells >= 0).sum()),
        "copies": len(model.index.copies),
        "mapped": mapped,
        "unplaced": len(model.unplaced),
        "held_out": len(model.documents) - mapped - len(model.unplaced),
        "added": len(model.added),
        "new": ids(model.novel),
        "missing": ids(collection.missing),
        "sources": [str(source.path) for source in collection.sources],
        "skipped": [asdict(item) for item in collection.skipped],
        "notes": list(collection.remarks),
        "words": len(model.mapped_terms),
        "rows": trained.lattice.rows,
        "columns": trained.lattice.columns,
        "word_rows": model.word_map.lattice.rows,
        "word_columns": model.word_map.lattice.columns,
        "features": settings.feature_kind,
        "language": model.encoder.languages[0],
        "languages": list(model.encoder.languages),
        **{
            key: getattr(settings, key)
            for key in ("algorithm", "preset", "as_printed", "epochs", "seed")
        },
        "lattice": settings.lattice,
        "neighbourhood": settings.neighbourhood,
        "radius": settings.radius and list(settings.radius),
        "learning_rate": settings.learning_rate and list(settings.learning_rate),
        "mse": trained.curve[-1],
        "topographic_error": trained.topographic_error,
        "unplaced_ids": ids(model.unplaced),
        "regions": [region.name for region in annotated.regions],
        "screening": {
            tag: asdict(annotated.flow(tag)) for tag in sorted(annotated.work.rejections)
        },
        "lost_names": annotated.lost_names,
    }
