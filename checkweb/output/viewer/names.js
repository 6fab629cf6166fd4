// URLs and files as a reader knows them: from the site's top, in their own letters, and never by a made-up address.

let sites = [];
let sitesOnDisk = [];

function learnSites(all) {
  sites = all.map((site) => ({ ...site, origin: new URL(site.folder).origin }));
  sitesOnDisk = sites.filter((site) => site.directory);
}

const isOn = (site, url) => url.startsWith(`${site.origin}/`) || url === site.origin;
const isMadeUp = (url) => sitesOnDisk.some((site) => site.is_unpublished && isOn(site, url));
const leadsSomewhere = (url) => /^https?:\/\//.test(url) && !isMadeUp(url);
const nameOfSite = (site) => site.directory ?? decoded(site.root);

/** Only letters are decoded. An escaped space, quote or invisible character may be just what is wrong. */
function decoded(text) {
  return text.replace(/(%[89a-f][\da-f])+/gi, (escapes) => {
    try {
      return decodeURI(escapes).replace(/[\p{C}\p{Z}]/gu, encodeURI);
    } catch {
      return escapes; // not UTF-8
    }
  });
}

/** Anything that is no URL, such as a word, is its own name. */
function nameOf(url) {
  const onDisk = sitesOnDisk.find((site) => url.startsWith(site.folder));
  if (onDisk) return nameOfFile(`${onDisk.directory}/${decoded(url.slice(onDisk.folder.length))}`) || "./";
  const own = (sites.length === 1 ? sites : sitesOnDisk).find((site) => isOn(site, url));
  return decoded(own ? url.slice(own.origin.length) || nameOfSite(own) : url);
}

/** The heading already names a lone site's directory. */
function nameOfFile(path) {
  const top = sites.length === 1 ? `${sites[0].directory}/` : "./";
  return path.startsWith(top) ? path.slice(top.length) : path;
}

const sitesAround = new Map();

/** The narrowest site that a page is below, or else one on its origin. */
function nameOfSiteAround(page) {
  if (!sitesAround.has(page)) {
    const near = sites.filter((site) => isOn(site, page));
    const [nearest] = sorted(near, (site) => [!page.startsWith(site.folder), -site.folder.length]);
    sitesAround.set(page, nearest && nameOfSite(nearest));
  }
  return sitesAround.get(page);
}

const withNames = (sentence) => sentence.replace(/https?:\/\/\S+/g, nameOf);
const withPaths = (sentence) => sentence.replace(/https?:\/\/\S+/g, (url) => (isMadeUp(url) ? nameOf(url) : url));

const fullLink = (url) => leadsSomewhere(url) && el("p", link(url, decoded(url)));

function link(url, label = nameOf(url)) {
  return leadsSomewhere(url) ? el("a", { href: url, target: "_blank", rel: "noreferrer" }, label) : el("span", label);
}
