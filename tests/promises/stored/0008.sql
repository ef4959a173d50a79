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
INSERT INTO "application_versions" VALUES('6cc55c7b-63ab-403f-b299-9fcb80b8487c','1',1798525734000,1798525734000,'tailslate');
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
INSERT INTO "corrections" VALUES('296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44','{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"updated_at":"2026-12-29T06:28:56.645866Z","corrections":[{"pipeline":"shots","type":"extra_scene","detected":null,"corrected":{"start_s":50.0,"end_s":55.0,"attributes":{}}}]}');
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
INSERT INTO "events" VALUES('0663bfe769ff657d113470adb6',1,'tailslate.job.submitted','{"specversion":"1.0","id":"0663bfe769ff657d113470adb6-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"0663bfe769ff657d113470adb6","sequence":1,"time":"2026-12-29T06:28:52.677003Z","datacontenttype":"application/json","data":{"id":"0663bfe769ff657d113470adb6","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:28:52.650890Z","started_at":null,"finished_at":null,"summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bfe769ff657d113470adb6',2,'tailslate.job.started','{"specversion":"1.0","id":"0663bfe769ff657d113470adb6-2","source":"/tailslate","type":"tailslate.job.started","subject":"0663bfe769ff657d113470adb6","sequence":2,"time":"2026-12-29T06:28:55.722020Z","datacontenttype":"application/json","data":{"id":"0663bfe769ff657d113470adb6","status":"running","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:28:52.650890Z","started_at":"2026-12-29T06:28:55.721866Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bfe769ff657d113470adb6',3,'tailslate.segment.completed','{"specversion":"1.0","id":"0663bfe769ff657d113470adb6-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663bfe769ff657d113470adb6","sequence":3,"time":"2026-12-29T06:28:55.887991Z","datacontenttype":"application/json","data":{"job_id":"0663bfe769ff657d113470adb6","round":0,"start_s":0.0,"end_s":30.0,"pipelines":["shots"],"worker":"host-ae245371","work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.012,"decode_s":0.094,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('0663bfe769ff657d113470adb6',4,'tailslate.job.progress','{"specversion":"1.0","id":"0663bfe769ff657d113470adb6-4","source":"/tailslate","type":"tailslate.job.progress","subject":"0663bfe769ff657d113470adb6","sequence":4,"time":"2026-12-29T06:28:55.888430Z","datacontenttype":"application/json","data":{"id":"0663bfe769ff657d113470adb6","status":"running","progress":0.439,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:28:52.650890Z","started_at":"2026-12-29T06:28:55.721866Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bfe769ff657d113470adb6',5,'tailslate.segment.completed','{"specversion":"1.0","id":"0663bfe769ff657d113470adb6-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663bfe769ff657d113470adb6","sequence":5,"time":"2026-12-29T06:28:56.104902Z","datacontenttype":"application/json","data":{"job_id":"0663bfe769ff657d113470adb6","round":0,"start_s":30.0,"end_s":60.0,"pipelines":["shots"],"worker":"host-ae245371","work":{"frames_decoded":386,"bytes_read":1242677,"inferences":{},"read_s":0.006,"decode_s":0.11,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('0663bfe769ff657d113470adb6',6,'tailslate.job.progress','{"specversion":"1.0","id":"0663bfe769ff657d113470adb6-6","source":"/tailslate","type":"tailslate.job.progress","subject":"0663bfe769ff657d113470adb6","sequence":6,"time":"2026-12-29T06:28:56.105303Z","datacontenttype":"application/json","data":{"id":"0663bfe769ff657d113470adb6","status":"running","progress":0.878,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:28:52.650890Z","started_at":"2026-12-29T06:28:55.721866Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bfe769ff657d113470adb6',7,'tailslate.job.succeeded','{"specversion":"1.0","id":"0663bfe769ff657d113470adb6-7","source":"/tailslate","type":"tailslate.job.succeeded","subject":"0663bfe769ff657d113470adb6","sequence":7,"time":"2026-12-29T06:28:56.291698Z","datacontenttype":"application/json","data":{"id":"0663bfe769ff657d113470adb6","status":"succeeded","progress":1.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:28:52.650890Z","started_at":"2026-12-29T06:28:55.721866Z","finished_at":"2026-12-29T06:28:56.276284Z","summary":{"confidence":null,"starts_s":{},"types":["shot"],"warnings":[]},"review":"pending","result":{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"chapters":[],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":747,"bytes_read":2856587,"inferences":{},"read_s":0.019,"decode_s":0.204,"inference_wait_s":0.0,"backend":"onnxruntime"}},"result_url":"/v1/jobs/0663bfe769ff657d113470adb6/result"}}');
INSERT INTO "events" VALUES('0663bfe769ff657d113470adb6',8,'tailslate.job.corrected','{"specversion":"1.0","id":"0663bfe769ff657d113470adb6-8","source":"/tailslate","type":"tailslate.job.corrected","subject":"0663bfe769ff657d113470adb6","sequence":8,"time":"2026-12-29T06:28:56.646282Z","datacontenttype":"application/json","data":{"job_id":"0663bfe769ff657d113470adb6","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"tags":{"kept":"yes"},"result_url":"/v1/jobs/0663bfe769ff657d113470adb6/result"}}');
INSERT INTO "events" VALUES('0663bfe815bbb4b9efde0af305',1,'tailslate.job.submitted','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"0663bfe815bbb4b9efde0af305","sequence":1,"time":"2026-12-29T06:29:03.931118Z","datacontenttype":"application/json","data":{"id":"0663bfe815bbb4b9efde0af305","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:29:03.905756Z","started_at":null,"finished_at":null,"summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bfe815bbb4b9efde0af305',2,'tailslate.job.started','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-2","source":"/tailslate","type":"tailslate.job.started","subject":"0663bfe815bbb4b9efde0af305","sequence":2,"time":"2026-12-29T06:29:07.274928Z","datacontenttype":"application/json","data":{"id":"0663bfe815bbb4b9efde0af305","status":"running","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:29:03.905756Z","started_at":"2026-12-29T06:29:07.274780Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bfe815bbb4b9efde0af305',3,'tailslate.segment.completed','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663bfe815bbb4b9efde0af305","sequence":3,"time":"2026-12-29T06:29:07.329124Z","datacontenttype":"application/json","data":{"job_id":"0663bfe815bbb4b9efde0af305","round":0,"start_s":0.0,"end_s":2.0,"pipelines":["shots"],"worker":"host-a4e45526","work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.001,"decode_s":0.011,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('0663bfe815bbb4b9efde0af305',4,'tailslate.job.progress','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-4","source":"/tailslate","type":"tailslate.job.progress","subject":"0663bfe815bbb4b9efde0af305","sequence":4,"time":"2026-12-29T06:29:07.329467Z","datacontenttype":"application/json","data":{"id":"0663bfe815bbb4b9efde0af305","status":"running","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:29:03.905756Z","started_at":"2026-12-29T06:29:07.274780Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bfe815bbb4b9efde0af305',5,'tailslate.segment.completed','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663bfe815bbb4b9efde0af305","sequence":5,"time":"2026-12-29T06:29:07.436854Z","datacontenttype":"application/json","data":{"job_id":"0663bfe815bbb4b9efde0af305","round":0,"start_s":2.0,"end_s":4.0,"pipelines":["shots"],"worker":"host-a4e45526","work":{"frames_decoded":48,"bytes_read":131072,"inferences":{},"read_s":0.001,"decode_s":0.018,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('0663bfe815bbb4b9efde0af305',6,'tailslate.job.progress','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-6","source":"/tailslate","type":"tailslate.job.progress","subject":"0663bfe815bbb4b9efde0af305","sequence":6,"time":"2026-12-29T06:29:07.437211Z","datacontenttype":"application/json","data":{"id":"0663bfe815bbb4b9efde0af305","status":"running","progress":0.0585,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:29:03.905756Z","started_at":"2026-12-29T06:29:07.274780Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bfe815bbb4b9efde0af305',7,'tailslate.segment.completed','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-7","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663bfe815bbb4b9efde0af305","sequence":7,"time":"2026-12-29T06:29:07.551512Z","datacontenttype":"application/json","data":{"job_id":"0663bfe815bbb4b9efde0af305","round":0,"start_s":4.0,"end_s":6.0,"pipelines":["shots"],"worker":"host-a4e45526","work":{"frames_decoded":50,"bytes_read":196608,"inferences":{},"read_s":0.002,"decode_s":0.022,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('0663bfe815bbb4b9efde0af305',8,'tailslate.job.progress','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-8","source":"/tailslate","type":"tailslate.job.progress","subject":"0663bfe815bbb4b9efde0af305","sequence":8,"time":"2026-12-29T06:29:07.551927Z","datacontenttype":"application/json","data":{"id":"0663bfe815bbb4b9efde0af305","status":"running","progress":0.0878,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:29:03.905756Z","started_at":"2026-12-29T06:29:07.274780Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bfe815bbb4b9efde0af305',9,'tailslate.job.cancelled','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-9","source":"/tailslate","type":"tailslate.job.cancelled","subject":"0663bfe815bbb4b9efde0af305","sequence":9,"time":"2026-12-29T06:29:07.621638Z","datacontenttype":"application/json","data":{"id":"0663bfe815bbb4b9efde0af305","status":"cancelled","progress":0.0878,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:29:03.905756Z","started_at":"2026-12-29T06:29:07.274780Z","finished_at":"2026-12-29T06:29:07.592447Z","summary":null,"review":null}}');
INSERT INTO "events" VALUES('0663bfe8cbfa499e2bf2258a5d',1,'tailslate.job.submitted','{"specversion":"1.0","id":"0663bfe8cbfa499e2bf2258a5d-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"0663bfe8cbfa499e2bf2258a5d","sequence":1,"time":"2026-12-29T06:29:15.875879Z","datacontenttype":"application/json","data":{"id":"0663bfe8cbfa499e2bf2258a5d","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"queued","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:29:15.849353Z","started_at":null,"finished_at":null,"summary":null,"review":null}}');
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
INSERT INTO "jobs" VALUES('0663bfe769ff657d113470adb6','succeeded',1.0,'done','upload:uploads/0663bfe76973f1266b9d70ebea',NULL,'{"shots": {}}','[]','{}',0,'{"kept": "yes"}','{"duration_s": 60.0, "width": 64, "height": 36, "frame_rate": "12/1", "codec": "rawvideo", "fingerprint": "296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44", "start_timecode": null, "origin_s": 0.0, "header": {"container": "YUV4MPEG pipe", "color_range": "limited", "sound_tracks": []}, "rendition": null}',60.0,'296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44',NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'7c044a2d-c76f-40d0-81e1-6c2154067f7a','2cdb13f14afd0d7b7f853ab84b139673ce8469c09909e497ff788fdea3cf87b3',8,0,'2026-12-29 06:28:52.650890','2026-12-29 06:28:52.650898','2026-12-29 06:28:55.721866','2026-12-29 06:28:56.276284');
INSERT INTO "jobs" VALUES('0663bfe815bbb4b9efde0af305','cancelled',8.78048780487804825245e-02,'half','upload:uploads/0663bfe814b1dba18c7f7a03d2',NULL,'{"shots": {}}','[]','{}',0,'{}','{"duration_s": 60.0, "width": 64, "height": 36, "frame_rate": "12/1", "codec": "rawvideo", "fingerprint": "296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44", "start_timecode": null, "origin_s": 0.0, "header": {"container": "YUV4MPEG pipe", "color_range": "limited", "sound_tracks": []}, "rendition": null}',60.0,'296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44',NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'7984c6cf-ee1a-4c32-8927-bb22f5b4b646','29adc831a3bb48d389140cea73218a9acc0448b508f52dd205a685535fdf4e0e',9,0,'2026-12-29 06:29:03.905756','2026-12-29 06:29:03.905764','2026-12-29 06:29:07.274780','2026-12-29 06:29:07.592447');
INSERT INTO "jobs" VALUES('0663bfe8cbfa499e2bf2258a5d','queued',0.0,'queued','upload:uploads/0663bfe8cb36029cb10f2b7afd',NULL,'{"shots": {}}','[]','{}',0,'{}',NULL,NULL,NULL,NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'60580780-9c0f-4ab7-ac1d-6c2cf8db5b94','fe9bdb4df136b6853142237bfb0f5251e6e8f729615085552a3c3bd279add260',1,0,'2026-12-29 06:29:15.849353','2026-12-29 06:29:15.849366',NULL,NULL);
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
INSERT INTO "listings" VALUES(1,'0663bfe769ff657d113470adb6','done','296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44','pending',1001,'extra_scene shot','clip.y4m','["shots"]','{"confidence":1.0,"starts_s":{"extra_scene":50.0},"types":["extra_scene","shot"],"warnings":[]}');
INSERT INTO "listings" VALUES(2,'0663bfe815bbb4b9efde0af305','half',NULL,NULL,NULL,NULL,'clip.y4m',NULL,NULL);
INSERT INTO "listings" VALUES(3,'0663bfe8cbfa499e2bf2258a5d','queued',NULL,NULL,NULL,NULL,'clip.y4m',NULL,NULL);
PRAGMA writable_schema=ON;
INSERT INTO sqlite_master(type,name,tbl_name,rootpage,sql)VALUES('table','name_terms','name_terms',0,'CREATE VIRTUAL TABLE name_terms USING fts5(terms, tokenize=ascii, columnsize=0)');
CREATE TABLE 'name_terms_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO "name_terms_config" VALUES('version',4);
CREATE TABLE 'name_terms_content'(id INTEGER PRIMARY KEY, c0);
INSERT INTO "name_terms_content" VALUES(1,'d do don e n ne o on one');
INSERT INTO "name_terms_content" VALUES(2,'a al alf f h ha hal l lf');
INSERT INTO "name_terms_content" VALUES(3,'d e ed eu eue q qu que u ue ued ueu');
CREATE TABLE 'name_terms_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO "name_terms_data" VALUES(1,X'031E');
INSERT INTO "name_terms_data" VALUES(10,X'000000000103030003010101020101030101');
INSERT INTO "name_terms_data" VALUES(137438953473,X'0000003A02306401020202016F01020303016E01020401016501020501016E01020602016501020701016F01020802016E01020903016501020A040606060606060606');
INSERT INTO "name_terms_data" VALUES(274877906945,X'0000003A02306102020202016C02020303016602020401016602020501016802020602016102020703016C02020801016C02020902016602020A040606060606060606');
INSERT INTO "name_terms_data" VALUES(412316860417,X'0000004C02306403020201016503020302016403020402017503020503016503020601017103020702017503020803016503020901017503020A02016503020B03016403020C03017503020D040606060606060606060606');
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
INSERT INTO "outbox" VALUES(1,'workers','2026-12-29 06:28:52.118148','{"specversion":"1.0","id":"workers-1","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":1,"time":"2026-12-29T06:28:52.118148Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":0,"size":1,"reason":"arrivals keep 0.0 workers busy; at the minimum"}}');
INSERT INTO "outbox" VALUES(2,'0663bfe769ff657d113470adb6','2026-12-29 06:28:52.677003','{"specversion":"1.0","id":"0663bfe769ff657d113470adb6-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"0663bfe769ff657d113470adb6","sequence":1,"time":"2026-12-29T06:28:52.677003Z","datacontenttype":"application/json","data":{"id":"0663bfe769ff657d113470adb6","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:28:52.650890Z","started_at":null,"finished_at":null,"summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(3,'0663bfe769ff657d113470adb6','2026-12-29 06:28:55.722020','{"specversion":"1.0","id":"0663bfe769ff657d113470adb6-2","source":"/tailslate","type":"tailslate.job.started","subject":"0663bfe769ff657d113470adb6","sequence":2,"time":"2026-12-29T06:28:55.722020Z","datacontenttype":"application/json","data":{"id":"0663bfe769ff657d113470adb6","status":"running","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:28:52.650890Z","started_at":"2026-12-29T06:28:55.721866Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(4,'0663bfe769ff657d113470adb6','2026-12-29 06:28:55.887991','{"specversion":"1.0","id":"0663bfe769ff657d113470adb6-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663bfe769ff657d113470adb6","sequence":3,"time":"2026-12-29T06:28:55.887991Z","datacontenttype":"application/json","data":{"job_id":"0663bfe769ff657d113470adb6","round":0,"start_s":0.0,"end_s":30.0,"pipelines":["shots"],"worker":"host-ae245371","work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.012,"decode_s":0.094,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(5,'0663bfe769ff657d113470adb6','2026-12-29 06:28:55.888430','{"specversion":"1.0","id":"0663bfe769ff657d113470adb6-4","source":"/tailslate","type":"tailslate.job.progress","subject":"0663bfe769ff657d113470adb6","sequence":4,"time":"2026-12-29T06:28:55.888430Z","datacontenttype":"application/json","data":{"id":"0663bfe769ff657d113470adb6","status":"running","progress":0.439,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:28:52.650890Z","started_at":"2026-12-29T06:28:55.721866Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(6,'0663bfe769ff657d113470adb6','2026-12-29 06:28:56.104902','{"specversion":"1.0","id":"0663bfe769ff657d113470adb6-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663bfe769ff657d113470adb6","sequence":5,"time":"2026-12-29T06:28:56.104902Z","datacontenttype":"application/json","data":{"job_id":"0663bfe769ff657d113470adb6","round":0,"start_s":30.0,"end_s":60.0,"pipelines":["shots"],"worker":"host-ae245371","work":{"frames_decoded":386,"bytes_read":1242677,"inferences":{},"read_s":0.006,"decode_s":0.11,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(7,'0663bfe769ff657d113470adb6','2026-12-29 06:28:56.105303','{"specversion":"1.0","id":"0663bfe769ff657d113470adb6-6","source":"/tailslate","type":"tailslate.job.progress","subject":"0663bfe769ff657d113470adb6","sequence":6,"time":"2026-12-29T06:28:56.105303Z","datacontenttype":"application/json","data":{"id":"0663bfe769ff657d113470adb6","status":"running","progress":0.878,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:28:52.650890Z","started_at":"2026-12-29T06:28:55.721866Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(8,'0663bfe769ff657d113470adb6','2026-12-29 06:28:56.291698','{"specversion":"1.0","id":"0663bfe769ff657d113470adb6-7","source":"/tailslate","type":"tailslate.job.succeeded","subject":"0663bfe769ff657d113470adb6","sequence":7,"time":"2026-12-29T06:28:56.291698Z","datacontenttype":"application/json","data":{"id":"0663bfe769ff657d113470adb6","status":"succeeded","progress":1.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:28:52.650890Z","started_at":"2026-12-29T06:28:55.721866Z","finished_at":"2026-12-29T06:28:56.276284Z","summary":{"confidence":null,"starts_s":{},"types":["shot"],"warnings":[]},"review":"pending","result":{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"chapters":[],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":747,"bytes_read":2856587,"inferences":{},"read_s":0.019,"decode_s":0.204,"inference_wait_s":0.0,"backend":"onnxruntime"}},"result_url":"/v1/jobs/0663bfe769ff657d113470adb6/result"}}');
INSERT INTO "outbox" VALUES(9,'0663bfe769ff657d113470adb6','2026-12-29 06:28:56.646282','{"specversion":"1.0","id":"0663bfe769ff657d113470adb6-8","source":"/tailslate","type":"tailslate.job.corrected","subject":"0663bfe769ff657d113470adb6","sequence":8,"time":"2026-12-29T06:28:56.646282Z","datacontenttype":"application/json","data":{"job_id":"0663bfe769ff657d113470adb6","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"tags":{"kept":"yes"},"result_url":"/v1/jobs/0663bfe769ff657d113470adb6/result"}}');
INSERT INTO "outbox" VALUES(10,'workers','2026-12-29 06:29:03.139197','{"specversion":"1.0","id":"workers-2","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":2,"time":"2026-12-29T06:29:03.139197Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":1,"size":0,"reason":"found at this size, which no scaler has recorded"}}');
INSERT INTO "outbox" VALUES(11,'workers','2026-12-29 06:29:03.153635','{"specversion":"1.0","id":"workers-3","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":3,"time":"2026-12-29T06:29:03.153635Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":0,"size":1,"reason":"arrivals keep 0.0 workers busy; at the minimum"}}');
INSERT INTO "outbox" VALUES(12,'0663bfe815bbb4b9efde0af305','2026-12-29 06:29:03.931118','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"0663bfe815bbb4b9efde0af305","sequence":1,"time":"2026-12-29T06:29:03.931118Z","datacontenttype":"application/json","data":{"id":"0663bfe815bbb4b9efde0af305","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:29:03.905756Z","started_at":null,"finished_at":null,"summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(13,'workers','2026-12-29 06:29:05.128046','{"specversion":"1.0","id":"workers-4","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":4,"time":"2026-12-29T06:29:05.128046Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":1,"size":2,"reason":"a backlog of 4 tasks to clear in 10 s; at the maximum"}}');
INSERT INTO "outbox" VALUES(14,'0663bfe815bbb4b9efde0af305','2026-12-29 06:29:07.274928','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-2","source":"/tailslate","type":"tailslate.job.started","subject":"0663bfe815bbb4b9efde0af305","sequence":2,"time":"2026-12-29T06:29:07.274928Z","datacontenttype":"application/json","data":{"id":"0663bfe815bbb4b9efde0af305","status":"running","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:29:03.905756Z","started_at":"2026-12-29T06:29:07.274780Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(15,'0663bfe815bbb4b9efde0af305','2026-12-29 06:29:07.329124','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663bfe815bbb4b9efde0af305","sequence":3,"time":"2026-12-29T06:29:07.329124Z","datacontenttype":"application/json","data":{"job_id":"0663bfe815bbb4b9efde0af305","round":0,"start_s":0.0,"end_s":2.0,"pipelines":["shots"],"worker":"host-a4e45526","work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.001,"decode_s":0.011,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(16,'0663bfe815bbb4b9efde0af305','2026-12-29 06:29:07.329467','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-4","source":"/tailslate","type":"tailslate.job.progress","subject":"0663bfe815bbb4b9efde0af305","sequence":4,"time":"2026-12-29T06:29:07.329467Z","datacontenttype":"application/json","data":{"id":"0663bfe815bbb4b9efde0af305","status":"running","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:29:03.905756Z","started_at":"2026-12-29T06:29:07.274780Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(17,'0663bfe815bbb4b9efde0af305','2026-12-29 06:29:07.436854','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663bfe815bbb4b9efde0af305","sequence":5,"time":"2026-12-29T06:29:07.436854Z","datacontenttype":"application/json","data":{"job_id":"0663bfe815bbb4b9efde0af305","round":0,"start_s":2.0,"end_s":4.0,"pipelines":["shots"],"worker":"host-a4e45526","work":{"frames_decoded":48,"bytes_read":131072,"inferences":{},"read_s":0.001,"decode_s":0.018,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(18,'0663bfe815bbb4b9efde0af305','2026-12-29 06:29:07.437211','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-6","source":"/tailslate","type":"tailslate.job.progress","subject":"0663bfe815bbb4b9efde0af305","sequence":6,"time":"2026-12-29T06:29:07.437211Z","datacontenttype":"application/json","data":{"id":"0663bfe815bbb4b9efde0af305","status":"running","progress":0.0585,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:29:03.905756Z","started_at":"2026-12-29T06:29:07.274780Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(19,'0663bfe815bbb4b9efde0af305','2026-12-29 06:29:07.551512','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-7","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663bfe815bbb4b9efde0af305","sequence":7,"time":"2026-12-29T06:29:07.551512Z","datacontenttype":"application/json","data":{"job_id":"0663bfe815bbb4b9efde0af305","round":0,"start_s":4.0,"end_s":6.0,"pipelines":["shots"],"worker":"host-a4e45526","work":{"frames_decoded":50,"bytes_read":196608,"inferences":{},"read_s":0.002,"decode_s":0.022,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(20,'0663bfe815bbb4b9efde0af305','2026-12-29 06:29:07.551927','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-8","source":"/tailslate","type":"tailslate.job.progress","subject":"0663bfe815bbb4b9efde0af305","sequence":8,"time":"2026-12-29T06:29:07.551927Z","datacontenttype":"application/json","data":{"id":"0663bfe815bbb4b9efde0af305","status":"running","progress":0.0878,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:29:03.905756Z","started_at":"2026-12-29T06:29:07.274780Z","finished_at":null,"summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(21,'0663bfe815bbb4b9efde0af305','2026-12-29 06:29:07.621638','{"specversion":"1.0","id":"0663bfe815bbb4b9efde0af305-9","source":"/tailslate","type":"tailslate.job.cancelled","subject":"0663bfe815bbb4b9efde0af305","sequence":9,"time":"2026-12-29T06:29:07.621638Z","datacontenttype":"application/json","data":{"id":"0663bfe815bbb4b9efde0af305","status":"cancelled","progress":0.0878,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:29:03.905756Z","started_at":"2026-12-29T06:29:07.274780Z","finished_at":"2026-12-29T06:29:07.592447Z","summary":null,"review":null}}');
INSERT INTO "outbox" VALUES(22,'0663bfe8cbfa499e2bf2258a5d','2026-12-29 06:29:15.875879','{"specversion":"1.0","id":"0663bfe8cbfa499e2bf2258a5d-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"0663bfe8cbfa499e2bf2258a5d","sequence":1,"time":"2026-12-29T06:29:15.875879Z","datacontenttype":"application/json","data":{"id":"0663bfe8cbfa499e2bf2258a5d","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"queued","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-29T06:29:15.849353Z","started_at":null,"finished_at":null,"summary":null,"review":null}}');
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
INSERT INTO "pool_decisions" VALUES('workers',1,'2026-12-29 06:28:52.114979',0,1,'arrivals keep 0.0 workers busy; at the minimum');
INSERT INTO "pool_decisions" VALUES('workers',2,'2026-12-29 06:29:03.136132',1,0,'found at this size, which no scaler has recorded');
INSERT INTO "pool_decisions" VALUES('workers',3,'2026-12-29 06:29:03.136832',0,1,'arrivals keep 0.0 workers busy; at the minimum');
INSERT INTO "pool_decisions" VALUES('workers',4,'2026-12-29 06:29:05.125316',1,2,'a backlog of 4 tasks to clear in 10 s; at the maximum');
CREATE TABLE pool_samples (
	time DATETIME NOT NULL, 
	workers INTEGER NOT NULL, 
	workers_ready INTEGER NOT NULL, 
	triton INTEGER NOT NULL, 
	triton_ready INTEGER NOT NULL, 
	backlog INTEGER, 
	CONSTRAINT pk_pool_samples PRIMARY KEY (time)
);
INSERT INTO "pool_samples" VALUES('2026-12-29 06:28:52.079485',1,0,0,0,0);
INSERT INTO "pool_samples" VALUES('2026-12-29 06:28:54.070570',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-29 06:28:56.070780',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-29 06:29:03.114136',1,0,0,0,0);
INSERT INTO "pool_samples" VALUES('2026-12-29 06:29:05.102331',2,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-29 06:29:07.105779',2,2,0,0,1);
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
INSERT INTO "queues" VALUES('762BD1E215BFD26D5F7396286C1D8A3E','tasks',NULL,1,NULL,NULL,1,0,5.0,1798525731000,1798525755120,'tailslate',NULL,NULL,NULL,NULL);
CREATE TABLE results (
	job_id TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_results PRIMARY KEY (job_id), 
	CONSTRAINT fk_results_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
INSERT INTO "results" VALUES('0663bfe769ff657d113470adb6','{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"rendition":null},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"chapters":[],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":747,"bytes_read":2856587,"inferences":{},"read_s":0.019,"decode_s":0.204,"inference_wait_s":0.0,"backend":"onnxruntime"}}');
CREATE TABLE scaler (
	id INTEGER NOT NULL, 
	report TEXT NOT NULL, 
	CONSTRAINT pk_scaler PRIMARY KEY (id)
);
INSERT INTO "scaler" VALUES(1,'{"time":"2026-12-29T06:29:07.105779Z","driver":"processes","interval_s":2.0,"terms":{"defaults":{"workers":{"minimum":1,"maximum":1,"max_growth":4.0,"max_shrink":0.25,"tolerance":0.03,"stabilization_s":30.0,"target_utilization":0.9,"target_cpu":null,"target_memory":null,"target_requests":null,"drain_s":10.0,"smoothing_s":30.0},"triton":{"minimum":0,"maximum":0,"max_growth":4.0,"max_shrink":0.25,"tolerance":0.03,"stabilization_s":60.0,"target_utilization":0.95,"target_cpu":null,"target_memory":null,"target_requests":8.0,"ratio":null}},"ceilings":{"workers":2,"triton":0},"bounds":null},"pools":{"workers":{"size":2,"ready":2,"starting":0,"reason":"a backlog of 4 tasks to clear in 10 s; at the maximum","deployed":{}},"triton":{"size":0,"ready":0,"starting":0,"reason":"no job needs a model","deployed":{}}},"figures":{"ratio":null,"bottleneck":"workers","backlog":1,"video_hour":null,"cost_per_hour":null,"coupled_cost_per_hour":null,"cost_per_video_hour":null},"last_error":null}');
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
INSERT INTO "tags" VALUES('0663bfe769ff657d113470adb6','kept','yes');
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
INSERT INTO "tasks" VALUES('0663bfe769ff657d113470adb6',1,'probe','done',NULL,NULL,0.0,0,0,0,'host-ae245371','2026-12-29 06:28:52.667843','2026-12-29 06:28:55.082102','2026-12-29 06:28:55.657170',6.88748998982191551476e-04,0.0,0.0,'{"video":{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","codec":"rawvideo","width":64,"height":36,"frame_rate":"12","time_base":"1/12","span":[0,720],"truncated":false,"warnings":[],"track":{"stream":0,"clock":"pts","restamp":false,"origin":0,"delay":0,"orientation":[false,false,false],"keyframes":[],"lag":0,"sound_stream":null,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"checkpoints":[]},"chapters":[],"start_timecode":null,"rendition":null,"subtitles":[],"sound_language":null},"work":{"frames_decoded":1,"bytes_read":363910,"inferences":{},"read_s":0.0006887489989821916,"decode_s":0.0,"inference_wait_s":0.0}}',NULL);
INSERT INTO "tasks" VALUES('0663bfe769ff657d113470adb6',2,'scan','done',NULL,'{"round":0,"span":[0,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{},"excerpts":{},"subtitles":{}}',30.0,0,0,0,'host-ae245371','2026-12-29 06:28:55.662531','2026-12-29 06:28:55.721828','2026-12-29 06:28:55.887888',0.012,0.094,0.0,'{"segment":{"round":0,"span":[0,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{},"excerpts":{},"subtitles":{}},"observations":{"shots":[[240,[1.43,0.0,0.0,0,0,0.0,0]]]},"damaged":[],"work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.012,"decode_s":0.094,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null,"excerpts":{},"subtitles":{}}',NULL);
INSERT INTO "tasks" VALUES('0663bfe769ff657d113470adb6',3,'scan','done',NULL,'{"round":0,"span":[360,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{},"excerpts":{},"subtitles":{}}',30.0,0,0,0,'host-ae245371','2026-12-29 06:28:55.666477','2026-12-29 06:28:55.933292','2026-12-29 06:28:56.104807',0.006,0.11,0.0,'{"segment":{"round":0,"span":[360,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{},"excerpts":{},"subtitles":{}},"observations":{"shots":[[480,[1.29,0.0,0.0,0,0,0.0,0]]]},"damaged":[],"work":{"frames_decoded":386,"bytes_read":1242677,"inferences":{},"read_s":0.006,"decode_s":0.11,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null,"excerpts":{},"subtitles":{}}',NULL);
INSERT INTO "tasks" VALUES('0663bfe769ff657d113470adb6',4,'plan','done',NULL,NULL,0.0,0,0,0,'host-ae245371','2026-12-29 06:28:56.108458','2026-12-29 06:28:56.146064','2026-12-29 06:28:56.267075',0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',1,'probe','done',NULL,NULL,0.0,0,0,0,'host-a4e45526','2026-12-29 06:29:03.920995','2026-12-29 06:29:06.067452','2026-12-29 06:29:07.151855',3.32032099959178594872e-03,0.0,0.0,'{"video":{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","codec":"rawvideo","width":64,"height":36,"frame_rate":"12","time_base":"1/12","span":[0,720],"truncated":false,"warnings":[],"track":{"stream":0,"clock":"pts","restamp":false,"origin":0,"delay":0,"orientation":[false,false,false],"keyframes":[],"lag":0,"sound_stream":null,"header":{"container":"YUV4MPEG pipe","color_range":"limited","sound_tracks":[]},"checkpoints":[]},"chapters":[],"start_timecode":null,"rendition":null,"subtitles":[],"sound_language":null},"work":{"frames_decoded":1,"bytes_read":363910,"inferences":{},"read_s":0.003320320999591786,"decode_s":0.0,"inference_wait_s":0.0}}',NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',2,'scan','done',NULL,'{"round":0,"span":[0,24],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,'host-a4e45526','2026-12-29 06:29:07.163214','2026-12-29 06:29:07.274746','2026-12-29 06:29:07.329033',0.001,0.011,0.0,'{"segment":{"round":0,"span":[0,24],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}},"observations":{"shots":[]},"damaged":[],"work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.001,"decode_s":0.011,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null,"excerpts":{},"subtitles":{}}',NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',3,'scan','done',NULL,'{"round":0,"span":[24,48],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,'host-a4e45526','2026-12-29 06:29:07.170020','2026-12-29 06:29:07.386611','2026-12-29 06:29:07.436760',0.001,0.018,0.0,'{"segment":{"round":0,"span":[24,48],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}},"observations":{"shots":[]},"damaged":[],"work":{"frames_decoded":48,"bytes_read":131072,"inferences":{},"read_s":0.001,"decode_s":0.018,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null,"excerpts":{},"subtitles":{}}',NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',4,'scan','done',NULL,'{"round":0,"span":[48,72],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,'host-a4e45526','2026-12-29 06:29:07.171108','2026-12-29 06:29:07.494114','2026-12-29 06:29:07.551415',0.002,0.022,0.0,'{"segment":{"round":0,"span":[48,72],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}},"observations":{"shots":[]},"damaged":[],"work":{"frames_decoded":50,"bytes_read":196608,"inferences":{},"read_s":0.002,"decode_s":0.022,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null,"excerpts":{},"subtitles":{}}',NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',5,'scan','stopped',NULL,'{"round":0,"span":[72,96],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.172174',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',6,'scan','stopped',NULL,'{"round":0,"span":[96,120],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.177157',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',7,'scan','stopped',NULL,'{"round":0,"span":[120,144],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.178003',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',8,'scan','stopped',NULL,'{"round":0,"span":[144,168],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.178761',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',9,'scan','stopped',NULL,'{"round":0,"span":[168,192],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.179500',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',10,'scan','stopped',NULL,'{"round":0,"span":[192,216],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.180271',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',11,'scan','stopped',NULL,'{"round":0,"span":[216,240],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.181029',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',12,'scan','stopped',NULL,'{"round":0,"span":[240,264],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.181840',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',13,'scan','stopped',NULL,'{"round":0,"span":[264,288],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.182541',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',14,'scan','stopped',NULL,'{"round":0,"span":[288,312],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.183262',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',15,'scan','stopped',NULL,'{"round":0,"span":[312,336],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.183973',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',16,'scan','stopped',NULL,'{"round":0,"span":[336,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.186926',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',17,'scan','stopped',NULL,'{"round":0,"span":[360,384],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.187821',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',18,'scan','stopped',NULL,'{"round":0,"span":[384,408],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.188521',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',19,'scan','stopped',NULL,'{"round":0,"span":[408,432],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.193706',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',20,'scan','stopped',NULL,'{"round":0,"span":[432,456],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.194506',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',21,'scan','stopped',NULL,'{"round":0,"span":[456,480],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.195233',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',22,'scan','stopped',NULL,'{"round":0,"span":[480,504],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.195937',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',23,'scan','stopped',NULL,'{"round":0,"span":[504,528],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.196655',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',24,'scan','stopped',NULL,'{"round":0,"span":[528,552],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.197387',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',25,'scan','stopped',NULL,'{"round":0,"span":[552,576],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.198095',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',26,'scan','stopped',NULL,'{"round":0,"span":[576,600],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.198814',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',27,'scan','stopped',NULL,'{"round":0,"span":[600,624],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.199507',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',28,'scan','stopped',NULL,'{"round":0,"span":[624,648],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.200212',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',29,'scan','stopped',NULL,'{"round":0,"span":[648,672],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.205098',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',30,'scan','stopped',NULL,'{"round":0,"span":[672,696],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.205968',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe815bbb4b9efde0af305',31,'scan','stopped',NULL,'{"round":0,"span":[696,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{},"excerpts":{},"subtitles":{}}',2.0,0,0,0,NULL,'2026-12-29 06:29:07.206740',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('0663bfe8cbfa499e2bf2258a5d',1,'probe','queued','0663bfe8cc4bb46087c85fcdfd',NULL,0.0,0,0,0,NULL,'2026-12-29 06:29:15.870070',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
CREATE TABLE uploads (
	"key" TEXT NOT NULL, 
	job_id TEXT, 
	expires_at DATETIME, 
	CONSTRAINT pk_uploads PRIMARY KEY ("key"), 
	CONSTRAINT fk_uploads_job_id FOREIGN KEY(job_id) REFERENCES jobs (id)
);
INSERT INTO "uploads" VALUES('uploads/0663bfe76973f1266b9d70ebea','0663bfe769ff657d113470adb6',NULL);
INSERT INTO "uploads" VALUES('uploads/0663bfe814b1dba18c7f7a03d2','0663bfe815bbb4b9efde0af305',NULL);
INSERT INTO "uploads" VALUES('uploads/0663bfe8cb36029cb10f2b7afd','0663bfe8cbfa499e2bf2258a5d',NULL);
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
INSERT INTO "workflow_input" VALUES('0663bfe76a41f5c65cd11e0b24','{"namedArgs":{},"positionalArgs":["0663bfe76a41f5c65cd11e0b24"]}',1798525732000);
INSERT INTO "workflow_input" VALUES('0663bfe797f3f7b8b281c69484','{"namedArgs":{},"positionalArgs":["0663bfe797f3f7b8b281c69484"]}',1798525735000);
INSERT INTO "workflow_input" VALUES('0663bfe798034e7d00b434b57e','{"namedArgs":{},"positionalArgs":["0663bfe798034e7d00b434b57e"]}',1798525735000);
INSERT INTO "workflow_input" VALUES('0663bfe79ec1d1fd824565b949','{"namedArgs":{},"positionalArgs":["0663bfe79ec1d1fd824565b949"]}',1798525736000);
INSERT INTO "workflow_input" VALUES('0663bfe815f792ce7ffc0ae8f9','{"namedArgs":{},"positionalArgs":["0663bfe815f792ce7ffc0ae8f9"]}',1798525743000);
INSERT INTO "workflow_input" VALUES('0663bfe8477089c4e47966935c','{"namedArgs":{},"positionalArgs":["0663bfe8477089c4e47966935c"]}',1798525747000);
INSERT INTO "workflow_input" VALUES('0663bfe8478b0b8001a83b84bb','{"namedArgs":{},"positionalArgs":["0663bfe8478b0b8001a83b84bb"]}',1798525747000);
INSERT INTO "workflow_input" VALUES('0663bfe8478f5104d35f98fe92','{"namedArgs":{},"positionalArgs":["0663bfe8478f5104d35f98fe92"]}',1798525747000);
INSERT INTO "workflow_input" VALUES('0663bfe8cc4bb46087c85fcdfd','{"namedArgs":{},"positionalArgs":["0663bfe8cc4bb46087c85fcdfd"]}',1798525755000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('0663bfe76a41f5c65cd11e0b24','null',NULL,1798525735000);
INSERT INTO "workflow_output" VALUES('0663bfe797f3f7b8b281c69484','null',NULL,1798525735000);
INSERT INTO "workflow_output" VALUES('0663bfe798034e7d00b434b57e','null',NULL,1798525736000);
INSERT INTO "workflow_output" VALUES('0663bfe79ec1d1fd824565b949','null',NULL,1798525736000);
INSERT INTO "workflow_output" VALUES('0663bfe815f792ce7ffc0ae8f9','null',NULL,1798525747000);
INSERT INTO "workflow_output" VALUES('0663bfe8477089c4e47966935c','null',NULL,1798525747000);
INSERT INTO "workflow_output" VALUES('0663bfe8478b0b8001a83b84bb','null',NULL,1798525747000);
INSERT INTO "workflow_output" VALUES('0663bfe8478f5104d35f98fe92','null',NULL,1798525747000);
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
INSERT INTO "workflow_status" VALUES('0663bfe76a41f5c65cd11e0b24','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-ae245371',1798525732000,1798525735000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798525735000,NULL,220688933,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798525735000,'null',NULL,NULL,0,'tailslate','b3deea15-58a2-4829-befb-7bb6235f1230',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('0663bfe797f3f7b8b281c69484','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-ae245371',1798525735000,1798525735000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798525735000,NULL,220688993,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798525735000,'null',NULL,NULL,0,'tailslate','52904c19-d6bf-4fe3-a7e2-c73e2857df13',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('0663bfe798034e7d00b434b57e','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-ae245371',1798525735000,1798525736000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798525735000,NULL,220688993,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798525736000,'null',NULL,NULL,0,'tailslate','a39dfc78-02df-4942-b262-0da5b8844276',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('0663bfe79ec1d1fd824565b949','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-ae245371',1798525736000,1798525736000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798525736000,NULL,220688993,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798525736000,'null',NULL,NULL,0,'tailslate','4c2406b9-e4d6-4f2f-8ed1-8e2994a64068',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('0663bfe815f792ce7ffc0ae8f9','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-a4e45526',1798525743000,1798525747000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798525746000,NULL,220688944,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798525747000,'null',NULL,NULL,0,'tailslate','4be025dd-8618-47c8-92ac-6fe3acc8e6d9',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('0663bfe8477089c4e47966935c','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-a4e45526',1798525747000,1798525747000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798525747000,NULL,220689004,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798525747000,'null',NULL,NULL,0,'tailslate','509253ed-be6e-4dd2-9401-3ba9cd9447ec',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('0663bfe8478b0b8001a83b84bb','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-a4e45526',1798525747000,1798525747000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798525747000,NULL,220689004,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798525747000,'null',NULL,NULL,0,'tailslate','489db1a5-a87e-4d91-b82a-ed9710823297',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('0663bfe8478f5104d35f98fe92','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-a4e45526',1798525747000,1798525747000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798525747000,NULL,220689004,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798525747000,'null',NULL,NULL,0,'tailslate','6a357557-d87f-433e-93af-90ef6b4c6408',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('0663bfe8cc4bb46087c85fcdfd','ENQUEUED','task',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798525755000,1798525755000,'1',NULL,NULL,NULL,0,'tasks',NULL,NULL,NULL,NULL,NULL,220688956,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'tailslate','d159da09-7a62-4c95-9245-dbe97e864686',NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "sqlite_sequence" VALUES('outbox',22);
COMMIT;
