# Add to .gitlab-ci.yml, and set SOURCE.
inventories-follow-kubespray:
  image: python:3.13
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # A submodule that stands on no release tag is read from its history.
    GIT_DEPTH: "0"
    GIT_SUBMODULE_STRATEGY: normal
    SOURCE: git+https://git.example.org/tools/kubespray-migrator.git@TAG_OR_COMMIT
  script:
    - pip install --quiet "$SOURCE"
    - kubespray-migrator upgrade --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --check
