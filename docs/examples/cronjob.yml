# Set SOURCE, FORGE_URL and the organization, then:
#   kubectl create secret generic kubespray-migrator --from-file=token=FILE
#   kubectl apply -f cronjob.yml
# The token's scopes on Gitea: write:repository, write:issue and read:organization.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: kubespray-migrator
spec:
  schedule: "17 5 * * 1-5"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      completionMode: Indexed
      completions: 2  # the number of shards, as in SHARDS below
      parallelism: 2
      backoffLimitPerIndex: 0  # a shard with a failed repository does not stop the other
      activeDeadlineSeconds: 3600
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 65534
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: bot
              image: python:3.13  # the slim images lack git
              command:
                - sh
                - -ec
                - |
                  env -u MIGRATOR_TOKEN pip install --quiet --user "$SOURCE"
                  export PATH="$HOME/.local/bin:$PATH"
                  kubespray-migrator bot --forge gitea --url "$FORGE_URL" --org platform --topic kubespray \
                    --to latest --bump --tune --max-new 5 --shard "$((JOB_COMPLETION_INDEX + 1))/$SHARDS"
              env:
                - name: SOURCE
                  value: git+https://git.example.org/tools/kubespray-migrator.git@TAG_OR_COMMIT
                - name: FORGE_URL
                  value: https://git.example.org
                - name: SHARDS
                  value: "2"
                - name: HOME
                  value: /tmp
                - name: MIGRATOR_TOKEN
                  valueFrom:
                    secretKeyRef:
                      name: kubespray-migrator
                      key: token
              resources:
                requests: {cpu: 250m, memory: 256Mi}
                limits: {memory: 1Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - name: tmp
                  mountPath: /tmp
          volumes:
            - name: tmp
              emptyDir: {}
