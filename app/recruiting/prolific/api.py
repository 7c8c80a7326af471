"""Calls to Prolific's API. Only what is safe to repeat is ever repeated."""

import math
import os
import re
import time
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple, Self

import httpx

from wordlikeness.models.errors import UserError
from wordlikeness.readers.prolific import spell_status
from wordlikeness.recruiting.outside import can_carry_token, open_client, quote_service

DEFAULT_ROOT = "https://api.prolific.com/api/v1"
RETRY_WAITS: tuple[float, ...] = (1, 2, 4, 8)  # seconds
PAGE_SIZE = 100


class Refused(UserError):
    """The call certainly had no effect."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class Unclear(UserError):
    """The call failed, but may have had its effect."""


class LiveSubmission(NamedTuple):
    """All that is taken from a submission. The rest of it holds demographics."""

    id: str
    prolific_study: str
    person: str
    status: str
    code: str


def find_api_root() -> str:
    root = (os.environ.get("WORDLIKENESS_PROLIFIC_API") or DEFAULT_ROOT).rstrip("/")
    if not can_carry_token(root):
        raise Refused("WORDLIKENESS_PROLIFIC_API must be an https:// address, or on this machine.")
    return root


class Prolific:
    """One account's API. Use it in a `with` block."""

    def __init__(self, token: str) -> None:
        if not re.fullmatch(r"[!-~]{8,500}", token):
            raise Refused("That is no API token. Copy it whole from Prolific.")
        self._token, self._root = token, find_api_root()
        self._client = open_client(self._root)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    def read(self, path: str, **query: Any) -> Any:
        return self.repeat("GET", path, params=query)

    def repeat(self, method: str, path: str, **options: Any) -> Any:
        """A call that does no harm if it arrives twice, tried again after passing trouble."""
        for wait in RETRY_WAITS:
            try:
                return self.send(method, path, **options)
            except Refused as error:
                if error.status != 429:
                    raise
            except Unclear:
                pass
            time.sleep(wait)
        return self.send(method, path, **options)

    def send(self, method: str, path: str, **options: Any) -> Any:
        """Make a call once, whatever comes of it."""
        headers = {"Authorization": f"Token {self._token}"}
        try:
            reply = self._client.request(method, self._root + path, headers=headers, **options)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            raise Refused("Prolific could not be reached. Try again in a moment.") from None
        except httpx.HTTPError:
            raise Unclear("Prolific did not answer in time.") from None
        status = reply.status_code
        if status == 401:
            raise Refused("Prolific does not accept the token. Paste a new one.", status)
        if reply.is_client_error and status != 408:
            reason = quote_service(_read_error(reply), self._token) or f"HTTP {status}"
            raise Refused(f"Prolific refused: {reason}", status)
        try:
            return reply.raise_for_status().json()
        except (httpx.HTTPStatusError, ValueError):
            raise Unclear(f"Prolific is having trouble (HTTP {status}).") from None

    def find_cost(self, reward: int, places: int) -> int:
        """With fees and VAT, rounded up to a cent."""
        asked = {"reward": reward, "total_available_places": places}
        cost: float = self.repeat("POST", "/study-cost-calculator/", json=asked)["total_cost"]
        return math.ceil(round(cost, 4))

    def list_submissions(self, prolific_study: str) -> Iterator[LiveSubmission]:
        """Pages are counted here, so that the token never follows a link."""
        query = {"study": prolific_study, "ordering": "started_at", "page_size": PAGE_SIZE}
        for page in count(1):
            try:
                reply = self.read("/submissions/", page=page, **query)
            except Refused as error:
                if error.status == 404 and page > 1:
                    return
                raise
            for each in reply["results"]:
                status, code = spell_status(each["status"]), each.get("study_code") or ""
                yield LiveSubmission(
                    each["id"], prolific_study, each["participant_id"], status, code
                )
            more = len(reply["results"]) == PAGE_SIZE
            if "_links" in reply:
                more = bool((reply["_links"].get("next") or {}).get("href"))
            if not more or not reply["results"]:
                return


def _read_error(reply: httpx.Response) -> str:
    try:
        body = reply.json()
    except ValueError:
        return ""
    error = body.get("error", body) if isinstance(body, dict) else body
    if isinstance(error, dict):
        error = error.get("detail") or error.get("message") or error.get("title") or ""
    return _flatten(error)


def _flatten(detail: Any) -> str:
    if isinstance(detail, dict):
        return "; ".join(f"{name}: {_flatten(value)}" for name, value in detail.items())
    if isinstance(detail, list):
        return " ".join(map(_flatten, detail))
    return str(detail)
