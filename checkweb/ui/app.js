// The page's three states: choosing a site, crawling it, and reading the report.

const $ = (id) => document.getElementById(id);
let previews = 0; // only the latest one may show its answer

function show(state) {
  for (const name of ["setup", "running", "report"]) $(name).hidden = name !== state;
  $("actions").hidden = state !== "report";
  $("problem").hidden = true;
}

function complain(error) {
  $("problem").textContent = error instanceof TypeError ? "checkweb is no longer running. Start it again." : error.message;
  $("problem").hidden = false;
}

async function ask(path, body) {
  const reply = await fetch(path, body && { method: "POST", body: JSON.stringify(body) });
  if (!reply.ok) throw new Error(await reply.text());
  return reply;
}

function caption(isPlaceholder, ...content) {
  $("caption").className = isPlaceholder ? "empty" : "";
  $("caption").replaceChildren(...content);
  $("frame").hidden = isPlaceholder;
}

async function preview() {
  const [mine, typed] = [++previews, $("url").value];
  show("setup");
  caption(true, "Loading…");
  try {
    const page = await (await ask("preview", { url: typed })).json();
    if (mine !== previews) return;
    if (page.moved && $("url").value === typed) $("url").value = page.url;
    $("frame").src = page.frame;
    caption(false, el("strong", page.title || "Untitled"), el("span.muted", ` · ${page.url} · ${count(page.links, "link")} · scripts are off`));
  } catch (error) {
    if (mine !== previews) return;
    caption(true, "There is no page to show.");
    complain(error);
  }
}

async function* jsonLines(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", piece; !(piece = await reader.read()).done; ) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

function showProgress({ done, known, in_flight, pages, broken, seconds, notice }, latest) {
  $("notice").textContent = notice ?? "";
  document.querySelector("progress").value = done / Math.max(known, 1);
  $("figures").replaceChildren(figures([
    ["URLs checked", `${number(done)} of ${number(known)}`], ["pages", pages], ["broken", broken],
    ["in flight", in_flight], ["a second", Math.round(done / (seconds || 1))],
  ]));
  $("latest").replaceChildren(...latest.map(([verdict, url]) => el("li", badge(verdict), " ", url)));
}

async function crawl() {
  if (!$("address").reportValidity()) return;
  show("running");
  $("crawling").textContent = `Crawling ${$("url").value.replace(/(^|(?<=\/\/))[^/]*@/, "")}`;
  showProgress({ done: 0, known: 1, in_flight: 0, pages: 0, broken: 0, seconds: 0 }, []);
  $("stop").focus();
  try {
    const settings = { url: $("url").value, ...Object.fromEntries(new FormData($("settings"))) };
    for await (const message of jsonLines(await ask("crawl", settings))) {
      if (message.error) throw new Error(message.error);
      showProgress(message.progress, message.latest);
    }
    await openReport();
  } catch (error) {
    show("setup");
    complain(error);
  }
}

async function openReport() {
  showReport($("report"), await (await ask("report.data")).json());
  show("report");
  $("report").querySelector(".list")?.focus({ preventScroll: true });
}

async function start() {
  const { url, fields, hasReport } = await (await ask("start")).json();
  for (const [name, value] of Object.entries(fields)) $("settings").elements[name].value = value;
  $("url").value ||= url;
  if (hasReport) await openReport();
  else if (url) await preview();
}

for (const [form, action] of [["address", preview], ["settings", crawl]]) {
  $(form).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}
$("stop").addEventListener("click", () => ask("stop", {}).catch(complain));
$("again").addEventListener("click", () => {
  show("setup");
  $("url").focus();
});
start().catch(complain);
