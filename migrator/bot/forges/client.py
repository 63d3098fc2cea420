"""JSON over HTTP with retries, rate limits and paging. No request leaves the API's origin."""

import email.utils
import os
import threading
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlencode, urljoin, urlsplit

import httpx

from migrator import __version__
from migrator.bot.credentials import Token, origin_of
from migrator.bot.forges.pacing import Pace
from migrator.bot.forges.proxy import proxy_for
from migrator.errors import MigratorError, UsageError

ATTEMPTS = 4
MOST_PAGES = 1000
TIMEOUT_SECONDS = 30.0
_MOST_REDIRECTS = 5
_HINTS = {
    401: "the token is not valid, or has expired",
    403: "the token may lack a scope, or its account the right to do this",
    423: "the repository is archived",
}


class ForgeError(MigratorError):
    def __init__(self, message: str, status: int | None = None, is_passing: bool = False) -> None:
        super().__init__(message)
        self.status = status
        self.is_passing = is_passing
        """A time-out or a server error: the request may have taken effect, and may work the next time."""


class Client:
    def __init__(self, api: str, token: Token, pace: Pace, headers: Mapping[str, str]) -> None:
        self.api, self._token, self._pace = api, token, pace
        self.requests: Counter[str] = Counter()
        self._counting = threading.Lock()
        usual = {"Accept": "application/json", "User-Agent": f"kubespray-migrator/{__version__}"}
        try:
            # Given a transport, httpx leaves the proxy variables alone.
            transport = httpx.HTTPTransport(proxy=proxy_for(api, os.environ))
        except (OSError, ValueError, ImportError, httpx.InvalidURL):  # its message could show a proxy's password
            raise UsageError("cannot set up HTTPS: check SSL_CERT_FILE, SSL_CERT_DIR and the proxy variables") from None
        self._http = httpx.Client(
            headers={**usual, **headers}, timeout=TIMEOUT_SECONDS, follow_redirects=False, transport=transport
        )

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, **query: str | int) -> Any:
        return self._json(self._request("GET", self._url(path, query)))

    def send(self, method: str, path: str, body: Any = None, is_repeatable: bool = True) -> Any:
        """A write. One that is not repeatable is sent again only when the forge has turned it away."""
        return self._json(self._request(method, self._url(path, {}), body, is_repeatable))

    def pages(self, path: str, **query: str | int) -> Iterator[Any]:
        url, seen, count = self._url(path, query), set[str](), 0
        while url not in seen:
            if len(seen) == MOST_PAGES:
                raise ForgeError(f"GET {path} has more than {MOST_PAGES} pages")
            seen.add(url)
            response = self._request("GET", url)
            if not isinstance(items := self._json(response), list):
                raise ForgeError(f"GET {path} did not answer with a list")
            yield from items
            count += len(items)
            # An empty page is no end: Gitea cuts the pages first, and then takes out what the token may not see.
            link = response.links.get("next", {}).get("url")
            if items and not response.links and count < _total(response):
                link = self._url(path, {**query, "page": len(seen) + 1})
            if not link:
                return
            url = urljoin(url, link)
            if origin_of(url) != origin_of(self.api):
                # A forge behind a proxy links to its public name. Only the position in the list is taken from that.
                url = f"{self.api}{path}?{urlsplit(url).query}"
        raise ForgeError(f"the pages of GET {path} lead in a circle")

    def back_off(self, attempt: int) -> None:
        self._pace.clock.sleep(2**attempt)

    def _url(self, path: str, query: Mapping[str, str | int]) -> str:
        return self.api + path + (f"?{urlencode(query)}" if query else "")

    def _request(self, method: str, url: str, body: Any = None, is_repeatable: bool = True) -> httpx.Response:
        attempt = 0
        while True:
            is_last = attempt == ATTEMPTS - 1
            try:
                response = self._follow(method, url, body)
            except httpx.RequestError as cause:
                reason = "timed out" if isinstance(cause, httpx.TimeoutException) else f"failed: {cause}"
                error = ForgeError(self._token.redact(f"{method} {url.partition('?')[0]} {reason}"), is_passing=True)
            else:
                if response.is_success:
                    if _is_spent(response) and (rest := self._until_reset(response)):
                        self._pace.pause(rest)  # GitHub may ban a client that goes on until it is refused
                    return response
                error = self._error(response)
                if (wait := self._rate_limit_wait(response, attempt)) is not None:
                    if is_last:
                        raise MigratorError(f"the forge's rate limit did not lift after {attempt} waits")
                    self._pace.pause(wait)
                    attempt += 1
                    continue
            if is_last or not (error.is_passing and is_repeatable):
                raise error
            self.back_off(attempt)
            attempt += 1

    def _follow(self, method: str, url: str, body: Any) -> httpx.Response:
        for _ in range(_MOST_REDIRECTS):
            with self._pace.turn(is_write=method != "GET"):
                with self._counting:
                    self.requests["reads" if method == "GET" else "writes"] += 1
                response = self._http.request(method, url, json=body, headers={"Authorization": self._token.for_api})
            if not response.has_redirect_location:
                return response
            url = urljoin(url, response.headers["location"])
            if (origin := origin_of(url)) != origin_of(self.api):
                place = "{}://{}:{}".format(*origin) if origin else "another address"
                raise ForgeError(
                    f"{self.api} redirects to {self._token.redact(place)}, where the token is not sent;"
                    " if the forge has moved, change --url"
                )
        raise ForgeError(f"{self.api} redirects in a circle")

    def _rate_limit_wait(self, response: httpx.Response, attempt: int) -> float | None:
        """In GitHub's documented order, which suits GitLab's headers too."""
        headers, now = response.headers, self._pace.clock.now()
        says_so = _is_spent(response) or "retry-after" in headers or "rate limit" in response.text.lower()
        if not (response.status_code == 429 or (response.status_code == 403 and says_so)):
            return None
        if (after := headers.get("retry-after", "")).isdecimal():
            return max(int(after), 1)
        if date := email.utils.parsedate_tz(after):
            return max(email.utils.mktime_tz(date) - now, 1)
        return self._until_reset(response) or 60.0 * (1 << attempt)

    def _until_reset(self, response: httpx.Response) -> float | None:
        """GitHub's header is about the hourly quota, so it counts only once that is spent."""
        hourly = response.headers.get("x-ratelimit-reset", "") if _is_spent(response) else ""
        reset = response.headers.get("ratelimit-reset", hourly)
        return max(int(reset) - self._pace.clock.now(), 0) + 1 if reset.isdecimal() else None

    def _error(self, response: httpx.Response) -> ForgeError:
        status, request = response.status_code, response.request
        try:
            said = "; ".join(dict.fromkeys(_messages(response.json())))
        except ValueError:
            said = ""
        said = self._token.redact(said or response.reason_phrase)[:400]
        hint = f" ({_HINTS[status]})" if status in _HINTS else ""
        message = f"{request.method} {self._token.redact(request.url.path)} answered {status}: {said}{hint}"
        is_locked = status == 409 and "resource lock" in said.lower()  # GitLab, while another request holds the row
        is_unseen = status == 422 and "could not resolve to a node" in said.lower()  # GitHub, just after creating it
        return ForgeError(message, status, is_passing=status >= 500 or status == 408 or is_locked or is_unseen)

    def _json(self, response: httpx.Response) -> Any:
        try:
            return response.json() if response.content else None
        except ValueError:
            raise ForgeError(f"{self.api} does not answer in JSON; check --forge and --url") from None


def _total(response: httpx.Response) -> int:
    """Some of Gitea's lists give only this, and no links."""
    total = response.headers.get("x-total-count", "")
    return int(total) if total.isdecimal() else 0


def _is_spent(response: httpx.Response) -> bool:
    return "0" in (response.headers.get("x-ratelimit-remaining"), response.headers.get("ratelimit-remaining"))


def _messages(answer: Any) -> Iterator[str]:
    """Each forge nests its explanation in its own way."""
    if isinstance(answer, list):
        for item in answer:
            yield from _messages(item)
    elif isinstance(answer, dict):
        known = [answer[key] for key in ("message", "error", "error_description", "errors") if answer.get(key)]
        yield from _messages(known or [f"{key}: {value}" for key, value in answer.items()])
    elif answer:
        yield str(answer)
