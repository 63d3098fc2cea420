import pytest

from migrator.secrets import MASK, mask_lines, mask_value
from migrator.values import Encrypted
from tests.support import HOSTS, run, write

SECRET_TEXTS = [
    r"w1 kubelet_config_extra_args={\"token\":\"hunter2\"}",
    "registry_password: hunter2",
    "# vsphere_password: 'hunter2'",
    '  "api_token":"hunter2",',
    "w1 ansible_host=192.0.2.1 ansible_become_pass=hunter2",
    "w1 ansible_password='a hunter2'",
    "ansible_ssh_pass = hunter2",
    "auth: {user: me, password: hunter2}",
    "http_proxy: http://me:hunter2@proxy.example.org:3128",
    "http_proxy: http://me:p@hunter2@proxy.example.org:3128",
    "url: https://example.org/x?token=hunter2",
    "kubeadm_certificate_key: hunter2",
    "kube_encrypt_token: >-\n  hunter2\n\n  hunter2",
    'admin_password: "one\n  hunter2"',
    "tokens:\n- hunter2\n- hunter2",
    "tokens:\n# why\n  - hunter2",
    "# password: |\n#   hunter2",
    "tokens: [\n  hunter2,\n]",
    "users:\n  - password: |\n      hunter2",
    "args:\n  - --oidc-client-secret=hunter2",
    "args: --v=2 --token hunter2",
    "header:\n  Authorization: Basic hunter2",
    "db_password: \"{{ lookup('env', 'X') | default('hunter2') }}\"",
    "tls: |\n  -----BEGIN RSA PRIVATE KEY-----\n  " + "A" * 64 + "\n  hunter2=\n  -----END RSA PRIVATE KEY-----",
    "\ufeffpassword:\n  hunter2",
]
PLAIN_TEXTS = [
    "kube_token_auth: true",
    "kube_encrypt_secret_data: false",
    'admin_password: "{{ vault_admin_password }}"',
    "kube_controller_concurrent_serviceaccount_token_syncs: 5",
    "flags: --authentication-token-webhook --v=2",
    "credentials_dir: /etc/credentials",
    "registry: https://registry.example.org/v2/",
]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("text", SECRET_TEXTS)
def test_secrets_are_masked_and_what_follows_is_not(text, ending):
    lines = [line + ending for line in [*text.split("\n"), "next: 1"]]
    masked = mask_lines(lines)
    assert "hunter2" not in "".join(masked)
    assert masked[-1] == lines[-1]
    assert all(line.endswith(ending) for line in masked)


@pytest.mark.parametrize("text", PLAIN_TEXTS)
def test_settings_that_only_speak_of_secrets_stay(text):
    assert mask_lines([text]) == [text]


def test_a_list_item_ends_a_secret_in_the_item_before():
    assert mask_lines(["- password: x", "  name: a", "- name: b"])[1:] == ["  name: a", "- name: b"]


def test_values():
    value = [{"user": "me", "password": 1234, "url": "https://me:x@example.org", "blob": Encrypted("x")}]
    expected = [{"user": "me", "password": MASK, "url": f"https://{MASK}@example.org", "blob": MASK}]
    assert mask_value("registries", value) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("group_vars/all.yml", "password: !hunter2\n"),
        ("group_vars/all.yml", "password: *hunter2\n"),
        ("group_vars/all.yml", "password: 'hunter2\n"),
        ("group_vars/all.yml", "password: !!int hunter2\n"),
        ("group_vars/all.yml", "password: !!binary é-hunter2\n"),
        ("hosts.ini", HOSTS + "[etcd]\ncp1 password=a hunter2\n"),
        ("hosts.ini", HOSTS + "[etcd]\ncp1 password='hunter2\n"),
    ],
)
def test_an_error_never_quotes_the_file(name, text):
    write("prod", {"hosts.ini": HOSTS, name: text})
    message = run("tune", "prod", "--release", "2.31", code=3).stderr
    assert name in message
    assert "hunter2" not in message
