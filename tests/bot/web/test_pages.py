import os
import re
import shutil
import socket
from pathlib import Path

import pytest

from tests.browsing import PATIENCE, chromium, served
from tests.chatfiles import CALM, FIGHT, START, chat, csv_export, json_export
from tests.tiny_models import classifier

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=PATIENCE * 1000)
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")

MARKUP = "<img src=x onerror=alert(1)> ![x](x) **x**"
MARKED_UP = chat(CALM * 2 + FIGHT + [("dan", MARKUP)])
EXPORT = json_export(MARKED_UP, name="</h3><script>alert(1)</script>")


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    pytest.importorskip("streamlit")
    folder = tmp_path_factory.mktemp("web")
    env = os.environ | {"SIMMER_CONFIG_DIR": str(folder), "STREAMLIT_SERVER_ADDRESS": "127.0.0.2"}
    with served(cwd=folder, env=env) as port:
        yield port


@pytest.fixture
def page(browser):
    """A page that fails its test if a script speaks up or anything is asked of another host."""
    page, strays = browser.new_page(), []
    page.set_default_timeout(PATIENCE * 1000)
    page.on("dialog", lambda dialog: (strays.append(dialog.message), dialog.dismiss()))
    elsewhere = re.compile(r"^https?://(?!127\.0\.0\.1:)")
    page.route(elsewhere, lambda route: (strays.append(route.request.url), route.abort()))
    yield page
    page.close()
    assert strays == []


def drop(page, port, name, content):
    page.goto(f"http://127.0.0.1:{port}")
    page.get_by_role("tab", name="Your server's history").click()
    upload = {"name": name, "mimeType": "text/plain", "buffer": content.encode()}
    page.locator("input[type=file]").set_input_files(upload)


def check_incident(page):
    case = page.locator("article.case")
    expect(case.locator("h3")).to_contain_text("Conflict in #</h3><script>alert(1)</script>")
    expect(case).to_contain_text(MARKUP)
    expect(case).to_contain_text("hostile messages in")
    expect(case.locator("img, script")).to_have_count(0)
    expect(page.locator("#sensitivities tr")).to_have_count(4)
    heat = page.get_by_alt_text("Heat over time")
    expect(heat).to_be_visible()
    assert heat.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0


def test_the_report_is_one_file_in_which_text_stays_text(simmer, page):
    Path("a.json").write_text(EXPORT)
    simmer("replay", "a.json", "--report", "r.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 380, "height": 800})
    page.goto(address := Path("r.html").resolve().as_uri())
    check_incident(page)
    assert [url for url in requests if not url.startswith("data:")] == [address]
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


def test_a_pasted_text_gets_its_timeline_drift_and_scores(page, port):
    page.goto(f"http://127.0.0.1:{port}")
    page.get_by_label("Paste a message").fill(f"I love this, thank you! I hate you {MARKUP}")
    page.get_by_role("button", name="Analyze").click()
    expect(page.get_by_role("cell", name=re.compile(r"^2\. I hate you <img"))).to_be_visible()
    expect(page.get_by_alt_text(re.compile("^Drift 1.00"))).to_be_visible()
    expect(page.get_by_text("Overall sentiment")).to_be_visible()
    expect(page.get_by_text("90% interval")).to_have_count(3)
    page.get_by_label("Paste a message").fill("123")
    page.get_by_role("button", name="Analyze").click()
    expect(page.get_by_text("nothing to judge")).to_be_visible()


def test_a_dropped_export_shows_its_incidents_and_mood_reports(page, port):
    drop(page, port, "a.json", EXPORT)
    check_incident(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the full report").click()
    assert "would have raised 1 alert" in download.value.path().read_text("utf-8")
    page.get_by_role("tab", name="Mood reports").click()
    expect(page.get_by_alt_text(re.compile("^These 7 messages read angrier"))).to_be_visible()


def test_ambiguous_dates_are_settled_on_the_page(page, port):
    drop(page, port, "a.csv", csv_export(chat(FIGHT, start=START.replace(day=4)), "%d/%m/%Y %H:%M"))
    expect(page.get_by_text("a.csv, line 2: nothing in the file tells day")).to_be_visible()
    page.get_by_text("Day first", exact=True).click()
    expect(page.locator("article.case h3")).to_contain_text("2024-03-04")


def test_it_listens_on_its_own_address_whatever_streamlit_is_told(simmer, port):
    with socket.create_server(("127.0.0.2", port)):
        assert f"Port {port} is taken" in simmer("web", "--port", port).stderr


def test_engines_are_compared_and_a_bad_choice_is_a_sentence(page, port):
    classifier(Path("tiny"), ["joy", "anger"])
    page.goto(f"http://127.0.0.1:{port}")
    choose = page.get_by_role("combobox", name=re.compile("Engines to set beside"))
    for choice in ("**oops**", f"emotion={Path('tiny').resolve()}"):
        choose.click()
        choose.fill(choice)
        page.get_by_role("option", name=choice).click()
        expect(page.get_by_text("'**oops**' is not SIGNAL=NAME")).to_be_visible()
    expect(page.get_by_alt_text(re.compile("^fast: drift .* tiny: drift"))).to_be_visible()
