import pytest

from sim.files.text import decode


def read(data):
    told = []
    return decode(data, "t.csv", told.append), " ".join(told)


@pytest.mark.parametrize(
    ("encoding", "names", "guess"),
    [
        ("mac_roman", "Montréal", "Mac Roman"),
        ("mac_roman", "Selänne,Bäckström,Stützle,Lafrenière", "Mac Roman"),
        ("cp1250", "Dvořák", "Windows-1250"),
        ("cp1250", "Pastrňák,Červenka,Šimek", "Windows-1250"),
        ("cp1250", "Wałęga,Łyszczarczyk", "Windows-1250"),
        ("cp1251", "Овечкин,Малкин", "Windows-1251"),
        ("cp1252", "Lafrenière", "Windows-1252"),  # or the Czech Lafreničre
        ("cp1252", "Søgaard,Åberg,Šimek,Muñoz", "Windows-1252"),
        ("cp1252", "Montréal,Côté,O’Ree,Stützle", ""),
    ],
)
def test_an_old_encoding_is_found_and_a_guess_is_told(encoding, names, guess):
    text = f"name,games\nRoy,3\n{names}\n"
    found, told = read(text.encode(encoding))
    assert found == text
    assert f"read as {guess}, which is a guess" in told if guess else not told


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_one_stray_byte_spoils_nothing_else(mark):
    found, told = read(mark + "Dvořák\n".encode() + "Côté\n".encode("cp1252"))
    assert found == "Dvořák\nCôté\n" and "line 2" in told


def test_a_stray_zero_byte_is_left_out():
    found, told = read(b"Roy,3\n" * 30 + b"Ha\x00ll,4")
    assert found.endswith("Hall,4") and "zero bytes" in told
