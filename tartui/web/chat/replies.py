"""What a chat server sent back: a completion, or why there is none."""

import json
import re
from dataclasses import dataclass
from typing import Any

from tartui.model.errors import TartuiError

# As OpenAI, vLLM, llama.cpp and others word it.
_TOO_LONG = re.compile(
    r"context[ _](length|size|window|limit)|maximum context|too many tokens"
    r"|(prompt|input|request|message)s? (is |are )?too (long|large)",
    re.IGNORECASE,
)
_NO_MODEL = re.compile(
    r"model_not_found|(unknown|invalid|no such) model|model.{0,200}(not found|not exist)",
    re.IGNORECASE,
)


class ServerUnusableError(TartuiError):
    """No further request is worth sending."""


class NoAnswerError(Exception):
    """For this request only. `of_server` if the server failed, and not the model."""

    def __init__(self, cause: str, of_server: bool = False) -> None:
        super().__init__(cause)
        self.of_server = of_server


class TooLongError(NoAnswerError):
    pass


class AskingStoppedError(Exception):
    pass


@dataclass(frozen=True)
class Completion:
    """The counts of tokens are None if the server gives none."""

    text: str
    cut_off: bool = False
    refused: bool = False
    model: str = ""
    tokens_in: int | None = None
    tokens_out: int | None = None


@dataclass(frozen=True)
class Complaint:
    """`message` is for the user, and `marks` adds the error's type and code to it."""

    message: str
    marks: str

    @property
    def too_long(self) -> bool:
        return bool(_TOO_LONG.search(self.marks))

    @property
    def no_model(self) -> bool:
        return bool(_NO_MODEL.search(self.marks))


def decoded(body: bytes) -> Any:
    try:
        return json.loads(body.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return None


def at(data: Any, *path: str | int) -> Any:
    """None wherever the JSON has another shape."""
    try:
        for step in path:
            data = data[step]
    except (LookupError, TypeError):
        return None
    return data


def completion_in(data: Any) -> Completion | None:
    choice = at(data, "choices", 0)
    if not isinstance(choice, dict):
        return None
    content = at(choice, "message", "content")
    parts = [at(part, "text") for part in content] if isinstance(content, list) else [content]
    ending, model = choice.get("finish_reason"), data.get("model")
    return Completion(
        "".join(part for part in parts if isinstance(part, str)),
        ending == "length",
        ending == "content_filter" or bool(at(choice, "message", "refusal")),
        model if isinstance(model, str) else "",
        _count(at(data, "usage", "prompt_tokens")),
        _count(at(data, "usage", "completion_tokens")),
    )


def _count(value: Any) -> int | None:
    return value if isinstance(value, int) and 0 <= value < 10**8 else None


def complaint_in(body: bytes) -> Complaint:
    """Most servers nest it under "error". Older vLLM does not, and some give a bare string."""
    data = decoded(body)
    error = at(data, "error") or at(data, 0, "error") or at(data, "detail") or data
    message = at(error, "message") or error
    if data is None:
        text = body.decode("utf-8", "replace")
        message = "" if text.lstrip().startswith("<") else text
    marks = [at(error, name) or "" for name in ("type", "code", "param")]
    return Complaint(str(message), " ".join(map(str, [*marks, message]))[:2_000])
