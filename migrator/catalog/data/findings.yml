# The findings that belong to no release. Like those of rules, their ids never change.
assumed-groups: The real hosts could not be seen, so Kubespray's standard groups were assumed.
bad-value: A duration or count would stop the kubelet or controller manager, or leave a controller idle.
boolean-as-text: A variable holds the text `true` or `false` where Kubespray needs a boolean.
cannot-edit: An edit could not be made safely. The finding says why, and what to write by hand.
controller-flag-repeated: A controller flag is given twice, or is one that Kubespray sets itself.
duplicate-key: A key is set twice in one file, to different values.
file-not-read: Ansible never reads a file in group_vars or host_vars.
flag-unavailable: The cluster's Kubernetes version lacks a controller flag, or ignores it.
kube-version-unknown: "`kube_version` cannot be read, so a flag that not every version has was not added."
locked-file: An encrypted file could hide, or be hidden by, a value that we add.
mapping-replaced: One definition of a mapping replaces another, and some hosts lose entries.
move-release-pin: A submodule, checkout or requirements.yml pins the old release, and must move with the cluster.
near-miss: A variable's name is one slip away from one that Kubespray reads.
not-in-cluster-group: Nodes are not in `k8s_cluster` during a play, so most plays skip them.
old-name-left: A value, playbook, role or template still has the name of a variable or group that is gone.
outdated-format: A value or group name is in a form that an earlier release changed.
own-value-kept: A mapping already has an entry of your own for a setting, which wins over our default.
provisional-release: The target release's rules come from Kubespray's development branch.
release-differs: The release given as an option is not the one that a pin names.
release-unknown: Nothing names the Kubespray release, so one was assumed.
report-before-update: The status report frequency is shorter than the update frequency.
rival-hosts-files: A folder has several hosts files that each describe a cluster.
run-time-groups: A release puts hosts into other groups while it runs, so values start or stop applying.
shared-files: Several inventories share files, and were planned together.
shared-with-other-inventory: An edited file is also read by an inventory that was not asked for.
side-effect: A variable depends on one that is edited, and its own value changes with it, or may.
slow-status-updates: The status update frequency is above 10 s, so faults on a living node are noticed later.
tuning-conflict: An entry of your own keeps a requested value from taking effect.
tuning-not-wired: A tuning variable has no effect on some hosts, or does not reach them.
undefined-reference: An expression uses a variable that Kubespray no longer defines, and the inventory does not either.
unknown-controller-flag: No version of the controller manager that we know has this flag.
unknown-kubelet-key: A key of the kubelet's mapping is no field of its configuration file.
unused-hosts-file: A file that looks like a hosts file was not read.
used-by-own-code: A playbook, role or template of yours reads a variable whose format is changed.
value-unknown: A value that matters is encrypted or looked up, so it could not be checked.
variable-not-read: The release does not read a variable that another release does.
variable-outranked: A role variable hides what the inventory sets.
version-pin: A pinned version is one that the release cannot download or does not support.
workers-without-rate-limit: Controller workers are raised while the API rate limit is not, which barely helps.
