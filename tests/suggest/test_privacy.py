"""Other hosts are mocks here: no test opens a socket to one."""

import io
import shutil
from pathlib import Path

import pytest
from chat_server import answer, error, mock_hosts

from tartui import api
from tartui.web.chat.server import ChatServer

HOSTED, KEY = "https://models.example/v1", "sk-very-secret"
COMMAND = ("ask", "p", "--url", HOSTED, "--model", "m")


@pytest.fixture
def sent(monkeypatch):
    return mock_hosts(monkeypatch)


@pytest.mark.parametrize(
    "host", ["localhost", "127.0.0.2", "[::1]", "[::ffff:127.0.0.1]", "0.0.0.0"]
)
def test_these_are_this_machine(host):
    assert ChatServer(f"http://{host}:1").local


@pytest.mark.parametrize(
    "host",
    ["localhost.example", "127.0.0.1.example", "localhost@a.example", "a.localhost", "192.0.2.1"],
)
def test_these_only_look_local(host):
    assert not ChatServer(f"http://{host}:1").local


def test_without_a_terminal_nothing_is_sent_unless_a_flag_agrees(dozen, sent, tartui):
    refused = tartui(*COMMAND)
    assert (refused.code, sent) == (1, [])
    assert all(part in refused.err for part in (HOSTED, "12 records", "criteria", "--yes"))
    assert tartui(*COMMAND, "--yes", "--json").json["local"] is False
    assert {str(request.url) for request in sent} == {f"{HOSTED}/chat/completions"}
    assert "on a remote server" in api.report("p")["methods"]


@pytest.mark.parametrize(("typed", "count"), [("\n", 0), ("", 0), ("YES\nn\n", 5), ("y\n\n", 12)])
def test_a_terminal_is_asked_before_sending_and_after_the_trial(
    dozen, sent, tartui, monkeypatch, typed, count
):
    monkeypatch.setattr("tartui.cli.commands.ask._has_terminal", lambda: True)
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    tartui(*COMMAND)
    assert len(sent) == count


def test_consent_is_not_kept_in_a_project_or_its_copy(dozen, sent):
    shutil.copy("p.tartui", "q.tartui")
    api.ask("q", HOSTED, "m", yes=True, limit=1)
    api.merge("p", "q")
    for project in "pq":
        with pytest.raises(api.TartuiError, match="yes=True"):
            api.ask(project, HOSTED, "m")
    assert len(sent) == 1


def test_a_cloud_model_behind_a_local_ollama_needs_consent(dozen, sent):
    with pytest.raises(api.TartuiError, match="is a cloud model"):
        api.ask("p", "http://localhost:11434", "gpt-oss:120b-cloud")
    assert sent == []


def test_openais_key_goes_to_openai_alone(dozen, sent, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    for url in (HOSTED, "https://api.openai.com.example", "localhost:1", "https://api.openai.com"):
        api.ask("p", url, "m", yes=True, limit=1)
    assert [request.headers.get("authorization") for request in sent] == [
        *[None] * 3,
        f"Bearer {KEY}",
    ]


def test_a_local_server_is_never_reached_through_a_proxy(dozen, model, monkeypatch):
    monkeypatch.setenv("all_proxy", model.url)  # which would be sent the whole address as a path
    api.ask("p", model.url, "m", limit=1)
    assert model.site.paths == ["/v1/chat/completions"]
    assert ChatServer(HOSTED).proxy.url == model.url


@pytest.mark.parametrize("in_address", [False, True])
def test_a_secret_is_neither_stored_nor_shown(dozen, model, tartui, monkeypatch, in_address):
    url = model.url.replace("//", f"//ann:{KEY}@") if in_address else model.url
    monkeypatch.setenv("TARTUI_API_KEY", "" if in_address else f"{KEY}\n")
    model.script = [answer(1, f"Your key is {KEY}"), error(400, f"Not with {KEY}")]
    model.judge = lambda request: error(401, f"Incorrect key: {KEY}")
    outcome = tartui("ask", "p", "--url", url, "--model", "m", "--parallel", 1)
    expected = "Basic YW5uOnNrLXZlcnktc2VjcmV0" if in_address else f"Bearer {KEY}"
    assert model.headers[0]["Authorization"] == expected
    assert "it refused the" in outcome.err and "Not with ***" in outcome.err
    assert KEY not in outcome.out + outcome.err
    assert not any(KEY.encode() in p.read_bytes() for p in Path().rglob("*") if p.is_file())


@pytest.mark.parametrize("url", [f"http://a:{KEY}/x@h", f"ftp://a:{KEY}@h", f"http://a:1#{KEY}@h"])
def test_a_bad_address_is_not_repeated(url):
    with pytest.raises(api.TartuiError, match="not valid") as refusal:
        ChatServer(url)
    assert KEY not in str(refusal.value)
