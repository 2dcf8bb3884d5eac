"""Asking about one record, until there is a usable answer or a cause for having none."""

from dataclasses import dataclass
from typing import Any

from tartui.store.scores import digest
from tartui.suggest.prompt import (
    SCHEMA,
    Judgement,
    as_in_record,
    brief,
    instructions_for,
    read_answer,
    record_message,
)
from tartui.web.chat.client import ChatClient, ChatRequest
from tartui.web.chat.replies import Completion, NoAnswerError, TooLongError
from tartui.web.chat.server import ChatServer

CHARACTERS_A_TOKEN = 4  # where a server counts none
_ROOM, _ROOM_TO_THINK = 500, 4_000  # tokens for the answer
_SHORTEST = 200  # characters of a record that are still worth a question
_TRIES = 2
_REMINDER = "\n\n(The record ends here. Answer with the JSON object alone, and keep it short.)"


@dataclass
class Questioned:
    """What came of a record. Its tokens include those of answers that were of no use."""

    score: float | None = None
    reason: str = ""
    quote: str = ""
    problem: str = ""  # why there is no score
    of_server: bool = False  # whether the server is to blame for that
    quote_dropped: bool = False
    shortened: bool = False
    served_by: str = ""  # the server's own name for the model
    prompt: str = ""  # a digest of the instructions, which the audit log has in full
    characters: int = 0
    tokens_in: int = 0
    tokens_out: int = 0
    tokens_estimated: bool = False

    def details(self) -> dict[str, Any]:
        passing = ("score", "of_server")
        return {name: value for name, value in vars(self).items() if value and name not in passing}

    def pay_for(self, request: ChatRequest, completion: Completion) -> None:
        self.characters = len(request.instructions) + len(request.message)
        self.tokens_in += completion.tokens_in or self.characters // CHARACTERS_A_TOKEN
        self.tokens_out += completion.tokens_out or len(completion.text) // CHARACTERS_A_TOKEN
        self.tokens_estimated |= not completion.tokens_in


class Questioner:
    """Any thread may use it. A request holds one record, which thus can sway no other's score."""

    def __init__(self, server: ChatServer, client: ChatClient, criteria: str, longest: int) -> None:
        self._server, self._client, self._longest = server, client, longest
        self._instructions = instructions_for(criteria)
        self._room = _ROOM

    def ask(self, title: str, text: str, outcome: Questioned) -> None:
        """Fills in `outcome`, which has the tokens spent even if the server becomes unusable."""
        outcome.prompt = digest(self._instructions)
        try:
            judgement = self._judgement(record_message(title, text), outcome)
        except NoAnswerError as error:
            outcome.problem, outcome.of_server = str(error), error.of_server
            return
        quote = as_in_record(judgement.quote, title[: self._longest], text[: self._longest])
        outcome.score, outcome.reason = judgement.score, brief(self._server.safe(judgement.reason))
        outcome.quote = brief(quote)
        outcome.quote_dropped = bool(judgement.quote.strip()) and not quote

    def _judgement(self, record: str, outcome: Questioned) -> Judgement:
        length, room, tries = min(len(record), self._longest), self._room, 0
        while True:
            message = record[:length] + (_REMINDER if tries else "")
            request = ChatRequest(self._instructions, message, SCHEMA, room)
            try:
                completion = self._client.complete(request)
            except TooLongError:
                if room > _ROOM:  # some servers count the room for the answer too
                    room = _ROOM
                elif (length := length // 2) < _SHORTEST:
                    raise
                continue
            outcome.pay_for(request, completion)
            if completion.refused:
                raise NoAnswerError("the model refused to answer")
            if judgement := read_answer(completion.text):
                self._room = max(self._room, room)
                outcome.shortened = length < len(record)
                outcome.served_by = brief(self._server.safe(completion.model))
                return judgement
            if (tries := tries + 1) == _TRIES:
                raise NoAnswerError(
                    "the answer was cut off"
                    if completion.cut_off
                    else "the answer held no score from 0 to 100"
                )
            # A model that is still thinking needs room. One that rambles in its JSON does not.
            if completion.cut_off and not completion.text.lstrip().startswith("{"):
                room = _ROOM_TO_THINK
