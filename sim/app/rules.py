"""Rules: try them, edit the charts, ask for a result, sweep a dial, and keep and compare sets of them."""

import math
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from sim.analysis.metrics import metrics_for
from sim.app import charts, folder, rule_sets, unfinished, work, workspace
from sim.app.commands import Command, comparing
from sim.app.pages import Area, Ask, on_any_page
from sim.app.rule_sets import IN_HAND, Dial, RuleSet, read_set, set_choices
from sim.app.wording import as_html
from sim.app.work import Work, works
from sim.app.workspace import Found
from sim.display.blocks import Bullets
from sim.model import values
from sim.model.charts import CHARTS
from sim.model.errors import InputError
from sim.model.settings import read_setting
from sim.model.setup import differences, flat
from sim.model.values import Unfit
from sim.studies.choices import read_values
from sim.studies.comparison.result import Comparison
from sim.studies.comparison.tables import GROUPS, at_a_glance
from sim.studies.odds import odds_of_a_chart
from sim.studies.sweep import Sweep
from sim.studies.tuning.result import CONFIG
from sim.studies.tuning.trials import SHOOTOUT_CHARTS, read_targets

EFFECT = folder.RESULTS / "effect-of-the-rules-in-hand"
STUDIES = ("comparison", "sweep", "tuning")
POINTS_OF_A_SWEEP = 7
a_number_of_seasons = values.whole(2, 100_000)

area = Area("Rules", "rules.html")


def _in_hand() -> tuple[RuleSet, str]:
    """With what is wrong with their file, if they cannot be read. The first page must always open."""
    try:
        return read_set(IN_HAND), ""
    except InputError as error:
        return RuleSet(), error.text


def _take_in_hand(rules: RuleSet, keep_old: bool = False) -> None:
    """Their effect takes the place of the one that is being played."""
    was, fault = _in_hand()
    workspace.write(IN_HAND, rules.config(seasons=rules.seasons), keep_old=bool(fault or (keep_old and was.settings)))
    if rules.settings:
        variants = {"base": {}, "mine": rules.settings}
        command = comparing(variants, league=rules.league, seasons=rules.seasons, out=EFFECT, overwrite=True)
        folder.play("comparison", "The rules in hand", command)
    elif playing := works.get(EFFECT.as_posix()):
        playing.stop()


def _with_effect(title: str) -> dict[str, Any]:
    rules, fault = _in_hand()

    def glance(found: Found) -> Any:
        compared = Comparison(found.path)
        if not compared.seasons or "mine" not in compared.findings:
            return [], {}
        findings = as_html([Bullets(compared.findings["mine"])])
        return [at_a_glance(compared.changes("mine"))], {"setup": compared.setups["mine"], "findings": findings}

    effect: Work | None = None
    if rules.settings and (EFFECT.as_posix() in works or workspace.kind_of(EFFECT) == "comparison"):
        effect = folder.stored(EFFECT, STUDIES, "glance", glance)
        played = effect.result.extra.get("setup") if isinstance(effect.result, folder.Stored) else None
        if played and {change.key for change in differences(played, rules.setup)} - {"seasons", "detail"}:
            effect = None  # a file has been edited since
    return {"title": title, "rules": rules, "unreadable": fault, "effect": effect, "effect_folder": EFFECT}


@area.page("/", "Try rules")
def try_rules(ask: Ask) -> dict[str, Any]:
    shown = _with_effect("Try a house rule")
    rules = shown["rules"]
    files = [
        (file, rule_sets.rule_title(file), *rule_sets.told_of(file), rule_sets.numbers_of(file))
        for file in rule_sets.rule_files(rules)
    ]
    stopped = [
        row for row in folder.listed(*folder.PLAYED) if row["state"] == "stopped" and row["found"].path != EFFECT
    ]
    return shown | {
        "topics": rule_sets.dials(rules),
        "files": files,
        "leagues": workspace.leagues(),
        "stopped": stopped,
        "asked": unfinished.listed(),
    }


@try_rules.action
def change(ask: Ask) -> None:
    was, _ = _in_hand()
    if ask["for_league"] != was.league:
        raise InputError("The league has been changed in another tab. Reload this page.")
    given: dict[str, Any] = {}
    for dial in (dial for topic in rule_sets.dials(was).values() for dial in topic):
        ask.form.setdefault(dial.name, ["false" if dial.kind == "switch" else ""])
        value = ask.read(dial.name, partial(read_setting, dial.name))
        given[dial.name] = "" if value is None else value
    in_order = {file.name: file for file in (*was.setup.house, *rule_sets.rule_files(was))}  # each hands on to the next
    ticked = [file for name, file in in_order.items() if name in ask.every("file")]
    for number in (number for file in ticked for number in rule_sets.numbers_of(file)):
        given[number.name] = ask.read(number.name, values.whole(number.allowed[0], number.allowed[-1]))
    ask.check()
    turned = [name for name, value in given.items() if value != was.values.get(name, value)]
    with ask.blaming([*turned, ""][0]):
        rules = was.changed(
            given | {"rules.house": [it.name if it.is_shipped else it.path for it in ticked]},
            ("rules.", "season.", "house."),
        )
    ask.check()
    if rules != was:
        _take_in_hand(rules)


@try_rules.action
def choose_league(ask: Ask) -> None:
    was, _ = _in_hand()
    seasons = ask.read("seasons", a_number_of_seasons)
    rules = ask.read("league", lambda league: RuleSet(league, {}, seasons).changed(was.settings))
    ask.check()
    _take_in_hand(rules)


@try_rules.action
def compare_the_chart(ask: Ask) -> str:
    rules, _ = _in_hand()
    variants = {method: {"rules.shootout": method} for method in ("base", "chart")}
    command = comparing(variants, league=rules.league, seasons=rules.seasons, out=folder.new_result("shootout chart"))
    return folder.play("comparison", "The shootout chart", command)


@on_any_page
def play_the_effect(ask: Ask) -> None:
    _take_in_hand(read_set(IN_HAND))


@on_any_page
def start_again(ask: Ask) -> None:
    _take_in_hand(_in_hand()[0].as_written, keep_old=True)


@on_any_page
def take_in_hand(ask: Ask) -> str:
    _take_in_hand(replace(read_set(ask["set"]), seasons=_in_hand()[0].seasons), keep_old=True)
    return try_rules.at()


@on_any_page
def save(ask: Ask) -> str:
    name = ask.read("name", workspace.a_name)
    ask.check()
    path = Path(f"{name}.toml")
    if str(path).casefold() == str(IN_HAND) or (path.exists() and Found(path, "rules") not in rule_sets.saved_sets()):
        ask.faults["name"] = "Another file has that name. Choose another."
    ask.check()
    workspace.write(path, read_set(ask["set"]).config())
    return saved.at(saved=path)


@on_any_page
def print_kit(ask: Ask) -> str:
    rules = read_set(ask["set"], ask["league"])
    teams = ask.every("team") or [rules.setup.league.teams[0].team]
    name = " ".join([Path(rules.league).name, *teams[:3], Path(ask["set"]).stem])
    out = folder.DOWNLOADS / f"{workspace.as_a_name(name)}.html"
    printing = Command("print-cards", rules.league, out=out, teams=teams * (teams != [""]), settings=rules.settings)
    return folder.write(out, "Ready to print", printing)


def _chart_asked_for(ask: Ask) -> str:
    return ask["chart"] if ask["chart"] in CHARTS.cells else SHOOTOUT_CHARTS[0]


@area.page("/rules/charts", "Charts")
def edit_charts(ask: Ask) -> dict[str, Any]:
    table = _chart_asked_for(ask)
    shown = _with_effect(charts.titles()[table])
    rules = shown["rules"]
    needs = rules.reading([f"charts.{table}"]).settings.items()
    return shown | {
        "table": table,
        "tables": charts.titles(),
        "chart": charts.laid_out(table, rules.setup.charts, rules.as_written.setup.charts),
        "odds": as_html(odds_of_a_chart(table, rules.setup)),
        "needs": {name: value for name, value in needs if rules.settings.get(name) != value},
    }


@edit_charts.action
def change_chart(ask: Ask) -> None:
    was, table = _in_hand()[0], _chart_asked_for(ask)
    entries = charts.as_typed(table, was.setup.charts, ask)
    ask.check()
    if (rules := was.changed(entries, (f"charts.{table}.",))) != was:
        _take_in_hand(rules)


@edit_charts.action
def use_chart(ask: Ask) -> None:
    _take_in_hand(_in_hand()[0].reading([f"charts.{_chart_asked_for(ask)}"]))


@edit_charts.action
def put_chart_back(ask: Ask) -> None:
    _take_in_hand(_in_hand()[0].changed({}, (f"charts.{_chart_asked_for(ask)}.",)), keep_old=True)


def _turnable(rules: RuleSet) -> dict[str, list[Dial]]:
    topics = {topic: [dial for dial in own if dial.allowed] for topic, own in rule_sets.dials(rules).items()}
    numbers = [number for file in rules.setup.house for number in rule_sets.numbers_of(file)]
    return {"Rule files": numbers} | topics if numbers else topics


@area.page("/rules/ask", "Ask for a result")
def ask_for_a_result(ask: Ask) -> dict[str, Any]:
    rules, _ = _in_hand()
    metrics = [metric for metric in metrics_for([rules.setup]).values() if metric.headline and metric.group in GROUPS]
    figures = {title: {it.name: it.label for it in metrics if it.group == group} for group, title in GROUPS.items()}
    free = {"Charts": {f"charts.{table}": title for table, title in charts.titles().items()}}
    del free["Charts"]["charts.shifts"]  # its cells have no range
    free |= {topic: {dial.name: dial.title for dial in own} for topic, own in _turnable(rules).items()}
    figures = {title: own for title, own in figures.items() if own}
    return {"title": "Ask for a result", "rules": rules, "figures": figures, "free": free}


@ask_for_a_result.action
def tune(ask: Ask) -> str:
    rules, targets = read_set(IN_HAND), {}
    metrics = metrics_for([rules.setup])
    for row in ("", "2"):
        if (metric := metrics.get(ask[f"figure{row}"])) or not row:
            targets[ask[f"figure{row}"]] = ask.read(f"wanted{row}", partial(_wanted, metric))
    if not (free := ask.every("free")):
        ask.faults["free"] = "Tick at least one thing that may change."
    ask.check()
    label = metrics[ask["figure"]].label
    out = folder.new_result(f"{label} {ask['wanted']}")
    tuning = Command("tune", **rules.reading(free).options, targets=targets, free=free, seasons=rules.seasons, out=out)
    return folder.play("tuning", f"{label}: {ask['wanted']}", tuning)


def _wanted(metric: Any, typed: str) -> str:
    wanted = re.sub(r"\s*(to|[-–])\s*", "..", typed.replace(",", "."))
    for spelling in (wanted, f"{wanted}%") if metric else ():  # of a share, 35 can only mean 35%
        try:
            read_targets({metric.name: spelling}, {metric.name: metric})
        except InputError:
            continue
        return spelling
    raise Unfit("is not a figure such as 35% or 6.1, or a range such as 5.9 to 6.1")


@area.page("/rules/sweep", "Sweep")
def sweep_a_dial(ask: Ask) -> dict[str, Any]:
    rules, _ = _in_hand()
    dials = {topic: {dial.name: dial.title for dial in own} for topic, own in _turnable(rules).items()}
    return {"title": "Sweep a dial", "rules": rules, "dials": dials}


@sweep_a_dial.action
def sweep(ask: Ask) -> str:
    rules = read_set(IN_HAND)
    dial = next((dial for own in _turnable(rules).values() for dial in own if dial.name == ask["dial"]), None)
    if dial is None:
        raise InputError("These rules have no such dial.")
    tried = ask.read("values", partial(_values_to_try, dial, flat(rules.setup.settings.model_dump())[dial.name] or 0))
    seasons = ask.read("seasons", a_number_of_seasons)
    ask.check()
    options: dict[str, Any] = {"vary": {dial.name: tried}, "seasons": seasons, "out": folder.new_result(dial.title)}
    return folder.play("sweep", dial.title, Command("sweep", **rules.reading([dial.name]).options, **options))


def _values_to_try(dial: Dial, now: Any, typed: str) -> str:
    if dial.kind != "number":
        return ",".join(str(value).lower() for value in dial.allowed)
    if not typed:
        reach = max(abs(now), POINTS_OF_A_SWEEP - 1)
        low, high = max(dial.allowed[0], now - reach), min(dial.allowed[-1], now + reach)
        return f"{low}..{high}:{math.ceil((high - low) / (POINTS_OF_A_SWEEP - 1)) or 1}"
    tried = re.sub(r"[\s,]+", ",", re.sub(r"\s*to\s*", "..", typed))
    if not all(type(value) is int and value in dial.allowed for value in read_values(dial.title, tried, "", 100)):
        raise Unfit(f"is not some whole numbers from {dial.allowed[0]} to {dial.allowed[-1]}, such as 0, 4, 8")
    return tried


def _described(found: Found) -> tuple[Found, list[str], str]:
    try:
        return found, read_set(found.path).in_words(), ""
    except InputError as error:
        return found, [], error.text


@area.page("/rules/saved", "Saved")
def saved(ask: Ask) -> dict[str, Any]:
    configs = rule_sets.saved_sets()  # each may have another league to read
    as_they_are = tuple((found, workspace.changed(found.path)) for found in configs + workspace.found("league"))
    studies = [row for row in folder.listed(*STUDIES) if row["found"].path != EFFECT]
    lists = {"studies": studies, "ready": workspace.found("variants"), "choices": set_choices()}
    shown = {"title": "Saved rules", "rules": _in_hand()[0], "leagues": workspace.leagues(), **lists}
    # Last, or each look at the folder above would wait its turn behind the reading.
    return shown | {"sets": work.reading(as_they_are, "Reading them", lambda: list(map(_described, configs)))}


@saved.action
def compare(ask: Ask) -> str:
    seasons = ask.read("seasons", a_number_of_seasons)
    variants: dict[str, Any] = {}
    with ask.blaming("compared"):
        for config in ask.every("compared"):
            name = workspace.as_a_name(Path(config).stem or "base")
            variants[f"{name}-{len(variants) + 1}" if name in variants else name] = read_set(
                config, ask["league"]
            ).settings
        if len(variants) < 2:
            raise InputError("Tick at least two.")
    ask.check()
    out = folder.new_result(" against ".join(reversed(variants)))
    command = comparing(variants, league=ask["league"], seasons=seasons, out=out)
    return folder.play("comparison", Found(out, "").title, command)


@saved.action
def compare_ready(ask: Ask) -> str:
    config = workspace.inside(ask["config"])
    return folder.play("comparison", config.stem, Command("compare", config, out=folder.new_result(config.stem)))


@area.page("/rules/result")
def result(ask: Ask) -> dict[str, Any]:
    path = workspace.inside(ask["folder"])
    played = works.get(path.as_posix())

    def view(found: Found) -> Any:
        is_whole = found.manifest.get("complete", True)
        if found.kind == "comparison":
            compared = Comparison(path)
            return compared.view() if compared.seasons else [], {"runs": list(compared.runs)}
        if found.kind == "sweep":
            return Sweep(path).view() if is_whole else [], {}
        if played and played.state == "done":
            return played.result.view(), {"tuned": path / CONFIG}
        return [], {"tuned": path / CONFIG, "page": path / "report.html"} if is_whole else {}

    title = played.title if played else Found(path, "").title
    return {"title": title, "path": path, "work": folder.stored(path, STUDIES, "whole", view)}
