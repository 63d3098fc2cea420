from migrator.upstream.readers import build_readers
from migrator.upstream.scan import scan

CONTROL_PLANE = "roles/kubernetes/control-plane"
KUBEADM = """\
kind: InitConfiguration
nodeRegistration: {name: {{ joining_name }}}
---
kind: ClusterConfiguration
etcd:
  local:
    dataDir: {{ etcd_folder }}
{% if gates %}
featureGates: {}
{% endif %}
apiServer:
  extraArgs:
{% if timeout is defined %}
    timeout: 1
{% endif %}
scheduler:
  extraArgs: {{ scheduler_flags }}
---
kind: KubeProxyConfiguration
mode: {{ proxy_mode }}
{% if only_for_kubeadm %}
---
apiVersion: v1
kind: KubeletConfiguration
maxPods: {{ max_pods }}
{% endif %}
"""
FILES = {
    "cluster.yml": """
        - hosts: all
          serial: "{{ batch }}"
          roles: [kubernetes/node, kubernetes/control-plane, {role: kubernetes-apps/dns, when: wants_dns}]
    """,
    "reset.yml": "- {hosts: all, roles: [reset]}",
    "roles/reset/tasks/main.yml": "- command: '{{ flush }} {{ max_pods }}'",
    "roles/kubernetes/node/defaults/main.yml": """
        max_pods: "{{ pods_a_core * 4 }}"
        downloads: {dns: "{{ dns_version }}"}
    """,
    "roles/kubernetes/node/tasks/main.yml": """
        - assert: {that: max_pods < most_pods}
        - import_tasks: kubelet.yml
    """,
    "roles/kubernetes/node/tasks/kubelet.yml": """
        - set_fact: {peers: "{{ hostvars[item].address }}"}
          loop: [a]
        - template: {src: kubelet.j2}
    """,
    "roles/kubernetes/node/templates/kubelet.j2": "{{ max_pods }} {{ dns_ip }} {{ peers }} {{ downloads.kubelet }}",
    "roles/kubernetes-apps/dns/tasks/main.yml": "- command: apply {{ dns_ip }}",
    f"{CONTROL_PLANE}/tasks/main.yml": """
        - template: {src: kubeadm-config.v1.j2}
        - template: {src: "{{ item }}.j2"}
        - {template: {src: audit.j2}, notify: Restart apiserver}
        - template: {src: webhook.j2}
    """,
    f"{CONTROL_PLANE}/templates/kubeadm-config.v1.j2": KUBEADM,
    f"{CONTROL_PLANE}/templates/audit.j2": "{{ audit_rules }}",
    f"{CONTROL_PLANE}/templates/webhook.j2": "{{ webhook_url }}",
}


def test_each_variable_reaches_the_parts_that_read_it_and_no_others():
    data = build_readers({"2.31": {"2.31.0": scan(FILES)}})
    tables = {part: set(table) - {"item", "hostvars"} for part, table in data["parts"].items()}
    assert {part: names for part, names in tables.items() if names} == {
        "kubelet": {"max_pods", "pods_a_core", "dns_ip", "peers", "address"},
        "add-on": {"dns_ip", "wants_dns"},
        "other": {"dns_version"},
        "kube-apiserver": {"timeout", "audit_rules"},
        "kube-apiserver-file": {"webhook_url"},
        "kube-scheduler": {"scheduler_flags"},
        "kubeadm": {"gates"},
        "etcd-pod": {"etcd_folder"},
        "kube-proxy": {"proxy_mode"},
        "joining": {"joining_name"},
    }
    assert data["read_by_peers"] == {"address": ["2.31"]}


def test_a_reader_that_comes_with_a_patch_release_is_told_by_its_tag():
    later = {**FILES, "roles/kubernetes-apps/dns/tasks/main.yml": "- command: apply {{ max_pods }}"}
    data = build_readers({"2.31": {"2.31.0": scan(FILES), "2.31.1": scan(later)}})
    assert data["parts"]["add-on"]["max_pods"] == ["2.31.1-2.31"]
    assert data["parts"]["kubelet"]["max_pods"] == ["2.31"]
