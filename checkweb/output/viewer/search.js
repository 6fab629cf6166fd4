// A search looks only in what the report shows, so that every match can be seen.

const searchable = (text) => decoded(text).normalize().toLowerCase().replace(/\s+/g, " ");

/** The words, and the phrases in quotation marks, that an item must all have. A phone types curly marks. */
function termsOf(typed) {
  const parts = typed.matchAll(/["“”„«]([^"“”„«»]*)["“”»]?|\S+/g);
  return Array.from(parts, ([word, phrase]) => searchable(phrase?.trim() ?? asShown(word))).filter(Boolean);
}

/** The report names the site's own URLs by their paths, but a reader may paste a whole one. */
function asShown(word) {
  const whole = sites.map((site) => `${new URL(site.origin).protocol}//${word}`).find((url) => nameOf(url) !== decoded(url));
  return word.includes("/") ? nameOf(whole ?? word) : word;
}

/** `wordsOf` gives the texts of an item. A phrase cannot run from one of them into the next. */
function matching(items, typed, wordsOf) {
  const terms = termsOf(typed);
  const textOf = (item) => wordsOf(item).flat().filter(Boolean).join("\0");
  return items.filter((item) => terms.every((term) => (item.searched ??= searchable(textOf(item))).includes(term)));
}
