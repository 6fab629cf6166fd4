// Choosing a site: the form, the preview, and the way back to every crawl so far.

const propertyOf = (field) => (field.type === "checkbox" ? "checked" : "value");
const readForm = () => Object.fromEntries(fields.map((field) => [field.name, field[propertyOf(field)]]));

/** It starts with what was typed before a reload, or else with the settings of the crawl that led here. */
async function showSetup(from) {
  const { defaults, crawls } = await get("crawls");
  const settings = { ...(crawls.find((crawl) => crawl.number === Number(from))?.fields ?? defaults) };
  settings.url = query.get("url") ?? settings.url;
  for (const field of fields) field[propertyOf(field)] = (history.state?.draft ?? settings)[field.name] ?? "";
  $("more").open = [...$("more").querySelectorAll("[name]")].some((field) => field[propertyOf(field)]);

  $("crawls").replaceChildren(el("h3", "Your crawls"), el(".card", longList(crawls, crawlRow, { first: 3 })));
  $("crawls").hidden = !crawls.length;
  $("setup").hidden = false;
  $("url").focus();
  forgetPreview();
  if (settings.url && !history.state?.draft && !query.has("crawl")) await preview();
}

function crawlRow({ number, fields: { url }, outcome, error }) {
  return [el("a", { href: `?crawl=${number}` }, decoded(url)), el(".muted", reword(outcome ?? error ?? "Running…"))];
}

let pendingPreview = new AbortController();

/** So that neither a page nor its error can appear under another address. */
function forgetPreview(words = "Press Enter in the address to see its page here.") {
  pendingPreview.abort();
  pendingPreview = new AbortController();
  $("preview").replaceChildren(el("p.empty", words));
  return pendingPreview.signal;
}

async function preview() {
  const signal = forgetPreview("Loading…");
  try {
    const page = await post("previews", readForm(), signal);
    if (page.moved) $("url").value = page.url;
    const facts = ` · ${decoded(page.url)} · ${count(page.links, "link")} · scripts are off`;
    const caption = el("p.caption", el("strong", page.title || "Untitled"), el("span.muted", facts));
    // A new frame each time: Chromium may never paint one that was hidden while it loaded.
    const frame = el("iframe", { title: "Preview", sandbox: "", tabindex: -1, src: page.frame });
    $("preview").replaceChildren(caption, frame);
  } catch (error) {
    if (!signal.aborted) $("preview").replaceChildren(el("p.empty.broken", reword(error.message)));
  }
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
