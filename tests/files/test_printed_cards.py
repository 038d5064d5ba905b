"""Cards typed as they are printed."""

import csv
from dataclasses import replace

import pytest
from lxml import html

import sim
from sim.files.league import read_league, write_league
from sim.model.errors import InputError
from tests.files.leagues import edit, rows_of, save_rows, small_league


@pytest.mark.parametrize(
    ("column", "typed", "read"),
    [
        *(("tendency", "*" * count, {"tendency": count}) for count in (1, 2, 3, 4)),
        ("tendency", "★ ★ ★", {"tendency": 3}),
        *(("defense", typed, {"defense": 3, "pk_defense": 4}) for typed in ("3(4)", "3 (4)", "3 [ 4 ]", "３（４）")),
        ("pk_defense", "(4)", {"defense": 2, "pk_defense": 4}),
        ("sh_breakaway", "(2)", {"sh_breakaway": 2}),
        ("sh_breakaway", "4 (2)", {"sh_breakaway": 2}),  # after Skating, which no rule uses
        ("point", "No", {"point": ""}),
        ("point", "Point **", {"point": "POINT**"}),
        *(("shot_stars", typed, {"shot_stars": it}) for typed, it in {"*": 1, "**": 2, "**☆": 2.5, "***": 3}.items()),
        ("team", "Town 0 (T0)", {"team": "T0"}),
    ],
)
def test_a_rating(folder, column, typed, read):
    edit(folder / "skaters.csv", 2, **{column: typed})
    assert read_league(folder).skaters[0] == replace(small_league().skaters[0], **read)


@pytest.mark.parametrize(
    ("column", "typed", "read"),
    [
        ("passing", "Lose Puck", "LOSE"),
        ("passing", "Loose Puck", "LOOSE"),
        ("passing", "Inside-LW", "IN-LW"),
        ("passing", "Outside – Any 2", "OUT-ANY2"),
        ("passing", "Breakaway RW", "BKW-RW"),
        ("outside", "Lose puck", "LOSE"),
        ("outside", "X-Rebound", "X-REB"),
        ("outside", "Goal+ (1-13)", "GOAL+ 1-13"),
        ("defending", "Take Away - Inside", "TAKE-IN"),
    ],
)
def test_a_result(folder, column, typed, read):
    edit(folder / "skaters.csv", 2, **{f"{column}_2": typed})
    assert getattr(read_league(folder).skaters[0], column)[0] == read


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"tendency": "*****"}, r"column tendency: .* nor \* to \*\*\*\*"),
        ({"shot_stars": "****"}, "column shot_stars"),
        ({"defense": "3(6)"}, "column defense: .* from 1 to 5"),
        ({"defense": "(4)"}, "column defense: .* from 1 to 5"),
        ({"defense": "3(4)", "pk_defense": "5"}, r"5 is not the \(4\) in his Defense"),
        ({"pk_defense": "-4"}, "a spreadsheet turns"),
        ({"outside_2": "Loose Puck"}, "is not a shot result"),
    ],
)
def test_what_no_card_could_say(folder, cells, message):
    edit(folder / "skaters.csv", 2, **cells)
    with pytest.raises(InputError, match=f"row 2.*{message}"):
        read_league(folder)


def test_a_lost_column_of_pk_defense_is_noticed(folder):
    header, *rows = rows_of(folder / "skaters.csv")
    save_rows(folder / "skaters.csv", [[label.replace("pk_defense", "pk_defence") for label in header], *rows])
    with pytest.raises(InputError, match="no column for pk_defense"):
        read_league(folder)


def copied(card):
    """What is on a printed card, under the headings that it has there."""
    name, positions = card.xpath("header/*/text()")
    team, about = (line.text_content() for line in card.xpath("p"))
    cells = {"Team": team, "Name": name, "Positions": positions}
    cells |= dict(part.rsplit(" ", 1) for part in about.split(" · ") if part)
    for table in card.xpath(".//table[@class='columns']"):
        (_, *titles), *rows = ([cell.text_content() for cell in row] for row in table.xpath(".//tr"))
        cells |= {f"{title} {roll}": it for roll, *results in rows for title, it in zip(titles, results, strict=True)}
    return cells | {row[0].text: row[1].text for row in card.xpath(".//table[@class='ratings']//tr")}


def test_our_own_printed_cards_read_back(tmp_path):
    league = small_league()
    skaters = [replace(card, pk_defense=card.depth % 5 + 1, injury="B") for card in league.skaters]
    league = replace(league, skaters=(replace(skaters[0], point="POINT*", sh_breakaway=3), *skaters[1:]))
    write_league(league, folder := tmp_path / "league")
    sim.print_cards(folder, tmp_path / "cards.html")
    page = html.fromstring((tmp_path / "cards.html").read_text(encoding="utf-8"))
    for kind in ("skater", "goalie"):
        cards = [copied(card) for card in page.xpath(f"//article[@class='card player {kind}']")]
        with (folder / f"{kind}s.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, cards[0])
            writer.writeheader()
            writer.writerows(cards)
    assert read_league(folder) == league
