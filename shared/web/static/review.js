// Works the control whose data-key names the key that was pressed. In a list, that of the ticked rows,
// or else of the row with the focus.
const rows = [...document.querySelectorAll("[data-row]")];
const toggle = document.querySelector("[data-keys-on]");
const ROW_MOVES = { ArrowDown: 1, j: 1, n: 1, ArrowUp: -1, p: -1 };
let isLeaving = false; // a second key must not judge a record that is already on its way out

const currentRow = () => document.activeElement.closest("[data-row]");
const focusRow = (place) => rows[Math.max(0, Math.min(place, rows.length - 1))]?.querySelector("a").focus();

function controlFor(key) {
  const named = [...document.querySelectorAll("[data-key]")].filter((each) => each.dataset.key.split(" ").includes(key));
  const [forTicked, others] = [true, false].map((wanted) => named.filter((each) => each.matches("#ticked *") === wanted));
  if (forTicked.length && document.querySelector("[form=ticked]:checked")) return forTicked[0];
  return others.find((each) => [null, currentRow()].includes(each.closest("[data-row]")));
}

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), select, textarea");
  if (event.key === "Escape") event.target.blur();
  if (!toggle.checked || isTyping || isLeaving || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const control = controlFor(key);
  if (rows.length && key in ROW_MOVES) focusRow(rows.indexOf(currentRow()) + ROW_MOVES[key]);
  else if (!control || event.repeat) return;
  else if (control.matches("[type=search]")) control.select();
  else control.click();
  event.preventDefault();
});

// After a decision the list comes back without its row, and the one that took its place has the focus.
document.addEventListener("submit", (event) => {
  isLeaving = true;
  const place = rows.indexOf(event.target.closest("[data-row]"));
  if (place >= 0) sessionStorage.setItem("row", place);
});
addEventListener("pageshow", () => (isLeaving = false));
if (sessionStorage.getItem("row")) focusRow(Number(sessionStorage.getItem("row")));
sessionStorage.removeItem("row");

function showKeys() {
  document.body.classList.toggle("has-keys", toggle.checked);
  localStorage.setItem("keys", toggle.checked ? "on" : "off");
}
toggle.checked = localStorage.getItem("keys") !== "off";
toggle.addEventListener("change", showKeys);
toggle.closest("details").hidden = false;
showKeys();

for (const all of document.querySelectorAll("[data-tick-all]")) {
  all.hidden = false;
  all.addEventListener("change", () => rows.forEach((row) => (row.querySelector("[name=id]").checked = all.checked)));
}

// A field and the words that it came from light up together.
const marked = [...document.querySelectorAll("[data-mark]")];
function light(event) {
  const own = event.target.closest("[data-mark]")?.dataset.mark.split(" ") ?? [];
  for (const each of marked) each.classList.toggle("lit", each.dataset.mark.split(" ").some((mark) => own.includes(mark)));
}
document.addEventListener("mouseover", light);
document.addEventListener("focusin", light);
