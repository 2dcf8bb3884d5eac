"""The default ranker, with sentence embeddings as one more kind of similarity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from tartui.features.collection import Features
from tartui.features.embeddings import DEFAULT_MODEL, Encoder, model_files
from tartui.model.arrays import Floats
from tartui.model.specs import parameter
from tartui.rankers.default import DefaultRanker


@dataclass
class Semantic(DefaultRanker):
    summary = "The default with sentence embeddings. An extra; slow the first time."
    twin = "default"
    reads_text = True
    grid: ClassVar = {"weight": [0.05, 0.15, 0.4]}

    model: str = parameter(DEFAULT_MODEL, "a Hugging Face name, or a folder with an ONNX model")
    weight: float = parameter(0.15, "weight of the embeddings' cosine")

    def check(self, columns: Mapping[str, Sequence[str]], simulated: bool) -> None:
        model_files(self.model)

    def embeddings(self, features: Features, hurried: bool) -> Floats | None:
        name = f"embeddings {self.model} {self.weight}"

        def build() -> Floats:
            from platformdirs import user_cache_path

            folder = features.cache.folder if features.cache else user_cache_path("tartui")
            vectors = Encoder(self.model).embed(
                features.watched("Embedding"), folder / "embeddings"
            )
            return np.asarray(vectors * self.weight**0.5, np.float32)

        if hurried and not features.has(name):
            return None
        return features.derived(name, build, on_disk=False)
