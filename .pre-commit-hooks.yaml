- id: kubespray-migrator-check
  name: Check Kubespray inventories
  description: Lint every inventory in the repository against the Kubespray release that it runs.
  entry: kubespray-migrator check
  language: python
  # One file's effect depends on all the others, so whole inventories are checked.
  pass_filenames: false
  # A file of any name may decide a value, and pre-commit's lists leave out submodules and deleted files.
  always_run: true
