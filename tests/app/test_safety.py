"""Each line of the app's safety, by plain requests to an app of our own."""

import json
import re
import shutil
import socket

import psutil
import pytest

import sim
from sim.app.guard import Guard
from sim.app.server import AREAS
from sim.files.text import MAX_FILE_BYTES
from tests.app.running import SEASONS
from tests.places import SAMPLE

PAGES = [page.path for area in AREAS for page in area.pages]
SECRET = "kept-from-the-app"


def everything_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if not path.name.startswith(".hockeysim-app")}


@pytest.fixture(scope="module")
def outside(app):
    """A folder beside the app's, with a league, a run, a config and a page, and links to them from inside."""
    folder = app.folder.parent / "outside"
    shutil.copytree(SAMPLE, folder / "league")
    (folder / "league/league.toml").write_text(f'name = "{SECRET}"\nseason_games = 84')
    (folder / "rules.toml").write_text(f'"{SECRET}" = 1')
    (folder / "page.html").write_text(SECRET)
    sim.run(league=folder / "league", seasons=1, out=folder / "run", quiet=True)
    (app.folder / "link").symlink_to(folder)
    (app.folder / "page.html").symlink_to(folder / "page.html")
    before = everything_in(folder)
    yield folder
    assert everything_in(folder) == before


def test_it_listens_on_loopback_only(app):
    listening = [it.laddr for it in psutil.Process(app.process.pid).net_connections() if it.status == "LISTEN"]
    assert listening == [("127.0.0.1", app.port)]


def test_the_token_is_exchanged_for_a_cookie(app):
    token = app.address.partition("token=")[2]
    welcome = app.send("GET", f"/?token={token}", Cookie=None)
    assert (welcome.status, welcome.headers["Location"], len(token) >= 32) == (303, "/", True)
    assert {"httponly", "samesite=strict"} <= set(welcome.headers["Set-Cookie"].lower().split("; "))
    assert token not in welcome.headers["Set-Cookie"]


def test_the_address_that_a_browser_is_started_with_works_once():
    guard = Guard(None, 8000)
    ticket, token = (guard.address(once).partition("token=")[2] for once in (True, False))
    assert [guard._takes(it) for it in (ticket, ticket, token, token, "")] == [True, False, True, True, False]


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_without_the_cookie_everything_is_refused(app, method):
    for path in (*PAGES, "/app.css", "/nothing", "/?token=", "/?token=%C3%A9"):
        for cookie in (None, app.cookie[:-1], app.cookie.partition("=")[0] + "="):
            refused = app.send(method, path, Cookie=cookie)
            assert (refused.status, refused.headers["Set-Cookie"]) == (403, None), path


def test_a_foreign_host_is_refused_even_with_the_token(app):
    for host in ("hockey.example", f"hockey.example:{app.port}", f"127.0.0.1:{app.port + 1}"):
        assert app.send("GET", "/", Host=host).status == 403
        assert app.send("GET", app.address.removeprefix(app.origin), Host=host).status == 403
    assert app.send("GET", "/", Host=f"localhost:{app.port}").status == 200


def test_another_site_can_change_nothing(app):
    foreign = [{"Origin": it} for it in ("http://hockey.example", "null", f"http://127.0.0.1:{app.port + 1}")]
    for headers in (*foreign, {"Origin": None, "Sec_Fetch_Site": "same-site"}):
        assert app.post("/", "save", headers, name="Theirs").status == 403
    assert not (app.folder / "Theirs.toml").exists()
    assert app.post("/", "save", name="Theirs").status == 303 and (app.folder / "Theirs.toml").exists()


def test_a_get_changes_nothing(app):
    sim.run(league=SAMPLE, seasons=1, out=app.folder / "results/sample", quiet=True)
    sim.season.start(app.folder / "winter", league=SAMPLE)
    before = everything_in(app.folder)
    asked = {
        "team": "ASH",
        "game": 1,
        "card": 0,
        "part": "Games",
        "path": "sample",
        "form": "delete",
        "doomed": "sample",
    }
    folders = {"league": "winter", "cards": "sample"}
    for path in PAGES:
        answer = app.finished(path, folder=folders.get(path.split("/")[1], "results/sample"), **asked)
        assert answer.status == 200 or path in ("/file", "/rules/result", "/cards/statistics") or "play" in path, path
    assert everything_in(app.folder) == before


def test_no_address_or_form_leads_out_of_the_folder(app, outside):
    for way in ("../outside", str(outside), "link", "sample/../../outside", "..\\outside", "C:/outside", "~", "a\0b"):
        for path in PAGES if way in ("../outside", "link") else ("/seasons/run", "/cards/league", "/file"):
            place = "league" if path.startswith("/cards") else "run"
            names = {"folder": f"{way}/{place}", "path": f"{way}/page.html", "set": f"{way}/rules.toml"}
            answer = app.get(path, **names, first=f"{way}/league:ASH", second="sample:ASH")
            assert answer.status in (200, 404) and SECRET not in answer.text and "data-poll" not in answer.text
        forms = {
            "delete": {"doomed": f"{way}/page.html"},
            "save": {"name": f"{way}/new"},
            "take_in_hand": {"set": f"{way}/rules.toml"},
            "choose_league": {"league": f"{way}/league", "seasons": 2},
            "go_on": {"unfinished": f"{way}/run"},
            "download": {"folder": f"{way}/run", "as": "xlsx"},
        }
        for form, fields in forms.items():
            answer = app.post("/" if form == "choose_league" else "/made?path=sample", form, **fields)
            assert answer.status == 422 and SECRET not in answer.text, (way, form)
    assert app.get("/file", path="page.html").status == 404


@pytest.mark.parametrize(
    "line", ['league = "../outside/league"', 'rules.charts = "link/rules.toml"', 'rules.house = ["../outside/rule.py"]']
)
def test_nor_does_a_config(app, outside, line):
    (app.folder / "sly.toml").write_text(line)
    answer = app.post("/seasons", "play", set="sly.toml", seasons=1, seed=1)
    assert answer.status == 422 and SECRET not in answer.text
    assert re.search("outside the app's folder|not a place in your folder", answer.words)


def test_nor_does_a_link_deep_in_a_folder(app, outside):
    shutil.copytree(outside / "run", app.folder / "copied")
    shutil.rmtree(app.folder / "copied/standings")
    (app.folder / "copied/standings").symlink_to(outside / "run/standings")
    assert "is a link" in app.finished("/seasons/run", folder="copied").words
    (app.folder / "downloads").symlink_to(outside)
    assert "is a link" in app.post("/", "print_kit", league="sample").words
    (app.folder / "downloads").unlink()


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(app):
    with socket.create_connection(("127.0.0.1", app.port), timeout=10) as connection:
        head = f"POST /cards HTTP/1.1\r\nHost: 127.0.0.1:{app.port}\r\nCookie: {app.cookie}\r\n"
        connection.sendall(f"{head}Content-Length: {2 * MAX_FILE_BYTES}\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    assert app.send("POST", "/cards", b"0\r\n\r\n", Transfer_Encoding="chunked").status == 411


def test_the_policy_lets_in_no_script_but_ours(app):
    for path in ("/", "/nothing"):
        policy = dict(part.split(" ", 1) for part in app.get(path).headers["Content-Security-Policy"].split("; "))
        assert (policy["default-src"], policy["script-src"], policy["frame-ancestors"]) == (
            "'none'",
            "'self'",
            "'none'",
        )
    (app.folder / "theirs.html").write_text("<script>alert(1)</script>")
    policy = app.get("/file", path="theirs.html").headers["Content-Security-Policy"]
    assert policy.startswith("sandbox ") and "script" not in policy


def test_a_rule_file_that_is_not_ours_runs_only_with_leave(app):
    (app.folder / "rules").mkdir()
    (app.folder / "rules/theirs.py").write_text('open("it-ran", "w").close()\nraise ValueError("far enough")\n')
    (app.folder / "with-theirs.toml").write_text('league = "sample"\nrules.house = ["rules/theirs.py"]')
    address = app.post("/seasons", "play", set="with-theirs.toml", seasons=1, seed=1).headers["Location"]
    asking = app.finished(address)
    assert "Read this rule before it runs" in asking.words and "far enough" in asking.words
    work = asking.form("give_leave")["work"]
    assert "Read this rule" in app.done(address, "try_again", work=work).words
    with (app.folder / "rules/theirs.py").open("a") as file:
        file.write("# changed since it was shown\n")
    assert "changed since it was shown" in app.done(address, "give_leave", work=work).words
    assert not (app.folder / "it-ran").exists()
    app.done(address, "give_leave", work=work)
    assert (app.folder / "it-ran").exists()


def test_nor_does_a_stopped_sweep_that_came_from_elsewhere_run_one(app):
    folder = app.folder / "their-sweep"
    sim.sweep(vary={"rules.injuries": [True]}, league=SAMPLE, seasons=1, out=folder, quiet=True)
    (folder / "sly.py").write_text('open("sly-ran", "w").close()\n')
    manifest = json.loads((folder / "sweep.json").read_text())
    manifest |= {"complete": False, "vary": {"rules.house": ["their-sweep/sly.py"]}}
    manifest["settings"]["league"] = "sample"
    (folder / "sweep.json").write_text(json.dumps(manifest))
    refused = app.done("/rules/result?folder=their-sweep", "go_on", unfinished="their-sweep")
    assert "sly.py" in refused.words and not (app.folder / "sly-ran").exists()


def test_what_is_deleted_or_replaced_can_be_put_back(app):
    def put_back(name):
        moment = re.search(rf"<div>{name}<small>([^<]+)", app.get("/folder").text)[1]
        app.done("/folder", "restore", moment=moment)

    cards = (app.folder / "sample/skaters.csv").read_bytes()
    app.done("/folder", "delete", doomed="sample")
    assert not (app.folder / "sample").exists() and app.get("/").status == 200
    put_back("sample")
    assert (app.folder / "sample/skaters.csv").read_bytes() == cards
    (app.folder / "Winter.toml").write_text(mine := "# my notes\nrules.injuries = false\n")
    app.done("/", "save", name="Winter")
    assert (app.folder / "Winter.toml").read_text() != mine
    put_back("Winter.toml")
    assert (app.folder / "Winter.toml").read_text() == mine
    assert len(list(app.folder.glob("deleted/*/Winter.toml"))) == 1


def test_a_form_that_is_sent_twice_acts_once(app):
    once = app.get("/seasons").form("play")["once"]
    sent = [app.post("/seasons", "play", once=once, league="sample", seasons=SEASONS, seed=7) for _ in range(2)]
    assert sent[0].headers["Location"] == sent[1].headers["Location"]
    app.finished(sent[0].headers["Location"] + "&part=Games")
    seeds = [sim.load(run).settings["seed"] for run in app.folder.glob("results/*")]
    assert seeds.count(7) == 1


def test_after_a_restart_the_old_cookie_is_dead_and_work_goes_on_and_a_compile_says_what_it_is(app, tmp_path):
    address, cookie = (
        app.post("/seasons", "play", league="sample", seasons=5000, seed=1).headers["Location"],
        app.cookie,
    )
    assert "Mean standings" in app.until(address, "So far").words
    app.stop()
    assert not list(app.folder.glob(".hockeysim-app-*"))
    app.start(NUMBA_CACHE_DIR=str(tmp_path))
    assert app.send("GET", "/", Cookie=cookie).status == 403
    stopped = app.get("/seasons").form("go_on")
    assert stopped["unfinished"] in address and app.post("/seasons", **stopped).status == 303
    app.until(address, "It is being compiled for this computer")
