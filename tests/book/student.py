"""What a student does in the page, with real key presses."""

FIRST = "chapters/steins-paradox"
#: A student's own answer to stein-rule.
RIGHT = """\
def stein_rule(y, V):
    k = len(y)
    d = y - y.mean()
    return y - d * min(1, (k - 3) * V / (d @ d))"""
#: Long enough for Python to load on a busy machine.
SLOW = {"timeout": 60_000}


def type_code(box, source):
    """Type over all the code. The editor indents each new line, so type over that too."""
    keyboard = box.page.keyboard
    box.locator(".cm-content").press("ControlOrMeta+a")
    for number, line in enumerate(source.splitlines()):
        if number:
            keyboard.press("Enter")
            keyboard.press("Shift+Home")
        keyboard.type(line)


def code_in(box):
    return "\n".join(box.locator(".cm-line").all_text_contents())


def press(box, button):
    box.get_by_role("button", name=button, exact=True).click()
    return box.locator(".verdict")


def submit(box, source, button="Check"):
    type_code(box, source)
    return press(box, button)


def answer(box, text):
    """Type over a number, and press Enter."""
    box.locator("input").press("ControlOrMeta+a")
    box.page.keyboard.press("Backspace")
    box.page.keyboard.type(text)
    box.page.keyboard.press("Enter")
    return box.locator(".verdict")
