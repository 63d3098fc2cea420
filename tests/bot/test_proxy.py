"""API calls take the way that git takes."""

import base64
import os
import socket

import pytest

from migrator.bot.forges.proxy import proxy_for
from tests.bot.front import Front

PROXY = "http://proxy.example.org:3128"


@pytest.fixture(autouse=True)
def no_inherited_proxy(no_real_forge, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def proxy(world):
    front = Front(world.front.forge)
    yield front
    front.stop()


def kinds(front):
    return {"git" if request.is_git else "api" for request in front.log}


@pytest.mark.parametrize(
    ("variables", "is_proxied"),
    [
        ({"no_proxy": "fd85:ee78:d8a6:8607::1000/116"}, False),
        ({"http_proxy": "PROXY"}, True),
        ({"HTTP_PROXY": "PROXY"}, False),
        ({"ALL_PROXY": "PROXY"}, True),
        ({"http_proxy": "PROXY", "https_proxy": "nonsense://[", "no_proxy": "fd85::/116,[,a:b:c,10.0.0.0/99"}, True),
        ({"http_proxy": "PROXY", "NO_PROXY": "example.org , 127.0.0.0/8"}, False),
        ({"http_proxy": "PROXY", "NO_PROXY": "127.0.0.1", "no_proxy": "example.org"}, True),
        ({"http_proxy": "PROXY", "no_proxy": "*"}, False),
        ({"http_proxy": "PROXY", "no_proxy": "example.org,*"}, True),
        ({"http_proxy": "PROXY", "no_proxy": "127.0.0.1:PORT"}, True),
    ],
    ids=str,
)
def test_the_api_and_git_go_the_same_way(world, proxy, monkeypatch, variables, is_proxied):
    repo, port = world.repository(), world.front.url.rpartition(":")[2]
    for name, value in variables.items():
        monkeypatch.setenv(name, value.replace("PROXY", proxy.url).replace("PORT", port))
    assert repo.statuses("--tune", "--dry-run") == ["opened"]
    used, avoided = (proxy, world.front) if is_proxied else (world.front, proxy)
    assert (kinds(used), kinds(avoided)) == ({"api", "git"}, set())


@pytest.mark.parametrize(
    ("host", "no_proxy", "is_exempt"),
    [
        ("git.example.org", "example.org", True),
        ("git.example.org", "localhost .Example.ORG.", True),
        ("example.org.", ".example.org", True),
        ("notexample.org", "example.org", False),
        ("git.example.org", "*.example.org", False),
        ("git.example.org", "192.0.2.0/24,,.", False),
        ("192.0.2.7", "192.0.2.1/24", True),
        ("192.0.2.7", "2.7,192.0.2.8/30,::/0", False),
        ("[2001:db8::7]", "192.0.2.0/24,2001:db8::/116", True),
        ("[2001:db8::7]", "2001:db8::7", True),
        ("[2001:db8::7]", "2001:db8::1000/116", False),
    ],
)
def test_what_no_proxy_exempts(host, no_proxy, is_exempt):
    found = proxy_for(f"https://{host}:8443/api", {"HTTPS_PROXY": PROXY, "no_proxy": no_proxy})
    assert found == (None if is_exempt else PROXY)


def test_a_proxy_without_scheme_or_port_gets_those_that_git_assumes():
    found = proxy_for("https://example.org", {"https_proxy": "me:pw@proxy.example.org"})
    assert found == "http://me:pw@proxy.example.org:1080"


def test_the_proxy_gets_its_password(world, proxy, monkeypatch):
    monkeypatch.setenv("http_proxy", proxy.url.replace("://", "://me:hunter%402@"))
    world.run("--repo", "platform/absent", "--tune", code=3)
    assert proxy.log[0].headers["proxy-authorization"] == f"Basic {base64.b64encode(b'me:hunter@2').decode()}"


@pytest.mark.parametrize(
    ("address", "code"),
    [("http://me:hunter2@{}", 3), ("ftp://me:hunter2@{}", 2), ("http://me:hunter2/x@{}", 2), ("me:hunter2@[{}", 2)],
)
def test_a_proxy_that_does_not_work_keeps_its_password(world, monkeypatch, address, code):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", address.format("{}:{}".format(*deaf.getsockname())))
        result = world.run("--repo", "platform/clusters", "--tune", code=code)
    assert "hunter2" not in result.stdout + result.stderr


def test_the_certificate_file_is_read(world, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "absent.pem")
    assert "check SSL_CERT_FILE" in world.run("--repo", "platform/clusters", "--tune", code=2).stderr
