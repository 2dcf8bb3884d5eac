"""A typed search as a tree. What could be read in two ways, or not at all, is refused."""

from collections.abc import Iterator
from dataclasses import dataclass
from unicodedata import normalize

import regex

from tartui.model.errors import TartuiError
from tartui.model.text import one_line

WORD_CHARACTER = r"[\p{L}\p{N}\p{M}\p{Co}]"

_DEEPEST = 50
_ASCII_MARKS = str.maketrans("“”„«»「」＂（）", '""""""""()')
_TOKEN = regex.compile(
    r"""[-–−](?=[^\s)-]) | [()] | "[^"]*"?\** | && | \|\|? | (?i:but\ not)(?=[\s("])
    | (?: \[[^\[\]"]*\] | (?!&&)[^\s()"|] )+ (?:\((?=\S))?""",
    regex.VERBOSE,
)
_OPERATORS = {"and": "AND", "&&": "AND", "or": "OR", "||": "OR", "|": "OR", "not": "NOT"}
_OPERATORS |= {"but not": "NOT"} | dict.fromkeys("-–−", "-")
_FIELD_NAMES = "(?i:title|abstract|text|author|year|id|source|ti|ab|au|ts|py)"
_NO_PROXIMITY = "words cannot be asked for by their distance. Use AND, or a phrase in quotes"
_NO_FIELDS = "a search cannot be limited to a field. Leave the field out"
_NO_WILDCARD = "the only wildcard is * at the end of a word"
_WILDCARD = regex.compile(rf"(?<!{WORD_CHARACTER}|\*)\*|\*{WORD_CHARACTER}|[a-zA-Z]\?[a-zA-Z]")
# Other search engines' syntax, which would otherwise pass for words and punctuation.
_FOREIGN = {
    r"(?i)^(w|n|pre|near|next|within)?/(\d+|[sp])$|^(adj|near|next)\d+$|^adj$": _NO_PROXIMITY,
    r"^(O?NEAR|NEXT|SAME|WITHIN|AROUND)\(?$|~": _NO_PROXIMITY,
    rf"^\w*\p{{L}}[\w.]*:(?!//).|^:\w|^{_FIELD_NAMES}[:=<>]|^[A-Z]{{2,}}=": _NO_FIELDS,
    r"\[([\p{L} /:-]+|.* TO .*)\]|^\.[a-z,]{2,}\.$|\p{L}/(exp|de|mj)?$": _NO_FIELDS,
    r"(?i)\.(ti|ab|tw|mp|kw|kf|af|sh|pt)(,\w\w)*\.?$|\.au\.$": _NO_FIELDS,
    r"^(TI|AB|AU|SU|TX|MH)$": _NO_FIELDS,
    r"\?|.\$|^\$\D|\p{L}#\p{L}|\w!$|\p{L}%|%\p{L}": _NO_WILDCARD,
    r"^['‘{]|\}$": "a phrase takes double quotes",
    r"\($": "put a space before a bracket that groups words",
    r"^[+!#]|\^|^[-=<>]+$|^(%|XOR|ANDNOT|(?i:and/or))$": "the operators are AND, OR and NOT",
}
_BETWEEN_WORDS = regex.compile(r"(?i)near|[nw](1?\d|20)")


class QueryError(TartuiError):
    """The message names the part of the search that is not understood."""


@dataclass(frozen=True)
class Term:
    text: str
    quoted: bool = False


@dataclass(frozen=True)
class Not:
    part: "Node"


@dataclass(frozen=True)
class And:
    parts: tuple["Node", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Node", ...]


Node = Term | Not | And | Or
_Token = Term | str


def parse(typed: str) -> Node | None:
    """None if nothing was typed."""
    if not (line := one_line(typed)):
        return None
    tokens = list(_tokens(line.translate(_ASCII_MARKS)))
    if not tokens:
        raise QueryError(f"{line[:60]} holds no word to search for")
    for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        between = (before == ")" or isinstance(before, Term)) and (
            after == "(" or isinstance(after, Term)
        )
        bare = token.text if isinstance(token, Term) and not token.quoted else ""
        if between and _BETWEEN_WORDS.fullmatch(bare):
            raise _not_understood(bare, _NO_PROXIMITY)
    parser = _Parser(tokens)
    node = parser.group(0)
    if parser.upcoming:
        raise QueryError("a bracket ) closes that was never opened")
    return node


def terms_of(node: Node | None, wanted: bool = True) -> Iterator[tuple[Term, bool]]:
    """Each term, and whether it is wanted or excluded."""
    match node:
        case Term():
            yield node, wanted
        case Not(part):
            yield from terms_of(part, not wanted)
        case And(parts) | Or(parts):
            for part in parts:
                yield from terms_of(part, wanted)


def wanted_words(typed: str) -> str:
    """What a search looks for, without what it excludes; "" if it is not understood."""
    try:
        return " ".join(term.text for term, wanted in terms_of(parse(typed)) if wanted)
    except QueryError:
        return ""


def quoted_words(text: str) -> list[str]:
    """Terms for the words of any text, which is not read as a query."""
    return [f'"{word}"' for word in regex.findall(f"{WORD_CHARACTER}+", text)]


def _not_understood(part: str, reason: str) -> QueryError:
    return QueryError(
        f"{part[:60]} is not understood: {reason}. To find it as it is written, put it in quotes"
    )


def _tokens(line: str) -> Iterator[_Token]:
    for text in _TOKEN.findall(line):
        if text in ("(", ")"):
            yield text
        elif operator := _OPERATORS.get(normalize("NFKC", text).lower().removesuffix("(")):
            yield operator
            if text.endswith("("):
                yield "("
        elif text.startswith('"'):
            yield _phrase(text)
        else:
            _check_wildcards(text)
            for pattern, reason in _FOREIGN.items():
                if regex.search(pattern, text):
                    raise _not_understood(text, reason)
            if regex.search(WORD_CHARACTER, text):
                yield Term(text)


def _phrase(text: str) -> Term:
    if text.count('"') < 2:
        raise QueryError(f"the quote before {text[1:40] or 'the end'} is never closed")
    words = text.replace('"', "")
    if not regex.search(WORD_CHARACTER, words):
        raise QueryError(f"{text[:60]} holds no word to search for")
    _check_wildcards(words)
    return Term(words, quoted=True)


def _check_wildcards(text: str) -> None:
    """Quotes do not help with these."""
    if _WILDCARD.search(text):
        raise QueryError(f"{text[:60]} is not understood: {_NO_WILDCARD}")


class _Parser:
    def __init__(self, tokens: list[_Token]) -> None:
        self._left = tokens[::-1]

    @property
    def upcoming(self) -> _Token | None:
        return self._left[-1] if self._left else None

    def group(self, depth: int) -> Node:
        """Search engines differ on whether AND or OR binds first, so a group takes only one."""
        parts = [self._operand(depth, "")]
        excluded: list[Node] = []
        joints = set()
        while self.upcoming not in (None, ")"):
            joint = str(self._left.pop()) if self.upcoming in ("AND", "OR") else ""
            if not joint and self.upcoming in ("NOT", "-"):
                excluded.append(self._operand(depth, ""))
                continue
            if joint == "OR" and excluded:
                raise QueryError("OR after NOT or - needs brackets: a NOT (b OR c), (a NOT b) OR c")
            joints.add(joint or "AND")
            parts.append(self._operand(depth, joint))
        if len(joints) > 1:
            raise QueryError(
                "OR beside AND, or beside several words, needs brackets or quotes: "
                '(a AND b) OR c, a AND (b OR c), "a b" OR c'
            )
        node = Or(tuple(parts)) if "OR" in joints else And(tuple(parts))
        return And((node, *excluded)) if excluded else node

    def _operand(self, depth: int, operator: str) -> Node:
        if depth > _DEEPEST:
            raise QueryError(f"brackets and NOT are nested more than {_DEEPEST} deep")
        token = self._left.pop() if self._left else None
        if isinstance(token, Term):
            return token
        if token in ("NOT", "-"):
            return Not(self._operand(depth + 1, token))
        if token == "(":
            node = self.group(depth + 1)
            if not self._left:
                raise QueryError("a bracket ( is never closed")
            self._left.pop()
            return node
        if operator:
            raise QueryError(f"{operator} needs a word after it")
        if token in ("AND", "OR"):
            raise QueryError(f"{token} needs a word before it")
        raise QueryError(f"the bracket {token or '('} has no word to enclose")
