"""A sentence-embedding model on onnxruntime. Part of the optional `semantic` extra."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from somviewer.errors import Cancelled, SomviewerError
from somviewer.progress import Progress
from somviewer.util.arrays import Floats, unit_rows
from somviewer.util.parallel import in_order

_NETWORKS = "onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx"
_WINDOW = 256  # tokens


class SentenceModel:
    def __init__(self, tokenizer: Path, network: Path) -> None:
        import onnxruntime
        import tokenizers

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        recipe = tokenizers.Tokenizer.from_file(str(tokenizer))
        recipe.padding = recipe.truncation = None
        self._tokenizer = recipe.compile()
        self._frame = self._tokenizer.encode("").ids  # such as [CLS] and [SEP]

    def knows(self, word: str) -> bool:
        """Whether the word is one token, as no made-up word is."""
        return len(self._ids(word)) == 1

    def embed(self, texts: Sequence[str], progress: Progress) -> Floats:
        """The mean over all tokens of each text, read a window at a time, at unit length.

        Windows run singly: a quantised network's output depends on what shares its batch.
        """

        def of_text(text: str) -> Floats:
            body, size = self._ids(text), _WINDOW - len(self._frame)
            total: Floats = np.zeros(1, np.float32)
            for start in range(0, max(1, len(body)), size):
                progress.check()
                ids = np.array(
                    [[*self._frame[:-1], *body[start : start + size], *self._frame[-1:]]], np.int64
                )
                given = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
                inputs = {name: given.get(name, np.zeros_like(ids)) for name in self._inputs}
                output = self._session.run(None, inputs)[0][0]
                total = total + (output.sum(0) if output.ndim == 2 else output * ids.size)
            return total

        rows = []
        for row in in_order(of_text, texts):
            rows.append(row)
            progress.advance()
        return unit_rows(np.array(rows))

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)


def is_installed() -> bool:
    return all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub")))


def is_at_hand(name: str) -> bool:
    return is_installed() and bool(_on_disk(name))


def with_revision(name: str) -> str:
    """As 'name@commit', which stays the same model when the hub gets a newer one."""
    files = _on_disk(name)
    return name if not files or Path(name).is_dir() else f"{_parts(name)[0]}@{files[0].parent.name}"


def load(name: str, download: Progress | None = None) -> SentenceModel:
    """From a folder or the Hugging Face cache. The hub is only asked when `download` is given."""
    if not is_installed():
        raise SomviewerError(
            "Semantic features need an extra. In somviewer's folder, with the Python that runs "
            'it, install it with:\n  pip install ".[semantic]"'
        )
    files = _on_disk(name)
    if not files and download and not Path(name).is_dir():
        files = _downloaded(name, download)
    if not files:
        raise SomviewerError(
            f"The sentence model {name} is not on this computer. A model is a folder with "
            "tokenizer.json and model.onnx; training with semantic features downloads one."
        )
    try:
        return _loaded(*files)
    except Exception as error:  # both libraries raise plain Exceptions
        raise SomviewerError(f"The sentence model {name} cannot be loaded: {error}") from error


_loaded = lru_cache(maxsize=1)(SentenceModel)


def _parts(name: str) -> tuple[str, str | None]:
    repository, _, revision = name.partition("@")
    return repository, revision or None


def _files(find: Callable[[str], Path | None]) -> tuple[Path, Path] | None:
    tokenizer, network = find("tokenizer.json"), next(filter(None, map(find, _NETWORKS)), None)
    return (tokenizer, network) if tokenizer and network else None


def _on_disk(name: str) -> tuple[Path, Path] | None:
    from huggingface_hub import try_to_load_from_cache

    repository, revision = _parts(name)

    def find(file: str) -> Path | None:
        if Path(name).is_dir():
            return path if (path := Path(name, file)).is_file() else None
        try:
            cached = try_to_load_from_cache(repository, file, revision=revision)
        except ValueError:  # not a name that the hub could have
            return None
        return Path(cached) if isinstance(cached, str) else None

    return _files(find)


def _downloaded(name: str, progress: Progress) -> tuple[Path, Path] | None:
    from huggingface_hub import errors, hf_hub_download
    from tqdm import tqdm

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *_: Any, total: int | None = None, **__: Any) -> None:
            super().__init__(disable=True)
            progress.begin(f"Downloading {name}", (total or 0) >> 10)

        def update(self, n: float | None = 1) -> None:
            progress.advance(int(n or 0) >> 10)

    repository, revision = _parts(name)

    def fetch(file: str) -> Path | None:
        try:
            return Path(hf_hub_download(repository, file, revision=revision, tqdm_class=Bar))
        except errors.RemoteEntryNotFoundError:
            return None
        except Cancelled:
            raise
        except Exception as error:  # each of the hub's transports has errors of its own
            reason = str(error).strip().partition("\n")[0]
            raise SomviewerError(f"{name} could not be downloaded: {reason}") from error

    progress.begin(f"Downloading {name}")
    return _files(fetch)
