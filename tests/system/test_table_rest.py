"""The Table service on the wire."""

import concurrent.futures
import contextlib
import http.client
import itertools
import json
import os
import random
import signal
import socket
import time
import urllib.parse

import pytest

from harness import ACCOUNT, lazuli, send
from table_calls import (TableCalls, answers_in, change_set, entity, failure_in, part, path_of,
                         signature, table_sas)

STALE = {"If-Match": "W/\"datetime'2012-06-15T22%3A51%3A44.9662825Z'\""}
ANY = {"If-Match": "*"}
SERVICE = {"restype": "service", "comp": "properties"}


@pytest.fixture
def table(server):
    calls = TableCalls(server)
    assert calls.create().status == 201
    return calls


def insert(partition, row):
    return part("POST", "/orders", entity(partition, row))


def test_a_selected_property_that_is_absent_is_null(table):
    table("POST", "/orders", entity("p", "r", Present=1, Other=2))
    answer = table("GET", path_of("p", "r"), query={"$select": "Present,Absent"},
                   headers={"Accept": "application/json;odata=nometadata"})
    assert answer.json == {"Present": 1, "Absent": None}


def test_a_whole_double_stays_a_double(table):
    table("POST", "/orders", entity("p", "r", d=1.0, i=1, e=1, **{"e@odata.type": "Edm.Double"}))
    assert b'"d":1.0,"i":1,"e":1.0' in table("GET", path_of("p", "r")).body


def test_a_literal_may_come_first(table):
    for day in ("2022-07-11", "2022-07-12"):
        table("POST", "/orders", entity(day, ""))
    assert table.keys(filter="'2022-07-12' eq PartitionKey") == ["2022-07-12"]
    assert table.keys(filter="'2022-07-12' gt PartitionKey") == ["2022-07-11"]


@pytest.mark.parametrize("second, failure", [
    (insert("q", "b"), "400 CommandsInBatchActOnDifferentPartitions 1"),
    (part("POST", "/others", entity("p", "b")), "400 CommandsInBatchActOnDifferentPartitions 1"),
    (part("PUT", path_of("p", "old"), {}, STALE), "412 UpdateConditionNotSatisfied 1"),
    (part("PUT", path_of("p", "a"), {}), "400 InvalidDuplicateRow 1"),
    (insert("p", "old"), "409 EntityAlreadyExists 1"),
    (part("DELETE", path_of("p", "none"), None, ANY), "404 ResourceNotFound 1"),
    (part("POST", "/orders", {"PartitionKey": "p"}), "400 PropertiesNeedValue 1"),
    (part("GET", path_of("p", "old")), "400 InvalidInput 1"),
    (part("DELETE", "/Tables('orders')"), "400 InvalidInput 1"),
    (part("POST", "/$batch"), "400 InvalidInput 1"),
    (part("POST", "http://127.0.0.1/other/orders", entity("p", "b")), "400 InvalidUri 1"),
])
def test_a_transaction_fails_whole(table, second, failure):
    table("POST", "/orders", entity("p", "old"))
    assert failure_in(table.transact(insert("p", "a"), second)) == failure
    assert table.keys() == ["pold"]


def test_an_etag_that_is_none_is_a_bad_request(table):
    table("POST", "/orders", entity("p", "r"))
    assert table("DELETE", path_of("p", "r"), None, {"If-Match": "test"}).status == 400
    assert table("DELETE", path_of("p", "r")).outcome == "400 MissingRequiredHeader"
    assert table.keys() == ["pr"]


def test_limits_of_a_batch(table):
    too_many = [insert("p", str(row)) for row in range(101)]
    assert failure_in(table.transact(*too_many)) == "400 InvalidInput 0"
    large = [part("PUT", path_of("p", str(row)), {"a": "x" * 32000, "b": "x" * 32000})
             for row in range(70)]
    assert table.transact(*large).outcome == "413 RequestBodyTooLarge"
    answers = answers_in(table.batch(change_set(insert("p", "a")), change_set(insert("p", "b"))))
    assert [status for status, _ in answers] == [201, 400]
    assert table.keys() == ["pa"]


def test_a_batch_may_have_bare_line_feeds_and_the_account_in_its_paths(table):
    absolute = part("MERGE", f"{table.url}/{ACCOUNT}{path_of('p', 'b')}", {"n": 1})
    answers = answers_in(table.transact(insert("p", "a"), absolute, newline="\n"))
    assert [status for status, _ in answers] == [201, 204]
    assert table.keys() == ["pa", "pb"]


def test_each_part_of_a_batch_gets_the_answer_that_it_asked_for(table):
    table.transact(insert("p", "gone"))
    brief = {"Prefer": "return-no-content"}
    answer = table.transact(
        part("POST", "/orders", entity("p", "a b"), {**brief, "Content-ID": "7"}),
        part("POST", "/orders?$select=n", entity("p", "c", n=1, m=2),
             {"Accept": "application/json;odata=nometadata"}),
        part("DELETE", path_of("p", "gone"), headers={"If-Match": "*"}),
        part("PUT", path_of("p", "d"), {"n": 3}))
    assert answers_in(answer) == [(204, None), (201, {"n": 1}), (204, None), (204, None)]
    lines = answer.body.decode().splitlines()
    assert [line[6:] for line in lines if line.startswith("ETag: ")] == [
        found["odata.etag"] for found in table.entities()]
    assert "Content-ID: 7" in lines
    assert f"Location: {table.url}/{ACCOUNT}{path_of('p', 'a b')}" in lines


def test_a_batch_may_hold_one_query(table):
    table("POST", "/orders", entity("p", "r", n=1))
    (status, found), = answers_in(table.batch(part("GET", path_of("p", "r"))))
    assert (status, found["n"]) == (200, 1)
    assert failure_in(table.batch(part("GET", path_of("p", "s")))) == "404 ResourceNotFound"


@pytest.mark.parametrize("key", ["", "it's", "a b+c%20", "é😀", "a',RowKey='b", "(x)", '"'])
def test_any_key_survives_links_and_continuation(table, key):
    location = table("POST", "/orders", entity(key, key)).headers["Location"]
    found = table("GET", location.removeprefix(f"{table.url}/{ACCOUNT}")).json
    assert (found["PartitionKey"], found["RowKey"]) == (key, key)
    table("PUT", path_of(key, key + "2"), {})
    assert table.keys(top=1) == [key + key, key + key + "2"]


def test_a_post_may_stand_for_a_merge(table):
    table("POST", "/orders", entity("p", "r", a=1))
    merged = table("POST", path_of("p", "r"), {"b": 2, "a": None}, {"X-HTTP-Method": "MERGE"})
    found = table("GET", path_of("p", "r"))
    assert (found.json["a"], found.json["b"]) == (1, 2)
    assert found.headers["ETag"] == merged.headers["ETag"] == found.json["odata.etag"]


def test_tables_are_listed_by_filter_and_in_pages(table):
    for name in ("Alpha", "beta"):
        table.create(name)
    first = table("GET", "/Tables", query={"$top": 2})
    assert first.json["value"] == [{"TableName": "Alpha"}, {"TableName": "beta"}]
    token = first.headers["x-ms-continuation-NextTableName"]
    assert table("GET", "/Tables", query={"NextTableName": token}).json["value"] == [
        {"TableName": "orders"}]
    full = table("GET", "/Tables()", query={"$filter": "TableName eq 'beta'",
                                            "$format": "application/json;odata=fullmetadata"})
    assert [found["odata.editLink"] for found in full.json["value"]] == ["Tables('beta')"]


def test_atom_and_what_azure_does_not_have_are_refused(table):
    atom = table("GET", "/Tables", headers={"Accept": "application/atom+xml"})
    assert (atom.status, atom.xml[0].text) == (415, "AtomFormatNotSupported")
    assert table("POST", "/orders", "<entry/>", {"Content-Type": "application/atom+xml"}
                 ).outcome == "415 AtomFormatNotSupported"
    assert table("GET", "/orders", query={"$orderby": "a"}).outcome == "501 NotImplemented"
    assert table("GET", "/orders", query={"NextPartitionKey": "p"}).outcome == "400 InvalidInput"
    assert table("GET", "/orders(PartitionKey='p')").outcome == "400 InvalidInput"


def test_a_filter_cannot_write_headers(table):
    answer = table("GET", "/orders", query={"$filter": "a b\r\nX-Planted: 1"})
    assert answer.status == 400 and "X-Planted" not in answer.headers
    assert "X-Planted" in answer.json["odata.error"]["message"]["value"]


def test_credentials_are_checked(server, table):
    forged = {"Authorization": f"SharedKeyLite {ACCOUNT}:{signature('other')}"}
    assert table("GET", "/Tables", headers=forged).outcome == "403 AuthenticationFailed"
    assert TableCalls(server, {})("GET", "/Tables").outcome == "404 ResourceNotFound"
    widened = {**table_sas("orders", sp="r", spk="b"), "spk": "a"}
    assert TableCalls(server, widened)("GET", "/orders").outcome == "403 AuthenticationFailed"


def test_the_host_may_name_the_account(table):
    host = f"{ACCOUNT}.table.localhost"
    query = urllib.parse.urlencode(table_sas("orders", sp="a"))
    answer = send(table.url, "POST", f"/orders?{query}", json.dumps(entity("p", "r")),
                  {"Host": host, "Accept": "application/json"})
    assert answer.headers["Location"] == f"http://{host}{path_of('p', 'r')}"


def test_a_sas_reaches_only_its_table_and_its_keys(server, table):
    table.create("others")
    for partition, row in itertools.product("abc", "123"):
        table("POST", "/orders", entity(partition, row))
    limited = TableCalls(server, table_sas("Orders", sp="raud", spk="a", srk="3", epk="c", erk="1"))
    assert limited.keys(top=2) == ["a3", "b1", "b2", "b3", "c1"]
    assert limited("GET", path_of("a", "2")).status == 404
    assert limited("POST", "/orders", entity("c", "4")).outcome == "403 AuthorizationFailure"
    assert limited("DELETE", path_of("a", "1"), None, ANY).outcome == "403 AuthorizationFailure"
    assert limited("GET", "/others").outcome == "403 AuthorizationFailure"
    assert limited("DELETE", "/Tables('orders')").outcome == "403 AuthorizationFailure"
    assert limited("POST", "/orders", entity("b", "4")).status == 201
    for outside in (insert("a", "0"), part("POST", "/orders?spk=&srk=", entity("a", "0")),
                    part("POST", "/others?tn=others", entity("b", "5"))):
        assert failure_in(limited.transact(outside)) == "403 AuthorizationFailure 0"
    assert answers_in(limited.batch(part("GET", path_of("a", "2"))))[0][0] == 404


def test_an_upsert_needs_both_add_and_update(server, table):
    for letters, status in (("a", 403), ("u", 403), ("au", 204)):
        calls = TableCalls(server, table_sas("orders", sp=letters))
        assert calls("PUT", path_of("p", "r"), {}).status == status
        assert answers_in(calls.transact(part("PUT", path_of("p", "r"), {})))[0][0] == status


def test_a_stored_policy_is_revoked_with_the_acl(server, table):
    policy = ("<SignedIdentifiers><SignedIdentifier><Id>read</Id><AccessPolicy><Permission>r"
              "</Permission></AccessPolicy></SignedIdentifier></SignedIdentifiers>")
    reader = TableCalls(server, table_sas("orders", si="read"))
    for acl, status in ((policy, 200), ("", 403)):
        assert table("PUT", "/orders", acl, query={"comp": "acl"}).status == 204
        assert reader("GET", "/orders").status == status


def test_cors_and_stats(table):
    rule = ("<StorageServiceProperties><Cors><CorsRule><AllowedOrigins>http://app</AllowedOrigins>"
            "<AllowedMethods>GET,MERGE</AllowedMethods><MaxAgeInSeconds>5</MaxAgeInSeconds>"
            "<AllowedHeaders/><ExposedHeaders/></CorsRule></Cors></StorageServiceProperties>")
    assert table("PUT", "/", rule, query=SERVICE).status == 202
    assert table("GET", "/", query=SERVICE).xml.findtext(".//AllowedOrigins") == "http://app"
    for origin, status in (("http://app", 200), ("http://other", 403)):
        asked = {"Origin": origin, "Access-Control-Request-Method": "MERGE"}
        assert send(table.url, "OPTIONS", f"/{ACCOUNT}/orders", None, asked).status == status
    read = table("GET", "/orders", headers={"Origin": "http://app"})
    assert read.headers["Access-Control-Allow-Origin"] == "http://app"
    secondary = f"{ACCOUNT}-secondary"
    stats = table("GET", "/", query={**SERVICE, "comp": "stats"}, account=secondary)
    assert stats.xml.findtext(".//Status") == "live"
    assert table("POST", "/orders", entity("p", "r"), account=secondary).status == 403


def test_faults_find_a_table_and_partition_that_only_the_body_names(server, table):
    server.control("POST", "faults", {"type": "error", "match": {"resource": "Orders/hot"}})
    assert table("POST", "/orders", entity("hot", "r")).outcome == "503 ServerBusy"
    assert table.transact(insert("hot", "r")).outcome == "503 ServerBusy"
    assert table.transact(insert("cold", "r")).status == 202
    assert table.keys() == ["coldr"]


def test_calls_are_counted_and_priced(server, table):
    table.transact(insert("p", "a"), insert("p", "b"))
    table.transact(insert("p", "a"))
    table.keys()
    counters = server.control("GET", "counters").json
    assert counters["operations"] == {"CreateTable": 1, "EntityGroupTransaction": 2,
                                      "QueryEntities": 1}
    assert counters["cost_usd"] == pytest.approx(4 * 0.00036 / 10_000)


def test_a_clock_reset_brings_timestamps_back_for_good(serve, tmp_path):
    server = serve("--location", tmp_path)
    table = TableCalls(server)
    table.create()
    earlier = table("POST", "/orders", entity("p", "a")).headers["ETag"]
    server.control("POST", "clock", {"advance": "30d"})
    table("POST", "/orders", entity("p", "b"))
    assert server.control("POST", "clock", {"reset": True}).status == 200
    table("POST", "/orders", entity("p", "c"))
    server.stop()
    table = TableCalls(serve("--location", tmp_path))
    table("POST", "/orders", entity("p", "d"))
    tomorrow = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 86_400))
    assert table.keys(filter=f"Timestamp lt datetime'{tomorrow}'") == ["pa", "pb", "pc", "pd"]
    assert table("GET", path_of("p", "a")).headers["ETag"] == earlier


def test_the_habit_of_short_pages(server, table):
    table.transact(*(insert("p", row) for row in "abc"))
    assert lazuli("habits", "--short-pages", "true", "--url", server.queue_url).returncode == 0
    assert [len(page) for page in table.pages()] == [0, 2, 1]


def test_the_memory_limit_counts_entities(serve):
    table = TableCalls(serve("--in-memory", "--memory-limit", "1MiB"))
    table.create()
    outcomes = [table("POST", "/orders", entity("p", str(row), a="x" * 30_000)).status
                for row in range(60)]
    assert 20 < outcomes.count(201) == len(table.keys()) < 40
    assert table("DELETE", "/Tables('orders')").status == 204
    table.create()
    assert table("POST", "/orders", entity("p", "r", a="x" * 30_000)).status == 201


def test_a_seed_file_fills_a_new_table_with_typed_entities(serve, tmp_path):
    seed = tmp_path / "seed.toml"
    seed.write_text('[[table]]\nname = "orders"\nentities = [{ PartitionKey = "p", RowKey = 1, '
                    'i = 3, d = 3.0, b = true, s = "3", l = 5000000000, t = 2020-01-02T03:04:05Z, '
                    'x = "AP8=", "x@odata.type" = "Edm.Binary" }]')
    server = serve("--location", tmp_path, "--seed-file", seed)
    table = TableCalls(server)
    assert table.keys(filter="i eq 3 and d eq 3.0 and b and s eq '3' and l eq 5000000000L and "
                      "t eq datetime'2020-01-02T03:04:05Z' and x eq X'00FF'") == ["p1"]
    table("DELETE", path_of("p", "1"), None, ANY)
    server.stop()
    assert TableCalls(serve("--location", tmp_path, "--seed-file", seed)).keys() == []
    seed.write_text('[[table]]\nname = "other"\nentities = [{ PartitionKey = "p" }]')
    refused = lazuli("serve", "--in-memory", "--blob-port", 0, "--queue-port", 0,
                     "--seed-file", seed)
    assert "seed.toml:3" in refused.stderr and "RowKey" in refused.stderr


def test_servers_whose_queue_ports_are_moved_get_table_ports_of_their_own(serve):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    servers = [serve("--in-memory"), serve("--in-memory"),
               serve("--in-memory", "--tablePort", port)]
    assert len({server.table_url for server in servers} - {"http://127.0.0.1:10002"}) == 3
    assert servers[2].table_url == f"http://127.0.0.1:{port}"
    made = servers[0].control("POST", "accounts", {"name": "other"}).json
    assert f"TableEndpoint={servers[0].table_url}/other;" in made["connection_string"]


def test_kills_lose_no_transaction_and_tear_none(serve, tmp_path):
    """`LAZULI_KILLS=1000` makes it the long run."""
    chance, numbers, kept, deleted = random.Random(7), itertools.count(), set(), set()

    def load(table):
        with contextlib.suppress(OSError, http.client.HTTPException):
            for number in numbers:
                name = str(number)
                assert len(answers_in(table.transact(*(insert(name, row) for row in "abc")))) == 3
                if number % 3:
                    deletes = [part("DELETE", path_of(name, row), None, ANY) for row in "abc"]
                    assert len(answers_in(table.transact(*deletes))) == 3
                (deleted if number % 3 else kept).add(name)

    for _ in range(int(os.environ.get("LAZULI_KILLS", 15))):
        server = serve("--location", tmp_path, "--silent")
        TableCalls(server).create()
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            threads = [pool.submit(load, TableCalls(server)) for _ in range(4)]
            time.sleep(chance.uniform(0.02, 0.1))
            server.stop(signal.SIGKILL)
        for thread in threads:
            thread.result()

    keys = TableCalls(serve("--location", tmp_path, "--silent")).keys()
    partitions = {key[:-1] for key in keys}
    assert kept and kept <= partitions
    assert deleted and not deleted & partitions
    assert len(keys) == 3 * len(partitions)
