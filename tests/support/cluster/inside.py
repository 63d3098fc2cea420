"""The first process in the cluster's namespaces. It starts everything in the current folder, and says `ready`."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import yaml

from tests.support.cluster import sockets

HERE = Path.cwd()
NOBODY = 65534
PATIENCE = 180
ETCD, ETCD_PEERS = "http://127.0.0.1:2379", "http://127.0.0.1:2380"
STATIC_PODS = ("kube-apiserver", "kube-controller-manager", "kube-scheduler")


class Starter:
    def __init__(self, programs, kubelets, cluster_configuration, users, is_root):
        self.programs, self.kubelets, self.users = programs, kubelets, users
        self.cluster_configuration = cluster_configuration
        self.is_root = is_root
        self.servers = []

    def start(self):
        self.run("ip", "link", "set", "lo", "up")
        self.write_credentials()
        sockets.serve("runtime.sock", sockets.Runtime)
        sockets.serve("tunnel.sock", sockets.Tunnel)
        self.start_api_server()
        self.write_configurations()
        for path in [HERE, *HERE.rglob("*")] if self.is_root else []:
            os.chown(path, NOBODY, NOBODY)
        self.kubeadm("control-plane", "all", "--dry-run")
        first = next(iter(self.kubelets))
        for name in STATIC_PODS:
            os.chmod(shutil.copy(next(HERE.rglob(f"{name}.yaml")), f"{first}.pods"), 0o644)
        self.wait_for("/readyz", "/api/v1/namespaces/kube-system", "/api/v1/namespaces/kube-node-lease")
        for number, name in enumerate(self.kubelets, 1):
            self.start_kubelet(name, f"192.0.2.{number}")
        self.kubeadm("upload-config", "kubeadm", "--kubeconfig=kubeconfig")
        self.wait_for(*(f"/api/v1/nodes/{name.lower()}/proxy/healthz/ping" for name in self.kubelets))
        self.wait_for(*(f"/api/v1/namespaces/kube-system/pods/{name}-{first.lower()}" for name in STATIC_PODS))

    def run(self, name, *arguments):
        subprocess.run([self.programs[name], *arguments], check=True, capture_output=True)

    def launch(self, log, command, **options):
        with open(f"{log}.log", "a") as file:
            return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, **options)

    def launch_unprivileged(self, log, name, arguments, prefix=(), **options):
        """So that the kernel keeps it from the machine's settings. That account may not reach the program's folder."""
        account = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if self.is_root else {}
        with open(self.programs[name], "rb") as binary:
            command = [*prefix, f"/proc/self/fd/{binary.fileno()}", *arguments]
            return self.launch(log, command, pass_fds=[binary.fileno()], **account, **options)

    def kubeadm(self, *phase):
        arguments = ["init", "phase", *phase, "--config=kubeadm.yml"]
        environment = {**os.environ, "KUBEADM_INIT_DRYRUN_DIR": str(HERE)}
        if self.launch_unprivileged("kubeadm", "kubeadm", arguments, env=environment).wait():
            give_up("kubeadm failed")

    def wait_for(self, *paths):
        deadline = time.monotonic() + PATIENCE
        for path in paths:
            command = [self.programs["kubectl"], "--kubeconfig=kubeconfig", "get", "--raw", path]
            while subprocess.run(command, capture_output=True).returncode:
                if time.monotonic() > deadline or any(server.poll() is not None for server in self.servers):
                    give_up(f"{path} never answered")
                time.sleep(0.3)

    def write_credentials(self):
        """One certificate serves all, and a user's token is their name."""
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "tls.key"]
        names = ["-subj", "/O=system:masters/CN=cluster", "-addext", "subjectAltName=IP:127.0.0.1"]
        self.run("openssl", "req", "-x509", "-days", "2", *key, *names, "-out", "tls.crt")
        tokens = [f"{user},{user},{user},{'system:masters' if user == 'admin' else 'people'}" for user in self.users]
        tokens += [f"{name},system:node:{name.lower()},{name},system:nodes" for name in self.kubelets]
        Path("tokens.csv").write_text("\n".join(tokens))
        write_kubeconfig("kubeconfig", self.users)
        for name in self.kubelets:
            write_kubeconfig(f"{name}.kubeconfig", [name])

    def start_api_server(self):
        etcd = {
            "data-dir": "etcd",
            **dict.fromkeys(("listen-client-urls", "advertise-client-urls"), ETCD),
            **dict.fromkeys(("listen-peer-urls", "initial-advertise-peer-urls"), ETCD_PEERS),
            "initial-cluster": f"default={ETCD_PEERS}",
        }
        tunnel = {"proxyProtocol": "HTTPConnect", "transport": {"uds": {"udsName": str(HERE / "tunnel.sock")}}}
        selections = {"egressSelections": [{"name": "cluster", "connection": tunnel}]}
        write_yaml("egress.yml", document("apiserver.k8s.io/v1beta1", "EgressSelectorConfiguration", selections))
        api_server = {
            "etcd-servers": ETCD,
            **dict.fromkeys(("bind-address", "advertise-address"), "127.0.0.1"),
            **dict.fromkeys(("tls-cert-file", "kubelet-client-certificate", "service-account-key-file"), "tls.crt"),
            **dict.fromkeys(
                ("tls-private-key-file", "kubelet-client-key", "service-account-signing-key-file"), "tls.key"
            ),
            "service-account-issuer": "https://127.0.0.1",
            "token-auth-file": "tokens.csv",
            "authorization-mode": "Node,RBAC",
            "service-cluster-ip-range": "10.96.0.0/24",
            "endpoint-reconciler-type": "none",
            "kubelet-preferred-address-types": "InternalIP",
            "egress-selector-config-file": "egress.yml",
        }
        for name, options in (("etcd", etcd), ("kube-apiserver", api_server)):
            self.servers.append(self.launch(name, [self.programs[name], *flags(options)]))

    def write_configurations(self):
        version = subprocess.check_output([self.programs["kubeadm"], "version", "-o", "short"], text=True)
        node = {
            "localAPIEndpoint": {"advertiseAddress": "192.0.2.1"},
            "nodeRegistration": {"name": next(iter(self.kubelets)).lower(), "criSocket": f"unix://{HERE}/runtime.sock"},
        }
        cluster = {"kubernetesVersion": version.strip().partition("-")[0], "certificatesDir": str(HERE / "pki")}
        write_yaml(
            "kubeadm.yml",
            document("kubeadm.k8s.io/v1beta4", "InitConfiguration", node),
            document("kubeadm.k8s.io/v1beta4", "ClusterConfiguration", {**cluster, **self.cluster_configuration}),
        )
        for number, (name, own) in enumerate(self.kubelets.items()):
            os.mkdir(f"{name}.pods")
            fields = {**kubelet_fields(name, 10250 + number), **own}
            write_yaml(f"{name}.yml", document("kubelet.config.k8s.io/v1beta1", "KubeletConfiguration", fields))

    def start_kubelet(self, name, address):
        self.run("ip", "address", "add", f"{address}/32", "dev", "lo")
        hiding = f'for folder in /var/lib /var/log /run; do {self.programs["mount"]} -t tmpfs none "$folder"; done'
        own_root = [self.programs["unshare"], "--user", "--map-root-user", "--mount"]
        options = {
            "config": f"{name}.yml",
            "kubeconfig": f"{name}.kubeconfig",
            "hostname-override": name,
            "node-ip": address,
            "feature-gates": "KubeletInUserNamespace=true",
        }
        prefix = [*own_root, "sh", "-ec", f'{hiding}; exec "$@"', "sh"]
        self.servers.append(self.launch_unprivileged(name, "kubelet", flags(options), prefix))


def kubelet_fields(name, port):
    """The update frequency is as Kubespray writes it. The rest lets a kubelet run without privileges."""
    return {
        "nodeStatusUpdateFrequency": "10s",
        "address": "127.0.0.1",
        "port": port,
        "healthzPort": 0,
        "authentication": {"x509": {"clientCAFile": str(HERE / "tls.crt")}},
        "tlsCertFile": str(HERE / "tls.crt"),
        "tlsPrivateKeyFile": str(HERE / "tls.key"),
        "staticPodPath": str(HERE / f"{name}.pods"),
        "containerRuntimeEndpoint": f"unix://{HERE}/runtime.sock",
        "volumePluginDir": "/var/lib/plugins",
        "enforceNodeAllocatable": [],
        "evictionHard": {"memory.available": "1Mi"},
        "resolvConf": "",
        **dict.fromkeys(
            ("cgroupsPerQOS", "failSwapOn", "localStorageCapacityIsolation", "makeIPTablesUtilChains"), False
        ),
    }


def flags(options):
    return [f"--{name}={value}" for name, value in options.items()]


def document(version, kind, fields):
    return {"apiVersion": version, "kind": kind, **fields}


def write_yaml(path, *documents):
    Path(path).write_text(yaml.safe_dump_all(documents))


def write_kubeconfig(path, users):
    server = {"server": "https://127.0.0.1:6443", "certificate-authority": str(HERE / "tls.crt")}
    fields = {
        "current-context": users[0],
        "clusters": [{"name": "cluster", "cluster": server}],
        "users": [{"name": user, "user": {"token": user}} for user in users],
        "contexts": [{"name": user, "context": {"cluster": "cluster", "user": user}} for user in users],
    }
    write_yaml(path, document("v1", "Config", fields))


def give_up(why):
    print(why)
    for log in sorted(HERE.glob("*.log")):
        print(f"--- {log.name}", *(line[:300] for line in log.read_text().splitlines()[-10:]), sep="\n")
    sys.exit(1)


if __name__ == "__main__":
    Starter(**json.loads(Path("wishes.json").read_text())).start()
    print("ready", flush=True)
    sys.stdin.read()
