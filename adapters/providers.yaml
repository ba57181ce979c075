# The APIs that `--seat PROVIDER:MODEL` reaches. README.md says what each field means.
openrouter:
  base: https://openrouter.ai/api
  base_env: OPENROUTER_BASE_URL
  key_env: [OPENROUTER_API_KEY]
  models: [anthropic/claude-opus-5, openai/gpt-6.2-sol]
anthropic:
  base: https://api.anthropic.com
  base_env: ANTHROPIC_BASE_URL
  key_env: [ANTHROPIC_API_KEY]
  family: claude
  models: [claude-opus-5, claude-sonnet-5]
openai:
  base: https://api.openai.com
  base_env: OPENAI_BASE_URL
  key_env: [OPENAI_API_KEY]
  api: responses # Its reasoning models refuse tools in a chat completion.
  family: gpt
  models: [gpt-6.2-sol]
google:
  base: https://generativelanguage.googleapis.com
  base_env: GOOGLE_GEMINI_BASE_URL
  path: /v1beta/openai
  key_env: [GEMINI_API_KEY, GOOGLE_API_KEY]
  family: gemini
  models: [gemini-3.1-pro-preview]
azure:
  base_env: AZURE_OPENAI_ENDPOINT
  path: /openai/v1
  key_env: [AZURE_OPENAI_API_KEY]
  key_header: api-key
  api: responses
  family: gpt
