"""Synthetic PDFs that look like articles, and the traps that lie in a folder of them."""

# ruff: noqa: C408 (arguments read better as keywords)
from dataclasses import dataclass
from pathlib import Path

from fpdf import FPDF

FILLER = (
    "Participants were recruited over two winters and were assessed by staff who did not know "
    "their allocation. Missing values were imputed, and all analyses followed a plan. "
)


@dataclass
class Paper:
    title: str
    doi: str = ""
    abstract: str = ""
    authors: str = ""


def write_article(
    name, paper, *, above=(), below=(), foot=(), cover=(), subtitle="", size=17, metadata=None,
    pages=1, font=None, password=None,
):  # fmt: skip
    """`above`, `below` and `foot` are paragraphs around the title and abstract. The DOI is printed
    only where they say so. With a `size` of 10, everything is in one type."""
    pdf = FPDF(unit="pt", format="A4")
    pdf.set_margins(60, 50)
    if font:
        pdf.add_font("own", fname=font)
    if password:
        pdf.set_encryption("owner", password)

    def put(text, points=10):
        pdf.set_font("own" if font else "helvetica", size=points)
        pdf.multi_cell(0, 1.2 * points, text, align="L", new_x="LMARGIN", new_y="NEXT")
        pdf.ln(6)

    if cover:
        pdf.add_page()
        for text in cover:
            put(text)
    pdf.add_page()
    for text in above:
        put(text)
    put(paper.title, size)
    if subtitle:
        put(subtitle, min(size, 12))
    for text in filter(
        None, [paper.authors, *below, "Abstract", paper.abstract[:1800], FILLER * 3]
    ):
        put(text)
    pdf.ln(20)
    for text in foot:
        put(text)
    for _ in range(pages - 1):
        pdf.add_page()
        pdf.set_font_size(10)
        for line in range(55):
            pdf.text(60, 60 + 13 * line, FILLER[line : line + 85])
    for field, value in (metadata or {}).items():
        getattr(pdf, f"set_{field}")(value)
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    pdf.output(str(name))
    return Path(name)


def cited(paper):
    return f"{paper.authors or 'Lind K'}. {paper.title}. J Med. 2019;12:1-9. doi:{paper.doi}"


def _retitled(paper, title):
    return Paper(title, "", "", "Ida Quist, Omar Reyes")


def _hyphenated(title):
    word = max(title.split(), key=len)
    return title.replace(word, f"{word[: len(word) // 2]}-\n{word[len(word) // 2 :]}", 1)


def _with(paper, **changes):
    return Paper(**vars(paper) | changes)


# Each takes a record, another record and a paper that is no record, and gives the arguments of
# `write_article`. Those of OWN are the first record's full text, and those of FOREIGN nobody's.
OWN = {
    "DOI in the header": lambda p, o, x: dict(
        paper=p, above=["Journal of Applied Studies 12 (2019) 1-9", f"https://doi.org/{p.doi}"]
    ),
    "DOI and a full stop": lambda p, o, x: dict(paper=p, foot=[f"DOI: {p.doi.upper()}."]),
    "DOI over two lines": lambda p, o, x: dict(
        paper=_with(p, title="Accepted version"), foot=[f"doi:{p.doi[:-5]}\n{p.doi[-5:]}"]
    ),
    "DOI in the metadata": lambda p, o, x: dict(paper=p, metadata={"subject": f"doi:{p.doi}"}),
    "DOI, and a reworded title": lambda p, o, x: dict(
        paper=_with(p, title=" ".join(p.title.split()[::-1])), foot=[f"doi:{p.doi}"]
    ),
    "title alone": lambda p, o, x: dict(paper=_with(p, abstract="", authors="")),
    "title in capitals": lambda p, o, x: dict(paper=_with(p, title=p.title.upper())),
    "title in body type": lambda p, o, x: dict(paper=p, size=10, above=["Original article"]),
    "title with a hyphen at a line's end": lambda p, o, x: dict(
        paper=_with(p, title=_hyphenated(p.title))
    ),
    "stale metadata": lambda p, o, x: dict(paper=p, metadata={"title": o.title}),
    "another record in the references": lambda p, o, x: dict(
        paper=p, foot=["References", f"1. {cited(o)}"]
    ),
    "several DOIs": lambda p, o, x: dict(
        paper=p, above=[f"doi:{p.doi}"], foot=[f"See also doi:{o.doi}", "Data: 10.5061/dryad.1x"]
    ),
    "cover sheet": lambda p, o, x: dict(
        paper=p, cover=["Downloaded from the repository", "You may also like", o.title, o.doi]
    ),
}
FOREIGN = {
    "cites a record": lambda p, o, x: dict(paper=x, foot=["References", f"1. {cited(p)}"]),
    "cites a record in a footnote": lambda p, o, x: dict(paper=x, foot=[cited(p)]),
    "names a record in its text": lambda p, o, x: dict(paper=x, size=10, below=[p.title]),
    "cited by a record": lambda p, o, x: dict(paper=x, below=[f"Cited by: doi:{p.doi}"]),
    "a record's metadata": lambda p, o, x: dict(
        paper=x, metadata={"title": p.title, "subject": p.doi}
    ),
    "erratum": lambda p, o, x: dict(
        paper=_retitled(p, f"Correction to: {p.title}"), below=[f"https://doi.org/{p.doi}"]
    ),
    "erratum under the same title": lambda p, o, x: dict(
        paper=_with(p, abstract=""), above=["ERRATUM"]
    ),
    "comment": lambda p, o, x: dict(
        paper=_retitled(p, "Too early to tell"), below=[f"Comment on doi:{p.doi}"]
    ),
    "reply": lambda p, o, x: dict(paper=_retitled(p, f"{p.title.rstrip('.')} - Authors' reply")),
    "letter": lambda p, o, x: dict(paper=_retitled(p, p.title), below=["To the Editor:"]),
    "protocol": lambda p, o, x: dict(paper=_retitled(p, f"{p.title}:\nstudy protocol")),
    "part II": lambda p, o, x: dict(paper=_with(p, abstract=""), subtitle="Part II. Later years"),
    "a sequel by the same authors": lambda p, o, x: dict(
        paper=_with(p, title=f"{p.title} revisited", abstract=""), foot=[cited(p)]
    ),
    "supplement": lambda p, o, x: dict(
        paper=_with(p, abstract=""), above=["Supplementary material"], foot=[f"doi:{p.doi}"]
    ),
    "the same title, another DOI": lambda p, o, x: dict(
        paper=_with(p, abstract=""), above=[f"doi:{x.doi}"]
    ),
    "one record's DOI, another's title": lambda p, o, x: dict(paper=p, above=[f"doi:{o.doi}"]),
}
