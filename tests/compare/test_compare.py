import shutil
from pathlib import Path

import pytest
from conftest import COURSES, SAMPLES, read_jsonl, write_csv
from fpdf import FPDF

from tartui.workspace.comparing import Comparer


def compare(tartui, *arguments, source=COURSES):
    return tartui("compare", source, *arguments, "--json").json


def scores(query):
    return {match["id"]: match["score"] for match in query["matches"]}


def test_many_ids_in_one_call_and_a_copy_is_a_match(tartui):
    first, second = compare(tartui, "ENV250", "pol250", "--clusters", "all")["queries"]
    assert (first["compared"], second["id"]) == (109, "POL250")
    assert first["matches"][0]["id"] == "POL250"
    assert "ENV250" not in scores(first)
    assert len(first["matches"]) < 10
    assert compare(tartui, "ENV250", "--clusters", "all")["queries"] == [first]
    assert (
        len(compare(tartui, "ENV250", "--clusters", "all", "--top", 30)["queries"][0]["matches"])
        == 30
    )


def test_only_the_chosen_clusters_are_compared(tartui):
    result = compare(tartui, "ENV250")
    (auto,), clusters = result["queries"], result["clusters"]
    assert sum(cluster["size"] for cluster in clusters) == 110
    assert auto["compared"] < 55
    assert auto["strong_match_left_out_in"] == []
    home = auto["matches"][0]["cluster"]
    others = [cluster for cluster in clusters if cluster["number"] != home][:2]
    numbers = ",".join(str(cluster["number"]) for cluster in others)
    (query,) = compare(tartui, "ENV250", "--clusters", numbers, "--top", 200)["queries"]
    assert query["compared"] == sum(cluster["size"] for cluster in others)
    assert {match["cluster"] for match in query["matches"]} <= {c["number"] for c in others}
    assert home in query["strong_match_left_out_in"]


def test_labels_are_whole_words_of_the_collection(tartui):
    text = COURSES.read_text(encoding="utf-8").lower().replace("-", " ")
    for cluster in compare(tartui, "--list-clusters", "--k", 6)["clusters"]:
        for word in cluster["label"].replace(",", "").split():
            assert any(word + end in text for end in ' ,.:;"\n')


def test_clusters_by_a_column(tartui):
    result = compare(tartui, "--list-clusters", "--by", "Faculty")["clusters"]
    assert len(result) == 7
    (query,) = compare(
        tartui, "--text", "law", "--by", "faculty", "--clusters", result[2]["label"]
    )["queries"]
    assert query["compared"] == result[2]["size"]


def test_the_thesis_measures(tartui):
    words = [f"w{number}" for number in range(60)]
    rows = [("q", "one", words[:30]), ("a", "ten", words[15:45]), ("b", "one", words[16:46])]
    source = write_csv(
        "a.csv", [("id", "title", "text"), *((i, t, " ".join(w)) for i, t, w in rows)]
    )
    arguments = ["q", "--clusters", "all", "--measure"]
    assert scores(compare(tartui, *arguments, "simple", source=source)["queries"][0]) == {
        "a": 0.75,
        "b": 0.5,
    }
    source = write_csv(
        "b.csv",
        [
            ("id", "title", "text"),
            ("q", "kitten", "red fox"),
            ("a", "sitting", "red fox"),
            ("b", "zz", "owl"),
        ],
    )
    advanced = scores(compare(tartui, *arguments, "advanced", source=source)["queries"][0])
    assert advanced == {"a": pytest.approx((4 / 7 + 1) / 2, abs=1e-4)}


def test_a_sequel_ranks_below_the_same_part(tartui):
    rows = [
        ("q", "Algebra I", "groups"),
        ("sequel", "Algebra II", "groups"),
        ("same", "Algebra 1", "groups"),
    ]
    source = write_csv("a.csv", [("id", "title", "text"), *rows])
    assert list(scores(compare(tartui, "q", "--clusters", "all", source=source)["queries"][0])) == [
        "same",
        "sequel",
    ]


def test_a_match_without_a_title_is_printed_with_its_opening(tartui):
    rows = [("q", "Algebra", "groups and rings"), ("a", "", "rings and groups")]
    source = write_csv("a.csv", [("id", "title", "text"), *rows])
    assert "a  rings and groups" in tartui("compare", source, "q", "--clusters", "all").out


def test_text_and_files_as_queries(tartui):
    Path("q.txt").write_text(
        "Statistics\nProbability, sampling, hypothesis tests and regression.", encoding="utf-8"
    )
    by_file = compare(tartui, "--file", "q.txt")["queries"][0]
    assert "STA101" in scores(by_file)
    assert scores(
        compare(tartui, "--text", Path("q.txt").read_text(encoding="utf-8"))["queries"][0]
    ) == scores(by_file)
    assert compare(tartui, "--text", "zzzyx")["queries"][0]["matches"] == []
    pdf = SAMPLES / "catalogs" / "placeholder_institute.pdf"
    assert compare(tartui, "--file", pdf, "--top", 1)["queries"][0]["matches"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ENV25"], "Did you mean ENV250"),
        (["--text", " ,"], "holds no words"),
        ([], "name what to compare"),
        (["--file", "gone.txt"], "gone.txt: no such file"),
        (["ENV250", "--clusters", ""], "no cluster chosen"),
        (["ENV250", "--clusters", "11"], "no cluster '11'"),
        (["ENV250", "--by", "campus"], "no column 'campus'"),
        (["ENV250", "--measure", "best"], "no measure 'best'"),
        (["ENV250", "-o", COURSES], "an input"),
    ],
)
def test_mistakes_get_a_message(tartui, arguments, message):
    outcome = tartui("compare", COURSES, *arguments)
    assert outcome.code == 1
    assert message in outcome.err


@pytest.mark.parametrize("measure", ["default", "simple", "advanced"])
@pytest.mark.parametrize(
    "titles", [["Alone"], ["Same"] * 3, ["The", "The"], ["肺癌筛查", "肺癌筛查研究"]]
)
def test_tiny_collections_of_titles_only(tartui, titles, measure):
    source = write_csv("a.csv", [["title"], *([title] for title in titles)])
    (query,) = compare(tartui, "1", "--measure", measure, "--top", 5, source=source)["queries"]
    assert len(query["matches"]) == len(titles) - 1


def test_names_and_splits_outlive_the_cache_and_new_documents_join(reviews):
    review = reviews(COURSES)
    comparing = Comparer(review)
    before = comparing.load()
    comparing.keep(before.split(0).renamed(3, "Mine"))
    assert comparing.clustering.sizes[[0, 10]].sum() == before.sizes[0]
    typical = review.document(before.most_typical(3, before.members(3), 1)[0])
    shutil.rmtree("p.tartui.cache")
    write_csv("more.csv", [("title", "text"), (typical.title, typical.text)])
    after = Comparer(reviews("more.csv")).load()
    assert after.clusters[3].name == "Mine"
    assert after.owners.tolist() == [*comparing.clustering.owners, 3]


def test_matches_are_exported(tartui):
    assert tartui("compare", COURSES, "ENV250", "-o", "m.jsonl").code == 0
    assert {"query": "ENV250", "rank": 1, "id": "POL250"}.items() <= read_jsonl("m.jsonl")[
        0
    ].items()


def test_simulated_comparison(tartui):
    results = tartui("simulate", "compare", COURSES, "--json").json["results"]
    none, suggested, ideal, simple = results[:4]
    assert (none["queries"], none["pairs"], none["identical_pairs"]) == (38, 44, 2)
    assert ideal["map"] >= none["map"] > simple["map"]
    assert (none["filtered"], ideal["pairs_kept"]) == (0, 1)
    assert ideal["filtered"] > suggested["filtered"] > 0.6
    assert "MAP" in tartui("simulate", "compare", COURSES, "--measure", "default").out


def test_simulated_figures_by_hand(tartui):
    rows = [
        ("a", "red fox", "c"),
        ("b", "red fox", ""),
        ("c", "red foxes den", ""),
        ("d", "owl", ""),
    ]
    source = write_csv("a.csv", [("id", "title", "similar"), *rows])
    result = tartui("simulate", "compare", source, "--measure", "advanced", "--json").json[
        "results"
    ][0]
    assert (result["map"], result["recall"], result["map_different"]) == (0.5, 1, 1)
    assert result["precision"] == 1 / result["listed"]


def test_a_query_file_takes_the_password_and_the_encoding(tartui):
    compare(tartui, "--list-clusters")
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("helvetica")
    pdf.cell(text="Human Physiology")
    pdf.set_encryption("owner", "secret")
    pdf.output("q.pdf")
    Path("q.txt").write_bytes("Лечение диабета".encode("cp1251"))
    for arguments, title in (
        (["q.pdf", "--password", "secret"], "Human Physiology"),
        (["q.txt", "--encoding", "cp1251"], "Лечение диабета"),
    ):
        (query,) = compare(tartui, "--file", *arguments, source="courses.tartui")["queries"]
        assert query["title"] == title


def test_duplicates_are_marked_and_crowd_out_no_other_match(tartui):
    def story(*words):
        return " ".join(f"{word} {word}{n}x" for word in words for n in range(12))

    rows = [("id", "title", "text"), ("other", "Cocoa growers meet", story("cocoa", "growers"))]
    rows += [(f"q{n}", "Cocoa and coffee harvest", story("cocoa", "coffee")) for n in range(2)]
    rows += [(f"w{n}", "Coffee harvest fails", story("coffee", "frost")) for n in range(20)]
    rows += [(f"x{n}", f"Steel mill {n}", story(f"steel{n}")) for n in range(60)]
    source = write_csv("news.csv", rows)
    (query,) = compare(tartui, "q1", "--clusters", "all", source=source)["queries"]
    assert {match["id"]: match["duplicate_of"] for match in query["matches"]} == {
        "q0": "q1", "w0": None, **{f"w{n}": "w0" for n in range(1, 20)}, "other": None,
    }  # fmt: skip
