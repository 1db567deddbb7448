import orjson
import pytest

from tlink.crowd.audit.time_values import fault_in
from tlink.document import Time

FAULTY = (
    "The {e1 election} {e2 took place} on {t1 2024-02-30 Friday}. Sales {e3 reached} {e4 400}. "
    "We {e5 voted} on {t2 2024-03-05 election day}. They voted &lt;script&gt; twice."
)
LINKS = (
    '<TLINK relType="BEFORE" eventInstanceID="ei5" relatedToTime="t2"/>'
    '<TLINK relType="BEFORE" timeID="t2" relatedToEventInstance="ei5"/>'
    '<TLINK relType="BEFORE" eventInstanceID="ei3" relatedToTime="t77"/>'
)


def audit(tlink, *arguments):
    result = tlink("audit", *arguments, "--format", "json")
    assert result.exit_code == 0, result.stderr
    return orjson.loads(result.stdout)


def found(report, *kinds):
    return [(f["kind"], f["text"], f["sentence"]) for f in report["findings"] if f["kind"] in kinds]


def test_each_fault_is_found_in_its_sentence(tlink, timeml):
    report = audit(tlink, timeml(FAULTY, LINKS))
    assert [report[key] for key in ("documents", "sentences", "events", "times")] == [1, 4, 5, 2]
    expected = [
        ("dangling-link", "reached", 2),
        ("contradictory-links", "voted / election day", 3),
        ("invalid-time-value", "Friday", 1),
        ("type-conflict", "election", 1),
        ("numeral-event", "400", 2),
        ("multi-word-event", "took place", 1),
        ("unmarked-sentence", "They voted <script> twice.", 4),
    ]
    assert found(report, *(kind for kind, _, _ in expected)) == expected
    assert ("partly-marked", "vote", 4) in found(report, "partly-marked")


def test_a_corpus_is_summarised_as_if_alone(tlink, timeml):
    first = timeml("We {e1 voted}. They {e2 voted}. You voted. She votes. It rained.", folder="a")
    second = timeml("It {e1 rained} and we voted.", name="other", folder="b")
    together = audit(tlink, first.parent, second.parent)["corpora"]
    assert [corpus["name"] for corpus in together] == ["a", "b", "all"]
    assert together[0] == audit(tlink, first.parent)["corpora"][0]
    events = together[0]["events"]
    assert events["coverage"] == [{"pos": "VB", "words": 5, "marked": 2, "share": 0.4}]
    assert events["completeness"][0] == {
        "pos": "ALL",
        "tokens": {"unmarked": 1, "unmarked_share": 1 / 3, "distinct": 1, "distinct_share": 1},
        "lemmas": {"unmarked": 2, "unmarked_share": 0.5, "distinct": 1, "distinct_share": 1},
    }
    assert together[0]["unmarked_sentences"]["event_lemmas"] == [1, 1, 0]


def test_removed_mentions_rank_first(tlink, marked_news, timeml):
    timeml(
        "The mill raised its prices on Monday. Workers {e1 said} so.", name="thin", folder="news"
    )
    report = audit(tlink, marked_news)
    omissions = [(f["document"], f["text"]) for f in report["findings"] if f["kind"] == "omission"]
    assert sorted(omissions) == [("thin", "Monday"), ("thin", "raised")]


def test_a_renamed_test_document_is_found_in_training(tlink, timeml):
    body = "The old mill by the river {e1 closed} after the town's last order was sent out"
    train = timeml(body + ".", name="one", folder="train").parent
    timeml("Another story {e1 broke} in the town by the river.", name="one", folder="test")
    test = timeml("UPDATE: " + body.replace("'s", " 's"), name="two", folder="test").parent
    (shared,) = (
        f for f in audit(tlink, train, "--test", test)["findings"] if "shared" in f["kind"]
    )
    assert [place["document"] for place in shared["places"]] == ["two", "one"]
    assert "not unseen" in shared["detail"]


def test_the_terminal_and_the_page_show_findings_in_context(tlink, timeml, tmp_path):
    result = tlink("audit", timeml(FAULTY, LINKS), "--report", tmp_path / "audit.html")
    assert "doc, sentence 3: We voted on [election day]." in result.stdout
    page = (tmp_path / "audit.html").read_text()
    assert '<mark class="time">election day</mark>' in page
    assert "<svg" in page
    assert "&lt;script&gt;" in page
    assert page.count("<script") == 1  # the filter's


@pytest.mark.parametrize("command", ["audit", "evaluate"])
def test_a_report_without_a_name_does_not_take_a_corpus_file_s(tlink, marked_news, command):
    first, *others = sorted(marked_news.iterdir())
    before = first.read_bytes()
    assert "must end in .html" in tlink(command, "--report", first, *others).stderr
    assert first.read_bytes() == before


def test_plain_text_is_not_a_clean_audit(tlink, tmp_path):
    (path := tmp_path / "plain.txt").write_text("It rained.")
    result = tlink("audit", path)
    assert result.exit_code == 1
    assert "marks no events or times" in result.stderr


def test_a_server_gives_the_same_audit(tlink, timeml, marked_news, serve):
    arguments = (marked_news, "--test", timeml(FAULTY, LINKS))
    assert audit(tlink, *arguments, "--server", serve("crowd").address) == audit(tlink, *arguments)


@pytest.mark.parametrize(
    "value",
    """2024 199 19XX XXXX-02-29 2024-02-29T23:59:59Z 2020-W53-WE 2024-W11-3TNI 2024-Q4
    2024-WI BC0044 PAST_REF T09:30 P1Y2M PT1.5H PXX P1DE PXW""".split(),
)
def test_valid_time_values(value):
    assert fault_in(Time("t1", 0, 1, "x", None, value)) is None


@pytest.mark.parametrize(
    "value",
    "2023-02-29 2024-13 2024-00 2024-W53 2024-Q5 2024-03-13T25:00 P PT P1 Monday 3/4/24".split(),
)
def test_invalid_time_values(value):
    assert value in fault_in(Time("t1", 0, 1, "x", None, value))


def test_platinum_is_as_the_paper_found_it(tlink, corpora):
    (summary,) = audit(tlink, corpora / "tempeval3/platinum")["corpora"]
    events = summary["events"]
    ours = (
        events["distinct_tokens"],
        events["distinct_lemmas"],
        summary["times"]["distinct_tokens"],
    )
    assert (events["count"], summary["times"]["count"]) == (746, 138)
    assert ours == pytest.approx((537, 440, 94), rel=0.1)


def test_a_document_in_two_folders_of_one_corpus_is_found(tlink, timeml):
    for folder in ("train", "test"):
        path = timeml("It {e1 rained}.", name="twice", folder=folder)
    assert found(audit(tlink, path.parents[1]), "shared-document") == [
        ("shared-document", "twice", 1)
    ]


def test_a_duration_may_not_have_a_date():
    assert fault_in(Time("t1", 0, 4, "week", "DURATION", "2024")) == "a DURATION has the date 2024"
