# How a value of the inventory shows in a running cluster. repeated_keys.yml has the fields that Kubespray writes after
# the user's own, and most flags of the API server and scheduler. controller_flags.yml has the controller manager's.

# The fields that come before the user's own, read at the first tag of each release in
#   https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubernetes/node/templates/kubelet-config.v1beta1.yaml.j2
# `resolvConf` and `cgroupDriver` are left out, because the play overrides their variables.
kubelet_fields:
  - keys:
      nodeStatusUpdateFrequency: kubelet_status_update_frequency
      failSwapOn: kubelet_fail_swap_on
      authentication.webhook.enabled: kubelet_authentication_token_webhook
      authorization.mode: kubelet_authorization_mode_webhook
      containerLogMaxFiles: kubelet_logfiles_max_nr
      containerLogMaxSize: kubelet_logfiles_max_size
      maxPods: kubelet_max_pods
      address: kubelet_bind_address
      readOnlyPort: kube_read_only_port
      healthzPort: kubelet_healthz_port
      healthzBindAddress: kubelet_healthz_bind_address
      kubeletCgroups: kubelet_kubelet_cgroups
      clusterDomain: dns_domain
      protectKernelDefaults: kubelet_protect_kernel_defaults
      rotateCertificates: kubelet_rotate_certificates
      serverTLSBootstrap: kubelet_rotate_server_certificates
    values:
      authorization.mode: "'Webhook' if kubelet_authorization_mode_webhook else 'AlwaysAllow'"
  - {keys: {podPidsLimit: kubelet_pod_pids_limit}, releases: "2.20-"}
  - {keys: {staticPodPath: kubelet_static_pod_path}, releases: "2.29-2.30"}
  - {keys: {failCgroupV1: kubelet_fail_cgroup_v1}, releases: "2.31-", when: "kubernetes is version('1.35', '>=')"}
  - {keys: {clusterDNS: nodelocaldns_ip}, values: {clusterDNS: "[nodelocaldns_ip]"}, when: enable_nodelocaldns}
  - keys: {clusterDNS: manual_dns_server}
    values: {clusterDNS: "[manual_dns_server]"}
    when: not enable_nodelocaldns and dns_mode == 'manual'
  - keys: {enforceNodeAllocatable: kubelet_enforce_node_allocatable}
    values: {enforceNodeAllocatable: "kubelet_enforce_node_allocatable | replace(' ', '') | split(',')"}
    releases: "2.22-"
    when: kubelet_enforce_node_allocatable != '""'
  - {keys: {evictionHard: eviction_hard}, releases: "2.27-"}
  - {keys: {evictionHard: eviction_hard}, releases: "2.19-2.26", when: not control_plane}
  - {keys: {evictionHard: eviction_hard_control_plane}, releases: "2.19-2.26", when: control_plane}
  - {keys: {kubeReservedCgroup: kube_reserved_cgroups}, releases: "2.21-", when: kube_reserved | bool}
  - {keys: {systemReservedCgroup: system_reserved_cgroups}, releases: "2.21-", when: system_reserved | bool}
  - releases: "2.27-"
    keys: &kube
      kubeReserved.cpu: kube_cpu_reserved
      kubeReserved.memory: kube_memory_reserved
      kubeReserved.ephemeral-storage: kube_ephemeral_storage_reserved
      kubeReserved.pid: kube_pid_reserved
  - releases: "2.27-"
    keys: &system
      systemReserved.cpu: system_cpu_reserved
      systemReserved.memory: system_memory_reserved
      systemReserved.ephemeral-storage: system_ephemeral_storage_reserved
      systemReserved.pid: system_pid_reserved
  - releases: "2.15-2.20"
    when: control_plane
    keys: &kube-control-plane
      kubeReserved.cpu: kube_master_cpu_reserved
      kubeReserved.memory: kube_master_memory_reserved
      kubeReserved.ephemeral-storage: kube_master_ephemeral_storage_reserved
      kubeReserved.pid: kube_master_pid_reserved
  - releases: "2.15-2.25"
    when: control_plane and system_reserved | default(false) | bool
    keys: &system-control-plane
      systemReserved.cpu: system_master_cpu_reserved
      systemReserved.memory: system_master_memory_reserved
      systemReserved.ephemeral-storage: system_master_ephemeral_storage_reserved
      systemReserved.pid: system_master_pid_reserved
  - {keys: *kube, releases: "2.15-2.20", when: not control_plane}
  - {keys: *kube, releases: "2.21-2.25", when: not control_plane and kube_reserved | bool}
  - {keys: *kube, releases: "2.26", when: not control_plane}
  - {keys: *kube-control-plane, releases: "2.21-2.25", when: control_plane and kube_reserved | bool}
  - {keys: *kube-control-plane, releases: "2.26", when: control_plane}
  - {keys: *system, releases: "2.15-2.26", when: not control_plane and system_reserved | default(false) | bool}
  - {keys: *system-control-plane, releases: "2.26", when: control_plane and system_reserved | bool}

# https://github.com/kubernetes-sigs/kubespray/blob/v2.31.0/roles/kubernetes/control-plane/templates/kubeadm-config.v1beta4.yaml.j2
api_server_flags:
  - come_first: true
    when: kube_oidc_auth and kube_oidc_url is defined and kube_oidc_client_id is defined
    keys:
      oidc-username-claim: kube_oidc_username_claim
      oidc-username-prefix: kube_oidc_username_prefix
      oidc-groups-claim: kube_oidc_groups_claim
      oidc-groups-prefix: kube_oidc_groups_prefix

# Variables whose flag the play builds from more than them, each with the condition for that.
#   https://github.com/kubernetes-sigs/kubespray/tree/v2.20.0/roles/kubernetes/control-plane
changed_by_play:
  kube_service_addresses: "true"
  kube_pods_subnet: "true"
  kubelet_flexvolumes_plugins_dir: "true"
  cloud_provider: "true"
  kube_controller_manager_allocate_node_cidrs: "true"
  # From 2.23.2, in the middle of a release, the flags of these two are left out then.
  kube_network_node_prefix: &calico-has-the-addresses uses_calico and not calico_ipam_host_local | default(false) | bool
  kube_network_node_prefix_ipv6: *calico-has-the-addresses
  kube_apiserver_enable_admission_plugins: podsecuritypolicy_enabled | default(false) | bool

# The kubelet's flags whose field is not the flag's name in camel case.
#   https://github.com/kubernetes/kubernetes/blob/v1.34.3/cmd/kubelet/app/options/options.go
kubelet_flags:
  anonymous-auth: authentication.anonymous.enabled
  authentication-token-webhook: authentication.webhook.enabled
  authentication-token-webhook-cache-ttl: authentication.webhook.cacheTTL
  authorization-mode: authorization.mode
  authorization-webhook-cache-authorized-ttl: authorization.webhook.cacheAuthorizedTTL
  authorization-webhook-cache-unauthorized-ttl: authorization.webhook.cacheUnauthorizedTTL
  client-ca-file: authentication.x509.clientCAFile
  contention-profiling: enableContentionProfiling
  event-qps: eventRecordQPS
  image-gc-high-threshold: imageGCHighThresholdPercent
  image-gc-low-threshold: imageGCLowThresholdPercent
  kube-api-content-type: contentType
  log-flush-frequency: logging.flushFrequency
  logging-format: logging.format
  manifest-url: staticPodURL
  minimum-image-ttl-duration: imageMinimumGCAge
  pod-manifest-path: staticPodPath
  pod-max-pids: podPidsLimit
  registry-qps: registryPullQPS
  reserved-cpus: reservedSystemCPUs
  rotate-server-certificates: serverTLSBootstrap

# Fields that a flag gives as `a,b`, and as `a=1,b=2` or `a<1,b<2`.
list_fields: [allowedUnsafeSysctls, clusterDNS, enforceNodeAllocatable, tlsCipherSuites]
mapping_fields:
  - cpuManagerPolicyOptions
  - evictionHard
  - evictionMinimumReclaim
  - evictionSoft
  - evictionSoftGracePeriod
  - featureGates
  - kubeReserved
  - qosReserved
  - systemReserved
  - topologyManagerPolicyOptions
# Their flags have a syntax of their own, and are not compared.
structured_fields: [registerWithTaints, reservedMemory]

# What `configz` does not show as the file has it. Kubespray's unit always passes --v, and the headers are secret.
not_shown: [apiVersion, kind, logging.verbosity, staticPodURLHeader]
# The kubelet works these out itself when the field before them is set. Measured with 1.34.3.
worked_out_from:
  reservedSystemCPUs: [kubeReserved.cpu, systemReserved.cpu]
# Here "0" names a CPU, and is not the same as nothing.
zero_is_a_name: [reservedSystemCPUs]

# The fields in which zero or an empty text stands for a default, with the defaults that versions have had.
#   https://github.com/kubernetes/kubernetes/blob/v1.34.3/pkg/kubelet/apis/config/v1beta1/defaults.go
zero_stands_for:
  address: [0.0.0.0]
  authentication.webhook.cacheTTL: [2m]
  authorization.mode: [Webhook]
  authorization.webhook.cacheAuthorizedTTL: [5m]
  authorization.webhook.cacheUnauthorizedTTL: [30s]
  cgroupDriver: [cgroupfs]
  configMapAndSecretChangeDetectionStrategy: [Watch]
  containerLogMaxSize: [10Mi]
  contentType: [application/vnd.kubernetes.protobuf]
  cpuManagerPolicy: [none]
  cpuManagerReconcilePeriod: [10s]
  eventBurst: [100, 10]
  evictionPressureTransitionPeriod: [5m]
  fileCheckFrequency: [20s]
  hairpinMode: [promiscuous-bridge]
  healthzBindAddress: [127.0.0.1]
  httpCheckFrequency: [20s]
  imageMinimumGCAge: [2m]
  kubeAPIBurst: [100, 10]
  maxOpenFiles: [1000000]
  maxPods: [110]
  memoryManagerPolicy: [None]
  nodeLeaseDurationSeconds: [40]
  nodeStatusUpdateFrequency: [10s]
  podLogsDir: [/var/log/pods]
  port: [10250]
  registryBurst: [10]
  runtimeRequestTimeout: [2m]
  streamingConnectionIdleTimeout: [4h]
  syncFrequency: [1m]
  topologyManagerPolicy: [none]
  topologyManagerScope: [container]
  volumePluginDir: [/usr/libexec/kubernetes/kubelet-plugins/volume/exec/]
  volumeStatsAggPeriod: [1m]

# The fields that each version added, from the first tag of each: an earlier kubelet ignores them.
#   https://github.com/kubernetes/kubelet/blob/v0.36.0/config/v1beta1/types.go
fields_since:
  "1.19":
    - enableServer
    - enableSystemLogHandler
    - kernelMemcgNotification
    - logging
    - nodeStatusMaxImages
    - providerID
    - runOnce
    - volumePluginDir
  "1.20": [shutdownGracePeriod, shutdownGracePeriodCriticalPods, topologyManagerScope]
  "1.21": [enableDebugFlagsHandler, enableProfilingHandler, memoryManagerPolicy, reservedMemory]
  "1.22": [cpuManagerPolicyOptions, memorySwap, memoryThrottlingFactor, seccompDefault]
  "1.23": [registerNode, registerWithTaints, shutdownGracePeriodByPodPriority]
  "1.25": [localStorageCapacityIsolation, tracing]
  "1.26": [topologyManagerPolicyOptions]
  "1.27": [containerRuntimeEndpoint, enableSystemLogQuery, imageServiceEndpoint, maxParallelImagePulls]
  "1.29": [imageMaximumGCAge]
  "1.30": [containerLogMaxWorkers, containerLogMonitorInterval, podLogsDir]
  "1.31": [failCgroupV1]
  "1.32": [crashLoopBackOff, singleProcessOOMKill]
  "1.33":
    - imagePullCredentialsVerificationPolicy
    - mergeDefaultEvictionSettings
    - preloadedImagesVerificationAllowlist
    - userNamespaces
  "1.36": [memoryReservationPolicy, tlsCurvePreferences]
