// Keeps the progress of a build fresh. The page stays as it is, so that no tick or typing is lost.
async function refresh() {
  const shown = document.querySelector("[data-progress]");
  if (!shown) return;
  const reply = await fetch(shown.dataset.progress, { redirect: "error" }).catch(() => null);
  if (reply?.ok) {
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html").body.firstElementChild;
    shown.replaceWith(fresh);
    if (fresh.matches(".done") && !document.querySelector("[data-row]")) location.reload();
  }
  setTimeout(refresh, 1000);
}
refresh();
