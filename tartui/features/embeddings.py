"""Sentence embeddings from an ONNX model: a Hugging Face name or a local folder."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from tartui.features.cache import Cache, Stored
from tartui.features.latent import unit_vectors
from tartui.model.arrays import Floats
from tartui.model.errors import TartuiError
from tartui.parallel import finished_before_exit

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENS, _CHARACTERS = 256, 4_000  # of each document
_BLOCK = 256  # documents a cache file: an interrupted run keeps its finished blocks


def model_files(model: str, download: bool = False) -> tuple[Path, Path]:
    """The tokenizer and the network. Only `download` touches the internet."""
    if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
        raise TartuiError(
            'the semantic ranker needs: pip install ".[semantic]" in tartui\'s folder'
        )
    folder = Path(model).expanduser()

    def first_of(names: Sequence[str]) -> Path:
        for name in names:
            path = folder / name if folder.is_dir() else _from_hub(model, name, download)
            if path and path.is_file():
                return path
        if download or folder.is_dir():
            raise TartuiError(f"{model}: holds no {' or '.join(names)}")
        spec = "semantic" if model == DEFAULT_MODEL else f"semantic:model={model}"
        raise TartuiError(
            f"the model {model} is not on this machine. Fetch it with `tartui rankers {spec} "
            "--download`, or name a folder with semantic:model=FOLDER"
        )

    return first_of(["tokenizer.json"]), first_of(_NETWORKS)


def _from_hub(model: str, name: str, download: bool) -> Path | None:
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    try:
        found = hf_hub_download(model, name) if download else try_to_load_from_cache(model, name)
    except errors.RemoteEntryNotFoundError:
        return None
    except (OSError, ValueError) as error:
        cause = str(error).strip().split("\n")[0]
        raise TartuiError(f"{model}: no such folder, and not to be fetched: {cause}") from error
    return Path(found) if isinstance(found, str) else None


class Encoder:
    def __init__(self, model: str) -> None:
        self._model, self._files = model, model_files(model)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 4
        tokenizer, network = map(str, self._files)
        session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        return Tokenizer.from_file(tokenizer).compile(), session

    @finished_before_exit()
    def _encode(self, text: str) -> Floats:
        """One at a time: on a CPU, padding costs more than batches save."""
        from tokenizers import Truncation

        tokenizer, session = self._loaded
        ids = np.array([tokenizer.encode(text, padding=None, truncation=Truncation(_TOKENS)).ids])
        ids = ids.astype(np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        states = session.run(None, {i.name: known[i.name] for i in session.get_inputs()})[0][0]
        return np.asarray(states.mean(axis=0) if states.ndim == 2 else states)

    def _blocks(self, documents: Iterable[tuple[str, str]], cache: Cache) -> Iterator[Floats]:
        with self._files[1].open("rb") as network:
            version = hashlib.file_digest(network, "sha256").hexdigest()
        texts = (f"{title}. {text[:_CHARACTERS]}" for title, text in documents)
        while block := list(islice(texts, _BLOCK)):
            name = hashlib.sha256(json.dumps([version, _TOKENS, block]).encode()).hexdigest()[:32]
            stored = cache.load(name, lambda *_: True)
            if stored is None:
                try:
                    vectors = unit_vectors(np.array([self._encode(text) for text in block]))
                except Exception as error:  # ONNX Runtime's errors share no narrower base
                    cause = str(error).split("\n")[0][:200]
                    raise TartuiError(f"{self._model}: not a text encoder: {cause}") from error
                cache.save(name, stored := Stored(vectors.astype(np.float16), 0, 0))
            yield stored.value

    def embed(self, documents: Iterable[tuple[str, str]], folder: Path) -> Floats:
        """Unit vectors, less their mean. The folder keeps them by the hash of their texts."""
        blocks = list(self._blocks(documents, Cache(folder, str)))
        vectors = np.concatenate(blocks, dtype=np.float32)
        return unit_vectors(vectors - vectors.mean(axis=0))
