const search = /** @type {HTMLInputElement} */ (document.getElementById("search"));
const filter = /** @type {HTMLSelectElement} */ (document.getElementById("filter"));
const count = /** @type {HTMLOutputElement} */ (document.getElementById("count"));
const none = /** @type {HTMLElement} */ (document.getElementById("none"));

/** The effects' cards, and the files' lists of diagnostics. */
const items = Array.from(
  /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-state]")),
  (element) => ({ element, text: (element.textContent ?? "").toLowerCase() }),
);

/**
 * Shows the items that pass the filter and hold every word searched for.
 * @returns {void}
 */
function update() {
  const words = search.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const { element, text } of items) {
    const passes = !filter.value || filter.value.includes(element.dataset.state ?? "");
    element.hidden = !(passes && words.every((word) => text.includes(word)));
    if (!element.hidden && element.localName === "article") shown += 1;
  }
  count.value = search.value || filter.value ? `${shown} of ` : "";
  none.hidden = shown > 0;
}

search.addEventListener("input", update);
filter.addEventListener("input", update);
// A reload may have kept what was typed.
update();
