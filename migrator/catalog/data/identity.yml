# The variables that say which host or cluster this is, and not how it is set up. `diff --with` leaves them out.
# Each is a pattern for `variable` or `variable.key`, and covers the entries below it.
# https://github.com/kubernetes-sigs/kubespray/blob/v2.28.0/docs/ansible/vars.md
# https://github.com/kubernetes-sigs/kubespray/blob/v2.28.0/docs/operations/ha-mode.md
# https://github.com/kubernetes-sigs/kubespray/blob/v2.28.0/docs/ingress/kube-vip.md
# https://github.com/kubernetes-sigs/kubespray/blob/v2.28.0/docs/ingress/metallb.md

# The values of these are also recognised as whole words of other values, as the hosts' own names are.
of_hosts: [ansible_host, ansible_ssh_host, ip, ip6, access_ip, access_ip6, etcd_member_name, kube_override_hostname]

# The values of these are also recognised as parts of longer names.
of_cluster: [cluster_name, dns_domain, apiserver_loadbalancer_domain_name, loadbalancer_apiserver.address,
  kube_vip_address, cilium_cluster_name]

others:
  - ansible_*  # how Ansible connects
  - supplementary_addresses_in_ssl_keys
  - etcd_cert_alt_names
  - etcd_cert_alt_ips
  - kube_vip_bgp_routerid
  - ingress_publish_status_address
  - registry_service_loadbalancer_ip
  - metallb_ip_range
  - metallb_config.address_pools.*.ip_range
  - calico_advertise_service_loadbalancer_ips
  - cilium_cluster_id
  - external_vsphere_kubernetes_cluster_id
