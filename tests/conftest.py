import os
from pathlib import Path

import pytest
from hypothesis import settings

from somviewer import Atlas
from tests.samples import themed_documents

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data():
    """The folder of evaluation collections that docs/benchmarks.md describes."""
    if not os.environ.get("SOMVIEWER_DATA"):
        pytest.skip("SOMVIEWER_DATA is not set")
    return Path(os.environ["SOMVIEWER_DATA"])


@pytest.fixture(scope="session")
def atlas():
    return Atlas.build(themed_documents())
