"""Write samples/systematic: exports of four invented searches, votes on them, and some PDFs."""

import csv
from datetime import UTC, datetime
from pathlib import Path

from fpdf import FPDF

SAMPLES = Path(__file__).parent.parent
OUTPUT = SAMPLES / "systematic"
TRIAL = "ISRCTN00000010"  # invented, like the DOIs
FOLLOW_UP = {
    "id": "161",
    "year": "2018",
    "title": "Two years on: attendance and sight loss in the eye clinic text message trial",
    "abstract": "We followed the 1,480 adults of a randomised trial of text message reminders for "
    "a further two years. Attendance at review appointments stayed higher with reminders, 85% "
    "against 80%. Too few patients lost sight for a comparison.",
}
RELEVANT = [10, 161, 46, 59, 60, 74, 79, 92, 8, 144, 148, 157]
FOUND_LATER = [1, 2, 4, 5, 6, 9, 46, 59]  # the last two were found before
OTHERS = {
    "Wrong population": [3, 7, 26, 90, 101, 111, 128, 132, 134, 138, 139, 33, 67, 73],
    "Wrong intervention": [105, 61, 15, 109],
    "Wrong outcome": [20, 22, 44, 45, 52, 76, 142, 147],
    "Wrong study design": [24, 55, 69, 81],
    "Wrong publication type": [14],
}
# Where the votes differ from the labels: the first and the second reviewer's, then the full text's.
VOTES = {
    39: ("maybe", "maybe", ""),
    105: ("Wrong intervention", "relevant", ""),
    **dict.fromkeys([79, 148], ("", "relevant", "")),
    **dict.fromkeys([26, 138], ("", "Wrong population", "")),
    147: ("", "Wrong outcome", ""),
    **dict.fromkeys([59, 60, 74, 92, 157], ("relevant", "relevant", "relevant")),
    8: ("relevant", "relevant", "Wrong study design"),
    144: ("relevant", "relevant", "unavailable"),
}
METHODS = {
    10: "Adults with a follow-up appointment were randomised by a computer list to a text message "
    f"two days ahead or to the booking letter alone. The trial is registered as {TRIAL}.",
    161: f"This is a second report of the trial {TRIAL}. Patients stayed in the groups to which "
    "they had been randomised, and the reminder went on for two more years.",
    46: "Consecutive bookings were randomised in equal shares to a reminder call from reception "
    "staff, a recorded call or no call, three days before the appointment.",
    79: "After surgery, each patient was randomised to a reminder by messaging app or to verbal "
    "advice. The appointment at six weeks was the only one counted.",
    39: "This is a protocol. Mothers will be randomised to a recorded voice reminder before each "
    "postnatal appointment or to usual care. Recruitment has not begun, so there are no results.",
}
BACKGROUND = (
    "A slot that nobody uses cannot be given to the next patient in the queue, and the patient who "
    "missed it waits longer for care. Clinics have tried letters, calls and messages. They differ "
    "widely in cost, and it is not clear that what works in one service works in another."
)
MEASURES = (
    "The main outcome is attendance, taken from the booking system by a clerk who does not know "
    "the groups. A visit that was cancelled at least a day ahead counts as neither kept nor "
    "missed. Patients are analysed in the groups to which they were assigned."
)
LIMITS = (
    "The work concerns one service, and patients without a telephone could not take part. Contact "
    "details were sometimes out of date, so the effect of a reminder that arrives may be larger."
)


def records(numbers: list[int]) -> dict[int, dict[str, str]]:
    with (SAMPLES / "screening.csv").open(encoding="utf-8", newline="") as file:
        known = {int(row["id"]): row for row in [*csv.DictReader(file), FOLLOW_UP]}
    for number in (10, 161):
        known[number]["abstract"] += f" Trial registration: {TRIAL}."
    return {n: known[n] | {"doi": f"10.5555/synthetic.{n}"} for n in sorted(numbers)}


def write_export(name: str, found: list[dict[str, str]]) -> None:
    lines = []
    for record in found:
        tags = {"TY": "JOUR", "ID": record["id"] + name[0], "TI": record["title"]}
        tags |= {"PY": record["year"], "JO": "Synthetic Health Services Research"}
        tags |= {"DO": record["doi"], "AB": record["abstract"]}
        lines += [*(f"{tag}  - {value}" for tag, value in tags.items() if value), "ER  -", ""]
    (OUTPUT / name).write_text("\n".join(lines), encoding="utf-8", newline="\n")


def write_votes(held: dict[int, dict[str, str]]) -> None:
    votes = dict.fromkeys(RELEVANT, ("relevant", "relevant", ""))
    votes |= {n: (reason, reason, "") for reason, listed in OTHERS.items() for n in listed}
    with (OUTPUT / "votes.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["doi", "first reviewer", "second reviewer", "full text"])
        writer.writerows([held[n]["doi"], *(votes | VOTES)[n]] for n in held)


def write_report(number: int, record: dict[str, str]) -> None:
    pdf = FPDF()
    pdf.set_creation_date(datetime(2025, 1, 1, tzinfo=UTC))

    def put(text: str, size: int = 11, style: str = "") -> None:
        pdf.set_font("Helvetica", style, size)
        pdf.multi_cell(0, size / 2, text, align="L", new_x="LMARGIN", new_y="NEXT")
        pdf.ln(3)

    pages = [
        {"Abstract": record["abstract"], "Background": BACKGROUND},
        {"Methods": METHODS[number], "Outcomes": MEASURES},
        {"Limitations": LIMITS, "Note": "This report is synthetic. It describes no real study."},
    ]
    for sections in pages:
        pdf.add_page()
        if pdf.page_no() == 1:
            put(f"Synthetic Health Services Research {record['year']}. doi:{record['doi']}", 9)
            put(record["title"], 17, "B")
        for heading, text in sections.items():
            put(heading, 13, "B")
            put(text)
    pdf.output(str(OUTPUT / "pdfs" / f"report-{number}.pdf"))


def main() -> None:
    (OUTPUT / "pdfs").mkdir(parents=True, exist_ok=True)
    others = [number for listed in OTHERS.values() for number in listed]
    held, cited = records([*RELEVANT, 39, *others]), (161, 74, 14)
    searched = [record for number, record in held.items() if number not in cited[1:]]
    write_export("medical.ris", [r for place, r in enumerate(searched) if place % 4 != 3])
    write_export("nursing.ris", [r for place, r in enumerate(searched) if place % 2])
    write_export("trials.ris", [held[number] for number in (10, 39, 79, 147, 148)])
    write_export("citations.ris", [held[number] for number in cited])
    write_export("update.ris", list(records(FOUND_LATER).values()))
    write_votes(held)
    for number in METHODS:
        write_report(number, held[number])


if __name__ == "__main__":
    main()
