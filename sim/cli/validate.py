"""`hockeysim validate`."""

from sim.cli import options
from sim.cli.terminal import heading, say, show_json, show_table


def validate(run: options.RunFolder, as_json: options.Json = False) -> None:
    """Set a run beside the real statistics that its league was made from."""
    from sim.analysis.accuracy import NOT_A_FORECAST, Replayed, in_words
    from sim.analysis.wording import counted, notes, seasons_played
    from sim.store.run import Run

    results = Run(run)
    replayed = Replayed(results)
    table, misses, league = replayed.table(), replayed.misses(), results.setup.league
    if as_json:
        figures, largest = (
            rows.astype(object).where(rows.notna(), None).to_dict("records") for rows in (table, misses)
        )
        about = {"format": 1, "league": league.name, "seasons": len(results.seasons), "notice": league.notice}
        show_json(about | {"figures": figures, "misses": largest})
        return

    say(f"{league.name}: the mean of {seasons_played(results)} against the real season", "bold")
    skaters, goalies = (int(rows.regular.sum()) for rows in (replayed.skaters, replayed.goalies))
    say(f"Players' rows are for the regulars: {counted(skaters, 'skater')} and {counted(goalies, 'goalie')}.")
    say()
    rows = [(row.figure, *in_words(row), "yes" if row.within else "NO") for row in table.itertuples()]
    show_table(("Figure", "Real", "Simulated", "Gap", "Limit", "Met"), rows)

    heading("Largest misses")
    named = []
    for key, group in misses.groupby("key", sort=False):
        places = 3 if key == "goalie_save_pct" else 1
        for number, miss in enumerate(group.itertuples()):
            figures = (f"{miss.real:.{places * (places > 1)}f}", f"{miss.simulated:.{places}f}")
            named.append((miss.figure * (number == 0), miss.name, miss.team, *figures))
    show_table(("Figure", "Name", "Team", "Real", "Simulated"), named, text_columns=3)
    say()
    for note in filter(None, (*notes(results), *replayed.notes(), NOT_A_FORECAST, league.notice)):
        say(note)
