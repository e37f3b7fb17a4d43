import shutil
from datetime import date

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.paperwork import invoice, receipt

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")
expect.set_options(timeout=120_000)

OPEN_DATE = invoice(date="04/09/2026").replace("€", "").replace("VAT", "Tax")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, serve):
    address, faults = str(serve().base_url), []
    with browser.new_context(base_url=address) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(address) or faults.append(request.url))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        yield page
    assert not faults


def test_upload_review_correct_ask_and_open_the_citation(desk, page):
    page.goto("/")
    page.set_input_files("#files", desk.put("bill.txt", invoice().replace("€120.00", "€170.00")))
    expect(page.locator(".documents .badge.warn")).to_have_text("Review")

    page.get_by_role("navigation", name="Main").get_by_text("Review").click()
    expect(page.locator("#review")).to_contain_text("but the total is")
    page.wait_for_load_state()
    page.keyboard.press("e")
    page.keyboard.type("120")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert desk.record("bill.txt").amount == 120

    page.goto("/ask")
    page.get_by_label("Question").fill("What is the date of the Norvik invoice?")
    page.keyboard.press("Enter")
    expect(page.locator(".answer")).to_contain_text("2026-03-14")
    expect(page.locator(".claims")).to_contain_text("Supported")
    page.locator(".citation").first.click()
    expect(page.locator("rect.shown").first).to_be_in_viewport()


def test_an_ordinary_review_takes_two_keystrokes(desk, page):
    desk.ingest({"a.txt": OPEN_DATE})
    desk.run("set a.txt currency EUR")
    page.goto("/review")
    second = page.locator("fieldset[name=issue_date] [type=radio]").nth(1).get_attribute("value")
    page.keyboard.press("2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert desk.record("a.txt").issue_date == date.fromisoformat(second)


def test_a_field_highlights_its_evidence_and_is_edited_in_place_and_undone(desk, page):
    desk.ingest({"a.txt": invoice()})
    page.goto(f"/documents/{desk.id('a.txt')}")
    reference = page.get_by_label("Reference number")
    reference.focus()
    expect(page.locator("rect.shown")).to_have_attribute("data-mark", "reference_number")
    reference.fill("X-9")
    reference.press("Enter")
    expect(page.locator("h1")).to_contain_text("X-9")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("h1")).to_contain_text("2041")
    page.get_by_role("tab", name="Intelligence").click()
    expect(page.get_by_role("tabpanel")).to_contain_text("extracted_fields")


def test_dropped_files_are_added_and_tagged_in_bulk_on_a_phone(desk, page):
    desk.ingest({"a.txt": invoice()})
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto("/")
    script = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'r.txt')); return data }"
    page.dispatch_event("main", "drop", {"dataTransfer": page.evaluate_handle(script, receipt())})
    expect(page.locator("[data-row]")).to_have_count(2)
    for box in page.locator("[name=ids]").all():
        box.check()
    page.get_by_placeholder("Tag").fill("audit")
    page.keyboard.press("Enter")
    expect(page.locator("a.tag", has_text="audit")).to_have_count(2)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_uploads_go_on_after_the_connection_was_lost(desk, page):
    page.goto("/")
    page.route("**/*", lambda route: route.abort())
    page.set_input_files("#files", desk.put("a.txt", invoice()))
    expect(page.get_by_text("DocMind does not answer")).to_be_visible()
    page.unroute("**/*")
    page.set_input_files("#files", desk.folder / "a.txt")
    expect(page.locator("[data-row]")).to_have_count(1)


def test_a_doubtful_duplicate_stands_beside_its_original(desk, page):
    desk.ingest({"a.txt": invoice(), "b.txt": invoice(net="700.00"), "broken.pdf": b""})
    page.goto("/review")
    expect(page.locator(".viewer.pair .sheet")).to_have_count(2)
    expect(page.get_by_role("button", name="Retry")).to_be_visible()
    page.keyboard.press("2")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Nothing to review")).to_be_visible()
    assert not any(record.duplicate_of for record in desk.records())
