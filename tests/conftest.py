import os
from pathlib import Path

import pytest
from hypothesis import settings

from somviewer import Atlas
from somviewer.project.project import Project
from tests.samples import themed_documents

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Logs, recovered maps and the list of exports stay out of the real user's folder."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SOMVIEWER_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def data():
    """The folder of evaluation collections that docs/benchmarks.md describes."""
    if not os.environ.get("SOMVIEWER_DATA"):
        pytest.skip("SOMVIEWER_DATA is not set")
    return Path(os.environ["SOMVIEWER_DATA"])


@pytest.fixture(scope="session")
def model():
    return Atlas.build(themed_documents()).model


@pytest.fixture
def atlas(model):
    return Atlas(Project(model))
