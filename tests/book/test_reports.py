import pytest

from course_lib import analyse, datasets
from tests.book.test_pages import serious_findings


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_report_on_thousands_of_groups_is_self_contained_and_legible(browser, tmp_path, scheme):
    limits = {"low": "lcl95_male", "high": "ucl95_male", "label": ["county", "state"]}
    path = tmp_path / "report.html"
    analyse(datasets.load("us_county_cancer"), value="rate_male", **limits).report(path)
    with browser.new_page(viewport={"width": 375, "height": 800}, color_scheme=scheme) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        assert requests == [path.as_uri()]
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        assert min(text.bounding_box()["height"] for text in page.locator("svg text").all()) >= 10
        assert serious_findings(page) == []
