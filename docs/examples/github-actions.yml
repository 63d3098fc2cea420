# Copy to .github/workflows/, and set SOURCE, the organization and the secret.
# MIGRATOR_TOKEN: a fine-grained token with Contents and Pull requests, both read and write, on the fleet.
# It also needs Issues: write to create a label, and Workflows: write to move a pin in a workflow.
name: kubespray-migrator

on:
  schedule:
    - cron: "17 5 * * 1-5"
  workflow_dispatch:

permissions: {}

concurrency:
  group: kubespray-migrator

jobs:
  bot:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      # The shards share the token's rate limit, and each paces only itself.
      max-parallel: 2
      matrix:
        shard: [1/2, 2/2]
    env:
      SOURCE: git+https://git.example.org/tools/kubespray-migrator.git@TAG_OR_COMMIT
    steps:
      - run: pipx install "$SOURCE"
      - name: Propose upgrades and tuning
        env:
          MIGRATOR_TOKEN: ${{ secrets.MIGRATOR_TOKEN }}
          SHARD: ${{ matrix.shard }}
        run: >-
          kubespray-migrator bot --forge github --org platform --topic kubespray
          --to latest --bump --tune --max-new 5 --shard "$SHARD" --format markdown >> "$GITHUB_STEP_SUMMARY"
