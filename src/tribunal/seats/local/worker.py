"""Answer one chat request with a GGUF model: `worker.py WEIGHTS CONTEXT < request`.

It is a process of its own so that a deadline can end it, and so that its memory is given back.
"""

import json
import os
import secrets
import sys
from typing import Any

# Small models loop. These keep a string from running to the token limit, and the same claim from coming back.
LONGEST_STRING = 400
SAMPLING = {"temperature": 0, "dry_multiplier": 0.3, "dry_allowed_length": 24}
# On a CPU, thinking aloud would take minutes, and all the room for the answer.
NO_THINKING = {"chat_template_kwargs": {"enable_thinking": False}}


def bounded(schema: Any) -> Any:
    if isinstance(schema, list):
        return [bounded(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if schema == {"type": "string"}:
        return schema | {"minLength": 1, "maxLength": LONGEST_STRING}
    return {key: bounded(value) for key, value in schema.items()}


def main() -> None:
    import xllamacpp

    request = bounded(json.load(sys.stdin.buffer))
    params = xllamacpp.CommonParams()
    params.model.path, params.n_ctx = sys.argv[1], int(sys.argv[2])
    params.verbosity, params.warmup, params.ui = 1, False, False
    # The binding always listens on a loopback port. Nobody is given this key.
    params.api_keys = [secrets.token_hex(16)]
    if hasattr(os, "sched_getaffinity") and (cores := len(os.sched_getaffinity(0))) <= 4:
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = cores
    reply = xllamacpp.Server(params).handle_chat_completions(SAMPLING | NO_THINKING | request)
    print(json.dumps(reply), flush=True)
    os._exit(0)  # The server's threads would hold up an ordinary exit.


if __name__ == "__main__":
    main()
