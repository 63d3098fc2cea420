# Copy to .github/workflows/, and set SOURCE.
name: Review inventories

# This event runs the workflow of the base branch, with a token that can comment on a fork's pull request.
# So add no step that runs, builds or installs anything after the pull request is checked out.
on: pull_request_target

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: review-inventories-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    env:
      SOURCE: git+https://git.example.org/tools/kubespray-migrator.git@TAG_OR_COMMIT
      NUMBER: ${{ github.event.pull_request.number }}
      BASE: ${{ github.event.pull_request.base.sha }}
    steps:
      - name: Install, while the workspace is empty
        run: pipx install "$SOURCE"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Compare
        run: |
          git fetch --quiet --no-recurse-submodules origin "refs/pull/$NUMBER/head"
          GIT_LFS_SKIP_SMUDGE=1 git checkout --quiet --detach FETCH_HEAD
          start=$(git merge-base "$BASE" HEAD)
          status=0
          kubespray-migrator diff --against "$start" --check --format markdown > "$RUNNER_TEMP/review.md" || status=$?
          echo "$status" > "$RUNNER_TEMP/status"
      - name: Comment
        env:
          TOKEN: ${{ github.token }}
        # Without -I, Python would import modules from the checkout.
        run: |
          python3 -I - <<'END'
          import itertools, json, os, pathlib, urllib.request

          MARKER = "<!-- kubespray-migrator diff -->\n"
          ISSUES = "{GITHUB_API_URL}/repos/{GITHUB_REPOSITORY}/issues".format_map(os.environ)
          COMMENTS = f"{ISSUES}/{os.environ['NUMBER']}/comments"

          def api(method, url, body=None):
              headers = {"Authorization": "Bearer " + os.environ["TOKEN"], "Content-Type": "application/json"}
              data = body and json.dumps({"body": body}).encode()
              return json.load(urllib.request.urlopen(urllib.request.Request(url, data, headers, method=method)))

          pages = (api("GET", f"{COMMENTS}?per_page=100&page={page}") for page in itertools.count(1))
          comments = [item for page in itertools.takewhile(bool, pages) for item in page]
          own = [item for item in comments if item["user"]["login"] == "github-actions[bot]"]
          earlier = [item for item in own if item["body"].startswith(MARKER)]
          body = MARKER + pathlib.Path(os.environ["RUNNER_TEMP"], "review.md").read_text("utf-8", "replace")
          if earlier:
              api("PATCH", f"{ISSUES}/comments/{earlier[0]['id']}", body)
          else:
              api("POST", COMMENTS, body)
          END
      - name: Fail on a disruptive change or a new warning
        run: exit "$(cat "$RUNNER_TEMP/status")"
