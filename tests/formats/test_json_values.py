import pytest

from tlink.formats.json_values import read_entries, read_values
from tlink.runtime.errors import InputError, LimitError


def values(text, read=read_values):
    return [value for _, _, value in read(text.splitlines(keepends=True), "f")]


@pytest.mark.parametrize(
    "text",
    [
        '\n{"a": 1}\r\n  \r\n{"a": 2}',
        '[{"a": 1}, {"a": 2}]\n\n',
        '[\n{"a": 1},\n{"a": 2}\n]',
        '[{"a": 1}\n,{"a": 2}]',
    ],
)
def test_lines_and_lists_give_the_same_values(text):
    assert values(text) == [{"a": 1}, {"a": 2}]


@pytest.mark.parametrize("text", ['{\n  "a": 1,\n  "b": 2\n}\n', '{"a": 1,\n"b": 2}'])
def test_one_object_over_several_lines(text):
    assert values(text) == [{"a": 1, "b": 2}]


@pytest.mark.parametrize("bad", ['{"a": 1,', "oops", '{"a": 1},'])
def test_a_bad_first_line_fails_alone(bad):
    fault, value = values(f'{bad}\n{{"a": 2}}\n', read_entries)
    assert str(fault).startswith("f, line 1: this is not JSON")
    assert value == {"a": 2}


def test_a_fault_in_a_list_has_its_line():
    with pytest.raises(InputError, match="f, line 6: this is not JSON"):
        values('\n[\n\n{"a": 1},\n\n{oops}\n]')


def test_a_list_cannot_fill_the_memory(monkeypatch):
    monkeypatch.setattr("tlink.formats.json_values.MAX_WHOLE_CHARACTERS", 100)
    with pytest.raises(LimitError):
        values("[\n" + "1,\n" * 100 + "1]")
