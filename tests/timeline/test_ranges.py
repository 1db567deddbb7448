import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlink.document.ranges import date_range, iso_day


@pytest.mark.parametrize(
    ("value", "first", "last", "label"),
    [
        ("2024-03-13", "2024-03-13", "2024-03-13", "13 March 2024"),
        ("2024-03-13T15:30Z", "2024-03-13", "2024-03-13", "13 March 2024, 15:30"),
        ("2024-03-13TEV", "2024-03-13", "2024-03-13", "13 March 2024, evening"),
        ("2024-03-13TXX:XX", "2024-03-13", "2024-03-13", "13 March 2024"),
        ("2024-02", "2024-02-01", "2024-02-29", "February 2024"),
        ("2024-02-XX", "2024-02-01", "2024-02-29", "February 2024"),
        ("2024-XX-XX", "2024-01-01", "2024-12-31", "2024"),
        ("2021-W01", "2021-01-04", "2021-01-10", "week of 4 January 2021"),
        ("2020-W53-WE", "2021-01-02", "2021-01-03", "weekend of 2 January 2021"),
        ("2024-W11-3", "2024-03-13", "2024-03-13", "13 March 2024"),
        ("2023-Q4", "2023-10-01", "2023-12-31", "Q4 2023"),
        ("2023-H1", "2023-01-01", "2023-06-30", "first half of 2023"),
        ("2023-SU", "2023-06-01", "2023-08-31", "summer 2023"),
        ("2024-WI", "2023-12-01", "2024-02-29", "winter 2024"),
        ("198", "1980-01-01", "1989-12-31", "1980s"),
        ("198X", "1980-01-01", "1989-12-31", "1980s"),
        ("11", "1100-01-01", "1199-12-31", "12th century"),
        ("20XX", "2000-01-01", "2099-12-31", "21st century"),
        ("00", "0001-01-01", "0099-12-31", "1st century"),
        ("1", "1000-01-01", "1999-12-31", "2nd millennium"),
        ("0079", "0079-01-01", "0079-12-31", "AD 79"),
        ("BC0044-03-15", "-0043-03-15", "-0043-03-15", "15 March 44 BC"),
        ("BC0001", "0000-01-01", "0000-12-31", "1 BC"),
        ("BC04", "-0498-01-01", "-0399-12-31", "5th century BC"),
    ],
)
def test_a_value_covers_its_days(value, first, last, label):
    days = date_range(value)
    assert (iso_day(days.first), iso_day(days.last), days.label) == (first, last, label)


@pytest.mark.parametrize(
    "value",
    [None, "", "XXXX-XX-XX", "XXXX-03-13", "XXXX-WXX-1", "P3Y", "PAST_REF", "PRESENT_REF", "T15:00",
     "2019-04-31", "2019-13", "2021-W54", "20240313"],
)  # fmt: skip
def test_what_has_no_place_in_the_calendar(value):
    assert date_range(value) is None


def test_times_of_one_day_are_ordered():
    values = ["2024-03-13", *(f"2024-03-13T{t}" for t in ("02:00", "MO", "11:15", "AF", "NI"))]
    clocks = [date_range(value).clock for value in values]
    assert clocks == sorted(set(clocks))


@given(st.dates())
def test_days_are_counted_as_datetime_counts_them(date: datetime.date):
    days = date_range(date.isoformat())
    assert days.first == days.last == date.toordinal()
    assert iso_day(days.first) == date.isoformat()
    year, week, _ = date.isocalendar()
    assert days.within(date_range(f"{year:04}-W{week:02}"))


@given(st.text("0123456789XBCWQHTE-:", max_size=14))
def test_any_value_gives_an_ordered_range_or_none(value):
    days = date_range(value)
    assert days is None or days.first <= days.last
