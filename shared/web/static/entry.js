// Adds and removes the entry form's rows in place, and warns before unsaved typing is left behind.
// Without this script, the same buttons ask the server.
const form = document.querySelector("form.entry");
let unsaved = "unsaved" in form.dataset;

function addRow(section) {
  const list = section.querySelector("ol");
  list.append(section.querySelector("template").content.cloneNode(true));
  list.lastElementChild.querySelector("input").focus();
}

function removeRow(row) {
  const next = row.nextElementSibling ?? row.previousElementSibling;
  (next?.querySelector("input") ?? row.closest("fieldset").querySelector("[name=add]")).focus();
  row.remove();
  unsaved = true;
}

form.addEventListener("click", (event) => {
  const button = event.target.closest("button[name=add], button[name=remove]");
  if (!button) return;
  event.preventDefault();
  if (button.name === "add") addRow(button.closest("fieldset"));
  else removeRow(button.closest("li"));
});

form.addEventListener("keydown", (event) => {
  // An input method's Enter only picks a word.
  if (event.key !== "Enter" || event.isComposing) return;
  const row = event.target.matches("input") && event.target.closest(".repeating li");
  if (event.ctrlKey || event.metaKey) form.requestSubmit();
  else if (row?.nextElementSibling) row.nextElementSibling.querySelector("input").focus();
  else if (row) addRow(row.closest("fieldset"));
  else return;
  event.preventDefault();
});

// The server would refuse a larger file together with everything that was typed.
form.elements.cv.addEventListener("change", ({ target }) => {
  const isTooLarge = target.files[0]?.size > Number(target.dataset.most);
  if (isTooLarge) target.value = "";
  const note = document.getElementById("cv-note");
  note.className = isTooLarge ? "fault" : "quiet";
  note.role = isTooLarge ? "alert" : null;
});

// A draft may have more rows than the page: see drafts.js.
form.addEventListener("restoring", ({ detail: names }) => {
  for (const section of form.querySelectorAll(".repeating")) {
    const row = section.querySelector("template").content;
    const wanted = names.filter((name) => name === row.querySelector("input").name).length;
    const list = section.querySelector("ol");
    while (list.children.length < wanted) list.append(row.cloneNode(true));
  }
  unsaved = true;
});

form.addEventListener("input", () => (unsaved = true));
form.addEventListener("submit", ({ submitter }) => {
  unsaved = false;
  document.getElementById("filling").hidden = submitter?.name !== "fill";
});
addEventListener("pageshow", () => (document.getElementById("filling").hidden = true));
form.querySelector(".actions a").dataset.discard = "";
form.addEventListener("saved", () => (unsaved = false));
window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
