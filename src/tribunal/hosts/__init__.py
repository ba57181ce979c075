"""The ways in for other programs: a skill and an MCP server for agents, and git's pre-push hook."""
