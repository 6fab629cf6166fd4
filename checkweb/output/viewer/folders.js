// The folders that a reader can narrow the report to.

const MOST_FOLDERS = 500; // for a menu; the deepest are left out, and a search still finds them

/** A function that gives the folders around a source's page. */
function foldersAround(sources) {
  const names = new Map();
  for (const source of sources) {
    if (!names.has(source.page)) names.set(source.page, nameOfPage(source).replace(/\?.*|(?<=\/)index\.\w+$/, ""));
  }
  // Many sites give each page a folder of its own, which would be no choice. So a folder needs a page below it.
  const folders = new Set([...names.values()].flatMap((name) => foldersDownTo(name.replace(/\/$/, ""))));
  const offered = new Set(sorted([...folders], (folder) => [folder.split("/").length, folder]).slice(0, MOST_FOLDERS));
  const around = new Map();
  for (const [page, name] of names) around.set(page, foldersDownTo(name).filter((folder) => offered.has(folder)));
  const everywhere = new Set(around.values().next().value);
  for (const some of around.values()) everywhere.forEach((folder) => some.includes(folder) || everywhere.delete(folder));
  for (const [page, some] of around) around.set(page, some.filter((folder) => !everywhere.has(folder)));
  return (source) => around.get(source.page);
}

/** For "/news/2027/a.html", these are "/news/" and "/news/2027/". */
function foldersDownTo(name) {
  return Array.from(name.matchAll(/(?<=[^/:])\//g), ({ index }) => name.slice(0, index + 1));
}
