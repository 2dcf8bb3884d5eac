"""From a typed search to its tree. What could be read in two ways, or not at all, is refused."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from unicodedata import normalize

import regex

from tartui.model.errors import TartuiError
from tartui.model.query.fields import COLUMN, DATES, OUTSIDE, USUAL, WHOLE, field_named
from tartui.model.query.periods import typed_range
from tartui.model.query.tree import (
    DOI,
    And,
    Near,
    Node,
    Not,
    Or,
    QueryError,
    Term,
    terms_of,
    wanted_parts,
)
from tartui.model.query.words import WORD_CHARACTER
from tartui.model.text import clean

DEEPEST = 200
FARTHEST = 1_000
MOST_TERMS = 5_000

_VALUE_FIELDS = (*WHOLE, *DATES, *OUTSIDE)
_ASCII_MARKS = str.maketrans("“”„«»「」＂（）\n\t", '""""""""()  ')
_TOKEN = regex.compile(
    rf"""(?P<field> \p{{L}}[\w.-]*+:(?!//) | "[^"]*":(?=\S) )
    | [-–−](?=[^\s)-]) | [()] | "[^"]*"?\** | && | \|\|? | (?i:but\ not)(?=[\s("]) | {DOI}
    | (?: \[[^\[\]"]*\] | (?!&&)[^\s()"|] )+ (?:\((?=\S))?""",
    regex.VERBOSE,
)
_VALUE = regex.compile(r'\s*((?:[<>]=?\s*)?(?:\[[^\[\]"]*\]|[^\s()"]|\([^\s()"]*\)(?=\S))+)')
_DISTANCE = regex.compile(r"w/(\d{1,9})")
_OPERATORS = {"and": "AND", "&&": "AND", "or": "OR", "||": "OR", "|": "OR", "not": "NOT"}
_OPERATORS |= {"but not": "NOT"} | dict.fromkeys("-–−", "-")
_FIELD_NAMES = "(?i:title|abstract|text|author|year|date|id|source|ti|ab|au|ts|py)"
_PROXIMITY = "a distance is written as w/5"
_FIELDS = "a field is written as title:word or year:>2010"
_NO_WILDCARD = "the only wildcard is * at the end of a word"
_WILDCARD = regex.compile(rf"(?<!{WORD_CHARACTER}|\*)\*|\*{WORD_CHARACTER}|[a-zA-Z]\?[a-zA-Z]")
# Other search engines' syntax, which would otherwise pass for words and punctuation.
_FOREIGN = {
    r"(?i)^(w|n|pre|near|next|within)?/(\d+|[sp])$|^(adj|near|next)\d+$|^adj$|^w/": _PROXIMITY,
    r"^(O?NEAR|NEXT|SAME|WITHIN|AROUND)\(?$|~": _PROXIMITY,
    rf"^:\w|^{_FIELD_NAMES}[=<>]|^[A-Z]{{2,}}=": _FIELDS,
    r"\[([\p{L} /:-]+|.* TO .*)\]|^\.[a-z,]{2,}\.$|\p{L}/(exp|de|mj)?$": _FIELDS,
    r"(?i)\.(ti|ab|tw|mp|kw|kf|af|sh|pt)(,\w\w)*\.?$|\.au\.$": _FIELDS,
    r"^(TI|AB|AU|SU|TX|MH)$": _FIELDS,
    r"\?|.\$|^\$\D|\p{L}#\p{L}|\w!$|\p{L}%|%\p{L}": _NO_WILDCARD,
    r"^['‘{]|\}$": "a phrase takes double quotes",
    r"\($": "put a space before a bracket that groups words",
    r"^[+!#]|\^|^[-=<>]+$|^(%|XOR|ANDNOT|(?i:and/or))$": "the operators are AND, OR and NOT",
}
_BETWEEN_WORDS = regex.compile(r"(?i)near|[nw](1?\d|20)")
_AMBIGUOUS = (
    "OR beside AND, or beside several words, needs brackets or quotes: "
    '(a AND b) OR c, a AND (b OR c), "a b" OR c'
)


@dataclass(frozen=True)
class _QueryToken:
    kind: str  # an operator, a bracket, "w/", "field", "word", "quoted" or "end"
    at: int
    text: str = ""


def parse(typed: str, columns: frozenset[str] = frozenset()) -> Node | None:
    """None if nothing was typed. `columns` are the fields of the project's own columns."""
    if not (line := clean(typed).translate(_ASCII_MARKS)).strip():
        return None
    try:
        return _Parser(list(_tokens(line, columns)), len(line)).whole()
    except QueryError as error:
        raise pointing(error, typed) from None


def pointing(error: QueryError, typed: str) -> QueryError:
    """The same error, with the search shown under it."""
    return QueryError(error.reason, error.at, regex.sub(r"\s", " ", clean(typed)))


def wanted_words(typed: str) -> str:
    """What a search looks for in titles and texts; "" if it is not understood."""
    try:
        terms = [term for part in wanted_parts(parse(typed)) for term in terms_of(part)]
    except QueryError:
        return ""
    return " ".join(term.text for term in terms if term.field in ("", *USUAL[:2]))


def quoted_words(text: str) -> list[str]:
    """Terms for the words of any text, which is not read as a query."""
    return [f'"{word}"' for word in regex.findall(f"{WORD_CHARACTER}+", text)]


def _tokens(line: str, columns: frozenset[str]) -> Iterator[_QueryToken]:
    place = 0
    while found := _TOKEN.search(line, place):
        text, at, place = found[0], found.start(), found.end()
        word = normalize("NFKC", text).lower().removesuffix("(")
        if found["field"]:
            field = field_named(text.strip('":'), columns)
            known = field in columns or not field.startswith(COLUMN)
            if not known and not line[place : place + 1].strip():  # as in "Re: lunch"
                yield _QueryToken("word", at, text)
                continue
            yield _QueryToken("field", at, field)
            value = _VALUE.match(line, place) if field in _VALUE_FIELDS else None
            if value and value[1][0] != "(":
                yield _QueryToken("word", value.start(1), value[1])
                place = value.end()
        elif text in ("(", ")"):
            yield _QueryToken(text, at)
        elif word in _OPERATORS or _DISTANCE.fullmatch(word):
            yield _QueryToken(_OPERATORS.get(word, "w/"), at, word)
            place -= text.endswith("(")
        elif text.startswith('"'):
            if text.count('"') < 2:
                raise QueryError(f"the quote before {text[1:40] or 'the end'} is never closed", at)
            yield _QueryToken("quoted", at, text.replace('"', ""))
        elif regex.search(WORD_CHARACTER, text):
            yield _QueryToken("word", at, text)
        else:  # stray punctuation is passed over, unless it may be meant as an operator
            _check_words(Term(text, at=at))


def _not_understood(term: Term, reason: str) -> QueryError:
    advice = "To find it as it is written, put it in quotes"
    return QueryError(f"{term.text[:60]} is not understood: {reason}. {advice}", term.at)


def _check_words(term: Term) -> None:
    if term.doi or term.address:
        return
    if _WILDCARD.search(term.text):  # quotes do not help with these
        raise QueryError(f"{term.text[:60]} is not understood: {_NO_WILDCARD}", term.at)
    for pattern, reason in () if term.quoted else _FOREIGN.items():
        if regex.search(pattern, term.text):
            raise _not_understood(term, reason)


def _term(token: _QueryToken, named: _QueryToken) -> Term:
    field = named.text
    text = token.text[1:] if token.text.startswith("*@") else token.text
    term = Term(text, token.kind == "quoted", field, token.at, named.at)
    if field in DATES:
        try:
            typed_range(text)
        except TartuiError as error:
            raise QueryError(str(error), token.at) from None
    elif field not in _VALUE_FIELDS:
        if not term.words:
            raise QueryError(f'"{text[:60]}" holds no word to search for', token.at)
        if field.startswith(COLUMN) and not term.quoted and regex.search(r"^[<>]|\w\.\.", text):
            raise _not_understood(term, "only date: and year: take a range")
        _check_words(term)
    return term


def _check_placed(node: Node, operator: _QueryToken) -> None:
    """Only words have a place in a text."""
    if isinstance(node, Or):
        for part in node.parts:
            _check_placed(part, operator)
    elif isinstance(node, And | Not) or (isinstance(node, Term) and node.field in _VALUE_FIELDS):
        what = 'words, "phrases" or (this OR that)'
        raise QueryError(f"{operator.text} takes {what} on either side", operator.at)


class _Parser:
    def __init__(self, tokens: list[_QueryToken], length: int) -> None:
        if not tokens:
            raise QueryError("there is no word to search for", 0)
        if len(terms := [each for each in tokens if each.kind in ("word", "quoted")]) > MOST_TERMS:
            raise QueryError(f"a search takes at most {MOST_TERMS:,} terms", terms[MOST_TERMS].at)
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            between = {before.kind, after.kind} <= {"word", "quoted", "(", ")"}
            between = between and before.kind != "(" and after.kind != ")"
            if between and token.kind == "word" and _BETWEEN_WORDS.fullmatch(token.text):
                raise _not_understood(Term(token.text, at=token.at), _PROXIMITY)
        self._left = [_QueryToken("end", length), *reversed(tokens)]

    @property
    def _next(self) -> _QueryToken:
        return self._left[-1]

    def whole(self) -> Node:
        node = self._group(0, _QueryToken("field", 0))
        if self._next.kind != "end":
            raise QueryError("a bracket ) closes that was never opened", self._next.at)
        return node

    def _group(self, depth: int, field: _QueryToken) -> Node:
        """Search engines differ on whether AND or OR binds first, so a group takes only one."""
        parts, excluded, joint = [self._chain(depth, field, None)], list[Node](), ""
        while (token := self._next).kind not in ("end", ")"):
            if token.kind in ("NOT", "-"):
                excluded.append(self._chain(depth, field, None))
                continue
            if token.kind == "OR" and excluded:
                raise QueryError(
                    "OR after NOT or - needs brackets: a NOT (b OR c), (a NOT b) OR c", token.at
                )
            earlier, joint = joint, "OR" if token.kind == "OR" else "AND"
            if earlier not in ("", joint):
                raise QueryError(_AMBIGUOUS, token.at)
            operator = self._left.pop() if token.kind == joint else None
            parts.append(self._chain(depth, field, operator))
        node = parts[0] if not joint else Or(tuple(parts)) if joint == "OR" else And(tuple(parts))
        return And((node, *excluded)) if excluded else node

    def _chain(self, depth: int, field: _QueryToken, operator: _QueryToken | None) -> Node:
        """Operands with w/N between them, which binds before NOT, AND and OR."""
        if depth > DEEPEST:
            raise QueryError(f"the search is nested more than {DEEPEST} deep", self._next.at)
        if self._next.kind in ("NOT", "-"):
            return Not(self._chain(depth + 1, field, self._left.pop()))
        node = self._operand(depth, field, operator)
        while self._next.kind == "w/":
            near, depth = self._left.pop(), depth + 1
            if not 1 <= (distance := int(near.text[2:])) <= FARTHEST:
                raise QueryError(f"a distance is from w/1 (neighbours) to w/{FARTHEST}", near.at)
            if depth > DEEPEST:
                raise QueryError(f"the search is nested more than {DEEPEST} deep", near.at)
            other = self._operand(depth, field, near)
            _check_placed(Or((node, other)), near)
            node = Near((node, other), distance)
        return node

    def _operand(self, depth: int, field: _QueryToken, operator: _QueryToken | None) -> Node:
        token = self._left.pop()
        if token.kind == "field":
            field, operator, token = token, replace(token, kind="a field"), self._left.pop()
            if token.kind == "field":
                raise QueryError("a field cannot follow a field. Put it in quotes", token.at)
        if token.kind in ("word", "quoted"):
            return _term(token, field)
        if token.kind == "(":
            node = self._group(depth + 1, field)
            if self._left.pop().kind == "end":
                raise QueryError("a bracket ( is never closed", token.at)
            return node
        if operator:
            raise QueryError(f"{_shown(operator)} needs a word after it", operator.at)
        if token.kind in ("AND", "OR", "w/"):
            raise QueryError(f"{_shown(token)} needs a word before it", token.at)
        raise QueryError("a bracket has no word to enclose", token.at)


def _shown(operator: _QueryToken) -> str:
    return operator.text if operator.kind == "w/" else operator.kind
