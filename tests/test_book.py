"""Every exported page works in a browser with the network off."""

import html
import subprocess
import urllib.parse
import urllib.request
from pathlib import Path

import nbformat
import pytest
from browser import Browser
from course import LESSONS, NOTEBOOKS, read, tagged
from nbconvert import HTMLExporter
from selenium.webdriver import Keys

PHONE, DESKTOP = (375, 740), (1280, 900)

# The text of the prose outside code and formulas, where TeX is a formula that was not recognised.
PLAIN_PROSE = """
    const copy = document.querySelector('main').cloneNode(true);
    copy.querySelectorAll('.math, pre, code, .book-output').forEach(e => e.remove());
    return copy.textContent;
"""


@pytest.fixture(scope="module")
def site(gpnb, tmp_path_factory):
    """The book, moved after it was written, as it is when someone is sent it."""
    written = tmp_path_factory.mktemp("written")
    paths = [NOTEBOOKS / f"{lesson}.ipynb" for lesson in LESSONS]
    log = subprocess.run([gpnb, "export", "--out", written, *paths], check=True, capture_output=True, text=True).stderr
    assert "CDN" not in log, log
    return written.rename(written.with_name("the book"))


@pytest.fixture(scope="module")
def browser():
    with Browser(offline=True) as browser:
        yield browser


def visit(browser, site, name, size=DESKTOP):
    browser.resize(*size)
    browser.open((site / f"{name}.html").as_uri())


def path_of(url):
    return Path(urllib.request.url2pathname(urllib.parse.urlsplit(url).path))


@pytest.mark.parametrize("name", ["index", *LESSONS])
def test_page_is_whole(browser, site, name):
    visit(browser, site, name)
    assert browser.errors() == []
    assert browser.each(".math:not(:has(.katex))", "e.title || e.textContent") == []
    assert not set("$\\") & set(browser.js(PLAIN_PROSE))
    assert all(browser.each("img", "e.naturalWidth"))
    assert browser.each("a:not([href], [name], [id])") == [], "the export found nothing for these to link to"
    for url in set(browser.each("a[href]:not([href^='http'])", "e.href")):
        assert path_of(url).is_file(), url
        if fragment := urllib.parse.unquote(urllib.parse.urlsplit(url).fragment):
            assert f'id="{html.escape(fragment).replace("&#x27;", "&#39;")}"' in path_of(url).read_text(), url
    browser.screenshot(f"book-{name}")

    browser.resize(*PHONE)
    browser.js("document.querySelectorAll('details').forEach(e => e.open = true)")
    assert browser.js("return document.documentElement.scrollWidth") <= PHONE[0]


@pytest.mark.parametrize("lesson", LESSONS)
def test_lesson_has_its_parts(browser, site, lesson):
    notebook, place = read(lesson), LESSONS.index(lesson)
    visit(browser, site, lesson)
    shown = [output.data for cell in notebook.cells for output in cell.get("outputs", []) if "data" in output]

    assert len(browser.each(".book-figure img")) == sum("image/png" in data for data in shown) > 0
    assert all(len(alt) > 10 for alt in browser.each("main img", "e.alt"))
    assert browser.each(".book-code .keyword")
    assert browser.each(".book-prose details:has(code)", "e.open") == [False] * len(tagged(notebook, "solution"))
    (download,) = browser.each("a[download]", "e.href")
    assert path_of(download).read_bytes() == (NOTEBOOKS / f"{lesson}.ipynb").read_bytes()
    for relation, neighbours in {"prev": LESSONS[:place][-1:], "next": LESSONS[place + 1 :][:1]}.items():
        assert [path_of(url).stem for url in browser.each(f"a[rel={relation}]", "e.href")] == neighbours

    sweeps = browser.driver.find_elements("css selector", ".gpnb-sweep")
    assert len(sweeps) == sum("gpnb-sweep" in data.get("text/html", "") for data in shown)
    for sweep in sweeps:
        frames = []
        for key in (Keys.HOME, Keys.END):
            sweep.find_element("css selector", "input[type=range]").send_keys(key)
            (frame,) = (img for img in sweep.find_elements("tag name", "img") if img.is_displayed())
            frames.append(frame.get_attribute("src"))
        assert frames[0] != frames[1]
        middles = [e.rect["x"] + e.rect["width"] / 2 for e in (frame, sweep)]
        assert abs(middles[0] - middles[1]) <= 1, "the sweep is not centred"
    assert browser.errors() == []


def test_contents_lead_to_every_lesson(browser, site):
    visit(browser, site, "index")
    assert [path_of(url).stem for url in browser.each("main a", "e.href")] == LESSONS

    visit(browser, site, LESSONS[0], PHONE)
    contents = browser.driver.find_element("id", "book-contents")
    assert not contents.is_displayed()
    browser.driver.find_element("class name", "book-menu").click()
    assert contents.is_displayed()
    contents.find_element("link text", "Exercises").click()
    assert not contents.is_displayed()
    assert browser.js("return scrollY") > 0


@pytest.mark.parametrize("scheme", ["dark", "light"])
def test_theme_follows_the_system_and_the_button(browser, site, scheme):
    def is_dark():
        paper, ink = browser.js(
            "const style = getComputedStyle(document.body);"
            "return [style.backgroundColor, style.color].map(colour => +colour.match(/\\d+/)[0])"
        )
        return paper < ink

    browser.prefer(scheme)
    visit(browser, site, LESSONS[0])
    for dark in (scheme == "dark", scheme != "dark"):
        assert is_dark() == dark
        browser.driver.find_element("class name", "book-theme").click()


def test_faults_in_a_users_notebook_are_seen(gpnb, browser, tmp_path):
    """This also shows that the tests above can fail."""
    source = r"$\newcommand{\R}{\mathbb R}$ $\R$ $\nosuchcommand$ ![gone](gone.png)"
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(source)]), tmp_path / "mine.ipynb")
    subprocess.run([gpnb, "export", "--out", ".", "mine.ipynb"], cwd=tmp_path, check=True)
    visit(browser, tmp_path, "mine")
    assert browser.each(".math:not(:has(.katex))") == [r"\nosuchcommand"]
    assert browser.each("img", "e.naturalWidth") == [0]
    assert browser.js("console.error('seen'); return navigator.onLine") is False
    assert "seen" in str(browser.errors())


def test_nbconvert_keeps_figures_and_folds_solutions(browser, tmp_path):
    notebook = read(LESSONS[0])
    page, _ = HTMLExporter().from_notebook_node(notebook)
    (tmp_path / "page.html").write_text(page)
    visit(browser, tmp_path, "page")
    assert browser.each("details:has(pre)", "e.open") == [False] * len(tagged(notebook, "solution"))
    assert browser.each(".jp-OutputArea table")
    widths = browser.each(".jp-OutputArea img", "e.naturalWidth")
    assert widths and all(widths)
    browser.screenshot("nbconvert")
