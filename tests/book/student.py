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


def show_every_result(page):
    for form in page.locator(".stein-figure .stein-guess").all():
        form.get_by_role("button", name="Just show me").click()


def figure(page, label):
    """The figure that has this caption's label."""
    return page.locator(f"#{label} .stein-figure")


def swipe(target, across, down):
    """Put a finger on the target, and move it."""
    box, browser = target.bounding_box(), target.page.context.new_cdp_session(target.page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for step in range(9):
        finger = [{"x": x + across * step / 8, "y": y + down * step / 8}]
        kind = "touchMove" if step else "touchStart"
        browser.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": finger})
    target.page.wait_for_timeout(200)  # a finger that has stopped does not fling the page
    browser.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def paste(field, text):
    field.page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    field.press("ControlOrMeta+a")
    field.page.keyboard.press("ControlOrMeta+v")
