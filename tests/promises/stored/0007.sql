BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0007');
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('4c7df230-6b27-41bc-8ffd-bcef1550c6d8','1',1798374536000,1798374536000,'tailslate');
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
INSERT INTO "corrections" VALUES('296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44','{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"updated_at":"2026-12-27T12:28:58.788449Z","corrections":[{"pipeline":"shots","type":"extra_scene","detected":null,"corrected":{"start_s":50.0,"end_s":55.0,"attributes":{}}}]}');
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
INSERT INTO "events" VALUES('06639cb35175b4e7bfaf429917',1,'tailslate.job.submitted','{"specversion":"1.0","id":"06639cb35175b4e7bfaf429917-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06639cb35175b4e7bfaf429917","sequence":1,"time":"2026-12-27T12:28:54.819800Z","datacontenttype":"application/json","data":{"id":"06639cb35175b4e7bfaf429917","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:28:54.772213Z","started_at":null,"finished_at":null}}');
INSERT INTO "events" VALUES('06639cb35175b4e7bfaf429917',2,'tailslate.job.started','{"specversion":"1.0","id":"06639cb35175b4e7bfaf429917-2","source":"/tailslate","type":"tailslate.job.started","subject":"06639cb35175b4e7bfaf429917","sequence":2,"time":"2026-12-27T12:28:58.314152Z","datacontenttype":"application/json","data":{"id":"06639cb35175b4e7bfaf429917","status":"running","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:28:54.772213Z","started_at":"2026-12-27T12:28:58.314003Z","finished_at":null}}');
INSERT INTO "events" VALUES('06639cb35175b4e7bfaf429917',3,'tailslate.segment.completed','{"specversion":"1.0","id":"06639cb35175b4e7bfaf429917-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"06639cb35175b4e7bfaf429917","sequence":3,"time":"2026-12-27T12:28:58.474616Z","datacontenttype":"application/json","data":{"job_id":"06639cb35175b4e7bfaf429917","round":0,"start_s":0.0,"end_s":30.0,"pipelines":["shots"],"worker":"host-52fa66a9","work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.008,"decode_s":0.089,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('06639cb35175b4e7bfaf429917',4,'tailslate.job.progress','{"specversion":"1.0","id":"06639cb35175b4e7bfaf429917-4","source":"/tailslate","type":"tailslate.job.progress","subject":"06639cb35175b4e7bfaf429917","sequence":4,"time":"2026-12-27T12:28:58.475127Z","datacontenttype":"application/json","data":{"id":"06639cb35175b4e7bfaf429917","status":"running","progress":0.439,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:28:54.772213Z","started_at":"2026-12-27T12:28:58.314003Z","finished_at":null}}');
INSERT INTO "events" VALUES('06639cb35175b4e7bfaf429917',5,'tailslate.segment.completed','{"specversion":"1.0","id":"06639cb35175b4e7bfaf429917-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"06639cb35175b4e7bfaf429917","sequence":5,"time":"2026-12-27T12:28:58.633333Z","datacontenttype":"application/json","data":{"job_id":"06639cb35175b4e7bfaf429917","round":0,"start_s":30.0,"end_s":60.0,"pipelines":["shots"],"worker":"host-52fa66a9","work":{"frames_decoded":386,"bytes_read":1242677,"inferences":{},"read_s":0.002,"decode_s":0.072,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('06639cb35175b4e7bfaf429917',6,'tailslate.job.progress','{"specversion":"1.0","id":"06639cb35175b4e7bfaf429917-6","source":"/tailslate","type":"tailslate.job.progress","subject":"06639cb35175b4e7bfaf429917","sequence":6,"time":"2026-12-27T12:28:58.633766Z","datacontenttype":"application/json","data":{"id":"06639cb35175b4e7bfaf429917","status":"running","progress":0.878,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:28:54.772213Z","started_at":"2026-12-27T12:28:58.314003Z","finished_at":null}}');
INSERT INTO "events" VALUES('06639cb35175b4e7bfaf429917',7,'tailslate.job.succeeded','{"specversion":"1.0","id":"06639cb35175b4e7bfaf429917-7","source":"/tailslate","type":"tailslate.job.succeeded","subject":"06639cb35175b4e7bfaf429917","sequence":7,"time":"2026-12-27T12:28:58.695373Z","datacontenttype":"application/json","data":{"id":"06639cb35175b4e7bfaf429917","status":"succeeded","progress":1.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:28:54.772213Z","started_at":"2026-12-27T12:28:58.314003Z","finished_at":"2026-12-27T12:28:58.688774Z","result":{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"chapters":[],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":747,"bytes_read":2856587,"inferences":{},"read_s":0.012,"decode_s":0.161,"inference_wait_s":0.0,"backend":"onnxruntime"}},"result_url":"/v1/jobs/06639cb35175b4e7bfaf429917/result"}}');
INSERT INTO "events" VALUES('06639cb35175b4e7bfaf429917',8,'tailslate.job.corrected','{"specversion":"1.0","id":"06639cb35175b4e7bfaf429917-8","source":"/tailslate","type":"tailslate.job.corrected","subject":"06639cb35175b4e7bfaf429917","sequence":8,"time":"2026-12-27T12:28:58.788787Z","datacontenttype":"application/json","data":{"job_id":"06639cb35175b4e7bfaf429917","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"tags":{"kept":"yes"},"result_url":"/v1/jobs/06639cb35175b4e7bfaf429917/result"}}');
INSERT INTO "events" VALUES('06639cb400437fb4dbd4170f82',1,'tailslate.job.submitted','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06639cb400437fb4dbd4170f82","sequence":1,"time":"2026-12-27T12:29:06.276442Z","datacontenttype":"application/json","data":{"id":"06639cb400437fb4dbd4170f82","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:29:06.228145Z","started_at":null,"finished_at":null}}');
INSERT INTO "events" VALUES('06639cb400437fb4dbd4170f82',2,'tailslate.job.started','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-2","source":"/tailslate","type":"tailslate.job.started","subject":"06639cb400437fb4dbd4170f82","sequence":2,"time":"2026-12-27T12:29:10.224588Z","datacontenttype":"application/json","data":{"id":"06639cb400437fb4dbd4170f82","status":"running","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:29:06.228145Z","started_at":"2026-12-27T12:29:10.224392Z","finished_at":null}}');
INSERT INTO "events" VALUES('06639cb400437fb4dbd4170f82',3,'tailslate.segment.completed','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"06639cb400437fb4dbd4170f82","sequence":3,"time":"2026-12-27T12:29:10.297189Z","datacontenttype":"application/json","data":{"job_id":"06639cb400437fb4dbd4170f82","round":0,"start_s":0.0,"end_s":2.0,"pipelines":["shots"],"worker":"host-5f743390","work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.009,"decode_s":0.01,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('06639cb400437fb4dbd4170f82',4,'tailslate.job.progress','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-4","source":"/tailslate","type":"tailslate.job.progress","subject":"06639cb400437fb4dbd4170f82","sequence":4,"time":"2026-12-27T12:29:10.297655Z","datacontenttype":"application/json","data":{"id":"06639cb400437fb4dbd4170f82","status":"running","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:29:06.228145Z","started_at":"2026-12-27T12:29:10.224392Z","finished_at":null}}');
INSERT INTO "events" VALUES('06639cb400437fb4dbd4170f82',5,'tailslate.segment.completed','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"06639cb400437fb4dbd4170f82","sequence":5,"time":"2026-12-27T12:29:10.380250Z","datacontenttype":"application/json","data":{"job_id":"06639cb400437fb4dbd4170f82","round":0,"start_s":2.0,"end_s":4.0,"pipelines":["shots"],"worker":"host-5f743390","work":{"frames_decoded":48,"bytes_read":131072,"inferences":{},"read_s":0.0,"decode_s":0.01,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('06639cb400437fb4dbd4170f82',6,'tailslate.job.progress','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-6","source":"/tailslate","type":"tailslate.job.progress","subject":"06639cb400437fb4dbd4170f82","sequence":6,"time":"2026-12-27T12:29:10.380818Z","datacontenttype":"application/json","data":{"id":"06639cb400437fb4dbd4170f82","status":"running","progress":0.0585,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:29:06.228145Z","started_at":"2026-12-27T12:29:10.224392Z","finished_at":null}}');
INSERT INTO "events" VALUES('06639cb400437fb4dbd4170f82',7,'tailslate.segment.completed','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-7","source":"/tailslate","type":"tailslate.segment.completed","subject":"06639cb400437fb4dbd4170f82","sequence":7,"time":"2026-12-27T12:29:10.557775Z","datacontenttype":"application/json","data":{"job_id":"06639cb400437fb4dbd4170f82","round":0,"start_s":4.0,"end_s":6.0,"pipelines":["shots"],"worker":"host-5f743390","work":{"frames_decoded":50,"bytes_read":196608,"inferences":{},"read_s":0.003,"decode_s":0.014,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('06639cb400437fb4dbd4170f82',8,'tailslate.job.progress','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-8","source":"/tailslate","type":"tailslate.job.progress","subject":"06639cb400437fb4dbd4170f82","sequence":8,"time":"2026-12-27T12:29:10.558186Z","datacontenttype":"application/json","data":{"id":"06639cb400437fb4dbd4170f82","status":"running","progress":0.0878,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:29:06.228145Z","started_at":"2026-12-27T12:29:10.224392Z","finished_at":null}}');
INSERT INTO "events" VALUES('06639cb400437fb4dbd4170f82',9,'tailslate.job.cancelled','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-9","source":"/tailslate","type":"tailslate.job.cancelled","subject":"06639cb400437fb4dbd4170f82","sequence":9,"time":"2026-12-27T12:29:10.630846Z","datacontenttype":"application/json","data":{"id":"06639cb400437fb4dbd4170f82","status":"cancelled","progress":0.0878,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:29:06.228145Z","started_at":"2026-12-27T12:29:10.224392Z","finished_at":"2026-12-27T12:29:10.610227Z"}}');
INSERT INTO "events" VALUES('06639cb4bd333147c27272eeff',1,'tailslate.job.submitted','{"specversion":"1.0","id":"06639cb4bd333147c27272eeff-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06639cb4bd333147c27272eeff","sequence":1,"time":"2026-12-27T12:29:18.629480Z","datacontenttype":"application/json","data":{"id":"06639cb4bd333147c27272eeff","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"queued","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:29:18.610272Z","started_at":null,"finished_at":null}}');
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
INSERT INTO "jobs" VALUES('06639cb35175b4e7bfaf429917','succeeded',1.0,'done','upload:uploads/06639cb350511fbabe1a64449a',NULL,'{"shots": {}}','[]','{}',0,'{"kept": "yes"}','{"duration_s": 60.0, "width": 64, "height": 36, "frame_rate": "12/1", "codec": "rawvideo", "fingerprint": "296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44", "start_timecode": null, "origin_s": 0.0, "rendition": null}',60.0,'296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44',NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'bdc1a87e-e3e5-4cfb-b083-0613a4def5af','2cdb13f14afd0d7b7f853ab84b139673ce8469c09909e497ff788fdea3cf87b3',8,0,'2026-12-27 12:28:54.772213','2026-12-27 12:28:54.772225','2026-12-27 12:28:58.314003','2026-12-27 12:28:58.688774');
INSERT INTO "jobs" VALUES('06639cb400437fb4dbd4170f82','cancelled',8.78048780487804825245e-02,'half','upload:uploads/06639cb3ff6cce4d8ab7d1142b',NULL,'{"shots": {}}','[]','{}',0,'{}','{"duration_s": 60.0, "width": 64, "height": 36, "frame_rate": "12/1", "codec": "rawvideo", "fingerprint": "296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44", "start_timecode": null, "origin_s": 0.0, "rendition": null}',60.0,'296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44',NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'f5b3069f-b3d3-4c92-b9fe-cf8245197aac','29adc831a3bb48d389140cea73218a9acc0448b508f52dd205a685535fdf4e0e',9,0,'2026-12-27 12:29:06.228145','2026-12-27 12:29:06.228156','2026-12-27 12:29:10.224392','2026-12-27 12:29:10.610227');
INSERT INTO "jobs" VALUES('06639cb4bd333147c27272eeff','queued',0.0,'queued','upload:uploads/06639cb4bcc106a3fde95651fc',NULL,'{"shots": {}}','[]','{}',0,'{}',NULL,NULL,NULL,NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'35235d79-343b-4af4-a3d2-b2e5b886bb84','fe9bdb4df136b6853142237bfb0f5251e6e8f729615085552a3c3bd279add260',1,0,'2026-12-27 12:29:18.610272','2026-12-27 12:29:18.610281',NULL,NULL);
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
INSERT INTO "outbox" VALUES(1,'workers','2026-12-27 12:28:54.027711','{"specversion":"1.0","id":"workers-1","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":1,"time":"2026-12-27T12:28:54.027711Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":0,"size":1,"reason":"arrivals keep 0.0 workers busy; at the minimum"}}');
INSERT INTO "outbox" VALUES(2,'06639cb35175b4e7bfaf429917','2026-12-27 12:28:54.819800','{"specversion":"1.0","id":"06639cb35175b4e7bfaf429917-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06639cb35175b4e7bfaf429917","sequence":1,"time":"2026-12-27T12:28:54.819800Z","datacontenttype":"application/json","data":{"id":"06639cb35175b4e7bfaf429917","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:28:54.772213Z","started_at":null,"finished_at":null}}');
INSERT INTO "outbox" VALUES(3,'06639cb35175b4e7bfaf429917','2026-12-27 12:28:58.314152','{"specversion":"1.0","id":"06639cb35175b4e7bfaf429917-2","source":"/tailslate","type":"tailslate.job.started","subject":"06639cb35175b4e7bfaf429917","sequence":2,"time":"2026-12-27T12:28:58.314152Z","datacontenttype":"application/json","data":{"id":"06639cb35175b4e7bfaf429917","status":"running","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:28:54.772213Z","started_at":"2026-12-27T12:28:58.314003Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(4,'06639cb35175b4e7bfaf429917','2026-12-27 12:28:58.474616','{"specversion":"1.0","id":"06639cb35175b4e7bfaf429917-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"06639cb35175b4e7bfaf429917","sequence":3,"time":"2026-12-27T12:28:58.474616Z","datacontenttype":"application/json","data":{"job_id":"06639cb35175b4e7bfaf429917","round":0,"start_s":0.0,"end_s":30.0,"pipelines":["shots"],"worker":"host-52fa66a9","work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.008,"decode_s":0.089,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(5,'06639cb35175b4e7bfaf429917','2026-12-27 12:28:58.475127','{"specversion":"1.0","id":"06639cb35175b4e7bfaf429917-4","source":"/tailslate","type":"tailslate.job.progress","subject":"06639cb35175b4e7bfaf429917","sequence":4,"time":"2026-12-27T12:28:58.475127Z","datacontenttype":"application/json","data":{"id":"06639cb35175b4e7bfaf429917","status":"running","progress":0.439,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:28:54.772213Z","started_at":"2026-12-27T12:28:58.314003Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(6,'06639cb35175b4e7bfaf429917','2026-12-27 12:28:58.633333','{"specversion":"1.0","id":"06639cb35175b4e7bfaf429917-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"06639cb35175b4e7bfaf429917","sequence":5,"time":"2026-12-27T12:28:58.633333Z","datacontenttype":"application/json","data":{"job_id":"06639cb35175b4e7bfaf429917","round":0,"start_s":30.0,"end_s":60.0,"pipelines":["shots"],"worker":"host-52fa66a9","work":{"frames_decoded":386,"bytes_read":1242677,"inferences":{},"read_s":0.002,"decode_s":0.072,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(7,'06639cb35175b4e7bfaf429917','2026-12-27 12:28:58.633766','{"specversion":"1.0","id":"06639cb35175b4e7bfaf429917-6","source":"/tailslate","type":"tailslate.job.progress","subject":"06639cb35175b4e7bfaf429917","sequence":6,"time":"2026-12-27T12:28:58.633766Z","datacontenttype":"application/json","data":{"id":"06639cb35175b4e7bfaf429917","status":"running","progress":0.878,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:28:54.772213Z","started_at":"2026-12-27T12:28:58.314003Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(8,'06639cb35175b4e7bfaf429917','2026-12-27 12:28:58.695373','{"specversion":"1.0","id":"06639cb35175b4e7bfaf429917-7","source":"/tailslate","type":"tailslate.job.succeeded","subject":"06639cb35175b4e7bfaf429917","sequence":7,"time":"2026-12-27T12:28:58.695373Z","datacontenttype":"application/json","data":{"id":"06639cb35175b4e7bfaf429917","status":"succeeded","progress":1.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:28:54.772213Z","started_at":"2026-12-27T12:28:58.314003Z","finished_at":"2026-12-27T12:28:58.688774Z","result":{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"chapters":[],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":747,"bytes_read":2856587,"inferences":{},"read_s":0.012,"decode_s":0.161,"inference_wait_s":0.0,"backend":"onnxruntime"}},"result_url":"/v1/jobs/06639cb35175b4e7bfaf429917/result"}}');
INSERT INTO "outbox" VALUES(9,'06639cb35175b4e7bfaf429917','2026-12-27 12:28:58.788787','{"specversion":"1.0","id":"06639cb35175b4e7bfaf429917-8","source":"/tailslate","type":"tailslate.job.corrected","subject":"06639cb35175b4e7bfaf429917","sequence":8,"time":"2026-12-27T12:28:58.788787Z","datacontenttype":"application/json","data":{"job_id":"06639cb35175b4e7bfaf429917","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"tags":{"kept":"yes"},"result_url":"/v1/jobs/06639cb35175b4e7bfaf429917/result"}}');
INSERT INTO "outbox" VALUES(10,'workers','2026-12-27 12:29:05.406706','{"specversion":"1.0","id":"workers-2","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":2,"time":"2026-12-27T12:29:05.406706Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":1,"size":0,"reason":"found at this size, which no scaler has recorded"}}');
INSERT INTO "outbox" VALUES(11,'workers','2026-12-27 12:29:05.415115','{"specversion":"1.0","id":"workers-3","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":3,"time":"2026-12-27T12:29:05.415115Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":0,"size":1,"reason":"arrivals keep 0.0 workers busy; at the minimum"}}');
INSERT INTO "outbox" VALUES(12,'06639cb400437fb4dbd4170f82','2026-12-27 12:29:06.276442','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06639cb400437fb4dbd4170f82","sequence":1,"time":"2026-12-27T12:29:06.276442Z","datacontenttype":"application/json","data":{"id":"06639cb400437fb4dbd4170f82","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:29:06.228145Z","started_at":null,"finished_at":null}}');
INSERT INTO "outbox" VALUES(13,'workers','2026-12-27 12:29:07.418820','{"specversion":"1.0","id":"workers-4","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":4,"time":"2026-12-27T12:29:07.418820Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":1,"size":2,"reason":"a backlog of 4 tasks to clear in 10 s; at the maximum"}}');
INSERT INTO "outbox" VALUES(14,'06639cb400437fb4dbd4170f82','2026-12-27 12:29:10.224588','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-2","source":"/tailslate","type":"tailslate.job.started","subject":"06639cb400437fb4dbd4170f82","sequence":2,"time":"2026-12-27T12:29:10.224588Z","datacontenttype":"application/json","data":{"id":"06639cb400437fb4dbd4170f82","status":"running","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:29:06.228145Z","started_at":"2026-12-27T12:29:10.224392Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(15,'06639cb400437fb4dbd4170f82','2026-12-27 12:29:10.297189','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"06639cb400437fb4dbd4170f82","sequence":3,"time":"2026-12-27T12:29:10.297189Z","datacontenttype":"application/json","data":{"job_id":"06639cb400437fb4dbd4170f82","round":0,"start_s":0.0,"end_s":2.0,"pipelines":["shots"],"worker":"host-5f743390","work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.009,"decode_s":0.01,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(16,'06639cb400437fb4dbd4170f82','2026-12-27 12:29:10.297655','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-4","source":"/tailslate","type":"tailslate.job.progress","subject":"06639cb400437fb4dbd4170f82","sequence":4,"time":"2026-12-27T12:29:10.297655Z","datacontenttype":"application/json","data":{"id":"06639cb400437fb4dbd4170f82","status":"running","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:29:06.228145Z","started_at":"2026-12-27T12:29:10.224392Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(17,'06639cb400437fb4dbd4170f82','2026-12-27 12:29:10.380250','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"06639cb400437fb4dbd4170f82","sequence":5,"time":"2026-12-27T12:29:10.380250Z","datacontenttype":"application/json","data":{"job_id":"06639cb400437fb4dbd4170f82","round":0,"start_s":2.0,"end_s":4.0,"pipelines":["shots"],"worker":"host-5f743390","work":{"frames_decoded":48,"bytes_read":131072,"inferences":{},"read_s":0.0,"decode_s":0.01,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(18,'06639cb400437fb4dbd4170f82','2026-12-27 12:29:10.380818','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-6","source":"/tailslate","type":"tailslate.job.progress","subject":"06639cb400437fb4dbd4170f82","sequence":6,"time":"2026-12-27T12:29:10.380818Z","datacontenttype":"application/json","data":{"id":"06639cb400437fb4dbd4170f82","status":"running","progress":0.0585,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:29:06.228145Z","started_at":"2026-12-27T12:29:10.224392Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(19,'06639cb400437fb4dbd4170f82','2026-12-27 12:29:10.557775','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-7","source":"/tailslate","type":"tailslate.segment.completed","subject":"06639cb400437fb4dbd4170f82","sequence":7,"time":"2026-12-27T12:29:10.557775Z","datacontenttype":"application/json","data":{"job_id":"06639cb400437fb4dbd4170f82","round":0,"start_s":4.0,"end_s":6.0,"pipelines":["shots"],"worker":"host-5f743390","work":{"frames_decoded":50,"bytes_read":196608,"inferences":{},"read_s":0.003,"decode_s":0.014,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(20,'06639cb400437fb4dbd4170f82','2026-12-27 12:29:10.558186','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-8","source":"/tailslate","type":"tailslate.job.progress","subject":"06639cb400437fb4dbd4170f82","sequence":8,"time":"2026-12-27T12:29:10.558186Z","datacontenttype":"application/json","data":{"id":"06639cb400437fb4dbd4170f82","status":"running","progress":0.0878,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:29:06.228145Z","started_at":"2026-12-27T12:29:10.224392Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(21,'06639cb400437fb4dbd4170f82','2026-12-27 12:29:10.630846','{"specversion":"1.0","id":"06639cb400437fb4dbd4170f82-9","source":"/tailslate","type":"tailslate.job.cancelled","subject":"06639cb400437fb4dbd4170f82","sequence":9,"time":"2026-12-27T12:29:10.630846Z","datacontenttype":"application/json","data":{"id":"06639cb400437fb4dbd4170f82","status":"cancelled","progress":0.0878,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:29:06.228145Z","started_at":"2026-12-27T12:29:10.224392Z","finished_at":"2026-12-27T12:29:10.610227Z"}}');
INSERT INTO "outbox" VALUES(22,'06639cb4bd333147c27272eeff','2026-12-27 12:29:18.629480','{"specversion":"1.0","id":"06639cb4bd333147c27272eeff-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06639cb4bd333147c27272eeff","sequence":1,"time":"2026-12-27T12:29:18.629480Z","datacontenttype":"application/json","data":{"id":"06639cb4bd333147c27272eeff","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"queued","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:29:18.610272Z","started_at":null,"finished_at":null}}');
PRAGMA writable_schema=ON;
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
INSERT INTO "pool_decisions" VALUES('workers',1,'2026-12-27 12:28:54.024813',0,1,'arrivals keep 0.0 workers busy; at the minimum');
INSERT INTO "pool_decisions" VALUES('workers',2,'2026-12-27 12:29:05.402836',1,0,'found at this size, which no scaler has recorded');
INSERT INTO "pool_decisions" VALUES('workers',3,'2026-12-27 12:29:05.403936',0,1,'arrivals keep 0.0 workers busy; at the minimum');
INSERT INTO "pool_decisions" VALUES('workers',4,'2026-12-27 12:29:07.416945',1,2,'a backlog of 4 tasks to clear in 10 s; at the maximum');
CREATE TABLE pool_samples (
	time DATETIME NOT NULL, 
	workers INTEGER NOT NULL, 
	workers_ready INTEGER NOT NULL, 
	triton INTEGER NOT NULL, 
	triton_ready INTEGER NOT NULL, 
	backlog INTEGER, 
	CONSTRAINT pk_pool_samples PRIMARY KEY (time)
);
INSERT INTO "pool_samples" VALUES('2026-12-27 12:28:54.004408',1,0,0,0,0);
INSERT INTO "pool_samples" VALUES('2026-12-27 12:28:55.987923',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-27 12:28:57.989656',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-27 12:29:05.376353',1,0,0,0,0);
INSERT INTO "pool_samples" VALUES('2026-12-27 12:29:07.349447',2,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-27 12:29:09.349830',2,2,0,0,1);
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
INSERT INTO "queues" VALUES('CA49D25A21DAD2AB7CC61223BBA5C424','tasks',NULL,1,NULL,NULL,1,0,5.0,1798374533000,1798374558202,'tailslate',NULL,NULL,NULL,NULL);
CREATE TABLE results (
	job_id TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_results PRIMARY KEY (job_id), 
	CONSTRAINT fk_results_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
INSERT INTO "results" VALUES('06639cb35175b4e7bfaf429917','{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"chapters":[],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":747,"bytes_read":2856587,"inferences":{},"read_s":0.012,"decode_s":0.161,"inference_wait_s":0.0,"backend":"onnxruntime"}}');
CREATE TABLE scaler (
	id INTEGER NOT NULL, 
	report TEXT NOT NULL, 
	CONSTRAINT pk_scaler PRIMARY KEY (id)
);
INSERT INTO "scaler" VALUES(1,'{"time":"2026-12-27T12:29:09.349830Z","driver":"processes","interval_s":2.0,"terms":{"defaults":{"workers":{"minimum":1,"maximum":1,"max_growth":4.0,"max_shrink":0.25,"tolerance":0.03,"stabilization_s":30.0,"target_utilization":0.9,"target_cpu":null,"target_memory":null,"target_requests":null,"drain_s":10.0,"smoothing_s":30.0},"triton":{"minimum":0,"maximum":0,"max_growth":4.0,"max_shrink":0.25,"tolerance":0.03,"stabilization_s":60.0,"target_utilization":0.95,"target_cpu":null,"target_memory":null,"target_requests":8.0,"ratio":null}},"ceilings":{"workers":2,"triton":0},"bounds":null},"pools":{"workers":{"size":2,"ready":2,"starting":0,"reason":"a backlog of 4 tasks to clear in 10 s; at the maximum","deployed":{}},"triton":{"size":0,"ready":0,"starting":0,"reason":"no job needs a model","deployed":{}}},"figures":{"ratio":null,"bottleneck":"workers","backlog":1,"video_hour":null,"cost_per_hour":null,"coupled_cost_per_hour":null,"cost_per_video_hour":null},"last_error":null}');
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
INSERT INTO "tags" VALUES('06639cb35175b4e7bfaf429917','kept','yes');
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
INSERT INTO "tasks" VALUES('06639cb35175b4e7bfaf429917',1,'probe','done',NULL,NULL,0.0,0,0,0,'host-52fa66a9','2026-12-27 12:28:54.799437','2026-12-27 12:28:57.221431','2026-12-27 12:28:58.276332',2.01842900060000829398e-03,0.0,0.0,'{"video":{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","codec":"rawvideo","width":64,"height":36,"frame_rate":"12","time_base":"1/12","span":[0,720],"truncated":false,"warnings":[],"track":{"stream":0,"clock":"pts","restamp":false,"origin":0,"delay":0,"orientation":[false,false,false],"keyframes":[],"lag":0,"sound_stream":null,"checkpoints":[]},"chapters":[],"start_timecode":null,"rendition":null},"work":{"frames_decoded":1,"bytes_read":363910,"inferences":{},"read_s":0.0020184290006000083,"decode_s":0.0,"inference_wait_s":0.0}}',NULL);
INSERT INTO "tasks" VALUES('06639cb35175b4e7bfaf429917',2,'scan','done',NULL,'{"round":0,"span":[0,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{}}',30.0,0,0,0,'host-52fa66a9','2026-12-27 12:28:58.282742','2026-12-27 12:28:58.313959','2026-12-27 12:28:58.474452',0.008,0.089,0.0,'{"segment":{"round":0,"span":[0,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{}},"observations":{"shots":[[240,[1.43,0.0,0.0,0,0,0.0,0]]]},"damaged":[],"work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.008,"decode_s":0.089,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null}',NULL);
INSERT INTO "tasks" VALUES('06639cb35175b4e7bfaf429917',3,'scan','done',NULL,'{"round":0,"span":[360,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{}}',30.0,0,0,0,'host-52fa66a9','2026-12-27 12:28:58.287549','2026-12-27 12:28:58.518769','2026-12-27 12:28:58.633238',0.002,0.072,0.0,'{"segment":{"round":0,"span":[360,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{}},"observations":{"shots":[[480,[1.29,0.0,0.0,0,0,0.0,0]]]},"damaged":[],"work":{"frames_decoded":386,"bytes_read":1242677,"inferences":{},"read_s":0.002,"decode_s":0.072,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null}',NULL);
INSERT INTO "tasks" VALUES('06639cb35175b4e7bfaf429917',4,'plan','done',NULL,NULL,0.0,0,0,0,'host-52fa66a9','2026-12-27 12:28:58.638654','2026-12-27 12:28:58.669894','2026-12-27 12:28:58.688235',0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',1,'probe','done',NULL,NULL,0.0,0,0,0,'host-5f743390','2026-12-27 12:29:06.253548','2026-12-27 12:29:08.497547','2026-12-27 12:29:10.112741',4.987870999684673734e-03,0.0,0.0,'{"video":{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","codec":"rawvideo","width":64,"height":36,"frame_rate":"12","time_base":"1/12","span":[0,720],"truncated":false,"warnings":[],"track":{"stream":0,"clock":"pts","restamp":false,"origin":0,"delay":0,"orientation":[false,false,false],"keyframes":[],"lag":0,"sound_stream":null,"checkpoints":[]},"chapters":[],"start_timecode":null,"rendition":null},"work":{"frames_decoded":1,"bytes_read":363910,"inferences":{},"read_s":0.004987870999684674,"decode_s":0.0,"inference_wait_s":0.0}}',NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',2,'scan','done',NULL,'{"round":0,"span":[0,24],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,'host-5f743390','2026-12-27 12:29:10.124834','2026-12-27 12:29:10.224351','2026-12-27 12:29:10.297068',0.009,0.01,0.0,'{"segment":{"round":0,"span":[0,24],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}},"observations":{"shots":[]},"damaged":[],"work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.009,"decode_s":0.01,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null}',NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',3,'scan','done',NULL,'{"round":0,"span":[24,48],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,'host-5f743390','2026-12-27 12:29:10.135064','2026-12-27 12:29:10.338742','2026-12-27 12:29:10.380041',0.0,0.01,0.0,'{"segment":{"round":0,"span":[24,48],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}},"observations":{"shots":[]},"damaged":[],"work":{"frames_decoded":48,"bytes_read":131072,"inferences":{},"read_s":0.0,"decode_s":0.01,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null}',NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',4,'scan','done',NULL,'{"round":0,"span":[48,72],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,'host-5f743390','2026-12-27 12:29:10.136647','2026-12-27 12:29:10.518260','2026-12-27 12:29:10.557668',0.003,0.014,0.0,'{"segment":{"round":0,"span":[48,72],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}},"observations":{"shots":[]},"damaged":[],"work":{"frames_decoded":50,"bytes_read":196608,"inferences":{},"read_s":0.003,"decode_s":0.014,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null}',NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',5,'scan','stopped',NULL,'{"round":0,"span":[72,96],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.137697',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',6,'scan','stopped',NULL,'{"round":0,"span":[96,120],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.138655',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',7,'scan','stopped',NULL,'{"round":0,"span":[120,144],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.139559',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',8,'scan','stopped',NULL,'{"round":0,"span":[144,168],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.145014',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',9,'scan','stopped',NULL,'{"round":0,"span":[168,192],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.146190',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',10,'scan','stopped',NULL,'{"round":0,"span":[192,216],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.147150',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',11,'scan','stopped',NULL,'{"round":0,"span":[216,240],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.148076',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',12,'scan','stopped',NULL,'{"round":0,"span":[240,264],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.148976',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',13,'scan','stopped',NULL,'{"round":0,"span":[264,288],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.149805',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',14,'scan','stopped',NULL,'{"round":0,"span":[288,312],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.150627',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',15,'scan','stopped',NULL,'{"round":0,"span":[312,336],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.151411',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',16,'scan','stopped',NULL,'{"round":0,"span":[336,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.152279',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',17,'scan','stopped',NULL,'{"round":0,"span":[360,384],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.153113',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',18,'scan','stopped',NULL,'{"round":0,"span":[384,408],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.153929',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',19,'scan','stopped',NULL,'{"round":0,"span":[408,432],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.154775',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',20,'scan','stopped',NULL,'{"round":0,"span":[432,456],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.155623',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',21,'scan','stopped',NULL,'{"round":0,"span":[456,480],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.161074',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',22,'scan','stopped',NULL,'{"round":0,"span":[480,504],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.162161',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',23,'scan','stopped',NULL,'{"round":0,"span":[504,528],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.163038',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',24,'scan','stopped',NULL,'{"round":0,"span":[528,552],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.163894',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',25,'scan','stopped',NULL,'{"round":0,"span":[552,576],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.164766',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',26,'scan','stopped',NULL,'{"round":0,"span":[576,600],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.165595',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',27,'scan','stopped',NULL,'{"round":0,"span":[600,624],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.166364',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',28,'scan','stopped',NULL,'{"round":0,"span":[624,648],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.167164',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',29,'scan','stopped',NULL,'{"round":0,"span":[648,672],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.172040',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',30,'scan','stopped',NULL,'{"round":0,"span":[672,696],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.173627',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb400437fb4dbd4170f82',31,'scan','stopped',NULL,'{"round":0,"span":[696,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 12:29:10.174462',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639cb4bd333147c27272eeff',1,'probe','queued','06639cb4bd5fd0335a64c74aac',NULL,0.0,0,0,0,NULL,'2026-12-27 12:29:18.621584',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
CREATE TABLE uploads (
	"key" TEXT NOT NULL, 
	job_id TEXT, 
	expires_at DATETIME, 
	CONSTRAINT pk_uploads PRIMARY KEY ("key"), 
	CONSTRAINT fk_uploads_job_id FOREIGN KEY(job_id) REFERENCES jobs (id)
);
INSERT INTO "uploads" VALUES('uploads/06639cb350511fbabe1a64449a','06639cb35175b4e7bfaf429917',NULL);
INSERT INTO "uploads" VALUES('uploads/06639cb3ff6cce4d8ab7d1142b','06639cb400437fb4dbd4170f82',NULL);
INSERT INTO "uploads" VALUES('uploads/06639cb4bcc106a3fde95651fc','06639cb4bd333147c27272eeff',NULL);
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
INSERT INTO "workflow_input" VALUES('06639cb351e0b315333bde7661','{"namedArgs":{},"positionalArgs":["06639cb351e0b315333bde7661"]}',1798374534000);
INSERT INTO "workflow_input" VALUES('06639cb387072ad710938b563a','{"namedArgs":{},"positionalArgs":["06639cb387072ad710938b563a"]}',1798374538000);
INSERT INTO "workflow_input" VALUES('06639cb38719dd091549f2a3f9','{"namedArgs":{},"positionalArgs":["06639cb38719dd091549f2a3f9"]}',1798374538000);
INSERT INTO "workflow_input" VALUES('06639cb38c7568f51e36100c3b','{"namedArgs":{},"positionalArgs":["06639cb38c7568f51e36100c3b"]}',1798374538000);
INSERT INTO "workflow_input" VALUES('06639cb400a72efb96b0f63d0a','{"namedArgs":{},"positionalArgs":["06639cb400a72efb96b0f63d0a"]}',1798374546000);
INSERT INTO "workflow_input" VALUES('06639cb43bb96df668894071a5','{"namedArgs":{},"positionalArgs":["06639cb43bb96df668894071a5"]}',1798374550000);
INSERT INTO "workflow_input" VALUES('06639cb43be14e436d7da713a9','{"namedArgs":{},"positionalArgs":["06639cb43be14e436d7da713a9"]}',1798374550000);
INSERT INTO "workflow_input" VALUES('06639cb43be76e239351afd46d','{"namedArgs":{},"positionalArgs":["06639cb43be76e239351afd46d"]}',1798374550000);
INSERT INTO "workflow_input" VALUES('06639cb4bd5fd0335a64c74aac','{"namedArgs":{},"positionalArgs":["06639cb4bd5fd0335a64c74aac"]}',1798374558000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('06639cb351e0b315333bde7661','null',NULL,1798374538000);
INSERT INTO "workflow_output" VALUES('06639cb387072ad710938b563a','null',NULL,1798374538000);
INSERT INTO "workflow_output" VALUES('06639cb38719dd091549f2a3f9','null',NULL,1798374538000);
INSERT INTO "workflow_output" VALUES('06639cb38c7568f51e36100c3b','null',NULL,1798374538000);
INSERT INTO "workflow_output" VALUES('06639cb400a72efb96b0f63d0a','null',NULL,1798374550000);
INSERT INTO "workflow_output" VALUES('06639cb43bb96df668894071a5','null',NULL,1798374550000);
INSERT INTO "workflow_output" VALUES('06639cb43be14e436d7da713a9','null',NULL,1798374550000);
INSERT INTO "workflow_output" VALUES('06639cb43be76e239351afd46d','null',NULL,1798374550000);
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
INSERT INTO "workflow_status" VALUES('06639cb351e0b315333bde7661','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-52fa66a9',1798374534000,1798374538000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798374537000,NULL,220537735,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798374538000,'null',NULL,NULL,0,'tailslate','60996b52-3c06-450f-80ad-5930d2d25c4d',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('06639cb387072ad710938b563a','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-52fa66a9',1798374538000,1798374538000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798374538000,NULL,220537795,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798374538000,'null',NULL,NULL,0,'tailslate','3a21e22a-dd37-4f41-aab3-dc2b68c1b40b',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('06639cb38719dd091549f2a3f9','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-52fa66a9',1798374538000,1798374538000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798374538000,NULL,220537795,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798374538000,'null',NULL,NULL,0,'tailslate','9ccd45a4-347c-47fd-82da-401c106a25b5',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('06639cb38c7568f51e36100c3b','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-52fa66a9',1798374538000,1798374538000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798374538000,NULL,220537795,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798374538000,'null',NULL,NULL,0,'tailslate','e5c22eba-e931-4a21-888d-38dbff1ee67a',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('06639cb400a72efb96b0f63d0a','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-5f743390',1798374546000,1798374550000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798374548000,NULL,220537746,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798374550000,'null',NULL,NULL,0,'tailslate','ee1496a2-7828-4c90-8c70-a74deae51d29',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('06639cb43bb96df668894071a5','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-5f743390',1798374550000,1798374550000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798374550000,NULL,220537806,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798374550000,'null',NULL,NULL,0,'tailslate','4b8c1d9e-bef4-445a-841d-bbe2ac04597e',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('06639cb43be14e436d7da713a9','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-5f743390',1798374550000,1798374550000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798374550000,NULL,220537806,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798374550000,'null',NULL,NULL,0,'tailslate','7718531f-703b-41b6-96db-11d080760863',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('06639cb43be76e239351afd46d','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-5f743390',1798374550000,1798374550000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798374550000,NULL,220537806,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798374550000,'null',NULL,NULL,0,'tailslate','df7a10cf-9847-4709-8df0-3682fbcd140f',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('06639cb4bd5fd0335a64c74aac','ENQUEUED','task',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798374558000,1798374558000,'1',NULL,NULL,NULL,0,'tasks',NULL,NULL,NULL,NULL,NULL,220537759,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'tailslate','f624490f-62c2-4e2f-a166-ce0fcf5c642c',NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "sqlite_sequence" VALUES('outbox',22);
COMMIT;
