name: Tribunal review
description: Have models of different vendors review a pull request. See docs/pull-requests.md.

inputs:
  config:
    description: The text of a Tribunal config, which names the seats. Empty uses the CLIs that are logged in.
    default: ""
  pr:
    description: The number of the pull request.
    default: ${{ github.event.pull_request.number }}
  post:
    description: Whether to post the review, true or false.
    default: "true"
  fail-on:
    description: Fail for a finding of this severity or worse (blocker, major or minor). Empty leaves it to tribunal.yaml.
    default: ""
  checks:
    description: Whether to run tests, off or sandbox.
    default: "off"
  format:
    description: How to print the result (github, summary, json, sarif, gitlab or rdjson).
    default: github
  output:
    description: A file for the result, in place of the log.
    default: ""
  working-directory:
    description: The folder of the clone to review.
    default: .
  token:
    description: The token for gh. Posting needs the permission to write to pull requests.
    default: ${{ github.token }}

# Inputs reach the scripts as variables only, so that none can become shell text.
runs:
  using: composite
  steps:
    - name: Install Tribunal
      shell: bash
      # -I, or Python would import from the folder under review.
      run: |
        python3 -I -m venv "$RUNNER_TEMP/tribunal"
        "$RUNNER_TEMP/tribunal/bin/python" -I -m pip install --quiet \
          --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"

    - name: Review
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_PR: ${{ inputs.pr }}
        INPUT_POST: ${{ inputs.post }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_CHECKS: ${{ inputs.checks }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_OUTPUT: ${{ inputs.output }}
      run: |
        refuse() { echo "::error title=Tribunal::$1"; exit 2; }
        [ -n "$INPUT_PR" ] || refuse "This event has no pull request. Give the input pr."
        if [ "$GITHUB_EVENT_NAME" = pull_request_target ] && [ "$INPUT_CHECKS" != off ]; then
          refuse "pull_request_target has your secrets, and must not run a fork's code. Set checks to off."
        fi
        flags=("--pr=$INPUT_PR" "--checks=$INPUT_CHECKS" "--format=$INPUT_FORMAT")
        case "${INPUT_POST,,}" in
          true) flags+=(--post) ;;
          false) ;;
          *) refuse "The input post must be true or false." ;;
        esac
        [ -z "$INPUT_FAIL_ON" ] || flags+=("--fail-on=$INPUT_FAIL_ON")
        if [ -n "$INPUT_CONFIG" ]; then
          printf '%s\n' "$INPUT_CONFIG" >"$RUNNER_TEMP/tribunal-config.yaml"
          flags+=("--config=$RUNNER_TEMP/tribunal-config.yaml")
        fi
        [ -z "$INPUT_OUTPUT" ] || exec >"$INPUT_OUTPUT"
        export GH_HOST="${GITHUB_SERVER_URL#*://}" GH_REPO="$GITHUB_REPOSITORY"
        "$RUNNER_TEMP/tribunal/bin/tribunal" review "${flags[@]}"
