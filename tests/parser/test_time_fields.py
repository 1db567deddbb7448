"""What a time says beside its value, and the document's own date."""

import datetime

import pytest

from tlink.document import Document
from tlink.document.model import Message
from tlink.runtime.errors import InputError

DAY = datetime.date(2024, 3, 13)


def parsed(parser, text, date=DAY, **fields):
    (document,) = parser.parse([Document("case", text, date, **fields)], all_trees=False)
    return document


def last_time(parser, text, **fields):
    return parsed(parser, text, **fields).times[-1]


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("It rained on 14 July 2021.", "2021-07-14"),
        ("It rained on 7/14/21.", "2021-07-14"),
        ("It rained on 14 July.", "XXXX-07-14"),
        ("It rained in July.", "XXXX-07"),
        ("It rained at 09:14:05.", "XXXX-XX-XXT09:14:05"),
        ("It rained on Tuesday.", "XXXX-WXX-2"),
        ("It rained at 1 a.m. Tuesday.", "XXXX-WXX-2T01:00"),
        ("It rained on the 14th.", "XXXX-XX-14"),
        ("It rained the next morning.", "XXXX-XX-XXTMO"),
        ("It rained for two days.", "P2D"),
        ("It rained yesterday.", None),
        ("It rained two days after the vote.", None),
    ],
)
def test_what_the_words_alone_state(parser, text, stated):
    assert last_time(parser, text).stated == stated


@pytest.mark.parametrize(
    ("words", "offset"),
    [
        ("two weeks later", "+P2W"),
        ("the next morning", "+P1D"),
        ("that day", "+P0D"),
        ("on the same day", "+P0D"),
        ("the previous year", "-P1Y"),
        ("ten minutes later", "+PT10M"),
        ("a few days later", "+PXD"),
        ("three years ago", "-P3Y"),
        ("two days after surgery", "+P2D"),
        ("within thirty (30) days after the Effective Date", "+P30D"),
        ("within five business days of the notice", "+P7D"),
        ("3 days prior to admission", "-P3D"),
        ("on day 3", "+P3D"),
        ("on POD 3", "+P3D"),
        ("on the third postoperative day", "+P3D"),
        ("on D5", "+P5D"),
        ("at 6-month follow-up", "+P6M"),
        ("after 48h", "+PT48H"),
        ("with a 1-week history of fever", "-P1W"),
        ("for two days after surgery", None),
        ("at 22 weeks of gestation", None),
        ("on 30 days' written notice", None),
        ("on 14 July", None),
    ],
)
def test_offsets_need_no_calendar_date(parser, words, offset):
    assert last_time(parser, f"She was seen {words}.", date=None).offset == offset


@pytest.mark.parametrize(
    ("words", "zone"),
    [
        ("15:00 GMT on 9 January 2024", "GMT"),
        ("11:30 a.m. EST", "EST"),
        ("14:05:30Z", "UTC"),
        ("2024-04-09T14:05:00+02:00", "+02:00"),
        ("14:05 UTC+2", "+02:00"),
        ("Tue, 29 Aug 2000 10:06:00 -0700", "-07:00"),
        ("0915 mountain standard time", "MST"),
        ("1635 Alaska daylight time", "AKDT"),
        ("12:00 noon, New York City time, on January 26, 2001", "ET"),
        ("14:05 local time", None),
    ],
)
def test_zones(parser, words, zone):
    (time,) = parsed(parser, f"Trading stopped at {words}.").times
    assert (time.text, time.zone) == (words, zone)


def test_a_note_gives_every_clock_time_its_zone(parser):
    assert last_time(parser, "All times are in CET.\n\n- 14:05 Alert fired").zone == "CET"


@pytest.mark.parametrize(
    ("words", "details"),
    [
        ("in late 1990", ("END", None, None)),
        ("in mid-June", ("MID", None, None)),
        ("for at least two years", ("EQUAL_OR_MORE", None, None)),
        ("at about 3 pm", ("APPROX", None, None)),
        ("twice a week", (None, "2X", None)),
        ("every Friday", (None, None, "EVERY")),
    ],
)
def test_mod_freq_and_quant(parser, words, details):
    time = last_time(parser, f"They met {words}.")
    assert (time.mod, time.freq, time.quant) == details


def test_anchors_name_the_time_that_gave_the_rest(parser):
    text = (
        "The ferry left on 3 June 2019. She was built in 1998. At 09:14, she struck the pier. "
        "She was towed on 5 June. The next day she sank."
    )
    assert [time.anchor for time in parsed(parser, text).times] == [None, None, "t1", "t3", "t4"]
    assert last_time(parser, "It rained yesterday.").anchor == "t0"


def test_a_quoted_message_has_its_own_today(parser):
    text = "See below.\n\nFrom: Ann\nSent: Tuesday, March 5, 2024 2:56 PM\n\nWe signed yesterday."
    assert last_time(parser, text, message=Message()).value == "2024-03-04"


def test_a_message_counts_from_its_date_whatever_years_it_names(parser):
    text = "The lease began on 2 May 2009 and was renewed on 1 June 2014. We signed on March 5."
    assert last_time(parser, text, message=Message()).value == "2024-03-05"


def test_the_parser_finds_a_dateline(parser):
    text = "Riot at the stadium\n\nPublished time: May 7, 2024 02:03\n\nFans rioted on Monday."
    document = parsed(parser, text, date=None)
    assert (str(document.date), document.date_source) == ("2024-05-07", "dateline")
    assert document.times[-1].value == "2024-05-06"
    assert parsed(parser, text).date == DAY


@pytest.mark.parametrize(
    ("order", "date", "value"),
    [("day-first", "2024-04-03", "2024-04-01"), ("month-first", "2024-03-04", "2024-01-04")],
)
def test_date_order_reaches_the_dateline_and_the_text(parser, order, date, value):
    text = "Date: 03/04/2024\n\nThe pump failed on 01/04/2024."
    document = parsed(parser, text, date=None, date_order=order)
    assert (str(document.date), document.times[-1].value) == (date, value)


def test_an_ambiguous_dateline_is_not_guessed(parser):
    assert parsed(parser, "Date: 03/04/2024\n\nIt rained.", date=None).date is None


def test_an_unknown_date_order_is_refused(parser):
    with pytest.raises(InputError, match="day-first or month-first"):
        parsed(parser, "It rained.", date_order="british")


def test_a_file_names_date_yields_to_later_days_told_as_past(parser):
    text = "At 14:05 the pump failed. On 15 March it was replaced. It will be tested on 20 March."
    document = parsed(parser, text, date_source="file name")
    assert (str(document.date), document.date_source) == ("2024-03-15", "last day told")
    assert [t.value for t in document.times] == ["2024-03-13T14:05", "2024-03-15", "2024-03-20"]
    assert parsed(parser, text, date_source="manifest").date == DAY
    assert parsed(parser, "It will be tested on 20 March.", date_source="file name").date == DAY
