// Choosing a site: the form, the preview, and the way back to every crawl so far.

const BETWEEN_LISTINGS = 1000; // milliseconds

const propertyOf = (field) => (field.type === "checkbox" ? "checked" : "value");
const readForm = () => Object.fromEntries(fields.map((field) => [field.name, field[propertyOf(field)]]));

/** It starts with what was typed before a reload, or else with the settings of the crawl that led here. */
async function showSetup(from) {
  const { defaults, crawls } = await get("crawls");
  const settings = { ...(crawls.find((crawl) => crawl.number === Number(from))?.fields ?? defaults) };
  settings.url = query.get("url") ?? settings.url;
  for (const field of fields) field[propertyOf(field)] = (history.state?.draft ?? settings)[field.name] ?? "";
  $("more").open = [...$("more").querySelectorAll("[name]")].some((field) => field[propertyOf(field)]);

  listCrawls(crawls).catch(complain);
  $("setup").hidden = false;
  $("url").focus();
  forgetPreview();
  if (settings.url && !history.state?.draft && !query.has("crawl")) await preview();
}

/** Each row is brought up to date in place while any crawl runs, so that the list keeps its focus and its length. */
async function listCrawls(crawls) {
  const states = new Map(crawls.map((crawl) => [crawl.number, el(".muted")]));
  const row = ({ number, fields }) => [el("a", { href: `?crawl=${number}` }, decoded(fields.url)), states.get(number)];
  $("crawls").replaceChildren(el("h3", "Your crawls"), el(".card", longList(crawls, row, { first: 3 })));
  $("crawls").hidden = !crawls.length;
  for (;;) {
    for (const { number, outcome, error } of crawls) {
      states.get(number)?.replaceChildren(el("span", reword(outcome ?? error ?? "Running…")));
    }
    if (crawls.every((crawl) => crawl.outcome || crawl.error)) return;
    await pause(BETWEEN_LISTINGS);
    ({ crawls } = await get("crawls"));
  }
}

let pendingPreview = new AbortController();

/** So that neither a page nor its error can appear under another address. */
function forgetPreview(words = "Press Enter in the address to see its page here.") {
  pendingPreview.abort();
  pendingPreview = new AbortController();
  $("preview").replaceChildren(el("p.empty", words));
  $("remark").replaceChildren();
  return pendingPreview.signal;
}

async function preview() {
  const signal = forgetPreview("Loading…");
  try {
    const page = await post("previews", readForm(), signal);
    if (page.remark) showRemark(page.remark);
    const facts = ` · ${decoded(page.url)} · ${count(page.links, "link")} · scripts are off`;
    const caption = el("p.caption", el("strong", page.title || "Untitled"), el("span.muted", facts));
    // A new frame each time: Chromium may never paint one that was hidden while it loaded.
    const frame = el("iframe", { title: "Preview", sandbox: "", tabindex: -1, src: page.frame });
    $("preview").replaceChildren(caption, frame);
  } catch (error) {
    if (signal.aborted) return;
    forgetPreview("There is no page to show.");
    $("remark").replaceChildren(el(".notice.error", el("p", reword(error.message))));
  }
}

/** The address changes only when the user asks for it, since the crawl's result is about that address. */
function showRemark({ sentence, other_root }) {
  function takeOtherRoot() {
    $("url").value = other_root;
    $("url").dispatchEvent(new Event("input", { bubbles: true }));
    preview();
  }
  const offer = other_root && el("p", el("button", { onclick: takeOtherRoot }, "Use that address"));
  $("remark").replaceChildren(el(".notice", el("p", reword(decoded(sentence))), offer));
}

function onSubmit(form, action) {
  $(form).addEventListener("submit", (event) => {
    event.preventDefault();
    $("problem").hidden = true;
    action();
  });
}

onSubmit("address", preview);
onSubmit("settings", () => $("address").reportValidity() && startCrawl("crawls", readForm()));
$("url").addEventListener("input", () => forgetPreview());
$("setup").addEventListener("input", () => {
  const url = $("url").value.replace(/(^|(?<=\/\/))[^/]*@/, ""); // a browser may save its history to disk
  history.replaceState({ draft: { ...readForm(), url } }, "");
});
