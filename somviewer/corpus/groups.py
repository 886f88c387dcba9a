"""The second paper's input: each topic's documents, joined into groups of 50 to 100.

This is the one place where labels shape what a map is trained on.
"""

from collections import Counter
from dataclasses import replace

import numpy as np

from somviewer.documents import Collection, Document
from somviewer.errors import SomviewerError
from somviewer.util.strings import counted

_TOPICS, _GROUP_SIZE = 25, 50


def by_label(collection: Collection, seed: int) -> Collection:
    """Training and test documents form groups of their own. A small topic is one group."""
    if collection.grouped:
        return collection
    documents = [item for item in collection.documents if item.text and item.labels]
    splits = sorted({item.split for item in documents} - {""}, reverse=True) or [""]
    if not documents:
        raise SomviewerError(
            f"The Zipf paper's set-up groups documents by topic, and {collection.name} has no "
            "labels. Use the Zipf algorithm without the preset."
        )
    sizes = Counter(label for item in documents if item.split == splits[0] for label in item.labels)
    rng, groups = np.random.default_rng(seed), []
    for split in splits:
        for topic, _ in sizes.most_common(_TOPICS):
            members = [item for item in documents if item.split == split and topic in item.labels]
            parts = np.array_split(
                rng.permutation(len(members)), max(1, len(members) // _GROUP_SIZE)
            )
            groups += [
                _joined([members[at] for at in part], f"{topic} {split} {number}", topic)
                for number, part in enumerate(parts if members else [], 1)
            ]
    remark = f"The Zipf preset joined the documents by topic into {counted(len(groups), 'group')}."
    return replace(
        collection, documents=groups, grouped=True, remarks=[*collection.remarks, remark]
    )


def _joined(members: list[Document], name: str, topic: str) -> Document:
    """The group has no title, so that the topic's name stays out of its text."""
    fields = {"topic": topic, "members": "; ".join(item.id for item in members)}
    text = "\n\n".join(item.content for item in members)
    return Document(text, "", "-".join(name.split()), (topic,), members[0].split, fields)
