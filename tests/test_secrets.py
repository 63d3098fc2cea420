import pytest
import yaml

from migrator.secrets import MASK, mask_lines, mask_value
from migrator.values import Encrypted
from tests.support import HOSTS, run, write

# Each is valid YAML, and is tried as text and as a value.
SHAPES = [
    "url: https://a.blob.example.org/{{ version }}/x?sv=2022&sig=hunter2%3D&sp=r",
    "url: https://s3.example.org/x?X-Amz-Date=1&X-Amz-Signature=hunter2",
    "url: https://cdn.example.org/x?Expires=1&Signature=hunter2",
    "url: https://run.example.org/api/x?code=hunter2",
    "url: https://me:hunter2/b@example.org/{{ version }}/x",
    "url: https://me:a/hunter2@mirror/x",
    "url: https://me:12/hunter2@example.org/x",
    "url: https://me:a@b/hunter2@example.org/x",
    "url: https://{{ user }}:hunter2@{{ host }}/x@v1",
    "url: oci://me:hunter2@example.org/x@sha256:0a1b",
    "urls: http://a:hunter2@one,http://b:hunter2@two",
    "proxy: me:hunter2@proxy.example.org:3128",
    "proxy: 'me@example.org:hunter2@192.0.2.1:3128'",
    "proxy: '{{ user }}:a/hunter2@{{ proxy }}'",
    "env: [HTTP_PROXY=me:hunter2@proxy]",
    "url: https://cdn.example.org/x?hdnts=exp=1~hmac=hunter2",
    "url: https://cos.example.org/x?q-sign-algorithm=sha1&q-signature=hunter2",
    "proxy: me:hunter2@v6proxy:3128",
    "proxy: me:hunter2@1st.example.org:3128",
    "cache: ':hunter2@redis:6379'",
    "args: -u me -p hunter2",
    "args: --requirepass hunter2",
    "dsn: me:hunter2@tcp(db:3306)/x",
    "storage: AccountName=a;AccountKey=hunter2",
    "env:\n  - name: DB_PASSWORD\n    value: hunter2",
    "env:\n- value: '{hunter2}'\n  other: 1\n  name: 'apiToken'",
    "env:\n  - name: DB_PASSWORD  # why\n# a remark\n\n    value: |\n      hunter2\n      hunter2",
    "env:\n  - key: client-secret\n    value:\n      hunter2",
    "env:\n- name: DB_PASSWORD\n  for:\n  - name: app\n  value: hunter2",
    "env: [{name: A, value: b}, {name: DB_PASSWORD, value: hunter2}]",
    "env:\n  - {name: DB_PASSWORD,\n     value: hunter2}",
    'env: [\n  {\n    "Name": "DB_PASSWORD",\n    "Value": "hunter2"\n  }]',
    "# - name: DB_PASSWORD\n#   value: hunter2",
    "args:\n  - --password\n  - hunter2",
    'args: ["--v", "--token", "hunter2"]',
    "run: |\n  tool --password \\\n    hunter2",
    "run: tool -password hunter2",
    "run: skopeo copy --src-creds me:hunter2 a b",
    "run: mysql -u me -phunter2",
    "run: redis-cli -a hunter2 ping",
    "run: etcdctl --user=root:hunter2 get /",
    "run: curl -fsSu me:hunter2 example.org",
    "options: --user me:hunter2",
    "alert_webhook_url: https://chat.example.org/in/hunter2",
    "url: https://files.example.org/a.tar?md5=hunter2&expires=1",
    "run: echo hunter2 | docker login --password-stdin",
    "alerts: https://hooks.slack.com/services/T0/B0/hunter2",
    "alerts: https://discord.com/api/webhooks/1/hunter2",
    "alerts: https://a.webhook.office.com/webhookb2/a@b/IncomingWebhook/hunter2/c",
    "alerts: https://api.telegram.org/bot1:hunter2/sendMessage",
    "alerts: https://chat.example.org/hooks/hunter2",
    "alert_webhook_url: https://example.org/in/hunter2hunter2hunter2",
    "header: Bearer hunter2",
    "forge: ghp_hunter2hunter2hunter2",
    "aws_secret: /hunter2/hunter2",
]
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
    *SHAPES,
]
NEEDED_BY_REVIEWERS = [
    "args: -u me -p 2222",
    "run: sudo -u me mkdir -p /data",
    "image: nginx:1.27@sha256:" + "0a" * 32,
    "image: docker://registry.example.org:5000/app:v1@sha256:" + "0a" * 32,
    "image: 'app:{{ tag }}@{{ app_digest }}'",
    "checksum: sha256:" + "0a" * 32,
    "checksum: >-\n  " + "0a" * 32,
    "repo: git@example.org:platform/clusters.git",
    "repo: git+ssh://git@example.org:2222/platform/clusters.git@v2.28.0",
    "url: https://example.org:8443/packages/tool@1.2.3",
    "url: https://example.org:8443/find?owner=ops@example.org",
    "url: https://example.org/x.tar.gz?version=1&arch=amd64",
    "url: https://example.org/raw/main/hooks/step01.sh",
    "audit_webhook_url: https://audit.example.org/webhooks/v1/events",
    "owners: [ops@example.org, 'mailto:ops@example.org', 'oidc:ops@example.org']",
    "jump: -J me@one:22,me@two:22",
    "tls_key: /etc/ssl/private/a.key  # ours",
    "ssh_private_key: ~/.ssh/id_ed25519",
    "client_key: '{{ cert_dir }}/client.pem'",
    "run: tool --token-ttl 24h --tls-private-key-file=tls.key --client-key /etc/k.pem --v=2",
    "run: tool --user 1000:1000 --user=kube:kube --user system:node:w1",
    "audit_webhook_server_url: https://audit.example.org/apis/v1beta1",
    "run: mysql -p -h db",
    "run: docker run -u 1000:1000 -p 80:80 app",
    "args:\n  - --use-service-account-credentials\n  - --v=2",
    "args:\n  - name: authorization-mode\n    value: Node,RBAC",
    "args:\n  - name: use-service-account-credentials\n    value: 'true'",
    "env:\n  - name: DB_PASSWORD\n    from: vault\n  - name: REGION\n    value: north",
    "name: token-server\nenv:\n- name: REGION\n  value: north",
    "env:\n  a:\n    name: DB_PASSWORD\n  b:\n    value: north",
    "tolerations:\n  - key: node-role.kubernetes.io/control-plane\n    value: reserved",
    "tls: {secretName: ingress}",
    "# " + "=" * 70,
]
PLAIN_TEXTS = [
    "kube_token_auth: true",
    "kube_encrypt_secret_data: false",
    'admin_password: "{{ vault_admin_password }}"',
    "kube_controller_concurrent_serviceaccount_token_syncs: 5",
    "flags: --authentication-token-webhook --v=2",
    "credentials_dir: /etc/credentials",
    "registry: https://registry.example.org/v2/",
    *NEEDED_BY_REVIEWERS,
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
    assert mask_lines(text.split("\n")) == text.split("\n")


@pytest.mark.parametrize("text", SHAPES)
def test_shapes_are_masked_in_values_too(text):
    assert "hunter2" not in str(mask_value("", yaml.safe_load(text)))


@pytest.mark.parametrize("text", NEEDED_BY_REVIEWERS)
def test_what_reviewers_need_stays_in_values_too(text):
    assert mask_value("", yaml.safe_load(text)) == yaml.safe_load(text)


def test_the_rest_of_an_address_stays():
    lines = ["a: https://example.org/v1.31.4/x?sig=s&sp=r", "b: me:s@proxy:3128"]
    assert mask_lines(lines) == [f"a: https://example.org/v1.31.4/x?sig={MASK}&sp=r", f"b: me:{MASK}@proxy:3128"]


@pytest.mark.parametrize("piece", ["-", "!", " ", "a", "a:", "a@", "a.", "{{", "/hooks/", "://", "name: a ", "key=/"])
def test_a_huge_line_is_no_trap(piece):
    """An expression that takes quadratic time would need many minutes for these."""
    filler = piece * (200_000 // len(piece))
    lines = [f"{filler} - value=@ ://hook/ ghost", f"token: {filler} hunter2", f"a: x://a:{filler}/@{filler}"]
    assert "hunter2" not in mask_lines(lines)[1]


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
