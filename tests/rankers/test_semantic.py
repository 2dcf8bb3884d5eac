import socket
import subprocess
import sys
from pathlib import Path

import onnx
import pytest
from conftest import write_csv
from encoders import MEANINGS, tiny_ranker
from onnx import helper

from tartui.features.embeddings import Encoder
from tartui.model.document import Decision


@pytest.fixture
def model():
    return tiny_ranker()


@pytest.fixture
def synonyms():
    words = ["car", "rose", "soup", "tulip", "stew", "automobile"]
    rows = [(word, word, int(MEANINGS[word] == 1)) for word in words]
    return write_csv("words.csv", [("id", "title", "truth"), *rows])


def test_a_synonym_comes_first_and_is_embedded_once(tartui, model, synonyms, monkeypatch):
    command = ["simulate", "review", synonyms, "--label-column", "truth", "--json", "--jobs", 1]
    command += ["--prior", "car", "--prior", "rose", "--ranker", "default", "--ranker", model]
    plain, semantic = tartui(*command).json["runs"]
    assert semantic["order"][:3] == ["car", "rose", "automobile"] != plain["order"][:3]
    monkeypatch.setattr(Encoder, "_encode", None)
    assert tartui(*command).json["runs"][1]["order"] == semantic["order"]


def test_a_waiting_reader_starts_without_the_embeddings(reviews, model, synonyms):
    review = reviews(synonyms)
    review.configure(ranker=model)
    review.decide_many({0: Decision.RELEVANT, 1: Decision.IRRELEVANT})
    review.hurried = True
    early = review.ranking().scores
    assert early[5] == pytest.approx(early[4], abs=1e-4)
    review.preparing()
    later = review.training()().scores
    assert later[5] > later[4] + 0.01


def test_a_missing_model_is_not_fetched_unasked(tartui, synonyms, monkeypatch):
    pytest.importorskip("onnxruntime")
    monkeypatch.setattr(socket, "socket", None)
    failed = tartui("review", synonyms, "--ranker", "semantic:model=nobody/nothing")
    assert "tartui rankers semantic:model=nobody/nothing --download" in failed.err


def test_a_damaged_model_is_named(tartui, model, synonyms):
    Path("tiny/model.onnx").write_text("nonsense", encoding="utf-8")
    failed = tartui("simulate", "review", synonyms, "--label-column", "truth", "--ranker", model)
    assert "tiny: not a text encoder" in failed.err


def test_quitting_while_embedding_ends_cleanly(model):
    network = onnx.load("tiny/model.onnx")  # made slow, so that the thread is caught inside it
    network.graph.node.extend(helper.make_node("Sin", [f"s{n}"], [f"s{n + 1}"]) for n in range(900))
    network.graph.node[0].output[0], network.graph.node[-1].output[0] = "s0", "states"
    onnx.save(network, "tiny/model.onnx")
    script = """
import itertools, pathlib, threading, time
from tartui.features.embeddings import Encoder
texts = ((str(number), "car " * 200) for number in itertools.count())
job = [texts, pathlib.Path("kept")]
threading.Thread(target=Encoder("tiny").embed, args=job, daemon=True).start()
while not job[1].exists():
    time.sleep(0.01)
time.sleep(0.1)
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, b"")
