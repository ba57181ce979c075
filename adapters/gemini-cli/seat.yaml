seat: gemini
family: gemini
aliases: [Gemini CLI, Google]
program: gemini
tried: 0.72.0
install: npm install -g @google/gemini-cli
login: gemini
caveat: Gemini CLI has refused personal Google accounts since June 2026, and agy is its successor.
login_env: [GEMINI_API_KEY, GOOGLE_API_KEY, GOOGLE_GEMINI_BASE_URL, GOOGLE_GENAI_USE_VERTEXAI]
login_helper_env: [GOOGLE_APPLICATION_CREDENTIALS]
# It takes settings of ours only from the folder that it starts in. A copy never has a .gemini of the project's.
lend:
  .gemini/settings.json: |
    {
      "hooksConfig": {"enabled": false},
      "skills": {"enabled": false},
      "general": {"maxAttempts": 2},
      "context": {"includeDirectoryTree": false},
      "advanced": {"ignoreLocalEnv": true},
      "privacy": {"usageStatisticsEnabled": false}
    }
write:
  # Plan mode is no guard: the model may leave it, and is then allowed everything.
  policy.toml: |
    [[rule]]
    toolName = "*"
    decision = "deny"
    priority = 900

    [[rule]]
    toolName = ["read_file", "grep_search", "glob", "list_directory"]
    decision = "allow"
    priority = 950
argv:
  - --output-format=json
  - --approval-mode=default
  - --policy={scratch}/policy.toml
  - --extensions=none
  - --allowed-mcp-server-names=none
model_argv: ["--model={model}"]
env:
  GEMINI_CLI_TRUST_WORKSPACE: "true" # or the settings above are ignored
  GEMINI_CLI_NO_RELAUNCH: "true"
pass_env: [GEMINI_CLI_HOME, GOOGLE_CLOUD_PROJECT, GOOGLE_CLOUD_PROJECT_ID, GOOGLE_CLOUD_LOCATION]
escape_at: true
output:
  answer: "[?stats] | [-1].response"
  finished: "[?stats]"
  markers: true # Nothing else shows a stop at the token limit.
  errors_on_stderr: true
  error: "[?error] | [-1].error | join(' ', [to_string(code || type), message || ''])"
  retrying: '^Attempt \d+ failed.*'
  # Where it called several models, as under automatic routing, it does not say which gave the answer.
  model: "[?stats] | [-1].stats.models | [keys(@)] | [?length(@) == `1`] | [0][0]"
  input_tokens: "[?stats] | [-1].stats.models | sum(*.tokens.prompt)"
  output_tokens: "[?stats] | [-1].stats.models | sum(*.tokens.[candidates, thoughts][])"
