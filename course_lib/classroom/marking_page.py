"""The page on which written answers are marked, and the server on loopback that it talks to."""

import json
import mimetypes
import secrets
import threading
import webbrowser
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from course_lib._io import pages
from course_lib.classroom import markup, written
from course_lib.classroom.assignment import Assignment
from course_lib.classroom.roster import Roster, labels
from course_lib.exercises import Written

_MAX_REQUEST = 1_000_000
_POLICY = (
    "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)


class Server(ThreadingHTTPServer):
    def __init__(self, assignment: Assignment, sheet: Path, roster: Roster | None = None) -> None:
        self.assignment, self.sheet, self._labels = assignment, sheet, labels(roster)
        self.questions = [e for e in assignment.everything if isinstance(e, Written)]
        if not self.questions:
            raise ValueError("This assignment has no written exercises, so nothing needs marking.")
        if not any(question["answers"] for question in self.state()):
            raise ValueError(
                f"There are no written answers for {sheet}. Run stein grade first, with the same "
                "--out. If you have, nobody has written one."
            )
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host, self.token = f"127.0.0.1:{self.server_port}", secrets.token_urlsafe(24)
        self.address = f"http://{self.host}/{self.token}/"

    def state(self) -> list[dict[str, Any]]:
        """Each question, with what the sheet now says about each answer to it."""
        known = written.entries(self.sheet)
        rows = written.read(self.sheet, known)
        return [
            {
                "title": question.title,
                "question": markup.render(question.question),
                "model": markup.render(question.worked_solution),
                "possible": (possible := self.assignment.worth[question.name]),
                "rubric": [
                    {"points": share * possible / question.level, "html": markup.render(line)}
                    for line, share in question.rubric.items()
                ],
                "answers": [
                    self.summary(key, rows.get(key), entry)
                    for key, entry in known.items()
                    if entry.exercise == question.name
                ],
            }
            for question in self.questions
        ]

    def answer(self, key: str) -> dict[str, str]:
        entry = written.entries(self.sheet).get(key)
        if entry is None:
            raise ValueError("This answer is no longer among those graded. Reload the page.")
        photos = {name: f"photo/{file}" for name, file in entry.photos.items()}
        html = markup.render(entry.text or "*The latest file has no answer.*", photos)
        return {"html": html, "text": entry.text, "version": entry.version}

    def summary(self, key: str, row: written.Row | None, entry: written.Entry) -> dict[str, Any]:
        return {
            "key": key,
            "student": self._labels.get(entry.student, entry.student),
            "version": entry.version,
            "mark": row["mark"] if row else "",
            "comment": row["comment"] if row else "",
            "stale": written.hand_mark(row, entry).stale,
        }


class _Handler(BaseHTTPRequestHandler):
    server: Server

    def do_GET(self) -> None:
        self._respond()

    def do_POST(self) -> None:
        self._respond()

    def _respond(self) -> None:
        token, _, route = self.path.removeprefix("/").partition("/")
        own = f"http://{self.server.host}"
        if not (
            secrets.compare_digest(token.encode(), self.server.token.encode())
            and self.headers["Host"] == self.server.host
            and self.headers.get("Origin", own) == own
        ):
            self._json({"error": "Open the address that stein mark printed."}, HTTPStatus.FORBIDDEN)
            return
        try:
            self._route(route)
        except written.Conflict as conflict:
            self._json({"sheet": conflict.args[0]}, HTTPStatus.CONFLICT)
        except ValueError as error:
            self._json({"error": str(error)}, HTTPStatus.BAD_REQUEST)
        except ConnectionError:
            pass
        except OSError as error:
            said = f"{self.server.sheet}: {error.strerror}. If it is open in Excel, close it."
            self._json({"error": said}, HTTPStatus.INTERNAL_SERVER_ERROR)

    def _route(self, route: str) -> None:
        server, photos = self.server, self.server.sheet.with_name(written.PHOTOS)
        match self.command, *route.split("/"):
            case "GET", "":
                nonce, title = secrets.token_urlsafe(16), server.assignment.title
                page = pages.render("marking.html", nonce=nonce, title=title, sheet=server.sheet)
                policy = _POLICY.format(nonce=nonce)
                self._send(page.encode(errors="replace"), "text/html; charset=utf-8", policy=policy)
            case "GET", "state":
                self._json(server.state())
            case "GET", "answer", key:
                self._json(server.answer(key))
            case "GET", "photo", name if name in (path.name for path in photos.glob("*")):
                kind = mimetypes.guess_type(name)[0] or f"image/{name.rpartition('.')[2]}"
                self._send((photos / name).read_bytes(), kind)
            case "POST", "answer", key:
                self._json(server.summary(key, *written.save(server.sheet, key, *self._change())))
            case _:
                self._json({"error": "There is no such page."}, HTTPStatus.NOT_FOUND)

    def _change(self) -> tuple[str, written.Row, written.Row]:
        size = int(self.headers.get("Content-Length", 0))
        if not 0 < size <= _MAX_REQUEST:
            raise ValueError(f"A comment may have up to {written.MAX_COMMENT:,} characters.")
        match json.loads(self.rfile.read(size)):
            case {"version": str(version), "typed": dict(typed), "seen": dict(seen)} if all(
                isinstance(cell, str) and column in seen for column, cell in typed.items()
            ):
                return version, typed, seen
        raise ValueError("That is not a mark or a comment. Reload the page.")

    def _json(self, content: object, status: HTTPStatus = HTTPStatus.OK) -> None:
        self._send(json.dumps(content).encode(), "application/json", status)

    def _send(
        self,
        body: bytes,
        kind: str,
        status: HTTPStatus = HTTPStatus.OK,
        policy: str = "default-src 'none'; sandbox",
    ) -> None:
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Content-Security-Policy", policy)
        self.send_header("X-Content-Type-Options", "nosniff")
        self.send_header("Referrer-Policy", "same-origin")
        self.send_header("Cache-Control", "no-store")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        pass


def serve(
    assignment: Assignment, sheet: Path, roster: Roster | None = None, *, launch: bool
) -> None:
    """Serve the page until Ctrl+C is pressed."""
    with Server(assignment, sheet, roster) as server, suppress(KeyboardInterrupt):
        print(f"Mark at {server.address}\nPress Ctrl+C here when you have finished.", flush=True)
        if launch:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
        server.serve_forever()
