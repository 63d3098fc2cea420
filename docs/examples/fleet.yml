# kubespray-migrator bot --config fleet.yml
version: 1
forge: github
org: platform
topic: kubespray
exclude: ["platform/sandbox-*"]
max_new: 5

to: "2.31"
bump: true
set:
  kubelet_max_pods: 200
tune: true
tuning:
  profile: auto
labels: [kubespray]
reviewers: [platform/sre]  # for a team, the token needs Members: read
signoff: true

repos:
  # Also in the fleet, though in another organization.
  - edge/clusters
  # With exceptions to the settings above.
  - name: platform/batch
    base: production
    to: "2.29"
    draft: true
    tuning:
      cronjobs: 3000
