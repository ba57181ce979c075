seat: codex
family: gpt
aliases: [Codex, ChatGPT, OpenAI]
program: codex
tried: 0.177.3
install: npm install -g @openai/codex
login: codex login
login_check: [login, status]
argv:
  - exec
  - --json
  - --ephemeral
  - --skip-git-repo-check
  - --ignore-user-config
  - --ignore-rules
  - --config=approval_policy="never"
  # The read-only sandbox reads the whole disk. This profile reads the seat's copy and little else.
  - --config=default_permissions="seat"
  - --config=permissions.seat.filesystem={":minimal"="read",{project:json}="read",{install:json}="read","/opt/homebrew"="read"}
  - --config=project_doc_max_bytes=0
  - --config=skills.include_instructions=false
  - --config=agents.enabled=false
  - --config=analytics.enabled=false
  - --config=shell_environment_policy.inherit="core"
  - --disable=hooks
  - --disable=plugins
  - --disable=apps
  - --disable=unbounded_connection_retries
no_search_argv: ['--config=web_search="disabled"']
search_argv: ['--config=web_search="live"']
model_argv: ["--model={model}"]
effort_argv: ["--config=model_reasoning_effort={effort:json}"]
last_argv: ["-"]
own_settings:
  folder: ~/.codex
  folder_env: CODEX_HOME
  file: config.toml
  model: model
  effort: model_reasoning_effort
  # Set to "auto" for everyone, the first of these could move a login out of its file.
  keep: [cli_auth_credentials_store, forced_login_method, forced_chatgpt_workspace_id]
  login: [model_provider, model_providers, openai_base_url]
  login_env: model_providers.*.[env_key, env_http_headers.*][][]
  each_argv: ["--config={key}={value}"]
login_env: [CODEX_API_KEY, CODEX_ACCESS_TOKEN]
pass_env: [CODEX_HOME, CODEX_CA_CERTIFICATE]
cannot_read: It reads through a sandbox of its own, which may be blocked here or may lack its own program
output:
  # Earlier messages are narration.
  answer: "[?item.type=='agent_message'] | [-1].item.text"
  finished: "[?type=='turn.completed']"
  # Events of the type "error" also report retries that go on to succeed.
  error: "[?type=='turn.failed'] | [-1].error.message"
  retrying: '^\{"type":"error","message":"(Reconnecting.*)"'
  input_tokens: "[?type=='turn.completed'] | [-1].usage.input_tokens"
  output_tokens: "[?type=='turn.completed'] | [-1].usage.output_tokens"
