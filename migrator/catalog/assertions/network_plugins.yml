# Up to 2.18 every node runs Calico's checks, and nothing switches them off. These entries ask less than that.
- shared:
    source: https://github.com/kubernetes-sigs/kubespray/blob/v2.26.1/roles/network_plugin/calico/tasks/check.yml
    hosts: prepared
    once: true
    ignorable: true
    feature: uses_calico
  assertions:
    - key: calico-old-encapsulation
      kind: forbidden
      releases: 2.19-
      covers: [35acef1, 596c0db]
      variables: [ipip, ipip_mode]
      message: "{name} is set, which Calico's role refuses whatever its value."
      action: Remove it, and say the same with `calico_ipip_mode`, which is `Always`, `CrossSubnet` or `Never`.
      example: "ipip: true"
    - key: calico-misspelt-blocks
      kind: forbidden
      releases: 2.20-
      covers: [009e7ee]
      variables: [calcio_ipam_autoallocateblocks]
      message: "{name} is set, which Calico's role refuses whatever its value."
      action: Rename it to `calico_ipam_autoallocateblocks`.
      example: "calcio_ipam_autoallocateblocks: true"
    - key: calico-backend
      kind: choice
      releases: 2.15-
      covers: [ab273de]
      variable: calico_network_backend
      allowed: [bird, vxlan, none]
      example: "calico_network_backend: bgp"
    - key: calico-ipip-mode
      kind: choice
      releases: 2.15-
      covers: [7ca8cb5]
      variable: calico_ipip_mode
      allowed: [Always, CrossSubnet, Never]
      example: "calico_ipip_mode: never"
    - key: calico-vxlan-mode
      kind: choice
      releases: 2.15-
      covers: [7ca8cb5]
      variable: calico_vxlan_mode
      allowed: [Always, CrossSubnet, Never]
      example: "calico_vxlan_mode: true"
    - key: calico-two-encapsulations
      kind: combination
      releases: 2.15-
      covers: [195e4ed, db846c3]
      fails: calico_ipip_mode in ['Always', 'CrossSubnet'] and calico_vxlan_mode in ['Always', 'CrossSubnet']
      message: "`calico_ipip_mode` and `calico_vxlan_mode` are both on, and Calico takes only one."
      action: Set the one that the cluster does not use to `Never`.
      example: "calico_ipip_mode: Always\ncalico_vxlan_mode: CrossSubnet"
    - key: calico-ipip-for-ipv6
      kind: choice
      releases: 2.19-2.27
      covers: [4e9f038]
      when: enable_dual_stack_networks
      variable: calico_ipip_mode_ipv6
      allowed: [Never]
      example: "enable_dual_stack_networks: true\ncalico_ipip_mode_ipv6: Always"
    - key: calico-ipip-for-ipv6
      kind: choice
      releases: 2.28-
      source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/network_plugin/calico/tasks/check.yml
      covers: [84c2651]
      when: dual_stack
      variable: calico_ipip_mode_ipv6
      allowed: [Never]
      example: "ipv6_stack: true\ncalico_ipip_mode_ipv6: Always"
    - key: calico-on-azure
      kind: combination
      releases: 2.16-2.26
      covers: [a9260f5]
      when: cloud_provider | default('') == 'azure'
      fails: calico_ipip_mode != 'Never' or calico_vxlan_mode == 'Never'
      message: On Azure, Calico must use VXLAN and not IP-in-IP.
      action: Set `calico_ipip_mode` to `Never`, and `calico_vxlan_mode` to `Always` or `CrossSubnet`.
      example: "cloud_provider: azure\ncalico_ipip_mode: Always\ncalico_vxlan_mode: Never"
    - key: calico-pool-name
      kind: value
      releases: 2.15-
      covers: [22e0aae]
      variables: [calico_pool_name]
      fails: value | string | length > 63 or value | string is not match('[A-Za-z0-9_.-]{2,}$')
      message: "`calico_pool_name` is no name that a pool can have."
      action: Use 2 to 63 letters, digits, `-`, `_` and `.`.
      example: "calico_pool_name: my pool"
    - key: calico-api-server-datastore
      kind: combination
      releases: 2.19-
      covers: ["2691957"]
      fails: calico_apiserver_enabled and calico_datastore != 'kdd'
      message: "`calico_apiserver_enabled` is on, which needs `calico_datastore` to be `kdd`."
      action: Switch it off, or migrate Calico's data to Kubernetes first.
      example: "calico_apiserver_enabled: true\ncalico_datastore: etcd"
    - key: calico-typha-datastore
      kind: combination
      releases: 2.19-
      covers: [bcdc007]
      fails: typha_enabled and calico_datastore != 'kdd'
      message: "`typha_enabled` is on, which needs `calico_datastore` to be `kdd`."
      action: Switch it off, or migrate Calico's data to Kubernetes first.
      example: "typha_enabled: true\ncalico_datastore: etcd"
    - key: calico-cluster-id
      kind: combination
      releases: 2.15-
      covers: [aaebc39, "409e213"]
      hosts: first_control_plane
      when: &reflectors peer_with_calico_rr if peer_with_calico_rr is defined else hosts_in.calico_rr > 0
      fails: cluster_id is not defined
      group: calico_rr
      message: Calico peers with route reflectors, but the first control plane host has no `cluster_id`.
      action: Set `cluster_id` to an IPv4 address that stands for the reflectors' group, such as `1.0.0.1`.
      example: "peer_with_calico_rr: true"
    - key: calico-cluster-id-form
      kind: value
      releases: 2.25-
      covers: ["409e213"]
      hosts: first_control_plane
      when: *reflectors
      variables: [cluster_id]
      fails: value is not ipv4_address
      message: "`cluster_id` is no IPv4 address."
      action: Write it as one, such as `1.0.0.1`.
      example: "peer_with_calico_rr: true\ncluster_id: 7"

- shared:
    source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/network_plugin/calico/tasks/install.yml
    kind: combination
    hosts: first_control_plane
    feature: uses_calico
    level: warning
    action: Choose a pool inside that range. Kubespray tests this only while the cluster has no such pool yet.
  assertions:
    - key: calico-pool-range
      releases: 2.15-
      covers: [befdd80, 99c50d2]
      when: ipv4_stack | default(true) | bool
      fails: calico_pool_cidr is defined and calico_pool_cidr is not inside_range(kube_pods_subnet)
      message: "`calico_pool_cidr` does not lie inside `kube_pods_subnet`."
      example: "calico_pool_cidr: 192.168.0.0/20"
    - key: calico-ipv6-pool-range
      releases: 2.16-
      covers: ["3974e13", bc3c1b9]
      when: dual_stack
      fails: calico_pool_cidr_ipv6 is defined and calico_pool_cidr_ipv6 is not inside_range(kube_pods_subnet_ipv6)
      message: "`calico_pool_cidr_ipv6` does not lie inside `kube_pods_subnet_ipv6`."
      example: "enable_dual_stack_networks: true\ncalico_pool_cidr_ipv6: 'fd00:99::/112'"

- shared:
    source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/network_plugin/cilium/tasks/check.yml
    releases: 2.19-
    hosts: k8s_cluster
    feature: uses_cilium
    example_base: "kube_network_plugin: cilium"
  assertions:
    - key: cilium-identity-mode
      kind: choice
      covers: [5267c9f]
      variable: cilium_identity_allocation_mode
      allowed: [crd, kvstore]
      example: "cilium_identity_allocation_mode: etcd"
    - key: cilium-encryption-type
      kind: choice
      covers: [c1cb5ce]
      when: cilium_encryption_enabled
      variable: cilium_encryption_type
      allowed: [ipsec, wireguard]
      example: "cilium_encryption_enabled: true\ncilium_encryption_type: WireGuard"
    - key: cilium-ipsec-key
      kind: required
      covers: [613ebc7]
      when: cilium_encryption_enabled and cilium_encryption_type == 'ipsec' and cilium_tunnel_mode == 'vxlan'
      variables: [cilium_ipsec_key]
      example: "cilium_encryption_enabled: true"
    - key: cilium-ipsec-switch
      kind: combination
      covers: [6417fdc, 1d177b0]
      fails: cilium_ipsec_enabled and cilium_encryption_type != 'ipsec'
      message: "`cilium_ipsec_enabled` is on, but `cilium_encryption_type` is not `ipsec`."
      action: Remove `cilium_ipsec_enabled`, and switch encryption on with `cilium_encryption_enabled`.
      example: "cilium_ipsec_enabled: true\ncilium_encryption_type: wireguard"
    - key: cilium-cluster-id
      kind: value
      covers: [ec6e873]
      variables: [cilium_cluster_id]
      fails: value is not number or not 0 <= value <= 255
      message: "`cilium_cluster_id` must be a number from 0 to 255."
      action: Write one, without quotes.
      example: "cilium_cluster_id: 256"
    - key: cilium-event-buffer
      kind: choice
      releases: 2.26-
      covers: [75ec4b3]
      variable: cilium_hubble_event_buffer_capacity
      allowed: [1, 3, 7, 15, 31, 63, 127, 255, 511, 1023, 2047, 4095, 8191, 16383, 32767, 65535]
      example: "cilium_hubble_event_buffer_capacity: 4096"
    - key: cilium-minimum
      kind: combination
      releases: 2.20-2.27
      source: https://github.com/kubernetes-sigs/kubespray/blob/v2.27.1/roles/network_plugin/cilium/tasks/check.yml
      covers: ["8894183"]
      fails: cilium_version is version(cilium_min_version_required, '<')
      message: "`cilium_version` is below the oldest version that Kubespray installs, by default 1.10."
      action: &raise_cilium Raise it, one minor version of Cilium at a time.
      example: "cilium_version: v1.9.18"
    - key: cilium-minimum
      kind: combination
      releases: 2.28-
      covers: [710415c]
      fails: cilium_version is version(cilium_min_version_required, '<')
      message: "`cilium_version` is below the oldest version that Kubespray installs, by default 1.15."
      action: *raise_cilium
      example: "cilium_version: 1.14.5"
    - key: cilium-version-prefix
      kind: value
      releases: 2.29-
      covers: [710415c]
      variables: [cilium_version]
      fails: value is string and value[:1] == 'v'
      message: "`cilium_version` starts with `v`, and so cannot be compared with the oldest version allowed."
      action: Drop the `v`.
      example: "cilium_version: v1.18.2"
    - key: cilium-gateway-api
      kind: combination
      releases: 2.32-
      source: https://github.com/kubernetes-sigs/kubespray/blob/46dbdd399/roles/network_plugin/cilium/tasks/check.yml
      covers: [e409364]
      when: cilium_gateway_api_enabled and gateway_api_enabled
      fails: >-
        cilium_version is version('1.20.0', '<') and gateway_api_version is version('1.5.0', '>=')
        and gateway_api_channel == 'standard'
      message: Cilium before 1.20 cannot work with the standard channel of Gateway API 1.5 or later.
      action: Raise `cilium_version`, or set `gateway_api_version` to 1.4.1 or `gateway_api_channel` to `experimental`.
      remedy: {gateway_api_version: 1.4.1}
      example: "cilium_version: 1.19.3\ncilium_gateway_api_enabled: true\ngateway_api_enabled: true"
    - key: cilium-owner
      kind: choice
      releases: 2.32-
      source: https://github.com/kubernetes-sigs/kubespray/blob/46dbdd399/roles/kubernetes/preinstall/tasks/0040-verify-settings.yml
      covers: [0a278ec]
      hosts: prepared
      ignorable: true
      variable: kube_owner
      allowed: [root]

- shared:
    source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/network_plugin/custom_cni/tasks/main.yml
    hosts: k8s_cluster
    feature: kube_network_plugin == 'custom_cni'
  assertions:
    - key: custom-cni-source
      kind: combination
      releases: 2.22-
      covers: [6cb50ff]
      fails: not custom_cni_manifests and not custom_cni_chart_release_name | default('')
      message: The network plugin is `custom_cni`, but there is nothing to install it from.
      action: List its files in `custom_cni_manifests` or, from 2.24 on, name a chart in `custom_cni_chart_release_name`.
      example: "kube_network_plugin: custom_cni"
