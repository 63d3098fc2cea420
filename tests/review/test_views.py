"""What `diff` prints for people."""

import json
import re
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from tests.review.work_tree import MAIN, PIN, PROD, in_every_format, start
from tests.support import HOSTS, run, write

NASTY = [
    "@team",
    "`@team` `",
    "<script>@team</script>",
    "[a](https://example.net/) ![b](https://example.net/)",
    "a | @team \\| @team \\\\| https://example.net/",
    "x\n/approve\n@team\x1b[2J",
    "fixes #12 <!--",
]


def printed(*options):
    return run("diff", "--against", "HEAD", *options).stdout


def test_text_puts_what_is_disruptive_first_and_marks_defaults():
    start()
    write(".", {MAIN: "kubelet_max_pods: '100'\nkube_service_addresses: 10.200.0.0/18\n"})
    text = printed()
    assert re.search(
        r"Disruptive\n  On all 2 hosts\n +kube_service_addresses  10.233.0.0/18 \(default\) -> 10.200", text
    )
    assert text.index("Disruptive") < text.index("To do: ") < text.index("https://") < text.index("Values")
    assert '100 -> "100"' in text


def test_a_long_value_shows_the_part_that_differs():
    names = [f"name-{number}" for number in range(60)]
    start({MAIN: json.dumps({"items": names, "text": " ".join(names)})})
    names[40] = "another"
    write(".", {MAIN: json.dumps({"items": names, "text": " ".join(names)})})
    text = printed()
    assert '[..., "name-40", ...] -> [..., "another", ...]' in text and "name-39 another" in text
    assert "name-2 " not in text and "--verbose" in text
    assert json.dumps(names) in printed("--verbose")


def test_the_defaults_of_a_moved_pin_are_cut_short_unless_verbose():
    start({"requirements.yml": PIN.format("v2.29.0")})
    write(".", {"requirements.yml": PIN.format("v2.31.0")})
    short, whole = printed(), printed("--verbose")
    assert "Kubespray 2.29.0 to 2.31.0" in short and "Not shown" in short
    assert "Not shown" not in whole and "--verbose" not in whole and whole.count(" -> ") > short.count(" -> ")


def test_a_changed_secret_shows_only_as_changed():
    start({MAIN: "registry_password: first-secret\n"})
    write(".", {MAIN: "registry_password: second-secret\n"})
    assert "******** -> ******** (changed)" in printed()
    assert "-secret" not in in_every_format("--against", "HEAD")


def write_nasty():
    values = {"plain": NASTY, "keys": dict.fromkeys(NASTY, 1), **{f"v{n}": text for n, text in enumerate(NASTY)}}
    start({MAIN: "keys: {}\n"})
    write(".", {MAIN: json.dumps(values | {"dns_mode": NASTY[1]})})
    write(".", {f"{PROD}/hosts.ini": HOSTS.replace("w1", "w1\n@team\n<b>`@team")})
    write(".", {f"{PROD}/group_vars/all/@team `<i>.yml": "$ANSIBLE_VAULT;1.1;AES256\n11\n"})
    write(".", {"ansible.cfg": "[defaults]\nvars_plugins_enabled = @team <i> https://example.net/ www.example.net\n"})


def test_inventory_text_does_nothing_in_markdown():
    write_nasty()
    markdown = printed("--format", "markdown")
    page = MarkdownIt().enable("table").render(markdown)
    assert page.count("@team") > 10
    outside_code = re.sub(r"<code>.*?</code>", "", page, flags=re.DOTALL)
    assert not re.search(r"@team|<script|<i>|<b>|<img|://example|www\.example", outside_code)
    assert not re.search(r"^\s*/approve|fixes #12|<!--|\x1b", markdown, re.MULTILINE)
    assert "\x1b" not in printed()


def test_the_page_stands_alone_and_inventory_text_stays_text():
    write_nasty()
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page := printed("--format", "html"))
    assert "&lt;script&gt;" in page and not {"script", "img", "i"} & {tag for tag, _ in tags}
    assert all(re.match("data:|#|https://github.com/", item["href"]) for _, item in tags if "href" in item)


def test_markdown_fits_a_comment_and_keeps_what_is_disruptive():
    folders = [f"inventory/c{number:02}" for number in range(12)]
    start({f"{folder}/hosts.ini": HOSTS for folder in folders})
    long = "".join(f"own_{number}: {'é' * 300}\n" for number in range(200))
    write(".", {f"{folder}/group_vars/all.yml": long for folder in folders})
    write(".", {f"{folders[-1]}/group_vars/k8s_cluster.yml": "kube_service_addresses: 10.200.0.0/18\n"})
    markdown = printed("--format", "markdown")
    assert len(markdown.encode()) < 65_000 and "left out" in markdown
    assert markdown.index(folders[-1]) < markdown.index("kube_service_addresses") < markdown.index(folders[0])


def test_a_fleet_says_the_defaults_of_its_pin_once():
    start({"inventory/test/hosts.ini": HOSTS, "requirements.yml": PIN.format("v2.30.0")})
    write(".", {"requirements.yml": PIN.format("v2.31.0")})
    assert printed().count("calico_version") == 1 and f"defaults as in {PROD}" in printed()
    assert printed("--verbose").count(" calico_version") == 2


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_warnings_come_before_the_values_and_notes_after(format):
    start()
    write(".", {MAIN: "kubelet_max_pod: 5\nkrew_enabled: false\n"})
    headings = re.findall(r"(?:^|# |<h3>)(New warnings|Values|New notes)", printed("--format", format), re.MULTILINE)
    assert headings == ["New warnings", "Values", "New notes"]
