"""The arithmetic of periods."""

import datetime

import pytest
from dateutil.relativedelta import relativedelta
from hypothesis import given
from hypothesis import strategies as st

from tlink.chronology.dating.period import (
    DAY,
    date_of,
    duration_of,
    months_to,
    part_of,
    period_of,
    shifted,
    story_days,
)
from tlink.chronology.dating.readings import Form, readings_from
from tlink.document import Time

days = st.dates(datetime.date(1000, 1, 1), datetime.date(8000, 1, 1))


def day(date):
    return period_of(date.isoformat())


@given(days, st.integers(-5000, 5000))
def test_days_are_counted_as_the_calendar_counts_them(date, count):
    step = duration_of(f"{'-' * (count < 0)}P{abs(count)}D")
    assert date_of(shifted(day(date), step)) == date + datetime.timedelta(days=count)
    assert shifted(story_days(0, 0), step) == story_days(count, count)


@given(days, st.integers(1, 500))
def test_months_end_where_the_calendar_ends_them(date, count):
    moved = shifted(day(date), duration_of(f"P{count}M"), is_exact=True)
    assert date_of(moved) == date + relativedelta(months=count)


@given(days, st.integers(1, 50))
def test_a_count_of_years_gives_only_a_year(date, count):
    assert shifted(day(date), duration_of(f"P{count}Y")).value == str(date.year + count)


@given(
    st.datetimes(datetime.datetime(1900, 1, 1), datetime.datetime(2100, 1, 1)), st.integers(1, 23)
)
def test_hours_run_past_midnight(moment, hours):
    later = shifted(period_of(moment.isoformat()[:16]), duration_of(f"PT{hours}H"))
    assert later.value == (moment + datetime.timedelta(hours=hours)).isoformat()[:16]


@given(days, st.sampled_from([3, 4, 7]))
def test_early_mid_and_late_fill_their_period(date, digits):
    whole = period_of(date.isoformat()[:digits])
    early, mid, late = (part_of(whole, mod) for mod in ("START", "MID", "END"))
    assert (early.first, late.last) == (whole.first, whole.last)
    assert (early.last + 1, mid.last + 1) == (mid.first, late.first)


@given(days, st.integers(1, 24))
def test_a_period_of_account_starts_the_day_after_the_last_one_ended(date, months):
    month = period_of(date.isoformat()[:7])
    account = months_to(month, months)
    assert account.last == month.last
    assert date_of(account) == date.replace(day=1) - relativedelta(months=months - 1)


@given(days, st.integers(1, 7))
def test_a_weekday_is_read_as_that_weekday_nearby(date, weekday):
    time = Time("t1", 0, 1, "x", "DATE", stated=f"XXXX-WXX-{weekday}")
    found = [date_of(period) for _, period in readings_from(time, day(date))]
    assert min(found) < date < max(found)
    assert all(each.isoweekday() == weekday and abs((each - date).days) <= 7 for each in found)


def test_a_few_days_later_is_a_window():
    time = Time("t1", 0, 1, "x", "DATE", offset="+PXD")
    assert list(readings_from(time, story_days(3, 3))) == [(Form.COUNTED, story_days(5, 9))]


@pytest.mark.parametrize(("value", "step"), [("9999-12-31", "P1D"), ("0001-01-01", "-P1Y")])
def test_a_count_beyond_the_calendar_has_no_period(value, step):
    assert shifted(period_of(value), duration_of(step)) is None


def test_midnight_belongs_to_the_day_that_it_ends():
    assert period_of("2024-03-11T24:00").last // DAY == datetime.date(2024, 3, 11).toordinal()
