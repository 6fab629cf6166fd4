PRAGMA application_id = 1666671970;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE documents (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL, anchors TEXT NOT NULL, kind TEXT NOT NULL, base TEXT NOT NULL,
    encoding TEXT NOT NULL, links TEXT NOT NULL, fragments TEXT NOT NULL, insecure TEXT NOT NULL, malformed TEXT,
    shell INTEGER NOT NULL, facts TEXT, forwards_to TEXT, source BLOB NOT NULL
);
INSERT INTO "documents" VALUES(1,'http://site.localhost/','','html','http://site.localhost/','utf-8','http://site.localhost/page','','',NULL,0,NULL,NULL,X'19000000F00A3C6120687265663D222F70616765223E6C696E6B3C2F613E0A');
INSERT INTO "documents" VALUES(2,'http://site.localhost/page','','html','http://site.localhost/page','utf-8','http://site.localhost/lost','','',NULL,0,NULL,NULL,X'1A000000F00B0A3C6120687265663D222F6C6F7374223E6C696E6B3C2F613E0A');
CREATE TABLE findings (url TEXT NOT NULL, verdict TEXT NOT NULL, reason TEXT NOT NULL, message TEXT NOT NULL);
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "meta" VALUES('scope','{"the root": ["http://site.localhost/"], "the command": "check", "the login": false, "--exclude": [], "--ban-domain": [], "--no-external": false, "--no-fragments": false, "--external-fragments": false, "--sitemap": false, "--ignore-robots": false, "--max-depth": null, "--max-page-size": 50, "--max-queries": 100000, "--max-repeats": 5, "--max-nesting": 10000, "--user-agent": null, "--insecure": false, "--render": false, "--term": []}');
INSERT INTO "meta" VALUES('reader','["0.1.0", false, [], 50, 10000]');
INSERT INTO "meta" VALUES('run','1');
INSERT INTO "meta" VALUES('finished','false');
INSERT INTO "meta" VALUES('cut_by','[2, null]');
CREATE TABLE visits (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL, run INTEGER NOT NULL, checked_at REAL NOT NULL, method TEXT NOT NULL,
    status INTEGER, fault TEXT, detail TEXT NOT NULL, location TEXT, content_type TEXT NOT NULL,
    size INTEGER NOT NULL, seconds REAL NOT NULL, validator TEXT, certificate_expires REAL
);
INSERT INTO "visits" VALUES(1,'http://site.localhost/',1,1.79877922941975712774e+09,'GET',200,NULL,'',NULL,'text/html',25,3.38591099989571375772e-03,NULL,NULL);
INSERT INTO "visits" VALUES(2,'http://site.localhost/page',1,1.79877922942226433754e+09,'GET',200,NULL,'',NULL,'text/html',26,1.83585299964761361479e-03,NULL,NULL);
CREATE VIEW pages AS
    SELECT visits.url, status, content_type, size, seconds, checked_at, run FROM visits JOIN documents USING (id)
    WHERE kind IN ('html', 'rendered');
CREATE VIEW links AS
    SELECT documents.url AS page, target.value AS url
    FROM documents, json_each('[' || replace(json_quote(documents.links), ' ', '","') || ']') AS target
    WHERE documents.links != '';
COMMIT;
