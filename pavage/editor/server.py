"""The server: who may talk to it, and how a request reaches an action of the session."""

from __future__ import annotations

import asyncio
import inspect
import secrets
import threading
import webbrowser
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, get_type_hints

import msgspec
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, Finish, RequestHandler

from pavage.editor.folder import MOST_BYTES, WouldReplace
from pavage.editor.session import ACTIONS, Session
from pavage.editor.workers import FAILURES
from pavage.errors import BadInput, under
from pavage.spec.files import PathLike
from pavage.spec.values import integer

_LOOPBACK = "127.0.0.1"
_STATIC = Path(__file__).with_name("static")
_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_MOST_REQUEST_BYTES = 4 * MOST_BYTES
_TIDY_SECONDS = 10
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class _Guarded(RequestHandler):
    """It answers only under its own names, so that no site can borrow it through its own DNS."""

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def refuse(self, status: int, why: str) -> Finish:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        return Finish(why)

    def prepare(self) -> None:
        host, origin = self.request.headers.get("Host"), self.request.headers.get("Origin")
        if host not in self.settings["hosts"] or origin not in (None, f"http://{host}"):
            raise self.refuse(403, "Pavage answers only its own page, on this machine.")

    def require_token(self, given: str) -> None:
        if not secrets.compare_digest(given.encode(), self.settings["token"].encode()):
            raise self.refuse(403, "Open the whole address that `pavage open` printed.")


class _File(_Guarded):
    """The page needs the token. Its scripts and styles are the same for everyone, and do not."""

    def get(self, name: str = "index.html") -> None:
        if name == "index.html":
            self.require_token(self.get_query_argument("token", ""))
        if not (path := self.settings["files"].get(name)):
            raise self.refuse(404, "There is no such file.")
        self.set_header("Content-Type", f"{_TYPES[path.suffix]}; charset=utf-8")
        self.write(path.read_bytes())


class _Nothing(_Guarded):
    def prepare(self) -> None:
        super().prepare()
        raise self.refuse(404, "There is no such page.")


@cache
def _request_type(action: str) -> type[msgspec.Struct]:
    """An action's parameters, as a message whose types and bounds are checked as it is read."""
    method = getattr(Session, action)
    types = get_type_hints(method, include_extras=True)
    _, *parameters = inspect.signature(method).parameters.values()
    fields: list[Any] = [
        (each.name, types[each.name], *(() if each.default is each.empty else (each.default,)))
        for each in parameters
    ]
    return msgspec.defstruct(action, fields, forbid_unknown_fields=True)


class _Action(_Guarded):
    def prepare(self) -> None:
        super().prepare()
        self.require_token(self.request.headers.get("X-Pavage-Token", ""))

    async def post(self, action: str) -> None:
        session: Session = self.settings["session"]
        try:
            request = msgspec.json.decode(self.request.body, type=_request_type(action))
            reply = await getattr(session, action)(**msgspec.structs.asdict(request))
        except (*FAILURES, msgspec.DecodeError, UnicodeError, OSError) as error:
            refusal = session.folder.for_page(BadInput(str(error)))
            reply = {"refusal": str(refusal), "wouldReplace": isinstance(refusal, WouldReplace)}
            self.set_status(400)
        self.set_header("Content-Type", "application/json")
        self.write(msgspec.json.encode(reply))


async def _serve(spec: PathLike | None, port: int, browser: bool) -> None:
    session, token = Session(Path.cwd(), spec), secrets.token_urlsafe(24)
    try:
        sockets = bind_sockets(port, _LOOPBACK)
    except OSError as error:
        raise BadInput(f"port {port} cannot be used: {error.strerror}; leave out --port") from None
    port = sockets[0].getsockname()[1]
    names = (_LOOPBACK, "localhost")
    application = Application(
        [("/", _File), ("/static/(.*)", _File), (f"/api/({'|'.join(ACTIONS)})", _Action)],
        default_handler_class=_Nothing,
        log_function=lambda handler: None,  # a log of addresses would hold the token
        session=session,
        token=token,
        hosts={*(f"{name}:{port}" for name in names), *(names if port == 80 else ())},
        files={path.name: path for path in _STATIC.iterdir() if path.suffix in _TYPES},
    )
    server = HTTPServer(application, max_body_size=_MOST_REQUEST_BYTES)
    server.add_sockets(sockets)
    print(address := f"http://{_LOOPBACK}:{port}/?token={token}")
    print("The editor is at this address. Press Ctrl-C to stop it.", flush=True)
    if browser:  # some browsers do not return until they are closed
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    try:
        while True:
            await asyncio.sleep(_TIDY_SECONDS)
            await session.stop_forsaken_jobs()
    finally:
        server.stop()
        await session.close()


def open_editor(spec: PathLike | None = None, *, port: int = 0, browser: bool = True) -> None:
    """Serves the editor for the current folder, prints its address, and returns at Ctrl-C.

    `spec` is a file, a bundled example or a puzz.link address. Port 0 is any free one.
    """
    with under("port"):
        port = integer(port, 0, 65_535)
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        raise BadInput("the editor cannot run inside a notebook; run `pavage open` in a terminal")
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(spec, port, browser))
