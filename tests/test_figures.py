"""The gallery in JupyterLab: every figure shows, before the notebook is trusted and after."""

import json
import shutil
import subprocess
from pathlib import Path

from browser import Browser, Notebook, jupyterlab

ROOT = Path(__file__).resolve().parent.parent
PICTURES = ".jp-OutputArea-output > img"
OUTPUTS = ".jp-OutputArea-output"
ABOVE_THE_FOLD = "e.getBoundingClientRect().bottom <= e.closest('.jp-Notebook').getBoundingClientRect().bottom"
FRAMES = ".gpnb-sweep img"
SHOWN = "e.naturalWidth > 0 && e.offsetWidth > 0"


def look(browser, notebook, state):
    """Check that no picture is broken in either theme, and photograph every output whole."""
    for theme in ["light", "dark"]:
        notebook.theme(theme)
        browser.wait("[...document.images].every(e => e.complete)")
        assert all(browser.each(PICTURES, SHOWN))
        outputs, i = len(browser.each(OUTPUTS)), 0
        while i < outputs:
            browser.js(f"document.querySelectorAll('{OUTPUTS}')[arguments[0]].scrollIntoView()", i)
            browser.screenshot(f"gallery-{state}-{theme}-{i:02}")
            whole = sum(browser.each(OUTPUTS, ABOVE_THE_FOLD))
            assert whole > i, f"output {i} is taller than the window"
            i = whole


def test_gallery(gpnb, tmp_path):
    folder = tmp_path / "site"
    shutil.copytree(ROOT / "notebooks/data", folder / "notebooks/data")
    subprocess.run([gpnb, "run", "--out", folder / "docs", ROOT / "docs/gallery.ipynb"], check=True)
    cells = json.loads((folder / "docs/gallery.ipynb").read_text(encoding="utf-8"))["cells"]
    figures = sum(cell["cell_type"] == "code" for cell in cells) - 2  # all but the imports and the sweep

    with Browser() as browser, jupyterlab(["jupyter-lab"], folder, tmp_path) as server:
        browser.resize(1150, 3300)
        notebook = Notebook(browser, server, "docs/gallery.ipynb")
        browser.wait(f"document.querySelector('{FRAMES}')")
        look(browser, notebook, "untrusted")
        assert browser.each(PICTURES, "e.src.split(';')[0]") == ["data:image/png"] * figures
        assert all(browser.each(PICTURES, "2 * e.getAttribute('width') == e.naturalWidth"))
        assert browser.each(FRAMES, SHOWN) == [True] * 4
        assert len(set(browser.each(FRAMES, "e.getBoundingClientRect().top"))) < 4, "the frames are not side by side"

        notebook.run_all()
        browser.wait("document.querySelector('.gpnb-sweep input')")
        look(browser, notebook, "trusted")
        assert browser.each(PICTURES, "e.src.slice(0, 18)") == ["data:image/svg+xml"] * figures
        assert browser.each(FRAMES, SHOWN) == [True, False, False, False]
        browser.driver.find_element("css selector", ".gpnb-sweep input").send_keys("\ue014\ue014")  # right, twice
        assert browser.each(FRAMES, SHOWN) == [False, False, True, False]
        assert browser.each(".gpnb-sweep label") == ["ℓ = 1"]
