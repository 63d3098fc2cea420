ref: "v2.26.0"
source: https://github.com/kubernetes-sigs/kubespray/tree/v2.26.0
kubernetes: {default: "1.30.4", minimum: "1.28.0"}
ansible_core: ">=2.16.4, <2.17"
rules:
  - id: kubeadm-version-references
    op: rewrite-expression
    names: {kubeadm_version: kube_version}
    safety: safe
    note: "`kubeadm_version` is no longer defined, so expressions use `kube_version`."
    source: https://github.com/kubernetes-sigs/kubespray/pull/11473
    example:
      before: |
        kubeadm_download_url: "https://mirror.example.org/{{ kubeadm_version }}/kubeadm"
      after: |
        kubeadm_download_url: "https://mirror.example.org/{{ kube_version }}/kubeadm"

  - id: kubeadm-version-removed
    op: remove
    variables: [kubeadm_version]
    any_value: true
    stock: {kubeadm_version: ["{{ kube_version }}"]}
    in_use: kubeadm_version is defined and kubeadm_version | string | regex_replace('^v', '') != kubernetes
    safety: review
    note: kubeadm now always has the version in `kube_version`, and `kubeadm_version` is not read.
    action: Check that `kube_version` is the version you want for kubeadm too, then delete `kubeadm_version`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11473
    example:
      before: |
        kube_version: v1.29.5
        kubeadm_version: v1.29.5
      after: |
        kube_version: v1.29.5

  - id: docker-storage-setup-removed
    op: remove
    variables: [docker_container_storage_setup, docker_container_storage_setup_*]
    any_value: true
    in_use: docker_container_storage_setup | bool
    safety: review
    note: Kubespray no longer sets up devicemapper storage for Docker. It went with support for RHEL 7 and CentOS 7.
    action: >-
      If `docker_container_storage_setup` is on, move those hosts to a supported system and storage driver. Then delete
      these variables.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11246
    example:
      before: |
        cluster_name: prod
        docker_container_storage_setup: false
      after: |
        cluster_name: prod

  - id: centos-7-settings-removed
    op: remove
    variables: [growpart_azure_enabled, nvidia_driver_install_centos_container]
    any_value: true
    safety: safe
    note: >-
      `growpart_azure_enabled` and `nvidia_driver_install_centos_container` went with support for RHEL 7 and CentOS 7.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11246
    example:
      before: |
        cluster_name: prod
        growpart_azure_enabled: true
      after: |
        cluster_name: prod

  - id: kube-reserved-always-applied
    op: notice
    variables:
      - kube_reserved
      - kube_cpu_reserved
      - kube_memory_reserved
      - kube_master_cpu_reserved
      - kube_master_memory_reserved
    when: not kube_reserved | bool and 'kubeReserved' not in (kubelet_config_extra_args or {})
    safety: manual
    level: info
    warn_when: >-
      kube_cpu_reserved is defined or kube_memory_reserved is defined or kube_master_cpu_reserved is defined or
      kube_master_memory_reserved is defined
    note: >-
      The kubelet reserves CPU and memory for Kubernetes daemons again even when `kube_reserved` is false, so nodes have
      less to allocate. The defaults are 100m and 256Mi on workers, 200m and 512Mi on the control plane.
    action: >-
      Check that full nodes can spare the amounts in `kube_cpu_reserved`, `kube_memory_reserved` and their
      `kube_master_` counterparts.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11367
    example:
      before: |
        kube_memory_reserved: 1Gi

  - id: etcd-progress-notify-kept
    op: pin
    computed:
      etcd_experimental_watch_progress_notify_interval: etcd_extra_vars.ETCD_EXPERIMENTAL_WATCH_PROGRESS_NOTIFY_INTERVAL
    comment: From Kubespray 2.26, this overrides the entry in etcd_extra_vars.
    group: etcd
    when: >-
      etcd_deployment_type != 'kubeadm' and 'ETCD_EXPERIMENTAL_WATCH_PROGRESS_NOTIFY_INTERVAL' in (etcd_extra_vars or
      {})
    safety: safe
    note: Kubespray now writes etcd's progress notification interval after `etcd_extra_vars`, where it overrides yours.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11499
    example:
      before:
        group_vars/etcd.yml: |
          etcd_extra_vars: {ETCD_EXPERIMENTAL_WATCH_PROGRESS_NOTIFY_INTERVAL: 1m}
      after:
        group_vars/etcd.yml: |
          etcd_extra_vars: {ETCD_EXPERIMENTAL_WATCH_PROGRESS_NOTIFY_INTERVAL: 1m}

          # From Kubespray 2.26, this overrides the entry in etcd_extra_vars.
          etcd_experimental_watch_progress_notify_interval: 1m

  - id: etcd-progress-notify-default
    op: notice
    variables: [etcd_experimental_watch_progress_notify_interval]
    when: etcd_deployment_type != 'kubeadm' and etcd_experimental_watch_progress_notify_interval is not defined
    safety: manual
    level: info
    note: etcd now sends watch progress notifications every 5 seconds.
    action: Set `etcd_experimental_watch_progress_notify_interval` for another interval.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11499
    example:
      before: ""

  - id: kubelet-parallel-pulls-kept
    op: pin
    computed:
      kubelet_max_parallel_image_pulls: >-
        ({} | combine(kubelet_config_extra_args or {}, (kubelet_node_config_extra_args or {}) if 'kube_node' in
        group_names else {})).maxParallelImagePulls
    comment: From Kubespray 2.26, this overrides maxParallelImagePulls in the kubelet's extra settings.
    when: >-
      'maxParallelImagePulls' in {} | combine(kubelet_config_extra_args or {}, (kubelet_node_config_extra_args or {}) if
      'kube_node' in group_names else {})
    safety: safe
    note: >-
      Kubespray now writes `maxParallelImagePulls` at the end of the kubelet's configuration, where it overrides yours.
      Its default is 1.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11094
    example:
      before: |
        kubelet_config_extra_args:
          serializeImagePulls: false
          maxParallelImagePulls: 8
      after: |
        kubelet_config_extra_args:
          serializeImagePulls: false
          maxParallelImagePulls: 8

        # From Kubespray 2.26, this overrides maxParallelImagePulls in the kubelet's extra settings.
        kubelet_max_parallel_image_pulls: 8

  - id: kubelet-parallel-pulls-capped
    op: notice
    variables: [kubelet_max_parallel_image_pulls]
    when: >-
      kubelet_max_parallel_image_pulls is not defined and 'maxParallelImagePulls' not in (kubelet_config_extra_args or
      {}) and (({} | combine(kubelet_config_extra_args or {}, (kubelet_node_config_extra_args or {}) if 'kube_node' in
      group_names else {})).get('serializeImagePulls') is false or '--serialize-image-pulls=false' in
      kubelet_custom_flags | string)
    holds: "2.26-"
    safety: manual
    level: warning
    note: "Kubespray limits the kubelet to one image pull at a time, which undoes `serializeImagePulls: false`."
    action: Set `kubelet_max_parallel_image_pulls` to the number of pulls that a node may run at once.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11094
    example:
      before: |
        kubelet_config_extra_args:
          serializeImagePulls: false

  - id: weave-images-kept
    op: pin
    values:
      weave_kube_image_repo: "{{ docker_image_repo }}/weaveworks/weave-kube"
      weave_npc_image_repo: "{{ docker_image_repo }}/weaveworks/weave-npc"
    comment: Kubespray 2.26 moved to a fork of Weave, which lacks this version.
    when: kube_network_plugin == 'weave' and weave_kube_image_tag | default(weave_version) is version('2.8.1', '<=')
    safety: review
    note: >-
      Weave's images now come from a community fork, whose versions follow 2.8.1. The old repositories are kept for the
      version that this inventory pins.
    action: Delete both repositories together with the version when you move to the fork.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11228
    example:
      before: |
        kube_network_plugin: weave
        weave_version: 2.8.1
      after: |
        kube_network_plugin: weave
        weave_version: 2.8.1

        # Kubespray 2.26 moved to a fork of Weave, which lacks this version.
        weave_kube_image_repo: "{{ docker_image_repo }}/weaveworks/weave-kube"
        weave_npc_image_repo: "{{ docker_image_repo }}/weaveworks/weave-npc"

  - id: weave-fork
    op: notice
    variables: [weave_version, weave_kube_image_repo, weave_npc_image_repo]
    when: kube_network_plugin == 'weave' and weave_version is not defined and weave_kube_image_tag is not defined
    safety: manual
    level: warning
    note: >-
      Weave is now 2.8.7 of a community fork, under `rajchaudhuri` on Docker Hub. The `weaveworks` repositories do not
      have that version.
    action: >-
      Accept the fork and put its images in any mirror of yours. Or set `weave_version: 2.8.1` and point
      `weave_kube_image_repo` and `weave_npc_image_repo` at the old images.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11228
    example:
      before: |
        kube_network_plugin: weave

  - id: multus-stops-run
    op: notice
    variables: [kube_network_plugin_multus]
    when: kube_network_plugin_multus | bool
    holds: "2.26"
    safety: manual
    note: With Multus, every tag of 2.26 stops at the task that applies its manifests.
    action: >-
      Run 2.26 with `-e '{"kube_network_plugin_multus": false}'`, which leaves a running Multus in place. 2.27 mends the
      task.
    source: https://github.com/kubernetes-sigs/kubespray/issues/11794
    example:
      before: |
        kube_network_plugin_multus: true

  - id: separate-etcd-stops-upgrade
    op: notice
    variables: [etcd_deployment_type]
    group: kube_control_plane
    when: "'etcd' not in group_names and etcd_deployment_type != 'kubeadm' and hosts_in.kube_control_plane > 1"
    holds: "2.26.0"
    safety: manual
    level: warning
    note: >-
      With etcd on other hosts, `kubeadm upgrade` looks on every control plane host for the etcd client certificate of
      one of them, and stops where that is missing.
    action: Upgrade with 2.26.1.
    source: https://github.com/kubernetes-sigs/kubespray/issues/11500
    example:
      before:
        hosts.ini: |
          [kube_control_plane]
          cp1
          cp2
          [etcd]
          e1
          [kube_node]
          w1
          [k8s_cluster:children]
          kube_control_plane
          kube_node
