import json
import threading
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest
from chat_server import PATH, answer, by_keyword, completion, error, record_in
from conftest import write_csv

from tartui import api
from tartui.web.chat import client


def ask(model, url=None, **options):
    return api.ask("p", url or model.url, "m", **{"parallel": 1, **options})


@pytest.mark.parametrize("as_date", [False, True])
def test_a_rate_limit_is_sat_out(dozen, model, monkeypatch, as_date):
    waited = []
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + sum(waited), time=time.time)
    monkeypatch.setattr(client, "time", clock)
    monkeypatch.setattr(client.ChatClient, "_wait", lambda _, seconds: waited.append(seconds))
    pause = formatdate(time.time() + 200, usegmt=True) if as_date else "200"
    model.script = [error(429, "slow down", {"Retry-After": pause})]
    assert ask(model, limit=1)["answered"] == 1
    assert sum(waited) == pytest.approx(200, abs=30)


@pytest.mark.parametrize(
    "fault",
    [
        error(429, "slow down"),
        error(500, "oops"),
        error(503, "Loading model"),
        (200, {"Content-Length": 500, "Connection": "close"}, '{"choi'),
        "<html>",
        completion("Probably relevant"),
        completion(None),
        completion('{"score": 8', "length"),
    ],
)
def test_a_passing_fault_ends_in_a_retry(dozen, model, fault):
    model.script = [fault]
    assert ask(model, limit=1)["answered"] == 1
    assert len(model.requests) == 2


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (completion(None, refusal="No"), "refused"),
        (completion("", "content_filter"), "refused"),
        (answer(250), "no score from 0 to 100"),
        (completion("<think>Hm", "length"), "cut off"),
        (completion("x" * 3_000_000), "far too long"),
        (error(400, "flagged by policy"), "flagged by policy"),
        (error(500, "oops"), "500"),
        (error(400, "x", type="exceed_context_size_error"), "does not fit"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_failed_record_has_no_score_and_is_asked_about_next_time(dozen, model, fault, cause):
    model.judge = lambda request: fault if "elms" in record_in(request) else by_keyword(request)
    result = ask(model)
    assert (result["scored"], result["failed"]) == (11, 1)
    assert cause in next(iter(result["problems"]))
    assert model.requests[-1].keys() == model.requests[0].keys()
    model.judge = by_keyword
    assert (ask(model)["asked"], ask(model)["left"]) == (1, 0)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (error(401, "bad key"), "wants a key .* TARTUI_API_KEY"),
        (error(404, "model 'm' not found"), "no model 'm'. Its models: llama"),
        (error(404, "The model `m` does not exist."), "no model 'm'"),
        (error(404, "Not Found"), "no chat completions there"),
        (error(429, "No credit", type="insufficient_quota"), "No credit"),
        (error(429, "Tomorrow", {"Retry-After": 86_400}), "no request before"),
        (error(429, "slow down"), "rate limit"),
        (error(502, "oops"), "5 records in a row got no score"),
        (completion("Hello"), "no record got a score"),
        ((307, {"Location": "/elsewhere?secret"}, ""), "redirects to /elsewhere, which is not"),
    ],
)
def test_a_lasting_fault_ends_in_one_message(dozen, model, fault, message):
    model.judge = lambda request: fault
    model.site.pages["/v1/models"] = json.dumps({"data": [{"id": "llama"}]})
    with pytest.raises(api.TartuiError, match=message):
        ask(model)
    assert "/elsewhere?secret" not in model.site.paths


def test_a_time_out_is_tried_again(dozen, model):
    again = threading.Event()

    def hang_at_first(request):
        again.set() if len(model.requests) > 1 else again.wait(20)
        return answer(50)

    model.judge = hang_at_first
    assert ask(model, limit=1, timeout=1)["answered"] == 1
    assert len(model.requests) > 1


def test_a_server_that_goes_away_loses_no_answer(dozen, model, tartui):
    def leave_after_three(request):
        if len(model.requests) == 3:
            model.site.shutdown()
            model.site.socket.close()
        return 200, {"Connection": "close"}, answer(50)

    model.judge = leave_after_three
    command = ("ask", "p", "--url", model.url, "--model", "m", "--parallel", 1)
    outcome = tartui(*command)
    assert outcome.code == 1
    assert "has gone away" in outcome.err and "scored 3 of 12" in outcome.err
    assert "Is the server running" in tartui(*command).err


def test_a_record_longer_than_the_context_is_cut_to_fit(reviews, model):
    review = reviews(write_csv("long.csv", [("title", "abstract"), ("Long", "word " * 9_000)]))
    review.describe("Anything")
    too_long = error(400, "This model's maximum context length is 512 tokens; lower max_tokens")
    model.judge = lambda request: too_long if len(record_in(request)) > 2_500 else answer(60)
    assert ask(model)["shortened"] == 1
    assert [len(record) for record in model.records] == [8_000, 4_000, 2_000]


def test_a_model_that_thinks_at_length_gets_room(dozen, model):
    cut = completion("", "length")
    model.judge = lambda request: cut if request["max_tokens"] < 2_000 else answer(60)
    assert ask(model, limit=3)["answered"] == 3
    assert len(model.requests) == 4


@pytest.mark.parametrize("names_it", [True, False])
def test_what_a_server_rejects_is_left_out_from_then_on(dozen, model, names_it):
    def strict(request):
        roles = [message["role"] for message in request["messages"]]
        for part in ("max_tokens", "temperature", "response_format", "system"):
            if part in (*request, *roles):
                return error(400, f"Unsupported: '{part}'" if names_it else "Bad request")
        return answer(60)

    model.judge = strict
    assert ask(model, limit=3)["answered"] == 3
    assert len(model.requests) == 3 + (4 if names_it else 1)
    assert ("max_completion_tokens" in model.requests[-1]) is names_it


def test_a_template_without_a_system_role_gets_one_message(dozen, model):
    model.script = [error(500, "System role not supported")]
    assert ask(model, limit=1)["answered"] == 1
    assert [message["role"] for message in model.requests[1]["messages"]] == ["user"]


@pytest.mark.parametrize("served", [PATH, "/chat/completions"])
@pytest.mark.parametrize("typed", ["{}", "{}/v1/", " http://{} "])
def test_the_address_may_have_v1_or_not(dozen, model, served, typed):
    model.site.pages = {served: model.site.pages[PATH]}
    url = typed.format(f"LocalHost:{model.site.server_port}")
    assert ask(model, url, limit=2)["answered"] == 2
    assert len(model.site.paths) <= 3
