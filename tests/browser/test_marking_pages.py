"""Formgrader, the feedback page and the report, with no network."""

from nbgrader.api import Gradebook
from playwright.sync_api import expect

from lecture_utils.course.homework import lay_out_course
from tests.browser import driver
from tests.homework.course import nbgrader, run
from tests.homework.students import CLASS, HandIn


def test_they_typeset_name_the_parts_and_run_nothing_of_a_students(browser, tmp_path, monkeypatch):
    lay_out_course(tmp_path)
    nbgrader(tmp_path, "generate_assignment", "set1")
    CLASS["writes_markup"][0](hand_in := HandIn(tmp_path, "set1", "me", 0))
    hand_in.save()
    for command in ("autograde", "generate_feedback"):
        nbgrader(tmp_path, command, "set1")
    run(tmp_path, "lecture_utils", "report", "set1")

    def assert_is_sound(page, formulas):
        page.evaluate("MathJax.startup.promise")
        assert page.locator("mjx-container").count() >= formulas and page.title() != "ran"
        expect(page.locator("body")).to_contain_text("1c, the spectrum kernel")
        expect(page.locator("body")).to_contain_text("<script>document.title")

    for name, formulas in [("feedback/me/set1/feature_maps.html", 100), ("report-set1.html", 0)]:
        with driver.offline_page(browser, url := (tmp_path / name).as_uri()) as page:
            page.goto(url)
            assert_is_sound(page, formulas)

    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as gradebook:
        submission = gradebook.find_submission_notebook("feature_maps", "set1", "me").id
    monkeypatch.chdir(tmp_path)
    with (
        driver.served("--allow-root", program="jupyterlab") as url,
        driver.offline_page(browser, url) as page,
    ):
        page.request.get(url)  # It sets the cookie.
        page.goto(url.replace("/lab?", f"/formgrader/submissions/{submission}/?"))
        assert_is_sound(page, 100)
        expect(page.locator("#features_test")).to_have_attribute("placeholder", "7")
        with page.expect_response(lambda response: response.request.method == "PUT"):
            driver.type_into(page.locator("#written"), 9)
            page.keyboard.press("Tab")
    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as gradebook:
        assert gradebook.find_submission("set1", "me").score == 80 + 9
