"""Small mails, archives and load files."""

import io
import zipfile
from email.message import EmailMessage
from pathlib import Path

import docx


def mail(subject, text=None, *files, day=4):
    message = EmailMessage()
    message["From"], message["To"] = "ann@example.org", "bo@example.org"
    message["Subject"], message["Date"] = subject, f"{day} Mar 2024 09:30:00 +0000"
    message["Message-ID"] = f"<{subject.encode().hex()}@example.org>"
    message.set_content(text or f"All about {subject}")
    for name, content in files:
        message.add_attachment(content, "application", "octet-stream", filename=name)
    return bytes(message)


def mbox(*mails):
    return b"".join(b"From ann Mon Mar  4 09:30:00 2024\n" + each + b"\n" for each in mails)


def zipped(members, start=b""):
    file = io.BytesIO(start)
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def word(text, **embedded):
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph(text)
    document.save(file)
    parts = {f"word/embeddings/{name.replace('_', '.')}": each for name, each in embedded.items()}
    return zipped(parts, file.getvalue())


def dat(*rows):
    return "".join("\x14".join(f"þ{cell}þ" for cell in row) + "\r\n" for row in rows)


def put(files, folder="m"):
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(folder)
