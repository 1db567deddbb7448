import shutil

import pytest
from selenium import webdriver

from tests.review.browsing import Page


@pytest.fixture
def page(chromium, tmp_path):
    yield Page(chromium, tmp_path)
    chromium.get("about:blank")
    assert [each for each in chromium.get_log("browser") if each["source"] != "network"] == []


@pytest.fixture(scope="module")
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox") or ""
    options.add_argument("--headless")
    # With the driver named, Selenium does not go and download one.
    service = webdriver.FirefoxService(shutil.which("geckodriver") or "geckodriver")
    with webdriver.Firefox(options, service) as browser:
        browser.set_window_size(1280, 900)
        yield browser
