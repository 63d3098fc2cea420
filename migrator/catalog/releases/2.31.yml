ref: "v2.31.0"
source: https://github.com/kubernetes-sigs/kubespray/tree/v2.31.0
kubernetes: {default: "1.35.4", minimum: "1.33.0"}
ansible_core: ">=2.18.0, <2.19"
rules:
  - id: ingress-nginx-removed
    op: remove
    variables: [ingress_nginx_*, ingress_publish_status_address]
    in_use: ingress_nginx_enabled | bool
    holds: "2.31-"
    safety: review
    note: >-
      Kubespray no longer installs or upgrades the ingress-nginx controller. What is already installed stays as it is.
    action: >-
      If `ingress_nginx_enabled` is on, manage the controller yourself or move to another one. Then delete these
      variables.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12767
    example:
      before: |
        cluster_name: prod
        ingress_nginx_enabled: false
      after: |
        cluster_name: prod

  - id: registry-ingress-dropped
    op: notice
    variables: [registry_ingress_host, registry_ingress_annotations, registry_ingress_tls_secret]
    when: registry_enabled | bool and ingress_nginx_enabled | bool and not ingress_alb_enabled | bool
    safety: manual
    level: info
    note: >-
      Kubespray now writes the Ingress of its registry only for the ALB controller. The one that is there stays as it
      is.
    action: Manage that Ingress yourself.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12767
    example:
      before: |
        registry_enabled: true
        ingress_nginx_enabled: true

  - id: dashboard-removed
    op: remove
    variables: [dashboard_*]
    in_use: dashboard_enabled | bool
    holds: "2.31-"
    safety: review
    note: Kubespray no longer installs or upgrades the Kubernetes Dashboard. What is already installed stays as it is.
    action: >-
      If `dashboard_enabled` is on, manage the Dashboard yourself or remove it from the cluster. Then delete these
      variables.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12858
    example:
      before: |
        cluster_name: prod
        dashboard_enabled: false
      after: |
        cluster_name: prod

  - id: netchecker-removed
    op: remove
    variables: [deploy_netchecker, netcheck_*, netchecker_*, agent_report_interval]
    any_value: true
    in_use: deploy_netchecker | bool
    holds: "2.31-"
    safety: review
    note: Kubespray no longer installs or upgrades netchecker. What is already installed stays as it is.
    action: >-
      If `deploy_netchecker` is on, remove netchecker from the cluster or manage it yourself. Then delete these
      variables.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13058
    example:
      before: |
        cluster_name: prod
        deploy_netchecker: false
      after: |
        cluster_name: prod

  - id: drain-timeout-not-seconds
    op: notice
    variables: [drain_timeout, drain_fallback_timeout]
    when: >-
      drain_timeout | string is not match('[1-9][0-9]*s?$|[12]m$') or drain_fallback_enabled | bool and
      drain_fallback_timeout | string is not match('[1-9][0-9]*s?$|[12]m$')
    holds: "2.31-"
    safety: manual
    level: warning
    note: >-
      From 2.31, Ansible ends a drain two minutes after its timeout, which Kubespray reads as a number of seconds.
      Another unit, or 0 for no limit, leaves only those two minutes.
    action: Give the timeout in seconds, such as `900s`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13081
    example:
      before: |
        drain_timeout: 15m

  - id: local-kubeconfig-needs-ca-key
    op: notice
    variables: [kubeconfig_localhost, kube_external_ca_mode]
    when: control_plane and kubeconfig_localhost | bool and kube_external_ca_mode | bool
    holds: "2.31-"
    safety: manual
    note: >-
      From 2.31, `kubeconfig_localhost` has kubeadm sign a new client certificate. That fails with an external CA, whose
      key is not on the hosts.
    action: Turn `kubeconfig_localhost` off, and fetch `admin.conf` yourself.
    remedy: {kubeconfig_localhost: false}
    source: https://github.com/kubernetes-sigs/kubespray/pull/12958
    example:
      before: |
        kubeconfig_localhost: true
        kube_external_ca_mode: true

  - id: cgroup-v1-refused
    op: notice
    variables: [kubelet_fail_cgroup_v1]
    when: kubernetes is version('1.35.0', '>=') and kubelet_fail_cgroup_v1 is not defined
    safety: manual
    level: warning
    note: From Kubernetes 1.35, the kubelet does not start on a host that uses cgroup v1.
    action: >-
      Check each node with `stat -fc %T /sys/fs/cgroup`. Where that does not print `cgroup2fs`, move the node to cgroup
      v2 or set `kubelet_fail_cgroup_v1: false`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12812
    example:
      before: ""

  - id: static-pod-path-removed
    op: remove
    variables: [kubelet_static_pod_path]
    keep_empty: true
    stock: {kubelet_static_pod_path: ["{{ kube_manifest_dir }}", "/etc/kubernetes/manifests"]}
    safety: review
    level: action-required
    note: >-
      `kubelet_static_pod_path` is rejected. The kubelet always runs the static pods in `kube_manifest_dir`, even where
      an empty value had turned them off.
    action: >-
      Move any static pods to `kube_manifest_dir`, or check that it holds nothing you do not want to run. Then delete
      the variable.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12970
    example:
      before: |
        cluster_name: prod
        kubelet_static_pod_path: /etc/kubernetes/manifests
      after: |
        cluster_name: prod

  - id: bastion-config-name-typo
    op: rename
    names: {ssh_bastion_confing__name: ssh_bastion_config_name}
    safety: safe
    note: The misspelt `ssh_bastion_confing__name` is now `ssh_bastion_config_name`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13046
    example:
      before: |
        ssh_bastion_confing__name: bastion.conf
      after: |
        ssh_bastion_config_name: bastion.conf

  - id: calico-crds-url
    op: replace-text
    variables: [calico_crds_download_url]
    pattern: '(?:/archive(?:/refs/tags)?)?/([^/]+)\.tar\.gz$'
    replacement: '/raw/\1/manifests/crds.yaml'
    when: uses_calico and calico_datastore == 'kdd'
    safety: review
    checked: true
    level: action-required
    note: >-
      `calico_crds_download_url` must now lead to the file `manifests/crds.yaml` of the Calico repository instead of a
      source archive.
    action: Make your mirror serve that file at the new URL, or change the URL to where you keep it.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12985
    example:
      before: |
        calico_crds_download_url: "https://mirror.example.org/calico/archive/v{{ calico_version }}.tar.gz"
      after: |
        calico_crds_download_url: "https://mirror.example.org/calico/raw/v{{ calico_version }}/manifests/crds.yaml"

  - id: etcd-3-6-upgrade
    op: notice
    variables: [etcd_version]
    when: >-
      etcd_version | string is match('3[.]6[.]') if etcd_version is defined else kubernetes is version('1.35.0', '>=')
    safety: manual
    level: info
    warn_when: etcd_version is defined
    note: Kubernetes 1.35 comes with etcd 3.6, and Kubespray upgrades to it only from a running etcd 3.5.26 or later.
    action: Check the running version. If it is older, upgrade with 2.30 first, without a lower pin in `etcd_version`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12634
    example:
      before: ""

  - id: cilium-resources-applied
    op: notice
    variables: [cilium_cpu_limit, cilium_cpu_requests, cilium_memory_limit, cilium_memory_requests]
    when: uses_cilium
    safety: manual
    level: warning
    note: >-
      Cilium agents get resource requests and limits again, after three releases without. The default limits are 500m
      CPU and 500M memory.
    action: Compare what the agents use with `cilium_cpu_limit` and `cilium_memory_limit`, and raise them if needed.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13092
    example:
      before: |
        kube_network_plugin: cilium

  - id: cilium-bgp-peering-policies-removed
    op: notice
    variables: [cilium_bgp_peering_policies]
    when: uses_cilium and cilium_bgp_peering_policies and cilium_version | string is version('1.19', '>=')
    holds: "2.31-"
    safety: manual
    note: >-
      Cilium 1.19, the default from 2.31, has no `CiliumBGPPeeringPolicy`. The BGP sessions of
      `cilium_bgp_peering_policies` end, and Kubespray does not notice.
    action: >-
      Before that, describe the peers in `cilium_bgp_cluster_configs`, `cilium_bgp_peer_configs` and
      `cilium_bgp_advertisements`, and delete the policies.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13095
    example:
      before: |
        kube_network_plugin: cilium
        cilium_bgp_peering_policies:
          - {name: rack, spec: {virtualRouters: [{localASN: 64601}]}}

  - id: cilium-objects-need-1-18
    op: notice
    variables: [cilium_version]
    when: >-
      uses_cilium and (cilium_loadbalancer_ip_pools or cilium_bgp_cluster_configs or cilium_bgp_peer_configs or
      cilium_bgp_advertisements or cilium_bgp_node_config_overrides) and cilium_version | string is version('1.18', '<')
    holds: "2.31-"
    safety: manual
    note: >-
      From 2.31, Kubespray writes Cilium's address pools and BGP objects as `cilium.io/v2`, which Cilium serves only
      from 1.18.
    action: Upgrade Cilium to 1.18 with an earlier release, and raise or remove the pin.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13095
    example:
      before: |
        kube_network_plugin: cilium
        cilium_version: 1.17.7
        cilium_loadbalancer_ip_pools:
          - {name: edge, cidrs: [203.0.113.0/26]}

  - id: cilium-gateway-api-too-new
    op: notice
    variables: [gateway_api_version, cilium_gateway_api_enabled]
    when: >-
      uses_cilium and cilium_gateway_api_enabled | bool and gateway_api_enabled | bool and gateway_api_channel ==
      'standard' and gateway_api_version | string is version('1.5', '>=') and cilium_version | string is version('1.20',
      '<')
    holds: "2.31"
    safety: manual
    note: 2.31 installs Gateway API 1.5, on whose standard channel the operator of a Cilium older than 1.20 crashes.
    action: >-
      Pin `gateway_api_version: 1.4.1` while Cilium is older than 1.20, or set `gateway_api_channel: experimental`.
    remedy: {gateway_api_version: 1.4.1}
    source: https://github.com/kubernetes-sigs/kubespray/pull/13223
    example:
      before: |
        kube_network_plugin: cilium
        cilium_gateway_api_enabled: true
        gateway_api_enabled: true

  - id: kubeadm-api-version-removed
    op: remove
    variables: [kubeadm_config_api_version]
    stock: {kubeadm_config_api_version: [v1beta4]}
    safety: safe
    note: The kubeadm configuration is now always written as v1beta4, and `kubeadm_config_api_version` is not read.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13027
    example:
      before: |
        cluster_name: prod
        kubeadm_config_api_version: v1beta4
      after: |
        cluster_name: prod

  - id: kubeadm-patches-pruned
    op: notice
    variables: [kubeadm_patches]
    when: kubeadm_patches
    safety: manual
    level: info
    note: Kubespray now deletes the patch files that it wrote earlier for entries no longer in `kubeadm_patches`.
    action: Check that the list holds every patch that the nodes should keep.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13019
    example:
      before: |
        kubeadm_patches:
          - target: kube-apiserver
            patch: {metadata: {labels: {tier: api}}}

  - id: additional-no-proxy-string
    op: custom
    function: join_with_commas
    variables: [additional_no_proxy]
    safety: safe
    checked: true
    note: "`additional_no_proxy` is now split on commas, so it must be a string."
    source: https://github.com/kubernetes-sigs/kubespray/pull/12981
    example:
      before: |
        additional_no_proxy:
          - example.org
          - example.net
      after: |
        additional_no_proxy: "example.org,example.net"

  - id: additional-no-proxy-null
    op: map-value
    variables: [additional_no_proxy]
    pairs: [[null, ""]]
    when: (http_proxy is defined or https_proxy is defined) and no_proxy is not defined
    safety: safe
    checked: true
    note: "`additional_no_proxy` is now split on commas, which fails when it has no value."
    source: https://github.com/kubernetes-sigs/kubespray/pull/12981
    example:
      before: |
        http_proxy: http://proxy.example.org:3128
        additional_no_proxy: null
      after: |
        http_proxy: http://proxy.example.org:3128
        additional_no_proxy: ""

  - id: proxy-needs-load-balancer-address
    op: notice
    variables: [loadbalancer_apiserver, no_proxy]
    group: all
    when: >-
      (http_proxy is defined or https_proxy is defined) and no_proxy is not defined and loadbalancer_apiserver is
      defined and 'address' not in loadbalancer_apiserver
    holds: "2.31-"
    safety: manual
    note: From 2.31, Kubespray stops while it lists the proxy exceptions if `loadbalancer_apiserver` has no `address`.
    action: Add the address, or set `no_proxy` yourself.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12981
    example:
      before: |
        http_proxy: http://proxy.example.org:3128
        loadbalancer_apiserver: {port: 6443}
