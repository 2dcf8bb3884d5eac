"""A newsletter as Markdown, HTML or a mail, in which no text from a feed can act."""

import re
from collections.abc import Iterator, Sequence
from email import policy
from email.message import EmailMessage
from email.utils import formatdate
from html import escape
from itertools import groupby
from pathlib import Path

from tartui.model.errors import TartuiError
from tartui.model.text import counted, one_line
from tartui.news.newsletter import Newsletter, Story
from tartui.output.destination import replacing
from tartui.output.export import check_export
from tartui.review.live import Review

SUFFIXES = (".md", ".html", ".eml")
# What Markdown or its dialects act on: emphasis, code, links, tables, formulas, lists, addresses.
_MARKUP = re.compile(r"[\\`*_\[\]#{}]|^[-+]|(?<=www)\.", re.IGNORECASE)
_NEEDS_ENTITY = re.compile(r"[&<>|~$@]|:(?=//)|^[=:]")
_NUMBERED = re.compile(r"^(\d+)([.)])(?=\s|$)")
_STYLE = "max-width:42em;margin:2em auto;padding:0 1em;font:16px/1.5 system-ui,sans-serif"
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def _themes(newsletter: Newsletter) -> Iterator[tuple[str, Iterator[Story]]]:
    return groupby(newsletter.stories, lambda story: story.theme)


def _lead(newsletter: Newsletter) -> str:
    return f"{newsletter.period} · {counted(len(newsletter.stories), 'article')}"


def byline(story: Story) -> str:
    also = story.also_in and f"also in {', '.join(story.also_in)}"
    return " · ".join(part for part in (story.source, story.date, also) if part)


def _paragraphs(summary: str) -> list[str]:
    return [line for line in map(one_line, summary.split("\n")) if line]


def _inert(text: str) -> str:
    """Entities for the characters that not every dialect lets a backslash escape."""
    escaped = _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line(text)))
    return _NEEDS_ENTITY.sub(lambda m: _ENTITIES.get(m[0], f"&#{ord(m[0])};"), escaped)


def as_markdown(newsletter: Newsletter) -> str:
    blocks = [f"# {_inert(newsletter.title)}", _lead(newsletter)]
    for theme, stories in _themes(newsletter):
        blocks.append(f"## {_inert(theme)}")
        for story in stories:
            title = _inert(story.title)
            link = re.sub(r"&(?=#?\w+;)", "&amp;", story.link)
            blocks.append(f"### [{title}]({link})" if link else f"### {title}")
            blocks += [f"*{_inert(byline(story))}*", *map(_inert, _paragraphs(story.summary))]
    return "\n\n".join(blocks) + "\n"


def as_html(newsletter: Newsletter) -> str:
    """Styles are inline, as mail programs drop style sheets."""
    lines = [
        '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">',
        '<meta name="generator" content="tartui">',
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">",
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<title>{escape(newsletter.title)}</title>\n</head>\n<body style="{_STYLE}">',
        f"<h1>{escape(newsletter.title)}</h1>\n<p>{_lead(newsletter)}</p>",
    ]
    for theme, stories in _themes(newsletter):
        lines.append(f'<h2 style="border-bottom:1px solid #ccc">{escape(theme)}</h2>')
        for story in stories:
            title = escape(story.title)
            if story.link:
                title = f'<a href="{escape(story.link)}" rel="noreferrer">{title}</a>'
            lines += [
                f'<h3 style="margin-bottom:0">{title}</h3>',
                f'<p style="margin-top:0;color:#666;font-size:90%">{escape(byline(story))}</p>',
                *(f"<p>{escape(paragraph)}</p>" for paragraph in _paragraphs(story.summary)),
            ]
    return "\n".join([*lines, "</body>\n</html>\n"])


def _as_text(newsletter: Newsletter) -> str:
    blocks = [f"{newsletter.title}\n{_lead(newsletter)}"]
    for theme, stories in _themes(newsletter):
        blocks.append(f"\n{theme}\n{'-' * len(theme)}")
        for story in stories:
            lines = [story.title, byline(story), *_paragraphs(story.summary), story.link]
            blocks.append("\n".join(filter(None, lines)))
    return "\n\n".join(blocks) + "\n"


def as_mail(newsletter: Newsletter, sender: str = "", recipients: Sequence[str] = ()) -> bytes:
    """A draft. Its headers hold only what the user typed, and the period."""
    mail = EmailMessage(policy.SMTP.clone(cte_type="7bit"))
    # The library would decode an encoded word in the title, and with it any line break.
    mail["Subject"] = f"{newsletter.title}, {newsletter.period}".replace("=?", "= ?")
    for name, typed in (("From", sender), ("To", ", ".join(recipients))):
        if typed:
            try:
                mail[name] = typed
                usable = "=?" not in typed and not mail[name].defects and bool(mail.as_bytes())
            except (ValueError, IndexError, AttributeError):
                usable = False
            if not usable:
                raise TartuiError(f"'{one_line(typed)}' is not a mail address")
    mail["Date"], mail["X-Unsent"] = formatdate(localtime=True), "1"
    mail["X-Mailer"] = "tartui"
    mail.set_content(_as_text(newsletter), cte="quoted-printable")
    mail.add_alternative(as_html(newsletter), subtype="html", cte="quoted-printable")
    return mail.as_bytes()


def check_newsletter_path(review: Review, path: Path) -> None:
    check_export(review.project, path, suffixes=SUFFIXES)


def write_newsletter(
    newsletter: Newsletter, path: Path, sender: str = "", recipients: Sequence[str] = ()
) -> None:
    suffix = path.suffix.lower()
    if suffix == ".eml":
        content = as_mail(newsletter, sender, recipients)
    else:
        content = (as_markdown if suffix == ".md" else as_html)(newsletter).encode()
    with replacing(path) as draft:
        draft.write_bytes(content)
