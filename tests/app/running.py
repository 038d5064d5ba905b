"""The app in a process of its own, and plain requests to it."""

import html
import http.client
import os
import re
import shutil
import subprocess
import time
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode, urlsplit

import lxml.html

from tests.places import COMMAND, PROJECT, SAMPLE

SEASONS = 3


def with_sample_league(folder):
    shutil.copytree(SAMPLE, folder / "sample")
    (folder / "rules-in-hand.toml").write_text(f'league = "sample"\nseasons = {SEASONS}\n')
    return folder


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @cached_property
    def page(self):
        return lxml.html.fromstring(self.text)

    def form(self, action):
        """Its fields, as a browser would send them."""
        forms = self.page.xpath(f'//form[input[@name="form" and @value="{action}"]]')
        assert forms, self.words
        fields = defaultdict(list)
        for name, value in forms[0].form_values():
            fields[name].append(value)
        return {name: values if values[1:] else values[0] for name, values in fields.items()}

    @cached_property
    def words(self):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.text)).split())


class App:
    def __init__(self, folder):
        self.folder, self.port = folder, 0
        self.start()

    def start(self, **environment):
        command = [*COMMAND, "app", str(self.folder), "--no-browser", "--port", str(self.port)]
        environment = os.environ | {"PYTHONPATH": str(PROJECT)} | environment
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment)
        self.address = self.process.stdout.readline().split()[-1]
        self.port, self.origin, self.cookie = urlsplit(self.address).port, self.address.partition("/?")[0], ""
        self.cookie = self.get(self.address).headers["Set-Cookie"].partition(";")[0]

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=30)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def send(self, method, path, body=None, **headers):
        """A header of None is left out."""
        headers = {name.replace("_", "-"): it for name, it in ({"Cookie": self.cookie} | headers).items() if it}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, path.removeprefix(self.origin), body, headers)
        with connection.getresponse() as response:
            answer = Answer(response.status, response.headers, response.read().decode(errors="replace"))
        connection.close()
        return answer

    def get(self, path, /, **query):
        return self.send("GET", f"{path}?{urlencode(query, doseq=True)}" if query else path)

    def post(self, path, form, headers=(), **fields):
        headers = {"Origin": self.origin, "Content_Type": "application/x-www-form-urlencoded", **dict(headers)}
        return self.send("POST", path, urlencode({"form": form, **fields}, doseq=True), **headers)

    def send_form(self, path, action, **changes):
        """A page's own form, as `done` sends it."""
        return self.done(path, **self.finished(path).form(action) | changes)

    def until(self, path, words):
        """The page, once its work has come to say these."""
        while words not in (answer := self.get(path)).words:
            assert "data-poll" in answer.text
            time.sleep(0.3)
        return answer

    def finished(self, path, /, **query):
        """The page, once its work has ended."""
        for _ in range(1500):
            if not re.search(r'class="outcome"[^>]* data-poll', (answer := self.get(path, **query)).text):
                return answer
            time.sleep(0.3)
        raise TimeoutError(path)

    def done(self, path, form, **fields):
        """Sends a form, and gives the page that it leads to, once its work has ended."""
        answer = self.post(path, form, **fields)
        assert answer.status == 303, answer.words
        return self.finished(answer.headers["Location"].partition("#")[0])


def finished(tab):
    """Waits for the page's work to end, and gives what it shows."""
    outcome = tab.locator("#outcome.outcome:not([data-poll], :has([data-poll]))")
    outcome.wait_for()
    return outcome


def fits_a_phone(tab):
    tab.set_viewport_size({"width": 375, "height": 700})
    width = tab.evaluate("document.documentElement.scrollWidth")
    tab.set_viewport_size({"width": 1280, "height": 720})
    return width <= 375
