# The entries that hold Kubespray's own Ansible code, in any tag from v2.15.0 to v2.31.0 or on master.
# https://github.com/kubernetes-sigs/kubespray/tree/v2.31.0
top: [ansible_version.yml, cluster.yml, contrib, docs, extra_playbooks, facts.yml, legacy_groups.yml, library, meta,
  mitogen.yml, plugins, recover-control-plane.yml, remove-node.yml, remove_node.yml, reset.yml, scale.yml, scripts,
  test-infra, tests, upgrade-cluster.yml, upgrade_cluster.yml]
playbooks: [ansible_version.yml, boilerplate.yml, cluster.yml, facts.yml, install_etcd.yml, internal_facts.yml,
  legacy_groups.yml, recover_control_plane.yml, remove_node.yml, reset.yml, scale.yml, upgrade_cluster.yml]
roles: [adduser, bastion-ssh-config, bootstrap-os, bootstrap_os, container-engine, download, dynamic_groups, etcd,
  etcd_defaults, etcdctl, etcdctl_etcdutl, helm-apps, kubernetes, kubernetes-apps, kubespray-defaults,
  kubespray_defaults, network_facts, network_plugin, recover_control_plane, remove-node, remove_node, reset,
  system_packages, upgrade, validate_inventory, win_nodes]
