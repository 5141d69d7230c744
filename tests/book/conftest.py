import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from scripts import browser as tools


@pytest.fixture(scope="package")
def browser():
    if not tools.CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(tools.HOW_TO_GET_CHROMIUM)
    with tools.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def site():
    assert (tools.SITE / "index.html").exists(), "Build the book first, with make book."
    with tools.serve() as address:
        yield address


@pytest.fixture
def visit(browser, site):
    """Open a page. The test fails on any script error, missing file or outside request.

    Unless ``unfolded`` is false, the visitor is one who keeps every exercise open.
    A test that breaks the network on purpose empties ``visit.faults`` afterwards.
    """
    contexts, faults = [], []

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def visit(name, width=1280, before=lambda page: None, settle=True, unfolded=True, **options):
        viewport = {"width": width, "height": 800}
        kept = [{"name": "stein:unfold", "value": "true"}] * unfolded
        origin = site.removesuffix(f"{tools.SUB_PATH}/")
        options["storage_state"] = {
            "cookies": [],
            "origins": [{"origin": origin, "localStorage": kept}],
        }
        contexts.append(browser.new_context(viewport=viewport, reduced_motion="reduce", **options))
        contexts[-1].route(lambda url: url.startswith("http") and not url.startswith(site), refuse)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("response", lambda r: r.status >= 400 and faults.append(f"{r.status}: {r.url}"))
        before(page)
        page.goto(f"{site}{name}.html", wait_until="load" if settle else "commit")
        if settle:
            tools.settle(page)
        return page

    visit.faults = faults
    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def lab(browser, tmp_path_factory):
    """Run ``stein lab`` on a folder, open a notebook there and run all its cells."""
    home = tmp_path_factory.mktemp("jupyter")
    settings = ("CONFIG_DIR", "RUNTIME_DIR", "DATA_DIR"), ("WORKSPACES_DIR", "SETTINGS_DIR")
    env = os.environ | {f"JUPYTER_{name}": str(home) for name in settings[0]}
    env |= {f"JUPYTERLAB_{name}": str(home / name) for name in settings[1]}
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]

    with ExitStack() as stack:

        def lab(folder, notebook):
            stein = Path(sys.executable).with_name("stein")
            command = [stein, "lab", folder, "--", "--no-browser", "--allow-root"]
            command += ["--ip=127.0.0.1", "--expose-app-in-browser", *offline]
            log = stack.enter_context((home / "log").open("w"))
            stack.enter_context(subprocess.Popen(command, env=env, stderr=log))
            page = stack.enter_context(browser.new_page(viewport={"width": 1280, "height": 900}))
            for _ in range(300):
                page.wait_for_timeout(100)
                if list(home.glob("jpserver-*.html")):
                    break
            info = json.loads(next(home.glob("jpserver-*.json")).read_text())
            stack.callback(os.kill, info["pid"], signal.SIGTERM)
            page.goto(f"{info['url']}lab/tree/{notebook}?token={info['token']}")
            page.wait_for_function(
                "window.jupyterapp?.shell.currentWidget?.sessionContext"
                "?.kernelDisplayStatus === 'idle'"
            )
            page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
            return page

        yield lab
