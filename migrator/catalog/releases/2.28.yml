ref: "v2.28.0"
source: https://github.com/kubernetes-sigs/kubespray/tree/v2.28.0
kubernetes: {default: "1.32.5", minimum: "1.30.0"}
ansible_core: ">=2.16.4, <2.17"
rules:
  - id: version-prefix-dropped
    op: custom
    function: drop_version_prefix
    variables:
      - argocd_version
      - aws_ebs_csi_plugin_version
      - azure_csi_plugin_version
      - calico_version
      - calico_apiserver_version
      - calico_cni_version
      - calico_ctl_version
      - calico_policy_version
      - calico_typha_version
      - cert_manager_version
      - cilium_version
      - cilium_cli_version
      - cinder_csi_plugin_version
      - cni_version
      - coredns_version
      - crictl_version
      - crio_version
      - dnsautoscaler_version
      - etcd_version
      - flannel_version
      - flannel_cni_version
      - gateway_api_version
      - gcp_pd_csi_plugin_version
      - helm_version
      - ingress_nginx_version
      - kube_version
      - kube_major_version
      - kube_ovn_version
      - kube_router_version
      - kube_vip_version
      - local_path_provisioner_version
      - local_volume_provisioner_version
      - metallb_version
      - metrics_server_version
      - multus_version
      - netcheck_version
      - node_feature_discovery_version
      - pod_infra_version
      - runc_version
      - scheduler_plugins_version
      - skopeo_version
      - yq_version
      - kube_version_min_required
    safety: safe
    checked: true
    note: Version variables no longer start with `v`. URLs and image tags that are built from them have to supply it.
    source: https://github.com/kubernetes-sigs/kubespray/commit/f6ae46c9d88cd34bb33ab558b4a7804b34f4e8d9
    example:
      before: |
        kube_version: v1.31.4
        kubectl_download_url: "https://mirror.example.org/{{ kube_version }}/kubectl"
      after: |
        kube_version: 1.31.4
        kubectl_download_url: "https://mirror.example.org/v{{ kube_version }}/kubectl"

  - id: checksum-algorithm-prefix
    op: replace-text
    variables: ["*_binary_checksum", "*_archive_checksum"]
    pattern: "^([0-9a-fA-F]{64})$"
    replacement: 'sha256:\1'
    safety: safe
    checked: true
    note: The checksum of a downloaded file now starts with the name of its algorithm. Image digests do not.
    source: https://github.com/kubernetes-sigs/kubespray/commit/800c84dcc93fa98382064214645b45a68fd696e7
    example:
      before: |
        runc_binary_checksum: 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
      after: |
        runc_binary_checksum: sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef

  - id: version-table-prefix-dropped
    op: custom
    function: drop_prefix_in_tables
    variables: [crictl_supported_versions, crio_supported_versions, etcd_supported_versions,
      pod_infra_supported_versions, scheduler_plugins_supported_versions, snapshot_controller_supported_versions]
    safety: safe
    checked: true
    note: The `*_supported_versions` tables are now looked up by a Kubernetes version without `v`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11890
    example:
      before: |
        etcd_supported_versions:
          v1.31: v3.5.16
      after: |
        etcd_supported_versions:
          "1.31": 3.5.16

  - id: download-checksum-key
    op: custom
    function: prefix_download_checksums
    variables: [downloads]
    safety: safe
    checked: true
    note: File entries in `downloads` now have a `checksum` key, with the algorithm in its value, instead of `sha256`.
    source: https://github.com/kubernetes-sigs/kubespray/commit/800c84dcc93fa98382064214645b45a68fd696e7
    example:
      before: |
        downloads:
          tool:
            file: true
            sha256: 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
      after: |
        downloads:
          tool:
            file: true
            checksum: sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef

  - id: checksum-tables-not-overridable
    op: notice
    variables:
      - calico_crds_archive_checksums
      - calicoctl_binary_checksums
      - ciliumcli_binary_checksums
      - cni_binary_checksums
      - containerd_archive_checksums
      - cri_dockerd_archive_checksums
      - crictl_checksums
      - crio_archive_checksums
      - crun_checksums
      - etcd_binary_checksums
      - gvisor_containerd_shim_binary_checksums
      - gvisor_runsc_binary_checksums
      - helm_archive_checksums
      - kata_containers_binary_checksums
      - kubeadm_checksums
      - kubectl_checksums
      - kubelet_checksums
      - nerdctl_archive_checksums
      - runc_checksums
      - skopeo_binary_checksums
      - youki_checksums
      - yq_checksums
    safety: manual
    note: The checksum tables are now role variables, which outrank the inventory, so a table set here is ignored.
    action: >-
      For a version that Kubespray does not list, set the single checksum, such as `runc_binary_checksum: sha256:...`.
      Then delete the table.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12234
    example:
      before: |
        runc_checksums:
          amd64:
            v1.2.4: 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef

  - id: image-digests-ignored
    op: notice
    variables: ["*_digest_checksum"]
    group: all
    holds: "2.28-"
    safety: manual
    level: warning
    note: >-
      Kubespray no longer pulls or checks an image by its `*_digest_checksum`. It pulls the tag, whatever that points
      to.
    action: If the digest matters, enforce it in your registry or with an admission policy. Then delete the variable.
    source: https://github.com/kubernetes-sigs/kubespray/commit/800c84dcc93fa98382064214645b45a68fd696e7
    example:
      before: |
        etcd_digest_checksum: 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef

  - id: dual-stack-renamed
    op: rename
    names: {enable_dual_stack_networks: ipv6_stack}
    safety: safe
    note: >-
      `enable_dual_stack_networks` is now `ipv6_stack`. IPv4 has its own switch, `ipv4_stack`, which is on by default.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11953
    example:
      before: |
        enable_dual_stack_networks: true
      after: |
        ipv6_stack: true

  - id: dual-stack-node-address
    op: notice
    variables: [kubelet_address, ip6]
    when: dual_stack and ipv4_stack | bool and ip6 is not defined and kubelet_address is not defined
    safety: manual
    level: warning
    note: >-
      On a dual-stack host without `ip6`, the kubelet used to register its IPv4 address alone. It now adds the address
      of the host's default IPv6 route, or `::1` if there is none, which the kubelet refuses.
    action: >-
      Set `ip6` on each host. To stay with IPv4 node addresses, set `kubelet_address: "{{ main_ip }}"`.
    remedy: {kubelet_address: "{{ main_ip }}"}
    source: https://github.com/kubernetes-sigs/kubespray/pull/11953
    example:
      before: |
        ipv6_stack: true

  - id: dual-stack-kubelet-confined
    op: notice
    variables: [kubelet_secure_addresses, kubelet_systemd_hardening]
    when: >-
      dual_stack and ipv4_stack | bool and kubelet_systemd_hardening | bool and kubelet_secure_addresses is not defined
      and kube_node_addresses is not defined
    holds: "2.28-2.29"
    safety: manual
    note: >-
      On a dual-stack cluster, 2.28 and 2.29 join the two addresses of each node with a comma in the kubelet's
      `IPAddressAllow`. systemd drops such entries, which cuts the kubelet off from the other nodes.
    action: >-
      Until 2.30, write out `kubelet_secure_addresses`: `localhost link-local`, the pod ranges and the node addresses,
      with spaces between them.
    source: https://github.com/kubernetes-sigs/kubespray/commit/51304d57e2a25b38487d803f0f162218ffcebfc5
    example:
      before: |
        ipv6_stack: true
        kubelet_systemd_hardening: true

  - id: dual-stack-haproxy
    op: notice
    variables: [loadbalancer_apiserver_type]
    when: >-
      dual_stack and loadbalancer_apiserver_type == 'haproxy' and loadbalancer_apiserver_localhost |
      default(loadbalancer_apiserver is not defined) | bool and not haproxy_image_tag | string is match('2[.]')
    holds: "2.28-2.29"
    safety: manual
    level: warning
    note: >-
      With IPv6, the configuration of the local HAProxy has a stray `;`, on which the HAProxy 3 of 2.28 and 2.29 may not
      start.
    action: Until 2.30, pin `haproxy_image_tag` to the version that runs now, or use nginx as the local load balancer.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12862
    example:
      before: |
        ipv6_stack: true
        loadbalancer_apiserver_type: haproxy

  - id: weave-range-dual-stack
    op: pin
    comment: The default includes the IPv6 range from Kubespray 2.28.
    computed: {weave_ipalloc_range: kube_pods_subnet}
    when: kube_network_plugin == 'weave' and dual_stack
    safety: safe
    note: >-
      `weave_ipalloc_range` now defaults to the IPv4 and IPv6 pod ranges together. Weave takes one range, so the IPv4
      one is pinned.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11953
    example:
      before: |
        kube_network_plugin: weave
        ipv6_stack: true
      after: |
        kube_network_plugin: weave
        ipv6_stack: true

        # The default includes the IPv6 range from Kubespray 2.28.
        weave_ipalloc_range: 10.233.64.0/18

  - id: node-mask-flag-conflict
    op: notice
    variables: [kube_kubeadm_controller_extra_args]
    when: >-
      control_plane and (not uses_calico or calico_ipam_host_local | bool) and 'node-cidr-mask-size' in
      kube_kubeadm_controller_extra_args | default({}, true)
    holds: "2.28-2.31"
    safety: manual
    note: >-
      From 2.28, Kubespray gives the controller manager `node-cidr-mask-size-ipv4` or `node-cidr-mask-size-ipv6`. It
      does not start if it also gets `node-cidr-mask-size`.
    action: Move the value to `kube_network_node_prefix`, and delete the flag.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11953
    example:
      before: |
        kube_network_plugin: flannel
        kube_kubeadm_controller_extra_args:
          node-cidr-mask-size: "25"

  - id: calico-ipv6-vxlan-default
    op: pin
    comment: The default became Always in Kubespray 2.28.
    values: {calico_vxlan_mode_ipv6: Never}
    when: uses_calico and dual_stack
    safety: review
    level: info
    note: "`calico_vxlan_mode_ipv6` now defaults to `Always`. The old `Never` is pinned to match the live IPv6 pool."
    action: Keep the pin unless you move IPv6 traffic to VXLAN as a separate job.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11953
    example:
      before: |
        ipv6_stack: true
      after: |
        ipv6_stack: true

        # The default became Always in Kubespray 2.28.
        calico_vxlan_mode_ipv6: Never

  - id: calico-service-routes-unparsable
    op: notice
    variables: [calico_advertise_cluster_ips]
    when: uses_calico and calico_advertise_cluster_ips | default(false) | bool
    holds: "2.28.0"
    safety: manual
    note: >-
      With `calico_advertise_cluster_ips`, Kubespray writes a BGP configuration that does not parse, and the run stops.
    action: Use 2.28.1 or later.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12258
    example:
      before: |
        calico_advertise_cluster_ips: true

  - id: calico-service-routes-dual-stack
    op: notice
    variables: [calico_advertise_cluster_ips]
    when: >-
      uses_calico and dual_stack and ipv4_stack | bool and calico_advertise_cluster_ips | default(false) | bool and
      kube_service_addresses not in calico_advertise_service_external_ips
    holds: "2.28-"
    safety: manual
    level: warning
    note: >-
      On a dual-stack cluster, `calico_advertise_cluster_ips` now advertises only the IPv6 Service range. The IPv4 range
      is lost.
    action: Add the IPv4 Service range to `calico_advertise_service_external_ips`, so that peers keep their route to it.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11953
    example:
      before: |
        ipv6_stack: true
        calico_advertise_cluster_ips: true

  - id: calico-etcd-policies-not-read
    op: notice
    variables: [calico_datastore]
    when: uses_calico and calico_datastore == 'etcd' and enable_network_policy | bool
    holds: "2.28"
    safety: manual
    level: warning
    note: >-
      With the etcd datastore, 2.28 takes away the right of calico-kube-controllers to read NetworkPolicy objects, so
      changes to them do not reach Calico.
    action: >-
      Until 2.29, let that service account list and watch `networkpolicies` of `networking.k8s.io`, in a role of your
      own.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12344
    example:
      before: |
        calico_datastore: etcd

  - id: bind-address-default
    op: notice
    variables: [kube_apiserver_bind_address, kube_controller_manager_bind_address, kube_scheduler_bind_address]
    when: >-
      control_plane and (kube_apiserver_bind_address is not defined or kube_controller_manager_bind_address is not
      defined or kube_scheduler_bind_address is not defined)
    safety: manual
    level: info
    note: The API server, controller manager and scheduler now listen on `::` by default instead of `0.0.0.0`.
    action: If the hosts have IPv6 addresses, check that firewall rules cover these ports for IPv6 too.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11953
    example:
      before: ""

  - id: kubelet-bind-address-default
    op: notice
    variables: [kubelet_bind_address]
    when: kubelet_bind_address is not defined and ip is not defined
    safety: manual
    level: info
    warn_when: kubelet_address is defined
    note: On a host without `ip`, the kubelet now listens on the host's main address only, instead of on all of them.
    action: >-
      If anything reaches port 10250 through localhost or another interface, set `kubelet_bind_address: 0.0.0.0`.
    remedy: {kubelet_bind_address: 0.0.0.0}
    source: https://github.com/kubernetes-sigs/kubespray/pull/11953
    example:
      before: ""

  - id: apiserver-bind-address-wildcard
    op: notice
    variables: [kube_apiserver_bind_address]
    when: >-
      control_plane and kube_apiserver_bind_address == '0.0.0.0' and (loadbalancer_apiserver is not
      defined or loadbalancer_apiserver_localhost | default(false) | bool)
    holds: "2.28-"
    safety: manual
    note: >-
      Kubespray now recognises only `::` as a wildcard in `kube_apiserver_bind_address`. With `0.0.0.0`, control plane
      hosts use that as the API address and also get the local load balancer, by default on the port of the API server.
    action: Delete `kube_apiserver_bind_address` or set it to `"::"`.
    remedy: {kube_apiserver_bind_address: "::"}
    source: https://github.com/kubernetes-sigs/kubespray/pull/11953
    example:
      before: |
        kube_apiserver_bind_address: 0.0.0.0

  - id: apiserver-tracing-endpoint-default
    op: pin
    comment: "Kubespray 2.28 cannot write its own default, [::]:4317."
    values: {kube_apiserver_tracing_endpoint: "0.0.0.0:4317"}
    when: kube_apiserver_tracing | bool
    safety: safe
    note: >-
      `kube_apiserver_tracing_endpoint` now defaults to `[::]:4317`, which 2.28 writes without quotes, so that the API
      server cannot read the file. The old default is pinned.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12371
    example:
      before: |
        kube_apiserver_tracing: true
      after: |
        kube_apiserver_tracing: true

        # Kubespray 2.28 cannot write its own default, [::]:4317.
        kube_apiserver_tracing_endpoint: 0.0.0.0:4317

  - id: apiserver-tracing-endpoint-unquoted
    op: notice
    variables: [kube_apiserver_tracing_endpoint, kube_apiserver_tracing]
    when: control_plane and kube_apiserver_tracing | bool and (kube_apiserver_tracing_endpoint | string).startswith('[')
    holds: "2.28"
    safety: manual
    note: >-
      2.28 writes `kube_apiserver_tracing_endpoint` without quotes. With an IPv6 address, such as the default, the API
      server cannot read the file and does not start.
    action: Until 2.29, give the endpoint as a name or an IPv4 address, such as `localhost:4317`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12371
    example:
      before: |
        kube_apiserver_tracing: true

  - id: apiserver-wildcard-name-unquoted
    op: notice
    variables: [supplementary_addresses_in_ssl_keys]
    when: >-
      control_plane and supplementary_addresses_in_ssl_keys | default([], true) | selectattr('startswith', 'defined') |
      select('match', '[*]') | list
    holds: "2.28"
    safety: manual
    note: >-
      2.28 writes the names of the API server's certificate without quotes. One that starts with `*` makes the kubeadm
      configuration unreadable.
    action: Until 2.29, list the names that the wildcard stands for.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12256
    example:
      before: |
        supplementary_addresses_in_ssl_keys: ["*.api.example.org"]

  - id: kubeadm-upgrade-node-phases
    op: notice
    variables: [kube_version]
    when: control_plane and kubernetes is match('1[.]31[.]') and hosts_in.kube_control_plane > 1
    holds: "2.28.1"
    safety: manual
    level: warning
    stops_upgrade: true
    note: >-
      2.28.1 tells `kubeadm upgrade node` to skip phases that Kubernetes 1.31 does not have, so the upgrade stops at the
      second control plane host.
    action: Reach Kubernetes 1.31 with 2.27, and use 2.28.1 to go to 1.32.
    source: https://github.com/kubernetes-sigs/kubespray/issues/12515
    example:
      before:
        hosts.ini: |
          [kube_control_plane]
          cp1
          cp2
          [kube_control_plane:vars]
          kube_version=1.31.9

  - id: service-addresses-ipv6-only
    op: notice
    variables: [kube_apiserver_ip, skydns_server, skydns_server_secondary]
    when: >-
      not ipv4_stack | bool and (kube_apiserver_ip is defined or skydns_server is defined or skydns_server_secondary is
      defined)
    safety: manual
    level: warning
    note: >-
      Kubespray now derives the API and DNS Service addresses from `kube_service_subnets`. Expressions copied from an
      older sample give IPv4 addresses, which an IPv6-only cluster lacks.
    action: Delete these variables, or derive them from `kube_service_subnets`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11953
    example:
      before: |
        ipv4_stack: false
        skydns_server: 10.233.0.3

  - id: kube-ovn-ipv6-pool-removed
    op: remove
    variables: [kube_ovn_pool_cidr_ipv6]
    any_value: true
    in_use: >-
      kube_network_plugin == 'kube-ovn' and dual_stack and kube_ovn_pool_cidr_ipv6 is defined and
      kube_ovn_pool_cidr_ipv6 != kube_pods_subnet_ipv6
    holds: "2.28-"
    safety: review
    note: Kube-OVN now takes its IPv6 pod range from `kube_pods_subnet_ipv6` and ignores `kube_ovn_pool_cidr_ipv6`.
    action: Set `kube_pods_subnet_ipv6` to the range in use, then delete the old variable.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11953
    example:
      before: |
        cluster_name: prod
        kube_ovn_pool_cidr_ipv6: fd85:ee78:d8a6:8607::1:0000/112
      after: |
        cluster_name: prod

  - id: etcd-access-address-ignored
    op: notice
    variables: [etcd_access_address, etcd_events_access_address]
    group: etcd
    when: >-
      etcd_access_addresses is not defined and (etcd_access_address is defined and etcd_access_address != access_ip |
      default(ip | default('')) or etcd_events_access_address is defined and etcd_events_access_address != access_ip |
      default(ip | default('')))
    safety: manual
    note: >-
      The lists of etcd members now use the `access_ip` or `ip` of each host and ignore `etcd_access_address` and
      `etcd_events_access_address`.
    action: >-
      Check that etcd can be reached at those addresses. If not, set `access_ip` on the etcd hosts or write out
      `etcd_access_addresses`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11953
    example:
      before: |
        etcd_access_address: 192.0.2.5

  - id: etcd-reached-at-access-ip
    op: notice
    variables: [access_ip]
    group: etcd
    when: >-
      access_ip is defined and etcd_access_address is not defined and etcd_access_addresses is not defined and
      etcd_deployment_type != 'kubeadm' and access_ip != ip | default('')
    safety: manual
    level: warning
    note: >-
      The API servers and the other clients of etcd now reach it at the `access_ip` of each member, no longer at its
      `ip`.
    action: >-
      Check that port 2379 is open at those addresses from within the cluster. If not, write out
      `etcd_access_addresses`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11953
    example:
      before: |
        ip: 192.0.2.5
        access_ip: 198.51.100.5

  - id: etcd-kubeadm-switch-rejected
    op: replace-switch
    variables: [etcd_kubeadm_enabled]
    if_true: {etcd_deployment_type: kubeadm}
    conflict: old-wins
    safety: safe
    note: >-
      `etcd_kubeadm_enabled` is rejected, and later releases ignore it. True becomes `etcd_deployment_type: kubeadm`, in
      place of any other type.
    source: https://github.com/kubernetes-sigs/kubespray/commit/775361206c74fa03427ca3ea0b11be9a5d017b7e
    example:
      before: |
        etcd_deployment_type: host
        etcd_kubeadm_enabled: true
      after: |
        etcd_deployment_type: kubeadm

  - id: cilium-cli-handover
    op: notice
    variables: [kube_network_plugin]
    when: uses_cilium
    safety: manual
    note: Cilium is now installed by the Cilium CLI, which fails on the resources that earlier releases created.
    action: >-
      Use 2.28.1 or later, and pass the extra variable `cilium_remove_old_resources=true` for one run. That interrupts
      the pod network, so plan for downtime. Finish before 2.30, which drops the option.
    source: https://github.com/kubernetes-sigs/kubespray/commit/86437730de3dcd044a672babb6ad3f9d74a02ec0
    example:
      before: |
        kube_network_plugin: cilium

  - id: cilium-cleanup-left-on
    op: notice
    variables: [cilium_remove_old_resources]
    when: uses_cilium and cilium_remove_old_resources | default(false) | bool
    holds: "2.28.1-2.29"
    safety: manual
    level: warning
    note: >-
      While `cilium_remove_old_resources` is on, every run deletes Cilium and installs it anew, which interrupts the pod
      network.
    action: Delete it from the inventory, and pass it as an extra variable for the one run that needs it.
    unset: cilium_remove_old_resources
    source: https://github.com/kubernetes-sigs/kubespray/commit/7bb9552e94e753aef2663ce98406762c5fcc3b84
    example:
      before: |
        kube_network_plugin: cilium
        cilium_remove_old_resources: true

  - id: cilium-unprivileged-owner
    op: notice
    variables: [kube_owner]
    when: >-
      uses_cilium and kube_owner != 'root' and cni_bin_owner | default('') != 'root' and not ((cilium_extra_values |
      default({}, true)).get('securityContext') or {}).get('privileged') and 'securityContext.privileged=true' not in
      cilium_install_extra_flags | default('', true)
    holds: "2.28-2.31"
    safety: manual
    note: >-
      From 2.28, Cilium's containers are not privileged. They cannot write to `/opt/cni/bin` unless `kube_owner` is
      `root`, and the default is `kube`.
    action: "Set `kube_owner: root`. That changes the owner of the Kubernetes and CNI directories on the nodes."
    remedy: {kube_owner: root}
    source: https://github.com/kubernetes-sigs/kubespray/pull/12628
    example:
      before: |
        kube_network_plugin: cilium

  - id: cilium-values-unparsable
    op: notice
    variables: [cilium_encryption_enabled, cilium_ip_masq_agent_enable]
    when: >-
      uses_cilium and (cilium_encryption_enabled | bool or cilium_ipsec_enabled | default(false) | bool or
      cilium_ip_masq_agent_enable | bool)
    holds: "2.28.0"
    safety: manual
    note: >-
      With encryption or the masquerade agent, Kubespray writes chart values for Cilium that do not parse, and the run
      stops.
    action: Use 2.28.1 or later.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12280
    example:
      before: |
        kube_network_plugin: cilium
        cilium_ip_masq_agent_enable: true

  - id: cilium-chart-without-proxy
    op: notice
    variables: [https_proxy, http_proxy]
    when: uses_cilium and (http_proxy | default('') or https_proxy | default(''))
    holds: "2.28"
    safety: manual
    level: warning
    note: The Cilium CLI fetches its chart from `helm.cilium.io`, and 2.28 runs it without the proxy settings.
    action: Until 2.29, let the first control plane host reach that address directly.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12417
    example:
      before: |
        kube_network_plugin: cilium
        https_proxy: http://proxy.example.org:3128

  - id: cilium-mirror-incomplete
    op: notice
    variables: [quay_image_repo, cilium_image_repo, cilium_operator_image_repo]
    when: >-
      uses_cilium and (quay_image_repo != 'quay.io' or cilium_image_repo is defined or cilium_operator_image_repo is
      defined)
    safety: manual
    level: warning
    note: >-
      Cilium now comes as a chart from `helm.cilium.io`. It runs the images `cilium-envoy` and `operator-generic`, which
      a mirror filled for earlier releases lacks.
    action: Add both images to your mirror, and let the first control plane host reach the chart.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13270
    example:
      before: |
        kube_network_plugin: cilium
        quay_image_repo: mirror.example.org

  - id: cilium-envoy-image-applied
    op: notice
    variables: [cilium_hubble_envoy_image_repo, cilium_hubble_envoy_image_tag]
    when: uses_cilium and (cilium_hubble_envoy_image_repo is defined or cilium_hubble_envoy_image_tag is defined)
    safety: manual
    level: warning
    note: >-
      The `cilium_hubble_envoy_image_*` variables named a plain Envoy that nothing ran. They now choose the image of
      Cilium's own proxy on every node.
    action: Delete them, or name a copy of `cilium/cilium-envoy` in the version that Cilium needs.
    source: https://github.com/kubernetes-sigs/kubespray/commit/dcd3461bce2fa8c02873f9618840ddf5163923ae
    example:
      before: |
        kube_network_plugin: cilium
        cilium_hubble_envoy_image_tag: v1.22.5

  - id: cilium-mirror-key-misspelt
    op: notice
    variables: [cilium_hubble_envoy_image_repo, cilium_hubble_certgen_image_repo, quay_image_repo]
    when: >-
      uses_cilium and (quay_image_repo != 'quay.io' or cilium_hubble_envoy_image_repo is defined or
      cilium_hubble_certgen_image_repo is defined)
    holds: "2.28.0"
    safety: manual
    level: warning
    note: >-
      Kubespray passes the repositories of the Envoy and certgen images under a key that Cilium's chart ignores, so they
      come from `quay.io`.
    action: Use 2.28.1 or later.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12393
    example:
      before: |
        kube_network_plugin: cilium
        quay_image_repo: mirror.example.org

  - id: cilium-minimum-1-15
    op: notice
    variables: [cilium_version]
    when: >-
      uses_cilium and cilium_version is defined and cilium_version | string | regex_replace('^v', '') is version('1.15',
      '<')
    holds: "2.28-"
    safety: manual
    note: Kubespray refuses a `cilium_version` below 1.15.
    action: Upgrade Cilium to 1.15 or later, one minor version at a time, and raise or remove the pin.
    source: https://github.com/kubernetes-sigs/kubespray/commit/86437730de3dcd044a672babb6ad3f9d74a02ec0
    example:
      before: |
        kube_network_plugin: cilium
        cilium_version: v1.13.4

  - id: cilium-identity-allocation
    op: notice
    variables: [cilium_identity_allocation_mode]
    when: uses_cilium and cilium_identity_allocation_mode is not defined
    safety: manual
    note: >-
      `cilium_identity_allocation_mode` now defaults to `crd` instead of `kvstore`, and Kubespray no longer tells Cilium
      how to reach etcd.
    action: >-
      Follow Cilium's guide to move identities from the key-value store to CRDs, then set
      `cilium_identity_allocation_mode: crd`. Pinning `kvstore` alone is not enough.
    source: https://github.com/kubernetes-sigs/kubespray/commit/86437730de3dcd044a672babb6ad3f9d74a02ec0
    example:
      before: |
        kube_network_plugin: cilium

  - id: cilium-kvstore-unreachable
    op: notice
    variables: [cilium_identity_allocation_mode]
    when: >-
      uses_cilium and cilium_identity_allocation_mode == 'kvstore' and 'etcd' not in cilium_extra_values | default({},
      true) and 'kvstore' not in cilium_config_extra_vars | default({}, true)
    holds: "2.28-"
    safety: manual
    note: >-
      From 2.28, Kubespray does not tell Cilium how to reach etcd, which `cilium_identity_allocation_mode: kvstore`
      needs.
    action: >-
      Follow Cilium's guide to move identities from the key-value store to CRDs, then set the mode to `crd`. From 2.29,
      you can instead describe `etcd` in `cilium_extra_values`.
    source: https://github.com/kubernetes-sigs/kubespray/commit/86437730de3dcd044a672babb6ad3f9d74a02ec0
    example:
      before: |
        kube_network_plugin: cilium
        cilium_identity_allocation_mode: kvstore

  - id: cilium-proxy-replacement-boolean
    op: map-value
    variables: [cilium_kube_proxy_replacement]
    pairs: [[strict, true], [partial, false], [disabled, false], [probe, false]]
    safety: safe
    checked: true
    note: >-
      `cilium_kube_proxy_replacement` now goes to the Cilium chart as it is, so it must be a boolean. Kubespray used to
      turn `strict` into true and the other modes into false.
    source: https://github.com/kubernetes-sigs/kubespray/commit/86437730de3dcd044a672babb6ad3f9d74a02ec0
    example:
      before: |
        cilium_kube_proxy_replacement: strict
      after: |
        cilium_kube_proxy_replacement: true

  - id: cilium-switches-boolean
    op: map-value
    variables:
      - cilium_auto_direct_node_routes
      - cilium_cni_exclusive
      - cilium_debug
      - cilium_dns_proxy_enable_transparent_mode
      - cilium_enable_bandwidth_manager_bbr
      - cilium_enable_bgp_control_plane
      - cilium_enable_bpf_masquerade
      - cilium_enable_host_firewall
      - cilium_enable_host_legacy_routing
      - cilium_enable_ipv4
      - cilium_enable_ipv4_masquerade
      - cilium_enable_ipv6
      - cilium_enable_ipv6_masquerade
      - cilium_encryption_node_encryption
      - cilium_gateway_api_enabled
      - cilium_hubble_export_dynamic_enabled
      - cilium_l2announcements
      - cilium_masq_link_local
      - cilium_masq_link_local_ipv6
      - cilium_policy_audit_mode
      - cilium_preallocate_bpf_maps
    pairs: [["true", true], ["True", true], ["false", false], ["False", false]]
    when: uses_cilium
    safety: safe
    checked: true
    note: >-
      From 2.28.1, these switches reach Cilium's chart with their type, and the chart does not take text for a boolean.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12280
    example:
      before: |
        kube_network_plugin: cilium
        cilium_debug: "false"
      after: |
        kube_network_plugin: cilium
        cilium_debug: false

  - id: cilium-features-boolean
    op: map-value
    variables:
      - cilium_cgroup_auto_mount
      - cilium_enable_bandwidth_manager
      - cilium_enable_hubble
      - cilium_enable_hubble_ui
      - cilium_enable_prometheus
      - cilium_encryption_enabled
      - cilium_ip_masq_agent_enable
    pairs: [["true", true], ["True", true]]  # The text "false" used to switch these on, so it is not ours to convert.
    when: uses_cilium
    safety: safe
    checked: true
    note: >-
      Kubespray passes these switches to Cilium's chart with their type, and the chart does not take text for a boolean.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12280
    example:
      before: |
        kube_network_plugin: cilium
        cilium_enable_hubble: "true"
      after: |
        kube_network_plugin: cilium
        cilium_enable_hubble: true

  - id: cilium-native-routing
    op: notice
    variables: [cilium_tunnel_mode]
    when: >-
      uses_cilium and cilium_tunnel_mode == 'disabled' and 'tunnelProtocol' not in cilium_extra_values | default({},
      true)
    holds: "2.28-2.31"
    safety: manual
    note: "`cilium_tunnel_mode: disabled` no longer selects native routing. The word is passed on as a tunnel protocol."
    action: >-
      Delete `cilium_tunnel_mode` and ask for native routing directly. From 2.29, put `routingMode: native` in
      `cilium_extra_values`. 2.28 has no such variable, so try that step on a test cluster first.
    source: https://github.com/kubernetes-sigs/kubespray/commit/86437730de3dcd044a672babb6ad3f9d74a02ec0
    example:
      before: |
        kube_network_plugin: cilium
        cilium_tunnel_mode: disabled

  - id: cilium-load-balancer-mode-ignored
    op: notice
    variables: [cilium_loadbalancer_mode]
    when: >-
      uses_cilium and cilium_loadbalancer_mode != 'snat' and 'bpf-lb-mode' not in cilium_config_extra_vars | default({},
      true) and 'loadBalancer' not in cilium_extra_values | default({}, true)
    holds: "2.28.0-2.29.0"
    safety: manual
    level: warning
    note: >-
      Up to 2.29.0, Kubespray passes `cilium_loadbalancer_mode` under a key that Cilium's chart ignores. Cilium falls
      back to SNAT, which hides the addresses of clients.
    action: Until 2.29.1, also give the mode as `bpf-lb-mode` in `cilium_config_extra_vars`, which needs 2.28.1.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12701
    example:
      before: |
        kube_network_plugin: cilium
        cilium_loadbalancer_mode: dsr

  - id: cilium-custom-args-list
    op: to-list
    variables: [cilium_agent_custom_args, cilium_operator_custom_args]
    safety: safe
    checked: true
    note: Extra arguments for the Cilium agent and operator must be lists.
    source: https://github.com/kubernetes-sigs/kubespray/commit/86437730de3dcd044a672babb6ad3f9d74a02ec0
    example:
      before: |
        cilium_agent_custom_args: --debug
      after: |
        cilium_agent_custom_args:
          - --debug

  - id: cilium-custom-args-renamed
    op: rename
    names:
      cilium_agent_custom_args: cilium_agent_extra_args
      cilium_operator_custom_args: cilium_operator_extra_args
    safety: safe
    note: >-
      `cilium_agent_custom_args` and `cilium_operator_custom_args` are now `cilium_agent_extra_args` and
      `cilium_operator_extra_args`.
    source: https://github.com/kubernetes-sigs/kubespray/commit/86437730de3dcd044a672babb6ad3f9d74a02ec0
    example:
      before: |
        cilium_agent_custom_args: [--debug]
      after: |
        cilium_agent_extra_args: [--debug]

  - id: cilium-ipsec-node-encryption-removed
    op: remove
    variables: [cilium_ipsec_node_encryption]
    any_value: true
    in_use: uses_cilium and cilium_ipsec_node_encryption | bool
    holds: "2.28-"
    safety: review
    note: >-
      `cilium_ipsec_node_encryption` is no longer read. The similar `cilium_encryption_node_encryption` works only with
      WireGuard.
    action: If traffic between nodes must stay encrypted, move to WireGuard. Then delete the variable.
    source: https://github.com/kubernetes-sigs/kubespray/commit/86437730de3dcd044a672babb6ad3f9d74a02ec0
    example:
      before: |
        cluster_name: prod
        cilium_ipsec_node_encryption: false
      after: |
        cluster_name: prod

  - id: cilium-ipsec-key-unused
    op: notice
    variables: [cilium_ipsec_key]
    when: >-
      uses_cilium and cilium_ipsec_key is defined and (cilium_encryption_enabled | bool and cilium_encryption_type ==
      'ipsec' or cilium_ipsec_enabled | default(false) | bool)
    safety: manual
    level: warning
    note: >-
      From 2.28, Kubespray does not write the Secret `cilium-ipsec-keys`. It still demands `cilium_ipsec_key`, but
      changing the key does nothing.
    action: Create and rotate that Secret in `kube-system` yourself. One that is already there stays.
    source: https://github.com/kubernetes-sigs/kubespray/commit/6fe64323dbf7b3b04c4a8c36440c1ece405ddf82
    example:
      before: |
        kube_network_plugin: cilium
        cilium_encryption_enabled: true
        cilium_ipsec_key: ZXhhbXBsZQ==

  - id: cilium-hubble-metrics-empty
    op: map-value
    variables: [cilium_hubble_metrics]
    pairs: [[{}, []], ["", []]]
    safety: safe
    checked: true
    note: An empty `cilium_hubble_metrics` must be a list.
    source: https://github.com/kubernetes-sigs/kubespray/commit/86437730de3dcd044a672babb6ad3f9d74a02ec0
    example:
      before: |
        cilium_hubble_metrics: {}
      after: |
        cilium_hubble_metrics: []

  - id: cilium-hubble-parts-switched-on
    op: notice
    variables: [cilium_hubble_install, cilium_enable_hubble_metrics, cilium_hubble_tls_generate]
    when: >-
      uses_cilium and cilium_enable_hubble | bool and not (cilium_hubble_install | bool and cilium_hubble_tls_generate |
      bool and (cilium_enable_hubble_metrics | bool or not cilium_hubble_metrics))
    safety: manual
    level: warning
    note: >-
      `cilium_enable_hubble` now always brings Hubble Relay, TLS and whatever `cilium_hubble_metrics` lists, and by
      default the UI. The switches that kept these off are no longer read.
    action: >-
      To go without, set `cilium_enable_hubble_ui: false` and empty `cilium_hubble_metrics`; Relay and TLS need
      `cilium_extra_values`, from 2.29. Then delete the switches.
    source: https://github.com/kubernetes-sigs/kubespray/commit/86437730de3dcd044a672babb6ad3f9d74a02ec0
    example:
      before: |
        kube_network_plugin: cilium
        cilium_enable_hubble: true

  - id: cilium-hubble-switches-removed
    op: remove
    variables: [cilium_hubble_install, cilium_enable_hubble_metrics, cilium_hubble_tls_generate]
    any_value: true
    when: >-
      not (uses_cilium and cilium_enable_hubble | bool and not (cilium_hubble_install | bool and
      cilium_hubble_tls_generate | bool and (cilium_enable_hubble_metrics | bool or not cilium_hubble_metrics)))
    safety: safe
    note: The switches for the parts of Hubble are no longer read. These ones changed nothing.
    source: https://github.com/kubernetes-sigs/kubespray/commit/6fe64323dbf7b3b04c4a8c36440c1ece405ddf82
    example:
      before: |
        cluster_name: prod
        cilium_hubble_install: false
      after: |
        cluster_name: prod

  - id: cilium-hubble-cluster-domain
    op: notice
    variables: [cilium_enable_hubble]
    when: uses_cilium and cilium_enable_hubble | bool and dns_domain | default(cluster_name) != 'cluster.local'
    holds: "2.28.0"
    safety: manual
    level: warning
    note: Hubble Relay looks for the agents under `cluster.local`, whatever the domain of the cluster is.
    action: Use 2.28.1 or later.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12346
    example:
      before: |
        kube_network_plugin: cilium
        cilium_enable_hubble: true
        cluster_name: prod.example

  - id: cilium-mtu-empty
    op: map-value
    variables: [cilium_mtu]
    pairs: [["", 0]]
    safety: safe
    checked: true
    note: "`cilium_mtu` asks for automatic detection with 0, no longer with an empty string."
    source: https://github.com/kubernetes-sigs/kubespray/commit/86437730de3dcd044a672babb6ad3f9d74a02ec0
    example:
      before: |
        cilium_mtu: ""
      after: |
        cilium_mtu: 0

  - id: cilium-host-routing-default
    op: notice
    variables: [cilium_enable_host_legacy_routing]
    when: uses_cilium and cilium_enable_host_legacy_routing is not defined
    safety: manual
    level: warning
    note: >-
      `cilium_enable_host_legacy_routing` now defaults to false, so pod traffic may bypass the iptables rules of the
      host.
    action: Set it to true if you rely on those rules.
    remedy: {cilium_enable_host_legacy_routing: true}
    source: https://github.com/kubernetes-sigs/kubespray/commit/86437730de3dcd044a672babb6ad3f9d74a02ec0
    example:
      before: |
        kube_network_plugin: cilium

  - id: cilium-ipv6-default
    op: pin
    comment: The default follows ipv6_stack from Kubespray 2.28.
    values: {cilium_enable_ipv6: false}
    when: uses_cilium and dual_stack
    safety: review
    note: >-
      `cilium_enable_ipv6` now follows `ipv6_stack`. The old default, false, is pinned so that Cilium does not start to
      give pods IPv6 addresses.
    action: Remove the pin when you want IPv6 in the pod network.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11953
    example:
      before: |
        kube_network_plugin: cilium
        ipv6_stack: true
      after: |
        kube_network_plugin: cilium
        ipv6_stack: true

        # The default follows ipv6_stack from Kubespray 2.28.
        cilium_enable_ipv6: false

  - id: cilium-settings-removed
    op: remove
    variables:
      - cilium_agent_extra_env_vars
      - cilium_certgen_args
      - cilium_clusterrole_rules_operator_extra_vars
      - cilium_disable_cnp_status_updates
      - cilium_enable_bpf_clock_probe
      - cilium_enable_remote_node_identity
      - cilium_enable_well_known_identities
      - cilium_hubble_event_buffer_capacity
      - cilium_hubble_event_queue_size
      - cilium_ip_masq_resync_interval
      - cilium_monitor_aggregation_flags
      - cilium_operator_api_serve_addr
      - cilium_wireguard_userspace_fallback
    stock:
      cilium_agent_extra_env_vars: [[]]
      cilium_clusterrole_rules_operator_extra_vars: [[]]
      cilium_disable_cnp_status_updates: [true]
      cilium_enable_bpf_clock_probe: [false]
      cilium_enable_remote_node_identity: [true]
      cilium_enable_well_known_identities: [false]
      cilium_hubble_event_buffer_capacity: [4095]
      cilium_ip_masq_resync_interval: ["60s"]
      cilium_monitor_aggregation_flags: [all]
      cilium_operator_api_serve_addr: ["127.0.0.1:9234"]
      cilium_wireguard_userspace_fallback: [false, "false"]
    keep_empty: true
    safety: review
    note: These Cilium settings went with Kubespray's own Cilium manifests.
    action: From 2.29, set the matching chart values in `cilium_extra_values`. Then delete these variables.
    source: https://github.com/kubernetes-sigs/kubespray/commit/6fe64323dbf7b3b04c4a8c36440c1ece405ddf82
    example:
      before: |
        cluster_name: prod
        cilium_enable_remote_node_identity: true
      after: |
        cluster_name: prod

  - id: cilium-settings-unread-in-first-tag
    op: notice
    variables: [cilium_config_extra_vars, cilium_enable_bgp_control_plane]
    when: >-
      uses_cilium and (cilium_config_extra_vars | default({}, true) | length > 0 or cilium_enable_bgp_control_plane |
      bool)
    holds: "2.28.0"
    safety: manual
    level: warning
    note: 2.28.0 ignores `cilium_config_extra_vars` and `cilium_enable_bgp_control_plane`. 2.28.1 reads them again.
    action: Upgrade with 2.28.1 or later.
    source: https://github.com/kubernetes-sigs/kubespray/commit/6fe64323dbf7b3b04c4a8c36440c1ece405ddf82
    example:
      before: |
        kube_network_plugin: cilium
        cilium_enable_bgp_control_plane: true

  - id: cilium-extra-config-not-text
    op: notice
    variables: [cilium_config_extra_vars]
    when: uses_cilium and (cilium_config_extra_vars | default({}, true)).values() | list | reject('string') | list
    holds: "2.28.1-"
    safety: manual
    note: >-
      From 2.28.1, the values of `cilium_config_extra_vars` reach Cilium's ConfigMap with their type. Kubernetes refuses
      a boolean or a number there, and the run stops.
    action: Put each value in quotes.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12335
    example:
      before: |
        kube_network_plugin: cilium
        cilium_config_extra_vars:
          enable-endpoint-routes: true

  - id: cilium-settings-paused
    op: notice
    variables:
      - cilium_policy_audit_mode
      - cilium_cpu_limit
      - cilium_cpu_requests
      - cilium_memory_limit
      - cilium_memory_requests
      - cilium_enable_prometheus
      - cilium_agent_scrape_port
      - cilium_hubble_scrape_port
      - cilium_operator_scrape_port
    when: >-
      uses_cilium and (cilium_policy_audit_mode | bool or cilium_enable_prometheus | bool or cilium_cpu_limit is defined
      or cilium_cpu_requests is defined or cilium_memory_limit is defined or cilium_memory_requests is defined or
      cilium_agent_scrape_port is defined or cilium_hubble_scrape_port is defined or cilium_operator_scrape_port is
      defined)
    safety: manual
    level: warning
    note: >-
      These Cilium settings are ignored for a while. Policy audit mode returns in 2.29, resources and Prometheus metrics
      in 2.31, and the scrape ports after 2.31.
    action: >-
      Keep the variables. Until they return, use `cilium_extra_values` (from 2.29). Without audit mode, Cilium enforces
      its policies.
    source: https://github.com/kubernetes-sigs/kubespray/commit/6fe64323dbf7b3b04c4a8c36440c1ece405ddf82
    example:
      before: |
        kube_network_plugin: cilium
        cilium_enable_prometheus: true

  - id: containerd-2-default
    op: notice
    variables: [containerd_version, containerd_extra_args]
    when: uses_containerd and containerd_version is not defined
    safety: manual
    level: info
    warn_when: containerd_extra_args | default('', true) | length > 0
    note: The default containerd is now 2.0, which has a new configuration format.
    action: >-
      Read containerd's notes on 2.0, and check any `containerd_extra_args` against the new section names. Pin a 1.7
      version in `containerd_version` to put the change off.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11845
    example:
      before: |
        container_manager: containerd

  - id: containerd-extra-args-old-section
    op: notice
    variables: [containerd_extra_args]
    when: >-
      uses_containerd and containerd_version | string is not match('1[.]') and 'io.containerd.grpc.v1.cri".' in
      containerd_extra_args | default('') | string
    holds: "2.28-"
    safety: manual
    level: warning
    note: >-
      The configuration for containerd 2 has no sections below `io.containerd.grpc.v1.cri`, so containerd ignores what
      `containerd_extra_args` puts there.
    action: >-
      Move runtimes and CNI settings to `io.containerd.cri.v1.runtime`, and registry settings to
      `io.containerd.cri.v1.images`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11963
    example:
      before: |
        containerd_extra_args: |
          [plugins."io.containerd.grpc.v1.cri".cni]
            max_conf_num = 2

  - id: containerd-runtime-type-removed
    op: notice
    variables: [containerd_runc_runtime, containerd_additional_runtimes]
    when: >-
      uses_containerd and containerd_version | string is not match('1[.]') and ([containerd_runc_runtime | default({})]
      + containerd_additional_runtimes | default([], true)) | selectattr('type', 'defined') | selectattr('type', 'in',
      ['io.containerd.runtime.v1.linux', 'io.containerd.runc.v1']) | list
    holds: "2.28-"
    safety: manual
    note: >-
      containerd 2 has no shims for the runtime types `io.containerd.runtime.v1.linux` and `io.containerd.runc.v1`, so
      their containers do not start.
    action: Use `io.containerd.runc.v2`. What was the runtime's `engine` becomes its `BinaryName` option.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11845
    example:
      before: |
        containerd_additional_runtimes:
          - {name: nvidia, type: io.containerd.runc.v1, engine: "", root: "", options: {}}

  - id: containerd-registry-auth-ignored
    op: notice
    variables: [containerd_registry_auth]
    when: >-
      uses_containerd and containerd_version | string is not match('1[.]') and containerd_registry_auth |
      default([], true) | length > 0
    holds: "2.28-"
    safety: manual
    note: >-
      `containerd_registry_auth` is written only for containerd 1.x. With containerd 2, the default from 2.28, pulls
      from these registries go without credentials.
    action: >-
      Use image pull secrets, or pin a 1.7 version in `containerd_version`. From 2.29, a mirror in
      `containerd_registries_mirrors` can carry an authorization `header`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11963
    example:
      before: |
        containerd_registry_auth:
          - {registry: registry.example.org, username: puller, password: example}

  - id: containerd-runc-option-names
    op: rename-key
    variables: [containerd_runc_runtime]
    path: [options]
    names:
      systemdCgroup: SystemdCgroup
      binaryName: BinaryName
    safety: safe
    checked: true
    note: >-
      The options of `containerd_runc_runtime` are now spelt `SystemdCgroup` and `BinaryName`, as containerd spells
      them.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12170
    example:
      before: |
        containerd_runc_runtime:
          name: runc
          options:
            systemdCgroup: "true"
      after: |
        containerd_runc_runtime:
          name: runc
          options:
            SystemdCgroup: "true"

  - id: containerd-additional-option-names
    op: rename-key
    variables: [containerd_additional_runtimes]
    path: ["*", options]
    names:
      systemdCgroup: SystemdCgroup
      binaryName: BinaryName
    safety: safe
    checked: true
    note: >-
      The options of `containerd_additional_runtimes` are now spelt `SystemdCgroup` and `BinaryName`, as containerd
      spells them.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12170
    example:
      before: |
        containerd_additional_runtimes:
          - name: crun
            options:
              binaryName: /usr/bin/crun
      after: |
        containerd_additional_runtimes:
          - name: crun
            options:
              BinaryName: /usr/bin/crun

  - id: containerd-repos-removed
    op: remove
    variables:
      - containerd_debian_repo_base_url
      - containerd_debian_repo_component
      - containerd_ubuntu_repo_base_url
      - containerd_ubuntu_repo_component
      - containerd_repo_info
    any_value: true
    safety: safe
    note: Kubespray no longer cleans up the package repositories that containerd once came from.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12213
    example:
      before: |
        cluster_name: prod
        containerd_ubuntu_repo_base_url: https://mirror.example.org/containerd
      after: |
        cluster_name: prod

  - id: containerd-open-files-default
    op: notice
    variables: [containerd_limit_open_file_num]
    when: uses_containerd and containerd_limit_open_file_num is not defined
    safety: manual
    level: info
    note: "`containerd_limit_open_file_num` now defaults to 1048576 instead of `infinity`."
    action: Set it to `infinity` if containerd needs more open files than that.
    remedy: {containerd_limit_open_file_num: infinity}
    source: https://github.com/kubernetes-sigs/kubespray/pull/11845
    example:
      before: |
        container_manager: containerd

  - id: nri-default
    op: notice
    variables: [nri_enabled]
    when: uses_containerd and nri_enabled is not defined
    safety: manual
    level: info
    note: The Node Resource Interface of containerd is now on by default.
    action: "Set `nri_enabled: false` to keep it off."
    remedy: {nri_enabled: false}
    source: https://github.com/kubernetes-sigs/kubespray/pull/12152
    example:
      before: |
        container_manager: containerd

  - id: containerd-nri-section-twice
    op: notice
    variables: [containerd_extra_args]
    when: >-
      uses_containerd and containerd_version | string is match('1[.]7[.]') and nri_enabled | default(true) | bool and
      'io.containerd.nri.v1.nri"]' in containerd_extra_args | default('') | string
    holds: "2.28-"
    safety: manual
    note: >-
      `nri_enabled` is now on by default, so Kubespray writes the section `io.containerd.nri.v1.nri` for containerd 1.7.
      containerd does not start when `containerd_extra_args` has it too.
    action: Take the section out of `containerd_extra_args`, and use `nri_enabled`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12152
    example:
      before: |
        containerd_version: 1.7.27
        containerd_extra_args: |
          [plugins."io.containerd.nri.v1.nri"]
            disable = false

  - id: docker-containerd-versions-dropped
    op: notice
    variables: [docker_containerd_version]
    when: uses_docker and docker_containerd_version in ['1.3.7', '1.3.9', '1.4.3', '1.4.4', '1.4.6', '1.4.9', '1.4.12']
    holds: "2.28-"
    safety: manual
    level: warning
    note: On Ubuntu, Kubespray no longer knows the containerd 1.3 and 1.4 packages for Docker, and stops.
    action: On Ubuntu hosts, raise or delete `docker_containerd_version`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12070
    example:
      before: |
        container_manager: docker
        docker_containerd_version: 1.4.12

  - id: crio-capabilities-default
    op: notice
    variables: [crio_default_capabilities]
    when: uses_crio and crio_default_capabilities is not defined
    safety: manual
    level: warning
    note: Containers under CRI-O no longer get the `NET_RAW` and `SYS_CHROOT` capabilities by default.
    action: Add them to the pods that need them, or list the full set in `crio_default_capabilities`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12018
    example:
      before: |
        container_manager: crio

  - id: etcd-snapshot-count-default
    op: notice
    variables: [etcd_snapshot_count]
    when: etcd_snapshot_count is not defined
    safety: manual
    level: info
    note: "`etcd_snapshot_count` now defaults to 100000 instead of 10000, so etcd keeps more of its log in memory."
    action: Set the old value if the etcd hosts are short of memory.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11997
    example:
      before: ""

  - id: calico-cpu-limit-default
    op: notice
    variables: [calico_node_cpu_limit]
    when: uses_calico and calico_node_cpu_limit is not defined
    safety: manual
    level: info
    note: calico-node no longer has a CPU limit by default.
    action: "Set `calico_node_cpu_limit: 300m` to keep the old limit."
    remedy: {calico_node_cpu_limit: 300m}
    source: https://github.com/kubernetes-sigs/kubespray/pull/11914
    example:
      before: |
        kube_network_plugin: calico

  - id: gateway-api-channel-replaced
    op: replace-switch
    variables: [gateway_api_experimental_channel]
    if_true: {gateway_api_channel: experimental}
    conflict: old-wins
    safety: safe
    note: "`gateway_api_experimental_channel` is no longer read. True becomes `gateway_api_channel: experimental`."
    source: https://github.com/kubernetes-sigs/kubespray/commit/6f58b33de062fbf612a65d0d03c2b4e7ff7c9e26
    example:
      before: |
        gateway_api_experimental_channel: true
      after: |
        gateway_api_channel: experimental

  - id: gateway-api-downloaded
    op: notice
    variables: [gateway_api_enabled, gateway_api_version]
    when: gateway_api_enabled | bool
    safety: manual
    level: warning
    note: >-
      The Gateway API definitions are now downloaded from GitHub, in the version that `gateway_api_version` names. Only
      `cluster.yml` applies them; `upgrade-cluster.yml` no longer does.
    action: >-
      After an upgrade, run `cluster.yml` with `--tags gateway_api`. Without access to GitHub, set
      `gateway_api_crds_download_url`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12189
    example:
      before: |
        gateway_api_enabled: true

  - id: argocd-download-fails
    op: notice
    variables: [argocd_enabled]
    when: argocd_enabled | bool
    holds: "2.28.0"
    safety: manual
    note: Kubespray asks for a checksum of the Argo CD manifest that it does not have, and the run stops.
    action: Use 2.28.1 or later. There, an unlisted version or a manifest of your own needs `argocd_install_checksum`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12266
    example:
      before: |
        argocd_enabled: true

  - id: ingress-nginx-stream-ports-quoted
    op: notice
    variables: [ingress_nginx_configmap_tcp_services, ingress_nginx_configmap_udp_services]
    when: >-
      ingress_nginx_enabled | bool and (ingress_nginx_configmap_tcp_services or ingress_nginx_configmap_udp_services)
    holds: "2.28"
    safety: manual
    note: >-
      The ports of the TCP and UDP services of ingress-nginx are now opened on its Service and on the hosts. 2.28 writes
      them as text, which Kubernetes refuses.
    action: >-
      Set `ingress_nginx_enabled: false` for the runs with 2.28, which leaves the controller as it is. Before 2.29,
      check that these ports may be opened.
    remedy: {ingress_nginx_enabled: false}
    source: https://github.com/kubernetes-sigs/kubespray/pull/12442
    example:
      before: |
        ingress_nginx_enabled: true
        ingress_nginx_configmap_tcp_services:
          9000: "default/db:5432"

  - id: ingress-nginx-published-address
    op: notice
    variables: [ingress_nginx_publish_service]
    when: >-
      ingress_nginx_enabled | bool and not ingress_nginx_host_network | bool and not ingress_publish_status_address and
      ingress_nginx_publish_service is not defined
    safety: manual
    level: warning
    note: >-
      ingress-nginx now writes the address of its Service into the status of each Ingress, instead of those of its
      nodes.
    action: >-
      If something such as external-dns needs the node addresses, set `ingress_nginx_publish_service: ""`.
    remedy: {ingress_nginx_publish_service: ""}
    source: https://github.com/kubernetes-sigs/kubespray/commit/e107022b4bb5b6339dc3d722f468c1a2babd9161
    example:
      before: |
        ingress_nginx_enabled: true

  - id: kube-vip-iptables-image
    op: notice
    variables: [kube_vip_lb_fwdmethod, github_image_repo]
    when: >-
      kube_vip_enabled | bool and kube_vip_lb_fwdmethod == 'masquerade' and github_image_repo != 'ghcr.io' and
      kube_vip_image_repo is not defined
    safety: manual
    level: warning
    note: "With `kube_vip_lb_fwdmethod: masquerade`, kube-vip now runs from the image `kube-vip/kube-vip-iptables`."
    action: Add that image to your mirror.
    source: https://github.com/kubernetes-sigs/kubespray/commit/1da9f0dec44c3874639422ff86d221f033f01e64
    example:
      before: |
        kube_vip_enabled: true
        kube_vip_lb_fwdmethod: masquerade
        github_image_repo: mirror.example.org

  - id: krew-removed
    op: remove
    variables: [krew_*]
    any_value: true
    in_use: krew_enabled | bool
    holds: "2.28-"
    safety: review
    note: Kubespray no longer installs or upgrades Krew. What is already installed stays as it is.
    action: If `krew_enabled` is on, install Krew yourself where you need it. Then delete these variables.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11824
    example:
      before: |
        cluster_name: prod
        krew_enabled: false
      after: |
        cluster_name: prod

  - id: cephfs-provisioner-removed
    op: remove
    variables: [cephfs_provisioner_*]
    in_use: cephfs_provisioner_enabled | bool
    holds: "2.28-"
    safety: review
    note: Kubespray no longer installs or upgrades the CephFS provisioner. What is already installed stays as it is.
    action: >-
      If `cephfs_provisioner_enabled` is on, move to the Ceph CSI driver or manage the provisioner yourself. Then delete
      these variables.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12113
    example:
      before: |
        cluster_name: prod
        cephfs_provisioner_enabled: false
      after: |
        cluster_name: prod

  - id: rbd-provisioner-removed
    op: remove
    variables: [rbd_provisioner_*]
    in_use: rbd_provisioner_enabled | bool
    holds: "2.28-"
    safety: review
    note: Kubespray no longer installs or upgrades the RBD provisioner. What is already installed stays as it is.
    action: >-
      If `rbd_provisioner_enabled` is on, move to the Ceph CSI driver or manage the provisioner yourself. Then delete
      these variables.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12114
    example:
      before: |
        cluster_name: prod
        rbd_provisioner_enabled: false
      after: |
        cluster_name: prod

  - id: calico-running-version
    op: notice
    variables: [calico_version]
    when: uses_calico
    safety: manual
    level: info
    note: Kubespray stops if the cluster runs a Calico older than 3.27.0.
    action: "Finish the upgrade with 2.27 first: every Calico version that it installs is recent enough."
    source: https://github.com/kubernetes-sigs/kubespray/commit/f9a263090a4908a4d5a6fb9c49150494dcc94687
    example:
      before: |
        kube_network_plugin: calico

  - id: boolean-strings
    op: map-value
    variables: [download_run_once, download_always_pull, helm_enabled, openstack_lbaas_enabled, deploy_netchecker]
    pairs: [["true", true], ["True", true], ["yes", true], ["false", false], ["False", false], ["no", false]]
    safety: safe
    note: Kubespray stops when one of these switches is a string instead of a boolean.
    source: https://github.com/kubernetes-sigs/kubespray/commit/f53552e56b3586316a71f5c61f95069c6b3f50e2
    example:
      before: |
        helm_enabled: "true"
      after: |
        helm_enabled: true

  - id: role-names-underscored
    op: notice
    when: "true"
    safety: manual
    level: info
    note: >-
      The roles `kubespray-defaults` and `bootstrap-os` are now `kubespray_defaults` and `bootstrap_os`. The old names
      still work, with a warning, but the tag `bootstrap-os` does not.
    action: Use the new names in your own playbooks, and in `--tags` and `--skip-tags`.
    source: https://github.com/kubernetes-sigs/kubespray/commit/7db2aa1cbadf45364d4f0fa8c372c14b4439dd7f
    example:
      before: ""
