// One crawl, which lives on the server: its progress, and then its report.

const BETWEEN_UPDATES = 200; // milliseconds
const DOWNLOADS = {
  HTML: "report.html",
  JSON: "report.json",
  "Findings CSV": "findings.csv",
  "Pages CSV": "pages.csv",
};

async function showCrawl(number) {
  const path = `crawls/${number}`;
  Object.assign($("again"), { href: `?from=${number}`, hidden: false });
  $("stop").addEventListener("click", () => post(`${path}/stop`).catch(complain));
  const crawl = await watch(path).finally(() => ($("running").hidden = true));
  if (crawl.error) {
    $("again").hidden = true;
    complain(new Error(crawl.error));
    return showSetup(number);
  }
  const wayOn = crawl.canGoOn && wayOnFrom(path, crawl);
  showReport($("report"), await get(`${path}/data.json`), { reword, wayOn });
  const links = Object.entries(DOWNLOADS).map(([label, name]) => el("a", { href: `${path}/${name}` }, label));
  $("downloads").replaceChildren("Download", ...links);
  $("downloads").hidden = false;
}

async function watch(path) {
  for (;;) {
    const crawl = await get(path);
    document.title = `checkweb: ${decoded(crawl.fields.url)}`;
    if (crawl.outcome || crawl.error) return crawl;
    showProgress(crawl);
    await pause(BETWEEN_UPDATES);
  }
}

function showProgress({ fields: { url }, progress = {}, latest = [] }) {
  const { done = 0, known = 1, in_flight = 0, pages = 0, broken = 0, seconds, notice } = progress;
  $("running").hidden = false;
  $("crawling").textContent = `Crawling ${decoded(url)}`;
  $("notice").textContent = notice;
  document.querySelector("progress").value = done / Math.max(known, 1);
  const [checked, rate] = [`${number(done)} of ${number(known)}`, Math.round(done / (seconds || 1))];
  $("figures").replaceChildren(
    figures({ "URLs checked": checked, pages, broken, "in flight": in_flight, "a second": rate }),
  );
  $("latest").replaceChildren(...latest.map(([verdict, subject]) => el("li", decoded(subject), badge(verdict))));
}

/** A crawl that was stopped keeps its limit, and one that has met its limit is offered ten times as much. */
function wayOnFrom(path, { urls, fields: { max_urls } }) {
  const limit = el("input", { name: "further", type: "number", min: urls + 1, placeholder: "no limit" });
  if (max_urls) limit.value = urls < max_urls ? max_urls : max_urls * 10;
  function goOn(event) {
    event.preventDefault();
    startCrawl(`${path}/go-on`, { max_urls: limit.value });
  }
  return el("form.way-on", { onsubmit: goOn }, el("button.primary", "Go on"), el("label", "up to ", limit, " URLs in all"));
}
