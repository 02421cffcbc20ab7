"""`lazuli chaos` on programs outside it."""

import http.server
import json
import os
import shlex
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

from harness import LAZULI, ROOT, lazuli

PLANTED = [sys.executable, "-S", str(Path(__file__).parent / "planted.py")]
ONE_ORDER = '[[given]]\nqueue = "orders"\nmessages = ["order-1"]\n[expect]\nreach = ["done"]\n'
NO_ORDER = '[[given]]\nqueue = "orders"\n[expect]\nreach = ["done"]\njobs = ["order-1"]\n'
BANK = '[[service]]\nname = "bank"\n[env]\nBANK = "{service.bank}"\n'
ONE_CHARGE = BANK + ONE_ORDER.replace('reach = ["done"]', 'calls = ["bank"]')


@pytest.fixture
def search(tmp_path):
    def run(scenario, worker, *flags):
        (tmp_path / "s.toml").write_text(scenario)
        result = lazuli("chaos", tmp_path / "s.toml", "--json", *flags, "--", *PLANTED, worker)
        assert result.returncode in (0, 1), result.stderr
        found = json.loads(result.stdout)
        assert (result.returncode == 0) == (found["result"] == "passed")
        found["kinds"] = {kind for kind, count in found["findings"].items() if count}
        return found

    return run


def program(name, worker):
    return f'[[program]]\nname = "{name}"\ncommand = {json.dumps([*PLANTED, worker])}\n'


def test_example_worker_loses_an_order_and_its_fix_passes():
    def run(form):
        return lazuli("chaos", ROOT / "examples/chaos/scenario.toml", "--",
                      sys.executable, ROOT / "examples/chaos/worker.py", form)

    buggy = run("buggy")
    assert buggy.returncode == 1
    assert "worker deleted order-1 from neworder, then crashed" in buggy.stdout
    replay = next(line for line in buggy.stdout.splitlines() if "Replay: " in line)
    assert "lost, in 1 of 1 schedules" in lazuli(*shlex.split(replay)[2:]).stdout
    fixed = run("fixed")
    assert fixed.returncode == 0, fixed.stdout


@pytest.mark.parametrize(
    "worker", ["sound", "sound_but_slow", "sound_in_the_background", "sound_one_at_a_time"])
def test_sound_workers_raise_no_false_alarm(search, worker):
    found = search(ONE_ORDER, worker)
    assert (found["result"], found["kinds"]) == ("passed", {"duplicated"})


def test_a_wait_that_only_the_kernel_ends_is_no_hang(search):
    assert search(ONE_ORDER, "seems_asleep_for_a_moment", "--depth", 0)["kinds"] == set()


def test_a_hang_that_does_not_replay_gives_no_verdict(search, tmp_path):
    found = search(f'[env]\nNOTE = "{tmp_path}/note"\n' + ONE_ORDER, "hangs_in_one_run_only",
                   "--threads", 1)
    assert (found["result"], found["kinds"]) == ("inconclusive", {"duplicated"})
    assert "stranded in it once, but not in its replay" in str(found)


@pytest.mark.parametrize("is_shared", [False, True])
def test_a_restart_reads_the_files_that_were_left(search, tmp_path, is_shared):
    notes = tmp_path / "notes" if is_shared else "{run.dir}/notes"
    found = search(f'[env]\nNOTES = "{notes}"\n' + ONE_ORDER + 'check = "rm -f $NOTES"',
                   "remembers_in_a_file", "--threads", 1)
    lost = [one for cause in found["causes"] for one in cause["schedules"]]
    assert {"crash_before@worker/PutMessage/done:1", "outage@worker/PutMessage/done:1",
            "refused@worker/PutMessage/done:1"} <= set(lost)


@pytest.mark.parametrize("worker", ["draws_its_key_at_the_start", "makes_its_key_of_its_process"])
def test_copied_starts_find_what_fresh_ones_do(search, worker):
    copied, fresh = (search(setting + ONE_CHARGE, worker)
                     for setting in ("", "fresh_starts = true\n"))
    assert "crash_after@worker/Call/bank:1" in copied["causes"][0]["schedules"]
    assert (copied["causes"], copied["findings"]) == (fresh["causes"], fresh["findings"])


SAVES_SETTINGS = f'set_up = {json.dumps([*PLANTED, "saves_its_settings"])}\n' + ONE_CHARGE


def test_calls_with_the_key_and_addresses_of_the_set_up_are_steps(search):
    found = search(SAVES_SETTINGS, "uses_the_saved_settings")
    assert {"crash_after@worker/Call/bank:1", "crash_before@worker/DeleteMessage/orders:1"} <= {
        one for cause in found["causes"] for one in cause["schedules"]}


def test_on_real_time_the_key_of_the_set_up_is_refused(tmp_path):
    (tmp_path / "s.toml").write_text(SAVES_SETTINGS)
    result = lazuli("chaos", tmp_path / "s.toml", "--", "env", "-u", "LD_PRELOAD", *PLANTED,
                    "uses_the_saved_settings")
    assert result.returncode == 2 and "signed with no program's key" in result.stderr


def test_a_worker_that_ends_with_an_error_when_idle_is_searched(search):
    found = search(ONE_ORDER, "ends_with_an_error_after_a_minute")
    assert (found["result"], found["kinds"]) == ("passed", {"crashed", "duplicated"})


def test_a_row_that_ends_at_an_earlier_status_is_no_result(search):
    found = search(ONE_ORDER.replace('reach = ["done"]', 'tables = ["statuses"]'),
                   "renews_between_its_statuses")
    assert [(cause["kind"], cause["schedules"]) for cause in found["causes"]] == [
        ("lost", ["stall@worker/InsertOrReplaceEntity/statuses:1"])]
    assert "about to write the entity all/order-1" in str(found["examples"][0])


def test_a_job_may_be_gathered_in_fewer_blobs_when_it_comes_last(search):
    two = ONE_ORDER.replace('"order-1"', '"order-1", "order-2"')
    found = search(two.replace('reach = ["done"]', 'blobs = ["results"]'),
                   "lists_all_orders_in_a_new_blob", "--replay",
                   "crash_after@worker/GetMessages/orders:1")
    assert (found["result"], found["kinds"]) == ("passed", set())


def test_a_long_sleep_is_waited_for_or_named(search):
    assert search('[env]\nHOURS = "2"\n' + ONE_ORDER, "drains_and_sleeps")["result"] == "passed"
    found = search('[env]\nHOURS = "48"\n' + ONE_ORDER, "drains_and_sleeps", "--replay",
                   "crash_after@worker/GetMessages/orders:1")
    assert "if it sleeps that long, raise settle" in str(found["examples"][0])


def test_the_setting_that_is_suggested_for_a_json_message_can_be_pasted(tmp_path):
    scenario = ONE_ORDER.replace('"order-1"', """'{"id": 1}'""")
    command = ["chaos", tmp_path / "s.toml", "--depth", 0, "--", *PLANTED, "sends_a_text"]
    (tmp_path / "s.toml").write_text(scenario)
    advice = lazuli(*command).stderr
    setting = advice[advice.index("outputs"):advice.rindex(" under [expect]")]
    (tmp_path / "s.toml").write_text(scenario + setting)
    assert "Result: inconclusive" in lazuli(*command).stdout


def test_two_faults_and_random_runs(search):
    found = search(ONE_ORDER, "sound", "--depth", 2, "--seeds", 10)
    assert found["result"] == "passed", found
    assert [stage["stage"] for stage in found["coverage"] if stage["run"]] \
        == ["no fault", "1 fault", "2 faults", "random"]


@pytest.mark.parametrize("fault, line", [
    ("stall@worker/PutMessage/done:1", "worker-spare got order-1 (delivery 2) from orders"),
    ("lost_reply@worker/PutMessage/done:1", "worker put order-1 on done, but the reply was lost")],
    ids=["work outlasts the timeout", "a retry repeats a put"])
def test_duplicates(search, fault, line):
    found = search(ONE_ORDER, "sound", "--exactly-once", "--replay", fault)
    assert (found["result"], found["kinds"]) == ("failed", {"duplicated"})
    assert line in [step["text"] for step in found["examples"][0]["timeline"]]


def test_delete_with_the_receipt_from_before_a_renewal(search):
    assert "looping" in search(ONE_ORDER, "deletes_with_the_old_receipt", "--depth", 0)["kinds"]


def test_unhandled_404_on_a_retried_delete(search):
    found = search(ONE_ORDER, "does_not_handle_404")
    [crash] = [example for example in found["examples"] if example["kind"] == "crashed"]
    assert "/DeleteMessage/" in crash["schedule"] or crash["schedule"].startswith("stall")
    assert crash["conclusion"].endswith(": 404")


def test_poison_that_is_never_deleted(search):
    scenario = ONE_ORDER + 'poison = ["orders-poison"]'
    found = search(scenario, "never_deletes_poison", "--depth", 0)
    assert found["kinds"] == {"looping", "poisoned"}


def test_backlog_outlives_its_expiry(search):
    scenario = ONE_ORDER.replace('"order-1"', '"order-1", "order-2", "order-3"')
    assert search(scenario, "falls_behind", "--depth", 0)["kinds"] == {"expired"}


def test_ticket_for_a_blob_that_is_gone(search):
    scenario = ('[[given]]\nqueue = "orders"\nmessages = ["p1"]\n'
                '[[given]]\ncontainer = "payloads"\nblobs = { p1 = "order-1" }\n'
                '[expect]\nreach = ["done"]\njobs = ["order-1"]\nempty = ["payloads"]\n'
                'poison = ["orders-poison"]')
    found = search(scenario, "deletes_the_payload_first")
    assert found["kinds"] == {"dangling_tickets", "poisoned", "duplicated"}


def test_failed_send_leaves_its_blob(search):
    scenario = NO_ORDER + 'empty = ["payloads"]\n' + program("taker", "deletes_the_payload_first")
    assert search(scenario, "leaves_the_upload_behind", "--depth", 0)["kinds"] == set()
    found = search(scenario, "leaves_the_upload_behind",
                   "--replay", "error@worker/PutMessage/orders:1")
    assert found["kinds"] == {"orphan_blobs", "lost"}


def test_base64_pushes_a_payload_over_the_limit(search):
    scenario = 'profile = "azure-2011"\n' + NO_ORDER + program("consumer", "sound")
    [example] = search(scenario, "forgets_base64", "--depth", 0)["examples"]
    assert example["kind"] == "lost" and "MessageTooLarge" in example["timeline"][0]["text"]


def test_a_producer_and_two_workers(search):
    found = search(NO_ORDER + program("consumer", "sound_one_at_a_time") + "count = 2", "produces")
    assert found["result"] == "passed" and found["findings"]["duplicated"] > 0


def test_a_heartbeat_does_not_put_off_the_verdict(search):
    found = search('[[given]]\ncontainer = "beats"\n' + ONE_ORDER, "deletes_first_with_a_heartbeat",
                   "--replay", "crash_after@worker/DeleteMessage/orders:1")
    assert found["kinds"] == {"lost"}


def test_a_slow_start_is_not_stranding(tmp_path):
    (tmp_path / "s.toml").write_text(ONE_ORDER)
    result = lazuli("chaos", tmp_path / "s.toml", "--depth", 0, "--json", "--", *PLANTED,
                    "warms_up")
    assert json.loads(result.stdout)["examples"] == []


def test_check_command_sees_effects_elsewhere(search):
    scenario = ONE_ORDER.replace('reach = ["done"]',
                                 "check = 'test $(wc -l < $LAZULI_RUN_DIR/ledger) = 1'")
    [example] = search(scenario, "writes_a_ledger")["examples"]
    assert (example["kind"], example["faults"]) == ("check_failed", 1)


@pytest.mark.parametrize("command, problem", [
    (["no-such-program"], "cannot run 'no-such-program': No such file or directory"),
    (["sh", "-c", "echo no module; exit 3"], "status 3 before it does any work. Its output ends:\n"
                                             "no module"),
    (["sh", "-c", "echo waiting; sleep 100000"], "has hung"), (["true"], "exits without a call"),
    ([*PLANTED, "renews_for_ever"], "has hung")])
def test_broken_programs_get_a_clear_error(tmp_path, command, problem):
    (tmp_path / "s.toml").write_text('timeout = "1s"\n' + ONE_ORDER)
    result = lazuli("chaos", tmp_path / "s.toml", "--", *command)
    assert result.returncode == 2 and problem in result.stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_child_outlives_the_search(tmp_path, ending):
    (tmp_path / "s.toml").write_text(ONE_ORDER)
    note = tmp_path / "grandchild"
    # A sleep would be over at once.
    command = ["sh", "-c",
               f"while :; do :; done & echo $! > {note}.new; mv {note}.new {note}; wait"]
    with subprocess.Popen([LAZULI, "chaos", tmp_path / "s.toml", "--", *command],
                          env={**os.environ, "TMPDIR": str(tmp_path)},
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as run:
        while not note.exists():
            time.sleep(0.01)
        run.send_signal(ending)
    command_line = Path(f"/proc/{note.read_text().strip()}/cmdline")
    for _ in range(1000):
        if not command_line.exists() or not command_line.read_bytes():
            assert not list(tmp_path.glob("lazuli-*"))
            return
        time.sleep(0.01)
    pytest.fail("the grandchild is still running")


def test_a_released_scenario_and_replay_still_work(search):
    found = search('settle = "400ms"\ntimeout = "45s"\n' + ONE_ORDER, "sound_but_slow",
                   "--replay", "error@worker/DeleteMessage/orders:1")
    assert (found["result"], found["kinds"]) == ("passed", set())


def test_a_program_off_the_clock_runs_on_real_time(tmp_path):
    (tmp_path / "s.toml").write_text('settle = "1s"\n' + ONE_ORDER)
    result = lazuli("chaos", tmp_path / "s.toml",
                    "--replay", "crash_after@worker/DeleteMessage/orders:1",
                    "--", "env", "-u", "LD_PRELOAD", *PLANTED, "deletes_first_and_exits")
    assert result.returncode == 1 and "order-1 is in no queue" in result.stdout
    assert "The search ran on real time, since the process 'python3' of worker" in result.stdout


@pytest.mark.parametrize("flags, ending", [(["--time-limit", "1s"], None), ([], signal.SIGINT)])
def test_a_search_ends_at_once_with_what_it_has(tmp_path, flags, ending):
    (tmp_path / "s.toml").write_text('timeout = "1h"\n' + ONE_ORDER)
    note = tmp_path / "started"
    command = ["env", "-u", "LD_PRELOAD", "sh", "-c", f"touch {note}; sleep 3000"]
    with subprocess.Popen([LAZULI, "chaos", tmp_path / "s.toml", "--json", *flags, "--", *command],
                          stdout=subprocess.PIPE) as run:
        while ending and not note.exists():
            time.sleep(0.01)
        if ending:
            run.send_signal(ending)
        found = json.loads(run.communicate(timeout=60)[0])
    assert (run.returncode, found["result"], found["interrupted"]) == (1, "inconclusive", True)


def test_a_shard_is_named_in_each_form(tmp_path):
    (tmp_path / "s.toml").write_text(ONE_ORDER)
    result = lazuli("chaos", tmp_path / "s.toml", "--shard", "2/4", "--junit", tmp_path / "j.xml",
                    "--report", tmp_path / "r.html", "--", *PLANTED, "sound")
    for text in (result.stdout, *((tmp_path / name).read_text() for name in ("j.xml", "r.html"))):
        assert "shard 2 of 4" in text


def test_a_fault_that_does_not_fire_is_no_pass(search, tmp_path):
    found = search(f'[env]\nNOTE = "{tmp_path}/note"\n' + ONE_ORDER, "differs_in_its_first_runs")
    assert found["result"] == "inconclusive"
    assert {each["schedule"].split("@")[1] for each in found["unjudged"]} \
        == {"worker/CreateQueue/orders:1"}


def test_set_up_helpers_and_environment(search):
    scenario = (f'set_up = {json.dumps([*PLANTED, "produces"])}\n'
                '[env]\nWHO = \'{"name": "{account.name}"} {account.queue_endpoint}\'\n'
                '[[program]]\nname = "helper"\n'
                "command = 'echo $WHO > $LAZULI_RUN_DIR/who; sleep 100000'\n" + NO_ORDER +
                "check = 'grep -q \"name.: .dev.*} http.*/dev\" $LAZULI_RUN_DIR/who'")
    found = search(scenario, "sound")
    assert (found["result"], found["kinds"]) == ("passed", {"duplicated"})
    assert all(step["actor"] for step in found["examples"][0]["timeline"])


def test_calls_are_passed_on_to_a_mock(search):
    scenario = (f'[[service]]\nname = "bank"\ncommand = {json.dumps([*PLANTED, "serves_a_bank"])}\n'
                '[env]\nBANK = "{service.bank}"\n' +
                ONE_ORDER.replace('reach = ["done"]', 'calls = ["bank/charges"]'))
    found = search(scenario, "charges_the_bank", "--exactly-once")
    assert (found["result"], found["kinds"]) == ("passed", set())


def test_a_double_charge_fails_unless_the_scenario_allows_it(search):
    replay = ("--replay", "lost_reply@worker/Call/bank:1")
    found = search(ONE_CHARGE, "charges_the_bank", *replay)
    assert "the service bank was asked twice to act on order-1" in found["summary"]
    assert (found["result"], found["kinds"]) == ("failed", {"duplicated"})
    found = search(ONE_CHARGE + "calls_may_repeat = true", "charges_the_bank", *replay)
    assert (found["result"], found["kinds"]) == ("passed", {"duplicated"})


@pytest.mark.parametrize("worker", ["puts_its_charge", "reserves_then_charges"])
def test_what_is_no_double_charge(search, worker):
    assert search(ONE_CHARGE, worker)["result"] == "passed"


def test_a_charge_and_a_message_are_both_owed(search):
    scenario = ONE_CHARGE + 'reach = ["done"]'
    found = search(scenario, "charges_once_then_forwards")
    assert found["result"] == "passed" and found["examples"][0]["faults"] == 1
    found = search(scenario, "forwards_without_its_charge", "--replay", "error@worker/Call/bank:1")
    assert found["summary"].endswith("its result in the service bank is missing.")


def test_a_charge_that_names_no_job_is_pointed_out(tmp_path):
    (tmp_path / "s.toml").write_text(ONE_CHARGE + 'reach = ["done"]')
    result = lazuli("chaos", tmp_path / "s.toml", "--", *PLANTED, "charges_for_no_order")
    assert result.returncode == 2 and "'5 dollars' came to bank" in result.stderr


def test_an_entity_is_a_result_once_it_has_its_last_status(search):
    scenario = ONE_ORDER.replace('reach = ["done"]', 'tables = ["statuses"]')
    assert search(scenario, "records_its_status")["result"] == "passed"
    found = search(scenario, "gives_up_on_a_second_delivery")
    assert found["summary"].endswith("its result is empty or partial.")
    assert any("crash_after@worker/InsertOrReplaceEntity/statuses:1" in cause["schedules"]
               for cause in found["causes"])


def test_an_error_noted_in_the_entity_does_not_finish_it(search):
    found = search(ONE_ORDER.replace('reach = ["done"]', 'tables = ["statuses"]'),
                   "notes_its_error_and_gives_up",
                   "--replay", "refused@worker/InsertOrReplaceEntity/statuses:2")
    assert found["kinds"] == {"lost"}


def test_a_recovery_may_skip_to_the_last_status(search):
    scenario = ONE_ORDER.replace('reach = ["done"]', 'tables = ["statuses"]')
    # Its last write is not quite the usual one.
    for setting, result in (("", "inconclusive"), ("results_may_differ = true", "passed")):
        found = search(scenario + setting, "recovers_in_one_write",
                       "--replay", "crash_after@worker/GetMessages/orders:1")
        assert (found["result"], found["kinds"]) == (result, set())


def test_the_minute_turns_at_the_same_point_of_each_run(search):
    scenario = ONE_CHARGE.replace("[env]", 'idempotency_header = "Request-Id"\n[env]')
    found = search(scenario, "keys_its_charge_by_the_minute",
                   "--replay", "crash_after@worker/Call/bank:1")
    assert (found["result"], found["kinds"]) == ("failed", {"duplicated"})
    keys = [step["text"].split("idempotency key ")[1] for step in found["examples"][0]["timeline"]
            if "called bank" in step["text"]]
    assert len({key.split(")")[0] for key in keys}) == 2


def test_each_queue_that_a_job_reaches_with_no_fault_is_owed(search):
    found = search(ONE_ORDER.replace('"done"', '"done", "mail"'), "forwards_but_may_not_mail",
                   "--replay", "refused@worker/PutMessage/mail:1")
    assert found["summary"].endswith("its result in the queue mail is missing.")


STALL = ("--replay", "stall@worker/PutMessage/done:1")


def test_each_copy_gets_its_port_though_it_is_taken(search):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        found = search(f'[env]\nHEALTH_PORT = "{taken.getsockname()[1]}"\n' + ONE_ORDER,
                       "has_a_health_port", *STALL)
    assert (found["result"], found["kinds"]) == ("passed", {"duplicated"})


def test_a_stall_that_no_copy_takes_over_is_no_pass(search):
    found = search(ONE_ORDER, "runs_alone", *STALL)
    assert found["result"] == "inconclusive" and "spare = false" in found["unjudged"][0]["reason"]
    assert search("spare = false\n" + ONE_ORDER, "runs_alone", *STALL)["result"] == "passed"


@pytest.mark.parametrize("fault", ["outage", "refused"])
def test_a_clean_exit_after_an_error_is_named_and_restarted(search, fault):
    found = search(ONE_ORDER, "logs_its_error_and_exits",
                   "--replay", f"{fault}@worker/GetMessages/orders:1")
    assert (found["result"], found["kinds"], found["restarts"]) \
        == ("passed", {"stopped"}, {"worker": 1})


@pytest.mark.parametrize("worker, problem", [("poisons_all", "no job is finished"),
                                             ("remembers_between_runs", "$LAZULI_RUN_DIR")])
def test_a_search_that_would_mean_nothing_is_refused(tmp_path, worker, problem):
    (tmp_path / "s.toml").write_text(
        f'[env]\nNOTE = "{tmp_path}/note"\n{ONE_ORDER}poison = ["orders-poison"]')
    result = lazuli("chaos", tmp_path / "s.toml", "--", *PLANTED, worker)
    assert result.returncode == 2 and problem in result.stderr


def test_a_worker_that_is_started_for_each_message_passes(search):
    found = search(ONE_ORDER.replace('"order-1"', '"order-1", "order-2"'), "sound_one_at_a_time")
    assert found["result"] == "passed" and found["restarts"]["worker"] > 0


def test_a_replay_whose_step_is_gone_says_what_to_do(search):
    found = search(ONE_ORDER, "sound", "--replay", "error@worker/PutBlob/results:1")
    assert found["result"] == "inconclusive"
    assert "no step worker/PutBlob/results:1" in found["unjudged"][0]["reason"]
    assert any("without --replay" in note for note in found["notes"])


def test_a_story_names_a_blob_and_its_job(search):
    scenario = ('[[given]]\nqueue = "orders"\nmessages = ["p1"]\n'
                '[[given]]\ncontainer = "payloads"\nblobs = { p1 = "order-1" }\n'
                '[expect]\nreach = ["done"]\njobs = ["order-1"]\n')
    found = search(scenario, "deletes_the_payload_first",
                   "--replay", "crash_after@worker/PutMessage/done:1")
    assert "worker read the blob p1 (for order-1) from payloads" in [
        step["text"] for step in found["examples"][0]["timeline"]]


def test_a_partial_result_is_no_result(search):
    scenario = ONE_ORDER.replace('reach = ["done"]', 'blobs = ["results"]')
    [example, *_] = search(scenario, "claims_then_writes")["examples"]
    assert example["conclusion"] == "order-1 is in no queue, and its result is empty or partial"
    assert search(scenario + "partial_blobs = true", "claims_then_writes")["result"] == "passed"


def test_a_result_in_another_place_is_pointed_out(tmp_path):
    (tmp_path / "s.toml").write_text(
        '[[given]]\nqueue = "done"\n' + ONE_ORDER.replace('["done"]', '["shipped"]'))
    result = lazuli("chaos", tmp_path / "s.toml", "--", *PLANTED, "sound")
    assert result.returncode == 2 and 'set reach = ["done"]' in result.stderr


def test_a_slow_server_outside_does_not_time_out(search):
    class Slow(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            time.sleep(0.3)
            self.send_response(200)
            self.end_headers()

    with http.server.HTTPServer(("127.0.0.1", 0), Slow) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            found = search(f'[env]\nBANK = "http://127.0.0.1:{server.server_port}"\n' + ONE_ORDER,
                           "charges_then_forwards", "--depth", 0)
        finally:
            server.shutdown()
    assert found["examples"] == []
