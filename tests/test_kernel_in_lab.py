"""The progress bar, the input box and the stop button, as JupyterLab shows them."""

import nbformat
from browser import Browser, Notebook, jupyterlab
from selenium.webdriver.common.keys import Keys

CELLS = [
    """import ("context"; "fmt"; "github.com/gpnb/gpnotes/gpnb/progress")
fmt.Println("before")
task := progress.Start(context.Background(), "fitting", 2)
task.Step()
var name string
fmt.Scan(&name)
task.Finish()
fmt.Println("hello", name)""",
    'fmt.Println("spinning")\nfor {}',
]


def test_bar_input_and_stop(gpnb, tmp_path):
    (home := tmp_path / "home").mkdir()
    saved = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in CELLS])
    saved.metadata.kernelspec = {"name": "gpnb", "display_name": "Go (gpnb)"}
    nbformat.write(saved, tmp_path / "a.ipynb")
    with jupyterlab(["jupyter-lab"], tmp_path, home) as server, Browser() as browser:

        def shows(text):
            browser.wait(f"[...document.querySelectorAll('.jp-OutputArea')].some(e => e.innerText.includes({text!r}))")

        notebook = Notebook(browser, server, "a.ipynb")
        browser.js("jupyterapp.commands.execute('notebook:run-all-cells')")
        shows("fitting: 1 of 2")
        assert browser.each(".jp-OutputArea progress", "e.position") == [0.5]
        browser.screenshot("kernel-progress")
        browser.wait("document.querySelector('.jp-Stdin-input')").send_keys("gopher", Keys.ENTER)
        shows("hello gopher")
        shows("spinning")
        assert not browser.each(".jp-OutputArea progress")
        notebook.command("notebook:interrupt-kernel")
        shows("Interrupted")
        browser.screenshot("kernel-stopped")
