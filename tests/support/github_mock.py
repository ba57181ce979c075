"""GitHub's API for one pull request, on loopback. Its diff comes from the test's own repository."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

HOST, NAME, NUMBER = "github.localhost", "example/limiter", 7
PULLS = "/repos/{owner}/{repo}/pulls"
PULL = f"{PULLS}/{{pull_number}}"


class Refusal(Exception):
    def __init__(self, status, message, **headers):
        self.response = status, {"message": message}, {name.replace("_", "-"): value for name, value in headers.items()}


class GitHub:
    def __init__(self, lab, schema=None):
        self.lab, self.schema = lab, schema
        self.login, self.state, self.base, self.head = "reviewer", "open", "main", "topic"
        self.head_owner = "example"
        self.reviews, self.comments, self.requests, self.faults = [], [], [], []
        self.refusals = []
        """For the next requests that write."""
        self.not_before = 0
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()
        assert not self.faults

    @property
    def writes(self):
        return [(method, body) for method, path, body in self.requests if method != "GET" and path != "/graphql"]

    def sha(self, ref):
        return ref if len(ref) == 40 else self.lab.git("rev-parse", ref).stdout.strip()

    def add_review(self, login, body):
        id = len(self.reviews) + 1
        url = f"http://{HOST}/{NAME}/pull/{NUMBER}#pullrequestreview-{id}"
        self.reviews.append({"id": id, "user": {"login": login}, "body": body, "html_url": url})
        return self.reviews[-1]

    def add_comment(self, login, path, body, **place):
        self.comments.append(
            {"id": len(self.comments) + 1, "user": {"login": login}, "path": path, "body": body} | place
        )

    def answer(self, method, url, body, token):
        path, query = urlsplit(url).path, dict(parse_qsl(urlsplit(url).query))
        self.requests.append((method, path, body))
        if not token or "expired" in token:
            raise Refusal(401, "Bad credentials")
        if time.time() < self.not_before:
            self.faults.append("a request came before Retry-After had passed")
        if path == "/graphql":
            return 200, {"data": {"viewer": {"login": self.login}}}, {}
        if method != "GET" and self.refusals and (refusal := self.refusals.pop(0)):
            self.not_before = time.time() + int(refusal.response[2].get("Retry-After", 0))
            raise refusal
        route = path.replace(f"/repos/{NAME}/pulls/{NUMBER}", PULL).replace(f"/repos/{NAME}/pulls", PULLS)
        route = re.sub(r"/reviews/\d+$", "/reviews/{review_id}", route)
        routes = {
            ("GET", "/user"): self._user,
            ("GET", PULLS): lambda: [self._pull()] * (query["head"] == f"{self.head_owner}:{self.head}"),
            ("GET", PULL): self._pull,
            ("GET", f"{PULL}/files"): self._files,
            ("GET", f"{PULL}/comments"): lambda: self.comments,
            ("GET", f"{PULL}/reviews"): lambda: self.reviews,
            ("POST", f"{PULL}/reviews"): lambda: self._create(body),
            ("PUT", f"{PULL}/reviews/{{review_id}}"): lambda: self._update(int(path.rpartition("/")[2]), body),
        }
        if (method, route) not in routes:
            raise Refusal(404, "Not Found")
        if self.schema and (faults := self.schema.of_request(method, route, query, body)):
            self.faults += faults
            raise Refusal(422, f"Invalid request. {faults}")
        value, headers = routes[method, route](), {}
        if isinstance(value, list):
            size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
            if len(value) > size * page:
                headers["Link"] = f'<http://api.{HOST}{path}?per_page={size}&page={page + 1}>; rel="next"'
            value = value[size * (page - 1) : size * page]
        self.faults += self.schema.of_response(method, route, value) if self.schema else []
        return 200, value, headers

    def _user(self):
        if self.login.endswith("[bot]"):
            raise Refusal(403, "Resource not accessible by integration")
        return {"login": self.login}

    def _pull(self):
        repo = {"full_name": NAME, "clone_url": f"http://{HOST}/{NAME}.git"}
        return {
            "number": NUMBER,
            "state": self.state,
            "title": "Allow a burst",
            "body": "Support asked for it.",
            "base": {"ref": "main", "sha": self.sha(self.base), "repo": repo},
            "head": {"ref": "topic", "sha": self.sha(self.head)},
        }

    def _files(self):
        diff = self.lab.git("diff", f"{self.base}...{self.head}").stdout
        found = re.findall(r"(?ms)^\+\+\+ b/(.*?)\t?\n(@@.*?)(?=^diff --git |\Z)", diff)
        return [{"filename": name, "patch": patch.removesuffix("\n")} for name, patch in found]

    def _create(self, review):
        inline = review.get("comments", [])
        if not review["body"] or any(len(each["body"]) > 65_536 for each in (review, *inline)):
            raise Refusal(422, "Body is too long (maximum is 65536 characters)")
        if (review["event"], review["commit_id"]) != ("COMMENT", self.sha(self.head)):
            self.faults.append(f"not a comment on the head: {review}")
        patches = {file["filename"]: file["patch"] for file in self._files()}
        for comment in inline:
            first, last = comment.get("start_line", comment["line"]), comment["line"]
            hunks = _right_sides(patches.get(comment["path"], ""))
            if not any({first, last} <= lines for lines in hunks) or ("start_line" in comment and first >= last):
                raise Refusal(422, "Line could not be resolved")
        for comment in inline:
            self.add_comment(self.login, **comment)
        return self.add_review(self.login, review["body"])

    def _update(self, id, change):
        review = self.reviews[id - 1]
        if review["user"]["login"] != self.login or len(change["body"]) > 65_536:
            raise Refusal(422, "Unprocessable Entity")
        review["body"] = change["body"]
        return review


def _right_sides(patch):
    """Counted from the lines themselves, where the product reads the headers."""
    for hunk in re.split(r"(?m)^@@ ", patch)[1:]:
        header, *lines = hunk.split("\n")
        start = int(re.search(r"\+(\d+)", header)[1])
        yield set(range(start, start + sum(line[:1] in ("+", " ") for line in lines)))


def _handler(github):
    class Handler(BaseHTTPRequestHandler):
        def respond(self):
            body = json.loads(self.content() or "null")
            try:
                status, value, headers = github.answer(self.command, self.path, body, self.headers["Authorization"])
            except Refusal as refusal:
                status, value, headers = refusal.response
            data = json.dumps(value).encode()
            self.send_response(status)
            for name, each in {"Content-Type": "application/json", "Content-Length": len(data), **headers}.items():
                self.send_header(name, str(each))
            self.end_headers()
            self.wfile.write(data)

        def content(self):
            if self.headers["Transfer-Encoding"] != "chunked":
                return self.rfile.read(int(self.headers["Content-Length"] or 0))
            chunks = []
            while chunk := self.rfile.read(int(self.rfile.readline(), 16) + 2)[:-2]:
                chunks.append(chunk)
            return b"".join(chunks)

        do_GET = do_POST = do_PUT = respond

        def log_message(self, *_):
            pass

    return Handler
