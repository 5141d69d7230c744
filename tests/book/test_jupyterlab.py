from playwright.sync_api import expect

from course_lib.exercises import find


def test_figures_move_and_exercises_are_checked_in_jupyterlab(lab, tmp_path):
    page = lab(tmp_path, "steins-paradox.ipynb")
    panel = "jupyterapp.shell.currentWidget"
    page.wait_for_function(
        f"""{panel}.content.widgets.map((cell) => cell.model)
        .every((cell) => cell.type !== "code" || cell.executionCount)""",
        timeout=90_000,
    )

    def go_to(text):
        """Select the code cell that holds this text. JupyterLab draws only what is in view."""
        page.evaluate(
            f"""async (text) => {{
              const book = {panel}.content;
              book.activeCellIndex = book.widgets.findIndex(
                ({{ model }}) => model.type === "code" && model.sharedModel.source.includes(text));
              await book.scrollToItem(book.activeCellIndex, "start");
            }}""",
            text,
        )
        return page.locator(".jp-CodeCell.jp-mod-active")

    game = go_to("your_forecasts")
    game.get_by_role("slider", name="Roberto Clemente").press("PageDown")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("PageDown")
    expect(game.get_by_role("slider", name="Frank Robinson")).to_have_attribute(
        "aria-valuetext", ".356"
    )
    game.get_by_role("button", name="Score my forecasts").click()
    expect(game.locator(".stein-stats")).to_contain_text("comes 2nd")

    seasons = go_to("season_by_season")
    seasons.get_by_role("button", name="Draw luck").press("Enter")
    expect(seasons.locator(".dots .observed")).to_have_count(18)

    recall = go_to("quiz(")
    recall.get_by_role("textbox", name="Answer").press_sequentially("999\n")
    expect(recall).to_contain_text("Not yet")

    figure = go_to("sliding_averages")
    figure.get_by_role("textbox", name="B =").press_sequentially("0.5\n")
    expect(figure).to_contain_text("You guessed 0.5")
    figure.get_by_role("slider", name="Pull toward the mean").press("End")
    expect(figure.locator(".stein-stats")).to_contain_text("0.0243")

    expect(go_to('check("stein-rule"')).to_contain_text("Not attempted")
    right = find("stein-rule").cell(solved=True)
    for source, said in [
        (right.replace("k - 3", "k - 2"), "for a fixed target"),
        (right, "Right."),
    ]:
        go_to("def stein_rule").locator(".cm-content").fill(source)
        page.keyboard.press("Shift+Enter")
        page.keyboard.press("Shift+Enter")
        expect(go_to('check("stein-rule"')).to_contain_text(said)
