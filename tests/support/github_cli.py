"""A stand-in for `gh api --include`, for the quick tests. Its first argument is the port of the mock."""

import _socket
import os
import sys

port, _, _, _, method, path, *_ = sys.argv[1:]
if not os.environ.get("GH_TOKEN"):
    sys.exit(4)
body = sys.stdin.buffer.read()
path = path.replace("{owner}", "example").replace("{repo}", "limiter")
head = f"{method} /{path} HTTP/1.0\r\nAuthorization: {os.environ['GH_TOKEN']}\r\nContent-Length: {len(body)}\r\n\r\n"
# The socket module takes longer to load than all the rest takes to run.
connection = _socket.socket()
connection.connect(("127.0.0.1", int(port)))
connection.sendall(head.encode() + body)
response = b"".join(iter(lambda: connection.recv(65536), b""))
sys.stdout.buffer.write(response)
sys.exit(response.split()[1] != b"200")
