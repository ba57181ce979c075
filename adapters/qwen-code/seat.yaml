seat: qwen
family: qwen
many_models: true
aliases: [Qwen Code, Alibaba]
program: qwen
tried: 0.24.4
# On Node 20, npm installs 0.15, which reports errors as answers.
min_version: 0.24.0
install: npm install -g @qwen-code/qwen-code@latest
login: qwen
caveat: Qwen's free login ended in April 2026, so Qwen Code needs a paid plan or a key.
login_env: [DASHSCOPE_API_KEY, BAILIAN_CODING_PLAN_API_KEY]
argv:
  - --output-format=json
  - --chat-recording=false
  - --safe-mode
  # With nobody to ask, this mode denies writes and commands. Left to itself, it runs in the mode "auto".
  - --approval-mode=default
  - --exclude-tools=agent,web_fetch,skill,enter_worktree,exit_worktree,record_artifact,cron_create,cron_list,cron_delete,loop_wakeup,send_message
model_argv: ["--model={model}"]
escape_at: true
output:
  answer: "[?type=='result'] | [-1].result"
  finished: "[?type=='result' && num_turns > `0`]"
  # It joins up to three continuations, and reports success even if the last was cut too.
  markers: true
  continued: "[?subtype=='retry' && data.preserveText]"
  error: >-
    [?type=='result' && (is_error || starts_with(result || '', '[API Error:'))]
    | [-1] | error.message || result || subtype
  retrying: ^Retrying in .*
  # From its first notice on, it would wait a minute or more, ten times over.
  give_up: ^Retrying in .*exceeded your current quota
  model: "[?type=='result'] | [-1].stats | generation.last.model || keys(models)[0]"
  input_tokens: "[?type=='result'] | [-1].usage.input_tokens"
  output_tokens: "[?type=='result'] | [-1].usage.output_tokens"
