"""Fill in what the operator left out: the forge's address, and the repository of the current checkout."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from migrator.bot.forges import FORGES
from migrator.bot.settings import Fleet, parse_repo, parse_url
from migrator.errors import UsageError
from migrator.git.repository import Repository

_ADVICE = "name the repositories with --repo, --org or --config"
_REMOTE = re.compile(
    r"(?P<scheme>https?|ssh|git)://(?:[^/]*@)?(?P<host>[^/:@]+|\[[0-9a-f:]+\])(?P<port>:\d+)?/(?P<path>.+)"
    r"|(?:[^/@]+@)?(?P<scp_host>[^/:@]+):(?!//)(?P<scp_path>.+)"
)


def located(fleet: Fleet, environ: Mapping[str, str]) -> Fleet:
    forge = FORGES[str(fleet.forge)]
    in_ci = environ.get(forge.url_variable or "")
    url = fleet.url or (parse_url(in_ci) if in_ci else forge.default_url)
    if fleet.repos or fleet.org:
        if not url:
            raise UsageError("say where the forge is with --url")
        return replace(fleet, url=url)
    site, path = _origin()
    ours = urlsplit(forge.addresses(url or site)[0])
    if ours.hostname != urlsplit(site).hostname:
        # The token is for one forge. The same name on another is a different repository.
        raise UsageError(f"this checkout's origin is on {site}, not on {ours.geturl()}: give --url, or {_ADVICE}")
    name = parse_repo(path.removeprefix(ours.path.strip("/") + "/"))
    return replace(fleet, url=url or site, repos={name: fleet.policy})


def _origin() -> tuple[str, str]:
    """The site and the path. The remote's own text is never shown, since CI puts a token in it."""
    repository = Repository(os.getcwd())
    status, remote, _ = repository.attempt("config", "--get", "remote.origin.url")
    if status:
        repository.check()  # `git config` passes over a repository that it refuses without a word
        raise UsageError(f"this folder is no checkout with an origin: {_ADVICE}")
    if not (match := _REMOTE.fullmatch(remote.strip())):
        raise UsageError(f"this checkout's origin is not on a forge: {_ADVICE}")
    if match["scheme"] in ("http", "https"):
        site = f"{match['scheme']}://{match['host']}{match['port'] or ''}"
    else:
        site = f"https://{match['host'] or match['scp_host']}"
    return site, unquote(match["path"] or match["scp_path"]).strip("/").removesuffix(".git")
