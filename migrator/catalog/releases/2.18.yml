ref: "v2.18.0"
source: https://github.com/kubernetes-sigs/kubespray/tree/v2.18.0
kubernetes: {default: "1.22.5", minimum: "1.20.0"}
ansible_core: ">=2.9.0, <2.12"
rules:
  - id: container-manager-default
    op: pin
    values: {container_manager: docker}
    group: all
    comment: The default became containerd in Kubespray 2.18.
    when: >-
      'k8s_cluster' in group_names or before.etcd_deployment_type == 'docker'
    safety: review
    note: >-
      `container_manager` now defaults to containerd. Docker is pinned, because an upgrade cannot change the runtime of
      a running node.
    action: Keep the pin until you move the nodes to containerd as a separate job.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8175
    example:
      before:
        group_vars/all.yml: |
          cluster_name: prod
      after:
        group_vars/all.yml: |
          cluster_name: prod

          # The default became containerd in Kubespray 2.18.
          container_manager: docker

  - id: etcd-deployment-type-default
    op: pin
    values: {etcd_deployment_type: docker}
    group: etcd
    comment: The default became host in Kubespray 2.18.
    when: before.container_manager == 'docker' and not etcd_kubeadm_enabled | bool
    safety: review
    note: >-
      `etcd_deployment_type` now defaults to `host`. The old default, `docker`, is pinned so that etcd keeps running the
      way it was installed.
    action: Keep the pin for as long as etcd runs in Docker.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8175
    example:
      before:
        group_vars/etcd.yml: |
          etcd_metrics: basic
      after:
        group_vars/etcd.yml: |
          etcd_metrics: basic

          # The default became host in Kubespray 2.18.
          etcd_deployment_type: docker

  - id: resolvconf-mode-default
    op: pin
    comment: The default became host_resolvconf in Kubespray 2.18.
    values: {resolvconf_mode: docker_dns}
    when: before.container_manager == 'docker'
    safety: review
    level: info
    note: >-
      `resolvconf_mode` now defaults to `host_resolvconf`, which rewrites the resolver settings of each host. Docker
      clusters get the old `docker_dns` pinned.
    action: Keep the pin for as long as the cluster runs on Docker.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8247
    example:
      before: |
        container_manager: docker
      after: |
        container_manager: docker

        # The default became host_resolvconf in Kubespray 2.18.
        resolvconf_mode: docker_dns

  - id: resolvconf-mode-default-without-docker
    op: notice
    variables: [resolvconf_mode]
    when: before.container_manager != 'docker' and resolvconf_mode is not defined
    safety: manual
    level: warning
    note: >-
      `resolvconf_mode` now defaults to `host_resolvconf`, which points each host at the cluster DNS. The old default
      did nothing without Docker.
    action: "Set `resolvconf_mode: none` to leave the resolver settings of the hosts alone."
    remedy: {resolvconf_mode: none}
    source: https://github.com/kubernetes-sigs/kubespray/pull/8247
    example:
      before: |
        container_manager: containerd

  - id: containerd-runtimes-split
    op: custom
    function: split_containerd_runtimes
    variables: [containerd_runtimes, containerd_runc_runtime, containerd_additional_runtimes]
    safety: safe
    note: >-
      `containerd_runtimes` is split into `containerd_runc_runtime`, for the entry named runc, and
      `containerd_additional_runtimes`, for the rest.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8123
    example:
      before: |
        containerd_runtimes:
          - name: runc
            type: io.containerd.runc.v2
            engine: ""
            root: ""
            options:
              systemdCgroup: "true"
      after: |
        containerd_runc_runtime:
          name: runc
          type: io.containerd.runc.v2
          engine: ""
          root: ""
          options:
            systemdCgroup: "true"

  - id: first-kube-master-renamed
    op: rename
    names: {first_kube_master: first_kube_control_plane}
    safety: safe
    note: "`first_kube_master`, the address of the first control plane host, is now `first_kube_control_plane`."
    source: https://github.com/kubernetes-sigs/kubespray/pull/7989
    example:
      before: |
        api_address: "{{ first_kube_master }}"
      after: |
        api_address: "{{ first_kube_control_plane }}"

  - id: containerd-from-archive
    op: notice
    variables:
      - containerd_download_url
      - files_repo
      - containerd_debian_repo_base_url
      - containerd_ubuntu_repo_base_url
      - containerd_fedora_repo_base_url
    when: >-
      before.container_manager == 'containerd' and containerd_download_url is not defined and (files_repo is defined or
      containerd_debian_repo_base_url is defined or containerd_ubuntu_repo_base_url is defined or
      containerd_fedora_repo_base_url is defined)
    safety: manual
    note: >-
      containerd and runc now come from release downloads on GitHub instead of distribution packages, and this inventory
      uses mirrors.
    action: >-
      Mirror the containerd, runc and nerdctl downloads, and set `containerd_download_url`, `runc_download_url` and
      `nerdctl_download_url`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/7970
    example:
      before: |
        container_manager: containerd
        files_repo: https://mirror.example.org

  - id: containerd-repo-keys-removed
    op: remove
    variables:
      - containerd_debian_repo_gpgkey
      - containerd_debian_repo_repokey
      - containerd_ubuntu_repo_gpgkey
      - containerd_ubuntu_repo_repokey
      - containerd_fedora_repo_base_url
      - containerd_fedora_repo_component
      - containerd_fedora_repo_gpgkey
      - containerd_fedora_repo_repokey
      - containerd_repo_key_info
      - containerd_package_info
    any_value: true
    safety: safe
    note: containerd no longer comes from a package repository, so its signing keys and Fedora repository are not used.
    source: https://github.com/kubernetes-sigs/kubespray/pull/7970
    example:
      before: |
        cluster_name: prod
        containerd_ubuntu_repo_gpgkey: https://mirror.example.org/gpg
      after: |
        cluster_name: prod

  - id: containerd-bin-dir-default
    op: notice
    variables: [containerd_bin_dir]
    when: before.container_manager == 'containerd' and containerd_bin_dir is not defined
    safety: manual
    level: info
    note: containerd is now installed in `bin_dir` instead of `/usr/bin`.
    action: Update any scripts that call containerd or ctr by their full path.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8107
    example:
      before: |
        container_manager: containerd

  - id: dynamic-kubelet-rejected-by-default
    op: notice
    variables: [dynamic_kubelet_configuration]
    when: dynamic_kubelet_configuration | bool and kubernetes is version('1.22.0', '>=')
    holds: "2.18-2.19"
    safety: manual
    note: The default Kubernetes version is now 1.22, with which Kubespray refuses `dynamic_kubelet_configuration`.
    action: Move the settings into `kubelet_config_extra_args` and turn `dynamic_kubelet_configuration` off.
    source: https://github.com/kubernetes-sigs/kubespray/pull/7938
    example:
      before: |
        dynamic_kubelet_configuration: true

  - id: ambassador-removed
    op: remove
    variables: [ingress_ambassador_*]
    in_use: ingress_ambassador_enabled | bool
    holds: "2.18-"
    safety: review
    note: >-
      Kubespray no longer installs or upgrades the Ambassador ingress controller. What is already installed stays as it
      is.
    action: >-
      If `ingress_ambassador_enabled` is on, manage Ambassador yourself or move to another ingress controller. Then
      delete these variables.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8086
    example:
      before: |
        cluster_name: prod
        ingress_ambassador_enabled: false
      after: |
        cluster_name: prod

  - id: ovn4nfv-plugin-removed
    op: notice
    variables: [kube_network_plugin, ovn4nfv_*, nfn_agent_*, ovn_control_plane_*, ovn_controller_*]
    when: kube_network_plugin == 'ovn4nfv'
    holds: "2.18-"
    safety: manual
    note: "Kubespray no longer supports the OVN4NFV network plugin and rejects `kube_network_plugin: ovn4nfv`."
    action: Move the cluster to a supported network plugin before this upgrade, then change `kube_network_plugin`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8265
    example:
      before: |
        kube_network_plugin: ovn4nfv

  - id: ovn4nfv-settings-removed
    op: remove
    variables: [ovn4nfv_*, nfn_agent_*, ovn_control_plane_*, ovn_controller_*]
    any_value: true
    when: kube_network_plugin != 'ovn4nfv'
    safety: safe
    note: The settings of the OVN4NFV network plugin went with the plugin.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8265
    example:
      before: |
        cluster_name: prod
        nfn_agent_cpu_limit: 100m
      after: |
        cluster_name: prod

  - id: nerdctl-enabled-removed
    op: remove
    variables: [nerdctl_enabled]
    any_value: true
    safety: safe
    note: nerdctl is now always installed with containerd, and `nerdctl_enabled` is not read.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8239
    example:
      before: |
        cluster_name: prod
        nerdctl_enabled: true
      after: |
        cluster_name: prod

  - id: registry-proxy-removed
    op: notice
    variables: [registry_enabled]
    when: registry_enabled | bool
    safety: manual
    level: warning
    note: The registry add-on no longer deploys the proxy that served it on a local port of each node.
    action: If image names point at that port, expose the registry through its Service or an Ingress instead.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8327
    example:
      before: |
        registry_enabled: true

  - id: registry-proxy-image-removed
    op: remove
    variables: [registry_proxy_*]
    any_value: true
    safety: safe
    note: The image of the registry proxy is no longer pulled.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8327
    example:
      before: |
        cluster_name: prod
        registry_proxy_image_tag: "0.4"
      after: |
        cluster_name: prod

  - id: etcd-events-port
    op: notice
    variables: [etcd_events_cluster_enabled, etcd_events_cluster_setup]
    when: etcd_events_cluster_enabled | bool or etcd_events_cluster_setup | bool
    safety: manual
    level: warning
    note: The separate etcd cluster for events now serves clients on port 2383 instead of 2381.
    action: Open port 2383 from the control plane to the etcd hosts, and update monitoring.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8232
    example:
      before: |
        etcd_events_cluster_enabled: true
