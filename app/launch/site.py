"""Checks of the server as a participant's browser meets it."""

import re
from collections.abc import Iterator
from ipaddress import ip_address

import httpx

from wordlikeness.launch.findings import Finding
from wordlikeness.launch.greeting import ROOT_HEADER
from wordlikeness.models.errors import UserError

_PAGE = re.compile(r"/(?:s|admin/studies)/([A-Za-z0-9][\w-]*)(?:/.*)?$|/admin(?:/.*)?$")
_GET_HTTPS = "Start the server with `wordlikeness serve --domain lab.example.org`"


def split_address(typed: str) -> tuple[str, str | None]:
    """The server's own address, and the study's short name if it is a study's link or page."""
    typed = typed.strip()
    try:
        url = httpx.URL(typed if "://" in typed else f"https://{typed}")
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise UserError(f"“{typed}” is not an address such as https://lab.example.org/s/words.")
    page = _PAGE.search(url.path)
    prefix = url.path[: page.start()] if page else url.path.rstrip("/")
    return f"{url.scheme}://{url.netloc.decode()}{prefix}", page[1] if page else None


def greet_server(client: httpx.Client) -> httpx.Response | Finding:
    """The server's answer to /healthz, or why there is none."""
    try:
        response = client.get("healthz")
    except httpx.HTTPError as error:
        if "SSL" in str(error):
            return Finding(
                "HTTPS",
                "failed",
                f"Browsers will refuse {client.base_url} ({error}). Check that the certificate is "
                "for this name and has not expired. With --domain, the name must point to this "
                "machine, and ports 80 and 443 must be open.",
            )
        return Finding(
            "Reachable",
            "failed",
            f"{client.base_url} does not answer ({error}). Check that the server is running, that "
            "the name points to it, and that the firewall lets its port through.",
        )
    if response.status_code == 200 and ROOT_HEADER in response.headers:
        return response
    if response.is_redirect:
        advice = f"It leads to {response.headers.get('Location')}: use that address if it is yours."
    elif response.is_server_error:
        advice = "Check that Wordlikeness and its database are running behind the proxy."
    else:
        advice = "Check the address and its prefix, and that the proxy asks for no password."
    answered = f"{client.base_url} answers {response.status_code}, and not as Wordlikeness does."
    return Finding("Reachable", "failed", f"{answered} {advice}")


def check_site(client: httpx.Client, greeting: httpx.Response) -> Iterator[Finding]:
    yield _check_reach(client.base_url, greeting)
    yield _check_https(client.base_url)
    yield _check_links(client, greeting)


def check_study_link(client: httpx.Client, slug: str) -> Finding:
    response = client.get(f"s/{slug}")
    # Without a recruiter's ID, a study that needs one answers 400 with a page of its own.
    if response.status_code in (200, 400) and "survey.css" in response.text:
        return Finding("Study's link", "passed", f"{response.url} opens.")
    advice = "Check the short name, and that the proxy passes every path on."
    return Finding(
        "Study's link", "failed", f"{response.url} answers {response.status_code}. {advice}"
    )


def _check_reach(url: httpx.URL, greeting: httpx.Response) -> Finding:
    if is_loopback(url):
        advice = f"{_GET_HTTPS}, or with --local-network for a lab."
        return Finding("Reachable", "note", f"{url} works on this computer only. {advice}")
    advice = "Open it once on a phone too, on the kind of network that participants will use."
    if "http_version" not in greeting.extensions:  # it was answered inside this process
        how = "Set WORDLIKENESS_URL to have the server try that address itself."
        return Finding("Reachable", "note", f"Your browser reaches {url}. {how} {advice}")
    return Finding("Reachable", "passed", f"{url} answers. {advice}")


def _check_https(url: httpx.URL) -> Finding:
    if url.scheme == "https":
        return Finding("HTTPS", "passed", "The connection is encrypted.")
    if _is_local_network(url.host):
        advice = "That will do for a lab. Give the network a password, and keep strangers off it."
        return Finding("HTTPS", "note", f"This is plain HTTP on a local network. {advice}")
    advice = f"{_GET_HTTPS}, or put it behind a proxy that has a certificate."
    return Finding("HTTPS", "failed", f"Answers and passwords would travel unencrypted. {advice}")


def _check_links(client: httpx.Client, greeting: httpx.Response) -> Finding:
    root = greeting.headers[ROOT_HEADER]
    if root != str(client.base_url).rstrip("/") + "/":
        return Finding(
            "Links",
            "failed",
            f"The server begins its links with {root}, not {client.base_url}. Have the proxy send "
            "X-Forwarded-Proto, X-Forwarded-Host and X-Forwarded-Prefix, and set "
            "WORDLIKENESS_PROXIES=1.",
        )
    script = client.get("static/survey/saver.js")
    if script.status_code != 200 or "javascript" not in script.headers.get("Content-Type", ""):
        advice = "Have the proxy pass /static/ on to Wordlikeness."
        return Finding("Links", "failed", f"{script.url} does not load as a script. {advice}")
    return Finding("Links", "passed", f"They begin with {root}.")


def is_loopback(url: httpx.URL | str) -> bool:
    """Whether the address works on the server's own computer only."""
    host = httpx.URL(url).host
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def _is_local_network(host: str) -> bool:
    try:
        return ip_address(host).is_private and not ip_address(host).is_loopback
    except ValueError:
        return host.endswith(".local")
