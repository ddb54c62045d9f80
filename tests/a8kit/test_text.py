import pytest
from hypothesis import given
from hypothesis import strategies as st

from a8kit import A8Error
from a8kit.text import from_host_text, to_host_text


@given(st.binary())
def test_any_bytes_survive_the_trip_to_the_host_and_back(data):
    assert from_host_text(to_host_text(data), "f") == data


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
def test_text_is_taken_as_any_system_saves_it(encoding, line_end):
    text = "A\t♥⟦B⟧\n\nend".replace("\n", line_end).encode(encoding)
    assert from_host_text(text, "f") == b"A\x7f\0\xc2\x9b\x9bend"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("one\ntwo €".encode(), "f.txt:2: the Atari has no character '€'"),
        ("one\n⟦two\n".encode(), "f.txt:2: ⟦ has no ⟧"),
        (b"one\ncaf\xe9", "f.txt:2: this is not UTF-8 text: save it as UTF-8"),
        (b"one\x9btwo\x9b", "f.txt:1: this is not UTF-8 text: it may be ATASCII already"),
        ("one\ntwo".encode("utf-16-le"), "f.txt:1: this is not UTF-8 text: save it as UTF-8"),
    ],
)
def test_what_cannot_be_converted_is_refused_by_line(data, message):
    with pytest.raises(A8Error, match=f"^{message}"):
        from_host_text(data, "f.txt")
