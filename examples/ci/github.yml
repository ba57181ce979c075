# Save as .github/workflows/tribunal.yml. docs/pull-requests.md explains the variables and the secrets.
name: Tribunal

on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review]

permissions:
  contents: read
  pull-requests: write

# Two runs at once could both post the same comment.
concurrency:
  group: tribunal-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      # It fails, since GitHub counts a skipped job as passed.
      - name: Stop if the seats have no login
        if: github.event.pull_request.head.repo.full_name != github.repository || github.actor == 'dependabot[bot]'
        run: |
          echo "::error title=Tribunal::Not reviewed: a run for a fork or for Dependabot gets no secrets."
          exit 1

      - uses: actions/checkout@v5
        with:
          path: project
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      - name: Require the variables that name Tribunal
        if: vars.TRIBUNAL_REPOSITORY == '' || vars.TRIBUNAL_COMMIT == ''
        run: |
          echo "::error title=Tribunal::Set the variables TRIBUNAL_REPOSITORY and TRIBUNAL_COMMIT."
          exit 1

      - uses: actions/checkout@v5
        with:
          path: tribunal
          repository: ${{ vars.TRIBUNAL_REPOSITORY }}
          ref: ${{ vars.TRIBUNAL_COMMIT }}
          persist-credentials: false

      - name: Install the seats and the sandbox
        run: |
          npm install --global @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      - uses: ./tribunal
        env:
          CLAUDE_CODE_OAUTH_TOKEN: ${{ secrets.CLAUDE_CODE_OAUTH_TOKEN }}
          CODEX_API_KEY: ${{ secrets.CODEX_API_KEY }}
        with:
          working-directory: project
          fail-on: major
          checks: sandbox
          config: |
            seats:
              claude: {adapter: claude-code}
              codex: {adapter: codex-cli, env: [CODEX_API_KEY]}
