"""The true verdict on each worker of known_workers.py, and on its other form.

With REPEATS=20 each search, and the replay of each finding, has to come out the same 20 times.
"""

import json
import os
import sys
from pathlib import Path

import pytest

from harness import lazuli

WORKERS = [sys.executable, str(Path(__file__).parent / "known_workers.py")]
CHECKS = [sys.executable, "-S", str(Path(__file__).parent / "planted.py")]
REPEATS = int(os.environ.get("REPEATS", 1))

ONE = '[[given]]\nqueue = "orders"\nmessages = ["order-1"]\n'
TWO = ONE.replace('"]', '", "order-2"]')
REACH = '[expect]\nreach = ["done"]\n'
BLOBS = '[expect]\nblobs = ["results"]\n'
RESULTS = '[[given]]\ncontainer = "results"\nblobs = { lock = "", total = "none" }\n'
ONE_CHARGE = "[expect]\ncheck = 'test $(ls $LAZULI_RUN_DIR | grep -c charge) = 1'\n"
BOTH_ORDERS = f'[expect]\ncheck = {json.dumps([*CHECKS, "has_both_orders"])}\n'
PAYMENTS = ('[[service]]\nname = "payments"\n[env]\nPAYMENTS_URL = "{service.payments}"\n'
            '[expect]\ncalls = ["payments"]\n')

# The worker, its scenario, its copies, what the broken form shows, and a schedule that shows it.
CASES = [
    ("deletes_finally", ONE + REACH, 1, "lost", "outage@worker/PutMessage/done:1"),
    ("sends_and_deletes_side_by_side", ONE + REACH, 1, "lost",
     "hold@worker/PutMessage/done:1+until@worker/DeleteMessage/orders:1,"
     "crash_after@worker/DeleteMessage/orders:1"),
    ("skips_work_on_sigterm", ONE + REACH, 1, "lost", "sigterm@worker/Wait/:1"),
    ("outlasts_its_timeout", ONE + REACH, 2, "looping", "none"),
    ("marks_after_the_charge", ONE + ONE_CHARGE, 1, "check_failed",
     "crash_waiting@worker/Wait/:1"),
    ("charges_a_service", ONE + PAYMENTS, 1, "duplicated", "lost_reply@worker/Call/payments:1"),
    ("claims_with_an_empty_blob", ONE + BLOBS, 1, "lost", "crash_after@worker/PutBlob/results:1"),
    ("works_in_the_background", ONE + REACH, 1, "lost", "crash_waiting@worker/Wait/:1"),
    ("sleeps_a_minute", ONE + REACH, 1, "lost", "crash_waiting@worker/Wait/:1"),
    ("waits_for_a_lease", ONE + RESULTS + REACH, 1, "stranded",
     "crash_after@worker/LeaseBlob/results:1"),
    ("stores_its_result_last", ONE + BLOBS, 1, "lost", "outage@worker/PutBlob/results:1"),
    ("forwards_gzip", ONE + REACH, 1, "lost", "crash_before@worker/PutMessage/done:1"),
    ("forwards_another_text", ONE + REACH + 'outputs = { order-1 = "receipt-1" }\n', 1, "lost",
     "crash_before@worker/PutMessage/done:1"),
    ("stores_an_error_report", ONE + BLOBS, 1, "lost", "refused@worker/PutBlob/results:1"),
    ("numbers_its_results", TWO + BLOBS, 1, "lost", "crash_after@worker/DeleteMessage/orders:1"),
    ("reads_changes_and_writes", TWO + RESULTS + BOTH_ORDERS, 2, "check_failed",
     "hold@worker-1/PutBlob/results:1+until@worker-2/GetBlob/results:1"),
]


def chaos(folder, scenario, worker, form, *flags, copies=1):
    command = json.dumps([*WORKERS, worker, form])
    (folder / "s.toml").write_text(
        f'{scenario}[[program]]\nname = "worker"\ncount = {copies}\ncommand = {command}\n')
    return lazuli("chaos", folder / "s.toml", "--json", *flags, timeout=900)


@pytest.mark.parametrize("worker, scenario, copies, kind, schedule", CASES,
                         ids=[case[0] for case in CASES])
class TestVerdicts:
    def test_broken_form_fails(self, tmp_path, worker, scenario, copies, kind, schedule):
        for _ in range(REPEATS):
            found = json.loads(chaos(tmp_path, scenario, worker, "broken", copies=copies).stdout)
            assert (found["result"], found["unjudged"]) == ("failed", [])
            assert {cause["kind"] for cause in found["causes"]} == {kind}
            assert any(schedule in cause["schedules"] for cause in found["causes"]), found["causes"]
            assert all(example["repeats"] for example in found["examples"])
        for _ in range(REPEATS):
            again = chaos(tmp_path, scenario, worker, "broken", "--replay", schedule, copies=copies)
            assert json.loads(again.stdout)["findings"][kind] == 1

    def test_correct_form_passes(self, tmp_path, worker, scenario, copies, kind, schedule):
        for _ in range(REPEATS):
            found = json.loads(chaos(tmp_path, scenario, worker, "correct", copies=copies).stdout)
            assert found["result"] == "passed", (found["notes"], found["causes"])
            assert (found["complete"], found["clock"]) == (True, "simulated")


def test_a_worker_that_stops_fails_unless_something_restarts_it(tmp_path):
    for _ in range(REPEATS):
        found = json.loads(chaos(tmp_path, TWO + REACH, "stops_after_one", "broken").stdout)
        assert (found["result"], found["findings"]["stopped"]) == ("failed", 1)
        assert "set keeps_running = false" in found["examples"][0]["timeline"][-1]["text"]
    found = json.loads(chaos(tmp_path, TWO + REACH + "keeps_running = false\n", "stops_after_one",
                             "broken", "--depth", 0, "--junit", tmp_path / "junit.xml").stdout)
    assert (found["causes"], found["restarts"]) == ([], {"worker": 1})
    assert "worker exited by itself and was restarted" in (tmp_path / "junit.xml").read_text()
    found = json.loads(chaos(tmp_path, TWO + REACH, "stops_after_one", "correct").stdout)
    assert (found["result"], found["findings"]["stopped"]) == ("passed", 0)


def test_a_job_that_cannot_be_followed_is_not_blamed_on_the_worker(tmp_path):
    result = chaos(tmp_path, ONE + REACH, "forwards_another_text", "correct")
    assert result.returncode == 2
    assert "'receipt-1' came to done" in result.stderr and "outputs = " in result.stderr


def test_a_count_in_a_result_does_not_pass_for_a_short_job(tmp_path):
    replay = ("--replay", "refused@worker/PutMessage/done:1")
    result = chaos(tmp_path, ONE + REACH, "reports_a_failure_as_a_result", "broken", *replay)
    assert json.loads(result.stdout)["findings"]["lost"] == 1
    result = chaos(tmp_path, ONE.replace("order-1", "1") + REACH, "reports_a_failure_as_a_result",
                   "broken")
    assert result.returncode == 2 and "'1' is so short" in result.stderr


def test_a_result_that_changes_is_judged_only_once_the_scenario_says_how(tmp_path):
    def found(setting):
        result = chaos(tmp_path, ONE + REACH + setting, "says_whether_it_retried", "correct",
                       "--replay", "crash_after@worker/GetMessages/orders:1")
        return json.loads(result.stdout)

    withheld = found("")
    assert withheld["result"] == "inconclusive"
    assert withheld["unjudged"][0]["reason"].endswith("has 'true' and lacks 'false'")
    assert sum("results_may_differ" in note for note in withheld["notes"]) == 1
    assert found("results_may_differ = true\n")["result"] == "passed"
    assert found("check = 'true'\n")["result"] == "passed"


def test_a_loop_is_one_cause_however_it_began(tmp_path):
    found = json.loads(
        chaos(tmp_path, ONE + RESULTS + REACH, "skips_what_is_leased", "broken").stdout)
    cause, = (cause for cause in found["causes"] if cause["kind"] == "looping")
    assert {"crash_after@worker/LeaseBlob/results:1",
            "crash_after@worker/PutMessage/done:1"} <= set(cause["schedules"])


def test_a_story_says_what_a_lease_call_that_was_struck_was_for(tmp_path):
    result = chaos(tmp_path, TWO + RESULTS + REACH, "skips_what_is_leased", "broken",
                   "--replay", "crash_before@worker/LeaseBlob/results:2")
    assert "crashed before it could release the lease on the blob lock" in result.stdout
