// "/" goes to the search box.
"use strict";

document.addEventListener("keydown", (event) => {
  const isShortcut = event.key === "/" && !event.ctrlKey && !event.metaKey;
  if (isShortcut && !event.target.matches("input, select")) {
    event.preventDefault();
    const box = document.querySelector("input[type=search]");
    box.focus();
    box.select();
  }
});
