BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0003');
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('6b0a5a1b-e44f-4fe1-96fe-c5b7074af578','1',1798200566000,1798200566000,'tailslate');
CREATE TABLE corrections (
	fingerprint TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_corrections PRIMARY KEY (fingerprint)
);
INSERT INTO "corrections" VALUES('296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44','{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"updated_at":"2026-12-25T12:09:28.785648Z","corrections":[{"pipeline":"shots","type":"extra_scene","detected":null,"corrected":{"start_s":50.0,"end_s":55.0,"attributes":{}}}]}');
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
CREATE TABLE events (
	job_id TEXT NOT NULL, 
	sequence INTEGER NOT NULL, 
	type TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_events PRIMARY KEY (job_id, sequence), 
	CONSTRAINT fk_events_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
INSERT INTO "events" VALUES('06637431ddbe11d2e68a72f6b8',1,'tailslate.job.submitted','{"specversion":"1.0","id":"06637431ddbe11d2e68a72f6b8-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06637431ddbe11d2e68a72f6b8","sequence":1,"time":"2026-12-25T12:09:24.259757Z","datacontenttype":"application/json","data":{"id":"06637431ddbe11d2e68a72f6b8","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:24.235844Z","started_at":null,"finished_at":null}}');
INSERT INTO "events" VALUES('06637431ddbe11d2e68a72f6b8',2,'tailslate.job.started','{"specversion":"1.0","id":"06637431ddbe11d2e68a72f6b8-2","source":"/tailslate","type":"tailslate.job.started","subject":"06637431ddbe11d2e68a72f6b8","sequence":2,"time":"2026-12-25T12:09:28.130574Z","datacontenttype":"application/json","data":{"id":"06637431ddbe11d2e68a72f6b8","status":"running","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:24.235844Z","started_at":"2026-12-25T12:09:28.130415Z","finished_at":null}}');
INSERT INTO "events" VALUES('06637431ddbe11d2e68a72f6b8',3,'tailslate.segment.completed','{"specversion":"1.0","id":"06637431ddbe11d2e68a72f6b8-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"06637431ddbe11d2e68a72f6b8","sequence":3,"time":"2026-12-25T12:09:28.277941Z","datacontenttype":"application/json","data":{"job_id":"06637431ddbe11d2e68a72f6b8","round":0,"start_s":0.0,"end_s":30.0,"pipelines":["shots"],"worker":"host-2b63854e","work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.023,"decode_s":0.067,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('06637431ddbe11d2e68a72f6b8',4,'tailslate.job.progress','{"specversion":"1.0","id":"06637431ddbe11d2e68a72f6b8-4","source":"/tailslate","type":"tailslate.job.progress","subject":"06637431ddbe11d2e68a72f6b8","sequence":4,"time":"2026-12-25T12:09:28.278287Z","datacontenttype":"application/json","data":{"id":"06637431ddbe11d2e68a72f6b8","status":"running","progress":0.439,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:24.235844Z","started_at":"2026-12-25T12:09:28.130415Z","finished_at":null}}');
INSERT INTO "events" VALUES('06637431ddbe11d2e68a72f6b8',5,'tailslate.segment.completed','{"specversion":"1.0","id":"06637431ddbe11d2e68a72f6b8-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"06637431ddbe11d2e68a72f6b8","sequence":5,"time":"2026-12-25T12:09:28.441860Z","datacontenttype":"application/json","data":{"job_id":"06637431ddbe11d2e68a72f6b8","round":0,"start_s":30.0,"end_s":60.0,"pipelines":["shots"],"worker":"host-2b63854e","work":{"frames_decoded":378,"bytes_read":1242677,"inferences":{},"read_s":0.012,"decode_s":0.048,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('06637431ddbe11d2e68a72f6b8',6,'tailslate.job.progress','{"specversion":"1.0","id":"06637431ddbe11d2e68a72f6b8-6","source":"/tailslate","type":"tailslate.job.progress","subject":"06637431ddbe11d2e68a72f6b8","sequence":6,"time":"2026-12-25T12:09:28.442228Z","datacontenttype":"application/json","data":{"id":"06637431ddbe11d2e68a72f6b8","status":"running","progress":0.878,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:24.235844Z","started_at":"2026-12-25T12:09:28.130415Z","finished_at":null}}');
INSERT INTO "events" VALUES('06637431ddbe11d2e68a72f6b8',7,'tailslate.job.succeeded','{"specversion":"1.0","id":"06637431ddbe11d2e68a72f6b8-7","source":"/tailslate","type":"tailslate.job.succeeded","subject":"06637431ddbe11d2e68a72f6b8","sequence":7,"time":"2026-12-25T12:09:28.540110Z","datacontenttype":"application/json","data":{"id":"06637431ddbe11d2e68a72f6b8","status":"succeeded","progress":1.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:24.235844Z","started_at":"2026-12-25T12:09:28.130415Z","finished_at":"2026-12-25T12:09:28.532277Z","result":{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":739,"bytes_read":2856587,"inferences":{},"read_s":0.036,"decode_s":0.115,"inference_wait_s":0.0,"backend":"onnxruntime"}},"result_url":"/v1/jobs/06637431ddbe11d2e68a72f6b8/result"}}');
INSERT INTO "events" VALUES('06637431ddbe11d2e68a72f6b8',8,'tailslate.job.corrected','{"specversion":"1.0","id":"06637431ddbe11d2e68a72f6b8-8","source":"/tailslate","type":"tailslate.job.corrected","subject":"06637431ddbe11d2e68a72f6b8","sequence":8,"time":"2026-12-25T12:09:28.785905Z","datacontenttype":"application/json","data":{"job_id":"06637431ddbe11d2e68a72f6b8","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"tags":{"kept":"yes"},"result_url":"/v1/jobs/06637431ddbe11d2e68a72f6b8/result"}}');
INSERT INTO "events" VALUES('06637432b6b520885939433e02',1,'tailslate.job.submitted','{"specversion":"1.0","id":"06637432b6b520885939433e02-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06637432b6b520885939433e02","sequence":1,"time":"2026-12-25T12:09:38.473431Z","datacontenttype":"application/json","data":{"id":"06637432b6b520885939433e02","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:38.454855Z","started_at":null,"finished_at":null}}');
INSERT INTO "events" VALUES('06637432b6b520885939433e02',2,'tailslate.job.started','{"specversion":"1.0","id":"06637432b6b520885939433e02-2","source":"/tailslate","type":"tailslate.job.started","subject":"06637432b6b520885939433e02","sequence":2,"time":"2026-12-25T12:09:43.850632Z","datacontenttype":"application/json","data":{"id":"06637432b6b520885939433e02","status":"running","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:38.454855Z","started_at":"2026-12-25T12:09:43.850485Z","finished_at":null}}');
INSERT INTO "events" VALUES('06637432b6b520885939433e02',3,'tailslate.segment.completed','{"specversion":"1.0","id":"06637432b6b520885939433e02-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"06637432b6b520885939433e02","sequence":3,"time":"2026-12-25T12:09:43.902030Z","datacontenttype":"application/json","data":{"job_id":"06637432b6b520885939433e02","round":0,"start_s":0.0,"end_s":2.0,"pipelines":["shots"],"worker":"host-4738674e","work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.0,"decode_s":0.008,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('06637432b6b520885939433e02',4,'tailslate.job.progress','{"specversion":"1.0","id":"06637432b6b520885939433e02-4","source":"/tailslate","type":"tailslate.job.progress","subject":"06637432b6b520885939433e02","sequence":4,"time":"2026-12-25T12:09:43.902458Z","datacontenttype":"application/json","data":{"id":"06637432b6b520885939433e02","status":"running","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:38.454855Z","started_at":"2026-12-25T12:09:43.850485Z","finished_at":null}}');
INSERT INTO "events" VALUES('06637432b6b520885939433e02',5,'tailslate.segment.completed','{"specversion":"1.0","id":"06637432b6b520885939433e02-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"06637432b6b520885939433e02","sequence":5,"time":"2026-12-25T12:09:44.034575Z","datacontenttype":"application/json","data":{"job_id":"06637432b6b520885939433e02","round":0,"start_s":2.0,"end_s":4.0,"pipelines":["shots"],"worker":"host-4738674e","work":{"frames_decoded":42,"bytes_read":196608,"inferences":{},"read_s":0.002,"decode_s":0.005,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('06637432b6b520885939433e02',6,'tailslate.job.progress','{"specversion":"1.0","id":"06637432b6b520885939433e02-6","source":"/tailslate","type":"tailslate.job.progress","subject":"06637432b6b520885939433e02","sequence":6,"time":"2026-12-25T12:09:44.035071Z","datacontenttype":"application/json","data":{"id":"06637432b6b520885939433e02","status":"running","progress":0.0585,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:38.454855Z","started_at":"2026-12-25T12:09:43.850485Z","finished_at":null}}');
INSERT INTO "events" VALUES('06637432b6b520885939433e02',7,'tailslate.segment.completed','{"specversion":"1.0","id":"06637432b6b520885939433e02-7","source":"/tailslate","type":"tailslate.segment.completed","subject":"06637432b6b520885939433e02","sequence":7,"time":"2026-12-25T12:09:44.120149Z","datacontenttype":"application/json","data":{"job_id":"06637432b6b520885939433e02","round":0,"start_s":4.0,"end_s":6.0,"pipelines":["shots"],"worker":"host-4738674e","work":{"frames_decoded":42,"bytes_read":196608,"inferences":{},"read_s":0.003,"decode_s":0.004,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('06637432b6b520885939433e02',8,'tailslate.job.progress','{"specversion":"1.0","id":"06637432b6b520885939433e02-8","source":"/tailslate","type":"tailslate.job.progress","subject":"06637432b6b520885939433e02","sequence":8,"time":"2026-12-25T12:09:44.120548Z","datacontenttype":"application/json","data":{"id":"06637432b6b520885939433e02","status":"running","progress":0.0878,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:38.454855Z","started_at":"2026-12-25T12:09:43.850485Z","finished_at":null}}');
INSERT INTO "events" VALUES('06637432b6b520885939433e02',9,'tailslate.job.cancelled','{"specversion":"1.0","id":"06637432b6b520885939433e02-9","source":"/tailslate","type":"tailslate.job.cancelled","subject":"06637432b6b520885939433e02","sequence":9,"time":"2026-12-25T12:09:44.294805Z","datacontenttype":"application/json","data":{"id":"06637432b6b520885939433e02","status":"cancelled","progress":0.0878,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:38.454855Z","started_at":"2026-12-25T12:09:43.850485Z","finished_at":"2026-12-25T12:09:44.269703Z"}}');
INSERT INTO "events" VALUES('06637433a2bc0d16314ca499da',1,'tailslate.job.submitted','{"specversion":"1.0","id":"06637433a2bc0d16314ca499da-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06637433a2bc0d16314ca499da","sequence":1,"time":"2026-12-25T12:09:53.977989Z","datacontenttype":"application/json","data":{"id":"06637433a2bc0d16314ca499da","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"queued","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:53.923132Z","started_at":null,"finished_at":null}}');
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
INSERT INTO "jobs" VALUES('06637431ddbe11d2e68a72f6b8','succeeded',1.0,'done','upload:uploads/06637431dd5a742781d48599c6',NULL,'{"shots": {}}','[]','{}',0,'{"kept": "yes"}','{"duration_s": 60.0, "width": 64, "height": 36, "frame_rate": "12/1", "codec": "rawvideo", "fingerprint": "296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"}',60.0,'296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44',NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'1ba7240e-dd2c-4201-be5f-f90619df644c','2cdb13f14afd0d7b7f853ab84b139673ce8469c09909e497ff788fdea3cf87b3',8,0,'2026-12-25 12:09:24.235844','2026-12-25 12:09:24.235853','2026-12-25 12:09:28.130415','2026-12-25 12:09:28.532277');
INSERT INTO "jobs" VALUES('06637432b6b520885939433e02','cancelled',8.78048780487804825245e-02,'half','upload:uploads/06637432b65bb8055b44ef96be',NULL,'{"shots": {}}','[]','{}',0,'{}','{"duration_s": 60.0, "width": 64, "height": 36, "frame_rate": "12/1", "codec": "rawvideo", "fingerprint": "296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"}',60.0,'296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44',NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'46ab3b52-f7d8-4b49-b164-e1efdb0f9f16','29adc831a3bb48d389140cea73218a9acc0448b508f52dd205a685535fdf4e0e',9,0,'2026-12-25 12:09:38.454855','2026-12-25 12:09:38.454862','2026-12-25 12:09:43.850485','2026-12-25 12:09:44.269703');
INSERT INTO "jobs" VALUES('06637433a2bc0d16314ca499da','queued',0.0,'queued','upload:uploads/06637433a2198785508bd0b6e8',NULL,'{"shots": {}}','[]','{}',0,'{}',NULL,NULL,NULL,NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'1242cbdc-ba8a-4c93-9547-ff6c7c0720f1','fe9bdb4df136b6853142237bfb0f5251e6e8f729615085552a3c3bd279add260',1,0,'2026-12-25 12:09:53.923132','2026-12-25 12:09:53.923141',NULL,NULL);
CREATE TABLE leases (
	name TEXT NOT NULL, 
	holder TEXT NOT NULL, 
	expires_at DATETIME NOT NULL, 
	CONSTRAINT pk_leases PRIMARY KEY (name)
);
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
INSERT INTO "outbox" VALUES(1,'workers','2026-12-25 12:09:23.641687','{"specversion":"1.0","id":"workers-1","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":1,"time":"2026-12-25T12:09:23.641687Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":0,"size":1,"reason":"arrivals keep 0.0 workers busy; at the minimum"}}');
INSERT INTO "outbox" VALUES(2,'06637431ddbe11d2e68a72f6b8','2026-12-25 12:09:24.259757','{"specversion":"1.0","id":"06637431ddbe11d2e68a72f6b8-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06637431ddbe11d2e68a72f6b8","sequence":1,"time":"2026-12-25T12:09:24.259757Z","datacontenttype":"application/json","data":{"id":"06637431ddbe11d2e68a72f6b8","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:24.235844Z","started_at":null,"finished_at":null}}');
INSERT INTO "outbox" VALUES(3,'06637431ddbe11d2e68a72f6b8','2026-12-25 12:09:28.130574','{"specversion":"1.0","id":"06637431ddbe11d2e68a72f6b8-2","source":"/tailslate","type":"tailslate.job.started","subject":"06637431ddbe11d2e68a72f6b8","sequence":2,"time":"2026-12-25T12:09:28.130574Z","datacontenttype":"application/json","data":{"id":"06637431ddbe11d2e68a72f6b8","status":"running","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:24.235844Z","started_at":"2026-12-25T12:09:28.130415Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(4,'06637431ddbe11d2e68a72f6b8','2026-12-25 12:09:28.277941','{"specversion":"1.0","id":"06637431ddbe11d2e68a72f6b8-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"06637431ddbe11d2e68a72f6b8","sequence":3,"time":"2026-12-25T12:09:28.277941Z","datacontenttype":"application/json","data":{"job_id":"06637431ddbe11d2e68a72f6b8","round":0,"start_s":0.0,"end_s":30.0,"pipelines":["shots"],"worker":"host-2b63854e","work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.023,"decode_s":0.067,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(5,'06637431ddbe11d2e68a72f6b8','2026-12-25 12:09:28.278287','{"specversion":"1.0","id":"06637431ddbe11d2e68a72f6b8-4","source":"/tailslate","type":"tailslate.job.progress","subject":"06637431ddbe11d2e68a72f6b8","sequence":4,"time":"2026-12-25T12:09:28.278287Z","datacontenttype":"application/json","data":{"id":"06637431ddbe11d2e68a72f6b8","status":"running","progress":0.439,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:24.235844Z","started_at":"2026-12-25T12:09:28.130415Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(6,'06637431ddbe11d2e68a72f6b8','2026-12-25 12:09:28.441860','{"specversion":"1.0","id":"06637431ddbe11d2e68a72f6b8-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"06637431ddbe11d2e68a72f6b8","sequence":5,"time":"2026-12-25T12:09:28.441860Z","datacontenttype":"application/json","data":{"job_id":"06637431ddbe11d2e68a72f6b8","round":0,"start_s":30.0,"end_s":60.0,"pipelines":["shots"],"worker":"host-2b63854e","work":{"frames_decoded":378,"bytes_read":1242677,"inferences":{},"read_s":0.012,"decode_s":0.048,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(7,'06637431ddbe11d2e68a72f6b8','2026-12-25 12:09:28.442228','{"specversion":"1.0","id":"06637431ddbe11d2e68a72f6b8-6","source":"/tailslate","type":"tailslate.job.progress","subject":"06637431ddbe11d2e68a72f6b8","sequence":6,"time":"2026-12-25T12:09:28.442228Z","datacontenttype":"application/json","data":{"id":"06637431ddbe11d2e68a72f6b8","status":"running","progress":0.878,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:24.235844Z","started_at":"2026-12-25T12:09:28.130415Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(8,'06637431ddbe11d2e68a72f6b8','2026-12-25 12:09:28.540110','{"specversion":"1.0","id":"06637431ddbe11d2e68a72f6b8-7","source":"/tailslate","type":"tailslate.job.succeeded","subject":"06637431ddbe11d2e68a72f6b8","sequence":7,"time":"2026-12-25T12:09:28.540110Z","datacontenttype":"application/json","data":{"id":"06637431ddbe11d2e68a72f6b8","status":"succeeded","progress":1.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:24.235844Z","started_at":"2026-12-25T12:09:28.130415Z","finished_at":"2026-12-25T12:09:28.532277Z","result":{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":739,"bytes_read":2856587,"inferences":{},"read_s":0.036,"decode_s":0.115,"inference_wait_s":0.0,"backend":"onnxruntime"}},"result_url":"/v1/jobs/06637431ddbe11d2e68a72f6b8/result"}}');
INSERT INTO "outbox" VALUES(9,'06637431ddbe11d2e68a72f6b8','2026-12-25 12:09:28.785905','{"specversion":"1.0","id":"06637431ddbe11d2e68a72f6b8-8","source":"/tailslate","type":"tailslate.job.corrected","subject":"06637431ddbe11d2e68a72f6b8","sequence":8,"time":"2026-12-25T12:09:28.785905Z","datacontenttype":"application/json","data":{"job_id":"06637431ddbe11d2e68a72f6b8","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"tags":{"kept":"yes"},"result_url":"/v1/jobs/06637431ddbe11d2e68a72f6b8/result"}}');
INSERT INTO "outbox" VALUES(10,'workers','2026-12-25 12:09:37.910213','{"specversion":"1.0","id":"workers-2","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":2,"time":"2026-12-25T12:09:37.910213Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":0,"size":1,"reason":"arrivals keep 0.0 workers busy; at the minimum"}}');
INSERT INTO "outbox" VALUES(11,'06637432b6b520885939433e02','2026-12-25 12:09:38.473431','{"specversion":"1.0","id":"06637432b6b520885939433e02-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06637432b6b520885939433e02","sequence":1,"time":"2026-12-25T12:09:38.473431Z","datacontenttype":"application/json","data":{"id":"06637432b6b520885939433e02","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:38.454855Z","started_at":null,"finished_at":null}}');
INSERT INTO "outbox" VALUES(12,'workers','2026-12-25 12:09:39.850169','{"specversion":"1.0","id":"workers-3","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":3,"time":"2026-12-25T12:09:39.850169Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":1,"size":2,"reason":"a backlog of 4 tasks to clear in 10 s; at the maximum"}}');
INSERT INTO "outbox" VALUES(13,'06637432b6b520885939433e02','2026-12-25 12:09:43.850632','{"specversion":"1.0","id":"06637432b6b520885939433e02-2","source":"/tailslate","type":"tailslate.job.started","subject":"06637432b6b520885939433e02","sequence":2,"time":"2026-12-25T12:09:43.850632Z","datacontenttype":"application/json","data":{"id":"06637432b6b520885939433e02","status":"running","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:38.454855Z","started_at":"2026-12-25T12:09:43.850485Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(14,'06637432b6b520885939433e02','2026-12-25 12:09:43.902030','{"specversion":"1.0","id":"06637432b6b520885939433e02-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"06637432b6b520885939433e02","sequence":3,"time":"2026-12-25T12:09:43.902030Z","datacontenttype":"application/json","data":{"job_id":"06637432b6b520885939433e02","round":0,"start_s":0.0,"end_s":2.0,"pipelines":["shots"],"worker":"host-4738674e","work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.0,"decode_s":0.008,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(15,'06637432b6b520885939433e02','2026-12-25 12:09:43.902458','{"specversion":"1.0","id":"06637432b6b520885939433e02-4","source":"/tailslate","type":"tailslate.job.progress","subject":"06637432b6b520885939433e02","sequence":4,"time":"2026-12-25T12:09:43.902458Z","datacontenttype":"application/json","data":{"id":"06637432b6b520885939433e02","status":"running","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:38.454855Z","started_at":"2026-12-25T12:09:43.850485Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(16,'06637432b6b520885939433e02','2026-12-25 12:09:44.034575','{"specversion":"1.0","id":"06637432b6b520885939433e02-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"06637432b6b520885939433e02","sequence":5,"time":"2026-12-25T12:09:44.034575Z","datacontenttype":"application/json","data":{"job_id":"06637432b6b520885939433e02","round":0,"start_s":2.0,"end_s":4.0,"pipelines":["shots"],"worker":"host-4738674e","work":{"frames_decoded":42,"bytes_read":196608,"inferences":{},"read_s":0.002,"decode_s":0.005,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(17,'06637432b6b520885939433e02','2026-12-25 12:09:44.035071','{"specversion":"1.0","id":"06637432b6b520885939433e02-6","source":"/tailslate","type":"tailslate.job.progress","subject":"06637432b6b520885939433e02","sequence":6,"time":"2026-12-25T12:09:44.035071Z","datacontenttype":"application/json","data":{"id":"06637432b6b520885939433e02","status":"running","progress":0.0585,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:38.454855Z","started_at":"2026-12-25T12:09:43.850485Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(18,'06637432b6b520885939433e02','2026-12-25 12:09:44.120149','{"specversion":"1.0","id":"06637432b6b520885939433e02-7","source":"/tailslate","type":"tailslate.segment.completed","subject":"06637432b6b520885939433e02","sequence":7,"time":"2026-12-25T12:09:44.120149Z","datacontenttype":"application/json","data":{"job_id":"06637432b6b520885939433e02","round":0,"start_s":4.0,"end_s":6.0,"pipelines":["shots"],"worker":"host-4738674e","work":{"frames_decoded":42,"bytes_read":196608,"inferences":{},"read_s":0.003,"decode_s":0.004,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(19,'06637432b6b520885939433e02','2026-12-25 12:09:44.120548','{"specversion":"1.0","id":"06637432b6b520885939433e02-8","source":"/tailslate","type":"tailslate.job.progress","subject":"06637432b6b520885939433e02","sequence":8,"time":"2026-12-25T12:09:44.120548Z","datacontenttype":"application/json","data":{"id":"06637432b6b520885939433e02","status":"running","progress":0.0878,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:38.454855Z","started_at":"2026-12-25T12:09:43.850485Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(20,'06637432b6b520885939433e02','2026-12-25 12:09:44.294805','{"specversion":"1.0","id":"06637432b6b520885939433e02-9","source":"/tailslate","type":"tailslate.job.cancelled","subject":"06637432b6b520885939433e02","sequence":9,"time":"2026-12-25T12:09:44.294805Z","datacontenttype":"application/json","data":{"id":"06637432b6b520885939433e02","status":"cancelled","progress":0.0878,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:38.454855Z","started_at":"2026-12-25T12:09:43.850485Z","finished_at":"2026-12-25T12:09:44.269703Z"}}');
INSERT INTO "outbox" VALUES(21,'06637433a2bc0d16314ca499da','2026-12-25 12:09:53.977989','{"specversion":"1.0","id":"06637433a2bc0d16314ca499da-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06637433a2bc0d16314ca499da","sequence":1,"time":"2026-12-25T12:09:53.977989Z","datacontenttype":"application/json","data":{"id":"06637433a2bc0d16314ca499da","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"queued","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-25T12:09:53.923132Z","started_at":null,"finished_at":null}}');
CREATE TABLE pool_decisions (
	pool TEXT NOT NULL, 
	sequence INTEGER NOT NULL, 
	time DATETIME NOT NULL, 
	previous_size INTEGER NOT NULL, 
	size INTEGER NOT NULL, 
	reason TEXT NOT NULL, 
	CONSTRAINT pk_pool_decisions PRIMARY KEY (pool, sequence)
);
INSERT INTO "pool_decisions" VALUES('workers',1,'2026-12-25 12:09:23.637538',0,1,'arrivals keep 0.0 workers busy; at the minimum');
INSERT INTO "pool_decisions" VALUES('workers',2,'2026-12-25 12:09:37.893745',0,1,'arrivals keep 0.0 workers busy; at the minimum');
INSERT INTO "pool_decisions" VALUES('workers',3,'2026-12-25 12:09:39.844122',1,2,'a backlog of 4 tasks to clear in 10 s; at the maximum');
CREATE TABLE pool_samples (
	time DATETIME NOT NULL, 
	workers INTEGER NOT NULL, 
	workers_ready INTEGER NOT NULL, 
	triton INTEGER NOT NULL, 
	triton_ready INTEGER NOT NULL, 
	backlog INTEGER, 
	CONSTRAINT pk_pool_samples PRIMARY KEY (time)
);
INSERT INTO "pool_samples" VALUES('2026-12-25 12:09:23.604072',1,0,0,0,0);
INSERT INTO "pool_samples" VALUES('2026-12-25 12:09:25.582361',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-25 12:09:27.582709',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-25 12:09:37.846628',1,0,0,0,0);
INSERT INTO "pool_samples" VALUES('2026-12-25 12:09:39.822005',2,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-25 12:09:41.820307',2,2,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-25 12:09:43.820286',2,2,0,0,30);
CREATE TABLE pools (
	name TEXT NOT NULL, 
	policy JSON, 
	resources JSON, 
	sequence INTEGER NOT NULL, 
	CONSTRAINT pk_pools PRIMARY KEY (name)
);
INSERT INTO "pools" VALUES('workers','{"minimum": 1, "maximum": 2}',NULL,3);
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
INSERT INTO "queues" VALUES('B95F4DBA6C4B37C47C8D63E771B31F04','tasks',NULL,1,NULL,NULL,1,0,0.5,1798200563000,1798200593424,'tailslate',NULL,NULL,NULL,NULL);
CREATE TABLE results (
	job_id TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_results PRIMARY KEY (job_id), 
	CONSTRAINT fk_results_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
INSERT INTO "results" VALUES('06637431ddbe11d2e68a72f6b8','{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44"},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":739,"bytes_read":2856587,"inferences":{},"read_s":0.036,"decode_s":0.115,"inference_wait_s":0.0,"backend":"onnxruntime"}}');
CREATE TABLE scaler (
	id INTEGER NOT NULL, 
	report TEXT NOT NULL, 
	CONSTRAINT pk_scaler PRIMARY KEY (id)
);
INSERT INTO "scaler" VALUES(1,'{"time":"2026-12-25T12:09:43.820286Z","driver":"processes","interval_s":2.0,"terms":{"defaults":{"workers":{"minimum":1,"maximum":1,"max_growth":4.0,"max_shrink":0.25,"tolerance":0.03,"stabilization_s":30.0,"target_utilization":0.9,"target_cpu":null,"target_memory":null,"target_requests":null,"drain_s":10.0,"smoothing_s":30.0},"triton":{"minimum":0,"maximum":0,"max_growth":4.0,"max_shrink":0.25,"tolerance":0.03,"stabilization_s":60.0,"target_utilization":0.95,"target_cpu":null,"target_memory":null,"target_requests":8.0,"ratio":null}},"ceilings":{"workers":2,"triton":0},"bounds":null},"pools":{"workers":{"size":2,"ready":2,"starting":0,"reason":"a backlog of 30 tasks to clear in 10 s; at the maximum","deployed":{}},"triton":{"size":0,"ready":0,"starting":0,"reason":"no job needs a model","deployed":{}}},"figures":{"ratio":null,"bottleneck":"workers","backlog":30,"video_hour":null,"cost_per_hour":null,"coupled_cost_per_hour":null,"cost_per_video_hour":null},"last_error":null}');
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
INSERT INTO "tags" VALUES('06637431ddbe11d2e68a72f6b8','kept','yes');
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
	output TEXT, 
	CONSTRAINT pk_tasks PRIMARY KEY (job_id, number), 
	CONSTRAINT fk_tasks_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
INSERT INTO "tasks" VALUES('06637431ddbe11d2e68a72f6b8',1,'probe','done',NULL,NULL,0.0,0,0,0,'host-2b63854e','2026-12-25 12:09:24.250868','2026-12-25 12:09:27.068671','2026-12-25 12:09:28.057352',1.42243200025404803454e-03,0.0,0.0,'{"video":{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","codec":"rawvideo","width":64,"height":36,"frame_rate":"12","time_base":"1/12","span":[0,720],"truncated":false,"warnings":[],"track":{"stream":0,"clock":"pts","restamp":false,"origin":0,"delay":0,"orientation":[false,false,false],"keyframes":[],"lag":0}},"work":{"frames_decoded":1,"bytes_read":363910,"inferences":{},"read_s":0.001422432000254048,"decode_s":0.0,"inference_wait_s":0.0}}');
INSERT INTO "tasks" VALUES('06637431ddbe11d2e68a72f6b8',2,'scan','done',NULL,'{"round":0,"span":[0,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.43902439024390244}',30.0,0,0,0,'host-2b63854e','2026-12-25 12:09:28.065852','2026-12-25 12:09:28.130363','2026-12-25 12:09:28.277844',0.023,0.067,0.0,'{"segment":{"round":0,"span":[0,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.43902439024390244},"observations":{"shots":[[240,[1.43,0.0,0.0,0,0,0.0,0]]]},"damaged":[],"work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.023,"decode_s":0.067,"inference_wait_s":0.0}}');
INSERT INTO "tasks" VALUES('06637431ddbe11d2e68a72f6b8',3,'scan','done',NULL,'{"round":0,"span":[360,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.43902439024390244}',30.0,0,0,0,'host-2b63854e','2026-12-25 12:09:28.074724','2026-12-25 12:09:28.345766','2026-12-25 12:09:28.441758',0.012,0.048,0.0,'{"segment":{"round":0,"span":[360,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.43902439024390244},"observations":{"shots":[[480,[1.29,0.0,0.0,0,0,0.0,0]]]},"damaged":[],"work":{"frames_decoded":378,"bytes_read":1242677,"inferences":{},"read_s":0.012,"decode_s":0.048,"inference_wait_s":0.0}}');
INSERT INTO "tasks" VALUES('06637431ddbe11d2e68a72f6b8',4,'plan','done',NULL,NULL,0.0,0,0,0,'host-2b63854e','2026-12-25 12:09:28.446240','2026-12-25 12:09:28.494656','2026-12-25 12:09:28.522463',0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',1,'probe','done',NULL,NULL,0.0,0,0,0,'host-4738674e','2026-12-25 12:09:38.466273','2026-12-25 12:09:42.057616','2026-12-25 12:09:43.631274',2.68736699945293366909e-03,0.0,0.0,'{"video":{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","codec":"rawvideo","width":64,"height":36,"frame_rate":"12","time_base":"1/12","span":[0,720],"truncated":false,"warnings":[],"track":{"stream":0,"clock":"pts","restamp":false,"origin":0,"delay":0,"orientation":[false,false,false],"keyframes":[],"lag":0}},"work":{"frames_decoded":1,"bytes_read":363910,"inferences":{},"read_s":0.0026873669994529337,"decode_s":0.0,"inference_wait_s":0.0}}');
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',2,'scan','done',NULL,'{"round":0,"span":[0,24],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,'host-4738674e','2026-12-25 12:09:43.639181','2026-12-25 12:09:43.850441','2026-12-25 12:09:43.901919',0.0,0.008,0.0,'{"segment":{"round":0,"span":[0,24],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828},"observations":{"shots":[]},"damaged":[],"work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.0,"decode_s":0.008,"inference_wait_s":0.0}}');
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',3,'scan','done',NULL,'{"round":0,"span":[24,48],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,'host-4738674e','2026-12-25 12:09:43.644771','2026-12-25 12:09:44.005527','2026-12-25 12:09:44.034450',0.002,0.005,0.0,'{"segment":{"round":0,"span":[24,48],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828},"observations":{"shots":[]},"damaged":[],"work":{"frames_decoded":42,"bytes_read":196608,"inferences":{},"read_s":0.002,"decode_s":0.005,"inference_wait_s":0.0}}');
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',4,'scan','done',NULL,'{"round":0,"span":[48,72],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,'host-4738674e','2026-12-25 12:09:43.645729','2026-12-25 12:09:44.091322','2026-12-25 12:09:44.120053',0.003,0.004,0.0,'{"segment":{"round":0,"span":[48,72],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828},"observations":{"shots":[]},"damaged":[],"work":{"frames_decoded":42,"bytes_read":196608,"inferences":{},"read_s":0.003,"decode_s":0.004,"inference_wait_s":0.0}}');
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',5,'scan','stopped',NULL,'{"round":0,"span":[72,96],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.648274',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',6,'scan','stopped',NULL,'{"round":0,"span":[96,120],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.648832',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',7,'scan','stopped',NULL,'{"round":0,"span":[120,144],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.649290',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',8,'scan','stopped',NULL,'{"round":0,"span":[144,168],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.649705',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',9,'scan','stopped',NULL,'{"round":0,"span":[168,192],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.650201',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',10,'scan','stopped',NULL,'{"round":0,"span":[192,216],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.650586',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',11,'scan','stopped',NULL,'{"round":0,"span":[216,240],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.650942',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',12,'scan','stopped',NULL,'{"round":0,"span":[240,264],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.657625',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',13,'scan','stopped',NULL,'{"round":0,"span":[264,288],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.658551',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',14,'scan','stopped',NULL,'{"round":0,"span":[288,312],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.662100',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',15,'scan','stopped',NULL,'{"round":0,"span":[312,336],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.662735',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',16,'scan','stopped',NULL,'{"round":0,"span":[336,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.668057',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',17,'scan','stopped',NULL,'{"round":0,"span":[360,384],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.668713',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',18,'scan','stopped',NULL,'{"round":0,"span":[384,408],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.670186',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',19,'scan','stopped',NULL,'{"round":0,"span":[408,432],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.670631',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',20,'scan','stopped',NULL,'{"round":0,"span":[432,456],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.673672',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',21,'scan','stopped',NULL,'{"round":0,"span":[456,480],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.674640',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',22,'scan','stopped',NULL,'{"round":0,"span":[480,504],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.675146',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',23,'scan','stopped',NULL,'{"round":0,"span":[504,528],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.675517',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',24,'scan','stopped',NULL,'{"round":0,"span":[528,552],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.678888',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',25,'scan','stopped',NULL,'{"round":0,"span":[552,576],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.683945',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',26,'scan','stopped',NULL,'{"round":0,"span":[576,600],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.684679',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',27,'scan','stopped',NULL,'{"round":0,"span":[600,624],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.685080',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',28,'scan','stopped',NULL,'{"round":0,"span":[624,648],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.685456',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',29,'scan','stopped',NULL,'{"round":0,"span":[648,672],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.685802',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',30,'scan','stopped',NULL,'{"round":0,"span":[672,696],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.686134',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637432b6b520885939433e02',31,'scan','stopped',NULL,'{"round":0,"span":[696,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":16,"crops":false,"purpose":""}]},"share":0.029268292682926828}',2.0,0,0,0,NULL,'2026-12-25 12:09:43.686438',NULL,NULL,0.0,0.0,0.0,NULL);
INSERT INTO "tasks" VALUES('06637433a2bc0d16314ca499da',1,'probe','queued','06637433a321d63427d37bdcff',NULL,0.0,0,0,0,NULL,'2026-12-25 12:09:53.949050',NULL,NULL,0.0,0.0,0.0,NULL);
CREATE TABLE uploads (
	"key" TEXT NOT NULL, 
	job_id TEXT, 
	expires_at DATETIME, 
	CONSTRAINT pk_uploads PRIMARY KEY ("key"), 
	CONSTRAINT fk_uploads_job_id FOREIGN KEY(job_id) REFERENCES jobs (id)
);
INSERT INTO "uploads" VALUES('uploads/06637431dd5a742781d48599c6','06637431ddbe11d2e68a72f6b8',NULL);
INSERT INTO "uploads" VALUES('uploads/06637432b65bb8055b44ef96be','06637432b6b520885939433e02',NULL);
INSERT INTO "uploads" VALUES('uploads/06637433a2198785508bd0b6e8','06637433a2bc0d16314ca499da',NULL);
CREATE TABLE workers (
	id TEXT NOT NULL, 
	started_at DATETIME NOT NULL, 
	seen_at DATETIME NOT NULL, 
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
INSERT INTO "workflow_input" VALUES('06637433a321d63427d37bdcff','{"namedArgs":{},"positionalArgs":["06637433a321d63427d37bdcff"]}',1798200593000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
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
INSERT INTO "workflow_status" VALUES('06637433a321d63427d37bdcff','ENQUEUED','task',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798200593000,1798200593000,'1',NULL,NULL,NULL,0,'tasks',NULL,NULL,NULL,NULL,NULL,220363794,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'tailslate','cad89d93-6502-4b80-b81e-df6a912c372f',NULL,NULL,NULL,NULL,NULL);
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
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('outbox',21);
COMMIT;
