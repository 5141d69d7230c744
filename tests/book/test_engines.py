"""A student's first minutes, key by key, in each browser engine and behind stock nginx."""

from contextlib import suppress

import pytest
from selenium.common import TimeoutException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from tests.book import engines

CODE, NUMBER = "#stein-rule.exercise", "#shrink-one-player.exercise"
PRINTABLE = "".join(map(chr, range(32, 127)))
MISTAKEN = """\
print(6 / 3)
def stein_rule(y, V):
    k, gap = len(y), y - y.mean()
    B = V / sum(gap**2) * (k - 2)
    if B > 1:
        B = 1
    return y - B * gap"""
MENDED = MISTAKEN.replace("k - 2", "k - 3")


class Student:
    """Acts with the keyboard and the pointer. Scripts only scroll and read."""

    def __init__(self, browser):
        self.browser = browser

    def wait(self, condition, seconds=15):
        """Wait for the condition, and leave it to the assertion that follows to complain."""
        with suppress(TimeoutException):
            WebDriverWait(self.browser, seconds, 0.05).until(lambda _: condition())

    def find(self, selector):
        node = self.browser.find_element(By.CSS_SELECTOR, selector)
        scroll = "arguments[0].scrollIntoView({ block: 'center', behavior: 'instant' })"
        self.browser.execute_script(scroll, node)
        return node

    def read(self, selector, value="node.textContent"):
        script = f"return [...document.querySelectorAll(arguments[0])].map((node) => {value})"
        return self.browser.execute_script(script, selector)

    def sees(self, expected, selector, value="node.textContent"):
        self.wait(lambda: self.read(selector, value) == expected)
        assert self.read(selector, value) == expected

    def sees_code(self, text):
        self.wait(lambda: self.read(f"{CODE} .cm-content"))
        self.find(f"{CODE} .cm-content")
        self.sees(text.split("\n"), f"{CODE} .cm-line")

    def sees_tick(self, exercise, shown):
        self.sees([shown], f"{exercise} .done", "node.checkVisibility()")

    def sees_no_sideways_scroll(self):
        self.sees([0], "html", "node.scrollWidth - node.clientWidth")

    def press(self, keys):
        ActionChains(self.browser).send_keys(keys).perform()

    def select_all_code(self):
        self.find(f"{CODE} .cm-content").click()
        chord = ActionChains(self.browser).key_down(Keys.CONTROL).send_keys("a")
        chord.key_up(Keys.CONTROL).perform()

    def type_code(self, text):
        """Leave indenting to the editor, and close a block with Backspace."""
        keys, depth = [], 0
        for line in text.split("\n"):
            wanted = (len(line) - len(line.lstrip())) // 4
            keys.append(Keys.BACKSPACE * (depth - wanted) + line.lstrip())
            depth = wanted + line.endswith(":")
        self.press(Keys.RETURN.join(keys))

    def check(self, exercise, status):
        """Press Check, and give the words of a verdict that has this status."""
        self.find(f"{exercise} button[name=Check]").click()
        verdict = self.find(f"{exercise} .verdict")
        self.wait(lambda: verdict.get_dom_attribute("data-status") in (status, "error"), 90)
        assert verdict.get_dom_attribute("data-status") == status, verdict.text
        return verdict.text


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with engines.nginx(tmp_path_factory.mktemp("nginx")) as address:
        yield address


@pytest.fixture(params=[engines.chromium, engines.firefox, engines.webkit])
def student(request, width, tmp_path):
    with request.param(width, tmp_path) as browser:
        yield Student(browser)


@pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium warns of its own call
@pytest.mark.parametrize("width", [1280, 375])
def test_a_students_journey(address, student, width):
    student.browser.get(f"{address}chapters/steins-paradox.html")
    student.sees([width], "html", "innerWidth")

    student.sees([], ".stein-sketch")
    student.find("#fig-forecasts [role=slider]").send_keys(Keys.PAGE_DOWN * 2)
    student.find("#fig-forecasts button.main").click()
    student.sees(["0.072"], "#fig-forecasts .value.you")
    student.find("#fig-sliding input").send_keys("0.5" + Keys.RETURN)
    student.sees([True], "[data-guess=best-shrinkage].waiting", "node.open")
    student.find("#fig-sliding [role=slider]").send_keys(Keys.END)
    student.sees(["0.0243"], "#fig-sliding .value.shrunk")

    for exercise in (NUMBER, CODE):
        student.find(f"{exercise} > summary").click()
    student.sees(["textbox"], f"{CODE} .cm-content", "node.role")
    student.select_all_code()
    student.press(PRINTABLE)
    student.sees_code(PRINTABLE)
    student.sees_no_sideways_scroll()

    student.select_all_code()
    student.type_code(MISTAKEN)
    student.sees_code(MISTAKEN)
    assert "the constant for a fixed target" in student.check(CODE, "wrong")
    assert student.find(f"{CODE} .printed").text == "2.0"
    student.sees_tick(CODE, False)
    student.sees_no_sideways_scroll()

    student.select_all_code()
    student.press(Keys.RIGHT + Keys.LEFT * len(MISTAKEN.partition("k - 2")[2]))
    student.press(Keys.BACKSPACE + "3")
    student.sees_code(MENDED)
    student.check(CODE, "right")
    student.sees_tick(CODE, True)

    student.sees_tick(NUMBER, False)
    student.find(f"{NUMBER} input[type=text]").click()
    student.press(".280")
    student.check(NUMBER, "right")

    student.browser.refresh()
    student.sees_code(MENDED)
    student.sees([".280"], f"{NUMBER} input[type=text]", "node.value")
    student.sees_tick(CODE, True)
    student.sees_tick(NUMBER, True)
    student.sees_no_sideways_scroll()
