ref: "v2.24.0"
source: https://github.com/kubernetes-sigs/kubespray/tree/v2.24.0
kubernetes: {default: "1.28.6", minimum: "1.26.0"}
ansible_core: ">=2.15.5, <2.17"
rules:
  - id: pod-security-policy-removed
    op: remove
    variables: [podsecuritypolicy_*]
    any_value: true
    in_use: podsecuritypolicy_enabled | bool
    safety: review
    note: Kubespray no longer supports PodSecurityPolicy, which Kubernetes dropped in 1.25.
    action: >-
      If the policies were on, replace them with Pod Security admission (`kube_pod_security_use_default`). Then delete
      these variables.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10723
    example:
      before: |
        cluster_name: prod
        podsecuritypolicy_enabled: false
      after: |
        cluster_name: prod

  # `split` finds the keys, because a pattern is only matched against short texts.
  - id: master-taint-key
    op: notice
    variables:
      - cert_manager_tolerations
      - cinder_tolerations
      - dns_autoscaler_extra_tolerations
      - dns_extra_tolerations
      - ingress_nginx_tolerations
      - local_volume_provisioner_tolerations
      - metallb_config
      - metallb_speaker_tolerations
      - metrics_server_extra_tolerations
      - policy_controller_extra_tolerations
      - upcloud_tolerations
      - node_taints
    when: >-
      [cert_manager_tolerations | default([]), cinder_tolerations | default([]), dns_autoscaler_extra_tolerations |
      default([]), dns_extra_tolerations | default([]), ingress_nginx_tolerations | default([]),
      local_volume_provisioner_tolerations | default([]), (metallb_config | default({}, true)).controller | default([]),
      (metallb_config | default({}, true)).speaker | default([]), metallb_speaker_tolerations | default([]),
      metrics_server_extra_tolerations | default([]), policy_controller_extra_tolerations | default([]),
      upcloud_tolerations | default([]), node_taints | default([])] | map('string') | map('split',
      'node-role.kubernetes.io/control-plane') | rejectattr(1, 'defined') | map('first') | map('split',
      'node-role.kubernetes.io/master') | selectattr(1, 'defined') | list | length > 0
    safety: manual
    level: warning
    note: >-
      Kubespray's own workloads now tolerate only `node-role.kubernetes.io/control-plane`, and this inventory still
      names only the `node-role.kubernetes.io/master` key.
    action: Change the key in these tolerations and taints, and remove the old taint from any node that still has it.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10464
    example:
      before: |
        dns_extra_tolerations:
          - {key: node-role.kubernetes.io/master, effect: NoSchedule}

  - id: certificate-renewal-spread
    op: notice
    variables: [auto_renew_certificates_systemd_calendar]
    when: auto_renew_certificates | bool
    safety: manual
    level: info
    note: >-
      Certificate renewal is now spread over the control plane hosts by a delay in the systemd timer, no longer by a
      different minute for each host.
    action: >-
      Allow for the delay if renewal has to fall inside a maintenance window. Existing values of
      `auto_renew_certificates_systemd_calendar` still work.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10596
    example:
      before: |
        auto_renew_certificates: true

  - id: calico-baremetal-nodename-removed
    op: remove
    variables: [calico_baremetal_nodename]
    stock:
      calico_baremetal_nodename:
        - "{{ inventory_hostname }}"
        - "{{ kube_override_hostname | default(inventory_hostname) }}"
    safety: review
    note: "`calico_baremetal_nodename` is no longer read. Calico uses the Kubernetes name of each node."
    action: Check that the Calico node names match the Kubernetes ones, then delete the variable.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10438
    example:
      before: |
        cluster_name: prod
        calico_baremetal_nodename: "{{ inventory_hostname }}"
      after: |
        cluster_name: prod

  - id: vsphere-snapshot-switch-removed
    op: remove
    variables: [vsphere_csi_block_volume_snapshot]
    safety: safe
    note: The vSphere CSI driver no longer takes `vsphere_csi_block_volume_snapshot`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10451
    example:
      before: |
        cluster_name: prod
        vsphere_csi_block_volume_snapshot: false
      after: |
        cluster_name: prod

  - id: coredns-dual-stops-run
    op: notice
    variables: [dns_mode]
    when: dns_mode == 'coredns_dual'
    holds: "2.24"
    safety: manual
    note: >-
      With `dns_mode: coredns_dual`, 2.24 stops at the manifests of the second CoreDNS, because one of them has no
      source.
    action: "Apply the linked fix to your checkout, or use `dns_mode: coredns` for as long as you run 2.24."
    remedy: {dns_mode: coredns}
    source: https://github.com/kubernetes-sigs/kubespray/pull/10821
    example:
      before: |
        dns_mode: coredns_dual

  - id: cilium-cni-file-missing
    op: notice
    variables: [cilium_version]
    when: >-
      uses_cilium and cilium_version is version('1.14', '>=') and 'write-cni-conf-when-ready' not in
      (cilium_config_extra_vars or {})
    holds: "2.24.0-2.24.1"
    safety: manual
    level: warning
    note: >-
      Cilium 1.14 and later write their CNI configuration only where they are told to, and Kubespray does not name the
      host's directory. New nodes never become ready.
    action: Use 2.24.2 or later.
    source: https://github.com/kubernetes-sigs/kubespray/pull/10966
    example:
      before: |
        kube_network_plugin: cilium
        cilium_version: v1.14.5

  - id: ingress-nginx-service-selects-nothing
    op: notice
    variables: [ingress_nginx_enabled]
    when: ingress_nginx_enabled | bool and not ingress_nginx_host_network | bool
    holds: "2.24.2-2.24"
    safety: manual
    level: info
    note: >-
      Kubespray creates a Service called `ingress-nginx` with a misspelt selector. It has no endpoints, and replaces any
      Service of that name.
    action: Reach the controller by its host ports or by a Service of another name, until 2.25 mends the selector.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11330
    example:
      before: |
        ingress_nginx_enabled: true
