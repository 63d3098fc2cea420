ref: "v2.20.0"
source: https://github.com/kubernetes-sigs/kubespray/tree/v2.20.0
kubernetes: {default: "1.24.6", minimum: "1.22.0"}
ansible_core: ">=2.11.0, <2.13"
rules:
  - id: calico-blocksize-default
    op: pin
    comment: The block size of the existing pool; the default became 26 in Kubespray 2.20.
    computed: {calico_pool_blocksize: "kube_network_node_prefix | int"}
    when: uses_calico
    safety: review
    level: info
    note: >-
      `calico_pool_blocksize` now defaults to 26 instead of following `kube_network_node_prefix`. The old size is
      pinned, because Kubespray stops when it differs from that of the live IP pool.
    action: "Keep the pin: the block size of an existing pool cannot change."
    source: https://github.com/kubernetes-sigs/kubespray/pull/9055
    example:
      before: |
        kube_network_plugin: calico
      after: |
        kube_network_plugin: calico

        # The block size of the existing pool; the default became 26 in Kubespray 2.20.
        calico_pool_blocksize: 24

  - id: calico-ipv6-blocksize-default
    op: pin
    comment: The block size of the existing pool; the default became 122 in Kubespray 2.20.
    values: {calico_pool_blocksize_ipv6: 116}
    when: uses_calico and dual_stack
    safety: review
    level: info
    note: "`calico_pool_blocksize_ipv6` now defaults to 122. The old 116 is pinned to match the live IPv6 pool."
    action: "Keep the pin: the block size of an existing pool cannot change."
    source: https://github.com/kubernetes-sigs/kubespray/pull/9055
    example:
      before: |
        enable_dual_stack_networks: true
      after: |
        enable_dual_stack_networks: true

        # The block size of the existing pool; the default became 122 in Kubespray 2.20.
        calico_pool_blocksize_ipv6: 116

  - id: kube-image-repo-moved
    op: map-value
    variables: [kube_image_repo]
    pairs: [[k8s.gcr.io, registry.k8s.io]]
    safety: review
    checked: true
    note: Kubernetes images moved from `k8s.gcr.io` to `registry.k8s.io`.
    action: Make sure that nodes can reach `registry.k8s.io`, and update registry mirrors and allow-lists.
    source: https://github.com/kubernetes-sigs/kubespray/commit/bb530da5c2cd99afb94ac7dd0d78f1f4148ee02b
    example:
      before: |
        kube_image_repo: k8s.gcr.io
      after: |
        kube_image_repo: registry.k8s.io

  - id: kube-image-repo-default
    op: notice
    variables: [kube_image_repo]
    when: kube_image_repo is not defined
    safety: manual
    level: info
    note: "`kube_image_repo` now defaults to `registry.k8s.io` instead of `k8s.gcr.io`."
    action: Add the new name to any registry mirror or allow-list that has the old one.
    source: https://github.com/kubernetes-sigs/kubespray/commit/bb530da5c2cd99afb94ac7dd0d78f1f4148ee02b
    example:
      before: ""

  - id: apiserver-insecure-port-removed
    op: remove
    variables: [kube_apiserver_insecure_port, kube_apiserver_insecure_bind_address]
    any_value: true
    in_use: kube_apiserver_insecure_port | int != 0
    holds: "2.20-"
    safety: review
    note: The API server can no longer be given an insecure port.
    action: Move any clients of that port to the secure one, then delete these variables.
    source: https://github.com/kubernetes-sigs/kubespray/commit/24c8ba832a88ac865d06bfe384c88cba58e529ed
    example:
      before: |
        cluster_name: prod
        kube_apiserver_insecure_port: 0
      after: |
        cluster_name: prod

  - id: dynamic-kubelet-removed
    op: remove
    variables: [dynamic_kubelet_configuration, dynamic_kubelet_configuration_dir]
    any_value: true
    in_use: dynamic_kubelet_configuration | bool
    holds: "2.20-"
    safety: review
    note: Dynamic kubelet configuration is no longer supported.
    action: Move any settings that it delivered into `kubelet_config_extra_args`, then delete these variables.
    source: https://github.com/kubernetes-sigs/kubespray/commit/ae1dcb031f62733342c9b965bc063b08d7550e04
    example:
      before: |
        cluster_name: prod
        dynamic_kubelet_configuration: false
      after: |
        cluster_name: prod

  - id: dynamic-kubelet-directories-removed
    op: remove
    variables: [kubelet_config_dir, default_kubelet_config_dir]
    any_value: true
    safety: safe
    note: "`kubelet_config_dir` and `default_kubelet_config_dir` served only dynamic kubelet configuration."
    source: https://github.com/kubernetes-sigs/kubespray/commit/ae1dcb031f62733342c9b965bc063b08d7550e04
    example:
      before: |
        cluster_name: prod
        default_kubelet_config_dir: "{{ kube_config_dir }}/dynamic_kubelet_dir"
      after: |
        cluster_name: prod

  - id: docker-through-cri-dockerd
    op: notice
    variables: [container_manager]
    when: uses_docker and not cri_dockerd_enabled | bool and cri_dockerd_download_url is not defined
    safety: manual
    level: info
    warn_when: files_repo is defined or kubelet_download_url is defined
    note: The kubelet now always reaches Docker through cri-dockerd, which Kubespray downloads from GitHub.
    action: Without internet access, mirror the archive and set `cri_dockerd_download_url`.
    source: https://github.com/kubernetes-sigs/kubespray/commit/fad296616c6a1c739703fb13b79899d0b2644e48
    example:
      before: |
        container_manager: docker

  - id: cri-dockerd-switch-removed
    op: remove
    variables: [cri_dockerd_enabled]
    any_value: true
    safety: safe
    note: "`cri_dockerd_enabled` is no longer read, since Docker always uses cri-dockerd."
    source: https://github.com/kubernetes-sigs/kubespray/commit/fad296616c6a1c739703fb13b79899d0b2644e48
    example:
      before: |
        cluster_name: prod
        cri_dockerd_enabled: true
      after: |
        cluster_name: prod

  - id: metallb-auto-assign-typo
    op: rename
    names: {matallb_auto_assign: metallb_auto_assign}
    safety: safe
    note: The misspelt `matallb_auto_assign` is rejected. It is now `metallb_auto_assign`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8949
    example:
      before: |
        matallb_auto_assign: false
      after: |
        metallb_auto_assign: false

  - id: calico-autoallocateblocks-typo
    op: rename
    names: {calcio_ipam_autoallocateblocks: calico_ipam_autoallocateblocks}
    safety: safe
    note: The misspelt `calcio_ipam_autoallocateblocks` is rejected. It is now `calico_ipam_autoallocateblocks`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9056
    example:
      before: |
        calcio_ipam_autoallocateblocks: false
      after: |
        calico_ipam_autoallocateblocks: false

  - id: cri-socket-scheme
    op: replace-text
    variables: [cri_socket]
    pattern: "^/"
    replacement: "unix:///"
    safety: safe
    checked: true
    note: "`cri_socket` is now a URL. Kubespray no longer puts `unix://` in front of it."
    source: https://github.com/kubernetes-sigs/kubespray/commit/2cd8c51a07a3b9b6ffe697e2123abbb26117932f
    example:
      before: |
        cri_socket: /run/containerd/containerd.sock
      after: |
        cri_socket: unix:///run/containerd/containerd.sock

  - id: cilium-legacy-switches-removed
    op: remove
    variables: [cilium_enable_legacy_services, cilium_tofqdns_enable_poller]
    any_value: true
    safety: safe
    note: >-
      `cilium_enable_legacy_services` and `cilium_tofqdns_enable_poller` applied only to Cilium versions that are no
      longer supported.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9225
    example:
      before: |
        cluster_name: prod
        cilium_enable_legacy_services: false
      after: |
        cluster_name: prod

  - id: cilium-minimum-1-10
    op: notice
    variables: [cilium_version]
    when: >-
      uses_cilium and cilium_version is defined and cilium_version | string | regex_replace('^v', '') is version('1.10',
      '<')
    holds: "2.20-2.27"
    safety: manual
    note: Kubespray refuses a `cilium_version` below 1.10.
    action: Upgrade Cilium to 1.10 or later, one minor version at a time, and raise or remove the pin.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9225
    example:
      before: |
        kube_network_plugin: cilium
        cilium_version: v1.9.11

  - id: kubelet-webhook-authorization-default
    op: notice
    variables: [kubelet_authorization_mode_webhook]
    when: kubelet_authorization_mode_webhook is not defined
    safety: manual
    level: info
    note: >-
      For as long as the cluster is on 2.20, `kubelet_authorization_mode_webhook` defaults to false, so the kubelet API
      allows any authenticated request. From 2.21 on it is true again.
    action: Set it to true if the cluster will stay on 2.20 for long. Otherwise there is nothing to do.
    remedy: {kubelet_authorization_mode_webhook: true}
    source: https://github.com/kubernetes-sigs/kubespray/pull/9238
    example:
      before: ""

  - id: kube-vip-needs-strict-arp
    op: notice
    variables: [kube_vip_arp_enabled, kube_proxy_strict_arp]
    when: >-
      kube_vip_enabled | bool and kube_vip_arp_enabled | bool and kube_proxy_mode == 'ipvs' and not
      kube_proxy_strict_arp | bool
    holds: "2.20-2.31"
    safety: manual
    note: Kubespray now stops when kube-vip uses ARP and kube-proxy runs in IPVS mode without strict ARP.
    action: "Set `kube_proxy_strict_arp: true`."
    remedy: {kube_proxy_strict_arp: true}
    source: https://github.com/kubernetes-sigs/kubespray/pull/9223
    example:
      before: |
        kube_vip_enabled: true
        kube_vip_arp_enabled: true
