"""Keeps out everybody but the user's own browser, since the app can write files and run rule files."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sim.files.text import MAX_FILE_BYTES

LOOPBACK = "127.0.0.1"
LARGEST_REQUEST = MAX_FILE_BYTES + 100_000  # the readers' limit, and the rest of a form
HEADERS = {
    # A table's bars are placed by style attributes, which can load nothing.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "style-src-attr 'unsafe-inline'; img-src data:; connect-src 'self'; frame-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",  # so that Back shows things as they now are
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with none at all, a browser hides a form's Origin too
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app, self._port = app, port
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (LOOPBACK, "localhost")}
        self._cookie = f"hockeysim-{port}"  # browsers share cookies between ports
        self._token, self._ticket, self._key = (secrets.token_urlsafe(24) for _ in range(3))

    def address(self, once: bool = False) -> str:
        """Others on this computer can read a browser's command line, so what is put there works only `once`."""
        return f"http://{LOOPBACK}:{self._port}/?token={self._ticket if once else self._token}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        await (self._answer_itself(Request(scope)) or self._app)(scope, receive, with_headers)

    def _answer_itself(self, request: Request) -> Response | None:
        headers, only_reads = request.headers, request.method in ("GET", "HEAD")
        if headers.get("host") not in self._hosts:
            return PlainTextResponse("This app answers only at the address that it printed.", 403)
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if only_reads and self._takes(request.query_params.get("token", "")):
            # After a link on another site, a redirect would still count as that site's, and get no cookie.
            welcome = (
                PlainTextResponse("", headers={"Refresh": "0; url=/"}) if is_foreign else RedirectResponse("/", 303)
            )
            welcome.set_cookie(self._cookie, self._key, httponly=True, samesite="strict")
            return welcome
        if not _is_same(request.cookies.get(self._cookie, ""), self._key):
            return PlainTextResponse("Open the whole address that hockeysim printed when it was last started.", 403)
        # A cookie is also sent from a page on another port of this computer.
        if is_foreign or headers.get("origin", own := f"http://{headers['host']}") != own:
            return PlainTextResponse("Another site may not use this app.", 403)
        if "transfer-encoding" in headers:
            return PlainTextResponse("A request must say how long it is.", 411)
        if int(headers.get("content-length", 0)) > LARGEST_REQUEST:  # the server has checked that it is a number
            return PlainTextResponse(f"That is over the limit of {MAX_FILE_BYTES // 1_000_000} MB. Go back.", 413)
        return None

    def _takes(self, token: str) -> bool:
        if _is_same(token, self._ticket):
            self._ticket = secrets.token_urlsafe(24)
            return True
        return _is_same(token, self._token)


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
