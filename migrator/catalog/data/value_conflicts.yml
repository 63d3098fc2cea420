# Values that a component refuses together. Each value comes from the first of its places that has one, Kubespray's
# defaults included, or else is the component's default. `refused` is a condition on them, as amounts of `unit`.
- values:
    low:
      places:
        - kubelet_custom_flags.--image-gc-low-threshold
        - kubelet_image_gc_low_threshold
        - kubelet_config_extra_args.imageGCLowThresholdPercent
      default: 80
    high:
      places:
        - kubelet_custom_flags.--image-gc-high-threshold
        - kubelet_image_gc_high_threshold
        - kubelet_config_extra_args.imageGCHighThresholdPercent
      default: 85
  unit: number
  refused: low >= high
  message: "The low threshold of image collection, {low}, is not below the high one, {high}. The kubelet would not start."
  action: Set both, with the low one below the high one.
  <<: &kubelet
    hosts: k8s_cluster
    source: https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/kubelet/apis/config/validation/validation.go

- <<: *kubelet
  values:
    maximum: {places: [kubelet_config_extra_args.imageMaximumGCAge]}
    minimum:
      places: [kubelet_custom_flags.--minimum-image-ttl-duration, kubelet_config_extra_args.imageMinimumGCAge]
      default: 2m
  when: kubernetes is version('1.30', '>=')
  unit: duration
  refused: 0 < maximum <= minimum
  message: "{maximum} is not above the minimum age, {minimum}. The kubelet would not start."
  action: Make the maximum age the longer one.

- <<: *kubelet
  values:
    total: &grace {places: [kubelet_shutdown_grace_period]}
    critical: {places: [kubelet_shutdown_grace_period_critical_pods]}
  unit: duration
  refused: critical > total
  message: "{critical} is longer than {total}, of which it is a part. The kubelet would not start."
  action: Set both, with the period for critical pods no longer than the whole.

- <<: *kubelet
  values:
    by_priority: {places: [kubelet_config_extra_args.shutdownGracePeriodByPodPriority]}
    total: *grace
  refused: by_priority and total | string is search('[1-9]')
  message: "{by_priority} cannot be combined with {total}. The kubelet would not start."
  action: Set `kubelet_shutdown_grace_period` and `kubelet_shutdown_grace_period_critical_pods` to 0s.
  remedy: {kubelet_shutdown_grace_period: 0s, kubelet_shutdown_grace_period_critical_pods: 0s}

- <<: *kubelet
  values:
    serial: {places: [kubelet_custom_flags.--serialize-image-pulls, kubelet_config_extra_args.serializeImagePulls]}
    parallel: {places: [kubelet_max_parallel_image_pulls, kubelet_config_extra_args.maxParallelImagePulls]}
  when: kubernetes is version('1.27', '>=')
  refused: serial | bool and parallel | int > 1
  message: "{serial} contradicts {parallel}. The kubelet would not start."
  action: Set `serializeImagePulls` to false.
  remedy: {serial: false}

- <<: *kubelet
  values:
    enforced: &enforced
      places:
        - kubelet_custom_flags.--enforce-node-allocatable
        - kubelet_config_extra_args.enforceNodeAllocatable
        - kubelet_enforce_node_allocatable
    cgroup:
      places: [kubelet_custom_flags.--kube-reserved-cgroup, kubelet_config_extra_args.kubeReservedCgroup]
      default: ""
  releases: "2.21-"
  when: not kube_reserved | bool
  refused: "'kube-reserved' in enforced | string and not cgroup"
  message: "{enforced} enforces `kube-reserved`, which has no cgroup. The kubelet would not start."
  action: "Set `kube_reserved: true`, or stop enforcing it."
  remedy: {kube_reserved: true}

- <<: *kubelet
  values:
    enforced: *enforced
    cgroup:
      places: [kubelet_custom_flags.--system-reserved-cgroup, kubelet_config_extra_args.systemReservedCgroup]
      default: ""
  releases: "2.21-"
  when: not system_reserved | bool
  refused: "'system-reserved' in enforced | string and not cgroup"
  message: "{enforced} enforces `system-reserved`, which has no cgroup. The kubelet would not start."
  action: "Set `system_reserved: true`, or stop enforcing it."
  remedy: {system_reserved: true}

- <<: *kubelet
  values:
    enforced: *enforced
  releases: "2.22-"
  refused: enforced == ''
  message: "The template makes a list with one empty item of {enforced}. The kubelet would not start."
  action: Remove it, or set it to `none`.
  remedy: {kubelet_enforce_node_allocatable: none}

- values:
    policy: {places: [kubelet_cpu_manager_policy, kubelet_config_extra_args.cpuManagerPolicy]}
    reserved:
      places:
        - kubelet_config_extra_args.kubeReserved
        - kubelet_config_extra_args.systemReserved
        - kubelet_config_extra_args.reservedSystemCPUs
        - kubelet_custom_flags.--kube-reserved
        - kubelet_custom_flags.--system-reserved
        - kubelet_custom_flags.--reserved-cpus
      default: ""
  hosts: k8s_cluster
  releases: "2.21-2.25"
  when: not (kube_reserved | bool or system_reserved | bool or kubelet_node_custom_flags)
  refused: policy == 'static' and reserved == ''
  message: "{policy} needs reserved CPU, and this release reserves none by default. The kubelet would not start."
  action: "Set `kube_reserved: true`."
  remedy: {kube_reserved: true}
  source: https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/kubelet/cm/cpumanager/cpu_manager.go

- <<: *kubelet
  values:
    cpus: {places: [kubelet_config_extra_args.reservedSystemCPUs]}
    kube: {places: [kubelet_config_extra_args.kubeReservedCgroup, kube_reserved], default: false}
    system: {places: [kubelet_config_extra_args.systemReservedCgroup, system_reserved], default: false}
  releases: "2.21-"
  refused: cpus and (kube | bool or system | bool or '/' in kube ~ system)
  message: "{cpus} cannot be combined with a cgroup for reservations. The kubelet would not start."
  action: Leave `kube_reserved` and `system_reserved` off, or do without it.

- values:
    soft: {places: [kubelet_config_extra_args.evictionSoft]}
    grace:
      places: [kubelet_custom_flags.--eviction-soft-grace-period, kubelet_config_extra_args.evictionSoftGracePeriod]
      default: {}
  hosts: k8s_cluster
  refused: soft is mapping and soft | reject('in', grace) | list
  message: "A signal in {soft} has no grace period. The kubelet would not start."
  action: Give each of them an entry in `evictionSoftGracePeriod`.
  source: https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/kubelet/eviction/helpers.go

- values:
    request: {places: ["*_requests", "*_request"]}
    limit: {places: ["*_limit"]}
  <<: &resources
    hosts: kube_control_plane
    unit: quantity
    # To Kubespray, a limit of 0 can mean none.
    refused: request > limit > 0
    message: "{request} is above {limit}. The API server would reject the manifest."
    action: Raise the limit, or lower the request.
    source: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/

- <<: *resources
  values:
    request: {places: ["metrics_server_requests_*"]}
    limit: {places: ["metrics_server_limits_*"]}

- values:
    election: &election {places: [etcd_extra_vars.ETCD_ELECTION_TIMEOUT, etcd_extra_vars.election-timeout, etcd_election_timeout]}
    heartbeat: {places: [etcd_extra_vars.ETCD_HEARTBEAT_INTERVAL, etcd_extra_vars.heartbeat-interval, etcd_heartbeat_interval]}
  refused: election < 5 * heartbeat
  message: "{election} is less than five times {heartbeat}. etcd would not start."
  action: Make the election timeout at least five times the heartbeat interval.
  <<: &etcd
    hosts: etcd
    unit: number
    source: https://github.com/etcd-io/etcd/blob/v3.5.21/server/embed/config.go

- <<: *etcd
  values: {election: *election}
  refused: election > 50000
  message: "{election} is above 50000 ms. etcd would not start."
  action: Lower it.

- values:
    lease: {places: [kube_kubeadm_controller_extra_args.leader-elect-lease-duration, kube_controller_manager_leader_elect_lease_duration]}
    renew: {places: [kube_kubeadm_controller_extra_args.leader-elect-renew-deadline, kube_controller_manager_leader_elect_renew_deadline]}
    retry: {places: [kube_kubeadm_controller_extra_args.leader-elect-retry-period], default: 2s}
  when: "'leader-elect' not in kube_kubeadm_controller_extra_args"
  <<: &election-rule
    hosts: kube_control_plane
    unit: duration
    refused: not lease > renew > 1.2 * retry
    message: "Leader election needs {lease} above {renew}, and that above 1.2 times the retry period, {retry}. The component would not start."
    action: Put the three in that order.
    source: https://github.com/kubernetes/client-go/blob/v0.34.3/tools/leaderelection/leaderelection.go

- <<: *election-rule
  values:
    lease: {places: [kube_kubeadm_scheduler_extra_args.leader-elect-lease-duration, kube_scheduler_leader_elect_lease_duration]}
    renew: {places: [kube_kubeadm_scheduler_extra_args.leader-elect-renew-deadline, kube_scheduler_leader_elect_renew_deadline]}
    retry:
      places: [kube_kubeadm_scheduler_extra_args.leader-elect-retry-period, kube_scheduler_leader_elect_extra_opts.retryPeriod]
      default: 2s
  when: "'leader-elect' not in kube_kubeadm_scheduler_extra_args"

- <<: *election-rule
  values:
    lease: {places: [kube_vip_leaseduration]}
    renew: {places: [kube_vip_renewdeadline]}
    retry: {places: [kube_vip_retryperiod]}
  when: kube_vip_leader_election_enabled | default(kube_vip_arp_enabled) | bool
  unit: number

- values:
    ports: {places: [kube_apiserver_node_port_range]}
  hosts: kube_control_plane
  refused: ports is match('[0-9]+-[0-9]+$') and not ports.split('-')[0] | int <= ports.split('-')[1] | int <= 65535
  message: "{ports} ends before it starts, or above 65535. The API server would not start."
  action: Write the lower port first, as in 30000-32767.
  source: https://github.com/kubernetes/apimachinery/blob/v0.34.3/pkg/util/net/port_range.go

- values:
    own: {places: [kube_kubeadm_apiserver_extra_args.authorization-mode]}
    built_in: {places: [authorization_modes]}
  hosts: kube_control_plane
  releases: "2.27-"
  when: kubernetes is version('1.31', '>=') and not kube_apiserver_use_authorization_config_file | default(false)
  refused: own.split(',') | select('in', built_in) | list
  message: "{own} is added to {built_in}, and repeats one of them. The API server would not start."
  action: Remove it here, and set `authorization_modes` instead.
  source: https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/kubeapiserver/options/authorization.go

- values:
    shortest: {places: [kube_proxy_min_sync_period]}
    longest: {places: [kube_proxy_sync_period]}
  hosts: kube_control_plane
  when: kube_proxy_mode in ['iptables', 'ipvs'] and not kube_proxy_remove | default(false) | bool
  unit: duration
  refused: shortest > longest
  message: "{shortest} is longer than {longest}. kube-proxy would not start."
  action: Make the minimum the shorter one.
  source: https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/proxy/apis/config/validation/validation.go

- values:
    options: {places: [kubelet_cpu_manager_policy_options, kubelet_config_extra_args.cpuManagerPolicyOptions]}
    policy:
      places: [kubelet_custom_flags.--cpu-manager-policy, kubelet_cpu_manager_policy, kubelet_config_extra_args.cpuManagerPolicy]
      default: none
  hosts: k8s_cluster
  releases: "2.19-"
  refused: options and policy == 'none'
  message: "{options} is set, but the CPU manager's policy is none, which takes no options. The kubelet would not start."
  action: "Set `kubelet_cpu_manager_policy: static`, or remove the options."
  source: https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/kubelet/cm/cpumanager/policy_none.go

- values:
    enabled: &plugins {places: [kube_apiserver_enable_admission_plugins]}
    disabled: {places: [kube_apiserver_disable_admission_plugins]}
  hosts: kube_control_plane
  refused: enabled is not string and enabled | select('in', disabled) | list
  message: "{enabled} and {disabled} name the same plugin. The API server would not start."
  action: Take it out of one of them.
  source: https://github.com/kubernetes/apiserver/blob/v0.34.3/pkg/server/options/admission.go

- values:
    enabled: *plugins
    has_file: {places: [kube_apiserver_admission_control_config_file]}
    limits: {places: [kube_apiserver_admission_event_rate_limits]}
  hosts: kube_control_plane
  releases: "2.19-"
  when: >-
    'admission-control-config-file' not in kube_kubeadm_apiserver_extra_args ~ kubeadm_patches | default('')
    and not kubeadm_patches | default([]) is mapping
  refused: "'EventRateLimit' in enabled and not (has_file and limits)"
  message: "{enabled} has `EventRateLimit`, but the plugin gets no limits. The API server would not start."
  action: Set `kube_apiserver_admission_event_rate_limits`, and `kube_apiserver_admission_control_config_file` to true.
  source: https://github.com/kubernetes/kubernetes/blob/v1.34.3/plugin/pkg/admission/eventratelimit/apis/eventratelimit/validation/validation.go

- values:
    switch: {places: [kube_webhook_token_auth]}
    url: {places: [kube_webhook_token_auth_url], default: ""}
  action: Set `kube_webhook_token_auth_url`.
  <<: &webhook
    hosts: kube_control_plane
    refused: switch | bool and not url
    message: "{switch} turns on a webhook that has no address. Kubespray could not write its configuration."
    source: https://github.com/kubernetes-sigs/kubespray/tree/v2.31.0/roles/kubernetes/control-plane/templates

- <<: *webhook
  values:
    switch: {places: [kube_webhook_authorization]}
    url: {places: [kube_webhook_authorization_url], default: ""}
  action: Set `kube_webhook_authorization_url`.

- values:
    ignored: {places: [kubeadm_ignore_preflight_errors]}
  hosts: k8s_cluster
  refused: ignored is not string and 'all' in ignored and ignored | reject('eq', 'all') | list
  message: "{ignored} names single checks beside `all`, which kubeadm refuses."
  action: Keep either `all` or the single checks.
  source: &validation https://github.com/kubernetes/kubernetes/blob/v1.34.3/cmd/kubeadm/app/apis/kubeadm/validation/validation.go

- values:
    services: {places: [kube_service_addresses]}
  when: ipv4_stack | default(true) | bool
  refused: services is ipv4_address and not 12 <= services | prefix_length <= 28
  action: Use a prefix length from 12 to 28.
  <<: &service-range
    hosts: kube_control_plane
    releases: "2.16-"
    message: "{services} is too large or too small for Services. kubeadm would reject its configuration file."
    source: *validation

- <<: *service-range
  values:
    services: {places: [kube_service_addresses_ipv6]}
  when: dual_stack
  refused: "':' in services and not 108 <= services | prefix_length <= 124"
  action: Use a prefix length from 108 to 124.

- values:
    pods: {places: [kube_pods_subnet]}
    node: {places: [kube_network_node_prefix]}
  when: >-
    ipv4_stack | default(true) | bool and kube_network_plugin != 'kube-ovn'
    and (not uses_calico or calico_ipam_host_local | default(false))
    and 'allocate-node-cidrs' not in kube_kubeadm_controller_extra_args
  <<: &node-blocks
    hosts: kube_control_plane
    releases: "2.16-"
    refused: node | int - pods | prefix_length > 16
    message: "{node} is more than 16 above the prefix length of {pods}. kubeadm would reject its configuration file."
    action: Narrow the range, or give each node a larger block.
    source: *validation

- <<: *node-blocks
  values:
    pods: {places: [kube_pods_subnet_ipv6]}
    node: {places: [kube_network_node_prefix_ipv6]}
  when: >-
    dual_stack and kube_network_plugin != 'kube-ovn' and (not uses_calico or calico_ipam_host_local | default(false))
    and 'allocate-node-cidrs' not in kube_kubeadm_controller_extra_args

- values:
    mode: {places: [dns_mode]}
    server: {places: [manual_dns_server], default: ""}
  hosts: k8s_cluster
  when: not enable_nodelocaldns and 'clusterDNS' not in kubelet_config_extra_args
  refused: mode == 'manual' and not server
  message: "{mode} names no server, so pods would get no cluster DNS."
  action: Set `manual_dns_server`.
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubernetes/node/templates/kubelet-config.v1beta1.yaml.j2

- values:
    chosen: {places: [containerd_default_runtime]}
    own: {places: [containerd_runc_runtime.name], default: runc}
    others: {places: [containerd_additional_runtimes], default: []}
  hosts: k8s_cluster
  releases: "2.18-"
  when: uses_containerd and not (kata_containers_enabled or gvisor_enabled or containerd_extra_args is defined)
  refused: chosen and chosen != own and chosen not in others | map(attribute='name') | list
  message: "{chosen} is none of the runtimes that Kubespray configures. containerd would not serve the kubelet."
  action: Describe it in `containerd_additional_runtimes`.
  source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/container-engine/containerd/templates/config.toml.j2

- values:
    rbac: {places: [rbac_enabled]}
  when: uses_calico
  refused: not rbac
  message: "{rbac} turns RBAC off. Kubespray would stop at Calico's manifests, on a variable that it never defines."
  action: Remove it, or set it to true.
  remedy: {rbac_enabled: true}
  <<: &calico-rbac
    hosts: kube_control_plane
    source: https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/network_plugin/calico/tasks/install.yml

- <<: *calico-rbac
  values:
    modes: {places: [authorization_modes]}
  when: uses_calico and rbac_enabled is not defined and not kube_apiserver_use_authorization_config_file | default(false)
  refused: "'RBAC' not in modes"
  message: "{modes} lacks `RBAC`. Kubespray would stop at Calico's manifests, on a variable that it never defines."
  action: Add `RBAC` to it.
