# General settings. Up to 2.27 the preinstall role tests them, and from 2.28 on the role validate_inventory.
- shared:
    source: https://github.com/kubernetes-sigs/kubespray/blob/v2.28.1/roles/validate_inventory/tasks/main.yml
    hosts: validated
  assertions:
    - key: dns-mode
      kind: choice
      releases: 2.15-
      covers: [e458314, e8520ff, 5f732a6]
      once: true
      variable: dns_mode
      allowed: [coredns, coredns_dual, manual, none]
      example: "dns_mode: kubedns"
    - key: resolvconf-mode
      kind: choice
      releases: 2.15-
      covers: [ce0453b, e8520ff, 5f732a6]
      once: true
      variable: resolvconf_mode
      allowed: [docker_dns, host_resolvconf, none]
      example: "resolvconf_mode: host"
    - key: cert-management
      kind: choice
      releases: 2.15-
      covers: [105c3b1, e8520ff, 5f732a6]
      once: true
      variable: cert_management
      allowed: [script, none]
      example: "cert_management: vault"
    - key: container-manager
      kind: choice
      releases: 2.19-
      covers: [f78052b, e8520ff, 5f732a6]
      once: true
      variable: container_manager
      allowed: [containerd, crio, docker]
      example: "container_manager: cri-o"
    - key: proxy-mode
      kind: choice
      releases: 2.28-
      covers: [e8520ff, 5f732a6]
      once: true
      variable: kube_proxy_mode
      allowed: [iptables, ipvs, nftables]
      example: "kube_proxy_mode: userspace"
    - key: network-plugin
      kind: choice
      releases: "2.28"
      covers: [e8520ff]
      once: true
      variable: kube_network_plugin
      allowed: [calico, cilium, cloud, cni, custom_cni, flannel, kube-ovn, kube-router, macvlan, none, weave]
      example: "kube_network_plugin: canal"
    - key: network-plugin
      kind: choice
      releases: 2.29-
      covers: [5f732a6]
      once: true
      variable: kube_network_plugin
      allowed: [calico, cilium, cloud, cni, custom_cni, flannel, kube-ovn, kube-router, macvlan, none]
      example: "kube_network_plugin: kube_ovn"
    - key: etcd-deployment
      kind: choice
      releases: 2.28-
      covers: [e8520ff, 5f732a6]
      once: true
      variable: etcd_deployment_type
      allowed: [host, kubeadm, docker]
      example: "etcd_deployment_type: static"
    - key: etcd-in-docker
      kind: combination
      releases: 2.28-
      covers: [e8520ff, 5f732a6]
      once: true
      fails: etcd_deployment_type == 'docker' and container_manager != 'docker'
      message: &etcd_in_docker "`etcd_deployment_type` is `docker`, but `container_manager` is not."
      action: &etcd_in_docker_action >-
        Set `etcd_deployment_type` to `host` or `kubeadm`, or set `container_manager` to `docker` where the etcd hosts
        see it too.
      example: "etcd_deployment_type: docker"
    - key: download-localhost
      kind: combination
      releases: 2.15-
      covers: [d0a3897]
      fails: download_localhost and not download_run_once
      message: "`download_localhost` is on while `download_run_once` is off."
      action: Set `download_run_once` to true, or `download_localhost` to false.
      remedy: {download_run_once: true}
      example: "download_localhost: true"
    - key: kata-runtime
      kind: combination
      releases: 2.15-
      covers: [779eb97]
      fails: kata_containers_enabled and container_manager == 'docker'
      message: "`kata_containers_enabled` is on, but Kata Containers do not run under Docker."
      action: Switch it off, or set `container_manager` to `containerd` or `crio`.
      example: "kata_containers_enabled: true\ncontainer_manager: docker"
    - key: gvisor-runtime
      kind: combination
      releases: 2.17-
      covers: [c0810c6]
      fails: gvisor_enabled and container_manager != 'containerd'
      message: "`gvisor_enabled` is on, but gVisor runs only under containerd."
      action: Switch it off, or set `container_manager` to `containerd`.
      example: "gvisor_enabled: true\ncontainer_manager: crio"
    - key: containerd-minimum
      kind: value
      releases: 2.16-
      covers: [3e9d2b2, ff2461e]
      once: true
      when: uses_containerd
      variables: [containerd_version]
      fails: >-
        value not in ['latest', 'edge', 'stable']
        and (value | string is not match('[0-9]') or value is version('1.3.7', '<'))
      message: "`containerd_version` must be 1.3.7 or later, and start with a digit."
      action: Set a later version, without a leading `v`, or remove the line to take the default.
      example: "container_manager: containerd\ncontainerd_version: 1.2.13"
    - key: renewal-with-external-ca
      kind: combination
      releases: 2.19-
      covers: [4e9b0d7]
      ignorable: true
      fails: auto_renew_certificates and kube_external_ca_mode
      message: "`auto_renew_certificates` is on, but with `kube_external_ca_mode` the cluster cannot sign certificates."
      action: Switch one of the two off.
      example: "auto_renew_certificates: true\nkube_external_ca_mode: true"
    # Its default belongs to the control plane's role, which is not part of that play.
    - key: renewal-unset
      kind: combination
      releases: 2.19-
      covers: [4e9b0d7]
      ignorable: true
      fails: kube_external_ca_mode and auto_renew_certificates is not defined
      message: With `kube_external_ca_mode`, `auto_renew_certificates` is tested in a play where it has no default.
      action: Set `auto_renew_certificates` to false for all hosts.
      remedy: {auto_renew_certificates: false}
      example: "kube_external_ca_mode: true"
    - key: dashboard-rbac
      kind: combination
      releases: 2.15-2.27
      covers: [07eb48b]
      ignorable: true
      when: dashboard_enabled
      fails: &no_rbac not rbac_enabled if rbac_enabled is defined else 'RBAC' not in authorization_modes
      message: &dashboard_rbac The dashboard is enabled, but RBAC is not.
      action: Add `RBAC` to `authorization_modes`, or set `dashboard_enabled` to false.
      example: "dashboard_enabled: true\nauthorization_modes: [Node]"
    - key: dashboard-rbac
      kind: combination
      releases: 2.28-2.30
      covers: [07eb48b]
      ignorable: true
      when: dashboard_enabled
      fails: >-
        not rbac_enabled if rbac_enabled is defined
        else 'RBAC' not in (authorization_modes if not kube_apiserver_use_authorization_config_file
        else kube_apiserver_authorization_config_authorizers | map(attribute='type'))
      message: *dashboard_rbac
      action: >-
        Add `RBAC` to `authorization_modes`, or to the authorizers if you use their configuration file. Or set
        `dashboard_enabled` to false.
      example: |
        dashboard_enabled: true
        kube_apiserver_use_authorization_config_file: true
        kube_apiserver_authorization_config_authorizers: [{type: Node, name: node}]
    - key: strict-booleans
      kind: value
      releases: 2.15-
      covers: [b6948b1, 23c6680, b8f281b, ae1b233]
      once: true
      ignorable: true
      variables: [download_run_once, download_always_pull, helm_enabled, openstack_lbaas_enabled]
      # The finding boolean-as-text reports these words.
      fails: &no_boolean >-
        value is not boolean and value | string | lower not in ['true', 'false', 'yes', 'no', 'on', 'off']
      message: &needs_boolean "{name} must be a boolean."
      action: &write_boolean Write True or False, without quotes.
      example: "helm_enabled: 1"
    # From 2.27 only the assertion mentions it, and boolean-as-text is about variables that are read.
    - key: unread-boolean
      kind: value
      releases: 2.27-
      covers: [23c6680, b8f281b, ae1b233]
      once: true
      ignorable: true
      variables: [openstack_lbaas_enabled]
      fails: value is string and value | lower in ['true', 'false', 'yes', 'no', 'on', 'off']
      message: *needs_boolean
      action: Remove it, since it has no other effect.
      unset: openstack_lbaas_enabled
      example: "openstack_lbaas_enabled: 'false'"
    - key: netchecker-boolean
      kind: value
      releases: 2.15-2.30
      covers: [b6948b1, 23c6680, b8f281b]
      once: true
      ignorable: true
      variables: [deploy_netchecker]
      fails: *no_boolean
      message: *needs_boolean
      action: *write_boolean
      example: "deploy_netchecker:"
    - key: etcd-kubeadm-switch
      kind: forbidden
      releases: "2.28"
      covers: [664eb9b]
      once: true
      variables: [etcd_kubeadm_enabled]
      message: "`etcd_kubeadm_enabled` is set, which is refused whatever its value."
      action: Remove it. If it was true, set `etcd_deployment_type` to `kubeadm`.
      example: "etcd_kubeadm_enabled: false"
    - key: version-prefix
      kind: value
      releases: "2.28"
      covers: [22f64f5, 109ce20]
      variables: [
        argocd_version, aws_ebs_csi_plugin_version, azure_csi_plugin_version, calico_apiserver_version,
        calico_ctl_version, calico_typha_version, calico_version, cert_manager_version, cilium_cli_version,
        cilium_version, cinder_csi_plugin_version, cni_version, dnsautoscaler_version, etcd_version,
        flannel_cni_version, flannel_version, gateway_api_version, gcp_pd_csi_plugin_version, helm_version,
        kube_ovn_version, kube_router_version, kube_version, kube_vip_version, local_path_provisioner_version,
        local_volume_provisioner_version, metallb_version, metrics_server_version, multus_version, netcheck_version,
        pod_infra_version, runc_version, skopeo_version, yq_version]
      fails: value is not string or value[:1] == 'v'
      message: "{name} must be a text that does not start with `v`."
      action: Drop the `v`, and put a version of two numbers in quotes.
      example: "metallb_version: v0.13.9"

- shared:
    source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/validate_inventory/tasks/main.yml
    kind: forbidden
    hosts: validated
    once: true
    message: "{name} is set, and its name is on the list of removed variables."
  assertions:
    - key: static-pod-path-removed
      releases: "2.31"
      covers: [9db4fd5]
      variables: [kubelet_static_pod_path]
      action: Remove it.
      unset: kubelet_static_pod_path
      example: "kubelet_static_pod_path: /etc/kubernetes/manifests"
    # With two names on the list, Kubespray's pattern pins only the start of the first and the end of the last.
    - key: static-pod-path-removed
      releases: 2.32-
      source: https://github.com/kubernetes-sigs/kubespray/blob/46dbdd399/roles/validate_inventory/tasks/main.yml
      covers: [7f0b7ec]
      variables: [kubelet_static_pod_path*]
      action: Remove it. If the variable is your own, give it a name that starts otherwise.
      example: "kubelet_static_pod_path_of_ours: /srv/pods"
    - key: control-plane-eviction-removed
      releases: 2.32-
      source: https://github.com/kubernetes-sigs/kubespray/blob/46dbdd399/roles/validate_inventory/tasks/main.yml
      covers: [7f0b7ec]
      variables: ["*eviction_hard_control_plane"]
      action: >-
        Remove it, and set `eviction_hard` for the group `kube_control_plane`. If the variable is your own, give it a
        name that ends otherwise.
      example: "eviction_hard_control_plane: {}"

- shared:
    source: https://github.com/kubernetes-sigs/kubespray/blob/v2.26.1/roles/kubernetes/preinstall/tasks/0040-verify-settings.yml
    hosts: prepared
  assertions:
    - key: proxy-mode
      kind: choice
      releases: 2.15-2.27
      covers: [c765bc5]
      once: true
      variable: kube_proxy_mode
      allowed: [iptables, ipvs]
      example: "kube_proxy_mode: nftables"
    - key: network-plugin
      kind: choice
      releases: 2.15-2.17
      covers: []
      ignorable: true
      variable: kube_network_plugin
      allowed: [calico, canal, cilium, cloud, cni, flannel, kube-ovn, kube-router, macvlan, ovn4nfv, weave]
      source: https://github.com/kubernetes-sigs/kubespray/blob/v2.17.1/roles/kubernetes/preinstall/tasks/0020-verify-settings.yml
      example: "kube_network_plugin: contiv"
    - key: network-plugin
      kind: choice
      releases: 2.18-2.21
      covers: []
      ignorable: true
      variable: kube_network_plugin
      allowed: [calico, canal, cilium, cloud, cni, flannel, kube-ovn, kube-router, macvlan, weave]
      source: https://github.com/kubernetes-sigs/kubespray/blob/v2.21.0/roles/kubernetes/preinstall/tasks/0020-verify-settings.yml
      example: "kube_network_plugin: custom_cni"
    - key: network-plugin
      kind: choice
      releases: 2.22-2.26
      covers: [b0514e0]
      ignorable: true
      variable: kube_network_plugin
      allowed: [calico, cilium, cloud, cni, custom_cni, flannel, kube-ovn, kube-router, macvlan, weave]
      example: "kube_network_plugin: none"
    - key: network-plugin
      kind: choice
      releases: "2.27"
      covers: [7bbc0b1]
      ignorable: true
      variable: kube_network_plugin
      allowed: [calico, cilium, cloud, cni, custom_cni, flannel, kube-ovn, kube-router, macvlan, none, weave]
      source: https://github.com/kubernetes-sigs/kubespray/blob/v2.27.1/roles/kubernetes/preinstall/tasks/0040-verify-settings.yml
      example: "kube_network_plugin: Calico"
    # Up to 2.27, `etcd_kubeadm_enabled` overrides the deployment type before anything tests it.
    - key: etcd-deployment
      kind: choice
      releases: 2.19-2.27
      covers: [919a631]
      hosts: etcd
      when: not etcd_kubeadm_enabled
      variable: etcd_deployment_type
      allowed: [host, kubeadm, docker]
      example: "etcd_deployment_type: static"
    - key: etcd-in-docker
      kind: combination
      releases: 2.15-2.27
      covers: [60c0662]
      hosts: etcd
      when: not etcd_kubeadm_enabled
      fails: etcd_deployment_type == 'docker' and container_manager != 'docker'
      message: *etcd_in_docker
      action: *etcd_in_docker_action
      example: "etcd_deployment_type: docker\ncontainer_manager: containerd"
    - key: oci-rbac
      kind: combination
      releases: 2.15-2.26
      covers: [048b8cc]
      ignorable: true
      when: cloud_provider | default('') == 'oci'
      fails: *no_rbac
      message: "`cloud_provider` is `oci`, whose controller needs RBAC, but RBAC is off."
      action: Add `RBAC` to `authorization_modes`.
      example: "cloud_provider: oci\nrbac_enabled: false"
    - key: containerd-config
      kind: forbidden
      releases: 2.16-2.27
      covers: [fec6f90]
      ignorable: true
      variables: [containerd_config]
      message: "`containerd_config` is set, which is refused whatever its value."
      action: Move its entries into the `containerd_*` variables, and remove it.
      example: "containerd_config: {}"
    - key: admission-plugins-type
      kind: value
      releases: 2.21-2.27
      covers: [f75cd04]
      variables: [kube_apiserver_enable_admission_plugins]
      fails: value is none or value is number
      message: "{name} must be a list."
      action: List the plugins, or write `[]`.
      example: "kube_apiserver_enable_admission_plugins:"
    - key: admission-plugins-in-one-item
      kind: value
      releases: 2.21-2.27
      covers: [f75cd04]
      variables: [kube_apiserver_enable_admission_plugins]
      fails: value is sequence and value is not mapping and value | first | default('') is search(',')
      message: The first item of `kube_apiserver_enable_admission_plugins` holds a comma.
      action: Give each plugin an item of its own.
      example: "kube_apiserver_enable_admission_plugins: ['NodeRestriction,AlwaysPullImages']"

- shared:
    source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/container-engine/docker/tasks/set_facts_dns.yml
    kind: combination
    releases: 2.15-
    hosts: k8s_cluster
    feature: >-
      resolvconf_mode == 'docker_dns' and uses_docker and dns_mode != 'none' and deploy_container_engine | default(true)
    example_base: "container_manager: docker\nresolvconf_mode: docker_dns"
  # Each host adds its own servers and domains, so these conditions catch only what fails on any host.
  assertions:
    - key: docker-name-servers
      covers: [894a072]
      when: docker_dns_servers_strict | bool and dns_mode in ['coredns', 'coredns_dual']
      fails: upstream_dns_servers | default([]) | unique | length > (1 if dns_mode == 'coredns_dual' else 2)
      message: With the cluster's own, `upstream_dns_servers` gives Docker more than three name servers.
      action: List fewer, or set `docker_dns_servers_strict` to false to use the first three.
      remedy: {docker_dns_servers_strict: false}
      example: "docker_dns_servers_strict: true\nupstream_dns_servers: [192.0.2.1, 192.0.2.2, 192.0.2.3]"
    - key: docker-search-domains
      covers: [06cb69d]
      fails: >-
        (searchdomains | default([]) + docker_dns_search_domains | default([])) | unique | length
        > (6 if docker_dns_search_domains is defined else 4)
      message: With the cluster's own, `searchdomains` gives Docker more than six search domains.
      action: List fewer.
      example: "searchdomains: [a.example, b.example, c.example, d.example, e.example]"
    - key: docker-search-length
      covers: [581df84]
      fails: (searchdomains | default([]) + docker_dns_search_domains | default([])) | unique | join(' ') | length > 256
      message: Docker's search domains come to more than 256 characters.
      action: Shorten `searchdomains`.
      example: "searchdomains: [\"{{ 'a.' * 70 }}example\", \"{{ 'b.' * 70 }}example\"]"

- shared:
    source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubespray_defaults/defaults/main/main.yml
    hosts: k8s_cluster
  assertions:
    - key: load-balancer-address
      kind: combination
      releases: 2.30-
      covers: [eb4a37f]
      when: not loadbalancer_apiserver_localhost | default(false)
      fails: >-
        loadbalancer_apiserver is defined and apiserver_loadbalancer_domain_name is not defined
        and loadbalancer_apiserver.address is not defined
      message: "`loadbalancer_apiserver` has no `address`, and nothing else names the load balancer."
      action: Add `address` to it, or set `apiserver_loadbalancer_domain_name`.
      example: "loadbalancer_apiserver: {port: 8443}"
