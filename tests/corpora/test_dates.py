import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlink.formats.dates import date_of_value, moment, parse_date
from tlink.runtime.errors import InputError


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-13", " 2024/3/13 ", "20240313", "2024-03-13T23:30:00-05:00", "20240313T0930Z"),
        *("2024-03-13 00:00:00", "2024-03-13T09:30:00.123Z", "13 March 2024", "MARCH 13, 2024"),
        *("Wednesday, the 13th of March 2024", "Mar. 13 2024 at 9 pm", "13-Mar-24", "13.03.2024"),
        *("3/13/2024 9:30 AM", "3/13/24", "Wed, 13 Mar 2024 09:30:00 +0100 (CET)", "2024-Mar-13"),
    ],
)
def test_spellings_of_one_day(text):
    assert parse_date(text) == datetime.date(2024, 3, 13)


def test_an_ambiguous_date_names_both_readings():
    with pytest.raises(
        InputError, match=r"'01/02/2024' is ambiguous: 2 January 2024 or 1 February"
    ):
        parse_date("01/02/2024")


@pytest.mark.parametrize(("order", "month"), [("day-first", 2), ("month-first", 1)])
def test_an_order_settles_it(order, month):
    assert parse_date("01/02/2024", order).month == month
    assert parse_date("2024-05-06", order) == datetime.date(2024, 5, 6)


@pytest.mark.parametrize(
    "text", ["", "2024", "March 2024", "2023-02-29", "today", "45364", "9" * 5000]
)
def test_what_is_not_a_day_is_refused(text):
    with pytest.raises(InputError, match="not a full date"):
        parse_date(text)


@given(
    st.dates(datetime.date(1000, 1, 1)), st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%a %b %d, %Y"])
)
def test_any_day_is_read_back(day, layout):
    assert parse_date(day.strftime(layout)) == day


@given(st.text("0123456789/-.: TMar٣²", max_size=20))
def test_any_text_gives_a_date_or_a_message(text):
    try:
        assert isinstance(parse_date(text), datetime.date)
    except InputError as error:
        assert "YYYY-MM-DD" in str(error)


def test_only_a_value_that_names_a_day_gives_one():
    values = ["1998-02-27T08:09", "2009-11-30TMO", "1998-W09", "PRESENT_REF", "1998"]
    assert [date_of_value(v) and date_of_value(v).day for v in values] == [27, 30, None, None, None]


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-04T15:30:00.000Z", "3/4/2024 15:30:00", "3/4/24 3:30 PM", "04.03.2024 15:30"),
        *("Mon Mar 04 15:30:00 PST 2024", "45355,64583333333"),
    ],
)
def test_the_times_that_platforms_and_spreadsheets_write(text):
    assert moment(text) - moment("2024-03-04") == pytest.approx(15.5 * 3600, abs=0.01)


def test_what_is_no_time_has_no_moment():
    assert [moment(text) for text in ("", "t1", "n/a")] == [None] * 3
