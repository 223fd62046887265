"""Opening a page in a real browser."""

import json
import os
import re
import shutil
import subprocess
from html import unescape

import pytest

needs_browser = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def shown(page, scratch):
    """Return the document as it stands once the page has loaded in a laptop's window."""
    command = ["chromium", "--headless", "--disable-gpu", "--no-first-run", f"--user-data-dir={scratch}/profile"]
    command += [*OFFLINE, "--window-size=1280,800", "--virtual-time-budget=5000", "--dump-dom"]
    command += ["--no-sandbox"] if os.geteuid() == 0 else []
    return subprocess.run([*command, page.as_uri()], capture_output=True, text=True).stdout


def ask(page, scratch, **expressions):
    """Return the values of JavaScript expressions, in which `all(selector)` lists elements."""
    values = ", ".join(f"{name}: await ({code})" for name, code in expressions.items())
    script = (
        "<script>const all = s => [...document.querySelectorAll(s)];"
        f"onload = async () => document.title = JSON.stringify({{{values}}});</script></body>"
    )
    (scratch / "asked.html").write_text(page.read_text(encoding="utf-8").replace("</body>", script), encoding="utf-8")
    return json.loads(unescape(re.search("<title>(.*?)</title>", shown(scratch / "asked.html", scratch))[1]))
