"""A tiny text encoder in which synonyms share a vector, so that no test needs a download."""

import json
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

MEANINGS = {"[UNK]": 0, "car": 1, "automobile": 1, "rose": 2, "tulip": 2, "soup": 3, "stew": 3}


def tiny_ranker(meanings=MEANINGS):
    """Writes the encoder in this folder, and returns the ranker that uses it."""
    pytest.importorskip("onnxruntime")
    folder = Path("tiny")
    folder.mkdir()
    table = numpy_helper.from_array(np.eye(4, dtype=np.float32)[list(meanings.values())], "table")
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "tiny",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, [1, None, 4])],
        [table],
    )
    network = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    onnx.save(network, folder / "model.onnx")
    vocabulary = {word: number for number, word in enumerate(meanings)}
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "[UNK]"},
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer), encoding="utf-8")
    return "semantic:model=tiny"
