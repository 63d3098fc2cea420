# Add to .gitlab-ci.yml, set SOURCE and the group, and create a pipeline schedule.
# MIGRATOR_TOKEN: a masked, protected variable holding a group access token with the Developer role and the
# scopes api and write_repository.
kubespray-migrator:
  image: python:3.13
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  parallel: 2
  timeout: 1h
  variables:
    GIT_STRATEGY: none
    SOURCE: git+https://git.example.org/tools/kubespray-migrator.git@TAG_OR_COMMIT
  script:
    - pip install --quiet "$SOURCE"
    - >-
      kubespray-migrator bot --forge gitlab --org platform --topic kubespray
      --to latest --bump --tune --max-new 5 --shard "${CI_NODE_INDEX:-1}/${CI_NODE_TOTAL:-1}" --format json > report.json
  artifacts:
    when: always
    paths: [report.json]
