ref: "v2.21.0"
source: https://github.com/kubernetes-sigs/kubespray/tree/v2.21.0
kubernetes: {default: "1.25.6", minimum: "1.23.0"}
ansible_core: ">=2.11.0, <2.13"
rules:
  - id: pod-security-policy-needs-old-kubernetes
    op: notice
    variables: [podsecuritypolicy_enabled]
    when: podsecuritypolicy_enabled | bool and kubernetes is version('1.25.0', '>=')
    group: kube_control_plane
    holds: "2.21-2.23"
    safety: manual
    note: >-
      Kubernetes 1.25 and later have no PodSecurityPolicy. `podsecuritypolicy_enabled` still turns on its admission
      plugin, with which the API server does not start.
    action: >-
      While the cluster is on Kubernetes 1.24, replace the policies with Pod Security admission
      (`kube_pod_security_use_default`) and turn `podsecuritypolicy_enabled` off.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9364
    example:
      before: |
        podsecuritypolicy_enabled: true

  - id: admission-plugins-one-per-item
    op: to-list
    variables: [kube_apiserver_enable_admission_plugins]
    split: ","
    safety: safe
    note: >-
      `kube_apiserver_enable_admission_plugins` takes one plugin per list item. A comma-separated item is rejected.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9407
    example:
      before: |
        kube_apiserver_enable_admission_plugins:
          - NodeRestriction,AlwaysPullImages
      after: |
        kube_apiserver_enable_admission_plugins:
          - NodeRestriction
          - AlwaysPullImages

  - id: kube-reserved-needs-switch
    op: notice
    variables:
      - kube_reserved
      - kube_cpu_reserved
      - kube_memory_reserved
      - kube_master_cpu_reserved
      - kube_master_memory_reserved
    when: not kube_reserved | bool
    safety: manual
    level: warning
    note: >-
      From 2.21 to 2.25 the kubelet reserves CPU and memory for Kubernetes daemons only when the new `kube_reserved` is
      true. That also gives them a cgroup of their own.
    action: >-
      To keep the reservation in these releases, set `kube_reserved: true` together with
      `kube_reserved_cgroups_for_service_slice: kube.slice`, or put `kubeReserved` in `kubelet_config_extra_args`.
    remedy: {kube_reserved: true, kube_reserved_cgroups_for_service_slice: kube.slice}
    source: https://github.com/kubernetes-sigs/kubespray/pull/9209
    example:
      before: |
        kube_memory_reserved: 1Gi

  - id: kubelet-cgroups-default
    op: notice
    variables: [kubelet_runtime_cgroups, kubelet_kubelet_cgroups]
    when: kubelet_runtime_cgroups is not defined or kubelet_kubelet_cgroups is not defined
    safety: manual
    level: info
    note: >-
      `kubelet_runtime_cgroups` and `kubelet_kubelet_cgroups` now default to one cgroup per service instead of
      `/systemd/system.slice`.
    action: Update any monitoring that selects the old cgroup.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9209
    example:
      before: ""

  - id: etcd-package-log-levels-removed
    op: remove
    variables: [etcd_log_package_levels]
    safety: review
    note: etcd now has one log level instead of one per package.
    action: Choose a level in `etcd_log_level`, then delete `etcd_log_package_levels`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9540
    example:
      before: |
        cluster_name: prod
        etcd_log_package_levels: ""
      after: |
        cluster_name: prod

  - id: crio-from-archive
    op: notice
    variables: [crio_download_url, crio_add_repos, files_repo]
    when: uses_crio and crio_download_url is not defined and (files_repo is defined or not crio_add_repos | bool)
    safety: manual
    note: >-
      CRI-O and skopeo now come from release downloads instead of distribution packages, and this inventory uses
      mirrors.
    action: Mirror both downloads, and set `crio_download_url` and `skopeo_download_url`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9374
    example:
      before: |
        container_manager: crio
        crio_add_repos: false

  - id: crio-packages-removed
    op: remove
    variables:
      - crio_add_repos
      - centos_crio_packages
      - debian_crio_packages
      - ubuntu_crio_packages
      - skopeo_packages
      - crio_kubernetes_version_matrix
    any_value: true
    safety: safe
    note: CRI-O no longer comes from a package repository.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9374
    example:
      before: |
        cluster_name: prod
        crio_add_repos: true
      after: |
        cluster_name: prod

  - id: calicoctl-alternate-url-removed
    op: remove
    variables: [calicoctl_alternate_download_url]
    any_value: true
    safety: safe
    note: calicoctl is now fetched from `calicoctl_download_url` alone.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9515
    example:
      before: |
        cluster_name: prod
        calicoctl_alternate_download_url: https://mirror.example.org/calicoctl
      after: |
        cluster_name: prod

  - id: cilium-init-image-removed
    op: remove
    variables: [cilium_init_*]
    any_value: true
    safety: safe
    note: Cilium no longer uses a separate init image.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9508
    example:
      before: |
        cluster_name: prod
        cilium_init_image_tag: "2019-04-05"
      after: |
        cluster_name: prod

  - id: host-nameserver-required
    op: notice
    variables: [upstream_dns_servers]
    when: not upstream_dns_servers | default([]) and not disable_host_nameservers | default(false) | bool
    safety: manual
    level: info
    note: Kubespray now stops on a host whose `/etc/resolv.conf` names no server, unless `upstream_dns_servers` is set.
    action: Set `upstream_dns_servers` if any host has no name server of its own.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9502
    example:
      before: ""

  - id: kube-reserved-slice-undefined
    op: notice
    variables: [kube_reserved_cgroups_for_service_slice]
    when: kube_reserved | bool and kube_reserved_cgroups_for_service_slice is not defined
    holds: "2.21-2.26"
    safety: manual
    level: warning
    note: >-
      With `kube_reserved`, the container runtime needs `kube_reserved_cgroups_for_service_slice`. Before 2.27 its
      default reaches the runtime only in upgrade-cluster.yml, so cluster.yml and scale.yml stop.
    action: "Set `kube_reserved_cgroups_for_service_slice: kube.slice`."
    remedy: {kube_reserved_cgroups_for_service_slice: kube.slice}
    source: https://github.com/kubernetes-sigs/kubespray/commit/1533d4041126625d69f2d35f10ce28083941686f
    example:
      before: |
        kube_reserved: true

  - id: multus-needs-container-manager
    op: notice
    variables: [kube_network_plugin_multus, container_manager]
    when: kube_network_plugin_multus | bool and container_manager is not defined
    holds: "2.21-"
    safety: manual
    level: warning
    note: >-
      The Multus role reads `container_manager` through `hostvars`, where Kubespray's default is missing, and stops if
      the inventory does not set it.
    action: "Set `container_manager: containerd`."
    remedy: {container_manager: containerd}
    source: https://github.com/kubernetes-sigs/kubespray/pull/9224
    example:
      before: |
        kube_network_plugin_multus: true

  - id: pod-security-file-empty
    op: notice
    variables: [kube_apiserver_enable_admission_plugins, kube_pod_security_use_default]
    when: >-
      kube_apiserver_admission_control_config_file | bool and not kube_pod_security_use_default | bool and 'PodSecurity'
      in kube_apiserver_enable_admission_plugins
    holds: "2.21-2.26.0"
    safety: manual
    note: >-
      Without `kube_pod_security_use_default`, the file that Kubespray writes for the PodSecurity plugin has no kind,
      and the API server does not start.
    action: >-
      Take `PodSecurity` out of `kube_apiserver_enable_admission_plugins`; it is on by default. Or set
      `kube_pod_security_use_default: true`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12477
    example:
      before: |
        kube_apiserver_admission_control_config_file: true
        kube_apiserver_enable_admission_plugins: [PodSecurity]

  - id: containerd-insecure-registries-broken
    op: notice
    variables: [containerd_insecure_registries]
    when: uses_containerd and containerd_insecure_registries | default({}, true) | length > 0
    holds: "2.21"
    safety: manual
    note: >-
      With insecure registries, 2.21 writes both `config_path` and `mirrors`, and containerd then does not load its CRI
      plugin.
    action: Leave the variable unset while you run 2.21.
    source: https://github.com/kubernetes-sigs/kubespray/issues/9741
    example:
      before: |
        containerd_insecure_registries: {"registry.example.org:5000": "http://registry.example.org:5000"}
