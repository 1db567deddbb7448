"""A user's model: the parts that its labels teach, on top of the bundled ones."""

from dataclasses import replace

import numpy as np
import pytest

from tests.fixtures.adapting import UNSEEN, found, labelled, ward_notes
from tests.fixtures.review import Desk, dates
from tlink import api
from tlink.chronology.dating.corrected import SIZES
from tlink.chronology.review.decisions import Action
from tlink.chronology.review.session import Request
from tlink.chronology.stage import Dates, place_events
from tlink.classifier.classifier import Classifier
from tlink.client.classifier import ClassifierClient
from tlink.client.jobs import JobClient
from tlink.client.parser import ParserClient
from tlink.document import Document, Link, Relation
from tlink.document.model import Span
from tlink.parser.adapting.head import Head
from tlink.parser.times.own_words import OwnWords
from tlink.pipeline import Pipeline
from tlink.protocols.classifier import TrainingOptions
from tlink.protocols.corrections import Corrections, packed
from tlink.runtime.errors import InputError

NEWS = (
    "Police said on Tuesday that two people were killed when a bus overturned near the capital. "
    'The driver was arrested, a spokesman told reporters. "We are investigating," he said. '
    "The government has promised new safety rules after a series of crashes last year, but "
    "opposition leaders say that it has been slow to act. The president, who is visiting "
    "the region this week, said he would meet the families. Officials said the road had reopened."
)


def test_events_and_times_follow_the_labels_and_bundled_times_stay(ward_model):
    assert set(ward_model.info.parts) == {"events", "times"}
    text = f"{UNSEEN} We meet next Tuesday."
    events, times = found(api.Annotator(model=ward_model).annotate(text, "2021-03-09"))
    assert {"cough", "tremor"} <= set(events) and "said" not in events
    assert times == ["shift 7", "next Tuesday"]
    assert "said" in found(api.annotate(text))[0] and "shift 7" not in found(api.annotate(text))[1]


def test_plain_news_is_left_to_the_bundled_model(ward_model):
    assert found(api.Annotator(model=ward_model).annotate(NEWS)) == found(api.annotate(NEWS))


def test_corrections_of_zero_change_nothing(parser):
    blank = Head.blank().to_bytes()
    nothing = Corrections("blank", blank, blank, packed(np.zeros(sum(SIZES))))
    documents = [Document("a", f"{NEWS} {UNSEEN}")]
    plain, adapted = (
        p.parse(documents, vectors=True)[0] for p in (parser, parser.adapted(nothing))
    )
    assert (adapted.events, adapted.times) == (plain.events, plain.times)
    assert place_events(plain, nothing).statements == place_events(plain).statements


def test_unjudged_text_teaches_nothing(parser):
    notes, more = ward_notes(), " The cough and the tremor came back, and the rash spread."
    longer = [replace(n, text=n.text + more, judged=[Span(0, len(n.text))]) for n in notes]
    assert parser.learn(longer, "events") == parser.learn(notes, "events")
    with_plain = api.train(notes, Document("plain", more))
    assert with_plain.model.corrections.events == parser.learn(notes, "events").weights


def test_the_ends_of_links_are_not_taken_for_all_the_events():
    pairs = [labelled(f"d{n}", f"He *left* on [{n} May], and she wept.") for n in (1, 2)]
    for document, relation in zip(pairs, (Relation.OVERLAP, Relation.BEFORE), strict=True):
        document.links = [Link("e1", "t1", relation)]
    assert set(api.train(pairs).info.parts) == {"links"}
    assert set(api.train(pairs, parts=["events"]).info.parts) == {"events"}


def test_a_base_keeps_its_parts_and_newer_labels_replace_its_own(ward_model):
    relabelled = [replace(note, events=note.events[:1]) for note in ward_notes()[:4]]
    parts = api.train(relabelled, base=ward_model, parts=["events"]).info.parts
    assert parts == {"events": 4 * 1 + 6 * 6, "times": 20}


def test_time_words(tlink, tmp_path):
    words = "# ward\nTD {n} = day {n}\ngo-live = 1 July 2024\nfiscal year starts = 1 October\n"
    (tmp_path / "words.txt").write_text(words)
    assert not tlink(
        "train", "--time-words", tmp_path / "words.txt", "--out", tmp_path / "m"
    ).exit_code
    document = api.Annotator(model=tmp_path / "m").annotate(
        "The servers failed at go-live. She was discharged on TD3. Sales rose in fiscal 2021."
    )
    assert (document.times[0].text, document.times[0].value) == ("go-live", "2024-07-01")
    assert document.times[1].offset == api.annotate("She was discharged on day 3.").times[0].offset
    assert document.times[1].offset is not None
    when = next(event.when for event in document.events if event.text == "rose")
    assert (when.start, when.end) == ("2020-10-01", "2021-09-30")


@pytest.mark.parametrize(
    ("line", "cause"),
    [("TD", "write"), ("TD = soup", "does not know"), ("TD = day {n}", "on the left")],
)
def test_a_bad_time_word_is_refused_by_its_line(line, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        OwnWords(f"# ours\n{line}")


def test_a_review_teaches_what_to_list(tlink, tmp_path):
    text = "On {n} May 2021 the {thing} failed, and the clerk {verb} the file."
    things = "pump valve boiler engine motor fan belt gate lift crane".split()
    verbs = "stamped copied signed opened closed moved read checked sealed printed".split()
    (folder := tmp_path / "case").mkdir()
    for n, thing in enumerate(things[:-1], 1):
        (folder / f"{thing}.txt").write_text(text.format(n=n, thing=thing, verb=verbs[n - 1]))
    desk = Desk(tmp_path / "case.review.jsonl", api.build_timeline(folder).documents)
    for entry in desk.machines:
        is_wanted = entry.mentions[0].event == "failed"
        desk.session.decide(Request(Action("accept" if is_wanted else "reject"), entry.id))
    result = tlink("train", folder, desk.path, "--base", "bundled", "--out", tmp_path / "m")
    assert f"{len(desk.machines)} checked entries" in result.stdout
    unseen = text.format(n=20, thing=things[-1], verb=verbs[-1])
    told = (api.Annotator(model=m).annotate(unseen).statements for m in (None, tmp_path / "m"))
    bundled, adapted = ([s.phrase.split()[-1] for s in own if not s.doubt] for own in told)
    assert (bundled, adapted) == (["failed", "file"], ["failed"])


def test_corrected_dates_teach_the_choice_of_a_date():
    def report(n):
        text = f"The audit began on {n} May 2021. The stock was counted. It ended on {n} June 2021."
        return api.annotate(Document(f"r{n}", text))

    def counted(document):
        return next(event for event in document.events if event.text == "counted")

    documents = list(map(report, range(1, 21)))
    for n, document in enumerate(documents, 1):
        counted(document).when = dates(f"2021-06-{n:02}").as_when()
    model = api.train(documents)
    assert model.info.parts == {"dates": 20}
    when = counted(api.Annotator(model=model).annotate(report(25).text)).when
    assert (when.start, when.end) == ("2021-06-25", "2021-06-25")
    assert getattr(counted(report(25)).when, "start", None) != "2021-06-25"
    assert not model.model.needs_refitting(model.info.parser, Dates())
    assert model.model.needs_refitting(model.info.parser, type("Later", (), {"name": "later"}))


def test_a_parser_on_a_server_learns_and_applies_the_same(serve, parser, ward_model):
    remote, classifier = ParserClient(serve("parser")), Classifier(ward_model.model)
    assert remote.learn(ward_notes(), "times") == parser.learn(ward_notes(), "times")
    there, here = (
        Pipeline(each, classifier, place_events).annotate([Document("a", UNSEEN)])
        for each in (remote, parser)
    )
    assert there == here
    with pytest.raises(InputError, match="train it again"):
        remote.adapted(Corrections(events=b"short")).parse([Document("a", UNSEEN)])


def test_a_stored_model_is_activated_rolled_back_and_kept_by_a_job(serve, host, work, ward_model):
    client = ClassifierClient(connection := serve("classifier"))
    client.start_training("ward", ward_notes(), TrainingOptions(parts=("events", "times")))
    work()
    assert client.classifier("ward").corrections.events == ward_model.model.corrections.events
    client.activate("ward")
    job = host.jobs.submit("annotate", {}, [{"id": "a", "text": UNSEEN}])
    assert "shift 7" in found(client.annotate(UNSEEN))[1]
    client.activate("bundled")
    assert "shift 7" not in found(client.annotate(UNSEEN))[1]
    work()
    (result,) = JobClient(connection).results(job.id)
    assert "shift 7" in [time["text"] for time in result["times"]]


def test_a_job_fails_rather_than_mix_two_taggers(host, make_host, work, tmp_path):
    job = host.jobs.submit("annotate", {}, [{"id": "a", "text": UNSEEN}])
    api.train_tagger(ward_notes(2), out=tmp_path)
    work(make_host(tagger=tmp_path).jobs)
    assert "began with the tagger bundled" in host.jobs.get(job.id).error
