import json

import pytest

from tailslate.evaluation.samples import read_csv
from tailslate.evaluation.truth import TruthError, read_truth
from tailslate_models import ModelError, TensorSpec

PAIR = [TensorSpec("x", "float64", (2,))]
SINGLE = [TensorSpec("x", "float64", (1,))]


@pytest.fixture
def saved(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "table").write_bytes(text.encode(encoding))
        return tmp_path / "table"

    return saved


@pytest.mark.parametrize("names", [("x.0", "x.1"), ("âge", "€")])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("{},{}\n1.5,2\n,\n-3,1234.25\n , \n", "utf-8"),
        ("sep=;\r\n{};{}\r\n1,5;2\r\n;\r\n-3;1234,25\r\n", "cp1252"),
        ("{}\t{}\r\n1,5\t2\r\n-3\t1.234,25\r\n", "utf-16"),
        ('Our rows,,\n\n{},{},\n1.5, 2,\n-3,"1,234.25",\n', "utf-8-sig"),
    ],
)
def test_samples_read_the_same_however_they_were_saved(saved, names, text, encoding):
    samples = read_csv(saved(text.format(*names), encoding), PAIR, 2)
    assert samples.tensors["x"].tolist() == [[1.5, 2], [-3, 1234.25]]


def test_names_match_in_any_case_and_whole_numbers_may_have_decimals(saved):
    samples = read_csv(saved("X.1;X.0\n7,0;8\n"), [TensorSpec("x", "int8", (2,))], 9)
    assert samples.tensors["x"].tolist() == [[8, 7]]


def test_a_comma_is_a_decimal_mark_only_in_a_table_of_one_column(saved):
    assert read_csv(saved("a\n1,5\n"), SINGLE, 9).tensors["x"].tolist() == [[1.5]]
    with pytest.raises(ModelError, match="needs a column x"):
        read_csv(saved("a,b\n1,5\n"), SINGLE, 9)


@pytest.mark.parametrize(
    ("delimiter", "start", "end"),
    [(";", "1,234", "9"), (";", "1.234", "9.5"), ("\t", "1,234", "9,5"), ("\t", "1.234", "9")],
)
def test_three_decimals_are_read_by_the_tables_decimal_mark(saved, delimiter, start, end):
    text = f"video type start end x\na black {start} {end} 0\n".replace(" ", delimiter)
    assert read_truth(saved(text))[0].spans[0].start_s == 1.234
    text = f"x.0 x.1\n{start} {end}\n".replace(" ", delimiter)
    assert read_csv(saved(text), PAIR, 9).tensors["x"][0, 0] == 1.234


@pytest.mark.parametrize(
    ("delimiter", "start", "end", "fraction"),
    [
        (";", "1.234", "2000", "1,234"),
        (";", "1,234", "2000.5", "1.234"),
        ("\t", "1.234", "2000,5", "1,234"),
        ("\t", "1,234", "2000", "1.234"),
    ],
)
def test_an_ambiguous_number_is_refused_by_line_and_value(saved, delimiter, start, end, fraction):
    message = f"line 2.*'{start}' is ambiguous; write 1234 or {fraction}$"
    with pytest.raises(TruthError, match=message):
        read_truth(saved(f"video type start end\na black {start} {end}\n".replace(" ", delimiter)))
    with pytest.raises(ModelError, match=message):
        read_csv(saved(f"x.0 x.1\n{start} {end}\n".replace(" ", delimiter)), PAIR, 9)


@pytest.mark.parametrize("key", ["end", "End_S", "ends", "edn_s", "endTime", "end (s)", "end_s "])
def test_a_near_miss_of_a_json_key_is_refused(saved, key):
    titles = [{"file": "a", "ID": "b", "spans": [{"type": "black", "start_s": 1, key: 2}]}]
    with pytest.raises(TruthError) as caught:
        read_truth(saved(json.dumps(titles)))
    assert caught.value.args == (
        "[0]: unknown key 'ID'; did you mean 'id'?",
        f"[0].spans[0]: unknown key {key!r}; did you mean 'end_s'?",
    )


def test_other_json_keys_are_ignored(saved):
    span = {"type": "black", "start_s": 1, "end_s": 2, "end_frame": 48, "note": ""}
    [title] = read_truth(saved(json.dumps([{"file": "a", "uid": 7, "kind": "", "spans": [span]}])))
    assert title.spans[0].end_s == 2
