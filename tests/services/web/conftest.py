import shutil
from contextlib import ExitStack
from itertools import count

import pytest

from tailslate.engine.registry import load_pipelines, models_used
from tailslate_models import ModelError, fetch
from tailslate_services.db.engine import Database
from tests.films import film
from tests.servers import unavailable
from tests.services.pipelines import Rig
from tests.services.processes import service

PATIENCE_MS = 120_000
KEYS = {scope: scope.ljust(16, "x") for scope in ("read", "submit", "admin")}

# Chromium draws its own address bar as a web page in each window, which triples a page's cost.
_OWN_PAGES = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI"
# Our flag replaces Playwright's. These of its features keep input reliable, and Chromium offline.
_PLAYWRIGHTS = (
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding,HttpsUpgrades,"
    "AimEnabled,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch"
)
_FLAGS = ["--disable-gpu", f"--disable-features={_OWN_PAGES},PreloadTopChromeWebUI,{_PLAYWRIGHTS}"]

_seeds = count(100)


@pytest.fixture(scope="package")
def videos(tmp_path_factory):
    return tmp_path_factory.mktemp("videos")


@pytest.fixture(scope="package")
def up(tmp_path_factory, videos):
    settings = {"replicas": 0, "max_workers": 2, "segment_s": 10, "allow_folders": videos}
    settings["allow_networks"] = "127.0.0.1"
    with service("up", tmp_path_factory.mktemp("up"), **settings) as platform:
        yield platform


@pytest.fixture(scope="package")
def keyed(up, tmp_path_factory):
    """A second API on the same data, which needs one of the `KEYS`. A test may stop it a while."""
    settings = {"api_keys": ",".join(map(":".join, KEYS.items()))}
    settings |= {key: up.settings[key] for key in ("data_dir", "allow_folders", "allow_networks")}
    with service("api", tmp_path_factory.mktemp("keyed"), **settings) as api:
        yield api


@pytest.fixture
def db(up):
    with Database(f"sqlite:///{up.settings['data_dir']}/tailslate.db") as db:
        yield db


@pytest.fixture
def clip(videos):
    """Three shots of 2 s. No other test has this video, and so none shares its corrections."""
    seed = next(_seeds)
    return film(videos / f"{seed}.mp4", seconds=6, seed=10 * seed)


@pytest.fixture
def job(up, clip):
    return up.client.wait(up.client.upload(clip, pipelines=["shots"]).id)


@pytest.fixture
def held(up, clip, tmp_path):
    """A job that runs until it is cancelled."""
    job = up.client.upload(clip, **Rig(tmp_path / "rig").job("pause", at_s=0))
    yield job
    up.client.cancel(job.id)


@pytest.fixture(scope="package")
def models():
    try:
        return [fetch(name) for name in models_used(load_pipelines("credits"))]
    except ModelError as error:
        unavailable(str(error))


@pytest.fixture(scope="package")
def browser():
    """Playwright's event loop keeps async tests from theirs, so this package can have none."""
    # Playwright's own build of Chromium cannot play H.264.
    if not (path := shutil.which("chromium") or shutil.which("google-chrome")):
        unavailable("Chromium is missing; on Debian: apt-get install chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=_FLAGS) as chrome,
    ):
        yield chrome


@pytest.fixture
def visit(browser):
    """Opens a URL as a new person. Any error in the console but the `expected` fails the test."""
    errors = []

    def visit(url, expected=None, width=1280):
        def note(message):
            if message.type == "error" and not (expected and expected in message.text):
                errors.append(message.text)

        page = pages.enter_context(browser.new_page(viewport={"width": width, "height": 900}))
        page.set_default_timeout(PATIENCE_MS)
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.goto(url)
        return page

    with ExitStack() as pages:
        yield visit
    assert errors == []
