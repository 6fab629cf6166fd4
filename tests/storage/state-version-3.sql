-- A finished crawl with --audit, as release 0.3.1 wrote it.
PRAGMA application_id = 1666671970;
PRAGMA user_version = 3;
BEGIN TRANSACTION;
CREATE TABLE documents (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL, anchors TEXT NOT NULL, kind TEXT NOT NULL, base TEXT NOT NULL,
    encoding TEXT NOT NULL, links TEXT NOT NULL, fragments TEXT NOT NULL, insecure TEXT NOT NULL, malformed TEXT,
    shell INTEGER NOT NULL, facts TEXT, forwards_to TEXT, traits TEXT, source BLOB NOT NULL
);
INSERT INTO "documents" VALUES(1,'http://site.localhost/','','html','http://site.localhost/','utf-8','http://site.localhost/hidden http://site.localhost/lost','','',NULL,0,NULL,NULL,'{"fingerprint": 3539644741, "proof": ["", "", "", false, "Inn", false, []]}',X'46000000C23C7469746C653E496E6E3C2F0B00F60C3C6120687265663D222F68696464656E223E6C696E6B3C2F613E0A1B00F0006C6F7374223E6C696E6B3C2F613E0A');
INSERT INTO "documents" VALUES(2,'http://site.localhost/hidden','','html','http://site.localhost/hidden','utf-8','http://site.localhost/a.png','','',NULL,0,NULL,NULL,'{"fingerprint": 3501985564, "proof": ["", "", "", false, "Inn", true, [["missing-alt", "http://site.localhost/a.png", "img in body"]]], "joined_assets": "http://site.localhost/a.png"}',X'44000000C23C7469746C653E496E6E3C2F0B00F0233C6D657461206E616D653D726F626F747320636F6E74656E743D6E6F696E6465783E3C696D67207372633D2F612E706E673E');
CREATE TABLE findings (url TEXT NOT NULL, verdict TEXT NOT NULL, reason TEXT NOT NULL, message TEXT NOT NULL);
INSERT INTO "findings" VALUES('http://site.localhost/lost','broken','not-found','The page does not exist (404).');
INSERT INTO "findings" VALUES('http://site.localhost/a.png','warning','missing-alt','The image has no alt text.');
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "meta" VALUES('scope','{"the root": ["http://site.localhost/"], "the command": "check", "--exclude": [], "--ban-domain": [], "--no-external": false, "--no-fragments": false, "--external-fragments": false, "--sitemap": false, "--ignore-robots": false, "--max-depth": null, "--max-page-size": 50, "--max-queries": 100000, "--max-repeats": 5, "--max-nesting": 10000, "--user-agent": null, "--insecure": false, "--render": false, "--term": [], "--ignore-selector": [], "--no-follow": [], "--rewrite": [], "--allow-private": false, "--as": null, "--changed": null, "--base-url": null, "--spelling": false, "--audit": true, "--pdf": false}');
INSERT INTO "meta" VALUES('reader','["0.3.1", false, [], 50, 10000, null, [], "audit"]');
INSERT INTO "meta" VALUES('salt','"4b0e417a351984b5e6341ffcacb8957b"');
INSERT INTO "meta" VALUES('login','null');
INSERT INTO "meta" VALUES('pdfs','false');
INSERT INTO "meta" VALUES('run','1');
INSERT INTO "meta" VALUES('cut_by','null');
INSERT INTO "meta" VALUES('finished','true');
INSERT INTO "meta" VALUES('compared_roots','["http://site.localhost/"]');
INSERT INTO "meta" VALUES('suggestions','{}');
CREATE TABLE visits (
    id INTEGER PRIMARY KEY, url TEXT NOT NULL, run INTEGER NOT NULL, checked_at REAL NOT NULL, method TEXT NOT NULL,
    status INTEGER, fault TEXT, detail TEXT NOT NULL, location TEXT, content_type TEXT NOT NULL,
    size INTEGER NOT NULL, seconds REAL NOT NULL, validator TEXT, certificate_expires REAL,
    variant TEXT NOT NULL, worked_at REAL
);
INSERT INTO "visits" VALUES(1,'http://site.localhost/',1,1.79891267235944986345e+09,'GET',200,NULL,'',NULL,'text/html',70,3.65412900009687291458e-03,NULL,NULL,'',1.79891267235944986345e+09);
INSERT INTO "visits" VALUES(2,'http://site.localhost/hidden',1,1.79891267236482644076e+09,'GET',200,NULL,'',NULL,'text/html',68,2.40663200020208023488e-03,NULL,NULL,'',1.79891267236482644076e+09);
INSERT INTO "visits" VALUES(3,'http://site.localhost/a.png',1,1.79891267236606216435e+09,'GET',200,NULL,'',NULL,'image/png',0,0.000835143000131211,NULL,NULL,'',1.79891267236606216435e+09);
INSERT INTO "visits" VALUES(4,'http://site.localhost/lost',1,1.79891267236614227301e+09,'GET',404,NULL,'',NULL,'text/html',0,3.04328000038367463275e-03,NULL,NULL,'',NULL);
CREATE VIEW pages AS
    SELECT visits.url, status, content_type, size, seconds, checked_at, run FROM visits JOIN documents USING (id)
    WHERE kind IN ('html', 'rendered');
CREATE VIEW links AS
    SELECT documents.url AS page, target.value AS url
    FROM documents, json_each('[' || replace(json_quote(documents.links), ' ', '","') || ']') AS target
    WHERE documents.links != '';
COMMIT;
