seat: grok
family: grok
aliases: [Grok Build, xAI]
program: grok
tried: 1.0.41
install: npm install -g @xai-official/grok
login: grok login
login_env: [XAI_API_KEY, GROK_MODELS_BASE_URL]
argv:
  - --prompt-file
  - "{prompt_file}" # It does not read stdin.
  - --verbatim
  - --output-format
  - json
  - --no-auto-update
  - --sandbox
  - read-only
  - --tools
  - read_file,grep,list_dir
  - --disallowed-tools
  - search_tool,use_tool # They reach MCP servers.
  - --disable-web-search
  - --no-subagents
  - --max-turns
  - "100"
model_argv: [-m, "{model}"]
effort_argv: ["--reasoning-effort={effort}"]
env:
  # It also loads what was set up for these two.
  GROK_CLAUDE_AGENTS_ENABLED: "0"
  GROK_CLAUDE_HOOKS_ENABLED: "0"
  GROK_CLAUDE_MCPS_ENABLED: "0"
  GROK_CLAUDE_RULES_ENABLED: "0"
  GROK_CLAUDE_SKILLS_ENABLED: "0"
  GROK_CURSOR_AGENTS_ENABLED: "0"
  GROK_CURSOR_HOOKS_ENABLED: "0"
  GROK_CURSOR_MCPS_ENABLED: "0"
  GROK_CURSOR_RULES_ENABLED: "0"
  GROK_CURSOR_SKILLS_ENABLED: "0"
pass_env: [GROK_HOME]
escape_at: '@\' # Neither --verbatim nor a backslash in front stops it from inlining `@path`.
output:
  answer: "[?stopReason] | [-1].text"
  # Older versions use the second spelling.
  finished: "[?stopReason] | [-1] | stopReason == 'end_turn' || stopReason == 'EndTurn'"
  markers: true # An answer that it continued may have lost its start.
  error: "[?type=='error' || stopReason=='Cancelled' || stopReason=='cancelled'] | [-1] | message || stopReason || type"
  signs:
    needs approval: ^[Cc]ancelled$
  model: "[?modelUsage] | [-1].modelUsage | [keys(@)] | [?length(@) == `1`] | [0][0]"
  input_tokens: "[?usage] | [-1].usage | sum([input_tokens, cache_read_input_tokens || `0`])"
  output_tokens: "[?usage] | [-1].usage.output_tokens"
  cost_usd: "[?stopReason] | [-1].total_cost_usd"
