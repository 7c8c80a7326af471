"""Calling an outside service. Nothing that serves a participant imports this."""

import logging
from functools import cache
from urllib.parse import urlsplit

import httpx

TIMEOUT_SECONDS = 20.0

# httpx logs each request's URL, and SONA's holds the credit token.
logging.getLogger("httpx").setLevel(logging.WARNING)

# Reading the trusted certificates takes longer than many a call, so it is done once.
_load_authorities = cache(httpx.create_ssl_context)


def open_client(address: str) -> httpx.Client:
    """It follows no redirect, so a token goes only where it was meant to."""
    is_remote = not is_on_this_machine(address)
    return httpx.Client(
        timeout=TIMEOUT_SECONDS,
        follow_redirects=False,
        trust_env=is_remote,
        verify=_load_authorities(trust_env=is_remote),
    )


def is_on_this_machine(address: str) -> bool:
    return urlsplit(address).hostname in ("127.0.0.1", "localhost", "::1")


def can_carry_token(address: str) -> bool:
    """Whether a token sent there is safe from eavesdroppers."""
    scheme = urlsplit(address).scheme
    return scheme == "https" or (scheme == "http" and is_on_this_machine(address))


def quote_service(message: str, token: str) -> str:
    """A service's own words, fit to store and show: one short line, without the token."""
    return " ".join(message.replace(token, "[token]").replace("\0", "").split())[:400]
