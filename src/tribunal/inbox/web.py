"""The inbox as a page, on loopback. Its address holds a secret, since the page can run checks and call seats."""

import logging
import os
import secrets
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

from flask import Blueprint, Flask, Response, abort, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.serving import make_server

from tribunal import disk, kit, limits, protocols, templating, text
from tribunal.errors import BadInput, TribunalError
from tribunal.inbox import board as boards
from tribunal.inbox import items
from tribunal.inbox.board import Board, Choice, Repeated
from tribunal.protocols.items import summary_of
from tribunal.runs.run import Run
from tribunal.runs.view import REPORT

_PORT = 7860
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}


def serve(where: Path | None, config: Path | None, port: int | None, say: Callable[[str], None]) -> None:
    board, secret = Board(where, config), secrets.token_urlsafe(24)
    board.sources()  # A folder that is not there is refused now, and not on the page.
    logging.getLogger("werkzeug").setLevel(logging.CRITICAL)  # Its lines would hold the secret.
    with _listening(port) as listener:
        port = listener.getsockname()[1]
        server = make_server("127.0.0.1", port, application(board, secret), threaded=True, fd=listener.fileno())
        say(f"http://127.0.0.1:{port}/{secret}/")
        server.serve_forever()


def _listening(port: int | None) -> socket.socket:
    """The same port each time if it can be had, since the browser keeps what was typed by port."""
    for each in [port] if port else [*range(_PORT, _PORT + 10), 0]:
        try:
            return socket.create_server(("127.0.0.1", each))
        except OSError as error:
            why = os.strerror(error.errno or 0).lower()
    raise BadInput(f"port {port} cannot be used ({why}). Give another --port, or none.")


def application(board: Board, secret: str) -> Flask:
    app, page = Flask(__name__, static_folder=None), Blueprint("page", __name__, url_prefix="/<given>")
    app.config["MAX_CONTENT_LENGTH"] = 8 * limits.TEXT_BYTES

    @page.url_value_preprocessor
    def require_secret(_: str | None, values: dict[str, Any] | None) -> None:
        if not secrets.compare_digest((values or {}).pop("given", "").encode(), secret.encode()):
            abort(404)

    @page.get("/")
    def whole() -> str:
        return templating.render("templates/inbox/page.html", **_shown(board))

    @page.get("/inbox.js")
    def script() -> Response:
        return Response(Path(kit.ROOT, "templates/inbox/inbox.js").read_bytes(), mimetype="text/javascript")

    @page.get("/now")
    def now() -> ResponseReturnValue:
        return _regions(board)

    @page.get("/report")
    def report() -> str:
        """Made afresh, since a committed page could hold anything."""
        if not (source := board.sources().get(request.args.get("run", ""))):
            raise BadInput("that run is gone.")
        view = protocols.view(Run.read(source.folder))
        return view.files()[REPORT] if view.run.journal.concluded else view.unfinished_page()

    @page.post("/act")
    def act() -> ResponseReturnValue:
        fields = (str(request.json.get(name, "")) for name in ("choice", "words", "delta", "stamp"))
        name, words, delta, stamp = fields
        choice = Choice(name, words, delta, stamp, bool(request.json.get("sure")))
        said = board.act(request.args.get("run", ""), request.args.get("item", ""), choice)
        return {"message": text.line(said), **_regions(board)}

    @page.post("/start")
    def start() -> ResponseReturnValue:
        question, paths, chats = (str(request.json.get(name, "")) for name in ("question", "paths", "chats"))
        named = [
            [each.strip() for each in typed.split(mark) if each.strip()]
            for typed, mark in ((paths, "\n"), (chats, ","))
        ]
        return {"go": f"?run={board.start(question, named[0], bool(request.json.get('approve')), named[1])}"}

    app.register_blueprint(page)
    app.register_error_handler(Exception, _plain_message)
    app.after_request(_with_headers)
    return app


def _shown(board: Board) -> dict[str, Any]:
    sources, run, id = board.sources(), request.args.get("run", ""), request.args.get("item", "")
    source = sources.get(run)
    item = next((each for each in source.items if each.id == id), None) if source else None
    return {
        "board": board,
        "sources": sources,
        "run": run,
        "source": source,
        "id": id,
        "item": item,
        "stamp": boards.stamp(item) if item else "",
        "is_new": "new" in request.args and board.where is None,
        "summary": summary_of(source.folder) if source else None,
        "NEEDS_TEXT": items.NEEDS_TEXT,
        "DELTA": items.DELTA,
    }


def _regions(board: Board) -> dict[str, Any]:
    """The parts of the page that can change. None of them holds typed text."""
    shown = _shown(board)
    names = ("list", "after", *(("body", "choices") if shown["item"] else ()))
    regions = {name: templating.render(f"templates/inbox/{name}.html", **shown) for name in names}
    return {"regions": regions, "stamp": shown["stamp"]}


def _plain_message(error: Exception) -> ResponseReturnValue:
    if isinstance(error, HTTPException):
        stale = 'This address is wrong, or from an earlier start. Open the one that "tribunal inbox --web" printed.'
        said, status = stale if error.code == 404 else f"{error.name}. Nothing was done.", error.code or 400
    elif isinstance(error, TribunalError | OSError):
        said, status = disk.fault(error) if isinstance(error, OSError) else str(error), 409
    else:
        logging.getLogger(__name__).exception("The inbox failed.")
        said, status = "This is a bug in Tribunal. The terminal has the details.", 500
    said = text.line(said[:1].upper() + said[1:])
    if request.method == "POST" or request.path.endswith("/now"):
        return {"error": said, "ask_again": isinstance(error, Repeated)}, status
    return Response(said, status, mimetype="text/plain")


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
