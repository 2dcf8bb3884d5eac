"""Mails for tests."""

from email.message import EmailMessage
from pathlib import Path

SAMPLE = Path(__file__).parent.parent / "samples" / "investigation"


def write_mail(name, text, subject="Prices", minute=0, attached=(), **headers):
    """Into the folder `mail`. Its id is its name, and so is its Message-ID unless one is given."""
    mail = EmailMessage()
    mail["From"], mail["To"] = f"{name}@acme.example", "all@acme.example"
    mail["Subject"], mail["Date"] = subject, f"Fri, 04 Oct 2019 08:{minute:02}:00 +0000"
    for header, value in ({"Message_ID": f"<{name}@x>"} | headers).items():
        if value:
            mail[header.replace("_", "-")] = value
    mail.set_content(text)
    for file_name, content in attached:
        mail.add_attachment(content, "application", "octet-stream", filename=file_name)
    Path("mail").mkdir(exist_ok=True)
    Path("mail", f"{name}.eml").write_bytes(mail.as_bytes())


def quoted(text):
    return "\n".join(f"> {line}" for line in text.splitlines())
