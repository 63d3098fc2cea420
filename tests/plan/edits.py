"""One edit of each kind, with the variables that it changes."""

from typing import NamedTuple

from tests.plan.references import Subject


class Edit(NamedTuple):
    """`old_defaults` and `new_defaults` stand for Kubespray's role defaults of the subjects in the two releases."""

    start: str
    end: str
    subjects: list
    old_defaults: dict
    new_defaults: dict
    settings: dict = {}  # noqa: RUF012
    has_old_groups: bool = False

    @property
    def command(self):
        if self.start == self.end:
            return ["tune", "--release", self.start, "--status-report-frequency", "7m", "--concurrent", "job=12"]
        return ["upgrade", "--from", self.start, "--to", self.end]


MAPPING_USES = [
    "{{ VALUE | length }}",
    "{{ VALUE | combine({'profiling': false}) }}",
    "{{ VALUE | default({}) | sort | join(',') }}",
    "{{ VALUE.get('maxPods', 110) }}",
    "{{ 'nodeStatusReportFrequency' in VALUE }}",
    "{{ VALUE == {} }}",
]
BOOLEAN_USES = ["{{ VALUE | bool }}", "{{ not VALUE }}", "{{ VALUE == true }}", "{{ VALUE | default(false) }}"]
VERSION_USES = [
    "{{ VALUE == 'v1.31.4' }}",
    "{{ VALUE in ['v1.31.4', 'v3.16.4'] }}",
    "{{ VALUE is version('v1.31.0', '>=') }}",
    "{{ VALUE[1:] }}",
    "{{ VALUE | regex_replace('^v', '') }}",
    "{{ VALUE.split('.')[:2] | join('.') }}",
    "{{ VALUE | default('v1.30.0') }}",
    "https://mirror.example.org/{{ VALUE }}/archive.tar.gz",
]
MODE_USES = ["{{ VALUE == 'strict' }}", "{{ VALUE != 'disabled' }}", "{{ VALUE in ['strict', 'partial'] }}"]
DOMAINS_USES = [
    "{{ VALUE | join(',') }}",
    "{{ VALUE + ['localhost'] }}",
    "{{ VALUE | first }}",
    "{{ VALUE | length }}",
    "{{ 'example.org' in VALUE }}",
]
FLAGS_USES = ["{{ VALUE ~ ' --rotate-certificates' }}", "{{ '--v=' in VALUE }}", "{{ VALUE == '--v=2' }}"]
MEMORY_USES = ["{{ VALUE == '3Gi' }}", "{{ VALUE | replace('Gi', 'G') }}", "{{ VALUE | default('512Mi') }}"]
RUNTIME_USES = ["{{ VALUE == 'runc' }}", "{{ VALUE | default('runc') }}", "{{ VALUE | default('crun') }}"]

NO_MAPPINGS = {"kubelet_config_extra_args": {}, "kube_kubeadm_controller_extra_args": {}}

EDITS = {
    "tune-mappings": Edit(
        "2.31",
        "2.31",
        [
            Subject("kubelet_config_extra_args", [{"maxPods": 60}, {}], MAPPING_USES, is_always_set=False),
            Subject("kube_kubeadm_controller_extra_args", [{"v": "3"}, {}], MAPPING_USES),
        ],
        old_defaults=NO_MAPPINGS,
        new_defaults=NO_MAPPINGS,
    ),
    "tune-variables": Edit(
        "2.31",
        "2.31",
        [
            Subject("kubelet_status_report_frequency", ["2m", "7m"], ["{{ VALUE == '2m' }}"]),
            Subject("kube_controller_concurrent_job_syncs", [8, 12], ["{{ VALUE | int > 5 }}"], is_always_set=False),
        ],
        old_defaults={},
        new_defaults={},
    ),
    "rename": Edit(
        "2.27",
        "2.28",
        [Subject("enable_dual_stack_networks", [True, False], BOOLEAN_USES)],
        old_defaults={"enable_dual_stack_networks": False},
        new_defaults={"ipv6_stack": False},
    ),
    "rename-to-a-name-in-use": Edit(
        "2.27",
        "2.28",
        [
            Subject("enable_dual_stack_networks", [True, False], BOOLEAN_USES),
            Subject("ipv6_stack", [False, True], BOOLEAN_USES, is_always_set=False),
        ],
        old_defaults={"enable_dual_stack_networks": False},
        new_defaults={"ipv6_stack": False},
    ),
    "version-prefix": Edit(
        "2.27",
        "2.28",
        [
            Subject("kube_version", ["v1.31.4", "v1.30.4"], VERSION_USES),
            Subject("helm_version", ["v3.16.4"], VERSION_USES, is_always_set=False),
        ],
        old_defaults={"kube_version": "v1.31.4", "helm_version": "v3.16.4"},
        new_defaults={"kube_version": "1.31.4", "helm_version": "3.16.4"},
    ),
    "map-value": Edit(
        "2.27",
        "2.28",
        [Subject("cilium_kube_proxy_replacement", ["strict", "partial", "disabled"], MODE_USES)],
        old_defaults={"cilium_kube_proxy_replacement": "partial"},
        new_defaults={"cilium_kube_proxy_replacement": False},
        settings={"kube_network_plugin": "cilium"},
    ),
    "list-to-text": Edit(
        "2.30",
        "2.31",
        [Subject("additional_no_proxy", [["example.org", "example.net"], ["example.com"], "lan"], DOMAINS_USES)],
        old_defaults={},
        new_defaults={"additional_no_proxy": ""},
    ),
    "to-list": Edit(
        "2.26",
        "2.27",
        [Subject("kubelet_custom_flags", ["--v=2", "--v=4 --max-pods=60", ["--v=3"]], FLAGS_USES)],
        old_defaults={"kubelet_custom_flags": []},
        new_defaults={"kubelet_custom_flags": []},
    ),
    "move": Edit(
        "2.26",
        "2.27",
        [
            Subject("kube_master_memory_reserved", ["3Gi", "4Gi"], MEMORY_USES),
            Subject("kube_memory_reserved", ["1Gi", "3Gi"], MEMORY_USES, is_always_set=False),
        ],
        old_defaults={"kube_master_memory_reserved": "512Mi", "kube_memory_reserved": "256Mi"},
        new_defaults={"kube_memory_reserved": "256Mi"},
    ),
    "kept-default": Edit(
        "2.26",
        "2.27",
        [Subject("crio_default_runtime", ["runc", "youki"], RUNTIME_USES, is_always_set=False)],
        old_defaults={"crio_default_runtime": "runc"},
        new_defaults={"crio_default_runtime": "crun"},
        settings={"container_manager": "crio"},
    ),
    "group-renames": Edit(
        "2.26",
        "2.27",
        [Subject("kubelet_max_pods", [60, 80], ["{{ VALUE | int > 70 }}"])],
        old_defaults={"kubelet_max_pods": 110},
        new_defaults={"kubelet_max_pods": 110},
        has_old_groups=True,
    ),
}
