"""`lazuli explain`, on exports that are built here in Azure's formats."""

import csv
import datetime
import json
import resource
import time

import pytest

from harness import SANITIZED, lazuli

START = datetime.datetime(2026, 2, 3, 8)
HOUR = 3600


def call(second, operation, place="work", status=200, text="Success", size=60, **more):
    return {"second": second, "operation": operation, "place": place, "status": status,
            "text": text, "size": size, "address": "10.0.0.1", "agent": "app/1", **more}


def every(seconds, operation, *rest, **more):
    return [call(at, operation, *rest, **more) for at in range(0, HOUR + 1, seconds)]


def moment(entry):
    return START + datetime.timedelta(seconds=entry["second"] + 0.25)


def diagnostic_log(calls):
    return "".join(json.dumps({
        "time": moment(one).isoformat() + "Z", "operationName": one["operation"],
        "statusCode": one["status"], "statusText": one["text"],
        "callerIpAddress": f'{one["address"]}:{4000 + index % 999}',
        "properties": {"objectKey": f'/shop/{one["place"]}',
                       "userAgentHeader": one["agent"] + " (x)",
                       "responseBodySize": one["size"], "operationCount": one.get("part", 0)},
    }) + "\n" for index, one in enumerate(calls))


def explain(*arguments, **options):
    result = lazuli("explain", *arguments, "--json", **options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture
def explained(tmp_path):
    def of(calls, *flags):
        (tmp_path / "PT1H.json").write_text(diagnostic_log(calls))
        return explain(tmp_path / "PT1H.json", *flags)
    return of


def test_sums_by_operation_resource_and_client(explained):
    bill = explained([
        call(0, "PutMessage", status=201), call(1, "PutMessage", status=503, text="ServerBusy"),
        call(2, "GetMessages", "none", 404, "QueueNotFound", agent="other/2"),
        call(3, "GetBlob", "files/a", 403, "AuthenticationFailed"),
        call(4, "CopyBlob", "files/a", 202), call(4, "CopyBlobSource", "files/b", 202, part=1),
        call(5, "RenewBlobLease", "files/a"), call(6, "DeleteBlob", "files/a", 202),
        call(HOUR, "QueryEntity", "Orders(PartitionKey='a')")])
    assert (bill["requests"], bill["transactions"]) == (8, 6)
    assert bill["operations"] == dict.fromkeys(
        ["PutMessage", "GetMessages", "CopyBlob", "RenewBlobLease", "DeleteBlob", "QueryEntity"], 1)
    assert bill["resources"] == {"queue/work": 1, "queue/none": 1, "blob/files": 3,
                                 "table/Orders": 1}
    assert bill["clients"]["other/2"]["transactions"] == 1
    assert bill["cost_usd"] == pytest.approx((0.004 * 2 + 0.055 + 0.0044 + 0.00036) / 10_000)
    assert bill["monthly_cost_usd"] == pytest.approx(720 * bill["cost_usd"])


HUB = [f"hub-control-0{number}" for number in range(4)] + ["hub-workitems"]
CAUSES = {
    "idle_trigger": every(60, "GetMessages") + every(60, "GetMessages", address="10.0.0.2"),
    "development_interval": every(2, "GetMessages"),
    "eager_polling": every(10, "GetMessages"),
    "uneven_polling": [call(minute * 60 + phase ** 2 / 15, "GetMessages")
                       for minute in range(60) for phase in range(30)],
    "keda": every(30, "GetQueueMetadata"),
    "scale_controller": every(10, "GetQueueMetadata") + every(10, "PeekMessage"),
    "durable": [one for queue in HUB for one in every(30, "GetMessages", queue)],
    "lease_renewals": every(12, "RenewBlobLease", "azure-webjobs-hosts/locks/app/host"),
    "container_scans": every(10, "ListBlobs", "uploads"),
    "retry_storm": every(1, "PutMessage", "work", 503, "ServerBusy") + every(60, "PutMessage"),
    "poison_loop": every(1, "GetMessages", size=500) + every(1, "UpdateMessage", status=204),
    "needless_calls": every(5, "CreateQueue", status=204) + every(5, "PutMessage", status=201),
    "failed_calls": every(5, "PutBlob", "files/a", 400, "Md5Mismatch")
    + every(5, "DeleteMessage", "work", 404, "MessageNotFound")
    + every(5, "CreateQueue", "Work", 400, "InvalidResourceName"),
    None: every(5, "PutMessage") + every(5, "GetMessages", size=500) + every(5, "DeleteMessage"),
}


@pytest.mark.parametrize("kind", CAUSES)
@pytest.mark.parametrize("newest_first", [False, True])
def test_each_cause_is_named_and_no_other(explained, kind, newest_first):
    calls = sorted(CAUSES[kind], key=lambda one: one["second"], reverse=newest_first)
    assert [cause["kind"] for cause in explained(calls)["causes"]] == ([kind] if kind else [])


def test_looking_for_what_is_missing_is_told_from_other_failures(explained):
    causes = explained(every(5, "GetBlobProperties", "files/a", 404, "BlobNotFound")
                       + every(5, "PutBlob", "files/a", 412, "ConditionNotMet"))["causes"]
    assert [(cause["kind"], cause["evidence"].split()[-1]) for cause in causes] \
        == [("failed_calls", "ConditionNotMet."), ("needless_calls", "BlobNotFound.")]


def test_the_saving_is_what_the_simulator_finds(tmp_path):
    def simulated(strategy):
        result = lazuli("compare", "--strategy", strategy, "--arrivals", "poisson:20/h",
                        "--duration", "10d", "--json")
        return json.loads(result.stdout)["results"][0]

    before, after = simulated("functions:2s"), simulated("functions")
    (tmp_path / "sums.csv").write_text("OperationName,count_\n" + "".join(
        f"{name},{count:.0f}\n" for name, count in before["operations"].items()))
    assert explain(tmp_path / "sums.csv")["monthly_cost_usd"] is None
    [cause] = explain(tmp_path / "sums.csv", "--duration", "10d")["causes"]
    assert cause["kind"] == "development_interval"
    assert cause["monthly_saving_usd"] == pytest.approx(
        before["monthly_cost_usd"] - after["monthly_cost_usd"], rel=0.02)


def test_no_back_off_is_advised_where_it_would_cost_more(explained, tmp_path):
    [cause] = explained(sorted(
        every(10, "GetMessages") + every(60, "GetMessages", size=500)
        + every(60, "PutMessage", status=201) + every(60, "DeleteMessage", status=204),
        key=lambda one: one["second"]))["causes"]
    assert cause["advice"].startswith("Wait a fixed minute")
    now, backing_off, advised = (
        json.loads(lazuli("compare", "--arrivals", tmp_path / "PT1H.json", "--strategy", strategy,
                          "--json").stdout)["results"][0]["monthly_cost_usd"]
        for strategy in ("fixed:10s", "functions", "fixed:1m"))
    assert backing_off > now
    assert cause["monthly_saving_usd"] == pytest.approx(now - advised, rel=0.05)


def test_a_metric_counts_its_total_and_no_other_metric(tmp_path):
    (tmp_path / "m.csv").write_text(
        "TimeGenerated [UTC],MetricName,Count,Total\n" + "".join(
            f'"2/3/2026, 8:0{minute}:00.000 AM",{name},4,17\n'
            for minute in range(10) for name in ("Transactions", "Egress")))
    bill = explain(tmp_path / "m.csv", "--price", "0.01")
    assert (bill["operations"], bill["seconds"]) == ({"Unknown": 170}, 600)
    assert bill["cost_usd"] == pytest.approx(170e-6) and "unknown kind" in bill["warnings"][0]


def test_a_folder_is_read_once_and_in_one_order_of_dates(tmp_path):
    for folder, day in (("d=1", "03/02/2026"), ("d=2", "13/02/2026")):
        (tmp_path / folder).mkdir()
        with open(tmp_path / folder / "log.csv", "w", newline="") as file:
            csv.writer(file).writerows([("TimeGenerated", "OperationName"),
                                        (f"{day} 08:00:00", "GetMessages")])
    (tmp_path / "notes.md").write_text("not an export")
    bill = explain(tmp_path, tmp_path / "d=1/log.csv")
    assert (bill["transactions"], bill["seconds"]) == (2, 10 * 86400)
    (tmp_path / "d=2/log.csv").write_text("time,OperationName\n04/02/2026 08:00:00,GetMessages\n")
    assert "--date-order" in lazuli("explain", tmp_path).stderr


def test_memory_is_bounded_whatever_the_log_holds(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (64 << 20, 64 << 20))

    (tmp_path / "a.json").write_text(diagnostic_log(
        call(at, "GetMessages", f"queue-{at}", agent=f"a{at}", address=f"host{at}")
        for at in range(100_000)))
    bill = explain(tmp_path / "a.json", preexec_fn=None if SANITIZED else limit)
    assert bill["transactions"] == sum(bill["resources"].values()) == 100_000


def test_a_logs_text_stays_text(tmp_path):
    (tmp_path / "a.json").write_text(diagnostic_log([call(0, "GetMessages", agent="<b>\x1b[2J")]))
    result = lazuli("explain", tmp_path / "a.json", "--report", tmp_path / "bill.html")
    assert "<b> [2J" in result.stdout and "<b>" not in (tmp_path / "bill.html").read_text()


def test_the_monthly_pace_leaves_out_a_jump_of_a_running_clock(serve):
    server = serve("--in-memory")
    queue = server.queue_service().create_queue("work")
    for _ in range(2):
        lazuli("clock", "advance", "9m", "--url", server.queue_url).check_returncode()
        for _ in range(3):
            time.sleep(0.3)
            queue.receive_message()
    counters = json.loads(lazuli("counters", "--url", server.queue_url, "--json").stdout)
    assert 1 <= counters["monthly_window_seconds"] < 540 < counters["seconds"]
    assert "At the pace of the latest" in lazuli("counters", "--url", server.queue_url).stdout


def test_counters_and_serve_take_prices(serve):
    server = serve("--in-memory", "--price", "queue=0.01", "--price", "blob=1")
    server.queue_service().create_queue("work")

    def counters(*flags):
        return json.loads(lazuli("counters", "--url", server.queue_url, "--json", *flags).stdout)

    assert counters()["cost_usd"] == 1e-6
    repriced = counters("--price", "5", "--price", "queue_class_1=0.02")
    assert [repriced["cost_usd"], *(one["cost_usd"] for one in repriced["clients"].values())] \
        == [2e-6, 2e-6]
    assert counters("--redundancy", "grs")["cost_usd"] == 8e-7
