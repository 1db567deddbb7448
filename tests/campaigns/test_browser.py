"""Both tasks and the owner's page in a real Chromium."""

import csv
import io
from string import Template

import pytest
from selenium.common import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from tests.campaigns.people import GOLD, Annotator, careful, pair, sentence, start
from tlink.protocols.items import RELATION_ANSWERS, Kind
from tlink.protocols.tasks import Platform

HOSTILE = " 🎉 <script>document.title='hacked'</script> <b>&amp;</b> ${shown}"


class Page:
    def __init__(self, browser, link):
        self.browser = browser
        browser.get(link)

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def text(self, selector):
        return self.all(selector)[0].text

    def press(self, *keys):
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def leave(self, action, *arguments, hurry=True):
        """Does something that loads a new page, and waits for it."""
        self.browser.execute_script("window.old = true")
        action(*arguments)
        loaded = "return !window.old && document.readyState == 'complete'"
        waiting = WebDriverWait(self.browser, 60, 0.02, [WebDriverException])
        waiting.until(lambda browser: browser.execute_script(loaded))
        if hurry:  # a person would wait while the page settles
            self.browser.execute_script("document.documentElement.classList.remove('changing')")

    def relate(self, label):
        self.leave(self.press, str(RELATION_ANSWERS.index(label) + 1))

    def tick(self, labels):
        for label in labels:
            self.press(
                self.all(f'[name=answer][value="{label}"]')[0].get_attribute("aria-keyshortcuts")
            )
        self.press(Keys.ENTER)  # leads to the reason, which is still empty
        self.leave(self.press, "because", Keys.ENTER)

    def work(self, answer):
        while self.all("#sentence"):
            answer(self.text("#sentence"))


@pytest.fixture
def visit(chromium, paged_tasks):
    return lambda name: Page(chromium, paged_tasks.invite("t", [name])[name])


def test_a_careful_worker_relates_by_key_with_undo_and_reload(paged_tasks, visit, chromium):
    start(paged_tasks, [pair(0, HOSTILE), *map(pair, range(1, 5))])
    chromium.get_log("browser")
    page = visit("<i>ann</i>")
    assert page.text("#sentence") == pair(0, HOSTILE).text
    assert (chromium.title, page.text(".name")) == ("When does the event happen?", "<i>ann</i>")
    assert page.text(".date") == "Written on Wednesday, 13 March 2024"
    assert page.all("button.choice")[0].accessible_name == "sailed happens before Monday"

    page.relate("AFTER")
    second = page.text("#sentence")
    page.leave(chromium.refresh)
    assert (page.text("#sentence"), paged_tasks.status("t").paid) == (second, 1)
    page.leave(page.press, "u")
    assert (page.text("#sentence"), paged_tasks.status("t").paid) == (pair(0, HOSTILE).text, 0)

    page.work(lambda text: page.relate(*careful(text)))
    status = paged_tasks.status("t")
    assert page.text("h1") == "Nothing to answer right now"
    assert page.text("#count") == f"{5 + status.gold} answered"
    assert [judgment.answer for judgment in paged_tasks.judgments("t")] == [("OVERLAP",)] * 5
    assert chromium.get_log("browser") == []


def test_a_worker_who_fails_relations_is_stopped_and_the_owner_reinstates_them(
    paged_tasks, visit, chromium
):
    start(paged_tasks, 30)
    page = visit("bo")
    link = chromium.current_url
    page.work(lambda _: page.relate("NOT-RELATED"))
    assert page.text("h1") == "Your work here has been stopped"
    assert paged_tasks.status("t").kept == 0

    owner = Page(chromium, paged_tasks.invite_owner("t"))
    assert "Too few workers remain" in owner.text(".warning")
    owner.leave(owner.all("[aria-label='Reinstate bo']")[0].click)
    assert paged_tasks.status("t").kept == 0
    owner.leave(owner.all("#confirm button")[0].click)
    assert paged_tasks.status("t").kept > 0
    assert Page(chromium, link).all("#sentence")


def test_a_careful_worker_ticks_and_highlights_on_a_phone(paged_tasks, visit, chromium):
    start(paged_tasks, [sentence(0, HOSTILE), *map(sentence, range(1, 4))], kind=Kind.EVENTS)
    phone = {"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": True}
    chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    page = visit("ann")
    assert page.text("#sentence") == sentence(0, HOSTILE).text
    assert chromium.execute_script("return document.documentElement.scrollWidth") == 320
    next(word for word in page.all(".missed span") if word.text == "sank").click()
    page.press("0")  # and the next key unticks "none"
    page.work(lambda text: page.tick(careful(text)))
    chromium.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    first, *rest = paged_tasks.judgments("t")
    assert (first.answer, first.reason) == (("10:16", "21:25"), "because")
    assert [judgment.answer for judgment in rest] == [("10:16",)] * 3
    assert paged_tasks.status("t").workers[0].gold_missed == 0


def test_a_worker_who_fails_ticking_is_stopped(paged_tasks, visit):
    start(paged_tasks, 30, kind=Kind.TIMES, template="P1")
    page = visit("bo")
    assert not page.all("[name=reason], .missed")
    page.work(
        lambda text: page.leave(page.press, "1" if GOLD.get(text) == ("NONE",) else "0", Keys.ENTER)
    )
    assert page.text("h1") == "Your work here has been stopped"
    assert (paged_tasks.status("t").kept, paged_tasks.status("t").wanted) == (0, 90)


def test_the_owner_settles_a_tie_corrects_gold_and_invites(paged_tasks, chromium):
    start(paged_tasks, [pair(0, HOSTILE)], judgments=2)
    for name, label in (("a", "BEFORE"), ("b", "AFTER")):
        Annotator(paged_tasks, name).work(lambda _, label=label: (label,))
    page = Page(chromium, paged_tasks.invite_owner("t"))
    assert pair(0, HOSTILE).text in page.text("#ties td")
    for table in ("#ties", "#gold"):
        page.all("summary")[0].click()
        Select(page.all(f"{table} select")[0]).select_by_visible_text("NOT-RELATED")
        page.leave(page.all(f"{table} button")[0].click)
    assert next(paged_tasks.results("t")).answer == ("NOT-RELATED",)
    assert paged_tasks.gold("t")[0].item.gold == ("NOT-RELATED",)
    page.leave(page.all("input[maxlength]")[0].send_keys, "cy", Keys.ENTER)
    assert Page(chromium, page.text("code")).text(".name") == "cy"


@pytest.mark.parametrize(
    ("kind", "item", "sent"),
    [
        (Kind.RELATIONS, pair(0, HOSTILE), [["answer", "BEFORE"]]),
        (Kind.EVENTS, sentence(0, HOSTILE), [["answer", "0:4"], ["reason", ""]]),
    ],
)
def test_the_mturk_template_shows_a_row_as_text(tasks, chromium, tmp_path, kind, item, sent):
    start(tasks, [item], kind=kind, template="P2", builtin_gold=False)
    files = tasks.export_items("t", Platform.MTURK)
    (row,) = csv.DictReader(io.StringIO(files["items-x3.csv"].decode()))
    filled = Template(files["template.html"].decode()).substitute(row)
    (tmp_path / "hit.html").write_text(f"<form>{filled}</form>")
    page = Page(chromium, (tmp_path / "hit.html").as_uri())
    assert (page.text("#sentence"), chromium.title) == (item.text, "")
    can_send = "return document.forms[0].checkValidity()"
    assert not chromium.execute_script(can_send)
    page.all("label.choice")[-1].click()
    assert chromium.execute_script(can_send) == (kind is Kind.RELATIONS)  # "none" needs a reason
    page.all("label.choice")[0].click()
    assert chromium.execute_script(can_send)
    assert chromium.execute_script("return [...new FormData(document.forms[0])]") == sent


def test_a_second_tap_does_not_answer_the_next_item(paged_tasks, visit, chromium):
    start(paged_tasks, 3, builtin_gold=False)
    tap_at_once = "addEventListener('load', () => document.querySelector('.choice').click())"
    page = visit("ann")
    script = chromium.execute_cdp_cmd(
        "Page.addScriptToEvaluateOnNewDocument", {"source": tap_at_once}
    )
    page.leave(page.all(".choice")[0].click, hurry=False)
    chromium.execute_cdp_cmd("Page.removeScriptToEvaluateOnNewDocument", script)
    assert "Only the first press counted" in page.text("#ignored")
    assert paged_tasks.status("t").paid == 1
    WebDriverWait(chromium, 10).until(lambda _: not page.all(".changing"))
    page.relate("AFTER")
    assert paged_tasks.status("t").paid == 2


def test_letters_typed_outside_the_box_go_into_it(paged_tasks, visit):
    start(paged_tasks, 3, kind=Kind.EVENTS, builtin_gold=False)
    page = visit("ann")
    for _ in range(2):
        page.leave(page.press, "2", "up, because", Keys.ENTER)
    assert [judgment.reason for judgment in paged_tasks.judgments("t")] == ["up, because"] * 2


def test_every_button_of_the_owners_page_is_on_a_phones_screen(paged_tasks, chromium):
    start(paged_tasks, [pair(0, HOSTILE)], judgments=2)
    for name, label in (("a" * 60, "BEFORE"), ("b", "AFTER")):
        Annotator(paged_tasks, name).work(lambda _, label=label: (label,))
    phone = {"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": True}
    chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    Page(chromium, paged_tasks.invite_owner("t")).all("summary")[0].click()
    edges = (
        "return [...document.querySelectorAll('button')].map(b => b.getBoundingClientRect().right)"
    )
    rightmost = max(chromium.execute_script(edges))
    chromium.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert rightmost <= 320
