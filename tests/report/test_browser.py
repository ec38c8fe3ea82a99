"""report.html in headless Chromium."""

import shutil

import pytest
from report.made_up_study import AWKWARD

sync_api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@pytest.fixture(scope="module")
def browser():
    with sync_api.sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        yield launched
        launched.close()


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a lone copy of a report's page, and fails on any other request or any error."""
    copy = tmp_path / "report.html"
    requests, errors = [], []

    def open_page(report, width=1280, **options):
        shutil.copy(report / "report.html", copy)
        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(copy.as_uri())
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert [url for url in requests if not url.startswith("data:")] == [copy.as_uri()]
    assert errors == []


def shown_tables(page, section):
    return page.locator(f"#{section} .option table:visible").evaluate_all("t => t.map(x => x.id)")


def column(table, index):
    return table.locator(f"tbody tr > :nth-child({index + 1})").all_text_contents()


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_opens_with_findings_and_never_scrolls_sideways(visit, full_report, width):
    page = visit(full_report, width)
    assert page.locator("h2").first.text_content() == "Findings"
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.locator("#findings img").is_visible()
    page.evaluate("document.querySelectorAll('details').forEach(item => item.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_reader_chooses_a_measure_and_a_dataset(visit, full_report):
    page = visit(full_report)
    assert shown_tables(page, "results") == ["table-measure_ranking_loss", "table-dataset_cal500"]
    measure, dataset = page.locator("#results select").all()
    measure.select_option(label="macro-AUC")
    dataset.select_option(label="medical")
    assert shown_tables(page, "results") == ["table-measure_macro_auc", "table-dataset_medical"]
    measure.select_option(label="show all")
    assert len(shown_tables(page, "results")) == 11 + 1


def test_sorting_is_numeric_and_keeps_missing_cells_last(visit, awkward_report):
    table = visit(awkward_report).locator("#table-measure_ranking_loss")
    original = column(table, 3)
    ascending = sorted(set(original) - {"n/a"}, key=lambda cell: float(cell.split()[0]))
    for expected in ([*ascending, "n/a"], [*ascending[::-1], "n/a"], original):
        table.get_by_role("button", name="$x$").click()
        assert column(table, 3) == expected


def test_names_stay_text(visit, awkward_report):
    page = visit(awkward_report, 360)
    headings = page.locator("#table-average_ranks thead button").all_text_contents()
    assert headings[1:] == AWKWARD
    assert page.locator("i").count() == 0
    assert AWKWARD[0] in page.locator("#findings li").first.text_content()


def test_without_scripts_every_table_is_visible(visit, full_report):
    page = visit(full_report, java_script_enabled=False)
    assert page.locator("#results .option table:visible").count() == 11 + 5


def test_a_table_wider_than_a_phone_says_so(visit, full_report):
    page = visit(full_report, 360)
    wide = page.locator(".clipped > #table-average_ranks")
    sync_api.expect(wide).to_have_count(1)
    page.set_viewport_size({"width": 1280, "height": 800})
    sync_api.expect(wide).to_have_count(0)
