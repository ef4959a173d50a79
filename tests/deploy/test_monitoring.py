"""The alert rules and the dashboard's queries, in Prometheus' own promtool."""

import json
import shutil
import subprocess

import yaml

from tests.deploy.release import CHART
from tests.servers import unavailable

RULES = CHART / "monitoring" / "alerts.yaml"
# For each minute of an hour, as START+STEP.
HEALTHY = {
    "tailslate_database_up": "1+0",
    "tailslate_waiting_jobs": "0+0",
    "tailslate_workers": "2+0",
    "tailslate_nvdec_missing": "0+0",
    'tailslate_tasks{state="queued"}': "5+0",
    "tailslate_oldest_queued_task_seconds": "30+0",
    "tailslate_outbox_events": "1+0",
    'tailslate_http_request_seconds_count{operation="list_jobs",status="200"}': "0+100",
    'tailslate_http_request_seconds_count{operation="list_jobs",status="503"}': "0+1",
    'tailslate_attempt_seconds_count{outcome="scanned"}': "0+100",
    'tailslate_attempt_seconds_count{outcome="failed"}': "0+1",
    'tailslate_scaler_leader{pod="a"}': "1+0",
    'tailslate_scaler_leader{pod="b"}': "0+0",
    "tailslate_scaler_failing": "0+0",
    'tailslate_pool_size{pool="triton"}': "2+0",
    'tailslate_pool_ready{pool="triton"}': "2+0",
    'tailslate_served_models{model="a",device="cpu",fallback="false"}': "1+0",
    'tailslate_served_models{model="b",device="gpu",fallback="true"}': "1+0",
}
TROUBLE = {
    "ApiDown": {"tailslate_database_up": None},
    "DatabaseDown": {"tailslate_database_up": "0+0"},
    "ApiErrors": {
        'tailslate_http_request_seconds_count{operation="list_jobs",status="503"}': "0+9"
    },
    "JobsWaitForTriton": {"tailslate_waiting_jobs": "1+0"},
    "ModelFellBackToCpu": {
        'tailslate_served_models{model="c",device="cpu",fallback="true"}': "1+0"
    },
    "NvdecIsMissing": {"tailslate_nvdec_missing": "1+0"},
    "NoWorkers": {"tailslate_workers": "0+0"},
    "BacklogIsOld": {"tailslate_oldest_queued_task_seconds": "0+60"},
    "AttemptsFail": {'tailslate_attempt_seconds_count{outcome="failed"}': "0+50"},
    "EventsAreHeldUp": {"tailslate_outbox_events": "0+10"},
    "NoScalerLeads": {'tailslate_scaler_leader{pod="a"}': None},
    "ScalerFails": {"tailslate_scaler_failing": "1+0"},
    "PoolIsShort": {'tailslate_pool_ready{pool="triton"}': "1+0"},
}


def promtool(*arguments):
    if not shutil.which("promtool"):
        unavailable("promtool is missing: apt-get install prometheus")
    done = subprocess.run(["promtool", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_each_alert_fires_for_its_own_trouble_and_for_no_other(tmp_path):
    def case(changes, *alerts):
        series = [{"series": k, "values": f"{v}x60"} for k, v in (HEALTHY | changes).items() if v]
        firing = {
            "expr": 'count by (alertname) (ALERTS{alertstate="firing"})',
            "eval_time": "1h",
            "exp_samples": [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in alerts],
        }
        return {"interval": "1m", "input_series": series, "promql_expr_test": [firing]}

    [group] = yaml.safe_load(RULES.read_text())["groups"]
    names = [rule["alert"] for rule in group["rules"]]
    cases = [case({}), *(case(TROUBLE[name.removeprefix("Tailslate")], name) for name in names)]
    (tmp_path / "cases.yaml").write_text(yaml.dump({"rule_files": [str(RULES)], "tests": cases}))
    promtool("check", "rules", RULES)
    promtool("test", "rules", tmp_path / "cases.yaml")


def test_the_dashboards_queries_are_valid(tmp_path):
    panels = json.loads((CHART / "monitoring" / "dashboard.json").read_text())["panels"]
    rules = [
        {"record": f"panel_{panel['id']}_{target['refId']}", "expr": target["expr"]}
        for panel in panels
        for target in panel["targets"]
    ]
    text = json.dumps({"groups": [{"name": "dashboard", "rules": rules}]})
    (tmp_path / "rules.yaml").write_text(text.replace("$__rate_interval", "1m"))
    promtool("check", "rules", tmp_path / "rules.yaml")
