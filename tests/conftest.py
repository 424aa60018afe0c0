import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in the command; its threads only cost time
os.environ["PAVAGE_STRICT"] = "1"  # or another method's answer would hide a method's error
os.environ |= {"SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}  # Selenium fetches and sends nothing

# A background job starts with Ctrl-C ignored, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

ROOT = Path(__file__).parents[1]
PAVAGE = [sys.executable, "-m", "pavage"]

# Firefox's own traffic, as far as geckodriver does not turn it off.
FIREFOX_OFFLINE = {
    "network.dns.disabled": True,  # no name is looked up, so a test's server is 127.0.0.1
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "browser.region.update.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}


class Finished(subprocess.CompletedProcess):
    @property
    def json(self):
        return json.loads(self.stdout)


@pytest.fixture
def cli(tmp_path):
    """Runs the real command in a scratch folder, and checks its exit status."""

    def run(*arguments, status=0, stdin=""):
        done = subprocess.run(
            [*PAVAGE, *map(str, arguments)],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr + done.stdout
        return Finished(done.args, done.returncode, done.stdout, done.stderr)

    return run


def program(name):
    """An outside program. CI installs them all, so there a missing one fails."""
    folders = [d for d in os.get_exec_path() if not d.startswith(sys.prefix)] + ["/usr/games"]
    found = shutil.which(name, path=os.pathsep.join(folders))
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def open_page(browser):
    """Opens a local file in headless Chromium. Script errors and any request fail the test."""
    page, problems = browser.new_page(viewport={"width": 1280, "height": 900}), []
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("dialog", lambda dialog: (problems.append("a dialog opened"), dialog.dismiss()))
    page.route("http*://**", lambda route: (problems.append(route.request.url), route.abort()))

    def visit(path):
        page.goto(Path(path).as_uri())
        return page

    yield visit
    page.close()
    assert not problems


@pytest.fixture
def firefox():
    """Selenium's driver of a headless Firefox. Playwright drives only a build of its own."""
    from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService

    options = FirefoxOptions()
    options.binary_location = program("firefox")
    options.add_argument("-headless")
    for name, value in FIREFOX_OFFLINE.items():
        options.set_preference(name, value)
    with Firefox(options, FirefoxService(program("geckodriver"))) as driver:
        driver.set_window_size(1280, 900)
        yield driver
