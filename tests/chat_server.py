"""A stand-in for a language model's server, on loopback."""

import json
from contextlib import contextmanager

import httpx
from servers import confine, serving

CRITERIA = "Studies of ways to cut missed appointments"
PATH = "/v1/chat/completions"


def completion(content, ending="stop", **message):
    choice = {"message": {"content": content, **message}, "finish_reason": ending}
    usage = {"prompt_tokens": 100, "completion_tokens": 10}
    return json.dumps({"choices": [choice], "usage": usage})


def answer(score, reason="It is so", quote=""):
    return completion(json.dumps({"reason": reason, "quote": quote, "score": score}))


def error(status, message, headers=None, **more):
    return status, headers or {}, json.dumps({"error": {"message": message, **more}})


def record_in(request):
    return request["messages"][-1]["content"]


def by_keyword(request):
    return answer(90, "About reminders", "REMIND") if "remind" in record_in(request) else answer(5)


class StandIn:
    """It gives the replies in `script` first, and then what `judge` makes of a request."""

    def __init__(self, site):
        self.site, self.url = site, site.url
        self.requests, self.headers, self.script, self.judge = [], [], [], by_keyword
        site.pages[PATH] = self._reply

    def _reply(self, handler):
        request = json.loads(handler.body)
        self.requests.append(request)
        self.headers.append(handler.headers)
        return self.script.pop(0) if self.script else self.judge(request)

    @property
    def records(self):
        return [record_in(request) for request in self.requests]


@contextmanager
def standing_in(monkeypatch):
    monkeypatch.setattr("tartui.web.chat.client.FIRST_WAIT", 0.001)
    with serving() as site:
        confine(monkeypatch, site)
        yield StandIn(site)


def mock_hosts(monkeypatch):
    """Every server becomes a mock without sockets; returns the list of its requests."""
    sent = []

    def reply(request):
        sent.append(request)
        return httpx.Response(200, text=answer(50))

    transport = httpx.MockTransport(reply)
    monkeypatch.setattr("tartui.web.chat.server.ChatServer.transport", lambda _: transport)
    return sent
