"""A real browser, for the reports and the web inbox."""

import shutil
import socket
from contextlib import ExitStack

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PHONE = {"width": 375, "height": 700}
NASTY = (
    "Bad | <script>window.pwned = 1</script> <img src=x onerror='window.pwned = 1'> [go](javascript:alert(1)) "
    "![i](http://127.0.0.1:9/remote.png) `<b>` ${window.pwned = 1} \x1b[31m\x1b]0;title\x07 end."
)


@pytest.fixture
def browse(lab):
    """Called after the run is made, since Playwright holds an event loop of its own."""
    from playwright.sync_api import sync_playwright

    with ExitStack() as stack:
        contexts = []

        def browse(address):
            if not contexts:
                driver, env = stack.enter_context(sync_playwright()), {"PATH": "/usr/bin:/bin", "HOME": str(lab.home)}
                browser = driver.chromium.launch(executable_path=CHROMIUM, args=QUIET, env=env)
                contexts.append(browser.new_context(permissions=["clipboard-read", "clipboard-write"]))
            page = contexts[0].new_page()
            page.set_default_timeout(30_000)
            page.requested = []
            page.on("request", lambda request: page.requested.append(request.url))
            page.goto(address if isinstance(address, str) else address.as_uri())
            return page

        yield browse


@pytest.fixture
def serve(lab):
    """Starts the web inbox on a free port, and gives its address."""
    servers = []

    def serve(*args):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        servers.append(lab.spawn("inbox", "--web", "--port", port, *args))
        return servers[-1].stdout.readline().decode().split()[-1]

    serve.servers = servers
    yield serve
    for server in servers:
        server.terminate()
        server.communicate()


def stays_text(page, within):
    assert "<script>window.pwned = 1</script>" in within.inner_text() and "\x1b" not in within.inner_text()
    assert within.locator("script, img, a[href^='javascript']").count() == 0
    return page.evaluate("window.pwned") is None


def fits(page):
    """Nothing is wider than the window, and nothing has to be scrolled sideways."""
    return page.evaluate("""() => [document.documentElement, ...document.querySelectorAll(".scroll, pre")]
        .every((each) => each.scrollWidth <= each.clientWidth + 1)""")
