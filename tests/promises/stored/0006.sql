BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0006');
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('c214a369-eea7-4e98-943e-68d6d1b0808f','1',1798372767000,1798372767000,'tailslate');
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
INSERT INTO "corrections" VALUES('296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44','{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"updated_at":"2026-12-27T11:59:32.474436Z","corrections":[{"pipeline":"shots","type":"extra_scene","detected":null,"corrected":{"start_s":50.0,"end_s":55.0,"attributes":{}}}]}');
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
INSERT INTO "events" VALUES('06639c499e2c5f83884a43ad3a',1,'tailslate.job.submitted','{"specversion":"1.0","id":"06639c499e2c5f83884a43ad3a-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06639c499e2c5f83884a43ad3a","sequence":1,"time":"2026-12-27T11:59:21.442773Z","datacontenttype":"application/json","data":{"id":"06639c499e2c5f83884a43ad3a","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:21.414811Z","started_at":null,"finished_at":null}}');
INSERT INTO "events" VALUES('06639c499e2c5f83884a43ad3a',2,'tailslate.job.started','{"specversion":"1.0","id":"06639c499e2c5f83884a43ad3a-2","source":"/tailslate","type":"tailslate.job.started","subject":"06639c499e2c5f83884a43ad3a","sequence":2,"time":"2026-12-27T11:59:31.280796Z","datacontenttype":"application/json","data":{"id":"06639c499e2c5f83884a43ad3a","status":"running","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:21.414811Z","started_at":"2026-12-27T11:59:31.275957Z","finished_at":null}}');
INSERT INTO "events" VALUES('06639c499e2c5f83884a43ad3a',3,'tailslate.segment.completed','{"specversion":"1.0","id":"06639c499e2c5f83884a43ad3a-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"06639c499e2c5f83884a43ad3a","sequence":3,"time":"2026-12-27T11:59:31.747425Z","datacontenttype":"application/json","data":{"job_id":"06639c499e2c5f83884a43ad3a","round":0,"start_s":0.0,"end_s":30.0,"pipelines":["shots"],"worker":"host-92d6301c","work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.052,"decode_s":0.258,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('06639c499e2c5f83884a43ad3a',4,'tailslate.job.progress','{"specversion":"1.0","id":"06639c499e2c5f83884a43ad3a-4","source":"/tailslate","type":"tailslate.job.progress","subject":"06639c499e2c5f83884a43ad3a","sequence":4,"time":"2026-12-27T11:59:31.747761Z","datacontenttype":"application/json","data":{"id":"06639c499e2c5f83884a43ad3a","status":"running","progress":0.439,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:21.414811Z","started_at":"2026-12-27T11:59:31.275957Z","finished_at":null}}');
INSERT INTO "events" VALUES('06639c499e2c5f83884a43ad3a',5,'tailslate.segment.completed','{"specversion":"1.0","id":"06639c499e2c5f83884a43ad3a-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"06639c499e2c5f83884a43ad3a","sequence":5,"time":"2026-12-27T11:59:32.177531Z","datacontenttype":"application/json","data":{"job_id":"06639c499e2c5f83884a43ad3a","round":0,"start_s":30.0,"end_s":60.0,"pipelines":["shots"],"worker":"host-92d6301c","work":{"frames_decoded":386,"bytes_read":1242677,"inferences":{},"read_s":0.028,"decode_s":0.219,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('06639c499e2c5f83884a43ad3a',6,'tailslate.job.progress','{"specversion":"1.0","id":"06639c499e2c5f83884a43ad3a-6","source":"/tailslate","type":"tailslate.job.progress","subject":"06639c499e2c5f83884a43ad3a","sequence":6,"time":"2026-12-27T11:59:32.177841Z","datacontenttype":"application/json","data":{"id":"06639c499e2c5f83884a43ad3a","status":"running","progress":0.878,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:21.414811Z","started_at":"2026-12-27T11:59:31.275957Z","finished_at":null}}');
INSERT INTO "events" VALUES('06639c499e2c5f83884a43ad3a',7,'tailslate.job.succeeded','{"specversion":"1.0","id":"06639c499e2c5f83884a43ad3a-7","source":"/tailslate","type":"tailslate.job.succeeded","subject":"06639c499e2c5f83884a43ad3a","sequence":7,"time":"2026-12-27T11:59:32.303603Z","datacontenttype":"application/json","data":{"id":"06639c499e2c5f83884a43ad3a","status":"succeeded","progress":1.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:21.414811Z","started_at":"2026-12-27T11:59:31.275957Z","finished_at":"2026-12-27T11:59:32.291843Z","result":{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"chapters":[],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":747,"bytes_read":2856587,"inferences":{},"read_s":0.097,"decode_s":0.477,"inference_wait_s":0.0,"backend":"onnxruntime"}},"result_url":"/v1/jobs/06639c499e2c5f83884a43ad3a/result"}}');
INSERT INTO "events" VALUES('06639c499e2c5f83884a43ad3a',8,'tailslate.job.corrected','{"specversion":"1.0","id":"06639c499e2c5f83884a43ad3a-8","source":"/tailslate","type":"tailslate.job.corrected","subject":"06639c499e2c5f83884a43ad3a","sequence":8,"time":"2026-12-27T11:59:32.474730Z","datacontenttype":"application/json","data":{"job_id":"06639c499e2c5f83884a43ad3a","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"tags":{"kept":"yes"},"result_url":"/v1/jobs/06639c499e2c5f83884a43ad3a/result"}}');
INSERT INTO "events" VALUES('06639c4acc3062c0f7ee376afb',1,'tailslate.job.submitted','{"specversion":"1.0","id":"06639c4acc3062c0f7ee376afb-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06639c4acc3062c0f7ee376afb","sequence":1,"time":"2026-12-27T11:59:41.234205Z","datacontenttype":"application/json","data":{"id":"06639c4acc3062c0f7ee376afb","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:41.207705Z","started_at":null,"finished_at":null}}');
INSERT INTO "events" VALUES('06639c4acc3062c0f7ee376afb',2,'tailslate.job.started','{"specversion":"1.0","id":"06639c4acc3062c0f7ee376afb-2","source":"/tailslate","type":"tailslate.job.started","subject":"06639c4acc3062c0f7ee376afb","sequence":2,"time":"2026-12-27T11:59:53.933262Z","datacontenttype":"application/json","data":{"id":"06639c4acc3062c0f7ee376afb","status":"running","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:41.207705Z","started_at":"2026-12-27T11:59:53.933077Z","finished_at":null}}');
INSERT INTO "events" VALUES('06639c4acc3062c0f7ee376afb',3,'tailslate.segment.completed','{"specversion":"1.0","id":"06639c4acc3062c0f7ee376afb-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"06639c4acc3062c0f7ee376afb","sequence":3,"time":"2026-12-27T11:59:54.042764Z","datacontenttype":"application/json","data":{"job_id":"06639c4acc3062c0f7ee376afb","round":0,"start_s":0.0,"end_s":2.0,"pipelines":["shots"],"worker":"host-52cbe955","work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.009,"decode_s":0.012,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('06639c4acc3062c0f7ee376afb',4,'tailslate.job.progress','{"specversion":"1.0","id":"06639c4acc3062c0f7ee376afb-4","source":"/tailslate","type":"tailslate.job.progress","subject":"06639c4acc3062c0f7ee376afb","sequence":4,"time":"2026-12-27T11:59:54.043200Z","datacontenttype":"application/json","data":{"id":"06639c4acc3062c0f7ee376afb","status":"running","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:41.207705Z","started_at":"2026-12-27T11:59:53.933077Z","finished_at":null}}');
INSERT INTO "events" VALUES('06639c4acc3062c0f7ee376afb',5,'tailslate.job.cancelled','{"specversion":"1.0","id":"06639c4acc3062c0f7ee376afb-5","source":"/tailslate","type":"tailslate.job.cancelled","subject":"06639c4acc3062c0f7ee376afb","sequence":5,"time":"2026-12-27T11:59:54.302399Z","datacontenttype":"application/json","data":{"id":"06639c4acc3062c0f7ee376afb","status":"cancelled","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:41.207705Z","started_at":"2026-12-27T11:59:53.933077Z","finished_at":"2026-12-27T11:59:54.291174Z"}}');
INSERT INTO "events" VALUES('06639c4c10128179cdb37ea521',1,'tailslate.job.submitted','{"specversion":"1.0","id":"06639c4c10128179cdb37ea521-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06639c4c10128179cdb37ea521","sequence":1,"time":"2026-12-27T12:00:02.453645Z","datacontenttype":"application/json","data":{"id":"06639c4c10128179cdb37ea521","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"queued","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:00:02.433708Z","started_at":null,"finished_at":null}}');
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
INSERT INTO "jobs" VALUES('06639c499e2c5f83884a43ad3a','succeeded',1.0,'done','upload:uploads/06639c499d9dfdd93d8b2b7a3b',NULL,'{"shots": {}}','[]','{}',0,'{"kept": "yes"}','{"duration_s": 60.0, "width": 64, "height": 36, "frame_rate": "12/1", "codec": "rawvideo", "fingerprint": "296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44", "start_timecode": null, "origin_s": 0.0, "rendition": null}',60.0,'296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44',NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'48bb93e0-cde5-4870-a0fd-2a2e9023f87f','2cdb13f14afd0d7b7f853ab84b139673ce8469c09909e497ff788fdea3cf87b3',8,0,'2026-12-27 11:59:21.414811','2026-12-27 11:59:21.414823','2026-12-27 11:59:31.275957','2026-12-27 11:59:32.291843');
INSERT INTO "jobs" VALUES('06639c4acc3062c0f7ee376afb','cancelled',2.92682926829268275081e-02,'half','upload:uploads/06639c4acb8d8cb741869fc87d',NULL,'{"shots": {}}','[]','{}',0,'{}','{"duration_s": 60.0, "width": 64, "height": 36, "frame_rate": "12/1", "codec": "rawvideo", "fingerprint": "296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44", "start_timecode": null, "origin_s": 0.0, "rendition": null}',60.0,'296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44',NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'afdd7d5d-89ab-4ad6-9ff3-696fe69c756c','29adc831a3bb48d389140cea73218a9acc0448b508f52dd205a685535fdf4e0e',5,0,'2026-12-27 11:59:41.207705','2026-12-27 11:59:41.207715','2026-12-27 11:59:53.933077','2026-12-27 11:59:54.291174');
INSERT INTO "jobs" VALUES('06639c4c10128179cdb37ea521','queued',0.0,'queued','upload:uploads/06639c4c0f592e82dfaa9ce753',NULL,'{"shots": {}}','[]','{}',0,'{}',NULL,NULL,NULL,NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'056a5994-559c-4914-9de2-d56660eb1c03','fe9bdb4df136b6853142237bfb0f5251e6e8f729615085552a3c3bd279add260',1,0,'2026-12-27 12:00:02.433708','2026-12-27 12:00:02.433715',NULL,NULL);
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
INSERT INTO "outbox" VALUES(1,'workers','2026-12-27 11:59:20.937627','{"specversion":"1.0","id":"workers-1","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":1,"time":"2026-12-27T11:59:20.937627Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":0,"size":1,"reason":"arrivals keep 0.0 workers busy; at the minimum"}}');
INSERT INTO "outbox" VALUES(2,'06639c499e2c5f83884a43ad3a','2026-12-27 11:59:21.442773','{"specversion":"1.0","id":"06639c499e2c5f83884a43ad3a-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06639c499e2c5f83884a43ad3a","sequence":1,"time":"2026-12-27T11:59:21.442773Z","datacontenttype":"application/json","data":{"id":"06639c499e2c5f83884a43ad3a","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:21.414811Z","started_at":null,"finished_at":null}}');
INSERT INTO "outbox" VALUES(3,'06639c499e2c5f83884a43ad3a','2026-12-27 11:59:31.280796','{"specversion":"1.0","id":"06639c499e2c5f83884a43ad3a-2","source":"/tailslate","type":"tailslate.job.started","subject":"06639c499e2c5f83884a43ad3a","sequence":2,"time":"2026-12-27T11:59:31.280796Z","datacontenttype":"application/json","data":{"id":"06639c499e2c5f83884a43ad3a","status":"running","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:21.414811Z","started_at":"2026-12-27T11:59:31.275957Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(4,'06639c499e2c5f83884a43ad3a','2026-12-27 11:59:31.747425','{"specversion":"1.0","id":"06639c499e2c5f83884a43ad3a-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"06639c499e2c5f83884a43ad3a","sequence":3,"time":"2026-12-27T11:59:31.747425Z","datacontenttype":"application/json","data":{"job_id":"06639c499e2c5f83884a43ad3a","round":0,"start_s":0.0,"end_s":30.0,"pipelines":["shots"],"worker":"host-92d6301c","work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.052,"decode_s":0.258,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(5,'06639c499e2c5f83884a43ad3a','2026-12-27 11:59:31.747761','{"specversion":"1.0","id":"06639c499e2c5f83884a43ad3a-4","source":"/tailslate","type":"tailslate.job.progress","subject":"06639c499e2c5f83884a43ad3a","sequence":4,"time":"2026-12-27T11:59:31.747761Z","datacontenttype":"application/json","data":{"id":"06639c499e2c5f83884a43ad3a","status":"running","progress":0.439,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:21.414811Z","started_at":"2026-12-27T11:59:31.275957Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(6,'06639c499e2c5f83884a43ad3a','2026-12-27 11:59:32.177531','{"specversion":"1.0","id":"06639c499e2c5f83884a43ad3a-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"06639c499e2c5f83884a43ad3a","sequence":5,"time":"2026-12-27T11:59:32.177531Z","datacontenttype":"application/json","data":{"job_id":"06639c499e2c5f83884a43ad3a","round":0,"start_s":30.0,"end_s":60.0,"pipelines":["shots"],"worker":"host-92d6301c","work":{"frames_decoded":386,"bytes_read":1242677,"inferences":{},"read_s":0.028,"decode_s":0.219,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(7,'06639c499e2c5f83884a43ad3a','2026-12-27 11:59:32.177841','{"specversion":"1.0","id":"06639c499e2c5f83884a43ad3a-6","source":"/tailslate","type":"tailslate.job.progress","subject":"06639c499e2c5f83884a43ad3a","sequence":6,"time":"2026-12-27T11:59:32.177841Z","datacontenttype":"application/json","data":{"id":"06639c499e2c5f83884a43ad3a","status":"running","progress":0.878,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:21.414811Z","started_at":"2026-12-27T11:59:31.275957Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(8,'06639c499e2c5f83884a43ad3a','2026-12-27 11:59:32.303603','{"specversion":"1.0","id":"06639c499e2c5f83884a43ad3a-7","source":"/tailslate","type":"tailslate.job.succeeded","subject":"06639c499e2c5f83884a43ad3a","sequence":7,"time":"2026-12-27T11:59:32.303603Z","datacontenttype":"application/json","data":{"id":"06639c499e2c5f83884a43ad3a","status":"succeeded","progress":1.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:21.414811Z","started_at":"2026-12-27T11:59:31.275957Z","finished_at":"2026-12-27T11:59:32.291843Z","result":{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"chapters":[],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":747,"bytes_read":2856587,"inferences":{},"read_s":0.097,"decode_s":0.477,"inference_wait_s":0.0,"backend":"onnxruntime"}},"result_url":"/v1/jobs/06639c499e2c5f83884a43ad3a/result"}}');
INSERT INTO "outbox" VALUES(9,'06639c499e2c5f83884a43ad3a','2026-12-27 11:59:32.474730','{"specversion":"1.0","id":"06639c499e2c5f83884a43ad3a-8","source":"/tailslate","type":"tailslate.job.corrected","subject":"06639c499e2c5f83884a43ad3a","sequence":8,"time":"2026-12-27T11:59:32.474730Z","datacontenttype":"application/json","data":{"job_id":"06639c499e2c5f83884a43ad3a","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"tags":{"kept":"yes"},"result_url":"/v1/jobs/06639c499e2c5f83884a43ad3a/result"}}');
INSERT INTO "outbox" VALUES(10,'workers','2026-12-27 11:59:40.705327','{"specversion":"1.0","id":"workers-2","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":2,"time":"2026-12-27T11:59:40.705327Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":1,"size":0,"reason":"found at this size, which no scaler has recorded"}}');
INSERT INTO "outbox" VALUES(11,'workers','2026-12-27 11:59:40.712480','{"specversion":"1.0","id":"workers-3","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":3,"time":"2026-12-27T11:59:40.712480Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":0,"size":1,"reason":"arrivals keep 0.0 workers busy; at the minimum"}}');
INSERT INTO "outbox" VALUES(12,'06639c4acc3062c0f7ee376afb','2026-12-27 11:59:41.234205','{"specversion":"1.0","id":"06639c4acc3062c0f7ee376afb-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06639c4acc3062c0f7ee376afb","sequence":1,"time":"2026-12-27T11:59:41.234205Z","datacontenttype":"application/json","data":{"id":"06639c4acc3062c0f7ee376afb","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:41.207705Z","started_at":null,"finished_at":null}}');
INSERT INTO "outbox" VALUES(13,'workers','2026-12-27 11:59:42.668819','{"specversion":"1.0","id":"workers-4","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":4,"time":"2026-12-27T11:59:42.668819Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":1,"size":2,"reason":"a backlog of 4 tasks to clear in 10 s; at the maximum"}}');
INSERT INTO "outbox" VALUES(14,'06639c4acc3062c0f7ee376afb','2026-12-27 11:59:53.933262','{"specversion":"1.0","id":"06639c4acc3062c0f7ee376afb-2","source":"/tailslate","type":"tailslate.job.started","subject":"06639c4acc3062c0f7ee376afb","sequence":2,"time":"2026-12-27T11:59:53.933262Z","datacontenttype":"application/json","data":{"id":"06639c4acc3062c0f7ee376afb","status":"running","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:41.207705Z","started_at":"2026-12-27T11:59:53.933077Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(15,'06639c4acc3062c0f7ee376afb','2026-12-27 11:59:54.042764','{"specversion":"1.0","id":"06639c4acc3062c0f7ee376afb-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"06639c4acc3062c0f7ee376afb","sequence":3,"time":"2026-12-27T11:59:54.042764Z","datacontenttype":"application/json","data":{"job_id":"06639c4acc3062c0f7ee376afb","round":0,"start_s":0.0,"end_s":2.0,"pipelines":["shots"],"worker":"host-52cbe955","work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.009,"decode_s":0.012,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(16,'06639c4acc3062c0f7ee376afb','2026-12-27 11:59:54.043200','{"specversion":"1.0","id":"06639c4acc3062c0f7ee376afb-4","source":"/tailslate","type":"tailslate.job.progress","subject":"06639c4acc3062c0f7ee376afb","sequence":4,"time":"2026-12-27T11:59:54.043200Z","datacontenttype":"application/json","data":{"id":"06639c4acc3062c0f7ee376afb","status":"running","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:41.207705Z","started_at":"2026-12-27T11:59:53.933077Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(17,'06639c4acc3062c0f7ee376afb','2026-12-27 11:59:54.302399','{"specversion":"1.0","id":"06639c4acc3062c0f7ee376afb-5","source":"/tailslate","type":"tailslate.job.cancelled","subject":"06639c4acc3062c0f7ee376afb","sequence":5,"time":"2026-12-27T11:59:54.302399Z","datacontenttype":"application/json","data":{"id":"06639c4acc3062c0f7ee376afb","status":"cancelled","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T11:59:41.207705Z","started_at":"2026-12-27T11:59:53.933077Z","finished_at":"2026-12-27T11:59:54.291174Z"}}');
INSERT INTO "outbox" VALUES(18,'06639c4c10128179cdb37ea521','2026-12-27 12:00:02.453645','{"specversion":"1.0","id":"06639c4c10128179cdb37ea521-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06639c4c10128179cdb37ea521","sequence":1,"time":"2026-12-27T12:00:02.453645Z","datacontenttype":"application/json","data":{"id":"06639c4c10128179cdb37ea521","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"queued","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-27T12:00:02.433708Z","started_at":null,"finished_at":null}}');
CREATE TABLE pool_decisions (
	pool TEXT NOT NULL, 
	sequence INTEGER NOT NULL, 
	time DATETIME NOT NULL, 
	previous_size INTEGER NOT NULL, 
	size INTEGER NOT NULL, 
	reason TEXT NOT NULL, 
	CONSTRAINT pk_pool_decisions PRIMARY KEY (pool, sequence)
);
INSERT INTO "pool_decisions" VALUES('workers',1,'2026-12-27 11:59:20.934627',0,1,'arrivals keep 0.0 workers busy; at the minimum');
INSERT INTO "pool_decisions" VALUES('workers',2,'2026-12-27 11:59:40.701545',1,0,'found at this size, which no scaler has recorded');
INSERT INTO "pool_decisions" VALUES('workers',3,'2026-12-27 11:59:40.702350',0,1,'arrivals keep 0.0 workers busy; at the minimum');
INSERT INTO "pool_decisions" VALUES('workers',4,'2026-12-27 11:59:42.664621',1,2,'a backlog of 4 tasks to clear in 10 s; at the maximum');
CREATE TABLE pool_samples (
	time DATETIME NOT NULL, 
	workers INTEGER NOT NULL, 
	workers_ready INTEGER NOT NULL, 
	triton INTEGER NOT NULL, 
	triton_ready INTEGER NOT NULL, 
	backlog INTEGER, 
	CONSTRAINT pk_pool_samples PRIMARY KEY (time)
);
INSERT INTO "pool_samples" VALUES('2026-12-27 11:59:20.909666',1,0,0,0,0);
INSERT INTO "pool_samples" VALUES('2026-12-27 11:59:22.886076',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-27 11:59:24.885243',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-27 11:59:26.885697',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-27 11:59:28.885768',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-27 11:59:30.885522',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-27 11:59:40.675440',1,0,0,0,0);
INSERT INTO "pool_samples" VALUES('2026-12-27 11:59:42.647107',2,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-27 11:59:44.647516',2,2,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-27 11:59:46.648934',2,2,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-27 11:59:48.649080',2,2,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-27 11:59:50.649248',2,2,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-27 11:59:52.649330',2,2,0,0,1);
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
INSERT INTO "queues" VALUES('A2FDDF7C4123F0FCE37FEDDC6D67E8A0','tasks',NULL,1,NULL,NULL,1,0,5.0,1798372760000,1798372801966,'tailslate',NULL,NULL,NULL,NULL);
CREATE TABLE results (
	job_id TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_results PRIMARY KEY (job_id), 
	CONSTRAINT fk_results_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
INSERT INTO "results" VALUES('06639c499e2c5f83884a43ad3a','{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0,"rendition":null},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"chapters":[],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":747,"bytes_read":2856587,"inferences":{},"read_s":0.097,"decode_s":0.477,"inference_wait_s":0.0,"backend":"onnxruntime"}}');
CREATE TABLE scaler (
	id INTEGER NOT NULL, 
	report TEXT NOT NULL, 
	CONSTRAINT pk_scaler PRIMARY KEY (id)
);
INSERT INTO "scaler" VALUES(1,'{"time":"2026-12-27T11:59:52.649330Z","driver":"processes","interval_s":2.0,"terms":{"defaults":{"workers":{"minimum":1,"maximum":1,"max_growth":4.0,"max_shrink":0.25,"tolerance":0.03,"stabilization_s":30.0,"target_utilization":0.9,"target_cpu":null,"target_memory":null,"target_requests":null,"drain_s":10.0,"smoothing_s":30.0},"triton":{"minimum":0,"maximum":0,"max_growth":4.0,"max_shrink":0.25,"tolerance":0.03,"stabilization_s":60.0,"target_utilization":0.95,"target_cpu":null,"target_memory":null,"target_requests":8.0,"ratio":null}},"ceilings":{"workers":2,"triton":0},"bounds":null},"pools":{"workers":{"size":2,"ready":2,"starting":0,"reason":"a backlog of 4 tasks to clear in 10 s; at the maximum","deployed":{}},"triton":{"size":0,"ready":0,"starting":0,"reason":"no job needs a model","deployed":{}}},"figures":{"ratio":null,"bottleneck":"workers","backlog":1,"video_hour":null,"cost_per_hour":null,"coupled_cost_per_hour":null,"cost_per_video_hour":null},"last_error":null}');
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
INSERT INTO "tags" VALUES('06639c499e2c5f83884a43ad3a','kept','yes');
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
INSERT INTO "tasks" VALUES('06639c499e2c5f83884a43ad3a',1,'probe','done',NULL,NULL,0.0,0,0,0,'host-92d6301c','2026-12-27 11:59:21.429977','2026-12-27 11:59:27.948705','2026-12-27 11:59:31.180503',1.70491779995245451573e-02,0.0,0.0,'{"video":{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","codec":"rawvideo","width":64,"height":36,"frame_rate":"12","time_base":"1/12","span":[0,720],"truncated":false,"warnings":[],"track":{"stream":0,"clock":"pts","restamp":false,"origin":0,"delay":0,"orientation":[false,false,false],"keyframes":[],"lag":0,"sound_stream":null,"checkpoints":[]},"chapters":[],"start_timecode":null,"rendition":null},"work":{"frames_decoded":1,"bytes_read":363910,"inferences":{},"read_s":0.017049177999524545,"decode_s":0.0,"inference_wait_s":0.0}}',NULL);
INSERT INTO "tasks" VALUES('06639c499e2c5f83884a43ad3a',2,'scan','done',NULL,'{"round":0,"span":[0,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{}}',30.0,0,0,0,'host-92d6301c','2026-12-27 11:59:31.197245','2026-12-27 11:59:31.275923','2026-12-27 11:59:31.747337',0.052,0.258,0.0,'{"segment":{"round":0,"span":[0,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{}},"observations":{"shots":[[240,[1.43,0.0,0.0,0,0,0.0,0]]]},"damaged":[],"work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.052,"decode_s":0.258,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null}',NULL);
INSERT INTO "tasks" VALUES('06639c499e2c5f83884a43ad3a',3,'scan','done',NULL,'{"round":0,"span":[360,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{}}',30.0,0,0,0,'host-92d6301c','2026-12-27 11:59:31.216862','2026-12-27 11:59:31.827700','2026-12-27 11:59:32.177452',0.028,0.219,0.0,'{"segment":{"round":0,"span":[360,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{}},"observations":{"shots":[[480,[1.29,0.0,0.0,0,0,0.0,0]]]},"damaged":[],"work":{"frames_decoded":386,"bytes_read":1242677,"inferences":{},"read_s":0.028,"decode_s":0.219,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null}',NULL);
INSERT INTO "tasks" VALUES('06639c499e2c5f83884a43ad3a',4,'plan','done',NULL,NULL,0.0,0,0,0,'host-92d6301c','2026-12-27 11:59:32.186158','2026-12-27 11:59:32.254061','2026-12-27 11:59:32.291709',0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',1,'probe','done',NULL,NULL,0.0,0,0,0,'host-52cbe955','2026-12-27 11:59:41.221586','2026-12-27 11:59:49.140757','2026-12-27 11:59:53.518495',8.13005500003782799467e-03,0.0,0.0,'{"video":{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","codec":"rawvideo","width":64,"height":36,"frame_rate":"12","time_base":"1/12","span":[0,720],"truncated":false,"warnings":[],"track":{"stream":0,"clock":"pts","restamp":false,"origin":0,"delay":0,"orientation":[false,false,false],"keyframes":[],"lag":0,"sound_stream":null,"checkpoints":[]},"chapters":[],"start_timecode":null,"rendition":null},"work":{"frames_decoded":1,"bytes_read":363910,"inferences":{},"read_s":0.008130055000037828,"decode_s":0.0,"inference_wait_s":0.0}}',NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',2,'scan','done',NULL,'{"round":0,"span":[0,24],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,'host-52cbe955','2026-12-27 11:59:53.576306','2026-12-27 11:59:53.932983','2026-12-27 11:59:54.042659',0.009,0.012,0.0,'{"segment":{"round":0,"span":[0,24],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}},"observations":{"shots":[]},"damaged":[],"work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.009,"decode_s":0.012,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null}',NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',3,'scan','stopped',NULL,'{"round":0,"span":[24,48],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,'host-8d2e24fb','2026-12-27 11:59:53.600204','2026-12-27 11:59:54.241702',NULL,0.0,0.0,0.0,NULL,'[{"number": 1, "worker": "host-8d2e24fb", "started_at": "2026-12-27T11:59:54.241702Z", "finished_at": "2026-12-27T11:59:54.301914Z", "outcome": "stopped", "message": null}]');
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',4,'scan','stopped',NULL,'{"round":0,"span":[48,72],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.602109',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',5,'scan','stopped',NULL,'{"round":0,"span":[72,96],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.603113',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',6,'scan','stopped',NULL,'{"round":0,"span":[96,120],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.612134',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',7,'scan','stopped',NULL,'{"round":0,"span":[120,144],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.613907',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',8,'scan','stopped',NULL,'{"round":0,"span":[144,168],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.614892',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',9,'scan','stopped',NULL,'{"round":0,"span":[168,192],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.615834',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',10,'scan','stopped',NULL,'{"round":0,"span":[192,216],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.623375',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',11,'scan','stopped',NULL,'{"round":0,"span":[216,240],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.638203',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',12,'scan','stopped',NULL,'{"round":0,"span":[240,264],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.639450',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',13,'scan','stopped',NULL,'{"round":0,"span":[264,288],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.655936',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',14,'scan','stopped',NULL,'{"round":0,"span":[288,312],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.660253',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',15,'scan','stopped',NULL,'{"round":0,"span":[312,336],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.661361',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',16,'scan','stopped',NULL,'{"round":0,"span":[336,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.662278',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',17,'scan','stopped',NULL,'{"round":0,"span":[360,384],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.663116',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',18,'scan','stopped',NULL,'{"round":0,"span":[384,408],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.663923',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',19,'scan','stopped',NULL,'{"round":0,"span":[408,432],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.687228',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',20,'scan','stopped',NULL,'{"round":0,"span":[432,456],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.688389',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',21,'scan','stopped',NULL,'{"round":0,"span":[456,480],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.689337',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',22,'scan','stopped',NULL,'{"round":0,"span":[480,504],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.690201',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',23,'scan','stopped',NULL,'{"round":0,"span":[504,528],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.691086',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',24,'scan','stopped',NULL,'{"round":0,"span":[528,552],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.691885',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',25,'scan','stopped',NULL,'{"round":0,"span":[552,576],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.709632',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',26,'scan','stopped',NULL,'{"round":0,"span":[576,600],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.710626',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',27,'scan','stopped',NULL,'{"round":0,"span":[600,624],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.711453',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',28,'scan','stopped',NULL,'{"round":0,"span":[624,648],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.724951',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',29,'scan','stopped',NULL,'{"round":0,"span":[648,672],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.726407',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',30,'scan','stopped',NULL,'{"round":0,"span":[672,696],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.727423',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4acc3062c0f7ee376afb',31,'scan','stopped',NULL,'{"round":0,"span":[696,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-27 11:59:53.741005',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639c4c10128179cdb37ea521',1,'probe','queued','06639c4c10463311c4b4ca0ee1',NULL,0.0,0,0,0,NULL,'2026-12-27 12:00:02.446821',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
CREATE TABLE uploads (
	"key" TEXT NOT NULL, 
	job_id TEXT, 
	expires_at DATETIME, 
	CONSTRAINT pk_uploads PRIMARY KEY ("key"), 
	CONSTRAINT fk_uploads_job_id FOREIGN KEY(job_id) REFERENCES jobs (id)
);
INSERT INTO "uploads" VALUES('uploads/06639c499d9dfdd93d8b2b7a3b','06639c499e2c5f83884a43ad3a',NULL);
INSERT INTO "uploads" VALUES('uploads/06639c4acb8d8cb741869fc87d','06639c4acc3062c0f7ee376afb',NULL);
INSERT INTO "uploads" VALUES('uploads/06639c4c0f592e82dfaa9ce753','06639c4c10128179cdb37ea521',NULL);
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
INSERT INTO "workflow_input" VALUES('06639c4acc6713f566d2443c0a','{"namedArgs":{},"positionalArgs":["06639c4acc6713f566d2443c0a"]}',1798372781000);
INSERT INTO "workflow_input" VALUES('06639c4b88ec2e7f9220ca52a6','{"namedArgs":{},"positionalArgs":["06639c4b88ec2e7f9220ca52a6"]}',1798372793000);
INSERT INTO "workflow_input" VALUES('06639c4b894909692833491754','{"namedArgs":{},"positionalArgs":["06639c4b894909692833491754"]}',1798372793000);
INSERT INTO "workflow_input" VALUES('06639c4c10463311c4b4ca0ee1','{"namedArgs":{},"positionalArgs":["06639c4c10463311c4b4ca0ee1"]}',1798372802000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('06639c4acc6713f566d2443c0a','null',NULL,1798372793000);
INSERT INTO "workflow_output" VALUES('06639c4b88ec2e7f9220ca52a6','null',NULL,1798372794000);
INSERT INTO "workflow_output" VALUES('06639c4b894909692833491754','null',NULL,1798372795000);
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
INSERT INTO "workflow_status" VALUES('06639c4acc6713f566d2443c0a','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-52cbe955',1798372781000,1798372793000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798372789000,NULL,220535981,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798372793000,'null',NULL,NULL,0,'tailslate','aa12c612-eaf7-423b-8bbe-b12c397944de',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('06639c4b88ec2e7f9220ca52a6','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-52cbe955',1798372793000,1798372794000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798372793000,NULL,220536041,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798372794000,'null',NULL,NULL,0,'tailslate','51a17dc6-a503-4e3b-9208-26f719a7b5e8',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('06639c4b894909692833491754','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-8d2e24fb',1798372793000,1798372795000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798372794000,NULL,220536041,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798372795000,'null',NULL,NULL,0,'tailslate','a8a9c2e9-5c15-4160-84c5-83518bc814bf',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('06639c4c10463311c4b4ca0ee1','ENQUEUED','task',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798372802000,1798372802000,'1',NULL,NULL,NULL,0,'tasks',NULL,NULL,NULL,NULL,NULL,220536002,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'tailslate','3e1b270d-7b8e-47ee-9272-c94718b4290e',NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "sqlite_sequence" VALUES('outbox',18);
COMMIT;
