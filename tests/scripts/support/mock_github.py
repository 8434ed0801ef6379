"""As much of GitHub's API, git hosting and release downloads as the Action uses, on loopback."""

import base64
import json
import os
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "mock-token"
BOT = {"login": "github-actions[bot]", "type": "Bot"}


class MockGitHub:
    def __init__(self):
        self.comments = []
        self.pulls = {}
        self.files = {}
        self.repository = None  # A bare one, served at /o/r to those who have the token.
        self.requests = []
        self.read_only = False
        self.upsets = []  # (method, status, headers, takes effect): each answers one request.
        self.git_upsets = []  # A status, or "hang": each answers one request of git.
        self.private_mode = False  # An Enterprise Server that sends downloads to its login page.
        self.closed = threading.Event()
        mock = self

        class Handler(BaseHTTPRequestHandler):
            def answer(self):
                sent = self.rfile.read(int(self.headers.get("content-length", 0)))
                mock.requests.append((self.command, self.path))
                status, body, headers = mock.respond(self, sent)
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                if mock.closed.is_set():
                    return
                self.send_response(status)
                for name, value in {**headers, "content-length": len(body)}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

            do_GET = do_POST = do_PATCH = answer

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.closed.set()
        self.server.shutdown()
        self.server.server_close()

    def add_comment(self, body, user, pull=7):
        comment = {"id": 2**40 + len(self.comments), "body": body, "user": user, "pull": pull}
        self.comments.append(comment)
        return comment

    def own_comments(self, pull=7):
        return [each["body"] for each in self.comments_on(pull) if each["user"] == BOT]

    def comments_on(self, pull):
        return [comment for comment in self.comments if comment.get("pull", pull) == pull]

    def respond(self, request, sent):
        if request.path.startswith("/o/r/"):
            return self.serve_git(request, sent)
        if request.path == "/login":
            return 200, b"<!DOCTYPE html>\n<title>Sign in</title>\n", {}
        if not request.path.startswith("/api/"):
            if self.private_mode:
                return 302, b"", {"location": "/login"}
            found = request.path in self.files
            return (200, self.files[request.path], {}) if found else (404, b"", {})
        if request.headers["authorization"] != f"Bearer {TOKEN}":
            return 401, {"message": "Bad credentials"}, {}
        payload = json.loads(sent or "{}")
        if self.upsets and self.upsets[0][0] == request.command:
            _, status, headers, takes_effect = self.upsets.pop(0)
            if takes_effect:
                self.api(request, payload)
            return status, {"message": "upset"}, headers
        return self.api(request, payload)

    def serve_git(self, request, sent):
        secret = base64.b64encode(f"x-access-token:{TOKEN}".encode()).decode()
        headers = request.headers.get_all("authorization") or []
        if headers != [f"basic {secret}"]:
            return 400 if len(headers) > 1 else 401, b"", {}
        if self.git_upsets:
            upset = self.git_upsets.pop(0)
            if upset == "hang":
                self.closed.wait()
            return upset, b"", {}
        url = urlsplit(request.path)
        cgi = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.repository),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": request.headers.get("git-protocol", ""),
            "PATH_INFO": url.path.removeprefix("/o/r"),
            "QUERY_STRING": url.query,
            "REQUEST_METHOD": request.command,
            "REMOTE_USER": "job",
            "HTTP_CONTENT_ENCODING": request.headers.get("content-encoding", ""),
            "CONTENT_TYPE": request.headers.get("content-type", ""),
        }
        answer = subprocess.check_output(["git", "http-backend"], input=sent, env=cgi)
        head, _, body = answer.partition(b"\r\n\r\n")
        return 200, body, dict(line.split(": ", 1) for line in head.decode().splitlines())

    def api(self, request, payload):
        url = urlsplit(request.path)
        query = {key: values[0] for key, values in parse_qs(url.query).items()}
        route = re.sub(r"^/api/(repos/o/r|repositories/1)/", "", url.path)
        if url.path == "/api/user" or (self.read_only and request.command != "GET"):
            return 403, {"message": "Resource not accessible by integration"}, {}
        if len(payload.get("body", "").encode()) > 65536:
            return 422, {"message": "Body is too long"}, {}
        if thread := re.fullmatch(r"issues/(\d+)/comments", route):
            if request.command == "POST":
                return 201, self.add_comment(payload["body"], BOT, int(thread[1])), {}
            comments = self.comments_on(int(thread[1]))
            page, size = int(query.get("page", 1)), int(query.get("per_page", 30))
            link = f"<{self.url}/api/repositories/1/{route}?per_page={size}&page={page + 1}>"
            more = {"link": f'{link}; rel="next"'} if page * size < len(comments) else {}
            return 200, comments[(page - 1) * size : page * size], more
        for comment in self.comments:
            if route == f"issues/comments/{comment['id']}" and request.command == "PATCH":
                comment["body"] = payload["body"]
                return 200, comment, {}
        if route == "pulls":
            return 200, [p for p in self.pulls.values() if p["head"]["label"] == query["head"]], {}
        for number, pull in self.pulls.items():
            if route == f"pulls/{number}":
                return 200, pull, {}
        return 404, {"message": "Not Found"}, {}
