# Add to .gitlab-ci.yml. docs/pull-requests.md explains the variables.
tribunal:
  image: node:22-bookworm
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    # The widget compares with a report from the target branch. There the change is empty, and no model is called.
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
  before_script:
    - apt-get update -qq && apt-get install -y -qq python3-venv
    - npm install --global @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3
    - python3 -I -m venv /opt/tribunal
    - /opt/tribunal/bin/pip install --quiet "git+${TRIBUNAL_URL:?}@${TRIBUNAL_COMMIT:?}"
    - |
      cat >/opt/tribunal/config.yaml <<'END'
      seats:
        claude: {adapter: claude-code}
        codex: {adapter: codex-cli, env: [CODEX_API_KEY]}
      END
  script:
    - >-
      /opt/tribunal/bin/tribunal review "${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_SHA}..$CI_COMMIT_SHA"
      --intent "$CI_MERGE_REQUEST_TITLE $CI_MERGE_REQUEST_DESCRIPTION" --config /opt/tribunal/config.yaml
      --fail-on major --format gitlab >gl-code-quality-report.json
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
