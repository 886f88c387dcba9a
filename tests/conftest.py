import os
from pathlib import Path

import pytest
from hypothesis import settings

from somviewer import Atlas, Progress, SomviewerError
from somviewer.project.project import Project
from somviewer.settings import Settings
from somviewer.text import sentence_model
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


@pytest.fixture(scope="session")
def meanings():
    """With the real all-MiniLM-L6-v2, which is downloaded if SOMVIEWER_DOWNLOADS allows."""
    try:
        sentence_model.load(
            Settings.model, Progress() if os.environ.get("SOMVIEWER_DOWNLOADS") else None
        )
    except SomviewerError:
        if os.environ.get("SOMVIEWER_DOWNLOADS"):
            raise
        pytest.skip("the sentence model is not here, and SOMVIEWER_DOWNLOADS is not set")
    return lambda documents: Atlas.build(documents, features="semantic")
