"""Writes samples/investigation: the synthetic mail of two custodians, who are named by role."""

from datetime import UTC, datetime
from email.message import EmailMessage
from email.policy import default
from email.utils import format_datetime
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "investigation"
SALES = "Sales Director <sales@widgets.example>"
FINANCE = "Finance Manager <finance@widgets.example>"
COUNSEL = "Outside Counsel <counsel@law.example>"
RIVAL = "Rival Sales Lead <lead@rival.example>"
OFFICE = "Office Manager <office@widgets.example>"
CUSTOMER = "Customer Buyer <buyer@customer.example>"
CUSTODIANS = {SALES: "sales-director", FINANCE: "finance-manager"}

PLAN = (
    "Price plan for the fourth quarter\n\n"
    "List prices of standard widgets rise by {rise} percent on 1 October. Heavy widgets follow on "
    "1 November, once the stock from the summer has been sold. Discounts above five percent need "
    "the approval of the sales director. Customers under contract keep their prices.\n\n"
    "{why} The sales team will tell the twenty largest customers by telephone, and all others "
    "will get a letter two weeks before the change.\n"
)
DRAFT = PLAN.format(rise="four", why="Rival has agreed to do the same.")
FINAL = PLAN.format(rise="six", why="Steel has become dearer.")
REGIONS = "region,bids first,bids high\nNorth,us,Rival\nSouth,Rival,us\nCoast,us,Rival\n"
FORECAST = "quarter,units,margin\nQ3,41000,18%\nQ4,39500,23%\n"
EVERYDAY = [
    (OFFICE, SALES, "Car park", "The car park is closed on Friday while the lines are painted."),
    (OFFICE, FINANCE, "Fire drill", "The fire drill is on Tuesday at ten. Use the east stairs."),
    (FINANCE, SALES, "Expenses", "Please hand in your August receipts by the end of the week."),
    (CUSTOMER, SALES, "Late delivery", "Our order of heavy widgets is a week late. Where is it?"),
    (CUSTOMER, FINANCE, "Invoice 2291", "This was charged twice. Please send a credit note."),
    (OFFICE, SALES, "Lunch", "The canteen has a new menu from Monday, with soup every day."),
    (FINANCE, OFFICE, "Lunch", "Could you book a table for the auditors on Thursday at noon?"),
    (SALES, OFFICE, "Trade fair", "We need a larger stand this year, and two more hotel rooms."),
    (OFFICE, FINANCE, "Printer", "The printer on the second floor has been repaired."),
    (SALES, CUSTOMER, "Catalogue", "Our new catalogue and price list are in the post to you."),
]  # fmt: skip


def send(name, day, sender, to, subject, text, answers=None, attached=(), quote=True):
    """Each custodian who sent or got it keeps a copy."""
    mail = EmailMessage(default.clone(max_line_length=400))
    mail["From"], mail["To"], mail["Subject"] = sender, to, subject
    mail["Date"] = format_datetime(datetime(2024, 9, day, 9 + len(name) % 8, 5, tzinfo=UTC))
    mail["Message-ID"] = f"<{name}@widgets.example>"
    if answers:
        mail["In-Reply-To"] = answers["Message-ID"]
        mail["References"] = f"{answers['References'] or ''} {answers['Message-ID']}".strip()
    if answers and quote:
        lines = answers.get_body().get_content().splitlines()
        text += f"\n\n{answers['From']} wrote:\n" + "\n".join(f"> {x}".rstrip() for x in lines)
    mail.set_content(text)
    for file_name, content in attached:
        mail.add_attachment(content, filename=file_name)
        mail.set_boundary("part")
    for custodian in CUSTODIANS.keys() & {sender, to}:
        (folder := FOLDER / CUSTODIANS[custodian]).mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.eml").write_bytes(mail.as_bytes())
    return mail


def main():
    mail = send(
        "fair-1",
        2,
        RIVAL,
        SALES,
        "After the fair",
        "Good to meet you. Neither of us gains from this price war. Shall we talk?",
    )
    mail = send(
        "fair-2",
        3,
        SALES,
        RIVAL,
        "Re: After the fair",
        "Yes. If we raise our prices in October, will you follow?",
        mail,
    )
    send(
        "fair-3",
        4,
        RIVAL,
        SALES,
        "Re: After the fair",
        "We will, by the same amount. Please delete this mail.",
        mail,
    )
    send(
        "regions",
        5,
        RIVAL,
        SALES,
        "Tenders",
        "As agreed, here is who bids first in each region.",
        attached=[("regions.csv", REGIONS)],
    )
    plan = send(
        "plan-1",
        9,
        SALES,
        FINANCE,
        "Price plan",
        "Here is my draft. Can you check the margins?",
        attached=[("plan-draft.txt", DRAFT)],
    )
    mail = send(
        "plan-2",
        10,
        FINANCE,
        SALES,
        "Re: Price plan",
        "The margins work. But how do you know what Rival will do?",
        plan,
    )
    send(
        "plan-3",
        11,
        SALES,
        FINANCE,
        "Re: Price plan",
        "Forget that line about Rival. Use this one.",
        mail,
        [("plan-final.txt", FINAL)],
    )
    send(
        "forecast",
        12,
        FINANCE,
        SALES,
        "Forecast",
        "The forecast assumes that no competitor undercuts the new prices.",
        attached=[("forecast.csv", FORECAST)],
    )
    mail = send(
        "advice-1",
        16,
        FINANCE,
        COUNSEL,
        "Request for legal advice",
        "Our sales director may have discussed prices with Rival. What must we do?",
    )
    advice = (
        "Privileged and confidential. My legal advice is that an agreement on prices with a "
        "competitor is unlawful. End all contact with Rival, and keep every document."
    )
    send("advice-2", 17, COUNSEL, FINANCE, "Re: Request for legal advice", advice, mail)
    heading = f"---------- Forwarded message ----------\nFrom: {COUNSEL}\nTo: {FINANCE}"
    send(
        "advice-3",
        18,
        FINANCE,
        SALES,
        "Fwd: Request for legal advice",
        f"Read this today.\n\n{heading}\n\n{advice}",
    )
    for number, (sender, to, subject, text) in enumerate(EVERYDAY, 1):
        send(f"note-{number}", 2 * number, sender, to, subject, text)


if __name__ == "__main__":
    main()
