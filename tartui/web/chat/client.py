"""Requests for completions: finding what a server accepts, and sitting out its faults."""

import json
import socket
import threading
import time
import zlib
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple

import httpcore
import httpx

from tartui.model.text import first_few
from tartui.web.answers import decompressed, retry_after
from tartui.web.chat.replies import (
    AskingStoppedError,
    Complaint,
    Completion,
    NoAnswerError,
    ServerUnusableError,
    TooLongError,
    at,
    complaint_in,
    completion_in,
    decoded,
)
from tartui.web.chat.server import ChatServer
from tartui.web.client import NETWORK_ERRORS, plain_client
from tartui.web.connections import within
from tartui.web.urls import WebError, without_password

FIRST_WAIT = 0.5  # seconds before a retry, doubled each time
_RETRIES = 4
_RATE_LIMITS = 7  # for one request, while no other gets through
_LONGEST_PAUSE = 300  # seconds
_LARGEST_REPLY = 2_000_000  # bytes
_UNREACHABLE = (
    httpx.ConnectError, httpx.ConnectTimeout, httpcore.ConnectError, httpcore.ConnectTimeout,
    httpcore.ProxyError, socket.gaierror,
)  # fmt: skip
# What a server may reject, by the word that its complaint then holds.
_OPTIONAL = {
    "max_tokens": "max_tokens",
    "max_completion_tokens": "max_completion_tokens",
    "temperature": "temperature",
    "response_format": "response_format",
    "json_schema": "response_format",
    "system": "system",
}


class ChatRequest(NamedTuple):
    instructions: str
    message: str
    schema: dict[str, Any]  # of the JSON that is wanted
    most_tokens: int


class _Response(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes


class _PassingError(NoAnswerError):
    def __init__(self, cause: str, retries: int = _RETRIES, unreachable: bool = False) -> None:
        super().__init__(cause, of_server=True)
        self.retries, self.unreachable = retries, unreachable


class _RateLimitError(Exception):
    def __init__(self, seconds: float | None) -> None:
        self.seconds = seconds


class _RejectedError(NoAnswerError):
    def __init__(self, cause: str, complaint: Complaint) -> None:
        super().__init__(cause)
        self.named = [part for word, part in _OPTIONAL.items() if word in complaint.marks.lower()]


class ChatClient:
    """Any thread may use it. It follows no redirect, so nothing goes to another address."""

    def __init__(
        self, server: ChatServer, model: str, seconds: float, stopped: threading.Event
    ) -> None:
        self._server, self._model, self._seconds, self._stopped = server, model, seconds, stopped
        self._http = plain_client(server.transport())
        self._endpoints = server.endpoints()
        self._left_out = frozenset[str]()
        self._completions = 0
        self._reached = False
        self.paused_until = 0.0  # by `time.monotonic`

    def close(self) -> None:
        self._http.close()

    def complete(self, request: ChatRequest) -> Completion:
        """A part that the server rejects is left out, and stays out if that helps."""
        left_out = self._left_out
        while True:
            try:
                completion = self._persist(self._body(request, left_out))
            except _RejectedError as error:
                named = [part for part in error.named if part not in left_out]
                everything = set() if self._completions else set(_OPTIONAL.values()) - left_out
                if not (named or everything):
                    raise
                left_out = left_out.union(named[:1] or everything)
            else:
                self._left_out |= left_out
                self._completions += 1
                return completion

    def _body(self, request: ChatRequest, left_out: frozenset[str]) -> bytes:
        turns = [("system", request.instructions), ("user", request.message)]
        if "system" in left_out:
            turns = [("user", f"{request.instructions}\n\n{request.message}")]
        form = {"name": "answer", "strict": True, "schema": request.schema}
        body = {
            "model": self._model,
            "messages": [{"role": role, "content": content} for role, content in turns],
            "temperature": 0,
            "response_format": {"type": "json_schema", "json_schema": form},
            # Ollama knows only the older name, and OpenAI's reasoning models only the newer.
            "max_completion_tokens" if "max_tokens" in left_out else "max_tokens": (
                request.most_tokens
            ),
        }
        kept = {name: value for name, value in body.items() if name not in left_out}
        return json.dumps(kept, ensure_ascii=False).encode("utf-8", "replace")

    def _persist(self, body: bytes) -> Completion:
        failures, limits, completions = 0, 0, self._completions
        while True:
            while (pause := self.paused_until - time.monotonic()) > 0:
                self._wait(pause)
            self._wait(0)
            try:
                return self._attempt(body)
            except _RateLimitError as limit:
                limits = limits + 1 if completions == self._completions else 1
                completions = self._completions
                self._pause(limit.seconds, limits)
            except _PassingError as error:
                if error.unreachable and not self._reached:
                    raise self._unusable(f"{error}. Is the server running there?") from None
                if failures >= error.retries:
                    if error.unreachable:
                        raise self._unusable(f"the server has gone away: {error}") from None
                    raise
                self._wait(FIRST_WAIT * 2**failures)
                failures += 1

    def _wait(self, seconds: float) -> None:
        if self._stopped.wait(seconds):
            raise AskingStoppedError

    def _pause(self, asked: float | None, count: int) -> None:
        """For every thread."""
        if asked is not None and asked > _LONGEST_PAUSE:
            when = datetime.fromtimestamp(time.time() + min(asked, 1e8))
            raise self._unusable(f"its rate limit allows no request before {when:%Y-%m-%d %H:%M}")
        if count > _RATE_LIMITS:
            raise self._unusable("it stays busy, or over its rate limit. Try again later")
        seconds = FIRST_WAIT * 2 ** (count - 1) if asked is None else max(asked, FIRST_WAIT)
        self.paused_until = max(self.paused_until, time.monotonic() + seconds)

    def _attempt(self, body: bytes) -> Completion:
        for endpoint in self._endpoints:
            reply = self._send("POST", endpoint, body)
            if 200 <= reply.status < 300 and (completion := completion_in(decoded(reply.body))):
                self._endpoints = [endpoint]
                return completion
            complaint = complaint_in(reply.body)
            if complaint.no_model and reply.status in ((404,) if self._completions else (400, 404)):
                raise self._unusable(f"it has no model '{self._model}'{self._models(endpoint)}")
            if reply.status not in (404, 405):
                raise self._fault(reply, complaint)
        raise self._unusable(
            f"it offers no chat completions there ({self._account(reply, complaint)}). Check the "
            "address and the model's name"
        )

    def _fault(self, reply: _Response, complaint: Complaint) -> Exception:
        status, cause = reply.status, self._account(reply, complaint)
        pause = retry_after(reply.headers.get("retry-after", ""))
        if 300 <= status < 400:
            place = self._server.safe(reply.headers.get("location", "")).partition("?")[0][:200]
            return self._unusable(
                f"it redirects to {without_password(place) or 'another address'}, which is not "
                "followed. Give that address yourself if you trust it"
            )
        if status == 401 or (status == 403 and not self._completions):
            return self._unusable(self._about_the_key(status))
        if status in (402, 407) or "insufficient_quota" in complaint.marks:
            return self._unusable(cause)
        loading = "loading" in complaint.marks.lower()
        if status == 429 or (status == 503 and (pause is not None or loading)):
            return _RateLimitError(pause)
        if status == 413 or complaint.too_long:
            return TooLongError("the record does not fit the model's context")
        if status < 300:
            return _PassingError("the reply was no chat completion", retries=1)
        rejection = _RejectedError(cause, complaint)
        if status == 500 and rejection.named and not self._completions:  # as a template may fail
            return rejection
        return (
            _PassingError(cause, retries=2) if status >= 500 or status in (408, 409) else rejection
        )

    def _about_the_key(self, status: int) -> str:
        """Without the server's own words, which may hold a part of the key."""
        server = self._server
        if server.sends_key:
            return f"it refused the key in {server.key_variable} ({status})"
        if server.authorization:
            return f"it refused the name and password in the address ({status})"
        return (
            f"it wants a key ({status}). Put it in the environment variable {server.key_variable}"
        )

    def _account(self, reply: _Response, complaint: Complaint) -> str:
        status = f"{reply.status} {httpx.codes.get_reason_phrase(reply.status)}".strip()
        said = self._server.safe(complaint.message)[:200].rstrip(".")
        return f"the server answered {status}" + (said and f": {said}")

    def _models(self, completions: httpx.URL) -> str:
        path = completions.path.removesuffix("chat/completions") + "models"
        with suppress(NoAnswerError):
            listed = at(decoded(self._send("GET", completions.copy_with(path=path)).body), "data")
            if listed and isinstance(listed, list):
                names = [self._server.safe(str(at(model, "id")))[:80] for model in listed]
                return f". Its models: {first_few(names, 10)}"
        return ""

    def _send(self, method: str, url: httpx.URL, body: bytes | None = None) -> _Response:
        headers = {"Content-Type": "application/json"}
        if self._server.authorization:
            headers["Authorization"] = self._server.authorization
        try:
            with (
                within(self._seconds, silence=self._seconds),
                self._http.stream(method, url, headers=headers, content=body) as response,
            ):
                self._reached, received = True, bytearray()
                for piece in decompressed(response):
                    received += piece
                    if len(received) > _LARGEST_REPLY:
                        raise NoAnswerError("the reply was far too long")
                return _Response(response.status_code, response.headers, bytes(received))
        except _UNREACHABLE as error:
            cause = f"no connection ({self._server.safe(str(error))[:120] or 'timed out'})"
            raise _PassingError(cause, unreachable=True) from None
        except (httpx.TimeoutException, httpcore.TimeoutException):
            raise _PassingError(f"no answer within {self._seconds:g} s", retries=1) from None
        except (*NETWORK_ERRORS, WebError, zlib.error):
            raise _PassingError("the connection broke off", retries=2) from None

    def _unusable(self, cause: str) -> ServerUnusableError:
        return ServerUnusableError(f"{self._server.address}: {cause}")
