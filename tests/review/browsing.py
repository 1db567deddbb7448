"""Drives the timeline page in a browser."""

from base64 import b64decode

import pypdfium2
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait


class Page:
    """A browser on the timeline page. Every method waits for the page to settle."""

    def __init__(self, browser, folder):
        self.browser, self.folder = browser, folder

    def open(self, url, width=1280, height=800):
        self.browser.get("about:blank")
        if self.browser.name == "chrome":
            size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
            saving = {"behavior": "allow", "downloadPath": str(self.folder)}
            self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", saving)
        self.browser.get(url)
        self.settle()

    def show(self, html, view="", **size):
        path = self.folder / "page.html"
        path.write_text(html, encoding="utf-8")
        self.open(f"{path.as_uri()}#{view}", **size)

    def until(self, condition):
        return WebDriverWait(self.browser, 30, 0.02).until(lambda _: condition())

    def settle(self):
        self.until(lambda: self.run("return document.body.matches('.ready:not([aria-busy=true])')"))

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def click(self, selector, words=""):
        """The first element that holds the words."""
        script = "return [...document.querySelectorAll(arguments[0])]"
        self.run(
            f"{script}.find(e => e.textContent.includes(arguments[1]))", selector, words
        ).click()
        self.settle()

    def press(self, *keys):
        for some in keys:
            ActionChains(self.browser).send_keys(some).perform()
            self.settle()

    def type(self, selector, text):
        self.run("arguments[0].focus(); arguments[0].select()", self.find(selector))
        self.press(text or Keys.BACKSPACE)

    def texts(self, selector):
        script = "return Array.from(document.querySelectorAll(arguments[0]), e => e.textContent)"
        return self.run(script, selector)

    def text(self, selector):
        return "".join(self.texts(selector))

    def listed(self):
        """The last word of each phrase in the list."""
        return [phrase.split()[-1] for phrase in self.texts("#list .phrase")]

    def downloaded(self, name):
        self.until((self.folder / name).exists)
        return self.folder / name

    def printed(self):
        """The text of the PDF that printing gives."""
        pdf = pypdfium2.PdfDocument(b64decode(self.browser.print_page()))
        return " ".join(" ".join(page.get_textpage().get_text_range() for page in pdf).split())
