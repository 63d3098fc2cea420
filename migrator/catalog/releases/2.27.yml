ref: "v2.27.0"
source: https://github.com/kubernetes-sigs/kubespray/tree/v2.27.0
kubernetes: {default: "1.31.4", minimum: "1.29.0"}
ansible_core: ">=2.16.4, <2.17"
rules:
  - id: old-group-names-unsupported
    op: rename-groups
    names:
      kube-master: kube_control_plane
      kube-node: kube_node
      k8s-cluster: k8s_cluster
      calico-rr: calico_rr
      no-floating: no_floating
    safety: safe
    checked: true
    note: >-
      Hosts under the old hyphenated group names no longer end up in `k8s_cluster`, so most plays skip them. The groups
      need their current names.
    source: https://github.com/kubernetes-sigs/kubespray/commit/7580e59bbfb31bffa748f71ffcaaf5b459b8aebc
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

  - id: master-facts-replaced
    op: rewrite-expression
    names:
      is_kube_master: "'kube_control_plane' in group_names"
      is_etcd_master: "'etcd' in group_names"
    safety: safe
    note: "`is_kube_master` and `is_etcd_master` are no longer defined, so expressions test `group_names`."
    source: https://github.com/kubernetes-sigs/kubespray/pull/11394
    example:
      before: |
        kubelet_max_pods: "{{ 50 if is_kube_master else 110 }}"
      after: |
        kubelet_max_pods: "{{ 50 if ('kube_control_plane' in group_names) else 110 }}"

  - id: fallback-ips-replaced
    op: rewrite-expression
    names: {"fallback_ips[]": "hostvars[{}].fallback_ip"}
    safety: safe
    note: The `fallback_ips` mapping is gone. Each host has its own `fallback_ip`.
    source: https://github.com/kubernetes-sigs/kubespray/commit/2826b357d43a602957f813756e5c612172baedb7
    example:
      before: |
        node_address: "{{ fallback_ips[inventory_hostname] }}"
      after: |
        node_address: "{{ hostvars[inventory_hostname].fallback_ip }}"

  - id: kubeadm-patches-inlined
    op: custom
    function: inline_kubeadm_patches
    variables: [kubeadm_patches, kubeadm_patches_dir]
    safety: safe
    checked: true
    note: >-
      `kubeadm_patches` is now a list of the patches themselves. The old mapping that named a directory stops the run,
      even when it is disabled.
    source: https://github.com/kubernetes-sigs/kubespray/commit/8e254ec1e82377f4401775f5111353a4e0b43abb
    example:
      before: |
        kubeadm_patches:
          enabled: false
          source_dir: "{{ inventory_dir }}/patches"
          dest_dir: "{{ kube_config_dir }}/patches"
      after: |
        kubeadm_patches: []

  - id: kubeadm-patches-old-files
    op: notice
    variables: [kubeadm_patches]
    when: >-
      kubeadm_patches is defined and kubeadm_patches is not mapping and kubeadm_patches | default([], true) | length > 0
    safety: manual
    level: warning
    note: >-
      Kubespray writes inline patches under new file names and leaves the files it copied earlier in place, so kubeadm
      applies both.
    action: Delete the old files from `kubeadm_patches_dir` on each node before the upgrade.
    source: https://github.com/kubernetes-sigs/kubespray/commit/8e254ec1e82377f4401775f5111353a4e0b43abb
    example:
      before: |
        kubeadm_patches:
          - target: kube-apiserver
            patch: {metadata: {labels: {tier: api}}}

  - id: kube-master-reserved-moved
    op: move
    names:
      kube_master_cpu_reserved: kube_cpu_reserved
      kube_master_memory_reserved: kube_memory_reserved
      kube_master_ephemeral_storage_reserved: kube_ephemeral_storage_reserved
      kube_master_pid_reserved: kube_pid_reserved
    group: kube_control_plane
    old_defaults:
      kube_master_cpu_reserved: "200m"
      kube_master_memory_reserved: "512Mi"
      kube_master_ephemeral_storage_reserved: "0"
      kube_master_pid_reserved: "0"
    safety: safe
    note: >-
      The `kube_master_*_reserved` variables are no longer read. Control plane hosts take the same names as workers, set
      for their own group.
    source: https://github.com/kubernetes-sigs/kubespray/commit/1bc61c9f35d17aade956482f52abe337be792097
    example:
      before: |
        kube_memory_reserved: 768Mi
        kube_master_memory_reserved: 3Gi
      after:
        group_vars/k8s_cluster.yml: |
          kube_memory_reserved: 768Mi
        group_vars/kube_control_plane.yml: |
          ---
          kube_memory_reserved: 3Gi

  - id: system-master-reserved-moved
    op: move
    names:
      system_master_cpu_reserved: system_cpu_reserved
      system_master_memory_reserved: system_memory_reserved
      system_master_ephemeral_storage_reserved: system_ephemeral_storage_reserved
      system_master_pid_reserved: system_pid_reserved
    group: kube_control_plane
    old_defaults:
      system_master_cpu_reserved: "250m"
      system_master_memory_reserved: "256Mi"
      system_master_ephemeral_storage_reserved: "0"
      system_master_pid_reserved: "0"
    when: system_reserved | bool
    safety: safe
    note: >-
      The `system_master_*_reserved` variables are no longer read. Control plane hosts take the same names as workers,
      set for their own group.
    source: https://github.com/kubernetes-sigs/kubespray/commit/1bc61c9f35d17aade956482f52abe337be792097
    example:
      before: |
        system_reserved: true
        system_memory_reserved: 1Gi
      after:
        group_vars/kube_control_plane.yml: |
          ---
          system_memory_reserved: 256Mi

  - id: dormant-system-master-reserved-moved
    op: move
    names:
      system_master_cpu_reserved: system_cpu_reserved
      system_master_memory_reserved: system_memory_reserved
      system_master_ephemeral_storage_reserved: system_ephemeral_storage_reserved
      system_master_pid_reserved: system_pid_reserved
    group: kube_control_plane
    when: not system_reserved | bool
    safety: safe
    note: >-
      The `system_master_*_reserved` variables are no longer read. Those that `system_reserved` left switched off move
      to the control plane group too.
    source: https://github.com/kubernetes-sigs/kubespray/commit/1bc61c9f35d17aade956482f52abe337be792097
    example:
      before: |
        system_reserved: false
        system_master_memory_reserved: 1Gi
      after:
        group_vars/k8s_cluster.yml: |
          system_reserved: false
        group_vars/kube_control_plane.yml: |
          ---
          system_memory_reserved: 1Gi

  - id: dormant-system-reserved-applied
    op: notice
    variables:
      - system_reserved
      - system_cpu_reserved
      - system_memory_reserved
      - system_ephemeral_storage_reserved
      - system_pid_reserved
    when: >-
      not system_reserved | bool and [system_cpu_reserved | default(0), system_memory_reserved | default(0),
      system_ephemeral_storage_reserved | default(0), system_pid_reserved | default(0)] | map('string') |
      reject('match', '0+[A-Za-z]*$') | list | length > 0 and 'systemReserved' not in (kubelet_config_extra_args or {})
    safety: manual
    note: >-
      The `system_*_reserved` amounts now apply even when `system_reserved` is false, so values that had no effect start
      to shrink what nodes can allocate.
    action: Keep each amount if you want it reserved, or set it to `"0"` to keep the old capacity.
    source: https://github.com/kubernetes-sigs/kubespray/commit/1bc61c9f35d17aade956482f52abe337be792097
    example:
      before: |
        system_reserved: false
        system_memory_reserved: 2Gi

  - id: system-reserved-always-applied
    op: notice
    variables: [system_reserved]
    when: >-
      not system_reserved | bool and (system_cpu_reserved is not defined or system_memory_reserved is not defined or
      system_ephemeral_storage_reserved is not defined or system_pid_reserved is not defined) and 'systemReserved' not
      in (kubelet_config_extra_args or {})
    safety: manual
    level: info
    warn_when: >-
      system_cpu_reserved is defined or system_memory_reserved is defined or system_ephemeral_storage_reserved is
      defined or system_pid_reserved is defined
    note: >-
      Nodes now reserve resources for the system even when `system_reserved` is false: by default 500m CPU, 512Mi
      memory, 500Mi disk and 1000 process IDs.
    action: Check that full nodes can spare this, or set the four `system_*_reserved` amounts to `"0"`.
    source: https://github.com/kubernetes-sigs/kubespray/commit/1bc61c9f35d17aade956482f52abe337be792097
    example:
      before: ""

  - id: control-plane-reserved-default
    op: notice
    variables: [kube_cpu_reserved, kube_memory_reserved]
    when: control_plane and (kube_cpu_reserved is not defined or kube_memory_reserved is not defined)
    safety: manual
    level: info
    note: >-
      Control plane hosts now have the same default reservation for Kubernetes daemons as workers: 100m CPU and 256Mi
      memory, down from 200m and 512Mi.
    action: >-
      To keep the old amounts, set `kube_cpu_reserved` and `kube_memory_reserved` for the `kube_control_plane` group.
    source: https://github.com/kubernetes-sigs/kubespray/commit/1bc61c9f35d17aade956482f52abe337be792097
    example:
      before: ""

  - id: control-plane-system-reserved-default
    op: notice
    variables: [system_reserved]
    when: >-
      control_plane and system_reserved | bool and (system_cpu_reserved is not defined or system_memory_reserved is not
      defined)
    safety: manual
    level: info
    note: >-
      Control plane hosts now have the same default reservation for the system as workers: 500m CPU and 512Mi memory, up
      from 250m and 256Mi.
    action: >-
      To keep the old amounts, set `system_cpu_reserved` and `system_memory_reserved` for the `kube_control_plane`
      group.
    source: https://github.com/kubernetes-sigs/kubespray/commit/1bc61c9f35d17aade956482f52abe337be792097
    example:
      before: |
        system_reserved: true

  - id: disk-and-pid-reserved-default
    op: notice
    variables:
      - kube_ephemeral_storage_reserved
      - kube_pid_reserved
      - system_ephemeral_storage_reserved
      - system_pid_reserved
    when: >-
      kube_ephemeral_storage_reserved is not defined or kube_pid_reserved is not defined or (system_reserved | bool and
      (system_ephemeral_storage_reserved is not defined or system_pid_reserved is not defined))
    safety: manual
    level: info
    note: >-
      The reservations for Kubernetes daemons and for the system now each include 500Mi of disk and 1000 process IDs by
      default.
    action: Set the `*_ephemeral_storage_reserved` and `*_pid_reserved` amounts to `"0"` to reserve none.
    source: https://github.com/kubernetes-sigs/kubespray/commit/1bc61c9f35d17aade956482f52abe337be792097
    example:
      before: ""

  - id: eviction-hard-control-plane-moved
    op: move
    names: {eviction_hard_control_plane: eviction_hard}
    group: kube_control_plane
    old_defaults: {eviction_hard_control_plane: {}}
    safety: safe
    note: >-
      `eviction_hard_control_plane` is no longer read. Control plane hosts take `eviction_hard`, set for their own
      group.
    source: https://github.com/kubernetes-sigs/kubespray/commit/1bc61c9f35d17aade956482f52abe337be792097
    example:
      before: |
        eviction_hard:
          nodefs.available: 8%
        eviction_hard_control_plane:
          memory.available: 900Mi
      after:
        group_vars/k8s_cluster.yml: |
          eviction_hard:
            nodefs.available: 8%
        group_vars/kube_control_plane.yml: |
          ---
          eviction_hard:
            memory.available: 900Mi

  - id: kubelet-custom-flags-list
    op: to-list
    variables: [kubelet_custom_flags, kubelet_node_custom_flags]
    safety: safe
    checked: true
    note: >-
      `kubelet_custom_flags` must be a list. A string reaches the kubelet with a space between every two characters.
    source: https://github.com/kubernetes-sigs/kubespray/commit/fe60832a023c39be42e76c0c72fd34f253c8cfa6
    example:
      before: |
        kubelet_custom_flags: --v=2
      after: |
        kubelet_custom_flags:
          - --v=2

  - id: kubelet-node-settings-merged
    op: move
    names:
      kubelet_node_config_extra_args: kubelet_config_extra_args
      kubelet_node_custom_flags: kubelet_custom_flags
    group: kube_node
    merge: true
    safety: safe
    note: >-
      `kubelet_node_config_extra_args` and `kubelet_node_custom_flags` are no longer read. Workers get them merged into
      `kubelet_config_extra_args` and `kubelet_custom_flags`.
    source: https://github.com/kubernetes-sigs/kubespray/commit/fe60832a023c39be42e76c0c72fd34f253c8cfa6
    example:
      before: |
        kubelet_config_extra_args:
          maxParallelImagePulls: 2
        kubelet_node_config_extra_args:
          registryPullQPS: 15
      after:
        group_vars/k8s_cluster.yml: |
          kubelet_config_extra_args:
            maxParallelImagePulls: 2
        group_vars/kube_node.yml: |
          ---
          kubelet_config_extra_args:
            maxParallelImagePulls: 2
            registryPullQPS: 15

  - id: in-tree-cloud-provider-removed
    op: notice
    variables:
      - cloud_provider
      - aws_disable_security_group_ingress
      - aws_disable_strict_zone_check
      - aws_elb_security_group
      - aws_kubernetes_cluster_id
      - aws_kubernetes_cluster_tag
      - aws_role_arn
      - aws_route_table_id
      - aws_subnet_id
      - aws_vpc
      - aws_zone
      - azure_aad_client_id
      - azure_aad_client_secret
      - azure_cloud
      - azure_disable_outbound_snat
      - azure_exclude_master_from_standard_lb
      - azure_loadbalancer_sku
      - azure_location
      - azure_primary_availability_set_name
      - azure_resource_group
      - azure_route_table_name
      - azure_route_table_resource_group
      - azure_security_group_name
      - azure_security_group_resource_group
      - azure_subnet_name
      - azure_subscription_id
      - azure_tenant_id
      - azure_use_instance_metadata
      - azure_vmtype
      - azure_vnet_name
      - azure_vnet_resource_group
      - gce_node_tags
      - oci_cloud_controller_pull_secret
      - oci_cloud_controller_pull_source
      - oci_cloud_controller_version
      - oci_compartment_id
      - oci_private_key
      - oci_private_key_passphrase
      - oci_rate_limit
      - oci_region_id
      - oci_security_list_management
      - oci_security_lists
      - oci_subnet1_id
      - oci_subnet2_id
      - oci_tenancy_id
      - oci_use_instance_principals
      - oci_user_fingerprint
      - oci_user_id
      - oci_vnc_id
      - openstack_auth_url
      - openstack_blockstorage_ignore_volume_az
      - openstack_blockstorage_version
      - openstack_domain_id
      - openstack_domain_name
      - openstack_lbaas_create_monitor
      - openstack_lbaas_floating_network_id
      - openstack_lbaas_method
      - openstack_lbaas_monitor_delay
      - openstack_lbaas_monitor_max_retries
      - openstack_lbaas_monitor_timeout
      - openstack_lbaas_provider
      - openstack_lbaas_subnet_id
      - openstack_lbaas_use_octavia
      - openstack_password
      - openstack_region
      - openstack_tenant_id
      - openstack_tenant_name
      - openstack_trust_id
      - openstack_username
      - vsphere_datacenter
      - vsphere_datastore
      - vsphere_insecure
      - vsphere_password
      - vsphere_public_network
      - vsphere_region_category
      - vsphere_resource_pool
      - vsphere_scsi_controller_type
      - vsphere_user
      - vsphere_vcenter_ip
      - vsphere_vcenter_port
      - vsphere_working_dir
      - vsphere_zone_category
    when: cloud_provider | default('', true) not in ['', 'external']
    holds: "2.27-"
    safety: manual
    note: >-
      The cloud providers built into Kubernetes are no longer supported, and their settings are not read.
      `cloud_provider` must be `external` or empty.
    action: >-
      Move to an external cloud controller and CSI driver before this upgrade. For OpenStack, vSphere or OCI, set
      `cloud_provider: external`, `external_cloud_provider` and that controller's own settings. For AWS, Azure or GCE,
      deploy the controller yourself and, from 2.27.1, set `external_cloud_provider: manual`.
    source: https://github.com/kubernetes-sigs/kubespray/commit/437026f514fe7e60e569db47767ad623363a295d
    example:
      before: |
        cloud_provider: openstack

  - id: in-tree-cloud-settings-removed
    op: remove
    variables: [aws_*, azure_*, gce_node_tags, oci_*, openstack_*, vsphere_*]
    when: cloud_provider | default('', true) in ['', 'external']
    safety: safe
    note: The settings of the cloud providers built into Kubernetes are no longer read.
    source: https://github.com/kubernetes-sigs/kubespray/commit/437026f514fe7e60e569db47767ad623363a295d
    example:
      before: |
        cluster_name: prod
        aws_zone: ""
      after: |
        cluster_name: prod

  - id: external-cloud-provider-checked
    op: notice
    variables: [cloud_provider, external_cloud_provider]
    when: >-
      cloud_provider == 'external' and external_cloud_provider not in ['hcloud', 'huaweicloud', 'oci', 'openstack',
      'vsphere', 'manual']
    safety: manual
    note: >-
      With `cloud_provider: external`, Kubespray now stops unless `external_cloud_provider` names a controller that it
      knows.
    action: >-
      Set it to `hcloud`, `huaweicloud`, `oci`, `openstack` or `vsphere`. If you deploy the controller yourself, use
      2.27.1 or later and set it to `manual`.
    source: https://github.com/kubernetes-sigs/kubespray/commit/a070c72214a14e3c3557b8c09db563aca2e3d831
    example:
      before: |
        cloud_provider: external

  - id: aws-node-names
    op: notice
    variables: [cloud_provider, kube_override_hostname]
    when: cloud_provider == 'aws' and kube_override_hostname is not defined
    safety: manual
    note: "`kube_override_hostname` now defaults to the inventory host name on AWS too, where it used to be empty."
    action: >-
      Compare the inventory names with the node names in the cluster, and set `kube_override_hostname` on each host
      where they differ.
    source: https://github.com/kubernetes-sigs/kubespray/commit/c27cc33bd70efb0685cbb049d6704210ecf6a620
    example:
      before: |
        cloud_provider: aws

  - id: kubeadm-preflight-enforced
    op: notice
    variables: [kubeadm_ignore_preflight_errors]
    when: kubeadm_ignore_preflight_errors is not defined
    safety: manual
    level: info
    note: A failed kubeadm preflight check now stops the run. Kubespray used to ignore them all.
    action: If a check fails for a reason you accept, list its name in `kubeadm_ignore_preflight_errors`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11710
    example:
      before: ""

  - id: preflight-all-stops-join
    op: notice
    variables: [kubeadm_ignore_preflight_errors]
    when: not control_plane and 'all' in (kubeadm_ignore_preflight_errors or [])
    holds: "2.27-2.28"
    safety: manual
    level: warning
    note: >-
      When a worker joins, Kubespray adds a check of its own to `kubeadm_ignore_preflight_errors`, and kubeadm refuses
      any beside `all`.
    action: List the checks to ignore by name.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12606
    example:
      before: |
        kubeadm_ignore_preflight_errors: [all]

  - id: crio-default-runtime
    op: pin
    comment: The default became crun in Kubespray 2.27.
    values: {crio_default_runtime: runc}
    when: uses_crio
    safety: review
    note: CRI-O now defaults to crun. runc is pinned, because it runs the existing containers.
    action: Keep the pin until you move drained nodes to crun as a separate job.
    source: https://github.com/kubernetes-sigs/kubespray/commit/faa0816b95d9baefbf46433a55eb64ef4050a449
    example:
      before: |
        container_manager: crio
      after: |
        container_manager: crio

        # The default became crun in Kubespray 2.27.
        crio_default_runtime: runc

  - id: crio-runc-enabled
    op: pin
    comment: From Kubespray 2.27, CRI-O has runc only on request.
    values: {runc_enabled: true}
    when: uses_crio and crio_default_runtime | default('runc') == 'runc' and crio_runtimes is not defined
    safety: review
    level: info
    note: runc is no longer among the default `crio_runtimes`. `runc_enabled` adds it back.
    action: Keep the pin for as long as CRI-O uses runc.
    source: https://github.com/kubernetes-sigs/kubespray/commit/24e115c8b9c90cdff5622a3c56d30d31e0e2897b
    example:
      before: |
        container_manager: crio
        crio_default_runtime: runc
      after: |
        container_manager: crio
        crio_default_runtime: runc

        # From Kubespray 2.27, CRI-O has runc only on request.
        runc_enabled: true

  - id: crio-libexec-files-required
    op: pin
    values: {crio_libexec_files: []}
    comment: Kubespray 2.27 and 2.28 have no default for this below CRI-O 1.31.
    when: uses_crio and crio_version | default(kubernetes) is version('1.31', '<')
    safety: review
    level: info
    note: The CRI-O role now needs `crio_libexec_files`, which it defines only for CRI-O 1.31 and later.
    action: Delete it once Kubernetes, and with it CRI-O, is at 1.31.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11584
    example:
      before: |
        kube_version: v1.30.4
        container_manager: crio
      after: |
        kube_version: v1.30.4
        container_manager: crio

        # Kubespray 2.27 and 2.28 have no default for this below CRI-O 1.31.
        crio_libexec_files: []

  - id: crio-libexec-files-undefined
    op: notice
    variables: [crio_libexec_files, container_manager]
    when: uses_crio and crio_libexec_files is not defined and crio_version | default(kubernetes) is version('1.31', '<')
    holds: "2.27-2.28"
    safety: manual
    note: The CRI-O role defines `crio_libexec_files` only for CRI-O 1.31 and later, and stops without it.
    action: "Set `crio_libexec_files: []`."
    remedy: {crio_libexec_files: []}
    source: https://github.com/kubernetes-sigs/kubespray/pull/11584
    example:
      before: |
        container_manager: crio
        kube_version: v1.30.4

  - id: crio-runc-not-installed
    op: notice
    variables: [crio_runtimes, runc_enabled, runc_runtime]
    when: >-
      uses_crio and ((runc_enabled | bool and runc_runtime is not defined and crio_version | default(kubernetes) is
      version('1.31', '<')) or bin_dir ~ '/runc' in crio_runtimes | default([]) | selectattr('path', 'defined') |
      map(attribute='path'))
    holds: "2.27-"
    safety: manual
    level: warning
    note: >-
      Kubespray no longer installs `runc` in `bin_dir` for CRI-O, but these hosts are told to use it there. Existing
      nodes keep their old copy, and new nodes have none.
    action: >-
      Give runc the `path` of CRI-O's own copy, in `crio_runtimes` or `runc_runtime`: `crio-runc` in `bin_dir` up to
      CRI-O 1.30, and `/usr/libexec/crio/runc` from 1.31.
    source: https://github.com/kubernetes-sigs/kubespray/commit/24e115c8b9c90cdff5622a3c56d30d31e0e2897b
    example:
      before: |
        container_manager: crio
        kube_version: v1.30.4
        runc_enabled: true

  - id: crio-crun-not-added
    op: notice
    variables: [crio_runtimes, crun_enabled]
    when: >-
      uses_crio and crun_enabled | bool and crio_runtimes is defined and 'crun' not in crio_runtimes |
      map(attribute='name')
    holds: "2.27-"
    safety: manual
    level: warning
    note: "`crun_enabled` no longer adds crun to your own `crio_runtimes`, so pods of that RuntimeClass may not start."
    action: Add crun to `crio_runtimes`.
    source: https://github.com/kubernetes-sigs/kubespray/commit/24e115c8b9c90cdff5622a3c56d30d31e0e2897b
    example:
      before: |
        container_manager: crio
        crun_enabled: true
        crio_runtimes: [{name: runc, path: /usr/bin/runc, type: oci, root: /run/runc}]

  - id: crio-downloads-crun
    op: notice
    variables: [crun_download_url]
    when: uses_crio and crio_download_url is defined and crun_download_url is not defined and github_url is not defined
    safety: manual
    level: warning
    note: >-
      CRI-O hosts now download crun, even if they use runc. This inventory has a mirror for CRI-O, but crun would come
      from GitHub.
    action: Mirror crun too, and set `crun_download_url`.
    source: https://github.com/kubernetes-sigs/kubespray/commit/24e115c8b9c90cdff5622a3c56d30d31e0e2897b
    example:
      before: |
        container_manager: crio
        crio_download_url: https://mirror.example.org/cri-o.tar.gz

  - id: containerd-log-line-default
    op: notice
    variables: [containerd_max_container_log_line_size]
    when: uses_containerd and containerd_max_container_log_line_size is not defined
    safety: manual
    level: info
    note: containerd now splits container log lines that are longer than 16384 bytes.
    action: "Set `containerd_max_container_log_line_size: -1` if your log collector cannot join split lines."
    remedy: {containerd_max_container_log_line_size: -1}
    source: https://github.com/kubernetes-sigs/kubespray/pull/11585
    example:
      before: |
        container_manager: containerd

  - id: containerd-config-path-always
    op: notice
    variables: [containerd_extra_args]
    when: >-
      uses_containerd and ('registry.mirrors' in containerd_extra_args | string or ('registry.configs' in
      containerd_extra_args | string and '.tls]' in containerd_extra_args | string))
    holds: "2.27-"
    safety: manual
    level: warning
    note: >-
      containerd now always reads registry settings from its `certs.d` directory, and that cannot be combined with
      mirrors in its main configuration.
    action: Move any registry mirror or TLS settings from `containerd_extra_args` to `containerd_registries_mirrors`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11755
    example:
      before: |
        containerd_extra_args: |
          [plugins."io.containerd.grpc.v1.cri".registry.mirrors."quay.io"]

  # https://github.com/containerd/containerd/issues/5518
  - id: containerd-mirror-path
    op: notice
    variables: [containerd_registries_mirrors]
    when: >-
      uses_containerd and not containerd_use_config_path | default(false) | bool and (containerd_registries_mirrors or
      []) | map(attribute='mirrors') | map('rejectattr', 'override_path', 'true') | map('selectattr', 'host', 'search',
      '/v2/.') | select | list
    safety: manual
    level: warning
    note: >-
      Mirrors now come from containerd's `certs.d` directory. There, `/v2` is appended to a mirror's path, which used to
      be taken as it is.
    action: "Add `override_path: true` to each mirror whose `host` goes on after `/v2/`."
    source: https://github.com/kubernetes-sigs/kubespray/pull/11755
    example:
      before: |
        containerd_registries_mirrors:
          - prefix: quay.io
            mirrors: [{host: "https://harbor.example.org/v2/quay", capabilities: [pull]}]

  # https://github.com/containerd/containerd/blob/main/docs/hosts.md#registry-host-namespace
  - id: containerd-mirror-wildcard
    op: notice
    variables: [containerd_registries_mirrors]
    when: uses_containerd and '*' in (containerd_registries_mirrors or []) | map(attribute='prefix')
    holds: "2.27-"
    safety: manual
    level: warning
    note: Mirrors come from containerd's `certs.d` directory, where the prefix `*` matches no registry.
    action: Change the prefix to `_default`, and give that entry a `server`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11755
    example:
      before: |
        containerd_registries_mirrors:
          - prefix: "*"
            mirrors: [{host: "https://mirror.example.org", capabilities: [pull]}]

  - id: containerd-config-path-switch-removed
    op: remove
    variables: [containerd_use_config_path]
    any_value: true
    safety: safe
    note: >-
      `containerd_use_config_path` is no longer read. Registry mirrors are always configured through the `certs.d`
      directory.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11755
    example:
      before: |
        cluster_name: prod
        containerd_use_config_path: true
      after: |
        cluster_name: prod

  - id: static-tokens-not-generated
    op: notice
    variables: [kube_token_auth]
    when: kube_token_auth | bool and 'token-auth-file' not in (kube_kubeadm_apiserver_extra_args or {})
    safety: manual
    note: >-
      Kubespray no longer generates static tokens for `kube_token_auth`. With Kubernetes 1.31 or later it does not pass
      the token file to the API server either.
    action: >-
      Turn `kube_token_auth` off. Or keep `known_tokens.csv` in `kube_token_dir` on every control plane host yourself,
      and name it as `token-auth-file` in `kube_kubeadm_apiserver_extra_args`.
    remedy: {kube_token_auth: false}
    source: https://github.com/kubernetes-sigs/kubespray/commit/baf0a331c91691cb2197178b774eca681e059a4c
    example:
      before: |
        kube_token_auth: true

  - id: limit-needs-cached-facts
    op: notice
    when: "true"
    safety: manual
    level: info
    note: A run with `--limit` now stops unless the facts of the other hosts are cached.
    action: Run `playbooks/facts.yml` on all hosts before a limited run.
    source: https://github.com/kubernetes-sigs/kubespray/commit/b0fb06054e6a6b406e2836a919ce3d7b2ff1f5d2
    example:
      before: ""

  - id: inventory-builder-removed
    op: notice
    when: "true"
    safety: manual
    level: info
    note: The script in `contrib/inventory_builder` is gone. The hosts files that it wrote are still valid.
    action: If your tooling calls the script, edit the hosts file directly instead.
    source: https://github.com/kubernetes-sigs/kubespray/commit/719c0b00c5b21f200e6ad14de3ac54b2b2dfd975
    example:
      before: ""

  - id: calico-flexvol-removed
    op: remove
    variables: [calico_flexvol_*]
    any_value: true
    safety: safe
    note: Calico no longer deploys the FlexVolume driver image.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11634
    example:
      before: |
        cluster_name: prod
        calico_flexvol_image_tag: v3.28.1
      after: |
        cluster_name: prod

  - id: multus-needs-version-4
    op: notice
    variables: [multus_version, multus_image_tag]
    when: kube_network_plugin_multus | bool and multus_image_tag | default(multus_version) is match('v?3[.]')
    holds: "2.27-"
    safety: manual
    note: Kubespray starts Multus with programs that only its version 4 images have.
    action: Delete the pin, or choose a version from 4.0 on.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11434
    example:
      before: |
        kube_network_plugin_multus: true
        multus_version: v3.9.3

  - id: multus-cni-version-removed
    op: remove
    variables: [multus_cni_version]
    stock: {multus_cni_version: ["0.4.0"]}
    safety: safe
    note: "`multus_cni_version` is no longer passed to Multus."
    source: https://github.com/kubernetes-sigs/kubespray/pull/11434
    example:
      before: |
        cluster_name: prod
        multus_cni_version: "0.4.0"
      after: |
        cluster_name: prod

  - id: reset-network-service-removed
    op: remove
    variables: [reset_restart_network_service_name]
    any_value: true
    safety: safe
    note: The reset playbook now finds the network service by itself and ignores `reset_restart_network_service_name`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11678
    example:
      before: |
        cluster_name: prod
        reset_restart_network_service_name: NetworkManager
      after: |
        cluster_name: prod

  - id: vsphere-images-moved
    op: notice
    variables:
      - gcr_image_repo
      - vsphere_csi_controller
      - vsphere_csi_driver_image_tag
      - vsphere_syncer_image_tag
      - external_vsphere_cloud_controller_image_tag
    when: >-
      (vsphere_csi_enabled | bool and (gcr_image_repo != 'gcr.io' or [vsphere_csi_controller,
      vsphere_csi_driver_image_tag, vsphere_syncer_image_tag] | select('version', '3.1.2', '<') | list)) or
      (external_cloud_provider == 'vsphere' and (gcr_image_repo != 'gcr.io' or
      external_vsphere_cloud_controller_image_tag is version('1.28', '<')))
    safety: manual
    level: warning
    note: >-
      The vSphere images have moved from `gcr_image_repo` to `csi-vsphere` and `cloud-pv-vsphere` under
      `kube_image_repo`. The new place has no `latest`, no CSI driver before 3.1.2 and no cloud controller before 1.28.
    action: Delete any older tag, and put the images in any mirror of yours.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11564
    example:
      before: |
        vsphere_csi_enabled: true
        vsphere_csi_controller: v3.1.0

  - id: gcr-image-repo-removed
    op: remove
    variables: [gcr_image_repo]
    any_value: true
    safety: safe
    note: No image comes from `gcr_image_repo` any more. Those of vSphere now come from `kube_image_repo`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11564
    example:
      before: |
        cluster_name: prod
        gcr_image_repo: gcr.io
      after: |
        cluster_name: prod

  - id: separate-etcd-stops-upgrade-again
    op: notice
    variables: [etcd_deployment_type]
    group: kube_control_plane
    when: "'etcd' not in group_names and etcd_deployment_type != 'kubeadm' and hosts_in.kube_control_plane > 1"
    holds: "2.27.0"
    safety: manual
    level: warning
    note: >-
      With etcd on other hosts, `kubeadm upgrade` looks on every control plane host for the etcd client certificate of
      one of them, and stops where that is missing.
    action: Upgrade with 2.27.1.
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

  - id: pod-node-selector-applied
    op: notice
    variables: [kube_apiserver_admission_plugins_podnodeselector_default_node_selector]
    when: >-
      kube_apiserver_admission_control_config_file | bool and
      kube_apiserver_admission_plugins_podnodeselector_default_node_selector and 'PodNodeSelector' in
      kube_apiserver_enable_admission_plugins
    safety: manual
    level: warning
    note: >-
      The default node selector of the PodNodeSelector plugin never reached the API server. It now does, so new pods in
      namespaces without a selector of their own run only on matching nodes.
    action: >-
      Check that enough nodes have these labels, and that DaemonSets can still reach the others. Or empty the variable.
    source: https://github.com/kubernetes-sigs/kubespray/commit/d3402736d426da3c4ac68e178cc73af89032c9da
    example:
      before: |
        kube_apiserver_admission_control_config_file: true
        kube_apiserver_enable_admission_plugins: [PodNodeSelector]
        kube_apiserver_admission_plugins_podnodeselector_default_node_selector: tier=general

  - id: image-policy-template-missing
    op: notice
    variables: [kube_apiserver_enable_admission_plugins]
    when: >-
      kube_apiserver_admission_control_config_file | bool and 'ImagePolicyWebhook' in
      kube_apiserver_enable_admission_plugins
    holds: "2.27-"
    safety: manual
    note: Kubespray looks for a template for the ImagePolicyWebhook plugin, which it does not have, and stops.
    action: >-
      Turn `kube_apiserver_admission_control_config_file` off. Name your own file as `admission-control-config-file` in
      `kube_kubeadm_apiserver_extra_args`, and mount it with `apiserver_extra_volumes`.
    source: https://github.com/kubernetes-sigs/kubespray/commit/5b057c7328ee61b607d3985f93b00af337c344cd
    example:
      before: |
        kube_apiserver_admission_control_config_file: true
        kube_apiserver_enable_admission_plugins: [ImagePolicyWebhook]

  - id: pod-security-file-empty-again
    op: notice
    variables: [kube_apiserver_enable_admission_plugins, kube_pod_security_use_default]
    when: >-
      kube_apiserver_admission_control_config_file | bool and not kube_pod_security_use_default | bool and 'PodSecurity'
      in kube_apiserver_enable_admission_plugins
    holds: "2.27-2.28.0"
    safety: manual
    note: >-
      Without `kube_pod_security_use_default`, the file that Kubespray writes for the PodSecurity plugin has no kind,
      and the API server does not start.
    action: >-
      Take `PodSecurity` out of `kube_apiserver_enable_admission_plugins`; it is on by default. Or set
      `kube_pod_security_use_default: true`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/12477
    example:
      before: |
        kube_apiserver_admission_control_config_file: true
        kube_apiserver_enable_admission_plugins: [PodSecurity]

  - id: coredns-budget-stops-run
    op: notice
    variables: [coredns_pod_disruption_budget]
    when: coredns_pod_disruption_budget | bool and dns_mode in ['coredns', 'coredns_dual']
    holds: "2.27.0"
    safety: manual
    note: With `coredns_pod_disruption_budget`, the run stops at CoreDNS, because a file name is taken for a variable.
    action: Use 2.27.1.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11957
    example:
      before: |
        coredns_pod_disruption_budget: true

  - id: coredns-budget-needs-switch
    op: notice
    variables: [coredns_pod_disruption_budget_max_unavailable, coredns_pod_disruption_budget]
    when: coredns_pod_disruption_budget_max_unavailable is defined and coredns_pod_disruption_budget is not defined
    safety: manual
    level: warning
    note: >-
      The disruption budget of CoreDNS used to be applied whatever `coredns_pod_disruption_budget` said. It now needs
      that switch, and an existing budget is no longer updated.
    action: "Set `coredns_pod_disruption_budget: true`, with 2.27.1 or later."
    remedy: {coredns_pod_disruption_budget: true}
    source: https://github.com/kubernetes-sigs/kubespray/commit/e0c9152bd4cc39a552cde7badef9b9cc87417ff7
    example:
      before: |
        coredns_pod_disruption_budget_max_unavailable: 50%

  - id: second-dns-cache-stops-run
    op: notice
    variables: [enable_nodelocaldns_secondary]
    when: enable_nodelocaldns_secondary | bool and enable_nodelocaldns | bool
    holds: "2.27.0"
    safety: manual
    note: >-
      With `enable_nodelocaldns_secondary`, the run stops at the node-local DNS cache, because a file name is taken for
      a variable.
    action: Use 2.27.1.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11957
    example:
      before: |
        enable_nodelocaldns_secondary: true

  - id: default-search-domains-required
    op: pin
    values: {default_searchdomains: []}
    comment: From Kubespray 2.27, remove_default_searchdomains leaves this undefined.
    group: all
    when: >-
      remove_default_searchdomains | bool and searchdomains | length > 0 and dns_mode != 'none' and resolvconf_mode ==
      'host_resolvconf'
    safety: review
    level: info
    note: >-
      Kubespray now needs `default_searchdomains` to write resolv.conf and dhclient's settings, but leaves it undefined
      with `remove_default_searchdomains`.
    action: Keep it for as long as you set `remove_default_searchdomains`.
    source: https://github.com/kubernetes-sigs/kubespray/commit/1127a6217672c036dfdd842928345868982fefaa
    example:
      before: |
        remove_default_searchdomains: true
        searchdomains: [example.org]
      after: |
        remove_default_searchdomains: true
        searchdomains: [example.org]

        # From Kubespray 2.27, remove_default_searchdomains leaves this undefined.
        default_searchdomains: []

  - id: default-search-domains-undefined
    op: notice
    variables: [remove_default_searchdomains, default_searchdomains]
    group: all
    when: >-
      remove_default_searchdomains | bool and searchdomains | length > 0 and dns_mode != 'none' and resolvconf_mode ==
      'host_resolvconf' and default_searchdomains is not defined
    holds: "2.27-"
    safety: manual
    level: warning
    note: >-
      `remove_default_searchdomains` leaves `default_searchdomains` undefined. The run stops on hosts that have
      dhclient, or neither systemd-resolved nor NetworkManager.
    action: "Set `default_searchdomains: []`."
    remedy: {default_searchdomains: []}
    source: https://github.com/kubernetes-sigs/kubespray/commit/1127a6217672c036dfdd842928345868982fefaa
    example:
      before: |
        remove_default_searchdomains: true
        searchdomains: [example.org]

  - id: namespace-variable-taken
    op: notice
    variables: [namespace]
    group: kube_control_plane
    when: namespace | default('kube-system') != 'kube-system' and dns_mode != 'none'
    holds: "2.27-2.28"
    safety: manual
    note: >-
      2.27 and 2.28 apply their DNS manifests in the namespace that a variable called `namespace` names. kubectl refuses
      any but `kube-system`.
    action: Give your variable another name.
    source: https://github.com/kubernetes-sigs/kubespray/commit/990d2a1358c46a06ce31aa69690ba21bb6163f56
    example:
      before: |
        namespace: shop

  - id: cilium-bgp-switch-kept
    op: pin
    values: {cilium_enable_bgp_control_plane: true}
    comment: From Kubespray 2.27, this overrides the entry in cilium_config_extra_vars.
    when: uses_cilium and (cilium_config_extra_vars or {}).get('enable-bgp-control-plane', false) | bool
    safety: safe
    note: >-
      Kubespray now writes `enable-bgp-control-plane` after `cilium_config_extra_vars`, where its default would turn BGP
      off.
    source: https://github.com/kubernetes-sigs/kubespray/commit/b8541962f3f0c32695c5c877379c810b217a1f01
    example:
      before: |
        kube_network_plugin: cilium
        cilium_config_extra_vars:
          enable-bgp-control-plane: "true"
      after: |
        kube_network_plugin: cilium
        cilium_config_extra_vars:
          enable-bgp-control-plane: "true"

        # From Kubespray 2.27, this overrides the entry in cilium_config_extra_vars.
        cilium_enable_bgp_control_plane: true

  - id: youki-archive-layout
    op: notice
    variables: [youki_version]
    when: youki_enabled | bool and youki_version is version('0.1.0', '<=')
    holds: "2.27"
    safety: manual
    note: >-
      Kubespray downloads and unpacks youki by the file names of its newer releases, which this version does not have.
    action: Delete `youki_version`.
    unset: youki_version
    source: https://github.com/kubernetes-sigs/kubespray/pull/11584
    example:
      before: |
        container_manager: crio
        youki_enabled: true
        youki_version: 0.1.0

  - id: cert-manager-gateway-flag
    op: notice
    variables: [cert_manager_controller_extra_args]
    when: >-
      cert_manager_enabled | bool and 'ExperimentalGatewayAPISupport=true' in cert_manager_controller_extra_args |
      string and '--enable-gateway-api' not in cert_manager_controller_extra_args | string and cert_manager_version is
      version('1.15', '>=')
    holds: "2.27-"
    safety: manual
    level: warning
    note: >-
      From cert-manager 1.15, the feature gate alone no longer turns on Gateway API support, so certificates are not
      issued for Gateways.
    action: Add `--enable-gateway-api` to `cert_manager_controller_extra_args`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11668
    example:
      before: |
        cert_manager_enabled: true
        cert_manager_controller_extra_args: [--feature-gates=ExperimentalGatewayAPISupport=true]

  - id: ingress-nginx-snippets-refused
    op: notice
    variables: [ingress_nginx_configmap]
    when: >-
      ingress_nginx_enabled | bool and ingress_nginx_version is version('1.12', '>=') and (ingress_nginx_configmap or
      {}).get('allow-snippet-annotations', false) | bool and 'annotations-risk-level' not in ingress_nginx_configmap
    holds: "2.27-2.30"
    safety: manual
    level: warning
    note: >-
      From ingress-nginx 1.12, `allow-snippet-annotations` is not enough: an Ingress with a snippet is no longer served.
    action: >-
      Add `annotations-risk-level: Critical` to `ingress_nginx_configmap`, if you trust all who can write an Ingress.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11846
    example:
      before: |
        ingress_nginx_enabled: true
        ingress_nginx_configmap: {allow-snippet-annotations: "true"}

  # https://github.com/kubernetes/ingress-nginx/pull/12095
  - id: ingress-nginx-metrics-off
    op: notice
    variables: [ingress_nginx_extra_args]
    when: >-
      ingress_nginx_enabled | bool and ingress_nginx_version is version('1.12', '>=') and '--enable-metrics' not in
      ingress_nginx_extra_args | string
    safety: manual
    level: info
    note: From 1.12, ingress-nginx collects metrics only on request.
    action: If you scrape them, add `--enable-metrics=true` to `ingress_nginx_extra_args`.
    source: https://github.com/kubernetes-sigs/kubespray/pull/11846
    example:
      before: |
        ingress_nginx_enabled: true

  - id: oci-controller-template-missing
    op: notice
    variables: [external_cloud_provider]
    when: cloud_provider == 'external' and external_cloud_provider == 'oci'
    holds: "2.27-2.30"
    safety: manual
    note: The role for Oracle's cloud controller looks for a template under a wrong name, and stops.
    action: "Deploy the controller yourself and set `external_cloud_provider: manual`, which needs 2.27.1 or later."
    source: https://github.com/kubernetes-sigs/kubespray/pull/13151
    example:
      before: |
        cloud_provider: external
        external_cloud_provider: oci
