# Not yet run: written from what users of Antigravity's CLI have published about its headless mode.
seat: agy
family: gemini
many_models: true
aliases: [Antigravity, Google]
program: agy
login: agy
login_env: [GEMINI_API_KEY, AGY_ADC_AUTH]
login_helper_env: [GOOGLE_APPLICATION_CREDENTIALS, GOOGLE_CLOUD_PROJECT]
argv:
  # With -p, it would take the next word for the prompt, and never read stdin.
  - --input-format=stream-json
  - --output-format=stream-json
  - --print-timeout={seconds}s # Some versions stop after five minutes.
  - --add-dir={project}
  - --mode=plan
model_argv: ["--model={model}"]
effort_argv: ["--effort={effort}"]
stdin: |
  {"event":"user","message":{"role":"user","content":[{"type":"text","text":{prompt:json}}]}}
env:
  AGY_CLI_DISABLE_AUTO_UPDATE: "true"
output:
  answer: "[?event=='result'] | [-1].result.response"
  # It also exits 0, with the status SUCCESS, after its own time limit and after a tool was denied.
  finished: "[?event=='result'] | [-1].result | status == 'SUCCESS' && !finished_reason"
  error: >-
    [?event=='result'] | [-1].result
    | (denied_actions && join(' ', ['denied:', to_string(denied_actions)])) || (status != 'SUCCESS' && (error || status))
  signs:
    needs approval: "^denied:"
  markers: true # until it has been seen not to need them
  input_tokens: "[?event=='result'] | [-1].result.usage.input_tokens"
  output_tokens: "[?event=='result'] | [-1].result.usage.output_tokens"
