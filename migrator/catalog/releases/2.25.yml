ref: "v2.25.0"
source: https://github.com/kubernetes-sigs/kubespray/tree/v2.25.0
kubernetes: {default: "1.29.5", minimum: "1.27.0"}
ansible_core: ">=2.16.4, <2.17"
rules:
  - id: ipaddr-filter-qualified
    op: rewrite-expression
    filters: {ipaddr: ansible.utils.ipaddr}
    safety: safe
    note: The bare `ipaddr` filter is a deprecated alias of `ansible.utils.ipaddr`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10822
    example:
      before: |
        skydns_server: "{{ kube_service_addresses | ipaddr(3) | ipaddr('address') }}"
      after: |
        skydns_server: "{{ kube_service_addresses | ansible.utils.ipaddr(3) | ansible.utils.ipaddr('address') }}"

  - id: metallb-namespace-required
    op: pin
    values: {metallb_namespace: metallb-system}
    comment: Kubespray 2.25 to 2.29 have no default for this.
    when: metallb_enabled | bool
    safety: safe
    note: >-
      MetalLB now needs `metallb_namespace`, which has no default before 2.30. It used to be fixed at `metallb-system`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11136
    example:
      before: |
        metallb_enabled: true
      after: |
        metallb_enabled: true

        # Kubespray 2.25 to 2.29 have no default for this.
        metallb_namespace: metallb-system

  - id: metallb-namespace-undefined
    op: notice
    variables: [metallb_enabled, metallb_namespace]
    when: metallb_enabled | bool and metallb_namespace is not defined
    holds: "2.25-2.29"
    safety: manual
    note: MetalLB needs `metallb_namespace`, which has no default from 2.25 to 2.29, so the run stops.
    action: "Set `metallb_namespace: metallb-system`."
    remedy: {metallb_namespace: metallb-system}
    source: https://github.com/kubernetes-sigs/kubespray/pull/11136
    example:
      before: |
        metallb_enabled: true

  - id: openstack-monitor-units
    op: replace-text
    variables: [external_openstack_lbaas_monitor_delay, external_openstack_lbaas_monitor_timeout]
    pattern: '^(\d+)$'
    replacement: '\1s'
    safety: review
    checked: true
    level: info
    note: >-
      The delay and timeout of OpenStack load balancer monitors are durations with a unit. A bare number is taken to
      mean seconds.
    action: Check that seconds is the unit you meant.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11174
    example:
      before: |
        external_openstack_lbaas_monitor_delay: 5
      after: |
        external_openstack_lbaas_monitor_delay: 5s

  - id: containerd-discard-layers-default
    op: notice
    variables: [containerd_discard_unpacked_layers]
    when: uses_containerd and containerd_discard_unpacked_layers is not defined
    safety: manual
    level: info
    note: containerd now discards the compressed layers of an image once it has unpacked them.
    action: >-
      Set `containerd_discard_unpacked_layers: false` if you export images from nodes or share them between nodes.
    remedy: {containerd_discard_unpacked_layers: false}
    source: https://github.com/kubernetes-sigs/kubespray/pull/10905
    example:
      before: |
        container_manager: containerd

  - id: kubelet-event-qps-default
    op: notice
    variables: [kubelet_event_record_qps]
    when: kubelet_event_record_qps is not defined
    safety: manual
    level: info
    note: "`kubelet_event_record_qps` now defaults to 50 instead of 5."
    action: Set it to 5 to keep the old limit on events.
    remedy: {kubelet_event_record_qps: 5}
    source: https://github.com/kubernetes-sigs/kubespray/pull/10826
    example:
      before: ""

  - id: kubelet-event-qps-zero
    op: notice
    variables: [kubelet_event_record_qps]
    when: kubelet_event_record_qps == 0
    safety: manual
    level: info
    note: >-
      `kubelet_event_record_qps: 0` used to leave the kubelet its own limit. It is now passed on, and means no limit.
    action: Delete the variable to keep a limit of 50 events a second.
    unset: kubelet_event_record_qps
    source: https://github.com/kubernetes-sigs/kubespray/pull/10826
    example:
      before: |
        kubelet_event_record_qps: 0

  - id: kubelet-secure-addresses-default
    op: notice
    variables: [kubelet_systemd_hardening, kubelet_secure_addresses]
    when: kubelet_systemd_hardening | bool and kubelet_secure_addresses is not defined
    safety: manual
    level: warning
    note: >-
      `kubelet_secure_addresses` now defaults to localhost, link-local addresses, the pod subnet and all nodes, instead
      of the control plane alone.
    action: >-
      Decide which addresses may reach a hardened kubelet, and list them in `kubelet_secure_addresses` if that is too
      many. Probes and Metrics Server must be allowed.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11061
    example:
      before: |
        kubelet_systemd_hardening: true

  - id: required-packages-removed
    op: remove
    variables: [common_required_pkgs]
    safety: review
    note: Packages listed in `common_required_pkgs` are no longer installed.
    action: Install any extra packages some other way, then delete the variable.
    source: https://github.com/kubernetes-sigs/kubespray/commit/088b1b0cec84dd5f09f594a8af981e66ec5a8364
    example:
      before: |
        cluster_name: prod
        common_required_pkgs: []
      after: |
        cluster_name: prod

  - id: coredns-host-network-removed
    op: remove
    variables: [coredns_host_network, coredns_port]
    stock: {coredns_port: [53]}
    safety: review
    level: action-required
    note: CoreDNS can no longer be put on the host network or on another port.
    action: Point any clients that relied on this at the DNS Service, then delete these variables.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11185
    example:
      before: |
        cluster_name: prod
        coredns_port: 53
      after: |
        cluster_name: prod

  - id: debian-family-extensions-removed
    op: remove
    variables: [debian_os_family_extensions]
    stock: {debian_os_family_extensions: [["UnionTech OS Server 20"]]}
    safety: safe
    note: "`debian_os_family_extensions` is no longer read, so the distributions it lists are not treated as Debian."
    source: https://github.com/kubernetes-sigs/kubespray/pull/11010
    example:
      before: |
        cluster_name: prod
        debian_os_family_extensions: []
      after: |
        cluster_name: prod

  - id: cinder-sidecar-tags
    op: notice
    variables:
      - csi_attacher_image_tag
      - csi_provisioner_image_tag
      - csi_snapshotter_image_tag
      - csi_resizer_image_tag
      - csi_livenessprobe_image_tag
    when: >-
      cinder_csi_enabled | bool and ((csi_attacher_image_tag is defined and cinder_csi_attacher_image_tag is not
      defined) or (csi_provisioner_image_tag is defined and cinder_csi_provisioner_image_tag is not defined) or
      (csi_snapshotter_image_tag is defined and cinder_csi_snapshotter_image_tag is not defined) or
      (csi_resizer_image_tag is defined and cinder_csi_resizer_image_tag is not defined) or (csi_livenessprobe_image_tag
      is defined and cinder_csi_livenessprobe_image_tag is not defined))
    safety: manual
    level: warning
    note: >-
      The Cinder driver now takes its sidecar versions from `cinder_csi_*_image_tag` and ignores the shared
      `csi_*_image_tag` variables.
    action: >-
      To keep an override for Cinder, copy it to the same name with `cinder_` in front. Other drivers still read the
      shared one.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10894
    example:
      before: |
        cinder_csi_enabled: true
        csi_attacher_image_tag: v3.3.0

  - id: cinder-image-moved
    op: notice
    variables: [cinder_csi_plugin_image_repo, cinder_csi_plugin_version, cinder_csi_plugin_image_tag]
    when: >-
      cinder_csi_enabled | bool and cinder_csi_plugin_image_repo is not defined and (kube_image_repo !=
      'registry.k8s.io' or cinder_csi_plugin_image_tag | default(cinder_csi_plugin_version) is version('1.28', '<'))
    safety: manual
    level: warning
    note: >-
      The Cinder driver's image has moved from `docker_image_repo` to `provider-os/cinder-csi-plugin` under
      `kube_image_repo`.
    action: >-
      Check that the nodes can pull your version from there, or name the old place in `cinder_csi_plugin_image_repo`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10894
    example:
      before: |
        cinder_csi_enabled: true
        kube_image_repo: mirror.example.org

  - id: calico-cluster-id-ipv4
    op: notice
    variables: [cluster_id]
    when: >-
      uses_calico and peer_with_calico_rr | default('calico_rr' in group_names) | bool and cluster_id is defined and
      (cluster_id | string is not match('[0-9.]+$') or cluster_id | string | split('.') | length != 4)
    safety: manual
    note: With Calico route reflectors, Kubespray now stops unless `cluster_id` is an IPv4 address.
    action: Write `cluster_id` as an IPv4 address, such as `1.0.0.1`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11112
    example:
      before: |
        peer_with_calico_rr: true
        cluster_id: rack1

  - id: inner-quotes-dropped
    op: custom
    function: drop_inner_quotes
    variables:
      - kube_cpu_reserved
      - kube_master_cpu_reserved
      - system_cpu_reserved
      - system_master_cpu_reserved
      - supplementary_addresses_in_ssl_keys
    safety: safe
    checked: true
    note: >-
      Kubespray now puts CPU reservations and certificate names in quotes itself. With a second pair inside the value,
      the file is not valid YAML.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11111
    example:
      before: |
        kube_cpu_reserved: '"1"'
        supplementary_addresses_in_ssl_keys: ['"*.example.org"', 10.0.0.9]
      after: |
        kube_cpu_reserved: '1'
        supplementary_addresses_in_ssl_keys: ['*.example.org', 10.0.0.9]

  - id: node-taints-reapplied
    op: notice
    variables: [node_taints]
    when: node_taints | default([], true) | length > 0
    safety: manual
    level: info
    note: >-
      `node_taints` used to count only when a node registered. Every run now puts them on existing nodes too, and a new
      node is untainted until then.
    action: >-
      Compare the list with the taints that the nodes have. A `NoExecute` taint that a node lacks will evict its pods.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10705
    example:
      before: |
        node_taints: ["dedicated=db:NoExecute"]

  - id: containerd-extra-args-first
    op: notice
    variables: [containerd_extra_args]
    when: >-
      uses_containerd and ((containerd_extra_args or '').split('\n') | map('trim') | select | map('first') |
      reject('equalto', '#') | list + ['['])[0] != '['
    safety: manual
    level: warning
    note: >-
      `containerd_extra_args` now stands near the top of containerd's configuration instead of at its end. Keys that
      come before its first table header have become top-level settings.
    action: Check that those keys are top-level settings of containerd. Put any others under their own table header.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11013
    example:
      before: |
        containerd_extra_args: |
          # continues the table above
          disable_connections = true

  - id: crio-conmon-outranked
    op: notice
    variables: [crio_conmon, crio_bin_files]
    when: >-
      uses_crio and (crio_bin_files is defined or (crio_conmon is defined and crio_version | default(kubernetes) is
      version('1.29', '>=')))
    safety: manual
    level: warning
    note: >-
      The CRI-O role now sets `crio_bin_files` itself, and from CRI-O 1.29 `crio_conmon` too. Both outrank the
      inventory.
    action: Pass them with -e, or delete them.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10820
    example:
      before: |
        container_manager: crio
        crio_conmon: /usr/bin/conmon

  - id: docker-version-default
    op: notice
    variables: [docker_version]
    when: uses_docker and docker_version is not defined
    safety: manual
    level: info
    note: The default Docker goes from 20.10 to 26.1, and every container restarts when it is installed.
    action: >-
      Set `docker_version: "20.10"` to upgrade Docker as a separate job.
    remedy: {docker_version: "20.10"}
    source: https://github.com/kubernetes-sigs/kubespray/pull/11198
    example:
      before: |
        container_manager: docker

  # https://docs.docker.com/storage/storagedriver/device-mapper-driver/
  - id: docker-devicemapper-gone
    op: notice
    variables: [docker_storage_options, docker_version]
    when: >-
      uses_docker and 'devicemapper' in docker_storage_options | default('') | string and (docker_version == 'latest' or
      docker_version is version('25', '>='))
    holds: "2.25-"
    safety: manual
    note: Docker 25 and later have no devicemapper storage driver, and do not start with it.
    action: >-
      Move these hosts to `overlay2`, or set `docker_version: "24.0"`.
    remedy: {docker_version: "24.0"}
    source: https://github.com/kubernetes-sigs/kubespray/pull/11198
    example:
      before: |
        container_manager: docker
        docker_storage_options: -s devicemapper

  # https://docs.cilium.io/en/stable/operations/upgrade/
  - id: cilium-skips-a-minor
    op: notice
    variables: [cilium_version]
    when: uses_cilium and cilium_version is not defined
    safety: manual
    level: warning
    note: >-
      The default Cilium goes from 1.13 to 1.15, but Cilium supports upgrades only from one minor version to the next.
    action: Set `cilium_version` to a 1.14 release for this upgrade, then delete it and run the playbook again.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11106
    example:
      before: |
        kube_network_plugin: cilium

  - id: cilium-removes-multus-file
    op: notice
    variables: [cilium_cni_exclusive, kube_network_plugin_multus]
    when: >-
      kube_network_plugin_multus | bool and uses_cilium and cilium_cni_exclusive | bool and cilium_version is
      version('1.14', '>=')
    holds: "2.25-"
    safety: manual
    level: warning
    note: >-
      With `cilium_cni_exclusive`, Cilium keeps moving Multus's CNI configuration aside, so pods get no additional
      networks.
    action: "Set `cilium_cni_exclusive: false`."
    remedy: {cilium_cni_exclusive: false}
    source: https://github.com/kubernetes-sigs/kubespray/pull/11434
    example:
      before: |
        kube_network_plugin: cilium
        kube_network_plugin_multus: true

  - id: ingress-nginx-service-added
    op: notice
    variables: [ingress_nginx_enabled, ingress_nginx_service_type]
    when: >-
      ingress_nginx_enabled | bool and not ingress_nginx_host_network | bool and ingress_nginx_service_type is not
      defined
    safety: manual
    level: warning
    note: >-
      ingress-nginx now has a Service of type LoadBalancer, called `ingress-nginx`. It may take an address, expose the
      controller, or replace your own Service of that name.
    action: Set `ingress_nginx_service_type` to the type that you want; `ClusterIP` exposes nothing new.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10925
    example:
      before: |
        ingress_nginx_enabled: true

  - id: openstack-controller-dns-policy
    op: notice
    variables: [external_cloud_provider, external_openstack_cloud_controller_dns_policy]
    when: >-
      cloud_provider | default('') == 'external' and external_cloud_provider | default('') == 'openstack' and
      external_openstack_cloud_controller_dns_policy is not defined
    safety: manual
    level: info
    note: The OpenStack cloud controller now resolves names through its node instead of the cluster's DNS.
    action: >-
      If only the cluster's DNS knows your OpenStack endpoints, set `external_openstack_cloud_controller_dns_policy:
      ClusterFirstWithHostNet`.
    remedy: {external_openstack_cloud_controller_dns_policy: ClusterFirstWithHostNet}
    source: https://github.com/kubernetes-sigs/kubespray/pull/11168
    example:
      before: |
        cloud_provider: external
        external_cloud_provider: openstack

  - id: openstack-controller-skips-mirror
    op: notice
    variables: [external_openstack_cloud_controller_image_repo]
    when: >-
      cloud_provider | default('') == 'external' and external_cloud_provider | default('') == 'openstack' and
      external_openstack_cloud_controller_image_repo is not defined and kube_image_repo != 'registry.k8s.io'
    holds: "2.25-2.26"
    safety: manual
    level: warning
    note: >-
      In 2.25 and 2.26 the OpenStack cloud controller's image comes straight from registry.k8s.io, whatever
      `kube_image_repo` says.
    action: >-
      Mirror `provider-os/openstack-cloud-controller-manager`, and name it in
      `external_openstack_cloud_controller_image_repo`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11174
    example:
      before: |
        cloud_provider: external
        external_cloud_provider: openstack
        kube_image_repo: mirror.example.org

  - id: openstack-controller-tag-moved
    op: notice
    variables: [external_openstack_cloud_controller_image_tag]
    when: >-
      cloud_provider | default('') == 'external' and external_cloud_provider | default('') == 'openstack' and
      external_openstack_cloud_controller_image_repo is not defined and external_openstack_cloud_controller_image_tag is
      version('1.28', '<')
    safety: manual
    level: warning
    note: >-
      The OpenStack cloud controller's image has moved from Docker Hub to registry.k8s.io, which may lack the tag that
      this inventory names.
    action: >-
      Delete `external_openstack_cloud_controller_image_tag`, or check that
      `provider-os/openstack-cloud-controller-manager` has that tag.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11174
    example:
      before: |
        cloud_provider: external
        external_cloud_provider: openstack
        external_openstack_cloud_controller_image_tag: latest

  - id: etcd-tracing-rate-applied
    op: notice
    variables: [etcd_experimental_distributed_tracing_sample_rate]
    group: etcd
    when: etcd_experimental_enable_distributed_tracing | bool and etcd_deployment_type != 'kubeadm'
    safety: manual
    level: info
    note: >-
      `etcd_experimental_distributed_tracing_sample_rate` used to reach etcd under a wrong name. It now applies, so etcd
      starts to sample requests.
    action: Check that your collector can take that many of each million requests, or set it to 0.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11175
    example:
      before: |
        etcd_experimental_enable_distributed_tracing: true

  - id: kube-vip-new-cluster
    op: notice
    variables: [kube_vip_controlplane_enabled]
    when: kube_vip_enabled | bool and kube_vip_controlplane_enabled | bool and kubernetes is version('1.29', '>=')
    holds: "2.25.0"
    safety: manual
    level: info
    note: >-
      From Kubernetes 1.29, the kubeconfig that kube-vip gets has no rights until `kubeadm init` has finished, so a new
      cluster never gets its address.
    action: Use 2.25.1 to install a cluster. One that is running is not affected.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11422
    example:
      before: |
        kube_vip_enabled: true
        kube_vip_controlplane_enabled: true

  - id: cpu-manager-options-cut
    op: notice
    variables: [kubelet_cpu_manager_policy_options]
    when: kubelet_cpu_manager_policy_options | default({}, true) | length > 1
    holds: "2.25-2.27"
    safety: manual
    level: warning
    note: >-
      Before 2.28, only one of the `kubelet_cpu_manager_policy_options` is indented, so the kubelet ignores the others.
    action: Give them as `cpuManagerPolicyOptions` in `kubelet_config_extra_args` instead.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11023
    example:
      before: |
        kubelet_cpu_manager_policy_options: {full-pcpus-only: "true", align-by-socket: "true"}

  - id: scheduler-plugins-skipped
    op: notice
    variables: [scheduler_plugins_enabled]
    when: scheduler_plugins_enabled | bool and kubernetes is version('1.29', '>=')
    holds: "2.25-"
    safety: manual
    level: warning
    note: >-
      Kubespray deploys the scheduler plugins only for Kubernetes 1.28 and older. Those that are running are left as
      they are.
    action: Install and upgrade them yourself, and delete `scheduler_plugins_enabled`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10747
    example:
      before: |
        scheduler_plugins_enabled: true

  - id: rhel-subscription-skipped
    op: notice
    variables: [rh_subscription_org_id, rh_subscription_username]
    group: all
    when: rh_subscription_org_id is defined or rh_subscription_username is defined
    holds: "2.25-2.26.0"
    safety: manual
    level: warning
    note: >-
      The bootstrap tasks for RHEL are in a file that Kubespray does not find, so new hosts are not subscribed and get
      no repositories.
    action: Subscribe new hosts yourself, or use 2.26.1 or later.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11714
    example:
      before:
        group_vars/all.yml: |
          rh_subscription_org_id: "1234"
