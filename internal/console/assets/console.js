// Shows times in the reader's zone, and keeps the part of a page marked #live up to date.

const local = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function localise(root) {
  for (const time of root.querySelectorAll("time")) time.textContent = local.format(new Date(time.dateTime));
  return root;
}

// fetchPage returns a page as a document. If the session has ended, it goes to the sign-in instead.
export async function fetchPage(url, options) {
  const response = await fetch(url, options);
  if (new URL(response.url).pathname === "/sign-in") location.reload();
  return { response, page: localise(new DOMParser().parseFromString(await response.text(), "text/html")) };
}

// morph changes only what differs, so that focus, selection and a click in progress survive.
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element) || old.nodeName !== fresh.nodeName || old.childNodes.length !== fresh.childNodes.length) {
    old.replaceWith(fresh);
    return;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  [...fresh.childNodes].forEach((child, i) => morph(old.childNodes[i], child));
}

async function follow() {
  const offline = document.getElementById("offline");
  for (let live; (live = document.querySelector("#live[data-next]")); ) {
    await new Promise((resolve) => setTimeout(resolve, (offline.hidden ? live.dataset.every : 5) * 1000));
    if (document.hidden) continue;
    const fresh = await fetchPage(live.dataset.next).then(({ page }) => page.getElementById("live"), () => null);
    offline.hidden = Boolean(fresh);
    if (fresh) morph(live, fresh);
  }
}

// A button whose work takes a while says so, and cannot be pressed twice.
document.addEventListener("submit", ({ submitter }) => {
  if (submitter?.dataset.busy) Object.assign(submitter, { disabled: true, textContent: submitter.dataset.busy });
});

localise(document);
follow();
