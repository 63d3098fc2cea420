# Copy to .github/workflows/, and set SOURCE.
name: Inventories follow Kubespray

on: pull_request

permissions:
  contents: read

jobs:
  follow:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    env:
      SOURCE: git+https://git.example.org/tools/kubespray-migrator.git@TAG_OR_COMMIT
    steps:
      - uses: actions/checkout@v4
        with:
          # A submodule that stands on no release tag is read from its history.
          fetch-depth: 0
          submodules: true
      - run: pipx install "$SOURCE"
      # HEAD is the pull request merged into its base, so HEAD^1 is the base.
      - run: kubespray-migrator upgrade --since HEAD^1 --check
