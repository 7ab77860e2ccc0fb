"""Times the analysis board from opening its address to a proven score on every first move.

Each run has a new server and a new window, so neither remembers anything. Needs smallboard[dev]
and chromium on PATH.
"""

import argparse
import math
import shutil
import subprocess
import sys
import time

from playwright.sync_api import Browser, sync_playwright

TARGET_SECONDS = 1.0
RUNS = 3

# Resolves once the frame that holds the scores has been drawn.
SCORED = """cells => document.querySelectorAll(".cell [data-proof=score]").length === cells
    && new Promise(done => requestAnimationFrame(() => setTimeout(done, 0, true)))"""


def seconds_to_scores(browser: Browser, size: str) -> float:
    command = [sys.executable, "-m", "smallboard", "web", "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().split()[-1]
            with browser.new_page() as page:
                started = time.monotonic()
                page.goto(f"http://{address}/#game=wong&position={size}", wait_until="commit")
                page.wait_for_function(SCORED, arg=math.prod(map(int, size.split("x"))))
                return time.monotonic() - started
        finally:
            server.terminate()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", nargs="?", default="6x6")
    size = parser.parse_args().size
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        runs = [seconds_to_scores(browser, size) for _ in range(RUNS)]
    figures = ", ".join(f"{seconds:.2f}" for seconds in runs)
    print(f"Wong {size}: scores on screen in {figures} s (target: {TARGET_SECONDS:g} s)")
    return int(max(runs) > TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
