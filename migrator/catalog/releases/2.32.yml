# v2.32.0 is out, but its tag has not been read. This is the development branch a month earlier, with what the release
# notes and the first bug reports add to it.
ref: "46dbdd399"
provisional: true
source: https://github.com/kubernetes-sigs/kubespray/tree/46dbdd399
kubernetes: {default: "1.36.4", minimum: "1.34.0"}
ansible_core: ">=2.19.0, <2.20"
rules:
  - id: ansible-core-2-19-required
    op: notice
    when: "true"
    safety: manual
    level: info
    note: >-
      Kubespray now runs only on ansible-core 2.19 (Ansible 12). There a condition must give a boolean, and
      `-e name=true` gives text.
    action: >-
      Rebuild the Python environment from this release's `requirements.txt`. In scripts, pass booleans as JSON:
      `-e '{"name": true}'`. Check your own playbooks and templates against the porting guide of Ansible 12.
    source: https://github.com/kubernetes-sigs/kubespray/issues/13430
    example:
      before: |
        cluster_name: prod

  - id: conditions-need-booleans
    op: custom
    function: write_real_booleans
    variables: []
    safety: safe
    note: >-
      ansible-core 2.19 stops where a task's condition gives text, a number or null. A switch that tasks test as it is
      gets the boolean that it has counted as.
    source: https://github.com/kubernetes-sigs/kubespray/issues/13524
    example:
      before: |
        drain_fallback_enabled: "true"  # for stubborn pods
        metrics_server_enabled: 0
      after: |
        drain_fallback_enabled: true  # for stubborn pods
        metrics_server_enabled: false

  - id: ipv6-range-assertions-broken
    op: notice
    variables: [ipv6_stack, enable_dual_stack_networks]
    when: dual_stack
    holds: "2.32.0"
    safety: manual
    note: >-
      With IPv6 on, v2.32.0 stops at its checks of the IPv6 service and pod ranges even when they are right, because
      ansible-core 2.19 does not accept how the checks are written.
    action: >-
      Use a tag that fixes this, or run with `ANSIBLE_ALLOW_BROKEN_CONDITIONALS=true` in the environment. No inventory
      value helps.
    source: https://github.com/kubernetes-sigs/kubespray/issues/13547
    example:
      before: |
        ipv6_stack: true

  - id: any-errors-fatal-renamed
    op: notice
    variables: [any_errors_fatal]
    when: not any_errors_fatal | default(true) | bool
    holds: "2.32-"
    safety: manual
    level: warning
    note: >-
      `any_errors_fatal` has no effect, because Ansible reserves the name. The plays now read
      `kubespray_any_errors_fatal`.
    action: >-
      Delete it. To let a run go on after a host fails, pass `-e '{"kubespray_any_errors_fatal": false}'`.
    unset: any_errors_fatal
    source: https://github.com/kubernetes-sigs/kubespray/pull/13488
    example:
      before: |
        any_errors_fatal: false

  - id: cilium-needs-root-owner
    op: notice
    variables: [kube_owner, kube_network_plugin]
    when: uses_cilium and kube_owner != 'root'
    holds: "2.32-"
    safety: manual
    note: With Cilium, Kubespray now stops unless `kube_owner` is `root`. The default is `kube`.
    action: "Set `kube_owner: root`. That changes the owner of the Kubernetes and CNI directories on the nodes."
    remedy: {kube_owner: root}
    source: https://github.com/kubernetes-sigs/kubespray/pull/13385
    example:
      before: |
        kube_network_plugin: cilium

  - id: cilium-native-routing-unconfirmed
    op: notice
    variables: [cilium_tunnel_mode]
    when: >-
      uses_cilium and cilium_tunnel_mode == 'disabled' and 'tunnelProtocol' not in cilium_extra_values | default({},
      true)
    holds: "2.32.0"
    safety: manual
    level: warning
    note: >-
      From 2.28 to 2.31, `cilium_tunnel_mode: disabled` stops the Cilium agents. A fix has been merged, but we have not
      seen whether v2.32.0 has it.
    action: >-
      Check that Cilium's `values.yaml.j2` in your Kubespray writes `routingMode`. Or delete `cilium_tunnel_mode` and
      put `routingMode: native` in `cilium_extra_values`, which works either way.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13427
    example:
      before: |
        kube_network_plugin: cilium
        cilium_tunnel_mode: disabled

  - id: eviction-hard-control-plane-rejected
    op: remove
    variables: [eviction_hard_control_plane]
    safety: review
    level: action-required
    note: "`eviction_hard_control_plane`, which has had no effect since 2.27, is now rejected."
    action: >-
      If you want these thresholds, set them as `eviction_hard` for the `kube_control_plane` group. Then delete the
      variable: a longer name that ends with it is rejected too.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13400
    example:
      before: |
        cluster_name: prod
        eviction_hard_control_plane: {}
      after: |
        cluster_name: prod

  - id: cloud-provider-null
    op: map-value
    variables: [cloud_provider]
    pairs: [[null, ""]]
    safety: safe
    checked: true
    note: A `cloud_provider` with no value is now rejected. An empty string means no provider.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13304
    example:
      before: |
        cloud_provider: null
      after: |
        cloud_provider: ""

  - id: cilium-image-variables-renamed
    op: rename
    names:
      cilium_hubble_certgen_image_tag: cilium_certgen_image_tag
      cilium_hubble_certgen_image_repo: cilium_certgen_image_repo
      cilium_hubble_certgen_digest_checksum: cilium_certgen_digest_checksum
      cilium_hubble_envoy_image_tag: cilium_envoy_image_tag
      cilium_hubble_envoy_image_repo: cilium_envoy_image_repo
      cilium_hubble_envoy_digest_checksum: cilium_envoy_digest_checksum
    safety: safe
    note: The variables for the certgen and Envoy images of Cilium no longer have `hubble_` in their names.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13260
    example:
      before: |
        cilium_hubble_certgen_image_tag: v0.2.4
      after: |
        cilium_certgen_image_tag: v0.2.4

  - id: cilium-gateway-api-versions
    op: notice
    variables: [cilium_version, gateway_api_version, gateway_api_channel, cilium_gateway_api_enabled]
    when: >-
      uses_cilium and cilium_gateway_api_enabled | bool and gateway_api_enabled | bool and cilium_version | string is
      version('1.20.0', '<') and gateway_api_version | string is version('1.5.0', '>=') and gateway_api_channel ==
      'standard'
    holds: "2.32-"
    safety: manual
    note: Kubespray now stops when a Cilium older than 1.20 serves the standard channel of Gateway API 1.5 or later.
    action: "Upgrade Cilium to 1.20, pin `gateway_api_version: 1.4.1`, or set `gateway_api_channel: experimental`."
    remedy: {gateway_api_version: 1.4.1}
    source: https://github.com/kubernetes-sigs/kubespray/pull/13223
    example:
      before: |
        kube_network_plugin: cilium
        cilium_version: 1.19.3
        cilium_gateway_api_enabled: true
        gateway_api_enabled: true

  # The tag's default is 1.6.2, newer than that of `ref`, so only a pin counts.
  - id: cilium-needs-newer-gateway-api
    op: notice
    variables: [gateway_api_version, cilium_version]
    when: >-
      uses_cilium and cilium_gateway_api_enabled | bool and gateway_api_enabled | bool and gateway_api_version is
      defined and gateway_api_version | string is version('1.6.1', '<') and cilium_version | string is
      version('1.20.0', '>=')
    holds: "2.32-"
    safety: manual
    note: Cilium 1.20 needs Gateway API 1.6.1 or later for its Gateway support, and an older one is pinned.
    action: Delete `gateway_api_version`. The default of v2.32.0 is new enough.
    unset: gateway_api_version
    source: https://github.com/kubernetes-sigs/kubespray/pull/13534
    example:
      before: |
        kube_network_plugin: cilium
        cilium_gateway_api_enabled: true
        gateway_api_enabled: true
        gateway_api_version: 1.4.1

  - id: cilium-node-cidrs-not-allocated
    op: notice
    variables: [cilium_ipam_mode]
    when: kube_network_plugin == 'cilium' and cilium_ipam_mode == 'cluster-pool'
    safety: manual
    level: warning
    note: With the `cluster-pool` mode of Cilium, the controller manager no longer gives new nodes a pod range.
    action: Check that nothing else reads `spec.podCIDR` from Node objects.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13148
    example:
      before: |
        kube_network_plugin: cilium

  - id: node-mask-flag-still-conflicts
    op: notice
    variables: [kube_kubeadm_controller_extra_args]
    when: >-
      control_plane and kube_controller_manager_allocate_node_cidrs | bool and (not uses_calico or
      calico_ipam_host_local | bool) and not (kube_network_plugin == 'cilium' and cilium_ipam_mode == 'cluster-pool')
      and 'node-cidr-mask-size' in kube_kubeadm_controller_extra_args | default({}, true)
    holds: "2.32-"
    safety: manual
    note: >-
      Where it allocates pod ranges, the controller manager gets `node-cidr-mask-size-ipv4` or
      `node-cidr-mask-size-ipv6`. It does not start if it also gets `node-cidr-mask-size`.
    action: Move the value to `kube_network_node_prefix`, and delete the flag.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11953
    example:
      before: |
        kube_network_plugin: flannel
        kube_kubeadm_controller_extra_args:
          node-cidr-mask-size: "25"

  - id: kata-archive-format
    op: replace-text
    variables: [kata_containers_download_url]
    pattern: '\.tar\.xz$'
    replacement: ".tar.zst"
    when: kata_containers_enabled | bool
    safety: review
    checked: true
    level: action-required
    note: Kata Containers now comes as a `.tar.zst` archive.
    action: Add the new archive to your mirror.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13389
    example:
      before: |
        kata_containers_enabled: true
        kata_containers_download_url: https://mirror.example.org/kata-static.tar.xz
      after: |
        kata_containers_enabled: true
        kata_containers_download_url: https://mirror.example.org/kata-static.tar.zst

  - id: apiserver-count-removed
    op: remove
    variables: [kube_apiserver_count]
    any_value: true
    safety: safe
    note: The API server is no longer told how many copies of it run, so `kube_apiserver_count` is not read.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13262
    example:
      before: |
        cluster_name: prod
        kube_apiserver_count: 3
      after: |
        cluster_name: prod

  - id: dns-autoscaler-node-selector-applied
    op: notice
    variables: [dns_autoscaler_deployment_nodeselector]
    when: >-
      dns_mode in ['coredns', 'coredns_dual'] and enable_dns_autoscaler | bool and
      dns_autoscaler_deployment_nodeselector != 'kubernetes.io/os: linux'
    safety: manual
    level: warning
    note: >-
      `dns_autoscaler_deployment_nodeselector` was overridden by a second selector in the manifest. It now applies.
    action: Check that some node has that label, or the autoscaler stays pending.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13290
    example:
      before: |
        dns_autoscaler_deployment_nodeselector: "example.org/role: infra"

  - id: system-upgrade-reboots-on-demand
    op: notice
    variables: [system_upgrade_reboot]
    when: system_upgrade | bool and system_upgrade_reboot == 'always'
    safety: manual
    level: warning
    note: >-
      On Debian and Ubuntu, Kubespray now reboots only when the system asks for it, even with `system_upgrade_reboot:
      always`.
    action: If those hosts must reboot with every upgrade, reboot them yourself.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13327
    example:
      before: |
        system_upgrade: true
        system_upgrade_reboot: always

  - id: flannel-follows-nftables
    op: notice
    variables: [kube_proxy_mode]
    when: >-
      kube_network_plugin == 'flannel' and kube_proxy_mode == 'nftables' and flannel_version | string is
      version('0.25.5', '>=')
    safety: manual
    level: warning
    note: >-
      With `kube_proxy_mode: nftables`, Flannel now writes its masquerading and forwarding rules with nftables instead
      of iptables.
    action: >-
      Check that no iptables rule or policy on the nodes drops pod traffic that Flannel's own rules used to accept.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13291
    example:
      before: |
        kube_network_plugin: flannel
        kube_proxy_mode: nftables

  - id: calico-ipv6-pool-spelling
    op: notice
    variables: [calico_pool_cidr_ipv6, kube_pods_subnet_ipv6]
    when: >-
      uses_calico and dual_stack and calico_pool_cidr_ipv6 | default(kube_pods_subnet_ipv6) | string is
      search('(^|:)0[0-9a-f]|[A-F]')
    holds: "2.32-"
    safety: manual
    level: warning
    note: >-
      2.32.0 compares Calico's live IPv6 pool with the inventory as text. With leading zeros or capitals in the range,
      as in the default, it stops on an existing cluster.
    action: Spell the range as `calicoctl get ippool` prints it, such as `::1:0/112` for `::1:0000/112`.
    source: https://github.com/kubernetes-sigs/kubespray/issues/13550
    example:
      before: |
        ipv6_stack: true
