ref: "v2.22.0"
source: https://github.com/kubernetes-sigs/kubespray/tree/v2.22.0
kubernetes: {default: "1.26.5", minimum: "1.24.0"}
ansible_core: ">=2.11.0, <2.13"
rules:
  # It reads the old variables, so it comes before they are folded. The patterns reject what cannot hold .0 or .255:
  # IPv6, a range inside one /24 that has neither end of it, and a small network at neither end of its /24.
  - id: metallb-avoids-buggy-ips
    op: notice
    variables: [metallb_ip_range, metallb_additional_address_pools, metallb_avoid_buggy_ips]
    when: >-
      metallb_enabled | bool and (
        ([] if metallb_avoid_buggy_ips | bool else metallb_ip_range | default([], true) | list)
        + metallb_additional_address_pools | default({}, true) | items | map('last')
          | rejectattr('avoid_buggy_ips', 'true') | map(attribute='ip_range') | map('join', ' ') | join(' ') | split
      )
      | reject('search', ':')
      | reject('match', '([0-9.]+[.])[1-9][0-9]*-\\1(?!255)[0-9]+$')
      | reject('search', '[.](?!0/|128/25|192/26|224/27|240/28|248/29|252/30|25[45]/3)[0-9]+/(2[5-9]|3[012])$')
      | list | length > 0
    safety: manual
    level: warning
    note: >-
      In 2.22 and 2.23 MetalLB never hands out an address that ends in .0 or .255, whatever `metallb_avoid_buggy_ips`
      says, and a pool here may have one. A Service that holds such an address loses it.
    action: >-
      Move such Services to other addresses before this upgrade. No setting brings the addresses back before 2.24.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9120
    example:
      before: |
        metallb_enabled: true
        kube_proxy_strict_arp: true
        metallb_ip_range: [198.51.100.0/24]

  - id: metallb-config-folded
    op: custom
    function: fold_metallb_config
    variables:
      - metallb_config
      - metallb_ip_range
      - metallb_pool_name
      - metallb_auto_assign
      - metallb_avoid_buggy_ips
      - metallb_additional_address_pools
      - metallb_protocol
      - metallb_peers
      - metallb_controller_tolerations
    safety: review
    note: >-
      MetalLB address pools, their announcements and the tolerations of its controller now live in `metallb_config`. The
      old variables create no pool.
    action: >-
      Check the pools in `metallb_config`, and describe any BGP peers under its `layer3` key. Use 2.22.1 or later, since
      2.22.0 needs every section of the mapping to be present.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9120
    example:
      before: |
        metallb_enabled: true
        metallb_ip_range:
          - 192.0.2.0/28
      after: |
        metallb_enabled: true
        metallb_config:
          address_pools:
            loadbalanced:
              ip_range:
                - 192.0.2.0/28
              auto_assign: true
          layer2:
            - loadbalanced

  - id: metallb-pool-needs-auto-assign
    op: notice
    variables: [metallb_config]
    when: >-
      metallb_enabled | bool and metallb_config is defined and metallb_config is mapping and
      (metallb_config.address_pools | default({}, true)).values() | rejectattr('auto_assign', 'defined') | list |
      length > 0
    holds: "2.22-2.23"
    safety: manual
    note: In 2.22 and 2.23 the run stops at a pool of `metallb_config` that does not say `auto_assign`.
    action: "Give each pool `auto_assign: true`, or false if Services must ask for the pool by name."
    source: https://github.com/kubernetes-sigs/kubespray/pull/9120
    example:
      before: |
        metallb_enabled: true
        metallb_config:
          address_pools:
            main: {ip_range: [192.0.2.10-192.0.2.20]}

  - id: canal-plugin-removed
    op: notice
    variables: [kube_network_plugin, canal_*]
    when: kube_network_plugin == 'canal'
    holds: "2.22-"
    safety: manual
    note: "Kubespray no longer supports the Canal network plugin and rejects `kube_network_plugin: canal`."
    action: Move the cluster to a supported network plugin before this upgrade, then change `kube_network_plugin`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10100
    example:
      before: |
        kube_network_plugin: canal

  - id: canal-settings-removed
    op: remove
    variables: [canal_*]
    any_value: true
    when: kube_network_plugin != 'canal'
    safety: safe
    note: The settings of the Canal network plugin went with the plugin.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10100
    example:
      before: |
        cluster_name: prod
        canal_iface: eth1
      after: |
        cluster_name: prod

  - id: disable-swap-renamed
    op: rename
    names: {disable_swap: kubelet_fail_swap_on}
    safety: review
    note: >-
      `disable_swap` is merged into `kubelet_fail_swap_on`, which now decides both whether swap is turned off and
      whether the kubelet tolerates it.
    action: If the value is false, check that you want the kubelet to run with swap.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10036
    example:
      before: |
        disable_swap: false
      after: |
        kubelet_fail_swap_on: false

  - id: cilium-ipam-mode-default
    op: pin
    comment: The default became cluster-pool in Kubespray 2.22.
    values: {cilium_ipam_mode: kubernetes}
    when: uses_cilium
    safety: review
    level: info
    note: >-
      `cilium_ipam_mode` now defaults to `cluster-pool`. The old `kubernetes` is pinned, because a change of mode gives
      nodes new pod ranges.
    action: Keep the pin for the life of the cluster.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9443
    example:
      before: |
        kube_network_plugin: cilium
      after: |
        kube_network_plugin: cilium

        # The default became cluster-pool in Kubespray 2.22.
        cilium_ipam_mode: kubernetes

  - id: cilium-proxy-replacement-probe
    op: map-value
    variables: [cilium_kube_proxy_replacement]
    pairs: [[probe, partial]]
    safety: review
    checked: true
    note: Cilium no longer has the `probe` mode of `cilium_kube_proxy_replacement`. The nearest is `partial`.
    action: >-
      `partial` does not turn features on by itself. Enable those you rely on, such as NodePort or HostPort handling, in
      `cilium_config_extra_vars`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9929
    example:
      before: |
        cilium_kube_proxy_replacement: probe
      after: |
        cilium_kube_proxy_replacement: partial

  - id: cilium-proxy-replacement-default
    op: notice
    variables: [cilium_kube_proxy_replacement]
    when: uses_cilium and cilium_kube_proxy_replacement is not defined
    safety: manual
    level: warning
    note: >-
      `cilium_kube_proxy_replacement` now defaults to `partial` instead of `probe`, so Cilium no longer turns on
      whatever the kernel supports.
    action: Enable the features you rely on, such as NodePort or HostPort handling, in `cilium_config_extra_vars`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9929
    example:
      before: |
        kube_network_plugin: cilium

  - id: containerd-insecure-registries-empty
    op: map-value
    variables: [containerd_insecure_registries]
    pairs: [[[], {}]]
    safety: safe
    checked: true
    note: An empty `containerd_insecure_registries` must be a mapping, not a list.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9729
    example:
      before: |
        containerd_insecure_registries: []
      after: |
        containerd_insecure_registries: {}

  - id: localhost-kubeapi-switch-removed
    op: remove
    variables: [use_localhost_as_kubeapi_loadbalancer]
    safety: review
    note: >-
      `use_localhost_as_kubeapi_loadbalancer` is no longer read. Network plugins reach the API through localhost
      whenever `loadbalancer_apiserver_localhost` is on.
    action: Check `loadbalancer_apiserver_localhost`, then delete the old variable.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9718
    example:
      before: |
        cluster_name: prod
        use_localhost_as_kubeapi_loadbalancer: false
      after: |
        cluster_name: prod

  - id: crio-pids-limit-removed
    op: remove
    variables: [crio_pids_limit]
    stock: {crio_pids_limit: [1024]}
    keep_empty: true
    safety: review
    note: CRI-O is no longer given a process limit per container.
    action: Set `kubelet_pod_pids_limit`, which counts per pod, then delete `crio_pids_limit`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10056
    example:
      before: |
        cluster_name: prod
        crio_pids_limit: 1024
      after: |
        cluster_name: prod

  - id: openstack-octavia-switch-removed
    op: remove
    variables: [external_openstack_lbaas_use_octavia]
    stock: {external_openstack_lbaas_use_octavia: [true]}
    safety: safe
    note: >-
      `external_openstack_lbaas_use_octavia` is no longer passed to the OpenStack controller, which uses Octavia by
      default.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9899
    example:
      before: |
        cluster_name: prod
        external_openstack_lbaas_use_octavia: true
      after: |
        cluster_name: prod

  - id: openstack-monitor-defaults-removed
    op: notice
    variables: [external_openstack_lbaas_create_monitor]
    when: >-
      external_cloud_provider | default('') == 'openstack' and external_openstack_lbaas_create_monitor | bool and
      (external_openstack_lbaas_monitor_delay is not defined or external_openstack_lbaas_monitor_timeout is not defined
      or external_openstack_lbaas_monitor_max_retries is not defined)
    safety: manual
    level: warning
    note: >-
      The health monitors of OpenStack load balancers now use the defaults of the controller, no longer a delay of `1m`,
      a timeout of `30s` and 3 retries.
    action: Set the three `external_openstack_lbaas_monitor_*` variables to keep the old timing.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9899
    example:
      before: |
        cloud_provider: external
        external_cloud_provider: openstack
        external_openstack_lbaas_create_monitor: true

  - id: ingress-certgen-image-typo
    op: rename
    names:
      ingress_nginx_kube_webhook_certgen_imae_tag: ingress_nginx_kube_webhook_certgen_image_tag
      ingress_nginx_kube_webhook_certgen_imae_repo: ingress_nginx_kube_webhook_certgen_image_repo
    safety: safe
    note: The image variables of the ingress-nginx certificate job now spell `image` correctly.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9818
    example:
      before: |
        ingress_nginx_kube_webhook_certgen_imae_tag: v1.3.0
      after: |
        ingress_nginx_kube_webhook_certgen_image_tag: v1.3.0

  - id: kube-proxy-udp-timeout-removed
    op: remove
    variables: [kube_proxy_udp_idle_timeout]
    any_value: true
    safety: safe
    note: kube-proxy no longer has the setting behind `kube_proxy_udp_idle_timeout`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/9925
    example:
      before: |
        cluster_name: prod
        kube_proxy_udp_idle_timeout: 250ms
      after: |
        cluster_name: prod

  - id: audit-log-backups-default
    op: notice
    variables: [audit_log_maxbackups]
    when: kubernetes_audit | bool and audit_log_maxbackups is not defined
    safety: manual
    level: info
    note: "`audit_log_maxbackups` now defaults to 10 instead of 1, so audit logs take more disk space."
    action: Check the free space on control plane hosts, or set the old value.
    remedy: {audit_log_maxbackups: 1}
    source: https://github.com/kubernetes-sigs/kubespray/pull/9939
    example:
      before: |
        kubernetes_audit: true

  - id: metrics-server-port-default
    op: pin
    comment: The default became 10250, the kubelet's port, in Kubespray 2.22.
    values: {metrics_server_container_port: 4443}
    when: metrics_server_enabled | bool and metrics_server_host_network | bool
    safety: review
    level: info
    note: >-
      `metrics_server_container_port` now defaults to 10250, which the kubelet already holds on the host network. The
      old 4443 is pinned.
    action: Keep the pin for as long as Metrics Server uses the host network.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10026
    example:
      before: |
        metrics_server_enabled: true
        metrics_server_host_network: true
      after: |
        metrics_server_enabled: true
        metrics_server_host_network: true

        # The default became 10250, the kubelet's port, in Kubespray 2.22.
        metrics_server_container_port: 4443
