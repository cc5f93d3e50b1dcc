// Runs in each page before its own scripts. It finds the controls worth pressing, and keeps one copy
// of the page, to which it adds whatever a press brings. drawing.py calls what is in `__bole`.
(() => {
  const NEXT = /^[^\p{L}\d]*(下一?[页頁]|后一?页|next|(go to )?(the )?next page)[^\p{L}\d]*$/iu;
  const MORE = /^\P{L}*(点击|點擊|继续)?(加载|加載|显示|查看|展开)(更多|全部)|^\P{L}*更多|^(load|show|see|view) (more|all)\b|^more\b/iu;
  const NEVER = new RegExp(
    "登[录陆錄]|注册|提交|删除|退出|订阅|赞|关注|收藏|投票|预约|挂号|购买|举报|验证|打印|分享|^(中文|en|english|简体|繁體)$" +
      "|\\b(log ?(in|out)|sign ?(in|up|out)|register|submit|delete|subscribe|like|follow|vote|buy|accept|verify|print|share)\\b",
    "i",
  );
  const SECTION = /简介|研究|论文|论著|成果|项目|经历|教学|获奖|专利|\b(bio|research|publications|teaching|education|awards)/i;
  const CHOICE = /^([A-Z](\s?[-–~]\s?[A-Z])?|[正副]?(教授|研究员|高级|主任医师)|讲师|博导|硕导)$/;
  const CURRENT = /(^|[\s_-])(active|on|cur|curr|current|now|this|selected)($|\s)/i;
  const WIDGET = "[class*=swiper], [class*=carousel], [class*=slick], [class*=calendar], [class*=picker]";
  const PAGER = "[class*=page i], [class*=pagi i], [id*=page i], [class*=fenye i], [id*=fenye i]";
  const TAB = "[role=tab], [data-toggle=tab], [data-bs-toggle=tab], [aria-expanded=false], :not([open]) > summary";
  const UNSEEN = /^(script|style|noscript|template|svg)$/;
  const QUIET_MS = 60;
  const MOST_BOXES = 40; // that are scrolled to at a time, or options that are chosen

  for (const name of ["RTCPeerConnection", "webkitRTCPeerConnection", "WebTransport", "SharedWorker"]) {
    delete window[name];
  }
  let opened = null;
  window.open = (url) => void (opened = url && URL.parse(url, document.baseURI)?.href);
  addEventListener("submit", (event) => (event.preventDefault(), event.stopImmediatePropagation()), true);

  const listening = new WeakSet();
  const listen = EventTarget.prototype.addEventListener;
  const scrolled = new Set();
  const unvisited = []; // boxes that wait to come into view
  EventTarget.prototype.addEventListener = function (type, ...rest) {
    if ((type === "click" || type === "change") && this instanceof Element) listening.add(this);
    if (type === "scroll") scrolled.add(this ?? window);
    return listen.call(this ?? window, type, ...rest);
  };
  const observe = IntersectionObserver.prototype.observe;
  IntersectionObserver.prototype.observe = function (target) {
    scrolled.add(window);
    if (target.localName !== "img") unvisited.push(target);
    return observe.call(this, target);
  };

  // --- Waiting

  const { setTimeout: later, clearTimeout: cancel } = window;
  const timers = new Map(); // their delays; those that timers keep setting, as a clock's, are left out
  let depth = 0;
  window.setTimeout = (action, delay, ...rest) => {
    if (typeof action !== "function") return later(action, delay, ...rest);
    const own = depth + 1;
    const id = later(() => {
      timers.delete(id);
      depth = own;
      try {
        action.apply(window, rest);
      } finally {
        depth = 0;
      }
    }, delay);
    if (own <= 2) timers.set(id, Number(delay) || 0);
    return id;
  };
  window.clearTimeout = (id) => (timers.delete(id), cancel(id));

  async function settled(longest) {
    const size = () => `${document.body?.textContent.length} ${document.links.length} ${location.href}`;
    for (let waited = 0, before; waited <= longest + 500; waited += QUIET_MS) {
      before = size();
      await new Promise((done) => later(done, QUIET_MS));
      const isDue = [...timers.values()].some((delay) => delay <= longest);
      const isBlank = longest > 1000 && !document.links.length && !(document.body?.innerText.length > 20);
      if (before === size() && !isDue && !isBlank && document.readyState !== "loading") return;
    }
  }

  // --- The copy

  const inert = document.implementation.createHTMLDocument();
  const lastCopy = new WeakMap();
  const seen = new Set();
  let values = new WeakMap();
  let kept, place, pressed;

  const childrenOf = (node) => {
    const slotted = node.assignedNodes?.();
    return slotted?.length ? slotted : [...(node.shadowRoot ?? node).childNodes];
  };
  const isUnseen = (node) => UNSEEN.test(node.localName) && node.type !== "application/ld+json";
  const addressOf = (node) => {
    const written = node.localName === "a" && node.getAttribute("href");
    return written && !/^\s*(javascript:|#(?![!/].)|$)/i.test(written) ? node.href : null;
  };

  function copy(node, children = childrenOf(node), copies = null) {
    const twin = inert.importNode(node, false);
    if (addressOf(node)) twin.setAttribute("href", node.href);
    copies?.set(node, twin);
    for (const child of children) {
      if (!isUnseen(child)) twin.appendChild(copy(child, childrenOf(child), copies));
    }
    return twin;
  }

  // The texts and links that have come or changed since the last call, each with its ancestors.
  function mark() {
    const before = values;
    const changed = [];
    values = new WeakMap();
    (function visit(node, path) {
      const value = node.nodeType === Node.TEXT_NODE ? node.data.trim() : addressOf(node);
      if (value) values.set(node, value);
      if (value && value !== before.get(node)) changed.push({ node, value, path });
      if (node.nodeType === Node.ELEMENT_NODE && !UNSEEN.test(node.localName)) {
        for (const child of childrenOf(node)) visit(child, { node, above: path });
      }
    })(document.body ?? document.documentElement, null);
    return changed;
  }

  // Counters and clocks change by themselves, so text that differs only in its numbers is no news.
  function newsIn(changed) {
    const keys = changed.map(({ node, value }) => (node.href ? value : value.replace(/[\d\s\p{P}]/gu, "")));
    const news = changed.filter((_, at) => keys[at].length > 1 && !seen.has(keys[at]));
    keys.forEach((key) => seen.add(key));
    return news;
  }

  function keep([sentTo]) {
    kept = copy(document.documentElement, undefined, lastCopy);
    add(kept.querySelector("head") ?? kept, "base", { href: document.baseURI });
    if (sentTo) add(kept, "meta", { "http-equiv": "refresh", content: `0; url=${sentTo}` });
    newsIn(mark());
    place = location.href;
  }

  function add(parent, tag, attributes) {
    const element = parent.appendChild(inert.createElement(tag));
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    return element;
  }

  // Adds the smallest block that holds all that is new, beside the copy of what it replaced.
  function gather(heading) {
    const changed = mark();
    const news = newsIn(changed);
    place = location.href;
    if (!news.length) return false;
    const line = (path) => (path ? [...line(path.above), path.node] : []);
    const lines = news.map(({ path }) => line(path));
    const shared = lines[0].filter((node, at) => lines.every((other) => other[at] === node));
    const block = heading ? /^(div|section|article|main|body)$/ : /^(div|section|article|main|body|[uod]l|tbody)$/;
    const region = shared.findLast((node) => block.test(node.localName)) ?? shared[0];
    const touched = new Set(changed.flatMap(({ node, path }) => [node, ...line(path)]));
    const twin = copy(region, childrenOf(region).filter((child) => touched.has(child)));
    const piece = region === document.body ? inert.createElement("div") : twin;
    if (piece !== twin) piece.append(...twin.childNodes);
    piece.removeAttribute("hidden");
    piece.removeAttribute("style");
    if (heading && !piece.textContent.trim().startsWith(heading)) {
      piece.prepend(Object.assign(inert.createElement("h2"), { textContent: heading }));
    }
    if (region !== document.body && lastCopy.has(region)) lastCopy.get(region).after(piece);
    else {
      const above = shared.slice(0, shared.indexOf(region));
      const known = above.findLastIndex((node) => lastCopy.has(node));
      const start = lastCopy.get(above[known] ?? document.body) ?? kept;
      above.slice(known + 1).reduce((parent, node) => parent.appendChild(copy(node, [])), start).append(piece);
    }
    if (heading) lastCopy.get(pressed.row)?.remove(); // its label now heads what it showed
    if (region !== document.body) lastCopy.set(region, piece);
    return true;
  }

  // --- Controls

  const textOf = (element) => element.textContent.replace(/\s+/g, " ").trim();
  const classOf = (element) => element.getAttribute("class") ?? "";
  const isCurrent = (element) =>
    CURRENT.test(classOf(element)) || element.matches("[aria-selected=true], [aria-current]");
  const isClickable = (element) =>
    listening.has(element) || element.onclick || element.matches("a, button, [role=tab], [role=button]");
  // One handler higher up may serve a whole list, and tell its rows apart by such an attribute.
  const hasKey = (element) =>
    [...element.attributes].some(({ name, value }) => /^data-(?!aos|wow|v-)|.id$/.test(name) && /[\d/]/.test(value));
  const innermost = (element) => element.querySelector("a, button") ?? element;

  function isSafe(element) {
    const [link, button] = [element.closest("a"), element.closest("button, input")];
    const label = textOf(element);
    const form = element.closest("form");
    // Some frameworks wrap the whole page in one form, its sign-in box too.
    const box = form?.querySelector("[name=__VIEWSTATE]") ? element.parentElement : form;
    return !(
      (link && addressOf(link)) ||
      box?.querySelector("[type=password], [type=email], textarea") ||
      (button?.form && button.type !== "button") ||
      element.closest(`[disabled], [aria-disabled=true], [class~=disabled], [class*=-disabled], ${WIDGET}`) ||
      (label.length < 16 && element.childElementCount < 3 && NEVER.test(label))
    );
  }

  function nextControl() {
    const small = [...document.body.querySelectorAll("a, button, li, span, div, p, i, b, em, strong, font, img, input")].filter(
      (element) => element.childElementCount < 3 && element.textContent.length < 200,
    );
    const named = (pattern) => (element) =>
      [textOf(element), element.title, element.alt, element.ariaLabel, element.type === "button" && element.value].some(
        (label) => label && label.length < 30 && pattern.test(label),
      );
    const inPager = small.filter((element) => element.parentElement.closest(PAGER));
    const isNumber = (element) => /^\d{1,4}$/.test(textOf(element));
    const numbers = inPager.filter(isNumber);
    const idle = numbers.filter((each) => !each.childElementCount && !isClickable(each) && !each.closest("a"));
    const current = numbers.find(isCurrent) ?? (idle.length === 1 ? idle[0] : null);
    for (const find of [
      () => small.filter(named(NEXT)),
      () => inPager.filter((each) => /(^|[\s_-])next($|\s)/i.test(classOf(each)) || /^[>›»]$/.test(textOf(each))),
      () => inPager.filter((each) => current && textOf(each) === String(Number(textOf(current)) + 1)),
      () => small.filter(named(MORE)),
    ]) {
      const controls = find().map(innermost);
      const leaves = controls.filter((each) => !controls.some((other) => other !== each && each.contains(other)));
      if (leaves.some(isSafe)) return leaves.find(isSafe);
    }
  }

  function isTab(element) {
    const label = textOf(element);
    if (!label || label.length > 30 || /^\d+$/.test(label) || NEXT.test(label)) return false;
    if (element.matches(TAB)) return true;
    const menu = element.localName === "option" && element.closest("select");
    if (menu) return !menu.form && menu.length <= MOST_BOXES && (menu.onchange || listening.has(menu));
    const item = element.parentElement.childElementCount === 1 ? element.parentElement : element;
    const row = [...item.parentElement.children].filter((each) => each.localName === item.localName);
    const isBar = /(^|[\s_-])tabs?(?!le)/i.test(`${classOf(item)} ${classOf(item.parentElement)} ${item.parentElement.id}`);
    const isLive = isClickable(element) || (isBar && !element.childElementCount);
    const isMarked = row.some((each) => isCurrent(each) || isCurrent(innermost(each)));
    return isLive && row.length > 1 && (isBar || isMarked || SECTION.test(label) || CHOICE.test(label));
  }

  // By label. Cards that share one, such as 详情, go by the text of their rows.
  function controls(kind) {
    const all = [...document.body.querySelectorAll("*")].filter(
      (element) => element.textContent.length < 1500 && !UNSEEN.test(element.localName),
    );
    const isCard = (element) =>
      (isClickable(element) || hasKey(element)) && !isTab(element) && !/^[\d\W]*$/.test(textOf(element).replace(/\p{L}/gu, "a"));
    const found = all
      .filter(kind === "tab" ? isTab : isCard)
      .filter((element) => isSafe(element) && ![...element.querySelectorAll("a")].some(addressOf))
      .filter((element) => ![NEXT, MORE, /^(上一?|首|尾|末)页$|^prev/i].some((each) => each.test(textOf(element))));
    const groupOf = (element) => `${element.parentElement.localName} ${element.localName} ${element.classList[0]}`;
    const groups = Map.groupBy(found, groupOf);
    const twins = Map.groupBy(found, textOf);
    const byLabel = new Map();
    for (const element of found) {
      let row = element;
      const others = kind === "tab" ? [] : twins.get(textOf(element)).filter((each) => !each.contains(element));
      while (others.length && textOf(row) === textOf(element) && row.parentElement) row = row.parentElement;
      if (kind === "tab" || groups.get(groupOf(element)).length > 1 || /^(li|tr)$/.test(row.localName)) {
        byLabel.set(textOf(row).slice(0, 150), { element, row, group: groupOf(element) });
      }
    }
    return byLabel;
  }

  function labels(kind) {
    const isOpen = ({ element }) => kind === "tab" && (isCurrent(element) || isCurrent(element.parentElement));
    const found = document.body ? [...controls(kind)] : [];
    return found.filter(([, each]) => !isOpen(each)).map(([label, each]) => [each.group, label]).slice(0, 500);
  }

  async function press(kind, label) {
    if (!document.body) return false;
    const found = kind === "next" ? { element: nextControl() } : controls(kind).get(label);
    const control = found?.element;
    pressed = found?.row && { kind, row: found.row, tag: found.row.localName, text: textOf(found.row) };
    opened = null;
    place = location.href;
    if (control?.localName === "option") {
      control.selected = true;
      control.closest("select").dispatchEvent(new Event("change", { bubbles: true }));
    } else if (control && kind === "tab") {
      innermost(control).dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
      control.dispatchEvent(new MouseEvent("mouseenter"));
      innermost(control).click();
    } else if (control) control.click();
    else if (kind === "next" && (scrolled.size || window.onscroll || document.onscroll)) {
      for (const box of unvisited.splice(0, MOST_BOXES)) {
        box.scrollIntoView();
        await new Promise((done) => later(done, QUIET_MS));
      }
      scrollTo(0, document.documentElement.scrollHeight);
      for (const target of new Set([window, document, ...scrolled])) {
        if (target instanceof Element) target.scrollTop = target.scrollHeight;
        target.dispatchEvent(new Event("scroll"));
      }
    } else return false;
    return true;
  }

  // Returns the address that the last press led to, if that is another page.
  function comeBack([sentTo]) {
    const pathOf = (url) => url.replace(/\?[^#]*/g, "").replace(/#(?![!/]).*/, "");
    const isCard = pressed.kind === "card";
    const hasMoved = pathOf(location.href) !== pathOf(place) || (isCard && location.href !== place);
    const target = opened || sentTo || (hasMoved && location.href);
    if (!target) return null;
    const twin = [...kept.querySelectorAll(pressed.tag)].findLast((each) => textOf(each) === pressed.text);
    (twin ?? add(kept, "div", {})).setAttribute("onclick", `open("${target.replaceAll("'", "%27")}")`);
    if (hasMoved) {
      history.replaceState(null, "", place); // going back could leave the page
      dispatchEvent(new PopStateEvent("popstate", { state: null }));
      dispatchEvent(new HashChangeEvent("hashchange", { oldURL: target, newURL: place }));
    }
    return target;
  }

  function leadOn([sentTo]) {
    if (opened || sentTo) add(kept, "link", { rel: "next", href: opened || sentTo });
  }

  const api = {
    settled, keep, gather, labels, press, comeBack, leadOn,
    mark: () => void mark(),
    shows: (label) => controls("card").has(label),
    markup: (most) => `<!doctype html>${kept.outerHTML}`.slice(0, most),
  };
  Object.defineProperty(window, "__bole", { value: Object.freeze(api) });
})();
