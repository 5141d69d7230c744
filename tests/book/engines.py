"""Three browser engines under Selenium, and stock nginx to serve them the built book."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.common.utils import free_port, is_connectable

from scripts.browser import CHROMIUM, ROOT, SITE, SUB_PATH

HEIGHT = 800
GECKO = ROOT / ".venv" / "gecko"
# Debian keeps nginx off an ordinary user's PATH.
PATH = os.pathsep.join([*os.get_exec_path(), "/usr/sbin", str(GECKO / "bin")])
NGINX = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    include /etc/nginx/mime.types;
    default_type application/octet-stream;
    access_log off;
    client_body_temp_path temp;
    fastcgi_temp_path temp;
    proxy_temp_path temp;
    scgi_temp_path temp;
    uwsgi_temp_path temp;
    server {{
        listen 127.0.0.1:{port};
        location {sub_path}/ {{ alias "{site}/"; }}
    }}
}}
"""


def program(*names, get):
    """The path of the first that is installed. With none, the test is skipped, or fails in CI."""
    for name in names:
        if name and (path := shutil.which(name, path=PATH)):
            return path
    advice = f"{names[-1]} is not on PATH. Install it ({get})."
    (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)


def at_home(folder):
    """An environment in which a browser keeps its settings and caches in the folder."""
    names = "HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"
    return os.environ | dict.fromkeys(names, str(folder))


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def nginx(folder):
    """Serve the built book on loopback with the types that nginx ships, and give its address."""
    binary = program("nginx", get="apt-get install nginx-light")
    assert (SITE / "index.html").exists(), "Build the book first, with make book."
    port = free_port()
    (folder / "nginx.conf").write_text(NGINX.format(port=port, sub_path=SUB_PATH, site=SITE))
    with running([binary, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as server:
        deadline = time.monotonic() + 30
        while not is_connectable(port, "127.0.0.1"):
            assert server.poll() is None, "nginx stopped."
            assert time.monotonic() < deadline, "nginx does not answer."
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}{SUB_PATH}/"


# Selenium would download a driver whose path it was not given, so each engine gives one.
@contextmanager
def chromium(width, home):
    options = webdriver.ChromeOptions()
    options.binary_location = program(CHROMIUM, "chromium", get="apt-get install chromium")
    driver = program("chromedriver", get="apt-get install chromium-driver")
    for flag in [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver, env=at_home(home))) as browser:
        size = {"width": width, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        yield browser


@contextmanager
def firefox(width, home):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox", get="apt-get install firefox-esr")
    driver = program("geckodriver", get=f"micromamba create -p {GECKO} -c conda-forge geckodriver")
    options.add_argument("--headless")
    options.enable_bidi = True
    options.set_preference("network.dns.disabled", True)
    with webdriver.Firefox(options, webdriver.FirefoxService(driver, env=at_home(home))) as browser:
        # Its window cannot be as narrow as a phone, but its viewport can.
        size = {"width": width, "height": HEIGHT}
        browser.browsing_context.set_viewport(browser.current_window_handle, viewport=size)
        yield browser


@contextmanager
def webkit(width, home):
    driver = program("WebKitWebDriver", get="apt-get install webkit2gtk-driver")
    xvfb = program("Xvfb", get="apt-get install xvfb")
    # Unless its buttons shrink, the toolbar keeps the window wider than a phone.
    (home / "gtk-3.0").mkdir()
    (home / "gtk-3.0" / "gtk.css").write_text("button { min-width: 0; padding: 0; }")
    # With no window manager the focus follows the pointer, so the window must fill the screen.
    command = [xvfb, "-displayfd", "1", "-screen", "0", f"{width}x{HEIGHT}x24", "-nolisten", "tcp"]
    with running(command, stdout=subprocess.PIPE, text=True) as screen:
        display = {"DISPLAY": f":{screen.stdout.readline().strip()}", "GDK_BACKEND": "x11"}
        service = webdriver.WebKitGTKService(driver, env=at_home(home) | display)
        with webdriver.WebKitGTK(service=service) as browser:
            browser.set_window_size(width, HEIGHT)
            yield browser
