import codecs

import pytest

from tailslate.textfile import decode

TEXT = "video,type\r\nZoë’s été – 5 €.mp4,none\r\n"  # noqa: RUF001


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "cp1252"),
    ],
)
@pytest.mark.parametrize("text", [TEXT, "é", '<?xml version="1.0" encoding="koi8-r"?>é', ""])
def test_text_reads_the_same_however_it_was_saved(text, mark, encoding, caplog):
    assert decode(mark + text.encode(encoding)) == text
    assert not caplog.records
