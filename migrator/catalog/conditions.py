"""Shorthands for the conditions in our data."""

SHORTHANDS = {
    "uses_calico": "kube_network_plugin == 'calico'",
    "uses_cilium": "kube_network_plugin == 'cilium' or cilium_deploy_additionally | bool",
    "uses_cilium_pool": "kube_network_plugin == 'cilium' and cilium_ipam_mode == 'cluster-pool'",
    # Whether pods get their addresses from the range that the controller manager gives their node.
    "uses_node_ranges": (
        "calico_ipam_host_local | default(false) | bool if kube_network_plugin == 'calico' "
        "else cilium_ipam_mode != 'cluster-pool' if kube_network_plugin == 'cilium' "
        "else kube_network_plugin not in ['kube-ovn', 'weave']"
    ),
    "uses_containerd": "container_manager == 'containerd'",
    "uses_crio": "container_manager == 'crio'",
    "uses_docker": "container_manager == 'docker'",
    "dual_stack": "ipv6_stack | default(enable_dual_stack_networks) | bool",
    "control_plane": "'kube_control_plane' in group_names or 'kube-master' in group_names",
}

# When a version is installed at all: for a download, from the `enabled` field of its entry in `downloads`.
VERSION_MATTERS = {
    "argocd_version": "argocd_enabled | bool",
    "calico_version": "uses_calico",
    "calico_ctl_version": "uses_calico",
    "cilium_cli_version": "uses_cilium",
    "containerd_version": "uses_containerd",
    "cri_dockerd_version": "uses_docker",
    "crio_version": "uses_crio",
    "crun_version": "uses_crio or crun_enabled | bool",
    "docker_version": "uses_docker",
    "docker_cli_version": "uses_docker",
    "docker_containerd_version": "uses_docker",
    "gateway_api_version": "gateway_api_enabled | bool",
    "gvisor_version": "gvisor_enabled | bool",
    "helm_version": "helm_enabled | bool",
    "kata_containers_version": "kata_containers_enabled | bool",
    "krew_version": "krew_enabled | bool",
    "nerdctl_version": "uses_containerd",
    "prometheus_operator_crds_version": "prometheus_operator_crds_enabled | bool",
    "skopeo_version": "uses_crio",
    "youki_version": "youki_enabled | bool",
    "yq_version": "argocd_enabled | bool",
}

# Variables that start like this matter only to clusters that use the component.
FAMILY_MATTERS = {
    "calico_": "uses_calico",
    "cilium_": "uses_cilium",
    "crio_": "uses_crio",
    "docker_": "uses_docker",
    **{
        f"{name.replace('-', '_')}_": f"kube_network_plugin == '{name}'"
        for name in ("canal", "flannel", "kube-ovn", "kube-router", "weave")
    },
}
