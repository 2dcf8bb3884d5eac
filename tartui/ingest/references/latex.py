"""The LaTeX in a BibTeX field as plain text."""

import logging
import re
from functools import lru_cache

from pylatexenc.latex2text import LatexNodes2Text

# Databases leave % and & unescaped, so only a command with its argument is read as LaTeX.
_COMMAND = re.compile(
    r"""\\(?:["'`^~=.]\s*(?:\{\\?\w?\}|\\[ij]\ ?|\w)|[cvuHkrdb](?:\s*\{\\?\w\}|\ \w)"""
    r"""|(?:ss|aa|AA|ae|AE|oe|OE|[oOlLij])\ |[a-zA-Z]+(?:\{\})?|[^\w\n]|_)|(?P<brace>[{}])"""
)
_MATH = re.compile(r"(?<!\\)\$([^$\s](?:[^$]{0,200}[^$\s\\])?)\$(?!\d)|\\\((.{1,200}?)\\\)")
_POWER = re.compile(r"(?<=\d)(?:\$?\^|\\textsuperscript)(?=\{?[-−]?\d)")  # 10^6 is not 106
_CARET = "\0"
_LINK = re.compile(r"\\href\{[^{}]*\}")
# Unlike the tildes of "~5 mg", "10~20" and an address.
_TIE = re.compile(r"(?<=[\w.,:}$])~(?=[^\s\d])|(?<=[^\W\d]|[.,:}$])~(?=\d)")
_DASH = re.compile(r"(?<![<-])--(-)?(?![>-])")  # and no arrow, as in G-->A
_QUOTED = re.compile(r"``([^`]{0,300}?)(?:''|\")")
# What pylatexenc lacks.
_SPELLED = {
    "textless": "<", "textgreater": ">", "textbar": "|", "textquotesingle": "'", "LaTeX": "LaTeX",
    "TeX": "TeX", "\\": " ", "-": "", "/": "", "~{}": "~", "^{}": "^",
}  # fmt: skip
_CONVERTER = LatexNodes2Text()

logging.getLogger("pylatexenc").addHandler(logging.NullHandler())


def without_latex(text: str) -> str:
    if "~" in text:
        text = _TIE.sub(" ", text)
    if "--" in text or "``" in text:
        text = _DASH.sub(lambda dash: "—" if dash[1] else "–", _QUOTED.sub(r"“\1”", text))
    if "$" in text or "\\" in text:
        text = _POWER.sub(lambda power: "$" + _CARET if "$" in power[0] else _CARET, text)
        text = _MATH.sub(lambda math: re.sub(r"(?<!\\)[_^]", "", math[1] or math[2]), text)
        text = _LINK.sub("", text.replace(_CARET, "^"))
    if "\\" not in text:
        return text.replace("{", "").replace("}", "")
    return _COMMAND.sub(lambda found: "" if found["brace"] else _character(found[0]), text)


@lru_cache(maxsize=10_000)
def _character(command: str) -> str:
    """What a command stands for; nothing for one such as \\emph, which styles what follows."""
    for name in (command[1:], command[1:].removesuffix("{}")):
        if name in _SPELLED:
            return _SPELLED[name]
    try:
        text = str(_CONVERTER.latex_to_text(command))
    except (ValueError, IndexError, KeyError, TypeError, AttributeError):  # it lacks an argument
        return ""
    return "" if "%s" in text else text
