"""A participant who talks to a real server over HTTP, as the survey's pages and script would."""

import http.client
import time
from urllib.parse import urlencode

from wordlikeness.participants.entry import new_link


class RemotePerson:
    def __init__(self, port, slug="words"):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self.slug, self.link = slug, new_link()
        self.path = f"/p/{self.link}"

    def request(self, path, fields=None, headers=()):
        """The status, or 0 if the connection failed. The body is left in `self.body`."""
        headers = {"Content-Type": "application/x-www-form-urlencoded", **dict(headers)}
        try:
            method = "GET" if fields is None else "POST"
            self.connection.request(method, path, fields and urlencode(fields), headers)
            self.response = self.connection.getresponse()
            self.body = self.response.read()
        except (OSError, http.client.HTTPException):
            self.connection.close()
            return 0
        return self.response.status

    def consent(self):
        return self.request(f"/s/{self.slug}", {"consent": "yes", "link": self.link})

    def start(self):
        return self.request(self.path, {"_step": "instructions"})

    def send(self, number, answer):
        fields = {f"trial-{number}": answer, f"milliseconds-{number}": 1500}
        return self.request(f"{self.path}/answers", fields, {"X-Requested-With": "fetch"})


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return outcome
