"""The tables of a crawl. A state file is the user's data: any change here needs a new version and a migration."""

import json

APPLICATION_ID = 0x63576562  # "cWeb", in the file's header
VERSION = 4

SCHEMA = f"""
PRAGMA page_size = 16384;
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};

CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

-- There is no index on url: keeping one in order would cost more than all other writes together.
CREATE TABLE visits (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL, run INTEGER NOT NULL, checked_at REAL NOT NULL, method TEXT NOT NULL,
    status INTEGER, fault TEXT, detail TEXT NOT NULL, location TEXT, content_type TEXT NOT NULL,
    size INTEGER NOT NULL, seconds REAL NOT NULL, validator TEXT, certificate_expires REAL,
    variant TEXT NOT NULL, worked_at REAL
);

-- The source comes last, so that reading the other columns does not load it.
CREATE TABLE documents (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL, anchors TEXT NOT NULL, kind TEXT NOT NULL, base TEXT NOT NULL,
    encoding TEXT NOT NULL, links TEXT NOT NULL, fragments TEXT NOT NULL, insecure TEXT NOT NULL, malformed TEXT,
    shell INTEGER NOT NULL, facts TEXT, forwards_to TEXT, traits TEXT, source BLOB NOT NULL
);

-- The pages that link a broken URL are separated by spaces. They are null where an earlier format did not record them.
CREATE TABLE findings (
    url TEXT NOT NULL, verdict TEXT NOT NULL, reason TEXT NOT NULL, message TEXT NOT NULL, pages TEXT
);

CREATE VIEW pages AS
    SELECT visits.url, status, content_type, size, seconds, checked_at, run FROM visits JOIN documents USING (id)
    WHERE kind IN ('html', 'rendered');

CREATE VIEW links AS
    SELECT documents.url AS page, target.value AS url
    FROM documents, json_each('[' || replace(json_quote(documents.links), ' ', '","') || ']') AS target
    WHERE documents.links != '';
COMMIT;
"""

# From each version to the next.
MIGRATIONS = {
    1: """
BEGIN;
ALTER TABLE visits ADD COLUMN variant TEXT NOT NULL DEFAULT '';
ALTER TABLE visits ADD COLUMN worked_at REAL;
ALTER TABLE documents ADD COLUMN traits TEXT;
UPDATE visits SET worked_at = checked_at WHERE status < 300 AND fault IS NULL;
UPDATE visits SET certificate_expires = NULL WHERE certificate_expires > checked_at + 14 * 86400;
PRAGMA user_version = 2;
COMMIT;
""",
    2: """
BEGIN;
UPDATE documents SET traits = with_prose_for_counts(traits) WHERE traits LIKE '%"proof"%';
PRAGMA user_version = 3;
COMMIT;
""",
    3: """
BEGIN;
ALTER TABLE findings ADD COLUMN pages TEXT;
UPDATE documents SET traits = with_noindex_as_a_trait(traits) WHERE traits LIKE '%"proof"%';
PRAGMA user_version = 4;
COMMIT;
""",
}


def with_prose_for_counts(traits_as_json: str) -> str:
    """In version 2, a proof had a page's words, and for each a character whose code was the number of its uses."""
    traits = json.loads(traits_as_json)
    if "proof" in traits:
        words, counts, *rest = traits["proof"]
        prose = "".join(f"{word} " * ord(count) for word, count in zip(words.split(), counts, strict=True))
        traits["proof"] = [prose, "", *rest]
    return json.dumps(traits)


def with_noindex_as_a_trait(traits_as_json: str) -> str:
    """In version 3, only --audit noted that a page asks not to be indexed, as the sixth field of its proof."""
    traits = json.loads(traits_as_json)
    if "proof" in traits:
        prose, boilerplate, code, is_marked_foreign, title, traits["is_noindex"], *faults = traits["proof"]
        traits["proof"] = [boilerplate + prose, code, is_marked_foreign, title, *faults]
    return json.dumps(traits)


MIGRATING_FUNCTIONS = (with_prose_for_counts, with_noindex_as_a_trait)
