# What a running cluster cannot safely change. catalog/disruptive.py describes the fields.
#
# The entries are model-labelled, and none was tried on a cluster. Each was compared with its source, at the linked tag
# or commit. A source in another project states the limit. So do Kubespray's guides, and its check of Calico's pool.
# Where the source is any other file of Kubespray's, or a comment says so, upstream does not state the consequence: it
# is read from what the tasks and templates do or leave undone. An action is our own advice unless it names a guide.
#
# A setting comes from the first of its places that has a value, Kubespray's default included. A variable's old and new
# names both count in every release, so that a rename is no change even before the pin moves.
# Where several entries fit one variable, the first one speaks.

- id: kubernetes-downgrade
  title: Kubernetes goes back to an earlier version
  places: [kube_version]
  form: version
  change: downgrade
  consequence: >-
    Kubernetes goes back to an earlier version. kubeadm refuses to go back by more than one minor version. It lets a
    smaller step through, but Kubespray has no procedure for one.
  action: Keep the running version, or take an etcd snapshot and try the step on a test cluster first.
  source: &kubeadm_upgrade https://github.com/kubernetes/kubernetes/blob/04791b4906602ffda5ccf9bc4c84d3329f1d7080/cmd/kubeadm/app/phases/upgrade/policy.go

- id: kubernetes-skipped-minor
  title: Kubernetes skips a minor version
  places: [kube_version]
  form: version
  change: skipped minor
  consequence: Kubernetes skips a minor version, which kubeadm refuses.
  action: Upgrade one minor version at a time, and run `upgrade-cluster.yml` for each.
  source: *kubeadm_upgrade

- id: cluster-name
  title: The cluster's name
  places: [cluster_name]
  consequence: >-
    The name identifies the cluster in kubeadm's configuration and in kubeconfig files. By default it is also the DNS
    domain, which running pods and service account tokens still have.
  action: Keep the name. For another name on your own machine, rename the context in your kubeconfig.
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubespray_defaults/defaults/main/main.yml

- id: dns-domain
  title: The DNS domain
  places: [dns_domain, cluster_name]
  consequence: >-
    Every Service gets another DNS name, while running pods keep searching the old domain. Service account tokens get
    another issuer.
  action: Keep the domain. Or list the old one in `old_dns_domains`, and restart every pod after the run.
  # The issuer is read from kubeadm's cmd/kubeadm/app/phases/controlplane/manifests.go.
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/docs/advanced/dns-stack.md#handle-oldextra-dns_domains

- id: kubelet-dns-domain
  title: The DNS domain that the kubelet gives pods
  places: [kubelet_config_extra_args.clusterDomain, dns_domain, cluster_name]
  consequence: New pods search another DNS domain than running ones, and find no Service unless CoreDNS serves it.
  action: Keep the kubelet's domain the same as `dns_domain`.
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubernetes/node/templates/kubelet-config.v1beta1.yaml.j2

- id: node-name
  title: A node's name
  places:
    - kube_override_hostname
    - {name: kube_override_hostname, value: "{{ inventory_hostname }}"}
  consequence: The kubelet takes another node name, which neither its Node nor its client certificate has.
  action: Remove the node with `remove-node.yml`, and add it again under the new name.
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubernetes/node/templates/kubelet.env.v1beta1.j2

# Networks

- id: network-plugin
  title: The network plugin
  places: [kube_network_plugin]
  synonyms: {none: cni} # with either, Kubespray installs no plugin
  consequence: >-
    Kubespray does not remove the old network plugin or move running pods off it. Pods on one plugin cannot be relied
    on to reach pods on another.
  action: Build a new cluster, or follow the new plugin's migration guide node by node before you change the inventory.
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/network_plugin/tasks/main.yml

- id: ipv4-stack
  title: Whether the cluster has IPv4
  places: [ipv4_stack]
  default: true
  <<: &stack
    form: boolean
    consequence: >-
      The cluster's IP families change, but existing nodes, pods and Services keep the addresses of the old ones.
    action: Build a new cluster, or convert the Services and the network plugin by hand and join each node again.
    source: &service_ranges https://github.com/kubernetes/website/blob/0ad55a1d7af988509e59bf13df6e4f0c663ddd40/content/en/docs/tasks/network/reconfigure-default-service-ip-ranges.md

- <<: *stack
  id: ipv6-stack
  title: Whether the cluster has IPv6
  places: [ipv6_stack, enable_dual_stack_networks]
  default: false

- id: service-range
  title: The range of Services
  places:
    # With two families the flag holds both ranges, and so cannot be compared with one.
    - {name: kube_kubeadm_apiserver_extra_args.service-cluster-ip-range, when: control_plane and not dual_stack}
    - kube_service_addresses
  when: ipv4_stack | default(true) | bool
  <<: &services
    form: range
    consequence: >-
      Existing Services keep their addresses from the old range, among them the API server's and that of DNS, which
      running pods use.
    action: Keep the range. From Kubernetes 1.33, a ServiceCIDR object adds another.
    source: *service_ranges

- <<: *services
  id: service-range-ipv6
  title: The IPv6 range of Services
  places: [kube_service_addresses_ipv6]
  when: dual_stack

- id: pod-range
  title: The range of pods
  places: [kube_pods_subnet]
  when: ipv4_stack | default(true) | bool
  <<: &pods
    form: range
    consequence: >-
      Nodes and pods keep their addresses from the old range, since a node's pod range cannot be changed. With Calico,
      Kubespray stops if the live IP pool differs.
    action: Build a new cluster, or move the network plugin's pool by hand and join each node again.
    source: &node_validation https://github.com/kubernetes/kubernetes/blob/000f26050b9be6fb3d79fae95e06b47fc96128cd/pkg/apis/core/validation/validation.go

- <<: *pods
  id: pod-range-ipv6
  title: The IPv6 range of pods
  places: [kube_pods_subnet_ipv6]
  when: dual_stack

- id: node-prefix
  title: The size of a node's pod range, unless the network plugin has its own allocator
  places: [kube_network_node_prefix]
  when: ipv4_stack | default(true) | bool and uses_node_ranges
  <<: &node_prefix
    consequence: Existing nodes keep pod ranges of the old size, since a node's pod range cannot be changed.
    action: Keep the size, or remove each node and join it again.
    source: *node_validation

- <<: *node_prefix
  id: node-prefix-ipv6
  title: The same for IPv6
  places: [kube_network_node_prefix_ipv6]
  when: dual_stack and uses_node_ranges

- id: calico-pool-range
  title: The range of Calico's pool
  places: [calico_pool_cidr, kube_pods_subnet]
  when: uses_calico and ipv4_stack | default(true) | bool
  form: range
  consequence: Kubespray stops, because the inventory no longer matches Calico's live IP pool.
  action: &new_pool Move the pods to a new pool with `calicoctl` first, then describe that pool in the inventory.
  source: &calico_check https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/network_plugin/calico/tasks/check.yml

- id: calico-pool-range-ipv6
  title: The range of Calico's IPv6 pool
  places: [calico_pool_cidr_ipv6, kube_pods_subnet_ipv6]
  when: uses_calico and dual_stack
  form: range
  consequence: Kubespray stops, because Calico refuses to change the range of its live IPv6 pool.
  action: *new_pool
  source: https://github.com/projectcalico/calico/blob/082d9c7adbe3cebcf2f1060b7131d2aea4f8b8aa/libcalico-go/lib/clientv3/ippool.go

- id: calico-block-size
  title: The block size of Calico's pool
  places: [calico_pool_blocksize, kube_network_node_prefix]
  when: uses_calico and ipv4_stack | default(true) | bool
  consequence: Kubespray stops, because the block size of Calico's live IP pool cannot change.
  action: *new_pool
  source: *calico_check

# The IPv6 pool's block size is not here: a run keeps that of the live pool, and goes on.

- id: calico-ipip
  title: Calico's IP-in-IP mode
  places:
    - {name: ipip_mode, when: ipip_mode is defined and calico_ipip_mode is not defined}
    - name: ipip
      when: ipip is defined and calico_ipip_mode is not defined
      value: "{{ 'Always' if ipip else 'Never' }}"
    - calico_ipip_mode
  default: Always # up to 2.18
  when: uses_calico and ipv4_stack | default(true) | bool
  <<: &encapsulation
    consequence: Kubespray stops, because the inventory no longer matches the encapsulation of Calico's live IP pool.
    action: Change the live pool with `calicoctl` first, as Kubespray's guide to Calico shows, and then the inventory.
    source: &calico_guide https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/docs/CNI/calico.md#migrating-from-ip-in-ip-to-vxlan

- <<: *encapsulation
  id: calico-vxlan
  title: Calico's VXLAN mode
  places: [calico_vxlan_mode]
  when: uses_calico and ipv4_stack | default(true) | bool

- id: calico-vxlan-ipv6
  title: Calico's VXLAN mode for IPv6
  places: [calico_vxlan_mode_ipv6]
  when: uses_calico and dual_stack
  consequence: Kubespray changes the encapsulation of Calico's live IPv6 pool, which can break open connections.
  action: Keep the mode, or run the playbook when IPv6 connections between pods may break.
  source: https://github.com/tigera/docs/blob/04b54fcb8291c437822575e9bdee7abfb31d981b/calico/networking/configuring/vxlan-ipip.mdx

- id: calico-backend
  title: Calico's backend
  places: [calico_network_backend]
  default: bird # up to 2.18
  when: uses_calico
  consequence: Calico distributes routes in another way, and pods lose each other unless the live IP pool suits it.
  action: Change the live pool's encapsulation first, as Kubespray's guide to Calico shows, and then the inventory.
  source: *calico_guide # it gives the order; the consequence is read from calico-node.yml.j2

- id: calico-datastore
  title: Calico's datastore
  places: [calico_datastore]
  when: uses_calico
  consequence: >-
    Kubespray does not move Calico's data. Nodes that use etcd stay on it, and others would start from an empty store.
  action: Keep the datastore, or migrate it with `calicoctl` before you change the inventory.
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/network_plugin/calico/tasks/pre.yml

- id: cilium-ipam
  title: Cilium's IPAM mode
  places: [cilium_ipam_mode]
  default: kubernetes
  when: uses_cilium
  consequence: Another IPAM mode may disrupt the connectivity of running workloads, and not just for a while.
  action: Keep the mode, or build a new cluster.
  source: https://github.com/cilium/cilium/blob/0813d150206e102c435cb5fec7f571bf315d9421/Documentation/network/concepts/ipam/index.rst

- id: cilium-pool-range
  title: The range of Cilium's pool
  places: [cilium_pool_cidr, kube_pods_subnet]
  when: uses_cilium_pool and ipv4_stack | default(true) | bool
  form: range
  <<: &cilium_pool
    consequence: Cilium does not support a change to the range or the mask size of a pool that is in use.
    action: Keep the pool. If it is exhausted, add another range to Cilium's list.
    source: https://github.com/cilium/cilium/blob/0d06bea337ddce160a09df908a5dc868dd0f70c7/Documentation/network/concepts/ipam/cluster-pool.rst

- <<: *cilium_pool
  id: cilium-pool-range-ipv6
  title: The range of Cilium's IPv6 pool
  places: [cilium_pool_cidr_ipv6, kube_pods_subnet_ipv6]
  when: uses_cilium_pool and dual_stack
  form: range

- <<: *cilium_pool
  id: cilium-mask-size
  title: The mask size of Cilium's pool
  places: [cilium_pool_mask_size, kube_network_node_prefix]
  when: uses_cilium_pool and ipv4_stack | default(true) | bool

- <<: *cilium_pool
  id: cilium-mask-size-ipv6
  title: The mask size of Cilium's IPv6 pool
  places: [cilium_pool_mask_size_ipv6, kube_network_node_prefix_ipv6]
  when: uses_cilium_pool and dual_stack

- id: cilium-identities
  title: Where Cilium keeps identities
  places: [cilium_identity_allocation_mode]
  default: kvstore # up to 2.18
  when: uses_cilium
  consequence: Cilium numbers its security identities anew, which can break connections while nodes disagree on them.
  action: Migrate the identities first, as Cilium's upgrade guide shows.
  source: https://github.com/cilium/cilium/blob/001784924625ba00757cba714c80425891219b85/Documentation/operations/upgrade.rst

- id: flannel-backend
  title: Flannel's backend
  places: [flannel_backend_type]
  when: kube_network_plugin == 'flannel'
  consequence: Flannel's backend is not meant to change while it runs.
  action: Keep the backend, or plan downtime and restart every node.
  source: https://github.com/flannel-io/flannel/blob/04e17d4b81ca1a293ea56943ceebc9a88fad10cf/Documentation/backends.md

# Nodes

- id: container-runtime
  title: The container runtime
  places: [container_manager]
  consequence: >-
    Kubespray does not support a change of container runtime. A run drains each node and removes the old runtime, and
    leaves other steps to you.
  action: Replace the nodes one at a time, or reset the cluster and deploy it again.
  # What a run does is read from roles/container-engine/validate-container-engine.
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/docs/upgrades/migrate_docker2containerd.md

- id: containerd-directory
  title: containerd's data directory
  places: [containerd_storage_dir]
  default: /var/lib/containerd
  when: uses_containerd
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/container-engine/containerd/templates/config.toml.j2
  <<: &runtime_directory
    form: path
    consequence: Kubespray does not move the runtime's data, so the runtime forgets its images and running containers.
    action: Drain each node, stop the kubelet and the runtime, and move the directory before you run the playbook there.

- <<: *runtime_directory
  id: docker-directory
  title: Docker's data directory
  places: [docker_daemon_graph]
  when: uses_docker
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/container-engine/docker/templates/docker-options.conf.j2

- <<: *runtime_directory
  id: crio-directory
  title: CRI-O's data directory
  places: [crio_root]
  default: /var/lib/containers/storage
  when: uses_crio
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/container-engine/cri-o/templates/crio.conf.j2

- id: runtime-cgroup-driver
  title: The runtime's cgroup driver
  places:
    - &containerd_driver
      name: containerd_use_systemd_cgroup
      when: uses_containerd
      value: "{{ 'systemd' if containerd_use_systemd_cgroup else 'cgroupfs' }}"
    - &docker_driver {name: docker_cgroup_driver, when: uses_docker}
    - &crio_driver {name: crio_cgroup_manager, when: uses_crio}
    - {name: kubelet_cgroup_driver, when: uses_crio}
  <<: &cgroup_driver
    default: systemd
    consequence: >-
      Pods that were created under the old cgroup driver may fail to get a new sandbox, even after the kubelet restarts.
    action: Replace the nodes, or drain each one before the playbook runs there and reboot it afterwards.
    source: https://github.com/kubernetes/website/blob/0052473509aab1dd5041880dfd2facfdf07f2cf1/content/en/docs/setup/production-environment/container-runtimes.md#cgroup-drivers

- <<: *cgroup_driver
  id: kubelet-cgroup-driver
  title: The kubelet's cgroup driver
  places:
    - kubelet_custom_flags.--cgroup-driver
    - kubelet_config_extra_args.cgroupDriver
    - kubelet_cgroup_driver
    - *containerd_driver
    - *docker_driver
    - *crio_driver

- id: cpu-manager-policy
  title: The CPU manager's policy
  places:
    - kubelet_custom_flags.--cpu-manager-policy
    - kubelet_cpu_manager_policy
    - kubelet_config_extra_args.cpuManagerPolicy
  default: none
  consequence: The kubelet does not start while its state file names another CPU manager policy.
  action: Drain each node and delete `/var/lib/kubelet/cpu_manager_state` before its kubelet restarts.
  source: https://github.com/kubernetes/kubernetes/blob/008b3652959ca58af8be3fb5b6ecfe9ae7638282/pkg/kubelet/cm/cpumanager/state/state_checkpoint.go

- id: memory-manager-policy
  title: The memory manager's policy
  places: [kubelet_custom_flags.--memory-manager-policy, kubelet_config_extra_args.memoryManagerPolicy]
  default: None
  consequence: The kubelet does not start while its state file names another memory manager policy.
  action: Drain each node and delete `/var/lib/kubelet/memory_manager_state` before its kubelet restarts.
  source: https://github.com/kubernetes/kubernetes/blob/1799f29cadcd73fd395eb22ea18b528af20b84c6/pkg/kubelet/cm/memorymanager/state/state_checkpoint.go

- id: kubernetes-directory
  title: Kubernetes' configuration directory
  places: [kube_config_dir]
  <<: &kubernetes_directory
    form: path
    consequence: Kubespray does not move the cluster's certificates, keys and manifests, and would not find them again.
    action: Keep the directory. To store it elsewhere, mount that storage on it.
    source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/inventory/sample/group_vars/k8s_cluster/k8s-cluster.yml

- <<: *kubernetes_directory
  id: certificate-directory
  title: Kubernetes' certificate directory
  places:
    - kube_cert_dir
    - {name: kube_config_dir, value: "{{ kube_config_dir }}/ssl"}

# etcd, and what it holds

- id: etcd-deployment
  title: How etcd is deployed
  hosts: etcd
  places:
    - {name: etcd_kubeadm_enabled, when: etcd_kubeadm_enabled | bool, value: kubeadm}
    - etcd_deployment_type
  consequence: >-
    Kubespray supports no change to how a running etcd is deployed. `kubeadm` is for new clusters only, and the way from
    `docker` to `host` is experimental.
  action: Keep the deployment type, or restore a snapshot into a new cluster.
  # The way from `docker` to `host` is in docs/upgrades/migrate_docker2containerd.md.
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/docs/operations/etcd.md

- id: etcd-data-directory
  title: etcd's data directory
  places: [etcd_data_dir]
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/etcd/templates/etcd.env.j2
  <<: &etcd_data
    hosts: etcd
    form: path
    consequence: Kubespray does not move etcd's data, so each member restarts with an empty directory.
    action: Take a snapshot. Then stop one member at a time, move its data, and run the playbook for it.

- <<: *etcd_data
  id: etcd-events-directory
  title: The data directory of the etcd for events
  places: [etcd_events_data_dir]
  when: etcd_events_cluster_setup | bool
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/etcd/templates/etcd-events.env.j2

- id: etcd-certificate-directory
  title: etcd's certificate directory
  hosts: etcd
  places:
    - etcd_cert_dir
    - {name: etcd_config_dir, value: "{{ etcd_config_dir }}/ssl"}
  when: etcd_deployment_type != 'kubeadm' and not etcd_kubeadm_enabled | bool
  form: path
  consequence: Kubespray finds no certificates there and makes a new authority, which running members do not trust.
  action: Copy the certificates to the new directory on every host first.
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/etcd/tasks/check_certs.yml

- id: etcd-downgrade
  title: etcd goes back to an earlier minor version
  hosts: etcd
  places:
    - etcd_version
    # From 2.19 the version follows Kubernetes', by `etcd_supported_versions`.
    - {name: kube_version, when: "kubernetes is version('1.35', '>=')", value: "3.6"}
  default: "3.5"
  form: version
  change: minor downgrade
  consequence: etcd refuses to start on the data of a cluster that has run a later minor version.
  action: Keep the minor version, or follow etcd's own downgrade procedure first.
  source: https://github.com/etcd-io/etcd/blob/1e5e57f26898c02551d06a067edd48fe550bddf1/server/etcdserver/version/downgrade.go

- id: encryption-off
  title: Encryption of Secrets is turned off
  places: [kube_encrypt_secret_data]
  form: boolean
  change: turned off
  consequence: The API server loses its key, and can no longer read the Secrets that it stored encrypted.
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubernetes/control-plane/templates/kubeadm-config.v1beta4.yaml.j2
  <<: &encryption
    hosts: kube_control_plane
    action: Rewrite the stored objects first, under an encryption configuration that has both the old and the new form.
    source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubernetes/control-plane/templates/secrets_encryption.yaml.j2

- <<: *encryption
  id: encryption-algorithm
  title: The algorithm that encrypts Secrets
  places: [kube_encryption_algorithm]
  when: kube_encrypt_secret_data | bool
  consequence: >-
    Kubespray stops, because it finds no key for the new algorithm in the live configuration. It configures only one, so
    without that file the Secrets that are stored could not be read.
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubernetes/control-plane/tasks/encrypt-at-rest.yml

- <<: *encryption
  id: encryption-resources
  title: A resource is no longer encrypted
  places: [kube_encryption_resources]
  when: kube_encrypt_secret_data | bool
  form: list
  change: item removed
  consequence: The API server can no longer read the encrypted objects of a resource that leaves the list.
