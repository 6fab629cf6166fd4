PRAGMA application_id = 1666671970;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE documents (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL, anchors TEXT NOT NULL, kind TEXT NOT NULL, base TEXT NOT NULL,
    encoding TEXT NOT NULL, links TEXT NOT NULL, fragments TEXT NOT NULL, insecure TEXT NOT NULL, malformed TEXT,
    shell INTEGER NOT NULL, facts TEXT, forwards_to TEXT, source BLOB NOT NULL
);
INSERT INTO "documents" VALUES(1,'http://site.localhost/','','html','http://site.localhost/','utf-8','http://site.localhost/lost http://site.localhost/out','','',NULL,0,NULL,NULL,X'31000000F60A3C6120687265663D222F6C6F7374223E6C696E6B3C2F613E0A1900236F751800503C2F613E0A');
CREATE TABLE findings (url TEXT NOT NULL, verdict TEXT NOT NULL, reason TEXT NOT NULL, message TEXT NOT NULL);
INSERT INTO "findings" VALUES('http://site.localhost/lost','broken','not-found','The page does not exist (404).');
INSERT INTO "findings" VALUES('http://site.localhost/out','warning','redirect-to-home','The link leads to the home page, so its own page is probably gone.');
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "meta" VALUES('scope','{"the root": ["http://site.localhost/"], "the command": "check", "the login": false, "--exclude": [], "--ban-domain": [], "--no-external": false, "--no-fragments": false, "--external-fragments": false, "--sitemap": false, "--ignore-robots": false, "--max-depth": null, "--max-page-size": 50, "--max-queries": 100000, "--max-repeats": 5, "--max-nesting": 10000, "--user-agent": null, "--insecure": false, "--render": false, "--term": []}');
INSERT INTO "meta" VALUES('reader','["0.1.2", false, [], 50, 10000]');
INSERT INTO "meta" VALUES('run','1');
INSERT INTO "meta" VALUES('cut_by','null');
INSERT INTO "meta" VALUES('finished','true');
INSERT INTO "meta" VALUES('compared_roots','["http://site.localhost/"]');
CREATE TABLE visits (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL, run INTEGER NOT NULL, checked_at REAL NOT NULL, method TEXT NOT NULL,
    status INTEGER, fault TEXT, detail TEXT NOT NULL, location TEXT, content_type TEXT NOT NULL,
    size INTEGER NOT NULL, seconds REAL NOT NULL, validator TEXT, certificate_expires REAL
);
INSERT INTO "visits" VALUES(1,'http://site.localhost/',1,1.79888277516583228112e+09,'GET',200,NULL,'',NULL,'text/html',49,1.96304999917629174888e-03,NULL,NULL);
INSERT INTO "visits" VALUES(2,'http://site.localhost/lost',1,1.79888277516710734364e+09,'GET',404,NULL,'',NULL,'text/html',0,8.39233000078820623457e-04,NULL,NULL);
INSERT INTO "visits" VALUES(3,'http://site.localhost/out',1,1.7988827751673457623e+09,'GET',302,NULL,'','http://other.localhost/','text/html',0,7.01637000020127743482e-04,NULL,NULL);
INSERT INTO "visits" VALUES(4,'http://other.localhost/',1,1.79888277516794824594e+09,'HEAD',200,NULL,'',NULL,'text/html',3,4.17202998505672439932e-04,NULL,NULL);
CREATE VIEW pages AS
    SELECT visits.url, status, content_type, size, seconds, checked_at, run FROM visits JOIN documents USING (id)
    WHERE kind IN ('html', 'rendered');
CREATE VIEW links AS
    SELECT documents.url AS page, target.value AS url
    FROM documents, json_each('[' || replace(json_quote(documents.links), ' ', '","') || ']') AS target
    WHERE documents.links != '';
COMMIT;
