// Keeps a page of live figures current, around whatever someone is using on it.
const SECONDS = Number(document.currentScript.dataset.seconds ?? 30);
const touched = new WeakSet();

function counterpart(part, within) {
  const identity = (each) => [each.getAttribute("action"), each.getAttribute("href"), each.querySelector("button")?.value].join();
  return [...within.querySelectorAll(part.localName)].find((each) => identity(each) === identity(part));
}

// Taking `held` out of the page, even for a moment, would close a list or break off an input method.
function replaceAround(held, fresh) {
  if (held.matches("main") || fresh.matches("main")) return;
  const siblings = [...fresh.parentNode.childNodes];
  for (const each of [...held.parentNode.childNodes]) if (each !== held) each.remove();
  held.before(...siblings.slice(0, siblings.indexOf(fresh)));
  held.after(...siblings.slice(siblings.indexOf(fresh) + 1));
  held.parentNode.className = fresh.parentNode.className;
  replaceAround(held.parentNode, fresh.parentNode);
}

function show(fresh) {
  const main = document.querySelector("main");
  const held = document.activeElement.closest("main form, main a");
  for (const form of main.querySelectorAll("form")) if (touched.has(form) && form !== held) counterpart(form, fresh)?.replaceWith(form);
  const place = held && counterpart(held, fresh);
  if (place) replaceAround(held, place);
  else main.replaceChildren(...fresh.childNodes);
}

async function refresh() {
  if (document.hidden) return;
  try {
    const reply = await fetch(location.href, { redirect: "error", signal: AbortSignal.timeout(SECONDS * 1000) });
    if (!reply.ok) throw new Error(reply.statusText);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    // Text that is being copied stays, unless the verdict in the title has changed.
    if (getSelection().isCollapsed || page.title !== document.title) show(page.querySelector("main"));
    document.title = page.title;
  } catch {
    document.getElementById("unreachable").hidden = false;
  }
}

document.addEventListener("input", (event) => touched.add(event.target.form));
setInterval(refresh, SECONDS * 1000);
document.addEventListener("visibilitychange", refresh);
