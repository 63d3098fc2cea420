ref: "v2.19.0"
source: https://github.com/kubernetes-sigs/kubespray/tree/v2.19.0
kubernetes: {default: "1.23.7", minimum: "1.21.0"}
ansible_core: ">=2.9.0, <2.13"
rules:
  - id: first-control-plane-address-renamed
    op: rename
    names: {first_kube_control_plane: first_kube_control_plane_address}
    safety: safe
    note: >-
      The address of the first control plane host is now `first_kube_control_plane_address`. `first_kube_control_plane`
      holds a host name.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8388
    example:
      before: |
        api_address: "{{ first_kube_control_plane }}"
      after: |
        api_address: "{{ first_kube_control_plane_address }}"

  - id: calico-ipip-mode-renamed
    op: rename
    names: {ipip_mode: calico_ipip_mode}
    conflict: new-wins
    safety: safe
    note: "`ipip_mode` is rejected. Its value belongs in `calico_ipip_mode`, which already took precedence."
    source: https://github.com/kubernetes-sigs/kubespray/pull/8434
    example:
      before: |
        ipip_mode: CrossSubnet
      after: |
        calico_ipip_mode: CrossSubnet

  - id: calico-ipip-switch-replaced
    op: replace-switch
    variables: [ipip]
    if_true: {calico_ipip_mode: Always}
    if_false: {calico_ipip_mode: Never}
    conflict: new-wins
    safety: safe
    note: >-
      `ipip` is rejected. True and false become `Always` and `Never` in `calico_ipip_mode`, unless that is already set.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8434
    example:
      before: |
        ipip: false
      after: |
        calico_ipip_mode: Never

  - id: calico-encapsulation-default
    op: pin
    comment: Calico defaults to VXLAN from Kubespray 2.19.
    values:
      calico_ipip_mode: Always
      calico_vxlan_mode: Never
      calico_network_backend: bird
    when: uses_calico
    safety: review
    level: info
    note: >-
      Calico now defaults to VXLAN instead of IP-in-IP with BIRD. The old defaults are pinned, because Kubespray stops
      when the inventory and the live IP pool disagree.
    action: Keep the pins unless you move the cluster to VXLAN as a separate job.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8434
    example:
      before: |
        kube_network_plugin: calico
      after: |
        kube_network_plugin: calico

        # Calico defaults to VXLAN from Kubespray 2.19.
        calico_ipip_mode: Always
        calico_vxlan_mode: Never
        calico_network_backend: bird

  - id: calico-iptables-backend-default
    op: notice
    variables: [calico_iptables_backend]
    when: uses_calico and calico_iptables_backend is not defined
    safety: manual
    level: info
    note: >-
      `calico_iptables_backend` now defaults to `Auto` instead of `Legacy`, so Calico may change to nftables on hosts
      that use it.
    action: "Set `calico_iptables_backend: Legacy` to keep the old backend."
    remedy: {calico_iptables_backend: Legacy}
    source: https://github.com/kubernetes-sigs/kubespray/pull/8429
    example:
      before: |
        kube_network_plugin: calico

  - id: etcd-kubeadm-switch-replaced
    op: replace-switch
    variables: [etcd_kubeadm_enabled]
    if_true: {etcd_deployment_type: kubeadm}
    conflict: old-wins
    safety: safe
    note: >-
      `etcd_kubeadm_enabled: true` is now written `etcd_deployment_type: kubeadm`. The switch overrode any other
      deployment type.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8317
    example:
      before: |
        etcd_deployment_type: host
        etcd_kubeadm_enabled: true
      after: |
        etcd_deployment_type: kubeadm

  - id: cilium-ipsec-switch-replaced
    op: replace-switch
    variables: [cilium_ipsec_enabled]
    if_true:
      cilium_encryption_enabled: true
      cilium_encryption_type: ipsec
    conflict: old-wins
    safety: safe
    note: "`cilium_ipsec_enabled` gives way to `cilium_encryption_enabled` and `cilium_encryption_type`."
    source: https://github.com/kubernetes-sigs/kubespray/pull/8717
    example:
      before: |
        cilium_ipsec_enabled: true
      after: |
        cilium_encryption_enabled: true
        cilium_encryption_type: ipsec

  - id: crio-registries-merged
    op: custom
    function: merge_crio_registries
    variables: [crio_registries, crio_registries_mirrors, crio_insecure_registries]
    safety: safe
    note: >-
      `crio_registries` is now a list of mappings that also holds what `crio_registries_mirrors` and
      `crio_insecure_registries` did.
    source: https://github.com/kubernetes-sigs/kubespray/pull/7852
    example:
      before: |
        crio_registries:
          - docker.io
      after: |
        crio_registries:
          - prefix: docker.io
            location: docker.io
            unqualified: true

  - id: containerd-insecure-registries-mapping
    op: notice
    variables: [containerd_insecure_registries]
    when: >-
      uses_containerd and containerd_insecure_registries is defined and containerd_insecure_registries is not mapping
      and containerd_insecure_registries | default([], true) | length > 0
    holds: "2.19-2.22"
    safety: manual
    note: "`containerd_insecure_registries` is now a mapping from a registry name to its URL. A list stops the run."
    action: >-
      Rewrite each item as a name with its URL, and say whether it uses HTTP or HTTPS: `"registry.example.org:5000":
      http://registry.example.org:5000`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8340
    example:
      before: |
        containerd_insecure_registries:
          - registry.example.org:5000

  - id: metrics-server-resizer-removed
    op: remove
    variables:
      - metrics_server_resizer
      - addon_resizer_*
      - metrics_server_cpu
      - metrics_server_memory
      - metrics_server_memory_per_node
      - metrics_server_min_cluster_size
    stock:
      metrics_server_cpu: ["40m", "20m", "190m"]
      metrics_server_memory: ["35Mi", "15Mi", "180Mi"]
      metrics_server_memory_per_node: ["4Mi", "2Mi"]
      metrics_server_min_cluster_size: [5, 10]
    safety: review
    note: Metrics Server no longer has a resizer that scales it with the cluster.
    action: >-
      Size it with `metrics_server_requests_cpu`, `metrics_server_requests_memory` and the matching limits, then delete
      these variables.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8338
    example:
      before: |
        cluster_name: prod
        metrics_server_resizer: false
      after: |
        cluster_name: prod

  - id: encryption-algorithm-default
    op: pin
    comment: Existing Secrets are encrypted with the default from before Kubespray 2.19.
    values: {kube_encryption_algorithm: aescbc}
    when: kube_encrypt_secret_data | bool
    safety: review
    level: info
    note: >-
      `kube_encryption_algorithm` now defaults to `secretbox`. The old `aescbc` is pinned, because the existing key and
      the stored Secrets belong to it.
    action: Keep the pin unless you re-encrypt every Secret with the new algorithm.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8574
    example:
      before: |
        kube_encrypt_secret_data: true
      after: |
        kube_encrypt_secret_data: true

        # Existing Secrets are encrypted with the default from before Kubespray 2.19.
        kube_encryption_algorithm: aescbc

  - id: flannel-cni-download-removed
    op: remove
    variables: [flannel_cni_download_url, flannel_cni_binary_checksum, flannel_cni_binary_checksums]
    any_value: true
    safety: safe
    note: The Flannel CNI plugin now comes in an image instead of a download.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8714
    example:
      before: |
        cluster_name: prod
        flannel_cni_download_url: https://mirror.example.org/flannel
      after: |
        cluster_name: prod

  - id: gcp-pd-csi-images-removed
    op: remove
    variables:
      - gcp_pd_csi_attacher_image_tag
      - gcp_pd_csi_driver_image_tag
      - gcp_pd_csi_image_repo
      - gcp_pd_csi_provisioner_image_tag
      - gcp_pd_csi_registrar_image_tag
      - gcp_pd_csi_resizer_image_tag
    stock:
      gcp_pd_csi_attacher_image_tag: [v2.1.1-gke.0]
      gcp_pd_csi_driver_image_tag: [v0.7.0-gke.0]
      gcp_pd_csi_provisioner_image_tag: [v1.5.0-gke.0]
      gcp_pd_csi_registrar_image_tag: [v1.2.0-gke.0]
      gcp_pd_csi_resizer_image_tag: [v0.4.0-gke.0]
    safety: review
    note: The GCP Persistent Disk driver no longer reads these image settings.
    action: >-
      Use `gcp_pd_csi_plugin_image_repo`, `gcp_pd_csi_plugin_image_tag` and the shared `csi_*_image_tag` variables
      instead.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8616
    example:
      before: |
        cluster_name: prod
        gcp_pd_csi_driver_image_tag: v0.7.0-gke.0
      after: |
        cluster_name: prod

  - id: kube-ovn-settings-prefixed
    op: rename
    names:
      enable_ssl: kube_ovn_enable_ssl
      encap_checksum: kube_ovn_encap_checksum
      traffic_mirror: kube_ovn_traffic_mirror
    when: kube_network_plugin == 'kube-ovn'
    safety: safe
    note: The Kube-OVN settings `enable_ssl`, `encap_checksum` and `traffic_mirror` now start with `kube_ovn_`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8790
    example:
      before: |
        kube_network_plugin: kube-ovn
        enable_ssl: true
      after: |
        kube_network_plugin: kube-ovn
        kube_ovn_enable_ssl: true

  - id: kube-ovn-traffic-mirror-default
    op: notice
    variables: [kube_ovn_traffic_mirror]
    when: kube_network_plugin == 'kube-ovn' and kube_ovn_traffic_mirror is not defined
    safety: manual
    level: info
    note: Kube-OVN no longer mirrors pod traffic by default.
    action: "Set `kube_ovn_traffic_mirror: true` if you capture traffic from the mirror interface."
    remedy: {kube_ovn_traffic_mirror: true}
    source: https://github.com/kubernetes-sigs/kubespray/pull/8790
    example:
      before: |
        kube_network_plugin: kube-ovn

  - id: pod-subnet-too-small
    op: custom
    function: check_pod_subnet_size
    variables: [kube_pods_subnet, kube_network_node_prefix]
    safety: manual
    note: >-
      Kubespray now stops unless `kube_pods_subnet` holds one range of size `kube_network_node_prefix` for every node.
    action: >-
      Widen the pod subnet or use smaller node ranges. Either changes the pod network, so plan it apart from the
      upgrade.
    source: https://github.com/kubernetes-sigs/kubespray/pull/8720
    example:
      before: |
        kube_pods_subnet: 10.233.64.0/24
        kube_network_node_prefix: 24

  - id: docker-needs-cri-dockerd
    op: notice
    variables: [cri_dockerd_enabled, container_manager]
    when: uses_docker and not cri_dockerd_enabled | bool and kubernetes is version('1.24.0', '>=')
    holds: "2.19"
    safety: manual
    note: From Kubernetes 1.24 on, the kubelet reaches Docker only through cri-dockerd, which 2.19 leaves off.
    action: "Set `cri_dockerd_enabled: true`, or stay on Kubernetes 1.23 until Kubespray 2.20."
    remedy: {cri_dockerd_enabled: true}
    source: https://github.com/kubernetes-sigs/kubespray/commit/fad296616c6a1c739703fb13b79899d0b2644e48
    example:
      before: |
        container_manager: docker
        kube_version: v1.24.1
