ref: "v2.16.0"
source: https://github.com/kubernetes-sigs/kubespray/tree/v2.16.0
kubernetes: {default: "1.20.7", minimum: "1.19.0"}
ansible_core: ">=2.9.0, <2.11"
rules:
  - id: group-names-underscored
    op: rename-groups
    needed_from: "2.27"
    names:
      kube-master: kube_control_plane
      kube-node: kube_node
      k8s-cluster: k8s_cluster
      calico-rr: calico_rr
      no-floating: no_floating
    safety: safe
    note: >-
      The groups `kube-master`, `kube-node`, `k8s-cluster`, `calico-rr` and `no-floating` are now `kube_control_plane`,
      `kube_node`, `k8s_cluster`, `calico_rr` and `no_floating`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/7552
    example:
      before:
        hosts.ini: |
          [kube-master]
          cp1
          [etcd]
          cp1
          [kube-node]
          w1
          [k8s-cluster:children]
          kube-master
          kube-node
        group_vars/k8s-cluster.yml: |
          kubelet_max_pods: 80
      after:
        hosts.ini: |
          [kube_control_plane]
          cp1
          [etcd]
          cp1
          [kube_node]
          w1
          [k8s_cluster:children]
          kube_control_plane
          kube_node
        group_vars/k8s-cluster.yml: null
        group_vars/k8s_cluster.yml: |
          kubelet_max_pods: 80

  - id: containerd-config-split
    op: custom
    function: split_containerd_config
    variables:
      - containerd_config
      - containerd_grpc_max_recv_message_size
      - containerd_grpc_max_send_message_size
      - containerd_debug_level
      - containerd_registries
      - containerd_max_container_log_line_size
      - containerd_snapshotter
      - containerd_metrics_address
      - containerd_metrics_grpc_histogram
    safety: safe
    note: The `containerd_config` mapping is rejected. Each of its settings has a variable of its own.
    source: https://github.com/kubernetes-sigs/kubespray/pull/7398
    example:
      before: |
        containerd_config:
          debug:
            level: debug
          max_container_log_line_size: 32768
      after: |
        containerd_debug_level: debug
        containerd_max_container_log_line_size: 32768

  - id: containerd-default-runtime-named
    op: custom
    function: name_containerd_default_runtime
    variables: [containerd_default_runtime, containerd_runtimes]
    safety: review
    note: >-
      `containerd_default_runtime` is now the name of an entry in `containerd_runtimes`, no longer a mapping of type,
      engine and root.
    action: >-
      Check that the named entry describes the runtime you want. The built-in `runc` entry has the type
      `io.containerd.runc.v2`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/7398
    example:
      before: |
        containerd_default_runtime:
          type: io.containerd.runtime.v1.linux
          engine: ""
          root: ""
      after: |
        containerd_default_runtime: runc

  - id: containerd-runtimes-complete-list
    op: notice
    variables: [containerd_runtimes]
    when: >-
      container_manager == 'containerd' and containerd_runtimes is defined and (containerd_default_runtime not in
      containerd_runtimes | map(attribute='name') | list or containerd_runtimes | rejectattr('options', 'defined') |
      list | length > 0)
    holds: "2.16-2.17"
    safety: manual
    note: >-
      `containerd_runtimes` used to list extra runtimes. It now lists all of them, the default one included, and every
      entry needs an `options` mapping.
    action: >-
      Add an entry for the default runtime (normally `runc`, of type `io.containerd.runc.v2`) and give each entry
      `options`, even if empty.
    source: https://github.com/kubernetes-sigs/kubespray/pull/7398
    example:
      before: |
        container_manager: containerd
        containerd_runtimes:
          - {name: kata, type: io.containerd.kata.v2, engine: "", root: ""}

  - id: containerd-storage-dir-renamed
    op: rename
    names: {containerd_metadata_root_dir: containerd_storage_dir}
    safety: safe
    note: >-
      `containerd_metadata_root_dir`, where containerd keeps images and containers, is now `containerd_storage_dir`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/7398
    example:
      before: |
        containerd_metadata_root_dir: /data/containerd
      after: |
        containerd_storage_dir: /data/containerd

  - id: crun-download-url-renamed
    op: rename
    names: {crun_release_url: crun_download_url}
    safety: safe
    note: "`crun_release_url` is now `crun_download_url`."
    source: https://github.com/kubernetes-sigs/kubespray/pull/7370
    example:
      before: |
        crun_release_url: https://mirror.example.org/crun
      after: |
        crun_download_url: https://mirror.example.org/crun

  - id: kata-download-url-renamed
    op: rename
    names: {kata_containers_release_url: kata_containers_download_url}
    safety: safe
    note: "`kata_containers_release_url` is now `kata_containers_download_url`."
    source: https://github.com/kubernetes-sigs/kubespray/pull/7393
    example:
      before: |
        kata_containers_release_url: https://mirror.example.org/kata.tar.xz
      after: |
        kata_containers_download_url: https://mirror.example.org/kata.tar.xz

  - id: containerd-untrusted-runtime-removed
    op: remove
    variables: [containerd_untrusted_runtime_*]
    safety: review
    level: action-required
    note: containerd no longer gets a separate runtime for untrusted workloads.
    action: Describe that runtime as an entry of `containerd_runtimes`, then delete these variables.
    source: https://github.com/kubernetes-sigs/kubespray/pull/7398
    example:
      before: |
        cluster_name: prod
        containerd_untrusted_runtime_type: ""
      after: |
        cluster_name: prod

  - id: containerd-systemd-cgroup-default
    op: notice
    variables: [containerd_use_systemd_cgroup]
    when: container_manager == 'containerd' and containerd_use_systemd_cgroup is not defined
    safety: manual
    level: warning
    note: >-
      `containerd_use_systemd_cgroup` now defaults to true, so containerd and the kubelet change from the cgroupfs
      driver to systemd.
    action: Drain each node before it is upgraded, so that its pods restart under the new driver.
    source: https://github.com/kubernetes-sigs/kubespray/pull/7398
    example:
      before: |
        container_manager: containerd

  - id: force-certificate-regeneration-removed
    op: remove
    variables: [force_certificate_regeneration]
    safety: review
    note: "`force_certificate_regeneration` is no longer read."
    action: Delete it. To renew control plane certificates on a schedule, turn on `auto_renew_certificates`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/7358
    example:
      before: |
        cluster_name: prod
        force_certificate_regeneration: false
      after: |
        cluster_name: prod

  - id: extras-rh-repo-removed
    op: remove
    variables: [extras_rh_repo_base_url, extras_rh_repo_gpgkey]
    any_value: true
    safety: safe
    note: The CentOS Extras repository is no longer added to hosts.
    source: https://github.com/kubernetes-sigs/kubespray/pull/7203
    example:
      before: |
        cluster_name: prod
        extras_rh_repo_base_url: https://mirror.example.org/extras
      after: |
        cluster_name: prod

  - id: calico-upgrade-removed
    op: remove
    variables: [calico_upgrade_enabled, calico_upgrade_needed, calico_upgrade_url, calico_upgrade_version]
    any_value: true
    safety: safe
    note: The tool that upgraded Calico 2 data is no longer run.
    source: https://github.com/kubernetes-sigs/kubespray/pull/7282
    example:
      before: |
        cluster_name: prod
        calico_upgrade_enabled: true
      after: |
        cluster_name: prod

  - id: openstack-octavia-default
    op: notice
    variables: [external_cloud_provider, external_openstack_lbaas_use_octavia]
    when: >-
      external_cloud_provider | default('') == 'openstack' and external_openstack_lbaas_use_octavia is not defined and
      external_openstack_lbaas_provider | default('octavia') | lower == 'octavia'
    safety: manual
    level: warning
    note: >-
      The external OpenStack controller now takes its Octavia switch from `external_openstack_lbaas_use_octavia`, which
      defaults to false. Octavia used to be on unless another provider was named.
    action: "If the cluster has Octavia load balancers, set `external_openstack_lbaas_use_octavia: true` until 2.22."
    remedy: {external_openstack_lbaas_use_octavia: true}
    source: https://github.com/kubernetes-sigs/kubespray/pull/7298
    example:
      before: |
        cloud_provider: external
        external_cloud_provider: openstack
