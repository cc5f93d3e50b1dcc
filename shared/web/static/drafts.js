// Keeps what is typed into a form through a reload, Back or a lost connection, in this tab alone.
// A draft returns only to the account that typed it, and not after a sign-out or an erasure.
// A browser may write its tabs to disk, so a form with a password or `data-no-draft` has none.
const page = document.getElementById("drafts").dataset;
const HOURS = page.account ? 24 : 0.5;
const NOT_KEPT = ["csrf_token", "typed_by", "next"];
const TEXT = "textarea, input:not([type]), input[type=text], input[type=email], input[type=url], input[type=number]";
let sentFromHere;
const arrival = performance.getEntriesByType("navigation")[0];

function keyOf(form) {
  const address = new URL(form.getAttribute("action") ?? "", location.href);
  for (const name of ["lang", "next", "page"]) address.searchParams.delete(name);
  return `draft ${address.pathname}${address.search}`;
}

const signal = (form, name) => form.dispatchEvent(new Event(name, { bubbles: true }));
const storedKeys = () => Object.keys(sessionStorage).filter((key) => key.startsWith("draft "));
const stored = (key) => JSON.parse(sessionStorage.getItem(key));
const controlsOf = (form) =>
  [...form.querySelectorAll("input[name]:not([type=file]), textarea[name], select[name]")].filter((each) => !NOT_KEPT.includes(each.name));
const isTick = (control) => ["checkbox", "radio"].includes(control.type);
const valuesOf = (form) => controlsOf(form).map(({ name, value, type, checked }) => ({ name, value, type, checked }));
const typedIn = (values) =>
  JSON.stringify(values.filter((each) => (isTick(each) ? each.checked : each.type !== "hidden" && each.value.trim())).map((each) => [each.name, each.value.trim()]));
const hasDraft = (form) =>
  page.keeps && form?.method === "post" && form.querySelector(TEXT) && !form.matches("[data-no-draft], :has([type=password])");

function keep(form) {
  if (!hasDraft(form)) return;
  const draft = { account: page.account, shownAt: Number(page.shownAt), until: Date.now() + HOURS * 3600e3, values: valuesOf(form) };
  try {
    sessionStorage.setItem(keyOf(form), JSON.stringify(draft));
  } catch {
    sessionStorage.removeItem(keyOf(form)); // too long for the browser; an older one would mislead
  }
}

// Hidden values come back too, so that an old draft meets a newer save as a conflict.
function restore(form, values) {
  form.dispatchEvent(new CustomEvent("restoring", { detail: values.map((each) => each.name) }));
  const left = [...values];
  for (const control of controlsOf(form)) {
    const place = left.findIndex((each) => each.name === control.name && (!isTick(each) || each.value === control.value));
    if (place >= 0) Object.assign(control, isTick(control) ? { checked: left[place].checked } : { value: left[place].value });
    else if (control.matches(TEXT)) control.value = ""; // of a row that was removed
    if (place >= 0) left.splice(place, 1);
    if (control.matches(TEXT) && control.value !== control.defaultValue) control.closest("details")?.setAttribute("open", "");
  }
  notify(form, "restored").querySelector("button").addEventListener("click", () => {
    signal(form, "saved");
    loadAfresh();
  });
}

function notify(form, kind) {
  form.querySelector("[data-notice]")?.remove();
  const notice = document.getElementById("drafts").content.querySelector(`[data-notice=${kind}]`).cloneNode(true);
  const heading = form.querySelector(":scope > h1");
  heading ? heading.after(notice) : form.prepend(notice);
  return notice;
}

function loadAfresh() {
  addEventListener("beforeunload", (event) => event.stopImmediatePropagation(), { capture: true });
  location.replace(location.pathname + location.search);
}

// The server is asked, since a page that Back brings knows nothing of what has happened since.
async function review(isFromHistory) {
  if (!storedKeys().length && !(isFromHistory && page.account)) return;
  const reply = await fetch(page.validity, { cache: "no-store" }).catch(() => null);
  if (!reply?.ok) return addEventListener("online", () => review(isFromHistory), { once: true });
  const { account, since } = await reply.json();
  for (const key of storedKeys()) {
    const draft = stored(key);
    if (draft.shownAt < since || draft.until < Date.now() || (account && account !== draft.account)) sessionStorage.removeItem(key);
  }
  if (isFromHistory && page.account && (Number(page.shownAt) < since || (account && account !== page.account))) return loadAfresh();
  // Nothing tells one visitor from the next, so theirs returns only to the page that it was typed on.
  if (account !== page.account || !(account || isFromHistory || arrival.type === "reload")) return;
  for (const form of [...document.forms].filter(hasDraft)) {
    const draft = stored(keyOf(form));
    if (draft?.account === account && typedIn(draft.values) !== typedIn(valuesOf(form))) restore(form, draft.values);
    else if (draft && !isFromHistory && !page.isReply) sessionStorage.removeItem(keyOf(form));
  }
}

// A form that is taken leads on to another page. One that comes back is newer than its draft.
function settle(key) {
  const again = page.isReply && [...document.forms].find((form) => hasDraft(form) && keyOf(form) === key);
  if (again) keep(again);
  else if (arrival.redirectCount && !document.querySelector("[data-flashed].error")) sessionStorage.removeItem(key);
}

document.addEventListener("input", (event) => keep(event.target.closest("form")));
document.addEventListener("saved", ({ target }) => {
  sessionStorage.removeItem(keyOf(target));
  target.querySelector("[data-notice]")?.remove();
});
document.addEventListener("click", (event) => event.target.closest("[data-discard]") && signal(event.target.closest("form"), "saved"));
document.addEventListener("unreachable", (event) => notify(event.target, "unreachable"));
document.addEventListener("sending", ({ target }) => {
  keep(target);
  sessionStorage.setItem("sending", keyOf(target));
  if (stored(keyOf(target))) sentFromHere = keyOf(target);
});
addEventListener("submit", (event) => {
  if (!event.defaultPrevented && event.target.method === "post") signal(event.target, "sending");
});
addEventListener("pageshow", (event) => {
  const isFromHistory = event.persisted || arrival.type === "back_forward";
  const sent = sessionStorage.getItem("sending");
  sessionStorage.removeItem("sending");
  if (sent && !isFromHistory) settle(sent);
  // Back must not show the next person a form that has been taken.
  if (event.persisted && sentFromHere && !stored(sentFromHere)) loadAfresh();
  else review(isFromHistory);
});
