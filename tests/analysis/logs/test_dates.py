from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.files.tables import Row
from analysis.logs.dates import Calendar, DateOrder, parse_time
from models.errors import SimmerError

MOMENT = datetime(2024, 3, 25, 19, 53, tzinfo=UTC).timestamp()


def calendar(*times):
    result = Calendar()
    for line, time in enumerate(times, 2):
        result.read(Row("a.csv", line, {"date": time}), "date")
    return result


@pytest.mark.parametrize(
    "text",
    [
        "25.03.2024 19:53",
        "25/03/2024 19:53",
        "03/25/2024 7:53 PM",
        "3/25/24, 7:53:00\u202fp.m.",
        "25-Mar-24 07:53 PM",
        "Monday, March 25, 2024 at 7:53 PM",
        "25. 3. 2024 19.53",
        "2024/03/25 19:53:00",
        "2024-03-25 7:53 PM",
        "2024-03-25 19:53:00 UTC",
        "2024-03-26T04:53:00.0000000+09:00",
        "25/03/2024 14:53 -05:00",
        " 1711396380 ",
        "1711396380000",
        "45376,828472",
    ],
)
def test_spellings_of_one_moment(text):
    assert set(parse_time(text, spreadsheet=True)[:2]) - {None} == {MOMENT}


@given(st.datetimes(datetime(2015, 1, 1), datetime(2060, 1, 1)))  # noqa: DTZ001
def test_any_minute_is_read_back_in_either_order(moment):
    expected = moment.replace(second=0, microsecond=0, tzinfo=UTC).timestamp()
    assert parse_time(moment.strftime("%d/%m/%y %H:%M")).dmy == expected
    assert parse_time(moment.strftime("%m/%d/%Y %I:%M %p")).mdy == expected


@pytest.mark.parametrize(
    "text",
    ["", "soon", "25/03/2024", "53:00.0", "March 19:53", "31/02/2024 1:00", "1.71E+09", "9" * 30],
)
def test_what_is_not_a_whole_time_is_refused(text):
    with pytest.raises(SimmerError, match=r"a\.csv, line 2: `date` is"):
        calendar(text)


def test_one_late_date_settles_the_whole_file_whatever_was_asked():
    file = calendar("05/02/2023 7:53 PM", "05/13/2023 7:53 PM")
    assert file.settle(DateOrder.DMY, []) == (DateOrder.MDY, None)


def test_dates_that_could_be_either_name_the_option():
    file = calendar("05/05/2023 10:00", "05/06/2023 10:00")
    with pytest.raises(SimmerError, match=r"a\.csv, line 3: .*05/06/2023.*--date-order dmy"):
        file.settle(None, [file])
    assert file.settle(DateOrder.MDY, []) == (DateOrder.MDY, None)


def test_an_inferred_order_comes_with_its_reason():
    in_order = calendar("02/05/2023 10:00", "03/01/2023 10:00")
    assert in_order.settle(None, []) == (DateOrder.MDY, "only that keeps its rows in order")
    doubtful, proved = calendar("02/05/2023 10:00"), calendar("25/05/2023 10:00")
    assert doubtful.settle(None, [proved]) == (DateOrder.DMY, "the other files are")


def test_a_file_with_both_orders_is_refused():
    with pytest.raises(SimmerError, match=r"line 3: .* the other way round"):
        calendar("25/03/2024 10:00", "03/26/2024 10:00")
