"""The second paper's input: each topic's documents, joined into groups of 50 to 100.

This is the one place where labels shape what a map is trained on.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import product

import numpy as np

from somviewer.corpus.collection import Collection
from somviewer.documents import Document
from somviewer.errors import SomviewerError
from somviewer.store.documents import digest
from somviewer.util.strings import counted

_LABELS, _GROUP_SIZE = 25, 50


def by_label(collection: Collection, seed: int) -> Collection:
    """Training and test documents form groups of their own. A small topic is one group."""
    if collection.grouped:
        return collection
    stored = collection.documents
    members: dict[tuple[str, str], list[int]] = defaultdict(list)  # by split and label
    for at, (split, labels) in enumerate(
        zip(stored.column("split"), stored.column("labels"), strict=True)
    ):
        for label in labels if stored.lengths[at] else ():
            members[split, label].append(at)
    splits = sorted({split for split, _ in members} - {""}, reverse=True) or [""]
    if not members:
        raise SomviewerError(
            f"The Zipf paper's set-up groups documents by topic, and {collection.name} has no "
            "labels. Use the Zipf algorithm without the preset."
        )
    sizes = Counter(
        {label: len(own) for (split, label), own in members.items() if split == splits[0]}
    )
    rng, groups = np.random.default_rng(seed), []
    for split, (label, _) in product(splits, sizes.most_common(_LABELS)):
        own = np.array(members[split, label], int)
        parts = np.array_split(rng.permutation(len(own)), max(1, len(own) // _GROUP_SIZE))
        for number, part in enumerate(parts if len(own) else [], 1):
            groups.append((stored.take(own[part]), f"{label} {split} {number}", label))
    keys = [digest(f"{name} {group.keys.tolist()}") for group, name, _ in groups]
    joined = collection.holding(
        (_joined(list(group), name, label) for group, name, label in groups), keys
    )
    remark = f"The Zipf preset joined the documents by topic into {counted(len(groups), 'group')}."
    return replace(
        joined,
        skipped=collection.skipped,
        remarks=[*collection.remarks, remark],
        examples=collection.examples,
        grouped=True,
        ungrouped=collection,
    )


def _joined(members: list[Document], name: str, topic: str) -> Document:
    """The group has no title, so that the topic's name stays out of its text."""
    fields = {"topic": topic, "members": "; ".join(item.id for item in members)}
    text = "\n\n".join(item.content for item in members)
    return Document(text, "", "-".join(name.split()), (topic,), members[0].split, fields)
