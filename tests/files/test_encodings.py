import pytest

from sim.files.text import decode
from sim.model.errors import InputError


def read(data):
    told = []
    return decode(data, "t.csv", told.append), " ".join(told)


@pytest.mark.parametrize(
    ("encoding", "names", "guess"),
    [
        ("mac_roman", "Montréal", "Mac Roman"),
        ("mac_roman", "Selänne,Bäckström,Stützle,Lafrenière", "Mac Roman"),
        ("cp1251", "Овечкин,Малкин", "Windows-1251"),
        ("cp1252", "Lafrenière", "Windows-1252"),
        ("cp1252", "Søgaard,Åberg,Šimek,Muñoz", "Windows-1252"),
        ("cp1252", "Montréal,Côté,O’Ree,Stützle", "Windows-1252"),
    ],
)
def test_an_old_encoding_is_found_and_a_guess_is_told(encoding, names, guess):
    text = f"name,games\nRoy,3\n{names}\n"
    found, told = read(text.encode(encoding))
    assert found == text
    assert f"read as {guess}, which is a guess" in told


def test_a_name_in_another_encoding_is_shown_as_it_was_read():
    found, told = read("Dvořák".encode("cp1250"))
    assert f"If '{found}' should be spelled otherwise, save the file as UTF-8" in told


def test_a_few_accents_are_found_among_many_figures():
    text = "Roy,3,14,0.915\n" * 20_000 + "Овечкин,Малкин\n"
    assert read(text.encode("cp1251"))[0] == text


@pytest.mark.parametrize("text", ["", "Roy,3", "é", "★", "Roy\x1b,3\n", "Roy,3\n" * 50_000 + "Dvořák"], ids=range(6))
def test_utf_8_is_read_exactly_and_in_silence(text):
    assert read(text.encode()) == (text, "")


def test_two_encodings_in_one_file_are_not_read_in_silence():
    mixed = "Dvořák\n".encode() + "Côté\n".encode("cp1252")
    assert "is not UTF-8" in read(mixed)[1]
    assert "is not UTF-8" in read(b"\xef\xbb\xbf" + mixed)[1]


def test_a_stray_zero_byte_is_refused_with_its_line():
    with pytest.raises(InputError, match="damaged in line 31"):
        read(b"Roy,3\n" * 30 + b"Ha\x00ll,4")
