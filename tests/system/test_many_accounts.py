"""Accounts are served on several threads, and a connection follows the account that it calls."""

import concurrent.futures
import contextlib
import http.client
import json
import urllib.parse
from xml.etree import ElementTree

from harness import KEY, message_xml, signed_headers

ACCOUNTS = ["first", "second", "third"]


def test_connections_that_go_from_account_to_account_lose_and_mix_nothing(serve, tmp_path):
    server = serve("--location", tmp_path)
    for account in ACCOUNTS:
        server.control("POST", "accounts", {"name": account, "key": KEY})
        server.queue("PUT", "/jobs", account=account)

    def client(number):
        link = http.client.HTTPConnection(urllib.parse.urlsplit(server.queue_url).netloc)

        def status_of(*request):
            link.request("POST", *request)
            with link.getresponse() as answer:
                answer.read()
                return answer.status

        with contextlib.closing(link):
            for turn in range(30):
                account = ACCOUNTS[(number + turn) % len(ACCOUNTS)]
                target, body = f"/{account}/jobs/messages", message_xml(account)
                assert status_of(target, body, signed_headers("POST", target, len(body),
                                                              account=account)) == 201
                if turn % 10 == 0:
                    assert status_of(f"/_lazuli/snapshots?account={account}",
                                     json.dumps({"name": f"s{number}"})) == 200

    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        list(pool.map(client, range(6)))
    for account in ACCOUNTS:
        assert len(server.control("GET", f"snapshots?account={account}").json["snapshots"]) == 6
        assert server.control("GET", f"counters?account={account}").json["transactions"] == 61
    server.stop(9)
    server = serve("--location", tmp_path)
    for account in ACCOUNTS:
        batches = (server.queue("GET", "/jobs/messages?numofmessages=32", account=account).body
                   for _ in range(3))
        assert [message.findtext("MessageText") for batch in batches
                for message in ElementTree.fromstring(batch)] == [account] * 60
