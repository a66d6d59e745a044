"""Stands in for a shop's API on port 9090. It serves the files in api/, and logs each request."""

import time
from functools import partial
from http.cookies import SimpleCookie
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

USERS = ("ada", "bob")
FRONT_PAGE = "http://127.0.0.1:8080/pages/"


class Shop(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path.startswith("/visit-as/"):
            return self.visit_as(self.path.removeprefix("/visit-as/"))
        if self.path == "/me.json":
            user = SimpleCookie(self.headers.get("Cookie", "")).get("user")
            if user is None or user.value not in USERS:
                return self.send_error(404)
            self.path = f"/users/{user.value}.json"
        if self.path == "/offers.json":
            time.sleep(1.5)
        return super().do_GET()

    def visit_as(self, name):
        """A browser sends a host's cookies to all its ports, so this one reaches Sluice too."""
        self.send_response(302)
        self.send_header("Set-Cookie", f"user={name if name in USERS else ''}; Path=/; HttpOnly")
        self.send_header("Location", FRONT_PAGE)
        self.end_headers()


ThreadingHTTPServer(("127.0.0.1", 9090), partial(Shop, directory=Path(__file__).parent / "api")).serve_forever()
