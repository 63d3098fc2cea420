ref: "v2.30.0"
source: https://github.com/kubernetes-sigs/kubespray/tree/v2.30.0
kubernetes: {default: "1.34.3", minimum: "1.32.0"}
ansible_core: ">=2.17.3, <2.18"
rules:
  - id: load-balancer-name-default
    op: pin
    values: {apiserver_loadbalancer_domain_name: lb-apiserver.kubernetes.local}
    group: all
    comment: The default became the address of the load balancer in Kubespray 2.30.
    when: loadbalancer_apiserver is defined
    safety: review
    note: >-
      `apiserver_loadbalancer_domain_name` now defaults to the address of the load balancer, which would change the API
      endpoint. The old name is pinned.
    action: >-
      Make sure that `lb-apiserver.kubernetes.local` resolves on every node, since Kubespray no longer writes it to
      `/etc/hosts`.
    source: https://github.com/kubernetes-sigs/kubespray/commit/6b5cc5bdfbd25f15756f280b63655d21bf07b85b
    example:
      before:
        group_vars/all.yml: |
          loadbalancer_apiserver:
            address: 192.0.2.10
            port: 6443
      after:
        group_vars/all.yml: |
          loadbalancer_apiserver:
            address: 192.0.2.10
            port: 6443

          # The default became the address of the load balancer in Kubespray 2.30.
          apiserver_loadbalancer_domain_name: lb-apiserver.kubernetes.local

  - id: no-load-balancer-name-default
    op: pin
    comment: Kubespray 2.30 stops without it. It is only a name in the API server's certificate.
    values: {apiserver_loadbalancer_domain_name: lb-apiserver.kubernetes.local}
    when: loadbalancer_apiserver is not defined and not loadbalancer_apiserver_localhost | default(true) | bool
    safety: safe
    note: >-
      Without any load balancer, `apiserver_loadbalancer_domain_name` has no default any more, and 2.30 stops for lack
      of it. The old default is pinned.
    source: https://github.com/kubernetes-sigs/kubespray/pull/13009
    example:
      before: |
        loadbalancer_apiserver_localhost: false
      after: |
        loadbalancer_apiserver_localhost: false

        # Kubespray 2.30 stops without it. It is only a name in the API server's certificate.
        apiserver_loadbalancer_domain_name: lb-apiserver.kubernetes.local

  - id: no-load-balancer-name-undefined
    op: notice
    variables: [apiserver_loadbalancer_domain_name, loadbalancer_apiserver_localhost]
    when: >-
      control_plane and apiserver_loadbalancer_domain_name is not defined and loadbalancer_apiserver is not defined and
      not loadbalancer_apiserver_localhost | default(true) | bool
    holds: "2.30"
    safety: manual
    note: Without any load balancer, 2.30 stops unless the inventory sets `apiserver_loadbalancer_domain_name`.
    action: Set it to any name, such as `lb-apiserver.kubernetes.local`. It only goes into the API server's certificate.
    remedy: {apiserver_loadbalancer_domain_name: lb-apiserver.kubernetes.local}
    source: https://github.com/kubernetes-sigs/kubespray/pull/13009
    example:
      before: |
        loadbalancer_apiserver_localhost: false

  - id: local-load-balancer-port
    op: notice
    variables: [loadbalancer_apiserver_port, kube_apiserver_port]
    when: >-
      control_plane and loadbalancer_apiserver is not defined and loadbalancer_apiserver_localhost | default(true) |
      bool and loadbalancer_apiserver_port is defined and loadbalancer_apiserver_port | int != kube_apiserver_port |
      default(6443) | int and kube_apiserver_bind_address == '::' and (uses_calico or uses_cilium and 'k8sServicePort'
      not in cilium_extra_values | default({}, true))
    holds: "2.30-"
    safety: manual
    note: >-
      From 2.30, Calico and Cilium reach the API at `loadbalancer_apiserver_port` of localhost on every host. Control
      plane hosts have no local load balancer, so nothing listens there.
    action: Give `loadbalancer_apiserver_port` the value of `kube_apiserver_port`, or delete it.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12598
    example:
      before: |
        loadbalancer_apiserver_port: 8443

  - id: proxy-exceptions-split
    op: notice
    variables: [no_proxy, http_proxy, https_proxy]
    group: all
    when: >-
      (http_proxy | default('') or https_proxy | default('')) and no_proxy is not defined
    holds: "2.30"
    safety: manual
    level: warning
    note: >-
      2.30 breaks the proxy exceptions that it generates into single characters, so traffic to the nodes and to internal
      registries goes to the proxy.
    action: >-
      Until 2.31, set `no_proxy` yourself. The container runtime's `http-proxy.conf` on a node that was set up before
      2.30 has the list.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12981
    example:
      before: |
        http_proxy: http://proxy.example.org:3128

  - id: fallback-ip-ignored
    op: notice
    variables: [fallback_ip, fallback_ip6]
    group: all
    when: fallback_ip is defined and ip is not defined or fallback_ip6 is defined and dual_stack and ip6 is not defined
    holds: "2.30-"
    safety: manual
    note: >-
      From 2.30, `fallback_ip` and `fallback_ip6` in the inventory are ignored. A host without `ip` or `ip6` moves to
      the address of its default route.
    action: Give these addresses as `ip` and `ip6`.
    source: https://github.com/kubernetes-sigs/kubespray/commit/51304d57e2a25b38487d803f0f162218ffcebfc5
    example:
      before: |
        fallback_ip: 192.0.2.5

  - id: fallback-ip-fact-removed
    op: rewrite-expression
    names:
      fallback_ip: ansible_default_ipv4.address | default('127.0.0.1')
      fallback_ip6: ansible_default_ipv6.address | default('::1')
    safety: safe
    note: >-
      Kubespray no longer gives hosts a `fallback_ip` or `fallback_ip6`. They were the addresses of the default routes.
    source: https://github.com/kubernetes-sigs/kubespray/commit/51304d57e2a25b38487d803f0f162218ffcebfc5
    example:
      before: |
        node_address: "{{ fallback_ip }}"
      after: |
        node_address: "{{ ansible_default_ipv4.address | default('127.0.0.1') }}"

  - id: containerd-runtime-root-moved
    op: custom
    function: move_containerd_runtime_root
    variables: [containerd_runc_runtime, containerd_additional_runtimes]
    safety: review
    level: info
    note: >-
      For containerd 2, the `root` of a runtime now belongs in its `options` as `Root`, and `engine` is ignored.
      containerd 1.x still needs both keys.
    action: If a runtime had an `engine`, name its binary in the `BinaryName` option instead.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12820
    example:
      before: |
        containerd_runc_runtime:
          name: runc
          type: io.containerd.runc.v2
          engine: ""
          root: /run/runc
          options:
            SystemdCgroup: "true"
      after: |
        containerd_runc_runtime:
          name: runc
          type: io.containerd.runc.v2
          engine: ""
          options:
            SystemdCgroup: "true"
            Root: /run/runc

  - id: containerd-1-needs-runtime-keys
    op: notice
    variables: [containerd_version, containerd_runc_runtime]
    when: >-
      uses_containerd and containerd_version | string is match('1[.]') and not ('engine' in containerd_runc_runtime |
      default({}) and 'root' in containerd_runc_runtime | default({}))
    holds: "2.30-"
    safety: manual
    note: >-
      The default `containerd_runc_runtime` has lost its `engine` and `root` keys, but the configuration for containerd
      1.x still needs them, so it cannot be written.
    action: >-
      Move to containerd 2, or copy the default `containerd_runc_runtime` into the inventory and add `engine: ""` and
      `root: ""`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12820
    example:
      before: |
        containerd_version: 1.7.24

  - id: containerd-snapshotter-not-unpacked
    op: notice
    variables: [containerd_snapshotter]
    when: >-
      uses_containerd and containerd_snapshotter != 'overlayfs' and containerd_version | string is version('2.1', '>=')
      and 'unpack_config' not in containerd_extra_args | default('') | string
    holds: "2.30-"
    safety: manual
    level: warning
    note: >-
      From 2.30, containerd 2.1 and later pull through their transfer service, which unpacks only for `overlayfs` unless
      told otherwise. With another snapshotter, pulls fail with "no unpack platforms defined".
    action: >-
      Go back to `overlayfs`, or add an `unpack_config` of `io.containerd.transfer.v1.local` for your snapshotter to
      `containerd_extra_args`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12821
    example:
      before: |
        containerd_snapshotter: native

  - id: containerd-keeps-unpacked-layers
    op: notice
    variables: [containerd_discard_unpacked_layers]
    when: >-
      uses_containerd and containerd_discard_unpacked_layers | default(false) | bool and containerd_version | string is
      version('2.1', '>=')
    holds: "2.30-"
    safety: manual
    level: warning
    note: >-
      From 2.30, `containerd_discard_unpacked_layers` is not written for containerd 2.1 and later, so images take more
      room on disk.
    action: Check that the nodes have the room, then delete the variable.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12821
    example:
      before: |
        containerd_discard_unpacked_layers: true

  - id: crio-pull-timeout
    op: notice
    variables: [crio_pull_progress_timeout]
    when: uses_crio and crio_pull_progress_timeout is not defined
    safety: manual
    level: info
    note: Kubespray now tells CRI-O to give up a pull that makes no progress for 10 seconds.
    action: With a slow registry, raise `crio_pull_progress_timeout`, or set it to `0s` for no limit.
    remedy: {crio_pull_progress_timeout: 0s}
    source: https://github.com/kubernetes-sigs/kubespray/pull/12555
    example:
      before: |
        container_manager: crio

  - id: kube-vip-version-applied
    op: notice
    variables: [kube_vip_version, kube_vip_image_tag]
    when: >-
      kube_vip_enabled | bool and (kube_vip_image_tag != 'v' ~ kube_vip_version if kube_vip_image_tag is defined else
      kube_vip_version | string != '1.0.3')
    safety: manual
    note: >-
      `kube_vip_version` had no effect before. It now selects both the kube-vip image and the format of its manifest.
    action: >-
      Delete a stale `kube_vip_version`, which would downgrade kube-vip. If you set `kube_vip_image_tag`, set
      `kube_vip_version` to match it.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12835
    example:
      before: |
        kube_vip_enabled: true
        kube_vip_version: 0.8.0

  - id: cilium-cleanup-switch-removed
    op: remove
    variables: [cilium_remove_old_resources]
    safety: review
    note: "`cilium_remove_old_resources`, which cleared the way for the Cilium CLI, is no longer read."
    action: Make sure that the change to the Cilium CLI was finished with 2.28 or 2.29, then delete the variable.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12771
    example:
      before: |
        cluster_name: prod
        cilium_remove_old_resources: false
      after: |
        cluster_name: prod

  - id: cilium-portmap-chained
    op: notice
    variables: [cilium_enable_portmap]
    when: uses_cilium and cilium_enable_portmap | bool
    safety: manual
    level: warning
    note: >-
      `cilium_enable_portmap` now has Cilium chain the portmap plugin itself. The file that Kubespray wrote for this
      stays on the nodes, where it sorts before Cilium's own.
    action: After the upgrade, delete `/etc/cni/net.d/000-cilium-portmap.conflist` if it is still there.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12814
    example:
      before: |
        kube_network_plugin: cilium
        cilium_enable_portmap: true

  - id: etcd-cert-dir-mode-removed
    op: remove
    variables: [etcd_cert_dir_mode]
    stock: {etcd_cert_dir_mode: ["0700", 448]}
    safety: review
    note: The etcd certificate directory now always has mode 0700.
    action: >-
      Give anything that relied on a looser mode its own copy of the certificates, then delete `etcd_cert_dir_mode`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12908
    example:
      before: |
        cluster_name: prod
        etcd_cert_dir_mode: "0700"
      after: |
        cluster_name: prod
