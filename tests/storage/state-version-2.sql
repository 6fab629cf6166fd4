PRAGMA application_id = 1666671970;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE documents (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL, anchors TEXT NOT NULL, kind TEXT NOT NULL, base TEXT NOT NULL,
    encoding TEXT NOT NULL, links TEXT NOT NULL, fragments TEXT NOT NULL, insecure TEXT NOT NULL, malformed TEXT,
    shell INTEGER NOT NULL, facts TEXT, forwards_to TEXT, traits TEXT, source BLOB NOT NULL
);
INSERT INTO "documents" VALUES(1,'http://site.localhost/','','html','http://site.localhost/','utf-8','http://site.localhost/page http://site.localhost/late','','',NULL,0,NULL,NULL,'{"fingerprint": 3614075496, "proof": ["link", "\u0001", "", false, "", false, []]}',X'32000000F60A3C6120687265663D222F70616765223E6C696E6B3C2F613E0A1900336C61741900503C2F613E0A');
INSERT INTO "documents" VALUES(2,'http://site.localhost/page','','html','http://site.localhost/page','utf-8','http://site.localhost/page','','',NULL,0,NULL,NULL,'{"fingerprint": 210009723, "proof": ["One transaxtion ends. The connection. Page transaction and the connectron opens. keeps it.", "\u0001\u0001\u0001\u000b\t\u0001\t\t\t\u0002\u0001\u0001\u0001", "", false, "Page", false, [["missing-alt", "http://site.localhost/page", "img in p"]]], "joined_assets": "http://site.localhost/page"}',X'B4010000D23C7469746C653E506167653C2F0C00F40E3C703E4F6E65207472616E73617874696F6E20656E64732E3C703E54681800116318005F616E642074140090F500636F6E6E656374726F6E206F70656ECC00071800846B65657073206974E700031B0050696F6E2E20F7000F100069F0003C696D67207372633D2F706167653E');
CREATE TABLE findings (url TEXT NOT NULL, verdict TEXT NOT NULL, reason TEXT NOT NULL, message TEXT NOT NULL);
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "meta" VALUES('scope','{"the root": ["http://site.localhost/"], "the command": "check", "--exclude": [], "--ban-domain": [], "--no-external": false, "--no-fragments": false, "--external-fragments": false, "--sitemap": false, "--ignore-robots": false, "--max-depth": null, "--max-page-size": 50, "--max-queries": 100000, "--max-repeats": 5, "--max-nesting": 10000, "--user-agent": null, "--insecure": false, "--render": false, "--term": [], "--ignore-selector": [], "--no-follow": [], "--rewrite": [], "--allow-private": false, "--as": null, "--changed": null, "--base-url": null, "--spelling": true, "--audit": true, "--pdf": false}');
INSERT INTO "meta" VALUES('reader','["0.3.0", false, [], 50, 10000, null, [], "spelling", "audit"]');
INSERT INTO "meta" VALUES('salt','"f20e66df4cbd44852a190ca4ec06e711"');
INSERT INTO "meta" VALUES('login','null');
INSERT INTO "meta" VALUES('pdfs','false');
INSERT INTO "meta" VALUES('run','1');
INSERT INTO "meta" VALUES('finished','false');
INSERT INTO "meta" VALUES('cut_by','[2, null]');
CREATE TABLE visits (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL, run INTEGER NOT NULL, checked_at REAL NOT NULL, method TEXT NOT NULL,
    status INTEGER, fault TEXT, detail TEXT NOT NULL, location TEXT, content_type TEXT NOT NULL,
    size INTEGER NOT NULL, seconds REAL NOT NULL, validator TEXT, certificate_expires REAL,
    variant TEXT NOT NULL, worked_at REAL
);
INSERT INTO "visits" VALUES(1,'http://site.localhost/',1,1.79889841638296318058e+09,'GET',200,NULL,'',NULL,'text/html',50,3.23435699829133227467e-03,NULL,NULL,'',1.79889841638296318058e+09);
INSERT INTO "visits" VALUES(2,'http://site.localhost/page',1,1.79889841638545060157e+09,'GET',200,NULL,'',NULL,'text/html',436,7.70509999711066484451e-04,NULL,NULL,'',1.79889841638545060157e+09);
CREATE VIEW pages AS
    SELECT visits.url, status, content_type, size, seconds, checked_at, run FROM visits JOIN documents USING (id)
    WHERE kind IN ('html', 'rendered');
CREATE VIEW links AS
    SELECT documents.url AS page, target.value AS url
    FROM documents, json_each('[' || replace(json_quote(documents.links), ' ', '","') || ']') AS target
    WHERE documents.links != '';
COMMIT;
