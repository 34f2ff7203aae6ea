// Keys work with no click first. The terminal reports its focus on the socket, so that must be open.
new MutationObserver((_, observer) => {
  if (document.body.classList.contains("-loaded")) {
    observer.disconnect();
    document.querySelector(".xterm-helper-textarea").focus();
  }
}).observe(document.body, { attributeFilter: ["class"] });

// The terminal would send these as control characters, and keep the browser from copying and pasting.
window.addEventListener("keydown", (event) => {
  if (!event.ctrlKey || event.altKey || event.shiftKey) return;
  if (event.keyCode === 86) event.stopPropagation(); // V, by the same code that the terminal goes by.
  if (event.keyCode === 67) document.execCommand("copy"); // C. It copies what was selected with Shift and the mouse.
}, true);
