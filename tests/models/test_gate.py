import numpy as np
import pytest

from tailslate.evaluation.samples import read_csv
from tailslate_models import ModelError, TensorSpec
from tailslate_models.checking import gate
from tailslate_models.checking.samples import Samples
from tailslate_models.model import Criterion


def finding(measure, original, converted, dtype=np.float32):
    spec = TensorSpec("y", "float32", (-1,), criterion=Criterion(measure))
    tensors = [{"y": np.array(each, dtype)} for each in (original, converted)]
    return gate.compare([spec], *tensors, ["first", "second"])[0]


@pytest.mark.parametrize(
    ("measure", "original", "good", "bad", "score"),
    [
        ("error", [[3, 4], [3, 4]], [[3, 4.05], [3, 4]], [[3, 4], [3, 5]], 0.2),
        ("cosine", [[1, 0], [1, 0]], [[9, 0.1], [1, 0]], [[1, 0], [3, 4]], 0.6),
        ("top1", [[1, 0], [0, 1]], [[0.6, 0.4], [0, 1]], [[1, 0], [0.6, 0.4]], 0.5),
        ("mask", [[1, 0], [1, 1]], [[0.6, 0.4], [1, 1]], [[1, 0], [1, 0]], 2 / 3),
        ("same", [[7, 0], [0, 8]], [[7, 0], [0, 8]], [[7, 0], [0, 9]], 0.5),
    ],
)
def test_each_measure_passes_what_is_harmless_and_names_the_worst_case(
    measure, original, good, bad, score
):
    assert finding(measure, original, good).passed
    failed = finding(measure, original, bad)
    assert (failed.passed, failed.score) == (False, pytest.approx(score))
    assert [label for label, _ in failed.worst] == ["second"]


def test_tied_classes_may_swap():
    assert finding("top1", [[0.5, 0.499, 0]] * 2, [[0.499, 0.5, 0]] * 2).passed


def test_a_mask_of_bytes_is_cut_at_the_middle():
    assert finding("mask", [[200, 100]] * 2, [[130, 0]] * 2, np.uint8).passed


@pytest.mark.parametrize("measure", ["error", "cosine", "top1", "mask", "same"])
@pytest.mark.parametrize("value", [np.inf, np.nan])
def test_overflow_fails_every_measure(measure, value):
    found = finding(measure, [[1, 0], [1, 0]], [[1, 0], [value, 0]])
    assert (found.passed, str(found)) == (False, "y: it overflows on second")


def test_empty_masks_prove_nothing():
    assert not finding("mask", [[0, 0]] * 2, [[0, 0]] * 2).passed


INPUTS = [TensorSpec("id", "int8", (1,)), TensorSpec("x", "float32", (2,))]


def test_a_csv_file_is_read_by_column_names_and_survives_storing(tmp_path):
    (tmp_path / "a.csv").write_text("\ufeffx.1,id,x.0,plan\n2,7,1,pro\n\n,8,3,é\n", "utf-8")
    read = read_csv(tmp_path / "a.csv", [*INPUTS, TensorSpec("plan", "string", (1,))], 10)
    (tmp_path / "a.npz").write_bytes(read.to_npz())
    samples = Samples.load(tmp_path / "a.npz")
    np.testing.assert_array_equal(
        samples.tensors["x"], np.float32([[1, 2], [3, np.nan]]), strict=True
    )
    assert samples.tensors["id"].tolist() == [[7], [8]]
    assert samples.tensors["plan"].tolist() == [["pro"], ["é"]]
    assert samples.labels == ["a.csv line 2", "a.csv line 4"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header and at least one row"),
        ("id,x\n1,2", "needs the columns x.0 to x.1"),
        ("id,x.0,x.1\n1,2", "line 2: 2 cells under 3 names"),
        ("id,x.0,x.1\n1,two,3", "line 2, column x.0: 'two' is no float32"),
        ("id,x.0,x.1\n999,2,3", "column id: '999' is no int8"),
    ],
)
def test_a_faulty_csv_file_is_told_where(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(ModelError, match=message):
        read_csv(tmp_path / "a.csv", INPUTS, 10)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1252"])
def test_a_csv_file_is_read_in_the_encoding_that_a_spreadsheet_saved(tmp_path, encoding):
    (tmp_path / "a.csv").write_text("plan\r\ncafé\r\n", encoding)
    samples = read_csv(tmp_path / "a.csv", [TensorSpec("plan", "string", (1,))], 10)
    assert samples.tensors["plan"].tolist() == [["café"]]


def test_only_the_whole_lines_at_the_start_of_a_huge_csv_file_are_read(tmp_path, monkeypatch):
    monkeypatch.setattr("tailslate.evaluation.samples._CSV_BYTES_READ", len("id\n11\n22\n3"))
    (tmp_path / "a.csv").write_text("id\n11\n22\n33\n44\n")
    assert read_csv(tmp_path / "a.csv", INPUTS[:1], 10).tensors["id"].tolist() == [[11], [22]]
