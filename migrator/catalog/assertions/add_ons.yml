- shared:
    source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubernetes-apps/metallb/tasks/main.yml
    hosts: first_control_plane
    feature: metallb_enabled
    example_base: "metallb_enabled: true"
  assertions:
    - key: metallb-strict-arp
      kind: combination
      releases: 2.15-2.31
      covers: [3a2645a]
      fails: &loose_arp not kube_proxy_strict_arp and kube_proxy_mode == 'ipvs'
      message: &metallb_arp MetalLB is enabled and kube-proxy uses IPVS, but `kube_proxy_strict_arp` is off.
      action: &strict_arp Set `kube_proxy_strict_arp` to true.
      remedy: {kube_proxy_strict_arp: true}
    - key: metallb-strict-arp
      kind: combination
      releases: 2.32-
      source: https://github.com/kubernetes-sigs/kubespray/blob/46dbdd399/roles/kubernetes-apps/metallb/tasks/main.yml
      covers: [52183d9]
      when: not kube_proxy_remove
      fails: *loose_arp
      message: *metallb_arp
      action: *strict_arp
      remedy: {kube_proxy_strict_arp: true}
    # The default belongs to the control plane's role, which is part of neither this play nor that of kube-vip.
    - key: metallb-strict-arp-unset
      kind: combination
      releases: 2.32-
      source: https://github.com/kubernetes-sigs/kubespray/blob/46dbdd399/roles/kubernetes-apps/metallb/tasks/main.yml
      covers: [52183d9]
      when: kube_proxy_remove
      fails: &arp_unset kube_proxy_strict_arp is not defined and kube_proxy_mode == 'ipvs'
      message: &no_arp_default "`kube_proxy_strict_arp` is tested in a play where it has no default."
      action: &set_arp Set it. False keeps what the cluster has.
      example: "kube_proxy_remove: true"
    - key: metallb-misspelt-auto-assign
      kind: forbidden
      releases: 2.20-
      covers: [b7cf0ad]
      variables: [matallb_auto_assign]
      message: "{name} is set, which MetalLB's role refuses whatever its value."
      action: Remove it. From 2.22 on, each pool in `metallb_config` has an `auto_assign` of its own.
      unset: matallb_auto_assign
      example: "matallb_auto_assign: false"

- shared:
    source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubernetes/node/tasks/loadbalancer/kube-vip.yml
    kind: combination
    hosts: kube_control_plane
    feature: kube_vip_enabled
    example_base: "kube_vip_enabled: true"
  assertions:
    - key: kube-vip-strict-arp
      releases: 2.20-2.31
      covers: [161474b]
      when: kube_vip_arp_enabled
      fails: *loose_arp
      message: &kube_vip_arp kube-vip uses ARP and kube-proxy uses IPVS, but `kube_proxy_strict_arp` is off.
      action: *strict_arp
      remedy: {kube_proxy_strict_arp: true}
      example: "kube_vip_arp_enabled: true"
    - key: kube-vip-strict-arp
      releases: 2.32-
      source: https://github.com/kubernetes-sigs/kubespray/blob/46dbdd399/roles/kubernetes/node/tasks/loadbalancer/kube-vip.yml
      covers: [60a10a3]
      when: kube_vip_arp_enabled and not kube_proxy_remove
      fails: *loose_arp
      message: *kube_vip_arp
      action: *strict_arp
      remedy: {kube_proxy_strict_arp: true}
      example: "kube_vip_arp_enabled: true"
    - key: kube-vip-strict-arp-unset
      releases: 2.20-2.31
      covers: [161474b]
      when: not kube_vip_arp_enabled
      fails: *arp_unset
      message: *no_arp_default
      action: *set_arp
    - key: kube-vip-strict-arp-unset
      releases: 2.32-
      source: https://github.com/kubernetes-sigs/kubespray/blob/46dbdd399/roles/kubernetes/node/tasks/loadbalancer/kube-vip.yml
      covers: [60a10a3]
      when: not kube_vip_arp_enabled or kube_proxy_remove
      fails: *arp_unset
      message: *no_arp_default
      action: *set_arp
    - key: kube-vip-bgp-source
      releases: 2.31-
      covers: [1d9c530]
      when: kube_vip_bgp_enabled
      fails: (kube_vip_bgp_sourceip or '') | trim and (kube_vip_bgp_sourceif or '') | trim
      message: "`kube_vip_bgp_sourceip` and `kube_vip_bgp_sourceif` are both set."
      action: Keep one of the two.
      example: "kube_vip_bgp_enabled: true\nkube_vip_bgp_sourceip: 192.0.2.1\nkube_vip_bgp_sourceif: eth0"

- shared:
    source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubernetes-apps/registry/tasks/main.yml
    releases: 2.18-
    hosts: first_control_plane
    feature: registry_enabled
    example_base: "registry_enabled: true"
  assertions:
    - key: registry-service-type
      kind: choice
      covers: [443c34d]
      variable: registry_service_type
      allowed: [ClusterIP, LoadBalancer, NodePort]
      example: "registry_service_type: nodeport"
    - key: registry-cluster-ip
      kind: combination
      covers: [65568b0]
      fails: registry_service_cluster_ip and registry_service_type != 'ClusterIP'
      message: "`registry_service_cluster_ip` is set, but `registry_service_type` is not `ClusterIP`."
      action: &remove_or_retype Remove it, or change the type.
      example: "registry_service_cluster_ip: 10.233.0.9\nregistry_service_type: NodePort"
    - key: registry-load-balancer-ip
      kind: combination
      covers: [7754f19]
      fails: registry_service_loadbalancer_ip and registry_service_type != 'LoadBalancer'
      message: "`registry_service_loadbalancer_ip` is set, but `registry_service_type` is not `LoadBalancer`."
      action: *remove_or_retype
      example: "registry_service_loadbalancer_ip: 192.0.2.9"
    - key: registry-node-port
      kind: combination
      covers: [5ee4ae1]
      fails: registry_service_nodeport and registry_service_type != 'NodePort'
      message: "`registry_service_nodeport` is set, but `registry_service_type` is not `NodePort`."
      action: *remove_or_retype
      example: "registry_service_nodeport: '30500'"
    - key: registry-service-texts
      kind: value
      releases: 2.19-
      covers: [65568b0, 7754f19, 5ee4ae1]
      variables: [registry_service_cluster_ip, registry_service_loadbalancer_ip, registry_service_nodeport]
      fails: value is none or value is number
      message: "{name} must be a text, because its length is tested."
      action: Put the value in quotes, or remove the line.
      example: "registry_service_type: NodePort\nregistry_service_nodeport: 30500"
