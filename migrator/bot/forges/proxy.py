"""Which proxy leads to an address. The variables are read as git and its curl read them, so both take one way."""

from collections.abc import Mapping
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit

_VARIABLES = {
    "https": ("https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"),
    "http": ("http_proxy", "all_proxy", "ALL_PROXY"),
}
_CURLS_PORT = 1080


def proxy_for(url: str, environ: Mapping[str, str]) -> str | None:
    """Raises ValueError if that proxy's address is malformed."""
    target = urlsplit(url)
    proxy = _first_set(environ, *_VARIABLES[target.scheme])
    if not proxy or _is_exempt(target.hostname or "", _first_set(environ, "no_proxy", "NO_PROXY")):
        return None
    parts = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
    if parts.port is None and parts.scheme != "https":
        parts = parts._replace(netloc=f"{parts.netloc}:{_CURLS_PORT}")
    return parts.geturl()


def _first_set(environ: Mapping[str, str], *names: str) -> str:
    return next((environ[name] for name in names if name in environ), "")


def _is_exempt(host: str, no_proxy: str) -> bool:
    """A star counts only as the whole value, and an entry with a port matches nothing."""
    return no_proxy == "*" or any(_covers(entry, host) for entry in no_proxy.replace(",", " ").split())


def _covers(entry: str, host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return f".{host.rstrip('.')}".endswith(f".{entry.strip('.').lower()}")
    try:
        return address in ip_network(entry, strict=False)
    except ValueError:
        return False
