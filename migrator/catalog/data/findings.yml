# The findings that belong to no release. Like those of rules, their ids never change.
ahead-of-release: The inventory has names or forms that only a later release than its own takes.
assertion-fails: One of Kubespray's own assertions rejects the inventory.
assumed-groups: The real hosts could not be seen, so Kubespray's standard groups were assumed.
bad-value: A value is malformed, so that a Kubernetes component would not start, or a controller would be idle.
between-releases: Kubespray is pinned to a commit between two releases, which counts as one of them.
boolean-as-text: A variable holds text, a number or null where Kubespray needs a boolean.
cannot-edit: An edit could not be made safely. The finding says why, and what to write by hand.
collection-as-text: A template prints a list or mapping, which ansible-core 2.19 leaves as text.
controller-flag-repeated: A controller flag is given twice, or is one that Kubespray sets itself.
default-changed: A release that was learnt from a checkout changes a default that some hosts get.
definition-edited: "`set` or `unset` edits several definitions of a variable, and this is one of them."
definition-overridden: "`set` leaves a definition as it is, because it is encrypted or speaks for other hosts too, and overrides it."
disruptive-change: "`set` or `unset` changes what a running cluster cannot safely change."
dropped-by-kubernetes: A step reaches the Kubernetes version that drops a gate, flag or other entry, and removes it where that changes nothing.
duplicate-key: A key is set twice in one file, to different values.
extra-vars-not-edited: A file that a script passes with `-e`, and that is not listed, hides our edit or needs one. Or a script passes what `set` edits.
extra-vars-not-listed: A file of Kubespray's variables is passed with `-e` or lies nearby, and is not among the inventory's `extra_vars`.
feature-gate-conflict: A feature gate is locked to the other value, or needs a gate that is off.
file-not-read: Ansible never reads a file in group_vars or host_vars.
flag-unavailable: The cluster's Kubernetes version lacks a flag, or ignores it.
goes-with-kube-version: A checksum, URL or setting stays behind the raised `kube_version`, or changes with it.
group-name-forced: "`force_valid_group_names` gives one of Kubespray's groups a name that the release does not know."
hidden-file: A file that a sparse checkout or a broken link hides could hide, or be hidden by, a value that we add.
higher-value-kept: A value is above what `--cronjobs` asks for, and stays, since sizing only raises.
inventory-is-new: With `--since`, an inventory that was added after the revision was checked and not upgraded.
key-shadowed: Kubespray's template writes a key too that you pass through, so yours loses or the file is refused.
kube-version-not-raised: "`--bump` cannot raise the Kubernetes version, because it is unreadable, unset or stated elsewhere."
kube-version-raised: With `--bump`, a pinned `kube_version` rises with the release.
kube-version-unknown: "`kube_version` cannot be read, so a flag that not every version has was not added."
locked-file: An encrypted file could hide, or be hidden by, a value that we add, or refer to one that we remove.
mapping-replaced: One definition of a mapping replaces another, and some hosts lose entries.
misses-etcd-hosts: A download or etcd setting does not reach the hosts that only run etcd.
move-release-pin: A submodule, checkout or requirements.yml pins the old release, and must move with the cluster. `--bump` moves it.
name-unavailable: The cluster's Kubernetes version lacks a feature gate, admission plugin, API version or other listed name.
near-miss: A variable's name is one slip away from one that Kubespray reads.
new-sample-files: Kubespray's sample has new files, which were not added.
next-kubernetes-minor: The next minor version of Kubernetes refuses a setting that works today.
not-in-cluster-group: Nodes are not in `k8s_cluster` during a play, so most plays skip them.
not-in-configured-sources: "`inventory` in ansible.cfg has a layer for another inventory, which this one was read without."
not-passed-on: A wrapper playbook has Kubespray's variables in a place from which Ansible does not pass them on.
old-default-kept: The bot's edits for a pin that moved first keep an old default, which is wrong if the cluster has already run that release.
old-name-left: A value, playbook, role or template still has the name of a variable or group that is gone.
outdated-format: A value or group name is in a form that an earlier release changed.
own-value-kept: A mapping already has an entry of your own for a setting, which wins over our default; or `tune --remove` leaves something, and says why.
pin-not-moved: With `--bump`, a pin of Kubespray or Ansible could not be moved, or none was found. The finding gives the tag and the command.
pin-unchanged: With `--since`, the pin has not moved to another release.
plain-secret: "`set` writes a value that looks secret to a file that is not encrypted."
provisional-release: The tag of the target release has not been read, so its rules may be incomplete.
rate-limit-jump: The tuning raises the controller manager's API rate limit more than fivefold.
release-differs: The release given as an option is not the one that a pin names.
release-doubtful: Only a branch, or pins that may be out of use, speak of the release.
release-unknown: Nothing names the Kubespray release, so one was assumed.
release-without-rules: The release is newer than this version and was learnt from a checkout, so no written rule covers it.
releases-skipped: The pin moved past a release that the cluster must still run.
report-before-update: The status report frequency is shorter than the update frequency.
rival-hosts-files: A folder has several hosts files that each describe a cluster.
run-time-groups: A release puts hosts into other groups while it runs, so values start or stop applying.
sample-comments: With `--refresh-sample`, comments that were copied from the sample follow the new one.
sample-conflict: A comment or commented-out default was changed both in the inventory and in Kubespray's sample, so it was left.
sample-file-deleted: With `--refresh-sample`, an unchanged copy of a file that the sample dropped goes, since nothing in it is read.
sample-not-refreshed: A copy of the sample was left as it is, for the reason given, or the release has no tag yet.
saved-hosts: The hosts of a dynamic inventory were taken from a saved list, without its copies of the vars files.
scope-empty: An inventory has no host in the group, or not the host, that `set` or `unset` was given.
set-for-each-host: "`set` writes a value to host_vars, because a wider definition outranks every place for the group."
several-clusters-configured: "`inventory` in ansible.cfg lists more than one whole cluster, and each was planned by itself."
shared-files: Several inventories share files, and were planned together.
shared-with-other-inventory: An edited file is also read by an inventory that was not asked for.
side-effect: A variable depends on one that is edited, and its own value changes with it, or may.
slow-status-updates: The status update frequency is above 10 s, so faults on a living node are noticed later.
source-assumed: A path under `inventory` in ansible.cfg has a variable that is not set, and was taken to name this inventory.
source-not-read: A source that ansible.cfg lists is missing, lies outside the repository, or has a path that could not be expanded.
submodule-not-updated: A submodule's files are not those of the commit that the repository records.
tuning-conflict: An entry of your own keeps a requested value from taking effect, or the configuration works against the options.
tuning-not-wired: A tuning variable has no effect on some hosts, or does not reach them.
undefined-reference: An expression uses a variable that Kubespray no longer defines, and the inventory does not either.
unknown-controller-flag: No version of the controller manager that we know has this flag.
unknown-flag: No version that we know of the API server, scheduler, kubelet or etcd has this flag.
unknown-kubelet-key: A key of the kubelet's mapping is no field of its configuration file.
unknown-name: No Kubernetes version that we know has this feature gate, admission plugin, API version or other listed name.
unknown-variable: No release reads a name that starts like Kubespray's own, and nothing else refers to it.
unused-hosts-file: A file that looks like a hosts file was not read.
used-by-own-code: A playbook, role or template of yours reads a variable whose format is changed.
value-set: "`set` gives a variable or an entry a value."
value-unknown: A value that matters is encrypted or looked up, so it could not be checked.
value-unset: "`unset` takes a variable or an entry away."
values-conflict: A component refuses two values together, such as thresholds in the wrong order.
variable-not-read: The release or tag does not read a variable that another does, or only checks it in an assertion.
variable-outranked: Kubespray sets a variable itself, in a role, play or task, which hides what the inventory sets.
version-pin: A version is one that the release does not support, or that one of its tables lacks.
workers-without-rate-limit: Controller workers are raised while the API rate limit is not, which barely helps.
wrapper-not-followed: A wrapper playbook sets variables in a way that cannot be followed, and they could hide an edit or need one.
wrong-address: A value is no IP address or range, or is one of the other family.
wrong-type: A value has the wrong type or form, such as a text for a list, or a quantity that Kubernetes cannot parse.
