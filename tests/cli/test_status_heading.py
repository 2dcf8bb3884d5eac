from conftest import SCREENING

from tartui import api


def test_status_names_only_a_topic_and_ranker_that_were_chosen(tartui):
    tartui("add", "p", SCREENING)
    assert tartui("status", "p").out.splitlines()[0] == "p.tartui"
    with api.open_review("p", topic="cost", ranker="svm"):
        pass
    heading = tartui("status", "p", "--topic", "cost").out.splitlines()[0]
    assert "topic: cost" in heading and "ranker: svm" in heading
