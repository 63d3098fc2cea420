"""Splits the template of kubeadm's configuration by the programs that its sections go to."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from migrator.catalog.readers import Part

# By kind and keys. The first that matches counts, and None is for what a running cluster never reads.
# https://kubernetes.io/docs/reference/config-api/kubeadm-config.v1beta4/
_SECTIONS = {
    "ClusterConfiguration.apiServer.*": Part.API_SERVER,
    "ClusterConfiguration.controllerManager.*": Part.CONTROLLER,
    "ClusterConfiguration.scheduler.*": Part.SCHEDULER,
    "ClusterConfiguration.etcd.local": Part.ETCD_POD,
    "ClusterConfiguration.etcd.*": Part.API_SERVER,
    "ClusterConfiguration.dns.*": None,  # Kubespray installs CoreDNS itself.
    "ClusterConfiguration.encryptionAlgorithm.*": Part.JOINING,
    "ClusterConfiguration.caCertificateValidityPeriod.*": Part.JOINING,
    "InitConfiguration.localAPIEndpoint.*": Part.API_SERVER,
    "InitConfiguration.patches.*": Part.KUBEADM,
    "InitConfiguration.*": Part.JOINING,
    "UpgradeConfiguration.*": None,
    "KubeProxyConfiguration.*": Part.PROXY,
    "KubeletConfiguration.*": None,  # The kubelet is started with Kubespray's own file.
    "*": Part.KUBEADM,
}
_KEY = re.compile(r"(  )?(\w+):\s*(\w*)")
_STATEMENT = re.compile(r"\s*\{%(?:(?!%\}).)*%\}\s*")


def words_by_part(text: str) -> Iterator[tuple[Part, set[str]]]:
    """A line with only a Jinja statement counts with the next line that writes a setting."""
    kind = outer = inner = ""
    words: set[str] = set()
    for line in text.splitlines():
        words.update(re.findall(r"\w+", line))
        if _STATEMENT.fullmatch(line) or not line.strip() or line.startswith(("---", "apiVersion:", "{#")):
            continue
        if key := _KEY.match(line):
            outer, inner = (outer, key[2]) if key[1] else (key[2], "")
            kind = key[3] if (outer, inner) == ("kind", "") else kind
        place = f"{kind}.{outer}.{inner}"
        if part := next(part for pattern, part in _SECTIONS.items() if fnmatchcase(place, pattern)):
            yield part, words
        words = set()
