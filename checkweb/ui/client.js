// Talking to checkweb, and saying what it says in the page's own words.

const $ = (id) => document.getElementById(id);
const query = new URLSearchParams(location.search);
const fields = [...document.querySelectorAll("#setup [name]")];
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

async function request(path, options) {
  const reply = await fetch(path, options).catch(() => null);
  if (!reply) throw new Error("checkweb is no longer running, and its crawls are gone. Start it again.");
  if (!reply.ok) throw new Error((await reply.text()) || "checkweb no longer has this crawl.");
  return reply;
}

const get = async (path) => (await request(path)).json();
const post = async (path, body = {}, signal) =>
  (await request(path, { method: "POST", body: JSON.stringify(body), signal })).json();

function complain({ message }) {
  $("problem").replaceChildren(...message.split("\n").map((line) => el("p", reword(line))));
  $("problem").hidden = false;
  $("problem").scrollIntoView({ block: "nearest" });
}

/** Once checkweb has exited, a download would fail silently and a link would take the report off the screen. */
function followIfThere(event) {
  const anchor = event.target.closest("a[href]:not([target])");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  request(anchor.href, { method: "HEAD" }).then(() => location.assign(anchor.href), complain);
}

let isStarting = false;

async function startCrawl(path, settings) {
  if (isStarting) return; // a second Enter or click
  isStarting = true;
  try {
    location.assign(`?crawl=${(await post(path, settings)).number}`);
  } catch (error) {
    isStarting = false;
    complain(error);
  }
}

/** A sentence for the terminal names options and commands. Here they are fields and links. */
function reword(sentence) {
  const [, before, run, url] = sentence.match(/(.*)([Rr]un): checkweb (https?:\S+)$/) ?? [];
  if (url) {
    const href = `?${new URLSearchParams({ from: query.get("crawl"), url })}`;
    return [before, run === "Run" ? "Start from " : "start from ", el("a", { href }, decoded(url))];
  }
  const lacking = [];
  const reworded = sentence.replace(/(?<!\S)([Aa]dd )?--([a-z-]+)(?: '?(\S+?)'?$)?/g, (words, add, flag, value) => {
    const field = fields.find((each) => each.name === flag.replaceAll("-", "_"));
    if (!field) {
      lacking.push(`--${flag}`);
      return words;
    }
    const label = `“${field.labels[0].textContent.trim()}”`;
    if (add && value && field.type !== "checkbox") return `${add}${value} to ${label}.`;
    return [add && (add[0] === "A" ? "Turn on" : "turn on"), label, value].filter(Boolean).join(" ");
  });
  if (!lacking.length) return reworded;
  return `${reworded} (This page has no field for that. Start it again as: checkweb ui ADDRESS ${lacking[0]} …)`;
}
