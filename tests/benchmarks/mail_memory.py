"""Peak memory of `tartui add` on synthetic mails with attachments, at several sizes.

Every mail has one attachment: by turns a text, a Word file, and a ZIP that holds a text.
The memory is that of the largest process. The readers' processes take some 50 MB each besides.
"""

import argparse
import base64
import io
import random
import zipfile
from pathlib import Path

from common import SCRATCH, TARTUI, measure, read_rows


def zipped(name, text):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, text)
    return file.getvalue()


def mails(words, count):
    chance = random.Random(0)
    for number in range(count):
        subject, body, text = (" ".join(chance.choices(words, k=k)) for k in (6, 200, 600))
        word = f'<w:document xmlns:w="urn:w"><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:document>'
        name, content = [
            (f"{number}.txt", text.encode()),
            (f"{number}.docx", zipped("word/document.xml", word)),
            (f"{number}.zip", zipped("notes.txt", text)),
        ][number % 3]
        yield (
            f"From: a{number % 50}@example.org\nTo: b{number % 70}@example.org\n"
            f"Subject: {subject}\nMessage-ID: <{number}@example.org>\n"
            f"Date: Mon, 1 Jan 2024 10:{number % 60:02}:00 +0000\n"
            "Content-Type: multipart/mixed; boundary=part\n\n"
            f"--part\nContent-Type: text/plain\n\n{body}\n"
            "--part\nContent-Type: application/octet-stream\nContent-Transfer-Encoding: base64\n"
            f"Content-Disposition: attachment; filename={name}\n\n"
            f"{base64.encodebytes(content).decode()}--part--\n"
        )


def as_mailbox(words, count):
    path = SCRATCH / f"{count}.mbox"
    with path.open("w", encoding="ascii") as file:
        file.writelines(
            f"From a Mon Jan  1 10:00:00 2024\n{mail}\n" for mail in mails(words, count)
        )
    return path


def as_folder(words, count):
    folder = SCRATCH / f"mails-{count}"
    folder.mkdir()
    for number, mail in enumerate(mails(words, count)):
        (folder / f"{number}.eml").write_text(mail, encoding="ascii")
    return folder


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of real data")
    parser.add_argument("--mails", type=int, nargs="+", default=[10_000, 100_000])
    given = parser.parse_args()
    news = read_rows(given.data / "news" / "reuters.csv")[:3000]
    words = [w for row in news for w in row["text"].split() if w.isascii() and w.isalnum()]
    for write in (as_mailbox, as_folder):
        for count in given.mails:
            source = write(words, count)
            seconds, memory, _ = measure(*TARTUI, "add", f"{source.name}.tartui", source)
            print(f"{source.name:16} {memory:6.0f} MB {seconds:7.1f} s", flush=True)
