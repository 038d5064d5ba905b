"""Puts the areas together, and serves them on this computer alone."""

import gc
import os
import signal
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn
from starlette.applications import Starlette

from sim.app import cards, folder, league, pages, play, rules, seasons, work, workspace
from sim.app.commands import our_rules
from sim.app.guard import LOOPBACK, Guard
from sim.app.wording import TEMPLATES
from sim.display.terminal import say
from sim.files.rule_files import vouched_for
from sim.model.errors import InputError
from sim.model.house import house_files

AREAS = (rules.area, seasons.area, cards.area, league.area, play.area, folder.area)  # in the order of the menu


def serve(path: Path, port: int = 0, open_browser: bool = True) -> None:
    try:
        listening = socket.create_server((LOOPBACK, port))
    except OSError:
        raise InputError(f"port {port} is in use or is not allowed; leave it out, and a free one is chosen") from None
    with workspace.entered(path):
        _run(listening, open_browser)
        with suppress(KeyboardInterrupt):
            work.stop_all()
    os._exit(0)  # an ordinary exit would wait for the workers' jobs


def _run(listening: socket.socket, open_browser: bool) -> None:
    work.listen()
    vouched_for.update(house_files(our_rules()).values())
    app = Starlette(routes=pages.routes(AREAS), exception_handlers={404: pages.not_found, 500: pages.went_wrong})
    guard = Guard(app, listening.getsockname()[1])
    plain = uvicorn.Config(guard, log_level="error", lifespan="off", ws="none", http="h11", proxy_headers=False)
    plain.timeout_graceful_shutdown = 2
    workspace.league("builtin")  # now, so that no page has to wait for these
    for template in ("frame", "parts", "rules", "league", "play"):
        TEMPLATES.get_template(f"app/templates/{template}.html")
    gc.freeze()  # a command looks for garbage seldom and at length, which here would hold up a step or a page
    gc.set_threshold(10_000, 20, 100)
    sys.setswitchinterval(0.001)  # after each look at a file, a page waits this long behind any busy thread
    say(f"hockeysim is at {guard.address()}", f"Your files are in {Path.cwd()}", "Keep this open. Ctrl-C stops it.")
    print(end="", flush=True)
    if open_browser:  # a browser without a window of its own would not return
        threading.Thread(target=webbrowser.open, args=[guard.address(once=True)], daemon=True).start()
    for ending in {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}:  # the second is its window closing
        signal.signal(ending, signal.default_int_handler)
    with suppress(KeyboardInterrupt):  # uvicorn raises the signal again once it has closed
        uvicorn.Server(plain).run([listening])
