ref: "v2.29.0"
source: https://github.com/kubernetes-sigs/kubespray/tree/v2.29.0
kubernetes: {default: "1.33.5", minimum: "1.31.0"}
ansible_core: ">=2.17.3, <2.18"
rules:
  - id: weave-plugin-removed
    op: notice
    variables: [kube_network_plugin, weave_*]
    when: kube_network_plugin == 'weave'
    holds: "2.29-"
    safety: manual
    note: "Kubespray no longer supports the Weave network plugin and rejects `kube_network_plugin: weave`."
    action: Move the cluster to a supported network plugin before this upgrade, then change `kube_network_plugin`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12230
    example:
      before: |
        kube_network_plugin: weave

  - id: weave-settings-removed
    op: remove
    variables: [weave_*]
    any_value: true
    when: kube_network_plugin != 'weave'
    safety: safe
    note: The settings of the Weave network plugin went with the plugin.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12230
    example:
      before: |
        cluster_name: prod
        weave_mtu: 1376
      after: |
        cluster_name: prod

  - id: load-balancer-default-name-unresolved
    op: notice
    variables: [loadbalancer_apiserver, apiserver_loadbalancer_domain_name]
    when: >-
      loadbalancer_apiserver is defined and loadbalancer_apiserver.address is defined and
      populate_loadbalancer_apiserver_to_hosts_file | bool and apiserver_loadbalancer_domain_name is not defined
    holds: "2.29"
    safety: manual
    note: >-
      Nodes reach the external API load balancer as `lb-apiserver.kubernetes.local`, and Kubespray no longer writes that
      name to `/etc/hosts`. New nodes cannot resolve it.
    action: >-
      Make the name resolve on every node, through DNS or your own `/etc/hosts` entry, then write it out in
      `apiserver_loadbalancer_domain_name`. Or change the API endpoint by setting that to a name that does resolve.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12382
    example:
      before: |
        loadbalancer_apiserver:
          address: 192.0.2.10
          port: 6443

  - id: load-balancer-name-needs-dns
    op: notice
    variables: [apiserver_loadbalancer_domain_name]
    when: >-
      loadbalancer_apiserver is defined and loadbalancer_apiserver.address is defined and
      populate_loadbalancer_apiserver_to_hosts_file | bool and apiserver_loadbalancer_domain_name is defined and
      apiserver_loadbalancer_domain_name != loadbalancer_apiserver.address
    safety: manual
    level: warning
    note: Kubespray no longer writes `apiserver_loadbalancer_domain_name` to `/etc/hosts`.
    action: Check that new nodes can resolve the name without that entry.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12382
    example:
      before: |
        loadbalancer_apiserver:
          address: 192.0.2.10
          port: 6443
        apiserver_loadbalancer_domain_name: api.example.org

  - id: node-names-need-dns
    op: notice
    variables: [populate_inventory_to_hosts_file]
    when: populate_inventory_to_hosts_file | bool
    safety: manual
    level: info
    warn_when: populate_inventory_to_hosts_file is defined
    note: >-
      Kubespray no longer writes the names of the nodes to `/etc/hosts`. Existing entries stay, but are not kept up to
      date.
    action: If anything reaches nodes by name, make those names resolve some other way.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12382
    example:
      before: ""

  - id: etc-hosts-settings-removed
    op: remove
    variables:
      - populate_inventory_to_hosts_file
      - populate_loadbalancer_apiserver_to_hosts_file
      - populate_localhost_entries_to_hosts_file
      - etc_hosts_localhost_entries
    stock:
      populate_inventory_to_hosts_file: [true]
      populate_loadbalancer_apiserver_to_hosts_file: [true]
      populate_localhost_entries_to_hosts_file: [true]
    safety: review
    note: Kubespray no longer manages `/etc/hosts`, so these settings are not read.
    action: Keep any entries you need some other way, then delete these variables.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12382
    example:
      before: |
        cluster_name: prod
        populate_inventory_to_hosts_file: false
      after: |
        cluster_name: prod

  - id: coredns-affinity-default
    op: notice
    variables: [coredns_affinity]
    when: dns_mode in ['coredns', 'coredns_dual'] and coredns_affinity is not defined
    safety: manual
    level: info
    note: CoreDNS no longer prefers to run on control plane nodes.
    action: Add a node affinity to `coredns_affinity` to restore that.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11994
    example:
      before: ""

  - id: coredns-replicas-fixed
    op: notice
    variables: [coredns_replicas, enable_dns_autoscaler]
    when: >-
      dns_mode in ['coredns', 'coredns_dual'] and deploy_coredns | bool and not enable_dns_autoscaler | bool and
      coredns_replicas is not defined
    safety: manual
    level: warning
    note: >-
      Without the DNS autoscaler, every run now sets the number of CoreDNS pods to `coredns_replicas`, by default 2. It
      used to be left alone.
    action: Set `coredns_replicas` to the number that runs now.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12387
    example:
      before: |
        enable_dns_autoscaler: false

  - id: containerd-needs-newer-glibc
    op: notice
    variables: [containerd_static_binary]
    when: >-
      uses_containerd and containerd_static_binary is not defined and containerd_version | string is version('2.1',
      '>=')
    safety: manual
    level: info
    note: >-
      containerd 2.1 does not start on a system whose glibc is older than 2.34, such as Debian 11, Ubuntu 20.04 or RHEL
      8.
    action: >-
      On such hosts, set `containerd_static_binary: true`. A `containerd_download_url` of your own must then lead to the
      static archive.
    remedy: {containerd_static_binary: true}
    source: https://github.com/kubernetes-sigs/kubespray/commit/97946cfdb70582bad8ab2a5c87a998d58d1e1f9c
    example:
      before: |
        container_manager: containerd

  - id: docker-version-alias-dropped
    op: notice
    variables: [docker_version]
    when: uses_docker and docker_version in ['stable', 'edge']
    holds: "2.29-"
    safety: manual
    level: warning
    note: On Ubuntu, Kubespray no longer knows `stable` and `edge` as a `docker_version`, and stops.
    action: On Ubuntu hosts, name a version, or delete `docker_version`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12509
    example:
      before: |
        container_manager: docker
        docker_version: stable

  - id: calico-apiserver-lacks-rights
    op: notice
    variables: [calico_apiserver_enabled]
    when: uses_calico and calico_apiserver_enabled | bool and kubernetes is version('1.33.0', '>=')
    holds: "2.29.0"
    safety: manual
    level: warning
    note: On Kubernetes 1.33, the Calico API server needs to read admission policies, and Kubespray does not let it.
    action: Use 2.29.1 or later.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12654
    example:
      before: |
        calico_apiserver_enabled: true

  - id: cilium-identity-mode-spelt-out
    op: pin
    comment: Kubespray 2.29 and 2.30 lack this default when they upgrade workers.
    values: {cilium_identity_allocation_mode: crd}
    when: kube_network_plugin == 'cilium' and etcd_deployment_type == 'kubeadm'
    safety: safe
    note: >-
      With etcd run by kubeadm, the upgrade of workers reads `cilium_identity_allocation_mode` where it has no default.
      The default is written out.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13121
    example:
      before: |
        kube_network_plugin: cilium
        etcd_deployment_type: kubeadm
      after: |
        kube_network_plugin: cilium
        etcd_deployment_type: kubeadm

        # Kubespray 2.29 and 2.30 lack this default when they upgrade workers.
        cilium_identity_allocation_mode: crd

  - id: cilium-identity-mode-undefined
    op: notice
    variables: [cilium_identity_allocation_mode]
    when: >-
      kube_network_plugin == 'cilium' and etcd_deployment_type == 'kubeadm' and not control_plane and
      cilium_identity_allocation_mode is not defined
    holds: "2.29-2.30"
    safety: manual
    level: warning
    note: >-
      With etcd run by kubeadm, `upgrade-cluster.yml` of 2.29 and 2.30 stops at the first worker unless the inventory
      sets `cilium_identity_allocation_mode`.
    action: "Set `cilium_identity_allocation_mode: crd`, which is the default."
    remedy: {cilium_identity_allocation_mode: crd}
    source: https://github.com/kubernetes-sigs/kubespray/pull/13121
    example:
      before: |
        kube_network_plugin: cilium
        etcd_deployment_type: kubeadm

  - id: conntrack-modules-removed
    op: remove
    variables: [conntrack_modules]
    stock: {conntrack_modules: [[nf_conntrack], [nf_conntrack, nf_conntrack_ipv4]]}
    safety: safe
    note: The conntrack kernel modules to load are now fixed, and `conntrack_modules` is not read.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12475
    example:
      before: |
        cluster_name: prod
        conntrack_modules: [nf_conntrack]
      after: |
        cluster_name: prod

  - id: cri-version-tables-removed
    op: remove
    variables: [crictl_supported_versions, crio_supported_versions]
    safety: review
    note: >-
      crictl and CRI-O now default to the newest patch version that fits Kubernetes, and their version tables are not
      read.
    action: Pin `crictl_version` or `crio_version` if you need a particular version, then delete the tables.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12233
    example:
      before: |
        cluster_name: prod
        crio_supported_versions: {}
      after: |
        cluster_name: prod

  - id: version-tables-not-overridable
    op: notice
    variables: [etcd_supported_versions, pod_infra_supported_versions, kube_major_version]
    safety: manual
    level: warning
    note: >-
      `etcd_supported_versions`, `pod_infra_supported_versions` and `kube_major_version` are now role variables, so
      values in the inventory are ignored.
    action: Pin `etcd_version` or `pod_infra_version` if you need a particular version, then delete these variables.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12233
    example:
      before: |
        etcd_supported_versions:
          "1.32": 3.5.16

  - id: argocd-manifest-checksum
    op: notice
    variables: [argocd_install_url]
    when: argocd_enabled | bool and argocd_install_checksum is not defined and argocd_install_url is defined
    safety: manual
    level: warning
    note: The Argo CD manifest is now verified against the checksum of the one that Argo CD publishes.
    action: If `argocd_install_url` leads to another manifest, set `argocd_install_checksum`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12266
    example:
      before: |
        argocd_enabled: true
        argocd_install_url: https://files.example.org/argocd/install.yaml

  - id: openstack-cacert-removed
    op: remove
    variables: [openstack_cacert]
    stock: {openstack_cacert: ["{{ lookup('env','OS_CACERT') }}", "{{ lookup('env', 'OS_CACERT') }}"]}
    safety: safe
    note: "`openstack_cacert` is no longer read. The external OpenStack controller takes `external_openstack_cacert`."
    source: https://github.com/kubernetes-sigs/kubespray/pull/12307
    example:
      before: |
        cluster_name: prod
        openstack_cacert: ""
      after: |
        cluster_name: prod

  - id: master-tag-removed
    op: notice
    when: "true"
    safety: manual
    level: info
    note: The playbook tag `master` is gone.
    action: Use `control-plane` in `--tags` and `--skip-tags`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12228
    example:
      before: ""
