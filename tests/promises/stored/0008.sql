BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0008');
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('199e93d2-999e-497e-9294-83f1d944adde','1',1798523800000,1798523800000,'tailslate');
CREATE TABLE approvals (
	fingerprint TEXT NOT NULL, 
	pipeline TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_approvals PRIMARY KEY (fingerprint, pipeline)
);
CREATE TABLE artefact_sweeps (
	id TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	due_at DATETIME NOT NULL, 
	CONSTRAINT pk_artefact_sweeps PRIMARY KEY (id)
);
CREATE TABLE corrections (
	fingerprint TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_corrections PRIMARY KEY (fingerprint)
);
INSERT INTO "corrections" VALUES('296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44','{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"updated_at":"2026-12-29T05:56:43.766381Z","corrections":[{"pipeline":"shots","type":"extra_scene","detected":null,"corrected":{"start_s":50.0,"end_s":55.0,"attributes":{}}}]}');
CREATE TABLE dbos_migrations (version INTEGER NOT NULL PRIMARY KEY);
INSERT INTO "dbos_migrations" VALUES(142);
CREATE TABLE deliveries (
	event_id TEXT NOT NULL, 
	job_id TEXT NOT NULL, 
	url TEXT NOT NULL, 
	secret TEXT NOT NULL, 
	attempts INTEGER NOT NULL, 
	due_at DATETIME NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_deliveries PRIMARY KEY (event_id)
);
CREATE TABLE "durable_object_state" (
    "application_name" TEXT NOT NULL,
    "object_name" TEXT NOT NULL,
    "object_id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,
    "serialization" TEXT,
    "updated_at" INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY ("application_name", "object_name", "object_id", "key")
);
CREATE TABLE episodes (
	job_id TEXT NOT NULL, 
	series TEXT NOT NULL, 
	number DOUBLE, 
	artefact_key TEXT NOT NULL, 
	found TEXT NOT NULL, 
	CONSTRAINT pk_episodes PRIMARY KEY (job_id), 
	CONSTRAINT fk_episodes_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
CREATE TABLE events (
	job_id TEXT NOT NULL, 
	sequence INTEGER NOT NULL, 
	type TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_events PRIMARY KEY (job_id, sequence), 
	CONSTRAINT fk_events_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
INSERT INTO "events" VALUES('0663bf741004a9e7e95a949d1d',1,'tailslate.job.submitted','{"specversion":"1.0","id":"0663bf741004a9e7e95a949d1d-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"0663bf741004a9e7e95a949d1d","sequence":1,"time":"2026-12-29T05:56:37.412731Z","datacontenttype":"application/json","data":{"id":"0663bf741004a9e7e95a949d1d","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:37.374163Z","started_at":null,"finished_at":null,"summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bf741004a9e7e95a949d1d',2,'tailslate.job.started','{"specversion":"1.0","id":"0663bf741004a9e7e95a949d1d-2","source":"/tailslate","type":"tailslate.job.started","subject":"0663bf741004a9e7e95a949d1d","sequence":2,"time":"2026-12-29T05:56:42.668631Z","datacontenttype":"application/json","data":{"id":"0663bf741004a9e7e95a949d1d","status":"running","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:37.374163Z","started_at":"2026-12-29T05:56:42.668452Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bf741004a9e7e95a949d1d',3,'tailslate.segment.completed','{"specversion":"1.0","id":"0663bf741004a9e7e95a949d1d-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663bf741004a9e7e95a949d1d","sequence":3,"time":"2026-12-29T05:56:42.889151Z","datacontenttype":"application/json","data":{"job_id":"0663bf741004a9e7e95a949d1d","round":0,"start_s":0.0,"end_s":30.0,"pipelines":["shots"],"worker":"host-561df6b8","work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.011,"decode_s":0.147,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('0663bf741004a9e7e95a949d1d',4,'tailslate.job.progress','{"specversion":"1.0","id":"0663bf741004a9e7e95a949d1d-4","source":"/tailslate","type":"tailslate.job.progress","subject":"0663bf741004a9e7e95a949d1d","sequence":4,"time":"2026-12-29T05:56:42.889593Z","datacontenttype":"application/json","data":{"id":"0663bf741004a9e7e95a949d1d","status":"running","progress":0.439,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:37.374163Z","started_at":"2026-12-29T05:56:42.668452Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bf741004a9e7e95a949d1d',5,'tailslate.segment.completed','{"specversion":"1.0","id":"0663bf741004a9e7e95a949d1d-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663bf741004a9e7e95a949d1d","sequence":5,"time":"2026-12-29T05:56:43.317678Z","datacontenttype":"application/json","data":{"job_id":"0663bf741004a9e7e95a949d1d","round":0,"start_s":30.0,"end_s":60.0,"pipelines":["shots"],"worker":"host-561df6b8","work":{"frames_decoded":386,"bytes_read":1242677,"inferences":{},"read_s":0.009,"decode_s":0.318,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('0663bf741004a9e7e95a949d1d',6,'tailslate.job.progress','{"specversion":"1.0","id":"0663bf741004a9e7e95a949d1d-6","source":"/tailslate","type":"tailslate.job.progress","subject":"0663bf741004a9e7e95a949d1d","sequence":6,"time":"2026-12-29T05:56:43.318410Z","datacontenttype":"application/json","data":{"id":"0663bf741004a9e7e95a949d1d","status":"running","progress":0.878,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:37.374163Z","started_at":"2026-12-29T05:56:42.668452Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bf741004a9e7e95a949d1d',7,'tailslate.job.succeeded','{"specversion":"1.0","id":"0663bf741004a9e7e95a949d1d-7","source":"/tailslate","type":"tailslate.job.succeeded","subject":"0663bf741004a9e7e95a949d1d","sequence":7,"time":"2026-12-29T05:56:43.542551Z","datacontenttype":"application/json","data":{"id":"0663bf741004a9e7e95a949d1d","status":"succeeded","progress":1.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:37.374163Z","started_at":"2026-12-29T05:56:42.668452Z","finished_at":"2026-12-29T05:56:43.528834Z","summary":{"confidence":null,"starts_s":{},"types":["shot"],"warnings":[]},"review":"pending","result":{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"chapters":[],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":747,"bytes_read":2856587,"inferences":{},"read_s":0.021,"decode_s":0.465,"inference_wait_s":0.0,"backend":"onnxruntime"}},"result_url":"/v1/jobs/0663bf741004a9e7e95a949d1d/result"}}');
INSERT INTO "events" VALUES('0663bf741004a9e7e95a949d1d',8,'tailslate.job.corrected','{"specversion":"1.0","id":"0663bf741004a9e7e95a949d1d-8","source":"/tailslate","type":"tailslate.job.corrected","subject":"0663bf741004a9e7e95a949d1d","sequence":8,"time":"2026-12-29T05:56:43.766760Z","datacontenttype":"application/json","data":{"job_id":"0663bf741004a9e7e95a949d1d","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"tags":{"kept":"yes"},"result_url":"/v1/jobs/0663bf741004a9e7e95a949d1d/result"}}');
INSERT INTO "events" VALUES('0663bf75396156b060b67cd681',1,'tailslate.job.submitted','{"specversion":"1.0","id":"0663bf75396156b060b67cd681-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"0663bf75396156b060b67cd681","sequence":1,"time":"2026-12-29T05:56:56.884715Z","datacontenttype":"application/json","data":{"id":"0663bf75396156b060b67cd681","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:56.862079Z","started_at":null,"finished_at":null,"summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bf75396156b060b67cd681',2,'tailslate.job.started','{"specversion":"1.0","id":"0663bf75396156b060b67cd681-2","source":"/tailslate","type":"tailslate.job.started","subject":"0663bf75396156b060b67cd681","sequence":2,"time":"2026-12-29T05:57:04.083725Z","datacontenttype":"application/json","data":{"id":"0663bf75396156b060b67cd681","status":"running","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:56.862079Z","started_at":"2026-12-29T05:57:04.083509Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bf75396156b060b67cd681',3,'tailslate.segment.completed','{"specversion":"1.0","id":"0663bf75396156b060b67cd681-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663bf75396156b060b67cd681","sequence":3,"time":"2026-12-29T05:57:04.227227Z","datacontenttype":"application/json","data":{"job_id":"0663bf75396156b060b67cd681","round":0,"start_s":0.0,"end_s":2.0,"pipelines":["shots"],"worker":"host-d9b36ffc","work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.013,"decode_s":0.023,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('0663bf75396156b060b67cd681',4,'tailslate.job.progress','{"specversion":"1.0","id":"0663bf75396156b060b67cd681-4","source":"/tailslate","type":"tailslate.job.progress","subject":"0663bf75396156b060b67cd681","sequence":4,"time":"2026-12-29T05:57:04.227751Z","datacontenttype":"application/json","data":{"id":"0663bf75396156b060b67cd681","status":"running","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:56.862079Z","started_at":"2026-12-29T05:57:04.083509Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bf75396156b060b67cd681',5,'tailslate.job.cancelled','{"specversion":"1.0","id":"0663bf75396156b060b67cd681-5","source":"/tailslate","type":"tailslate.job.cancelled","subject":"0663bf75396156b060b67cd681","sequence":5,"time":"2026-12-29T05:57:04.553717Z","datacontenttype":"application/json","data":{"id":"0663bf75396156b060b67cd681","status":"cancelled","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:56.862079Z","started_at":"2026-12-29T05:57:04.083509Z","finished_at":"2026-12-29T05:57:04.528129Z","summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bf76b2d13817e0f9424436',1,'tailslate.job.submitted','{"specversion":"1.0","id":"0663bf76b2d13817e0f9424436-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"0663bf76b2d13817e0f9424436","sequence":1,"time":"2026-12-29T05:57:21.656395Z","datacontenttype":"application/json","data":{"id":"0663bf76b2d13817e0f9424436","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"queued","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:57:21.597822Z","started_at":null,"finished_at":null,"summary":null,"review":null}}');
CREATE TABLE "external_objects" (
    "object_key" TEXT NOT NULL,
    "store_id" TEXT NOT NULL,
    "workflow_uuid" TEXT NOT NULL,
    "created_at" INTEGER NOT NULL,
    PRIMARY KEY ("store_id", "object_key")
);
CREATE TABLE jobs (
	id TEXT NOT NULL, 
	status TEXT NOT NULL, 
	progress DOUBLE NOT NULL, 
	name TEXT NOT NULL, 
	source TEXT NOT NULL, 
	shown_source TEXT, 
	pipelines JSON NOT NULL, 
	uses JSON NOT NULL, 
	pins JSON NOT NULL, 
	priority INTEGER NOT NULL, 
	tags JSON NOT NULL, 
	video JSON, 
	duration_s DOUBLE, 
	fingerprint TEXT, 
	error_code TEXT, 
	error_message TEXT, 
	max_wait_s DOUBLE NOT NULL, 
	waiting_for TEXT, 
	wait_deadline DATETIME, 
	waited_s DOUBLE NOT NULL, 
	webhook_url TEXT, 
	webhook_secret TEXT, 
	webhook_status TEXT, 
	idempotency_key TEXT, 
	request_digest TEXT NOT NULL, 
	sequence INTEGER NOT NULL, 
	retries INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	queued_at DATETIME NOT NULL, 
	started_at DATETIME, 
	finished_at DATETIME, 
	CONSTRAINT pk_jobs PRIMARY KEY (id)
);
INSERT INTO "jobs" VALUES('0663bf741004a9e7e95a949d1d','succeeded',1.0,'done','upload:uploads/0663bf740ef9f97347759cf97d',NULL,'{"shots": {}}','[]','{}',0,'{"kept": "yes"}','{"duration_s": 60.0, "width": 64, "height": 36, "frame_rate": "12/1", "codec": "rawvideo", "fingerprint": "296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44", "start_timecode": null, "origin_s": 0.0, "header": {"container": "YUV4MPEG pipe", "color_range": "limited", "sound_tracks": []}, "rendition": null}',60.0,'296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44',NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'17639382-c485-456d-8fdd-a157606c2876','2cdb13f14afd0d7b7f853ab84b139673ce8469c09909e497ff788fdea3cf87b3',8,0,'2026-12-29 05:56:37.374163','2026-12-29 05:56:37.374171','2026-12-29 05:56:42.668452','2026-12-29 05:56:43.528834');
INSERT INTO "jobs" VALUES('0663bf75396156b060b67cd681','cancelled',2.92682926829268275081e-02,'half','upload:uploads/0663bf7537e902248fbec5c5c9',NULL,'{"shots": {}}','[]','{}',0,'{}','{"duration_s": 60.0, "width": 64, "height": 36, "frame_rate": "12/1", "codec": "rawvideo", "fingerprint": "296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44", "start_timecode": null, "origin_s": 0.0, "header": {"container": "YUV4MPEG pipe", "color_range": "limited", "sound_tracks": []}, "rendition": null}',60.0,'296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44',NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'94468625-cb90-4313-bada-7160b8637fca','29adc831a3bb48d389140cea73218a9acc0448b508f52dd205a685535fdf4e0e',5,0,'2026-12-29 05:56:56.862079','2026-12-29 05:56:56.862086','2026-12-29 05:57:04.083509','2026-12-29 05:57:04.528129');
INSERT INTO "jobs" VALUES('0663bf76b2d13817e0f9424436','queued',0.0,'queued','upload:uploads/0663bf76b137ab3e0c12e8d3d9',NULL,'{"shots": {}}','[]','{}',0,'{}',NULL,NULL,NULL,NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'c8eb73c9-48f2-45e1-92a9-de7e18b5f53c','fe9bdb4df136b6853142237bfb0f5251e6e8f729615085552a3c3bd279add260',1,0,'2026-12-29 05:57:21.597822','2026-12-29 05:57:21.597832',NULL,NULL);
CREATE TABLE leases (
	name TEXT NOT NULL, 
	holder TEXT NOT NULL, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT pk_leases PRIMARY KEY (name)
);
CREATE TABLE listings (
	id INTEGER NOT NULL, 
	job_id TEXT NOT NULL, 
	words TEXT NOT NULL, 
	fingerprint TEXT, 
	review TEXT, 
	rank INTEGER, 
	types TEXT, 
	file_name TEXT NOT NULL, 
	reviewed_pipelines JSON, 
	summary TEXT, 
	CONSTRAINT pk_listings PRIMARY KEY (id), 
	CONSTRAINT fk_listings_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
INSERT INTO "listings" VALUES(1,'0663bf741004a9e7e95a949d1d','done','296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44','pending',1001,'extra_scene shot','clip.y4m','["shots"]','{"confidence":1.0,"starts_s":{"extra_scene":50.0},"types":["extra_scene","shot"],"warnings":[]}');
INSERT INTO "listings" VALUES(2,'0663bf75396156b060b67cd681','half',NULL,NULL,NULL,NULL,'clip.y4m',NULL,NULL);
INSERT INTO "listings" VALUES(3,'0663bf76b2d13817e0f9424436','queued',NULL,NULL,NULL,NULL,'clip.y4m',NULL,NULL);
PRAGMA writable_schema=ON;
INSERT INTO sqlite_master(type,name,tbl_name,rootpage,sql)VALUES('table','name_terms','name_terms',0,'CREATE VIRTUAL TABLE name_terms USING fts5(terms, tokenize=ascii, columnsize=0)');
INSERT INTO "name_terms" VALUES('don one');
INSERT INTO "name_terms" VALUES('hal alf');
INSERT INTO "name_terms" VALUES('que ueu eue ued');
CREATE TABLE 'name_terms_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO "name_terms_config" VALUES('version',4);
CREATE TABLE 'name_terms_content'(id INTEGER PRIMARY KEY, c0);
INSERT INTO "name_terms_content" VALUES(1,'don one');
INSERT INTO "name_terms_content" VALUES(2,'hal alf');
INSERT INTO "name_terms_content" VALUES(3,'que ueu eue ued');
CREATE TABLE 'name_terms_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO "name_terms_data" VALUES(1,X'0308');
INSERT INTO "name_terms_data" VALUES(10,X'000000000103030003010101020101030101');
INSERT INTO "name_terms_data" VALUES(137438953473,X'000000140430646F6E01020201036F6E650102030408');
INSERT INTO "name_terms_data" VALUES(274877906945,X'000000140430616C66020203010368616C0202020408');
INSERT INTO "name_terms_data" VALUES(412316860417,X'0000002204306575650302040103717565030202010375656403020503017503020304080808');
CREATE TABLE 'name_terms_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO "name_terms_idx" VALUES(1,X'',2);
INSERT INTO "name_terms_idx" VALUES(2,X'',2);
INSERT INTO "name_terms_idx" VALUES(3,X'',2);
CREATE TABLE notifications (
    message_uuid TEXT NOT NULL DEFAULT (hex(randomblob(16))) PRIMARY KEY,
    destination_uuid TEXT NOT NULL,
    topic TEXT,
    message TEXT NOT NULL,
    created_at_epoch_ms INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000), "serialization" TEXT DEFAULT NULL, "consumed" BOOLEAN NOT NULL DEFAULT FALSE, consumed_by_function_id INTEGER,
    FOREIGN KEY (destination_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE "operation_outputs" (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    function_name TEXT NOT NULL DEFAULT '',
    output TEXT,
    error TEXT,
    child_workflow_id TEXT,
    started_at_epoch_ms INTEGER,
    completed_at_epoch_ms INTEGER,
    serialization TEXT,
    application_name TEXT DEFAULT NULL,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    PRIMARY KEY (workflow_uuid, function_id)
);
CREATE TABLE outbox (
	position INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	subject TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	body TEXT NOT NULL
);
INSERT INTO "outbox" VALUES(1,'workers','2026-12-29 05:56:36.409191','{"specversion":"1.0","id":"workers-1","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":1,"time":"2026-12-29T05:56:36.409191Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":0,"size":1,"reason":"arrivals keep 0.0 workers busy; at the minimum"}}');
INSERT INTO "outbox" VALUES(2,'0663bf741004a9e7e95a949d1d','2026-12-29 05:56:37.412731','{"specversion":"1.0","id":"0663bf741004a9e7e95a949d1d-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"0663bf741004a9e7e95a949d1d","sequence":1,"time":"2026-12-29T05:56:37.412731Z","datacontenttype":"application/json","data":{"id":"0663bf741004a9e7e95a949d1d","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:37.374163Z","started_at":null,"finished_at":null,"summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(3,'0663bf741004a9e7e95a949d1d','2026-12-29 05:56:42.668631','{"specversion":"1.0","id":"0663bf741004a9e7e95a949d1d-2","source":"/tailslate","type":"tailslate.job.started","subject":"0663bf741004a9e7e95a949d1d","sequence":2,"time":"2026-12-29T05:56:42.668631Z","datacontenttype":"application/json","data":{"id":"0663bf741004a9e7e95a949d1d","status":"running","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:37.374163Z","started_at":"2026-12-29T05:56:42.668452Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(4,'0663bf741004a9e7e95a949d1d','2026-12-29 05:56:42.889151','{"specversion":"1.0","id":"0663bf741004a9e7e95a949d1d-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663bf741004a9e7e95a949d1d","sequence":3,"time":"2026-12-29T05:56:42.889151Z","datacontenttype":"application/json","data":{"job_id":"0663bf741004a9e7e95a949d1d","round":0,"start_s":0.0,"end_s":30.0,"pipelines":["shots"],"worker":"host-561df6b8","work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.011,"decode_s":0.147,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(5,'0663bf741004a9e7e95a949d1d','2026-12-29 05:56:42.889593','{"specversion":"1.0","id":"0663bf741004a9e7e95a949d1d-4","source":"/tailslate","type":"tailslate.job.progress","subject":"0663bf741004a9e7e95a949d1d","sequence":4,"time":"2026-12-29T05:56:42.889593Z","datacontenttype":"application/json","data":{"id":"0663bf741004a9e7e95a949d1d","status":"running","progress":0.439,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:37.374163Z","started_at":"2026-12-29T05:56:42.668452Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(6,'0663bf741004a9e7e95a949d1d','2026-12-29 05:56:43.317678','{"specversion":"1.0","id":"0663bf741004a9e7e95a949d1d-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663bf741004a9e7e95a949d1d","sequence":5,"time":"2026-12-29T05:56:43.317678Z","datacontenttype":"application/json","data":{"job_id":"0663bf741004a9e7e95a949d1d","round":0,"start_s":30.0,"end_s":60.0,"pipelines":["shots"],"worker":"host-561df6b8","work":{"frames_decoded":386,"bytes_read":1242677,"inferences":{},"read_s":0.009,"decode_s":0.318,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(7,'0663bf741004a9e7e95a949d1d','2026-12-29 05:56:43.318410','{"specversion":"1.0","id":"0663bf741004a9e7e95a949d1d-6","source":"/tailslate","type":"tailslate.job.progress","subject":"0663bf741004a9e7e95a949d1d","sequence":6,"time":"2026-12-29T05:56:43.318410Z","datacontenttype":"application/json","data":{"id":"0663bf741004a9e7e95a949d1d","status":"running","progress":0.878,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:37.374163Z","started_at":"2026-12-29T05:56:42.668452Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(8,'0663bf741004a9e7e95a949d1d','2026-12-29 05:56:43.542551','{"specversion":"1.0","id":"0663bf741004a9e7e95a949d1d-7","source":"/tailslate","type":"tailslate.job.succeeded","subject":"0663bf741004a9e7e95a949d1d","sequence":7,"time":"2026-12-29T05:56:43.542551Z","datacontenttype":"application/json","data":{"id":"0663bf741004a9e7e95a949d1d","status":"succeeded","progress":1.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:37.374163Z","started_at":"2026-12-29T05:56:42.668452Z","finished_at":"2026-12-29T05:56:43.528834Z","summary":{"confidence":null,"starts_s":{},"types":["shot"],"warnings":[]},"review":"pending","result":{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"chapters":[],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":747,"bytes_read":2856587,"inferences":{},"read_s":0.021,"decode_s":0.465,"inference_wait_s":0.0,"backend":"onnxruntime"}},"result_url":"/v1/jobs/0663bf741004a9e7e95a949d1d/result"}}');
INSERT INTO "outbox" VALUES(9,'0663bf741004a9e7e95a949d1d','2026-12-29 05:56:43.766760','{"specversion":"1.0","id":"0663bf741004a9e7e95a949d1d-8","source":"/tailslate","type":"tailslate.job.corrected","subject":"0663bf741004a9e7e95a949d1d","sequence":8,"time":"2026-12-29T05:56:43.766760Z","datacontenttype":"application/json","data":{"job_id":"0663bf741004a9e7e95a949d1d","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"tags":{"kept":"yes"},"result_url":"/v1/jobs/0663bf741004a9e7e95a949d1d/result"}}');
INSERT INTO "outbox" VALUES(10,'workers','2026-12-29 05:56:55.690643','{"specversion":"1.0","id":"workers-2","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":2,"time":"2026-12-29T05:56:55.690643Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":1,"size":0,"reason":"found at this size, which no scaler has recorded"}}');
INSERT INTO "outbox" VALUES(11,'workers','2026-12-29 05:56:55.727099','{"specversion":"1.0","id":"workers-3","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":3,"time":"2026-12-29T05:56:55.727099Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":0,"size":1,"reason":"arrivals keep 0.0 workers busy; at the minimum"}}');
INSERT INTO "outbox" VALUES(12,'0663bf75396156b060b67cd681','2026-12-29 05:56:56.884715','{"specversion":"1.0","id":"0663bf75396156b060b67cd681-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"0663bf75396156b060b67cd681","sequence":1,"time":"2026-12-29T05:56:56.884715Z","datacontenttype":"application/json","data":{"id":"0663bf75396156b060b67cd681","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:56.862079Z","started_at":null,"finished_at":null,"summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(13,'workers','2026-12-29 05:56:57.586512','{"specversion":"1.0","id":"workers-4","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":4,"time":"2026-12-29T05:56:57.586512Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":1,"size":2,"reason":"a backlog of 4 tasks to clear in 10 s; at the maximum"}}');
INSERT INTO "outbox" VALUES(14,'0663bf75396156b060b67cd681','2026-12-29 05:57:04.083725','{"specversion":"1.0","id":"0663bf75396156b060b67cd681-2","source":"/tailslate","type":"tailslate.job.started","subject":"0663bf75396156b060b67cd681","sequence":2,"time":"2026-12-29T05:57:04.083725Z","datacontenttype":"application/json","data":{"id":"0663bf75396156b060b67cd681","status":"running","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:56.862079Z","started_at":"2026-12-29T05:57:04.083509Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(15,'0663bf75396156b060b67cd681','2026-12-29 05:57:04.227227','{"specversion":"1.0","id":"0663bf75396156b060b67cd681-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663bf75396156b060b67cd681","sequence":3,"time":"2026-12-29T05:57:04.227227Z","datacontenttype":"application/json","data":{"job_id":"0663bf75396156b060b67cd681","round":0,"start_s":0.0,"end_s":2.0,"pipelines":["shots"],"worker":"host-d9b36ffc","work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.013,"decode_s":0.023,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(16,'0663bf75396156b060b67cd681','2026-12-29 05:57:04.227751','{"specversion":"1.0","id":"0663bf75396156b060b67cd681-4","source":"/tailslate","type":"tailslate.job.progress","subject":"0663bf75396156b060b67cd681","sequence":4,"time":"2026-12-29T05:57:04.227751Z","datacontenttype":"application/json","data":{"id":"0663bf75396156b060b67cd681","status":"running","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:56.862079Z","started_at":"2026-12-29T05:57:04.083509Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(17,'0663bf75396156b060b67cd681','2026-12-29 05:57:04.553717','{"specversion":"1.0","id":"0663bf75396156b060b67cd681-5","source":"/tailslate","type":"tailslate.job.cancelled","subject":"0663bf75396156b060b67cd681","sequence":5,"time":"2026-12-29T05:57:04.553717Z","datacontenttype":"application/json","data":{"id":"0663bf75396156b060b67cd681","status":"cancelled","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:56:56.862079Z","started_at":"2026-12-29T05:57:04.083509Z","finished_at":"2026-12-29T05:57:04.528129Z","summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(18,'0663bf76b2d13817e0f9424436','2026-12-29 05:57:21.656395','{"specversion":"1.0","id":"0663bf76b2d13817e0f9424436-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"0663bf76b2d13817e0f9424436","sequence":1,"time":"2026-12-29T05:57:21.656395Z","datacontenttype":"application/json","data":{"id":"0663bf76b2d13817e0f9424436","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"queued","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T05:57:21.597822Z","started_at":null,"finished_at":null,"summary":null,"review":null}}');
INSERT INTO sqlite_master(type,name,tbl_name,rootpage,sql)VALUES('table','passage_terms','passage_terms',0,'CREATE VIRTUAL TABLE passage_terms USING fts5(terms, tokenize=ascii, columnsize=0)');
CREATE TABLE 'passage_terms_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO "passage_terms_config" VALUES('version',4);
CREATE TABLE 'passage_terms_content'(id INTEGER PRIMARY KEY, c0);
CREATE TABLE 'passage_terms_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO "passage_terms_data" VALUES(1,X'');
INSERT INTO "passage_terms_data" VALUES(10,X'00000000000000');
CREATE TABLE 'passage_terms_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
CREATE TABLE passages (
	id INTEGER NOT NULL, 
	job_id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	start_s DOUBLE NOT NULL, 
	end_s DOUBLE NOT NULL, 
	text TEXT NOT NULL, 
	CONSTRAINT pk_passages PRIMARY KEY (id), 
	CONSTRAINT fk_passages_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
CREATE TABLE pictures (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	job_id TEXT NOT NULL, 
	frames INTEGER NOT NULL, 
	in_pgvector BOOLEAN NOT NULL, 
	body BLOB NOT NULL, 
	CONSTRAINT fk_pictures_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
CREATE TABLE pool_decisions (
	pool TEXT NOT NULL, 
	sequence INTEGER NOT NULL, 
	time DATETIME NOT NULL, 
	previous_size INTEGER NOT NULL, 
	size INTEGER NOT NULL, 
	reason TEXT NOT NULL, 
	CONSTRAINT pk_pool_decisions PRIMARY KEY (pool, sequence)
);
INSERT INTO "pool_decisions" VALUES('workers',1,'2026-12-29 05:56:36.393849',0,1,'arrivals keep 0.0 workers busy; at the minimum');
INSERT INTO "pool_decisions" VALUES('workers',2,'2026-12-29 05:56:55.664448',1,0,'found at this size, which no scaler has recorded');
INSERT INTO "pool_decisions" VALUES('workers',3,'2026-12-29 05:56:55.667633',0,1,'arrivals keep 0.0 workers busy; at the minimum');
INSERT INTO "pool_decisions" VALUES('workers',4,'2026-12-29 05:56:57.584699',1,2,'a backlog of 4 tasks to clear in 10 s; at the maximum');
CREATE TABLE pool_samples (
	time DATETIME NOT NULL, 
	workers INTEGER NOT NULL, 
	workers_ready INTEGER NOT NULL, 
	triton INTEGER NOT NULL, 
	triton_ready INTEGER NOT NULL, 
	backlog INTEGER, 
	CONSTRAINT pk_pool_samples PRIMARY KEY (time)
);
INSERT INTO "pool_samples" VALUES('2026-12-29 05:56:36.344058',1,0,0,0,0);
INSERT INTO "pool_samples" VALUES('2026-12-29 05:56:38.317753',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-29 05:56:40.318403',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-29 05:56:42.319390',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-29 05:56:55.582573',1,0,0,0,0);
INSERT INTO "pool_samples" VALUES('2026-12-29 05:56:57.548888',2,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-29 05:56:59.554527',2,2,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-29 05:57:01.557430',2,2,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-29 05:57:03.556070',2,2,0,0,1);
CREATE TABLE pools (
	name TEXT NOT NULL, 
	policy JSON, 
	resources JSON, 
	sequence INTEGER NOT NULL, 
	CONSTRAINT pk_pools PRIMARY KEY (name)
);
INSERT INTO "pools" VALUES('workers','{"minimum": 1, "maximum": 2}',NULL,4);
INSERT INTO "pools" VALUES('triton',NULL,NULL,0);
CREATE TABLE queues (
    queue_id TEXT PRIMARY KEY DEFAULT (hex(randomblob(16))),
    name TEXT NOT NULL UNIQUE,
    concurrency INTEGER,
    worker_concurrency INTEGER,
    rate_limit_max INTEGER,
    rate_limit_period_sec REAL,
    priority_enabled BOOLEAN NOT NULL DEFAULT FALSE,
    partition_queue BOOLEAN NOT NULL DEFAULT FALSE,
    polling_interval_sec REAL NOT NULL DEFAULT 1.0,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL, "partition_concurrency" INTEGER DEFAULT NULL, "partition_worker_concurrency" INTEGER DEFAULT NULL, "partition_rate_limit_max" INTEGER DEFAULT NULL, "partition_rate_limit_period_sec" REAL DEFAULT NULL);
INSERT INTO "queues" VALUES('8B06B818FB9AB7A5EA69ABBE6022FF6A','tasks',NULL,1,NULL,NULL,1,0,5.0,1798523796000,1798523840109,'tailslate',NULL,NULL,NULL,NULL);
CREATE TABLE results (
	job_id TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_results PRIMARY KEY (job_id), 
	CONSTRAINT fk_results_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
INSERT INTO "results" VALUES('0663bf741004a9e7e95a949d1d','{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"chapters":[],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":747,"bytes_read":2856587,"inferences":{},"read_s":0.021,"decode_s":0.465,"inference_wait_s":0.0,"backend":"onnxruntime"}}');
CREATE TABLE scaler (
	id INTEGER NOT NULL, 
	report TEXT NOT NULL, 
	CONSTRAINT pk_scaler PRIMARY KEY (id)
);
INSERT INTO "scaler" VALUES(1,'{"time":"2026-12-29T05:57:03.556070Z","driver":"processes","interval_s":2.0,"terms":{"defaults":{"workers":{"minimum":1,"maximum":1,"max_growth":4.0,"max_shrink":0.25,"tolerance":0.03,"stabilization_s":30.0,"target_utilization":0.9,"target_cpu":null,"target_memory":null,"target_requests":null,"drain_s":10.0,"smoothing_s":30.0},"triton":{"minimum":0,"maximum":0,"max_growth":4.0,"max_shrink":0.25,"tolerance":0.03,"stabilization_s":60.0,"target_utilization":0.95,"target_cpu":null,"target_memory":null,"target_requests":8.0,"ratio":null}},"ceilings":{"workers":2,"triton":0},"bounds":null},"pools":{"workers":{"size":2,"ready":2,"starting":0,"reason":"a backlog of 4 tasks to clear in 10 s; at the maximum","deployed":{}},"triton":{"size":0,"ready":0,"starting":0,"reason":"no job needs a model","deployed":{}}},"figures":{"ratio":null,"bottleneck":"workers","backlog":1,"video_hour":null,"cost_per_hour":null,"coupled_cost_per_hour":null,"cost_per_video_hour":null},"last_error":null}');
CREATE TABLE stale_listings (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	job_id TEXT NOT NULL, 
	analysed BOOLEAN NOT NULL
);
CREATE TABLE stale_passages (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	job_id TEXT NOT NULL
);
CREATE TABLE streams (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    "offset" INTEGER NOT NULL, function_id INTEGER NOT NULL DEFAULT 0, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key, "offset"),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE tags (
	job_id TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_tags PRIMARY KEY (job_id, "key"), 
	CONSTRAINT fk_tags_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
INSERT INTO "tags" VALUES('0663bf741004a9e7e95a949d1d','kept','yes');
CREATE TABLE tasks (
	job_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	state TEXT NOT NULL, 
	ticket TEXT, 
	segment TEXT, 
	video_s DOUBLE NOT NULL, 
	uses_models BOOLEAN NOT NULL, 
	failures INTEGER NOT NULL, 
	losses INTEGER NOT NULL, 
	worker TEXT, 
	created_at DATETIME NOT NULL, 
	started_at DATETIME, 
	finished_at DATETIME, 
	read_s DOUBLE NOT NULL, 
	decode_s DOUBLE NOT NULL, 
	inference_wait_s DOUBLE NOT NULL, 
	output TEXT, incomplete_attempts JSON, 
	CONSTRAINT pk_tasks PRIMARY KEY (job_id, number), 
	CONSTRAINT fk_tasks_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
INSERT INTO "tasks" VALUES('0663bf741004a9e7e95a949d1d',1,'probe','done',NULL,NULL,0.0,0,0,0,'host-561df6b8','2026-12-29 05:56:37.406023','2026-12-29 05:56:40.686133','2026-12-29 05:56:42.614749',9.17672000468883197754e-04,0.0,0.0,'{"video":{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","codec":"rawvideo","width":64,"height":36,"frame_rate":"12","time_base":"1/12","span":[0,720],"truncated":false,"warnings":[],"track":{"stream":0,"clock":"pts","restamp":false,"origin":0,"delay":0,"orientation":[false,false,false],"keyframes":[],"lag":0,"sound_stream":null,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"checkpoints":[]},"chapters":[],"start_timecode":null,"rendition":null,"subtitles":[],"sound_language":null},"work":{"frames_decoded":1,"bytes_read":363910,"inferences":{},"read_s":0.0009176720004688832,"decode_s":0.0,"inference_wait_s":0.0}}',NULL);
INSERT INTO "tasks" VALUES('0663bf741004a9e7e95a949d1d',2,'scan','done',NULL,'{"round":0,"span":[0,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{},"excerpts":{},"subtitles":{}}',30.0,0,0,0,'host-561df6b8','2026-12-29 05:56:42.622954','2026-12-29 05:56:42.668417','2026-12-29 05:56:42.889043',0.011,0.147,0.0,'{"segment":{"round":0,"span":[0,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{},"excerpts":{},"subtitles":{}},"observations":{"shots":[[240,[1.43,0.0,0.0,0,0,0.0,0]]]},"damaged":[],"work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.011,"decode_s":0.147,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null,"excerpts":{},"subtitles":{}}',NULL);
INSERT INTO "tasks" VALUES('0663bf741004a9e7e95a949d1d',3,'scan','done',NULL,'{"round":0,"span":[360,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{},"excerpts":{},"subtitles":{}}',30.0,0,0,0,'host-561df6b8','2026-12-29 05:56:42.630901','2026-12-29 05:56:42.931052','2026-12-29 05:56:43.317563',0.009,0.318,0.0,'{"segment":{"round":0,"span":[360,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{},"excerpts":{},"subtitles":{}},"observations":{"shots":[[480,[1.29,0.0,0.0,0,0,0.0,0]]]},"damaged":[],"work":{"frames_decoded":386,"bytes_read":1242677,"inferences":{},"read_s":0.009,"decode_s":0.318,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null,"excerpts":{},"subtitles":{}}',NULL);
INSERT INTO "tasks" VALUES('0663bf741004a9e7e95a949d1d',4,'plan','done',NULL,NULL,0.0,0,0,0,'host-561df6b8','2026-12-29 05:56:43.324531','2026-12-29 05:56:43.358716','2026-12-29 05:56:43.508496',0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',1,'probe','done',NULL,NULL,0.0,0,0,0,'host-d9b36ffc','2026-12-29 05:56:56.877563','2026-12-29 05:57:00.999733','2026-12-29 05:57:03.867818',9.35136999942187685519e-04,0.0,0.0,'{"video":{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","codec":"rawvideo","width":64,"height":36,"frame_rate":"12","time_base":"1/12","span":[0,720],"truncated":false,"warnings":[],"track":{"stream":0,"clock":"pts","restamp":false,"origin":0,"delay":0,"orientation":[false,false,false],"keyframes":[],"lag":0,"sound_stream":null,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"checkpoints":[]},"chapters":[],"start_timecode":null,"rendition":null,"subtitles":[],"sound_language":null},"work":{"frames_decoded":1,"bytes_read":363910,"inferences":{},"read_s":0.0009351369999421877,"decode_s":0.0,"inference_wait_s":0.0}}',NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',2,'scan','done',NULL,'{"round":0,"span":[0,24],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,'host-d9b36ffc','2026-12-29 05:57:03.877468','2026-12-29 05:57:04.083458','2026-12-29 05:57:04.227090',0.013,0.023,0.0,'{"segment":{"round":0,"span":[0,24],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}},"observations":{"shots":[]},"damaged":[],"work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.013,"decode_s":0.023,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null,"excerpts":{},"subtitles":{}}',NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',3,'scan','stopped',NULL,'{"round":0,"span":[24,48],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,'host-e45a314a','2026-12-29 05:57:03.884095','2026-12-29 05:57:04.338481',NULL,0.0,0.0,0.0,NULL,'[{"number": 1, "worker": "host-e45a314a", "started_at": "2026-12-29T05:57:04.338481Z", "finished_at": "2026-12-29T05:57:04.553177Z", "outcome": "stopped", "message": null}]');
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',4,'scan','stopped',NULL,'{"round":0,"span":[48,72],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,'host-d9b36ffc','2026-12-29 05:57:03.886132','2026-12-29 05:57:04.504295',NULL,0.0,0.0,0.0,NULL,'[{"number": 1, "worker": "host-d9b36ffc", "started_at": "2026-12-29T05:57:04.504295Z", "finished_at": "2026-12-29T05:57:04.553312Z", "outcome": "stopped", "message": null}]');
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',5,'scan','stopped',NULL,'{"round":0,"span":[72,96],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.887622',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',6,'scan','stopped',NULL,'{"round":0,"span":[96,120],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.889391',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',7,'scan','stopped',NULL,'{"round":0,"span":[120,144],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.890745',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',8,'scan','stopped',NULL,'{"round":0,"span":[144,168],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.892088',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',9,'scan','stopped',NULL,'{"round":0,"span":[168,192],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.893469',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',10,'scan','stopped',NULL,'{"round":0,"span":[192,216],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.894810',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',11,'scan','stopped',NULL,'{"round":0,"span":[216,240],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.896051',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',12,'scan','stopped',NULL,'{"round":0,"span":[240,264],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.901972',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',13,'scan','stopped',NULL,'{"round":0,"span":[264,288],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.903557',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',14,'scan','stopped',NULL,'{"round":0,"span":[288,312],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.909605',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',15,'scan','stopped',NULL,'{"round":0,"span":[312,336],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.911203',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',16,'scan','stopped',NULL,'{"round":0,"span":[336,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.912545',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',17,'scan','stopped',NULL,'{"round":0,"span":[360,384],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.921770',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',18,'scan','stopped',NULL,'{"round":0,"span":[384,408],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.923232',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',19,'scan','stopped',NULL,'{"round":0,"span":[408,432],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.924524',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',20,'scan','stopped',NULL,'{"round":0,"span":[432,456],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.934644',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',21,'scan','stopped',NULL,'{"round":0,"span":[456,480],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.936057',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',22,'scan','stopped',NULL,'{"round":0,"span":[480,504],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.941887',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',23,'scan','stopped',NULL,'{"round":0,"span":[504,528],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.943498',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',24,'scan','stopped',NULL,'{"round":0,"span":[528,552],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.949065',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',25,'scan','stopped',NULL,'{"round":0,"span":[552,576],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.950630',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',26,'scan','stopped',NULL,'{"round":0,"span":[576,600],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.951968',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',27,'scan','stopped',NULL,'{"round":0,"span":[600,624],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.955941',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',28,'scan','stopped',NULL,'{"round":0,"span":[624,648],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.957395',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',29,'scan','stopped',NULL,'{"round":0,"span":[648,672],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.961446',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',30,'scan','stopped',NULL,'{"round":0,"span":[672,696],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.963128',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf75396156b060b67cd681',31,'scan','stopped',NULL,'{"round":0,"span":[696,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 05:57:03.963925',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bf76b2d13817e0f9424436',1,'probe','queued','0663bf76b3483fcd10afaa361d',NULL,0.0,0,0,0,NULL,'2026-12-29 05:57:21.628138',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
CREATE TABLE uploads (
	"key" TEXT NOT NULL, 
	job_id TEXT, 
	expires_at DATETIME, 
	CONSTRAINT pk_uploads PRIMARY KEY ("key"), 
	CONSTRAINT fk_uploads_job_id FOREIGN KEY(job_id) REFERENCES jobs (id)
);
INSERT INTO "uploads" VALUES('uploads/0663bf740ef9f97347759cf97d','0663bf741004a9e7e95a949d1d',NULL);
INSERT INTO "uploads" VALUES('uploads/0663bf7537e902248fbec5c5c9','0663bf75396156b060b67cd681',NULL);
INSERT INTO "uploads" VALUES('uploads/0663bf76b137ab3e0c12e8d3d9','0663bf76b2d13817e0f9424436',NULL);
CREATE TABLE workers (
	id TEXT NOT NULL, 
	started_at DATETIME NOT NULL, 
	seen_at DATETIME NOT NULL, nvdec_problem TEXT, 
	CONSTRAINT pk_workers PRIMARY KEY (id)
);
CREATE TABLE workflow_events (
    workflow_uuid TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid) 
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_events_history (
    workflow_uuid TEXT NOT NULL,
    function_id INTEGER NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL, "serialization" TEXT DEFAULT NULL,
    PRIMARY KEY (workflow_uuid, function_id, key),
    FOREIGN KEY (workflow_uuid) REFERENCES workflow_status(workflow_uuid)
        ON UPDATE CASCADE ON DELETE CASCADE
);
CREATE TABLE workflow_input (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    inputs TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_input" VALUES('0663bf75a48777fc08dbbd4716','{"namedArgs":{},"positionalArgs":["0663bf75a48777fc08dbbd4716"]}',1798523823000);
INSERT INTO "workflow_input" VALUES('0663bf75a48f672f4f87ef07f2','{"namedArgs":{},"positionalArgs":["0663bf75a48f672f4f87ef07f2"]}',1798523823000);
INSERT INTO "workflow_input" VALUES('0663bf76b3483fcd10afaa361d','{"namedArgs":{},"positionalArgs":["0663bf76b3483fcd10afaa361d"]}',1798523841000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('0663bf75a48f672f4f87ef07f2','null',NULL,1798523824000);
INSERT INTO "workflow_output" VALUES('0663bf75a48777fc08dbbd4716','null',NULL,1798523825000);
CREATE TABLE workflow_schedules (
    schedule_id TEXT PRIMARY KEY,
    schedule_name TEXT NOT NULL UNIQUE,
    workflow_name TEXT NOT NULL,
    workflow_class_name TEXT,
    schedule TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'ACTIVE',
    context TEXT NOT NULL
, "last_fired_at" TEXT DEFAULT NULL, "automatic_backfill" BOOLEAN NOT NULL DEFAULT FALSE, "cron_timezone" TEXT DEFAULT NULL, "queue_name" TEXT DEFAULT NULL, "application_name" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL, "queue_partition_key" TEXT DEFAULT NULL);
CREATE TABLE workflow_status (
    workflow_uuid TEXT PRIMARY KEY,
    status TEXT,
    name TEXT,
    authenticated_user TEXT,
    assumed_role TEXT,
    authenticated_roles TEXT,
    request TEXT,
    output TEXT,
    error TEXT,
    executor_id TEXT,
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    updated_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    application_version TEXT,
    application_id TEXT,
    class_name TEXT DEFAULT NULL,
    config_name TEXT DEFAULT NULL,
    recovery_attempts INTEGER DEFAULT 0,
    queue_name TEXT,
    workflow_timeout_ms INTEGER,
    workflow_deadline_epoch_ms INTEGER,
    inputs TEXT,
    started_at_epoch_ms INTEGER,
    deduplication_id TEXT,
    priority INTEGER NOT NULL DEFAULT 0
, queue_partition_key TEXT, forked_from TEXT, "owner_xid" TEXT DEFAULT NULL, "parent_workflow_id" TEXT DEFAULT NULL, "serialization" TEXT DEFAULT NULL, "delay_until_epoch_ms" BIGINT DEFAULT NULL, "was_forked_from" BOOLEAN NOT NULL DEFAULT FALSE, "rate_limited" BOOLEAN NOT NULL DEFAULT FALSE, "completed_at" BIGINT, "attributes" TEXT, "schedule_name" TEXT, "debounce_deadline_epoch_ms" BIGINT DEFAULT NULL, "is_debounced" BOOLEAN NOT NULL DEFAULT FALSE, "application_name" TEXT DEFAULT NULL, "creator_xid" TEXT DEFAULT NULL, "suspend_key" TEXT DEFAULT NULL, "archive_pending" BOOLEAN DEFAULT NULL, "result_waiter_ids" TEXT DEFAULT NULL, "object_name" TEXT DEFAULT NULL, "object_id" TEXT DEFAULT NULL);
INSERT INTO "workflow_status" VALUES('0663bf75a48777fc08dbbd4716','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-e45a314a',1798523823000,1798523825000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798523824000,NULL,220687077,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798523825000,'null',NULL,NULL,0,'tailslate','b580db20-ca4a-494f-ab47-a1028475596c',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('0663bf75a48f672f4f87ef07f2','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-d9b36ffc',1798523823000,1798523824000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798523824000,NULL,220687077,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798523824000,'null',NULL,NULL,0,'tailslate','8635f506-f461-4cbf-ba85-b425798f0141',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('0663bf76b3483fcd10afaa361d','ENQUEUED','task',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798523841000,1798523841000,'1',NULL,NULL,NULL,0,'tasks',NULL,NULL,NULL,NULL,NULL,220687042,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'tailslate','4013deba-a3d3-4ad6-b1f8-b8d80b8c17ae',NULL,NULL,NULL,NULL,NULL);
CREATE INDEX ix_deliveries_due_at ON deliveries (due_at);
CREATE INDEX ix_jobs_fingerprint ON jobs (fingerprint);
CREATE INDEX ix_jobs_finished_at ON jobs (finished_at);
CREATE UNIQUE INDEX ix_jobs_idempotency_key ON jobs (idempotency_key);
CREATE INDEX ix_jobs_status_id ON jobs (status, id);
CREATE INDEX ix_jobs_wait_deadline ON jobs (wait_deadline);
CREATE INDEX ix_tags_key_value_job_id ON tags ("key", value, job_id);
CREATE INDEX ix_tasks_created_at ON tasks (created_at);
CREATE INDEX ix_tasks_state_finished_at ON tasks (state, finished_at);
CREATE UNIQUE INDEX ix_tasks_ticket ON tasks (ticket);
CREATE INDEX ix_uploads_expires_at ON uploads (expires_at);
CREATE INDEX ix_uploads_job_id ON uploads (job_id);
CREATE INDEX ix_episodes_series ON episodes (series);
CREATE INDEX ix_artefact_sweeps_due_at ON artefact_sweeps (due_at);
CREATE INDEX ix_passages_job_id ON passages (job_id);
CREATE TRIGGER delete_passage_terms AFTER DELETE ON passages BEGIN DELETE FROM passage_terms WHERE rowid = old.id; END;
CREATE INDEX ix_stale_passages_job_id ON stale_passages (job_id);
CREATE INDEX ix_pictures_job_id ON pictures (job_id);
CREATE INDEX ix_pictures_in_pgvector_id ON pictures (in_pgvector, id);
CREATE INDEX ix_jobs_created_at_id ON jobs (created_at, id);
CREATE UNIQUE INDEX ix_listings_job_id ON listings (job_id);
CREATE INDEX ix_listings_fingerprint ON listings (fingerprint);
CREATE INDEX ix_listings_review_job_id ON listings (review, job_id);
CREATE INDEX ix_listings_review_rank_job_id ON listings (review, rank, job_id);
CREATE INDEX ix_listings_rank_job_id ON listings (rank, job_id);
CREATE INDEX ix_listings_types_review ON listings (types, review);
CREATE TRIGGER delete_name_terms AFTER DELETE ON listings BEGIN DELETE FROM name_terms WHERE rowid = old.id; END;
CREATE INDEX ix_stale_listings_job_id ON stale_listings (job_id);
CREATE TRIGGER mark_listings_of_results_on_insert AFTER insert ON results BEGIN INSERT INTO stale_listings (job_id, analysed) VALUES (new.job_id, true); END;
CREATE TRIGGER mark_listings_of_results_on_update AFTER update ON results BEGIN INSERT INTO stale_listings (job_id, analysed) VALUES (new.job_id, true); END;
CREATE TRIGGER mark_listings_of_corrections_on_insert AFTER insert ON corrections BEGIN INSERT INTO stale_listings (job_id, analysed) SELECT id, false FROM jobs WHERE fingerprint = new.fingerprint; END;
CREATE TRIGGER mark_listings_of_corrections_on_update AFTER update ON corrections BEGIN INSERT INTO stale_listings (job_id, analysed) SELECT id, false FROM jobs WHERE fingerprint = new.fingerprint; END;
CREATE INDEX workflow_status_created_at_index ON workflow_status (created_at);
CREATE INDEX idx_workflow_topic ON notifications (destination_uuid, topic);
CREATE INDEX "idx_workflow_status_delayed" ON "workflow_status" ("delay_until_epoch_ms") WHERE status = 'DELAYED';
CREATE INDEX "idx_workflow_status_forked_from" ON "workflow_status" ("forked_from") WHERE "forked_from" IS NOT NULL;
CREATE INDEX "idx_workflow_status_parent_workflow_id" ON "workflow_status" ("parent_workflow_id") WHERE "parent_workflow_id" IS NOT NULL;
CREATE UNIQUE INDEX "uq_workflow_status_dedup_id" ON "workflow_status" ("queue_name", "deduplication_id") WHERE "deduplication_id" IS NOT NULL;
CREATE INDEX "idx_workflow_status_pending" ON "workflow_status" ("created_at") WHERE "status" = 'PENDING';
CREATE INDEX "idx_workflow_status_failed" ON "workflow_status" ("status", "created_at") WHERE "status" IN ('ERROR', 'CANCELLED', 'MAX_RECOVERY_ATTEMPTS_EXCEEDED');
CREATE INDEX "idx_workflow_status_rate_limited" ON "workflow_status" ("queue_name", "started_at_epoch_ms") WHERE "rate_limited" = TRUE;
CREATE INDEX "idx_workflow_status_completed_at" ON "workflow_status" ("completed_at") WHERE "completed_at" IS NOT NULL;
CREATE INDEX "idx_workflow_status_started_at" ON "workflow_status" ("started_at_epoch_ms") WHERE "started_at_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_workflow_status_schedule_name" ON "workflow_status" ("schedule_name") WHERE "schedule_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_owner_version"
    ON application_versions ("application_name", "version_name")
    WHERE "application_name" IS NOT NULL;
CREATE UNIQUE INDEX "uq_application_versions_unclaimed_version"
    ON application_versions ("version_name")
    WHERE "application_name" IS NULL;
CREATE INDEX idx_workflow_input_retention
    ON workflow_input (retention_timestamp);
CREATE INDEX idx_workflow_output_retention
    ON workflow_output (retention_timestamp);
CREATE INDEX idx_operation_outputs_retention
    ON operation_outputs (retention_timestamp);
CREATE INDEX "idx_workflow_status_in_flight_v2" ON "workflow_status" ("queue_name", "status", "priority", "created_at", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING');
CREATE INDEX "idx_workflow_status_partition_dequeue_v3" ON "workflow_status" ("queue_name", "status", "queue_partition_key", "priority", "created_at", "workflow_uuid", "application_name") WHERE "status" IN ('ENQUEUED', 'PENDING') AND "queue_partition_key" IS NOT NULL;
CREATE INDEX "idx_operation_outputs_completed_at_function_name_v2" ON "operation_outputs" ("completed_at_epoch_ms", "function_name", "application_name");
CREATE INDEX "idx_application_versions_timestamp" ON "application_versions" ("version_timestamp" DESC);
CREATE INDEX "idx_application_versions_owner_timestamp" ON "application_versions" ("application_name", "version_timestamp" DESC);
CREATE INDEX "idx_workflow_status_suspended" ON "workflow_status" ("delay_until_epoch_ms") WHERE "status" = 'SUSPENDED';
CREATE INDEX "idx_workflow_status_deadline_v2" ON "workflow_status" ("workflow_deadline_epoch_ms") WHERE "status" IN ('ENQUEUED', 'PENDING', 'DELAYED', 'SUSPENDED') AND "workflow_deadline_epoch_ms" IS NOT NULL;
CREATE INDEX "idx_external_objects_store_created_at" ON "external_objects" ("store_id", "created_at");
CREATE INDEX "idx_workflow_status_archive_pending" ON "workflow_status" ("application_name", "completed_at", "workflow_uuid") WHERE "archive_pending" IS TRUE;
CREATE INDEX "idx_workflow_status_object" ON "workflow_status" ("object_name", "created_at", "application_name") WHERE "object_name" IS NOT NULL;
CREATE INDEX "idx_workflow_status_object_id" ON "workflow_status" ("object_id", "created_at", "application_name") WHERE "object_id" IS NOT NULL;
PRAGMA writable_schema=OFF;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('stale_passages',0);
INSERT INTO "sqlite_sequence" VALUES('stale_listings',2);
INSERT INTO "sqlite_sequence" VALUES('outbox',18);
COMMIT;
