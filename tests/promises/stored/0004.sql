BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0004');
CREATE TABLE application_versions (
    version_id TEXT NOT NULL PRIMARY KEY,
    version_name TEXT NOT NULL UNIQUE,
    version_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000),
    created_at INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
, "application_name" TEXT DEFAULT NULL);
INSERT INTO "application_versions" VALUES('ea9d9d95-0c1a-47fe-927f-14d328333127','1',1798320011000,1798320011000,'tailslate');
CREATE TABLE corrections (
	fingerprint TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_corrections PRIMARY KEY (fingerprint)
);
INSERT INTO "corrections" VALUES('296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44','{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"updated_at":"2026-12-26T21:20:14.675612Z","corrections":[{"pipeline":"shots","type":"extra_scene","detected":null,"corrected":{"start_s":50.0,"end_s":55.0,"attributes":{}}}]}');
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
INSERT INTO "events" VALUES('0663900157a3796b07390d4fb3',1,'tailslate.job.submitted','{"specversion":"1.0","id":"0663900157a3796b07390d4fb3-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"0663900157a3796b07390d4fb3","sequence":1,"time":"2026-12-26T21:20:09.306510Z","datacontenttype":"application/json","data":{"id":"0663900157a3796b07390d4fb3","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:09.225153Z","started_at":null,"finished_at":null}}');
INSERT INTO "events" VALUES('0663900157a3796b07390d4fb3',2,'tailslate.job.started','{"specversion":"1.0","id":"0663900157a3796b07390d4fb3-2","source":"/tailslate","type":"tailslate.job.started","subject":"0663900157a3796b07390d4fb3","sequence":2,"time":"2026-12-26T21:20:13.539506Z","datacontenttype":"application/json","data":{"id":"0663900157a3796b07390d4fb3","status":"running","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:09.225153Z","started_at":"2026-12-26T21:20:13.539156Z","finished_at":null}}');
INSERT INTO "events" VALUES('0663900157a3796b07390d4fb3',3,'tailslate.segment.completed','{"specversion":"1.0","id":"0663900157a3796b07390d4fb3-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663900157a3796b07390d4fb3","sequence":3,"time":"2026-12-26T21:20:13.815651Z","datacontenttype":"application/json","data":{"job_id":"0663900157a3796b07390d4fb3","round":0,"start_s":0.0,"end_s":30.0,"pipelines":["shots"],"worker":"host-acc885ad","work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.008,"decode_s":0.174,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('0663900157a3796b07390d4fb3',4,'tailslate.job.progress','{"specversion":"1.0","id":"0663900157a3796b07390d4fb3-4","source":"/tailslate","type":"tailslate.job.progress","subject":"0663900157a3796b07390d4fb3","sequence":4,"time":"2026-12-26T21:20:13.816766Z","datacontenttype":"application/json","data":{"id":"0663900157a3796b07390d4fb3","status":"running","progress":0.439,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:09.225153Z","started_at":"2026-12-26T21:20:13.539156Z","finished_at":null}}');
INSERT INTO "events" VALUES('0663900157a3796b07390d4fb3',5,'tailslate.segment.completed','{"specversion":"1.0","id":"0663900157a3796b07390d4fb3-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663900157a3796b07390d4fb3","sequence":5,"time":"2026-12-26T21:20:14.139183Z","datacontenttype":"application/json","data":{"job_id":"0663900157a3796b07390d4fb3","round":0,"start_s":30.0,"end_s":60.0,"pipelines":["shots"],"worker":"host-acc885ad","work":{"frames_decoded":386,"bytes_read":1242677,"inferences":{},"read_s":0.007,"decode_s":0.153,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('0663900157a3796b07390d4fb3',6,'tailslate.job.progress','{"specversion":"1.0","id":"0663900157a3796b07390d4fb3-6","source":"/tailslate","type":"tailslate.job.progress","subject":"0663900157a3796b07390d4fb3","sequence":6,"time":"2026-12-26T21:20:14.140292Z","datacontenttype":"application/json","data":{"id":"0663900157a3796b07390d4fb3","status":"running","progress":0.878,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:09.225153Z","started_at":"2026-12-26T21:20:13.539156Z","finished_at":null}}');
INSERT INTO "events" VALUES('0663900157a3796b07390d4fb3',7,'tailslate.job.succeeded','{"specversion":"1.0","id":"0663900157a3796b07390d4fb3-7","source":"/tailslate","type":"tailslate.job.succeeded","subject":"0663900157a3796b07390d4fb3","sequence":7,"time":"2026-12-26T21:20:14.341564Z","datacontenttype":"application/json","data":{"id":"0663900157a3796b07390d4fb3","status":"succeeded","progress":1.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:09.225153Z","started_at":"2026-12-26T21:20:13.539156Z","finished_at":"2026-12-26T21:20:14.326914Z","result":{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":747,"bytes_read":2856587,"inferences":{},"read_s":0.016,"decode_s":0.327,"inference_wait_s":0.0,"backend":"onnxruntime"}},"result_url":"/v1/jobs/0663900157a3796b07390d4fb3/result"}}');
INSERT INTO "events" VALUES('0663900157a3796b07390d4fb3',8,'tailslate.job.corrected','{"specversion":"1.0","id":"0663900157a3796b07390d4fb3-8","source":"/tailslate","type":"tailslate.job.corrected","subject":"0663900157a3796b07390d4fb3","sequence":8,"time":"2026-12-26T21:20:14.675934Z","datacontenttype":"application/json","data":{"job_id":"0663900157a3796b07390d4fb3","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"tags":{"kept":"yes"},"result_url":"/v1/jobs/0663900157a3796b07390d4fb3/result"}}');
INSERT INTO "events" VALUES('066390023765dd9a560ee77a8b',1,'tailslate.job.submitted','{"specversion":"1.0","id":"066390023765dd9a560ee77a8b-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"066390023765dd9a560ee77a8b","sequence":1,"time":"2026-12-26T21:20:23.961588Z","datacontenttype":"application/json","data":{"id":"066390023765dd9a560ee77a8b","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:23.889424Z","started_at":null,"finished_at":null}}');
INSERT INTO "events" VALUES('066390023765dd9a560ee77a8b',2,'tailslate.job.started','{"specversion":"1.0","id":"066390023765dd9a560ee77a8b-2","source":"/tailslate","type":"tailslate.job.started","subject":"066390023765dd9a560ee77a8b","sequence":2,"time":"2026-12-26T21:20:30.360445Z","datacontenttype":"application/json","data":{"id":"066390023765dd9a560ee77a8b","status":"running","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:23.889424Z","started_at":"2026-12-26T21:20:30.360186Z","finished_at":null}}');
INSERT INTO "events" VALUES('066390023765dd9a560ee77a8b',3,'tailslate.segment.completed','{"specversion":"1.0","id":"066390023765dd9a560ee77a8b-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"066390023765dd9a560ee77a8b","sequence":3,"time":"2026-12-26T21:20:30.463517Z","datacontenttype":"application/json","data":{"job_id":"066390023765dd9a560ee77a8b","round":0,"start_s":0.0,"end_s":2.0,"pipelines":["shots"],"worker":"host-8e62c24f","work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.01,"decode_s":0.021,"inference_wait_s":0.0}}}');
INSERT INTO "events" VALUES('066390023765dd9a560ee77a8b',4,'tailslate.job.progress','{"specversion":"1.0","id":"066390023765dd9a560ee77a8b-4","source":"/tailslate","type":"tailslate.job.progress","subject":"066390023765dd9a560ee77a8b","sequence":4,"time":"2026-12-26T21:20:30.472457Z","datacontenttype":"application/json","data":{"id":"066390023765dd9a560ee77a8b","status":"running","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:23.889424Z","started_at":"2026-12-26T21:20:30.360186Z","finished_at":null}}');
INSERT INTO "events" VALUES('066390023765dd9a560ee77a8b',5,'tailslate.job.cancelled','{"specversion":"1.0","id":"066390023765dd9a560ee77a8b-5","source":"/tailslate","type":"tailslate.job.cancelled","subject":"066390023765dd9a560ee77a8b","sequence":5,"time":"2026-12-26T21:20:30.584238Z","datacontenttype":"application/json","data":{"id":"066390023765dd9a560ee77a8b","status":"cancelled","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:23.889424Z","started_at":"2026-12-26T21:20:30.360186Z","finished_at":"2026-12-26T21:20:30.553477Z"}}');
INSERT INTO "events" VALUES('06639003347e7dc95ff8a3977f',1,'tailslate.job.submitted','{"specversion":"1.0","id":"06639003347e7dc95ff8a3977f-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06639003347e7dc95ff8a3977f","sequence":1,"time":"2026-12-26T21:20:40.509440Z","datacontenttype":"application/json","data":{"id":"06639003347e7dc95ff8a3977f","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"queued","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:40.476341Z","started_at":null,"finished_at":null}}');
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
INSERT INTO "jobs" VALUES('0663900157a3796b07390d4fb3','succeeded',1.0,'done','upload:uploads/0663900155bed2bb537485c4ba',NULL,'{"shots": {}}','[]','{}',0,'{"kept": "yes"}','{"duration_s": 60.0, "width": 64, "height": 36, "frame_rate": "12/1", "codec": "rawvideo", "fingerprint": "296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44", "start_timecode": null, "origin_s": 0.0}',60.0,'296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44',NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'7ad2dc25-eec6-4dca-838f-7ffceba98c17','2cdb13f14afd0d7b7f853ab84b139673ce8469c09909e497ff788fdea3cf87b3',8,0,'2026-12-26 21:20:09.225153','2026-12-26 21:20:09.225164','2026-12-26 21:20:13.539156','2026-12-26 21:20:14.326914');
INSERT INTO "jobs" VALUES('066390023765dd9a560ee77a8b','cancelled',2.92682926829268275081e-02,'half','upload:uploads/0663900235cbbb125dbe5ac73d',NULL,'{"shots": {}}','[]','{}',0,'{}','{"duration_s": 60.0, "width": 64, "height": 36, "frame_rate": "12/1", "codec": "rawvideo", "fingerprint": "296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44", "start_timecode": null, "origin_s": 0.0}',60.0,'296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44',NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'b870a418-09b3-485f-9845-cafc7610e82f','29adc831a3bb48d389140cea73218a9acc0448b508f52dd205a685535fdf4e0e',5,0,'2026-12-26 21:20:23.889424','2026-12-26 21:20:23.889433','2026-12-26 21:20:30.360186','2026-12-26 21:20:30.553477');
INSERT INTO "jobs" VALUES('06639003347e7dc95ff8a3977f','queued',0.0,'queued','upload:uploads/0663900333d6169c64f5c923d5',NULL,'{"shots": {}}','[]','{}',0,'{}',NULL,NULL,NULL,NULL,NULL,3600.0,NULL,NULL,0.0,NULL,NULL,NULL,'3caf1249-c503-4e14-b1ab-a8278cacb1fc','fe9bdb4df136b6853142237bfb0f5251e6e8f729615085552a3c3bd279add260',1,0,'2026-12-26 21:20:40.476341','2026-12-26 21:20:40.476351',NULL,NULL);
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
INSERT INTO "outbox" VALUES(1,'workers','2026-12-26 21:20:08.270790','{"specversion":"1.0","id":"workers-1","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":1,"time":"2026-12-26T21:20:08.270790Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":0,"size":1,"reason":"arrivals keep 0.0 workers busy; at the minimum"}}');
INSERT INTO "outbox" VALUES(2,'0663900157a3796b07390d4fb3','2026-12-26 21:20:09.306510','{"specversion":"1.0","id":"0663900157a3796b07390d4fb3-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"0663900157a3796b07390d4fb3","sequence":1,"time":"2026-12-26T21:20:09.306510Z","datacontenttype":"application/json","data":{"id":"0663900157a3796b07390d4fb3","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:09.225153Z","started_at":null,"finished_at":null}}');
INSERT INTO "outbox" VALUES(3,'0663900157a3796b07390d4fb3','2026-12-26 21:20:13.539506','{"specversion":"1.0","id":"0663900157a3796b07390d4fb3-2","source":"/tailslate","type":"tailslate.job.started","subject":"0663900157a3796b07390d4fb3","sequence":2,"time":"2026-12-26T21:20:13.539506Z","datacontenttype":"application/json","data":{"id":"0663900157a3796b07390d4fb3","status":"running","progress":0.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:09.225153Z","started_at":"2026-12-26T21:20:13.539156Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(4,'0663900157a3796b07390d4fb3','2026-12-26 21:20:13.815651','{"specversion":"1.0","id":"0663900157a3796b07390d4fb3-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663900157a3796b07390d4fb3","sequence":3,"time":"2026-12-26T21:20:13.815651Z","datacontenttype":"application/json","data":{"job_id":"0663900157a3796b07390d4fb3","round":0,"start_s":0.0,"end_s":30.0,"pipelines":["shots"],"worker":"host-acc885ad","work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.008,"decode_s":0.174,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(5,'0663900157a3796b07390d4fb3','2026-12-26 21:20:13.816766','{"specversion":"1.0","id":"0663900157a3796b07390d4fb3-4","source":"/tailslate","type":"tailslate.job.progress","subject":"0663900157a3796b07390d4fb3","sequence":4,"time":"2026-12-26T21:20:13.816766Z","datacontenttype":"application/json","data":{"id":"0663900157a3796b07390d4fb3","status":"running","progress":0.439,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:09.225153Z","started_at":"2026-12-26T21:20:13.539156Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(6,'0663900157a3796b07390d4fb3','2026-12-26 21:20:14.139183','{"specversion":"1.0","id":"0663900157a3796b07390d4fb3-5","source":"/tailslate","type":"tailslate.segment.completed","subject":"0663900157a3796b07390d4fb3","sequence":5,"time":"2026-12-26T21:20:14.139183Z","datacontenttype":"application/json","data":{"job_id":"0663900157a3796b07390d4fb3","round":0,"start_s":30.0,"end_s":60.0,"pipelines":["shots"],"worker":"host-acc885ad","work":{"frames_decoded":386,"bytes_read":1242677,"inferences":{},"read_s":0.007,"decode_s":0.153,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(7,'0663900157a3796b07390d4fb3','2026-12-26 21:20:14.140292','{"specversion":"1.0","id":"0663900157a3796b07390d4fb3-6","source":"/tailslate","type":"tailslate.job.progress","subject":"0663900157a3796b07390d4fb3","sequence":6,"time":"2026-12-26T21:20:14.140292Z","datacontenttype":"application/json","data":{"id":"0663900157a3796b07390d4fb3","status":"running","progress":0.878,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:09.225153Z","started_at":"2026-12-26T21:20:13.539156Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(8,'0663900157a3796b07390d4fb3','2026-12-26 21:20:14.341564','{"specversion":"1.0","id":"0663900157a3796b07390d4fb3-7","source":"/tailslate","type":"tailslate.job.succeeded","subject":"0663900157a3796b07390d4fb3","sequence":7,"time":"2026-12-26T21:20:14.341564Z","datacontenttype":"application/json","data":{"id":"0663900157a3796b07390d4fb3","status":"succeeded","progress":1.0,"error":null,"waiting":null,"name":"done","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{"kept":"yes"},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:09.225153Z","started_at":"2026-12-26T21:20:13.539156Z","finished_at":"2026-12-26T21:20:14.326914Z","result":{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":747,"bytes_read":2856587,"inferences":{},"read_s":0.016,"decode_s":0.327,"inference_wait_s":0.0,"backend":"onnxruntime"}},"result_url":"/v1/jobs/0663900157a3796b07390d4fb3/result"}}');
INSERT INTO "outbox" VALUES(9,'0663900157a3796b07390d4fb3','2026-12-26 21:20:14.675934','{"specversion":"1.0","id":"0663900157a3796b07390d4fb3-8","source":"/tailslate","type":"tailslate.job.corrected","subject":"0663900157a3796b07390d4fb3","sequence":8,"time":"2026-12-26T21:20:14.675934Z","datacontenttype":"application/json","data":{"job_id":"0663900157a3796b07390d4fb3","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","revision":1,"tags":{"kept":"yes"},"result_url":"/v1/jobs/0663900157a3796b07390d4fb3/result"}}');
INSERT INTO "outbox" VALUES(10,'workers','2026-12-26 21:20:22.884393','{"specversion":"1.0","id":"workers-2","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":2,"time":"2026-12-26T21:20:22.884393Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":1,"size":0,"reason":"found at this size, which no scaler has recorded"}}');
INSERT INTO "outbox" VALUES(11,'workers','2026-12-26 21:20:22.916211','{"specversion":"1.0","id":"workers-3","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":3,"time":"2026-12-26T21:20:22.916211Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":0,"size":1,"reason":"arrivals keep 0.0 workers busy; at the minimum"}}');
INSERT INTO "outbox" VALUES(12,'066390023765dd9a560ee77a8b','2026-12-26 21:20:23.961588','{"specversion":"1.0","id":"066390023765dd9a560ee77a8b-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"066390023765dd9a560ee77a8b","sequence":1,"time":"2026-12-26T21:20:23.961588Z","datacontenttype":"application/json","data":{"id":"066390023765dd9a560ee77a8b","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:23.889424Z","started_at":null,"finished_at":null}}');
INSERT INTO "outbox" VALUES(13,'workers','2026-12-26 21:20:24.853412','{"specversion":"1.0","id":"workers-4","source":"/tailslate","type":"tailslate.pool.scaled","subject":"workers","sequence":4,"time":"2026-12-26T21:20:24.853412Z","datacontenttype":"application/json","data":{"pool":"workers","previous_size":1,"size":2,"reason":"a backlog of 4 tasks to clear in 10 s; at the maximum"}}');
INSERT INTO "outbox" VALUES(14,'066390023765dd9a560ee77a8b','2026-12-26 21:20:30.360445','{"specversion":"1.0","id":"066390023765dd9a560ee77a8b-2","source":"/tailslate","type":"tailslate.job.started","subject":"066390023765dd9a560ee77a8b","sequence":2,"time":"2026-12-26T21:20:30.360445Z","datacontenttype":"application/json","data":{"id":"066390023765dd9a560ee77a8b","status":"running","progress":0.0,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:23.889424Z","started_at":"2026-12-26T21:20:30.360186Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(15,'066390023765dd9a560ee77a8b','2026-12-26 21:20:30.463517','{"specversion":"1.0","id":"066390023765dd9a560ee77a8b-3","source":"/tailslate","type":"tailslate.segment.completed","subject":"066390023765dd9a560ee77a8b","sequence":3,"time":"2026-12-26T21:20:30.463517Z","datacontenttype":"application/json","data":{"job_id":"066390023765dd9a560ee77a8b","round":0,"start_s":0.0,"end_s":2.0,"pipelines":["shots"],"worker":"host-8e62c24f","work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.01,"decode_s":0.021,"inference_wait_s":0.0}}}');
INSERT INTO "outbox" VALUES(16,'066390023765dd9a560ee77a8b','2026-12-26 21:20:30.472457','{"specversion":"1.0","id":"066390023765dd9a560ee77a8b-4","source":"/tailslate","type":"tailslate.job.progress","subject":"066390023765dd9a560ee77a8b","sequence":4,"time":"2026-12-26T21:20:30.472457Z","datacontenttype":"application/json","data":{"id":"066390023765dd9a560ee77a8b","status":"running","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:23.889424Z","started_at":"2026-12-26T21:20:30.360186Z","finished_at":null}}');
INSERT INTO "outbox" VALUES(17,'066390023765dd9a560ee77a8b','2026-12-26 21:20:30.584238','{"specversion":"1.0","id":"066390023765dd9a560ee77a8b-5","source":"/tailslate","type":"tailslate.job.cancelled","subject":"066390023765dd9a560ee77a8b","sequence":5,"time":"2026-12-26T21:20:30.584238Z","datacontenttype":"application/json","data":{"id":"066390023765dd9a560ee77a8b","status":"cancelled","progress":0.0293,"error":null,"waiting":null,"name":"half","source":null,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:23.889424Z","started_at":"2026-12-26T21:20:30.360186Z","finished_at":"2026-12-26T21:20:30.553477Z"}}');
INSERT INTO "outbox" VALUES(18,'06639003347e7dc95ff8a3977f','2026-12-26 21:20:40.509440','{"specversion":"1.0","id":"06639003347e7dc95ff8a3977f-1","source":"/tailslate","type":"tailslate.job.submitted","subject":"06639003347e7dc95ff8a3977f","sequence":1,"time":"2026-12-26T21:20:40.509440Z","datacontenttype":"application/json","data":{"id":"06639003347e7dc95ff8a3977f","status":"queued","progress":0.0,"error":null,"waiting":null,"name":"queued","source":null,"video":null,"pipelines":["shots"],"options":{},"models":{},"priority":0,"tags":{},"webhook_status":null,"retries":0,"created_at":"2026-12-26T21:20:40.476341Z","started_at":null,"finished_at":null}}');
CREATE TABLE pool_decisions (
	pool TEXT NOT NULL, 
	sequence INTEGER NOT NULL, 
	time DATETIME NOT NULL, 
	previous_size INTEGER NOT NULL, 
	size INTEGER NOT NULL, 
	reason TEXT NOT NULL, 
	CONSTRAINT pk_pool_decisions PRIMARY KEY (pool, sequence)
);
INSERT INTO "pool_decisions" VALUES('workers',1,'2026-12-26 21:20:08.267566',0,1,'arrivals keep 0.0 workers busy; at the minimum');
INSERT INTO "pool_decisions" VALUES('workers',2,'2026-12-26 21:20:22.879680',1,0,'found at this size, which no scaler has recorded');
INSERT INTO "pool_decisions" VALUES('workers',3,'2026-12-26 21:20:22.880637',0,1,'arrivals keep 0.0 workers busy; at the minimum');
INSERT INTO "pool_decisions" VALUES('workers',4,'2026-12-26 21:20:24.847083',1,2,'a backlog of 4 tasks to clear in 10 s; at the maximum');
CREATE TABLE pool_samples (
	time DATETIME NOT NULL, 
	workers INTEGER NOT NULL, 
	workers_ready INTEGER NOT NULL, 
	triton INTEGER NOT NULL, 
	triton_ready INTEGER NOT NULL, 
	backlog INTEGER, 
	CONSTRAINT pk_pool_samples PRIMARY KEY (time)
);
INSERT INTO "pool_samples" VALUES('2026-12-26 21:20:08.233383',1,0,0,0,0);
INSERT INTO "pool_samples" VALUES('2026-12-26 21:20:10.200328',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-26 21:20:12.196274',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-26 21:20:14.196179',1,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-26 21:20:22.841724',1,0,0,0,0);
INSERT INTO "pool_samples" VALUES('2026-12-26 21:20:24.813584',2,1,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-26 21:20:26.813548',2,2,0,0,1);
INSERT INTO "pool_samples" VALUES('2026-12-26 21:20:28.813725',2,2,0,0,1);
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
INSERT INTO "queues" VALUES('F3E73CA18C009E31B09E1EA08FE3B946','tasks',NULL,1,NULL,NULL,1,0,5.0,1798320008000,1798320039859,'tailslate',NULL,NULL,NULL,NULL);
CREATE TABLE results (
	job_id TEXT NOT NULL, 
	body TEXT NOT NULL, 
	CONSTRAINT pk_results PRIMARY KEY (job_id), 
	CONSTRAINT fk_results_job_id FOREIGN KEY(job_id) REFERENCES jobs (id) ON DELETE CASCADE
);
INSERT INTO "results" VALUES('0663900157a3796b07390d4fb3','{"schema_version":1,"video":{"duration_s":60.0,"width":64,"height":36,"frame_rate":"12/1","codec":"rawvideo","fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","start_timecode":null,"origin_s":0.0},"markers":[{"pipeline":"shots","type":"shot","start_s":0.0,"end_s":20.0,"start_timecode":"00:00:00:00","end_timecode":"00:00:20:00","confidence":1.0,"attributes":{"transition":null}},{"pipeline":"shots","type":"shot","start_s":20.0,"end_s":40.0,"start_timecode":"00:00:20:00","end_timecode":"00:00:40:00","confidence":1.0,"attributes":{"transition":"cut"}},{"pipeline":"shots","type":"shot","start_s":40.0,"end_s":60.0,"start_timecode":"00:00:40:00","end_timecode":"00:01:00:00","confidence":1.0,"attributes":{"transition":"cut"}}],"curves":{},"warnings":[],"models":{},"stats":{"frames_decoded":747,"bytes_read":2856587,"inferences":{},"read_s":0.016,"decode_s":0.327,"inference_wait_s":0.0,"backend":"onnxruntime"}}');
CREATE TABLE scaler (
	id INTEGER NOT NULL, 
	report TEXT NOT NULL, 
	CONSTRAINT pk_scaler PRIMARY KEY (id)
);
INSERT INTO "scaler" VALUES(1,'{"time":"2026-12-26T21:20:28.813725Z","driver":"processes","interval_s":2.0,"terms":{"defaults":{"workers":{"minimum":1,"maximum":1,"max_growth":4.0,"max_shrink":0.25,"tolerance":0.03,"stabilization_s":30.0,"target_utilization":0.9,"target_cpu":null,"target_memory":null,"target_requests":null,"drain_s":10.0,"smoothing_s":30.0},"triton":{"minimum":0,"maximum":0,"max_growth":4.0,"max_shrink":0.25,"tolerance":0.03,"stabilization_s":60.0,"target_utilization":0.95,"target_cpu":null,"target_memory":null,"target_requests":8.0,"ratio":null}},"ceilings":{"workers":2,"triton":0},"bounds":null},"pools":{"workers":{"size":2,"ready":2,"starting":0,"reason":"a backlog of 4 tasks to clear in 10 s; at the maximum","deployed":{}},"triton":{"size":0,"ready":0,"starting":0,"reason":"no job needs a model","deployed":{}}},"figures":{"ratio":null,"bottleneck":"workers","backlog":1,"video_hour":null,"cost_per_hour":null,"coupled_cost_per_hour":null,"cost_per_video_hour":null},"last_error":null}');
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
INSERT INTO "tags" VALUES('0663900157a3796b07390d4fb3','kept','yes');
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
INSERT INTO "tasks" VALUES('0663900157a3796b07390d4fb3',1,'probe','done',NULL,NULL,0.0,0,0,0,'host-acc885ad','2026-12-26 21:20:09.277334','2026-12-26 21:20:12.274361','2026-12-26 21:20:13.474370',1.08397500025603221729e-03,0.0,0.0,'{"video":{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","codec":"rawvideo","width":64,"height":36,"frame_rate":"12","time_base":"1/12","span":[0,720],"truncated":false,"warnings":[],"track":{"stream":0,"clock":"pts","restamp":false,"origin":0,"delay":0,"orientation":[false,false,false],"keyframes":[],"lag":0,"sound_stream":null,"checkpoints":[]},"chapters":[],"start_timecode":null},"work":{"frames_decoded":1,"bytes_read":363910,"inferences":{},"read_s":0.0010839750002560322,"decode_s":0.0,"inference_wait_s":0.0}}',NULL);
INSERT INTO "tasks" VALUES('0663900157a3796b07390d4fb3',2,'scan','done',NULL,'{"round":0,"span":[0,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{}}',30.0,0,0,0,'host-acc885ad','2026-12-26 21:20:13.482076','2026-12-26 21:20:13.539073','2026-12-26 21:20:13.815506',0.008,0.174,0.0,'{"segment":{"round":0,"span":[0,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{}},"observations":{"shots":[[240,[1.43,0.0,0.0,0,0,0.0,0]]]},"damaged":[],"work":{"frames_decoded":360,"bytes_read":1250000,"inferences":{},"read_s":0.008,"decode_s":0.174,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null}',NULL);
INSERT INTO "tasks" VALUES('0663900157a3796b07390d4fb3',3,'scan','done',NULL,'{"round":0,"span":[360,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{}}',30.0,0,0,0,'host-acc885ad','2026-12-26 21:20:13.487586','2026-12-26 21:20:13.869314','2026-12-26 21:20:14.139033',0.007,0.153,0.0,'{"segment":{"round":0,"span":[360,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.43902439024390244,"windows":{}},"observations":{"shots":[[480,[1.29,0.0,0.0,0,0,0.0,0]]]},"damaged":[],"work":{"frames_decoded":386,"bytes_read":1242677,"inferences":{},"read_s":0.007,"decode_s":0.153,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null}',NULL);
INSERT INTO "tasks" VALUES('0663900157a3796b07390d4fb3',4,'plan','done',NULL,NULL,0.0,0,0,0,'host-acc885ad','2026-12-26 21:20:14.146078','2026-12-26 21:20:14.251957','2026-12-26 21:20:14.326667',0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',1,'probe','done',NULL,NULL,0.0,0,0,0,'host-8e62c24f','2026-12-26 21:20:23.928915','2026-12-26 21:20:28.132567','2026-12-26 21:20:30.131322',1.0404569993625045754e-03,0.0,0.0,'{"video":{"fingerprint":"296d131f98d9af72576e9a9e68171319bab55cfa895a63881338067533b2ab44","codec":"rawvideo","width":64,"height":36,"frame_rate":"12","time_base":"1/12","span":[0,720],"truncated":false,"warnings":[],"track":{"stream":0,"clock":"pts","restamp":false,"origin":0,"delay":0,"orientation":[false,false,false],"keyframes":[],"lag":0,"sound_stream":null,"checkpoints":[]},"chapters":[],"start_timecode":null},"work":{"frames_decoded":1,"bytes_read":363910,"inferences":{},"read_s":0.0010404569993625046,"decode_s":0.0,"inference_wait_s":0.0}}',NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',2,'scan','done',NULL,'{"round":0,"span":[0,24],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,'host-8e62c24f','2026-12-26 21:20:30.163306','2026-12-26 21:20:30.360101','2026-12-26 21:20:30.463361',0.01,0.021,0.0,'{"segment":{"round":0,"span":[0,24],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}},"observations":{"shots":[]},"damaged":[],"work":{"frames_decoded":24,"bytes_read":131072,"inferences":{},"read_s":0.01,"decode_s":0.021,"inference_wait_s":0.0},"sounds":{},"undecodable_sound":null}',NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',3,'scan','stopped',NULL,'{"round":0,"span":[24,48],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.179203',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',4,'scan','stopped',NULL,'{"round":0,"span":[48,72],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.186578',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',5,'scan','stopped',NULL,'{"round":0,"span":[72,96],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.192903',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',6,'scan','stopped',NULL,'{"round":0,"span":[96,120],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.194612',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',7,'scan','stopped',NULL,'{"round":0,"span":[120,144],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.200542',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',8,'scan','stopped',NULL,'{"round":0,"span":[144,168],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.202163',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',9,'scan','stopped',NULL,'{"round":0,"span":[168,192],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.207944',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',10,'scan','stopped',NULL,'{"round":0,"span":[192,216],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.210033',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',11,'scan','stopped',NULL,'{"round":0,"span":[216,240],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.211440',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',12,'scan','stopped',NULL,'{"round":0,"span":[240,264],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.217212',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',13,'scan','stopped',NULL,'{"round":0,"span":[264,288],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.218563',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',14,'scan','stopped',NULL,'{"round":0,"span":[288,312],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.224322',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',15,'scan','stopped',NULL,'{"round":0,"span":[312,336],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.226022',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',16,'scan','stopped',NULL,'{"round":0,"span":[336,360],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.232172',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',17,'scan','stopped',NULL,'{"round":0,"span":[360,384],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.233887',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',18,'scan','stopped',NULL,'{"round":0,"span":[384,408],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.235174',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',19,'scan','stopped',NULL,'{"round":0,"span":[408,432],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.240980',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',20,'scan','stopped',NULL,'{"round":0,"span":[432,456],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.242278',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',21,'scan','stopped',NULL,'{"round":0,"span":[456,480],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.243619',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',22,'scan','stopped',NULL,'{"round":0,"span":[480,504],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.245047',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',23,'scan','stopped',NULL,'{"round":0,"span":[504,528],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.246490',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',24,'scan','stopped',NULL,'{"round":0,"span":[528,552],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.247826',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',25,'scan','stopped',NULL,'{"round":0,"span":[552,576],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.249051',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',26,'scan','stopped',NULL,'{"round":0,"span":[576,600],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.250388',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',27,'scan','stopped',NULL,'{"round":0,"span":[600,624],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.251639',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',28,'scan','stopped',NULL,'{"round":0,"span":[624,648],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.252951',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',29,'scan','stopped',NULL,'{"round":0,"span":[648,672],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.254070',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',30,'scan','stopped',NULL,'{"round":0,"span":[672,696],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.255285',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('066390023765dd9a560ee77a8b',31,'scan','stopped',NULL,'{"round":0,"span":[696,720],"looks":{"shots":[{"span":[0,720],"size":[80,48],"every":0,"keyframes":false,"context":24,"crops":false,"purpose":""}]},"share":0.029268292682926828,"windows":{}}',2.0,0,0,0,NULL,'2026-12-26 21:20:30.256605',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
INSERT INTO "tasks" VALUES('06639003347e7dc95ff8a3977f',1,'probe','queued','0663900334cf1ac8253aa1ddda',NULL,0.0,0,0,0,NULL,'2026-12-26 21:20:40.496800',NULL,NULL,0.0,0.0,0.0,NULL,NULL);
CREATE TABLE uploads (
	"key" TEXT NOT NULL, 
	job_id TEXT, 
	expires_at DATETIME, 
	CONSTRAINT pk_uploads PRIMARY KEY ("key"), 
	CONSTRAINT fk_uploads_job_id FOREIGN KEY(job_id) REFERENCES jobs (id)
);
INSERT INTO "uploads" VALUES('uploads/0663900155bed2bb537485c4ba','0663900157a3796b07390d4fb3',NULL);
INSERT INTO "uploads" VALUES('uploads/0663900235cbbb125dbe5ac73d','066390023765dd9a560ee77a8b',NULL);
INSERT INTO "uploads" VALUES('uploads/0663900333d6169c64f5c923d5','06639003347e7dc95ff8a3977f',NULL);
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
INSERT INTO "workflow_input" VALUES('066390023800a50521b6085745','{"namedArgs":{},"positionalArgs":["066390023800a50521b6085745"]}',1798320023000);
INSERT INTO "workflow_input" VALUES('066390029721d4ad9a989b6a1c','{"namedArgs":{},"positionalArgs":["066390029721d4ad9a989b6a1c"]}',1798320030000);
INSERT INTO "workflow_input" VALUES('0663900334cf1ac8253aa1ddda','{"namedArgs":{},"positionalArgs":["0663900334cf1ac8253aa1ddda"]}',1798320040000);
CREATE TABLE workflow_output (
    workflow_uuid TEXT NOT NULL PRIMARY KEY,
    output TEXT,
    error TEXT,
    retention_timestamp INTEGER NOT NULL DEFAULT (strftime('%s','now') * 1000)
);
INSERT INTO "workflow_output" VALUES('066390023800a50521b6085745','null',NULL,1798320030000);
INSERT INTO "workflow_output" VALUES('066390029721d4ad9a989b6a1c','null',NULL,1798320030000);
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
INSERT INTO "workflow_status" VALUES('066390023800a50521b6085745','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-8e62c24f',1798320023000,1798320030000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798320028000,NULL,220483224,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798320030000,'null',NULL,NULL,0,'tailslate','26317b66-0ae0-417a-b2cf-95d4d0a044bf',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('066390029721d4ad9a989b6a1c','SUCCESS','task',NULL,NULL,NULL,NULL,NULL,NULL,'host-8e62c24f',1798320030000,1798320030000,'1',NULL,NULL,NULL,1,'tasks',NULL,NULL,NULL,1798320030000,NULL,220483284,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,1798320030000,'null',NULL,NULL,0,'tailslate','3f04f38e-93a5-416f-b218-c5db9b19df44',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "workflow_status" VALUES('0663900334cf1ac8253aa1ddda','ENQUEUED','task',NULL,NULL,NULL,NULL,NULL,NULL,NULL,1798320040000,1798320040000,'1',NULL,NULL,NULL,0,'tasks',NULL,NULL,NULL,NULL,NULL,220483240,NULL,NULL,NULL,NULL,'portable_json',NULL,0,0,NULL,'null',NULL,NULL,0,'tailslate','47470ef5-391d-4eee-8aad-84b133462b08',NULL,NULL,NULL,NULL,NULL);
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
INSERT INTO "sqlite_sequence" VALUES('outbox',18);
COMMIT;
