"""Real browsers, which can reach nothing but loopback."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import ActionChains, Keys

from tests.conftest import need, start, wait_until


def program(*names):
    path = next(filter(None, map(shutil.which, names)), None)
    need(f"{names[0]} on PATH", path)
    return path


def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "google-chrome")
    options.arguments.extend(["--headless", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"])
    options.arguments.extend(["--disable-background-networking", "--disable-component-update", "--disable-quic"])
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox-esr")
    options.add_argument("--headless")
    options.preferences.update({"network.dns.disabled": True, "network.proxy.type": 0})
    options.preferences.update({"browser.download.dir": str(downloads), "browser.download.folderList": 2})
    options.preferences["browser.download.alwaysOpenPanel"] = False
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


@pytest.fixture(scope="package", params=[chromium, firefox])
def browser(request, tmp_path_factory):
    downloads = tmp_path_factory.mktemp("downloads")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "localhost,127.0.0.1")
        driver = request.param(downloads)
    with driver:
        yield driver, downloads


@pytest.fixture
def page(browser):
    page = Page(*browser)
    page.driver.set_window_size(1200, 900)
    yield page
    page.driver.get("about:blank")


@pytest.fixture
def start_ui():
    processes = []

    def start_ui(*arguments):
        processes.append(process := start("ui", "--no-browser", *arguments))
        process.url = process.stdout.readline().strip()
        return process

    yield start_ui
    for process in processes:
        with process:
            process.terminate()


class Page:
    """What a reader can do. Each step waits for its element, and a dialog fails the next one."""

    _FIND = """return [...document.querySelectorAll(arguments[0])].filter(
        (each) => each.checkVisibility() && each.textContent.includes(arguments[1]))"""

    def __init__(self, driver, downloads):
        self.driver, self._downloads = driver, downloads
        self.open, self.reload, self.run = driver.get, driver.refresh, driver.execute_script

    def shows(self, selector, text=""):
        found = []

        def is_there():
            try:
                found.extend(self.run(self._FIND, selector, text) or ())
            except WebDriverException as error:
                if "alert" in type(error).__name__.lower():
                    raise  # the others, like a null result, come of a page that is being left
            return found

        wait_until(is_there)
        return found[0]

    def texts(self, selector):
        return self.run(self._FIND + ".map((each) => each.textContent)", selector, "")

    def click(self, selector, text=""):
        self.shows(selector, text).click()

    def value(self, name):
        return self.shows(f"[name={name}]").get_property("value")

    def fill(self, name, *keys):
        field = self.shows(f"[name={name}]")
        self.run("arguments[0].focus(); arguments[0].select()", field)
        self.press(Keys.BACKSPACE, *keys)

    def choose(self, name, value):
        self.shows(f"[name={name}]").find_element("css selector", f"[value='{value}']").click()

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def open_everything(self):
        self.shows(".entry")
        self.run("""for (let next; next = document.querySelector(
            ".entry:not([open]) > summary, .more:not([hidden])"); ) next.click()""")

    def download(self, label, ending):
        before = set(self._downloads.iterdir())
        self.click("#downloads a", label)

        def saved():
            return [each for each in {*self._downloads.glob(f"*{ending}")} - before if each.stat().st_size]

        wait_until(saved)
        return saved()[0].read_text("utf-8")
