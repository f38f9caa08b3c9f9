import io

import pytest

from flow.errors import FlowError
from flow.intake import read

TEXT = "Café “Noël” costs 5 €"


def refusal(function, argument):
    with pytest.raises(FlowError) as caught:
        function(argument)
    assert caught.value.exit_code == 1
    return caught.value


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings(encoding, tmp_path):
    (tmp_path / "bug").write_bytes(TEXT.encode(encoding))
    assert read.from_file(tmp_path / "bug") == TEXT
    assert read.from_stream(io.BytesIO(TEXT.encode(encoding))) == TEXT


def test_a_quoted_charset_does_not_decide():
    text = '<meta charset="shift_jis"> garbles Café'
    assert read.from_stream(io.BytesIO(text.encode())) == text


def test_arguments():
    assert read.from_text(TEXT) == TEXT
    assert read.from_text(TEXT.encode("cp1252").decode("utf-8", "surrogateescape")) == TEXT
    assert read.from_text(TEXT.encode().decode("ascii", "surrogateescape")) == TEXT
    assert read.from_text("half \ud83d") == "half ?"


class Trickle(io.BytesIO):
    def read(self, size):
        return super().read(min(size, 4096))


def test_the_limit():
    assert len(read.from_stream(Trickle(b"a" * read.LIMIT))) == read.LIMIT
    stream = Trickle(b"a" * 2 * read.LIMIT)
    for error in (refusal(read.from_stream, stream), refusal(read.from_text, "é" * read.LIMIT)):
        assert error.code == "report_too_large"
        assert "1 MiB" in error.message
    assert stream.tell() == read.LIMIT + 1


@pytest.mark.parametrize("text", ["", " \r\n\t", "\ufeff", "\u200b\n"])
def test_empty(text):
    assert refusal(read.from_text, text).code == "report_empty"
    for encoding in ("utf-8", "utf-16"):
        assert refusal(read.from_stream, io.BytesIO(text.encode(encoding))).code == "report_empty"


def test_unreadable(tmp_path):
    (tmp_path / "shot.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    for path in (tmp_path / "missing.md", tmp_path, tmp_path / "shot.png"):
        error = refusal(read.from_file, path)
        assert error.code == "report_unreadable"
        assert path.name in error.message
