import hashlib
from email.message import EmailMessage
from pathlib import Path

import pytest
from test_readers import zipped

from tartui.ingest.containers.natives import native_file, native_files
from tartui.ingest.formats import read_file
from tartui.model.errors import TartuiError
from tartui.model.read_options import ReadOptions


def mail(subject, *files):
    message = EmailMessage()
    message["From"], message["Subject"] = "ann@example.org", subject
    message.set_content(f"About {subject}")
    for name, content in files:
        if isinstance(content, bytes):
            message.add_attachment(content, "application", "octet-stream", filename=name)
        else:
            message.add_attachment(content)
    return message


def custody_of(name):
    documents = read_file(Path(name), ReadOptions()).documents
    return [
        (f"{Path(name).resolve()}/{d.native.inside}".rstrip("/"), d.native.digest)
        for d in documents
    ]


def test_every_document_of_nested_containers_is_found_again():
    inner = mail("inner", ("../../up.txt", b"up"))
    packed = zipped({"a/b.zip": zipped({"deep.txt": "deep", "m.eml": bytes(inner)})})
    outer = mail("outer", ("a.txt", b"one"), ("a.txt", b"two"), ("p.zip", packed), ("", inner))
    separator = b"From ann Mon Mar  4 10:00:00 2024\n"
    Path("box.mbox").write_bytes(separator + bytes(mail("first")) + separator + bytes(outer))
    asked = custody_of("box.mbox")
    found = dict(native_files(asked))
    assert len({path for path, _ in asked}) == len(asked) == 9
    assert [hashlib.sha256(found[each].content).hexdigest() for each in asked] == [
        d for _, d in asked
    ]
    assert asked[4][0].endswith("box.mbox/2.eml/p.zip/a/b.zip/deep.txt")
    assert [found[each] for each in asked[2:5]] == [
        ("a.txt", b"one"),
        ("2 a.txt", b"two"),
        ("deep.txt", b"deep"),
    ]
    assert found[asked[6]] == found[asked[8]] == (".._.._up.txt", b"up")


def test_a_file_that_changed_or_is_gone_gives_no_native():
    Path("a.eml").write_bytes(bytes(mail("a", ("a.txt", b"one"))))
    whole, attachment = custody_of("a.eml")
    assert native_file(*whole) == ("a.eml", Path("a.eml").read_bytes())
    Path("a.eml").write_bytes(bytes(mail("a", ("a.txt", b"two"))))
    for asked in (whole, attachment):
        with pytest.raises(TartuiError, match="has changed"):
            native_file(*asked)
    Path("a.eml").unlink()
    with pytest.raises(TartuiError, match="no longer there"):
        native_file(*attachment)
