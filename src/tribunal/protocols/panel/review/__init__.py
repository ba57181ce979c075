"""The review of a change in git: what is in it, the team's settings, its parts, and reusing an earlier one."""
