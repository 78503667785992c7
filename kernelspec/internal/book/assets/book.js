// Typesets the mathematics, and works the buttons. The pages can be read without it.
"use strict";

(() => {
  const root = document.documentElement;

  // Storage throws where the browser blocks it; the choice then lasts for one page.
  function withStorage(use) {
    try {
      use(localStorage);
    } catch {}
  }

  // This runs before the page is drawn, so that it never flashes in the other theme.
  withStorage((storage) => (root.style.colorScheme = storage.getItem("gpnb-theme") ?? ""));

  function switchTheme() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (root.style.colorScheme || system) === "dark" ? "light" : "dark";
    root.style.colorScheme = next === system ? "" : next;
    withStorage((storage) => storage.setItem("gpnb-theme", root.style.colorScheme));
  }

  function typeset() {
    // One set of macros, so that a \newcommand holds for the rest of the page, as in Jupyter.
    const macros = { "\\label": (input) => (input.consumeArgs(1), "") };
    for (const span of document.querySelectorAll(".math")) {
      const displayMode = span.classList.contains("display");
      // Jupyter's MathJax lets \newcommand replace a command, such as \R, that KaTeX has already.
      const tex = span.textContent.replace(/\\(?:re)?newcommand(?=\s*\{?\s*(\\[a-zA-Z]+))/g, (_, name) => {
        macros[name] = "";
        return "\\renewcommand";
      });
      try {
        span.innerHTML = katex.renderToString(tex, { displayMode, macros, globalGroup: true, strict: false });
      } catch (error) {
        span.classList.add("trouble");
        span.title = error.message;
      }
    }
  }

  function addCopyButton(block) {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Copy" });
    button.addEventListener("click", async () => {
      await navigator.clipboard.writeText(block.querySelector("code").textContent);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy"), 1500);
    });
    block.append(button);
  }

  document.addEventListener("DOMContentLoaded", () => {
    if (window.katex) typeset();
    if (navigator.clipboard) document.querySelectorAll(".book-code").forEach(addCopyButton);
    document.querySelector(".book-theme").addEventListener("click", switchTheme);

    const contents = document.getElementById("book-contents");
    if (!contents) return;
    contents.addEventListener("click", (event) => event.target.closest("a") && contents.togglePopover(false));
    contents.scrollTop = contents.querySelector("[aria-current]").offsetTop - contents.clientHeight / 3;
  });
})();
