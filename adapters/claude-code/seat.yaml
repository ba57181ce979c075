seat: claude
family: claude
aliases: [Claude Code, Anthropic]
models: [opus, sonnet]
program: claude
tried: 2.1.358
install: npm install -g @anthropic-ai/claude-code
login: claude auth login
login_check: [auth, status]
argv:
  - -p
  # Only the stream has the served model, and every piece of an answer that was continued.
  - --output-format=stream-json
  - --verbose
  - --no-session-persistence
  # --safe-mode alone still obeys a project's settings.json.
  - --safe-mode
  - --restricted
  - --strict-mcp-config
  - --disable-slash-commands
  - --permission-mode=dontAsk
no_search_argv: ["--tools=Read,Grep,Glob"]
# dontAsk denies a tool that is offered but not allowed.
search_argv: ["--tools=Read,Grep,Glob,WebSearch", --allowedTools=WebSearch]
model_argv: ["--model={model}"]
effort_argv: ["--effort={effort}"]
own_settings:
  folder: ~/.claude
  folder_env: CLAUDE_CONFIG_DIR
  file: settings.json
  model: env.ANTHROPIC_MODEL || shell.ANTHROPIC_MODEL || model
  effort: env.CLAUDE_CODE_EFFORT_LEVEL || shell.CLAUDE_CODE_EFFORT_LEVEL || effortLevel
  login: [apiKeyHelper, awsAuthRefresh, awsCredentialExport]
  login_env: env
  each_argv: ["--settings={all}"]
login_env:
  - ANTHROPIC_API_KEY
  - ANTHROPIC_AUTH_TOKEN
  - ANTHROPIC_BASE_URL
  - ANTHROPIC_CUSTOM_HEADERS
  - CLAUDE_CODE_USE_BEDROCK
  - CLAUDE_CODE_USE_VERTEX
  - CLAUDE_CODE_USE_FOUNDRY
  - ANTHROPIC_BEDROCK_BASE_URL
  - ANTHROPIC_VERTEX_BASE_URL
  - ANTHROPIC_VERTEX_PROJECT_ID
  - ANTHROPIC_FOUNDRY_API_KEY
  - ANTHROPIC_FOUNDRY_RESOURCE
login_helper_env:
  - ANTHROPIC_DEFAULT_OPUS_MODEL
  - ANTHROPIC_DEFAULT_SONNET_MODEL
  - ANTHROPIC_DEFAULT_HAIKU_MODEL
  - AWS_ACCESS_KEY_ID
  - AWS_BEARER_TOKEN_BEDROCK
  - AWS_PROFILE
  - AWS_REGION
  - AWS_SECRET_ACCESS_KEY
  - AWS_SESSION_TOKEN
  - CLOUD_ML_REGION
  - GOOGLE_APPLICATION_CREDENTIALS
env:
  CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" # or `@path` in a brief is inlined
  CLAUDE_CODE_MAX_RETRIES: "2" # or a 401 takes three minutes
pass_env: [CLAUDE_CONFIG_DIR, CLAUDE_CODE_OAUTH_TOKEN]
output:
  # After a continuation, which a synthetic user message marks, `result` holds only the last piece.
  answer: >-
    ([?isSynthetic] && join('', [?type=='assistant'].message.content[] | [?type=='text'].text))
    || ([?type=='result'] | [-1].result)
  finished: "[?type=='result' && num_turns > `0`]"
  error: "[?type=='result' && is_error] | [-1] | result || subtype"
  refused: "[?type=='result' && stop_reason=='refusal']"
  model: "[?type=='assistant' && message.model!='<synthetic>'] | [-1].message.model"
  input_tokens: "[?type=='result'] | [-1].usage | sum([input_tokens, cache_read_input_tokens, cache_creation_input_tokens])"
  output_tokens: "[?type=='result'] | [-1].usage.output_tokens"
  cost_usd: "[?type=='result'] | [-1].total_cost_usd"
