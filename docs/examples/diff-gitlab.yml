# Add to .gitlab-ci.yml, and set SOURCE.
#
# A merge request can rewrite its own pipeline, so that pipeline gets no token and only passes or fails. The comments
# come from the default branch: add a schedule for it, or a webhook on merge request events that triggers it.
# REVIEW_TOKEN is a protected, masked variable that holds a project access token with the role Reporter and scope api.
.review-inventories:
  image: python:3.13
  variables:
    GIT_DEPTH: "0"
    GIT_LFS_SKIP_SMUDGE: "1"
    SOURCE: git+https://git.example.org/tools/kubespray-migrator.git@TAG_OR_COMMIT
  before_script:
    - (cd / && pip install --quiet "$SOURCE")

check-inventories:
  extends: .review-inventories
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - kubespray-migrator diff --against "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --check

comment-on-inventories:
  extends: .review-inventories
  resource_group: comment-on-inventories
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE =~ /^(schedule|trigger)$/
  script:
    # Without -I, Python would import modules from the checkout. Add nothing after this that runs the checkout's code.
    - |
      python3 -I - <<'END'
      import itertools, json, os, subprocess, urllib.request

      MARKER = "<!-- kubespray-migrator diff -->\n"
      API, TOKEN = os.environ["CI_API_V4_URL"], os.environ.pop("REVIEW_TOKEN")
      REQUESTS = f"/projects/{os.environ['CI_PROJECT_ID']}/merge_requests"

      def api(method, path, body=None):
          headers = {"PRIVATE-TOKEN": TOKEN, "Content-Type": "application/json"}
          data = body and json.dumps({"body": body}).encode()
          return json.load(urllib.request.urlopen(urllib.request.Request(API + path, data, headers, method=method)))

      def listed(path):
          pages = (api("GET", f"{path}per_page=100&page={page}") for page in itertools.count(1))
          return [item for page in itertools.takewhile(bool, pages) for item in page]

      def git(*words):
          return subprocess.check_output(["git", *words], text=True).strip()

      def review(request):
          refs = f"+refs/heads/{request['target_branch']}:refs/base", f"+refs/merge-requests/{request['iid']}/head:refs/tip"
          git("fetch", "--quiet", "--no-recurse-submodules", "origin", *refs)
          git("checkout", "--quiet", "--force", "--detach", "refs/tip")
          start = git("merge-base", "refs/base", "HEAD")
          command = ["kubespray-migrator", "diff", "--against", start, "--format", "markdown"]
          return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", errors="replace", timeout=300).stdout

      me = api("GET", "/user")["id"]
      for request in listed(f"{REQUESTS}?state=opened&"):
          try:
              body = MARKER + review(request).strip()
          except subprocess.SubprocessError as error:  # one merge request must not stop the others
              print(f"!{request['iid']}: {error}")
              continue
          notes = f"{REQUESTS}/{request['iid']}/notes"
          own = [item for item in listed(f"{notes}?") if item["author"]["id"] == me]
          earlier = [item for item in own if item["body"].startswith(MARKER)]
          if not earlier:
              api("POST", notes, body)
          elif earlier[0]["body"] != body:
              api("PUT", f"{notes}/{earlier[0]['id']}", body)
      END
