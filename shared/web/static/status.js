// Keeps a page of live figures current, but never under the hands of someone who is using it.
const SECONDS = Number(document.currentScript.dataset.seconds ?? 30);

async function refresh() {
  const main = document.querySelector("main");
  if (document.hidden || main.contains(document.activeElement) || !getSelection().isCollapsed) return;
  try {
    const reply = await fetch(location.href, { signal: AbortSignal.timeout(SECONDS * 1000) });
    if (!reply.ok) throw new Error(reply.statusText);
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    main.replaceChildren(...page.querySelector("main").childNodes);
    document.title = page.title;
  } catch {
    document.getElementById("unreachable").hidden = false;
  }
}

setInterval(refresh, SECONDS * 1000);
document.addEventListener("visibilitychange", refresh);
