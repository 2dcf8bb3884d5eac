from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tartui.ingest.text.encodings import check_encoding, decode, encoding_of, file_encoding
from tartui.ingest.text.feed import parse_feed
from tartui.ingest.text.webpage import page_document
from tartui.model.errors import TartuiError

TEXTS = {
    "cp1251": "Лечение диабета у пожилых людей,Мы изучили влияние питания на здоровье",
    "cp1250": "Léčba cukrovky u starších lidí,Zkoumali jsme vliv výživy na zdraví dětí",
    "cp1253": "Θεραπεία του διαβήτη,Μελετήσαμε την επίδραση της διατροφής στην υγεία",
    "cp1254": "Yaşlılarda diyabet tedavisi,Beslenmenin sağlık üzerindeki etkisini araştırdık",
    "cp1255": "טיפול בסוכרת אצל מבוגרים,בדקנו את השפעת התזונה על הבריאות",
    "cp1256": "علاج مرض السكري عند كبار السن,درسنا تأثير التغذية على الصحة",
    "cp874": "การรักษาโรคเบาหวานในผู้สูงอายุ,เราศึกษาผลของอาหารต่อสุขภาพ",
    "cp932": "高齢者の糖尿病の治療①,食事が健康に与える影響を調べた",
    "iso2022_jp": "高齢者の糖尿病の治療,食事が健康に与える影響を調べた",
    "gbk": "老年人糖尿病的治疗,我们研究了饮食对健康的影响",
    "gb18030": "老年人糖尿病的治疗𠮷,我们研究了饮食对健康的影响",
    "big5": "老年人糖尿病的治療,我們研究了飲食對健康的影響",
    "cp949": "노인의 당뇨병 치료,우리는 식사가 건강에 미치는 영향을 연구했다",
    "mac_roman": "Le diabète chez les personnes âgées,Nous avons étudié l’effet du régime",
    "cp1252": "Müller’s café,5 µg ± 2",
    "utf-16": "Лечение диабета,糖尿病",
    "utf-16-le": "Лечение диабета,Müller",
    "utf-16-be": "Diabetes in old age,Müller",
}
FILLER = "A title in plain letters,And its abstract\n"


def saved(content):
    Path("t.csv").write_bytes(content)
    return Path("t.csv")


@pytest.mark.parametrize("encoding", TEXTS)
@pytest.mark.parametrize(("before", "times"), [(0, 1), (0, 3000), (30_000, 1)])
def test_common_code_pages_come_out_right(encoding, before, times):
    text = "title,abstract\n" + FILLER * before + f"{TEXTS[encoding]}\n" * times
    assert decode(saved(text.encode(encoding))).splitlines()[-1] == TEXTS[encoding]


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"])))
def test_valid_utf8_is_never_taken_for_another_encoding(text):
    data = f"title\n{text}".encode()
    assert data.decode(encoding_of(data)) == f"title\n{text}"


def with_strays(before, strays=1):
    return saved("Größe,Ärzte\n".encode() * before + b"It\x92s,odd\n" * strays + b"Last,row\n")


def test_a_stray_byte_is_replaced_and_its_line_named():
    path = with_strays(200)
    assert decode(path).splitlines()[-3:-1] == ["Größe,Ärzte", "It\ufffds,odd"]
    notes = check_encoding(path, file_encoding(path), was_named=False)
    assert notes == ["1 stray byte replaced by \ufffd: line 201"]


def test_a_stray_byte_that_hides_the_encoding_is_refused_with_a_way_on():
    path = with_strays(2)
    with pytest.raises(TartuiError, match=r"mostly UTF-8, but not all of line 3\..*--encoding"):
        decode(path)
    assert decode(path, "utf-8").startswith("Größe")


def test_a_file_that_changes_its_encoding_is_refused_at_that_line():
    with pytest.raises(TartuiError, match="line 201 is not utf-8"):
        decode(with_strays(200, strays=50))


def test_a_code_page_is_reported_unless_it_was_named():
    path = saved(TEXTS["cp1251"].encode("cp1251"))
    assert "read as Windows-1251" in check_encoding(path, file_encoding(path), False)[0]
    assert check_encoding(path, "cp1251", True) == []


@pytest.mark.parametrize(("charset", "word"), [("iso-8859-2", "Žižkov"), ("shift_jis", "糖尿病")])
def test_a_page_is_read_as_it_declares(charset, word):
    page = f'<html><head><meta charset="{charset}"></head><body><p>{word}</p></body></html>'
    assert page_document(page.encode(charset)).text == word


def test_a_stray_byte_does_not_garble_a_feed():
    items = "<item><title>Größe</title></item>".encode() + b"<item><title>It\x92s</title></item>"
    listing = parse_feed(b'<rss version="2.0"><channel>' + items + b"</channel></rss>")
    assert [item.document.title for item in listing.items] == ["Größe", "It\ufffds"]
    assert "replaced" in listing.notes[0]


def test_add_says_what_it_replaced(tartui):
    saved(b"title,abstract\n" + with_strays(200).read_bytes())
    assert "1 stray byte replaced by \ufffd: line 202" in tartui("add", "p", "t.csv").err
