"""Workers with bugs that real ones have had. Run one by its name.

They sign their own requests and retry as the SDKs do, which lets them start ten times sooner.
"""

import base64
import email.utils
import fcntl
import hmac
import http.client
import json
import os
import signal
import socket
import struct
import sys
import threading
import time
import urllib.parse
from contextlib import suppress
from xml.etree import ElementTree

SETTINGS = dict(part.split("=", 1)
                for part in os.environ["AZURE_STORAGE_CONNECTION_STRING"].split(";") if part)


class Refused(Exception):
    pass


def call(service, method, path, body="", tries=4, retry_wait=0, tolerate=()):
    url = urllib.parse.urlsplit(SETTINGS[f"{service}Endpoint"] + path)
    headers = {"x-ms-date": email.utils.formatdate(usegmt=True), "x-ms-version": "2021-04-10"}
    if service == "Blob" and method == "PUT":
        headers["x-ms-blob-type"] = "BlockBlob"
    lines = [method, "", "", "", *(f"{name}:{headers[name]}" for name in sorted(headers)),
             f"/{SETTINGS['AccountName']}{url.path}"]
    if service == "Table":
        headers["Content-Type"] = "application/json"
        headers["Accept"] = "application/json;odata=nometadata"
        lines = [headers["x-ms-date"], lines[-1]]
    digest = hmac.digest(base64.b64decode(SETTINGS["AccountKey"]), "\n".join(lines).encode(),
                         "sha256")
    headers["Authorization"] = \
        f"SharedKeyLite {SETTINGS['AccountName']}:{base64.b64encode(digest).decode()}"
    status = None
    for _ in range(tries):
        try:
            connection = http.client.HTTPConnection(url.netloc)
            connection.request(method, f"{url.path}?{url.query}", body, headers)
            response = connection.getresponse()
            status, response.text = response.status, response.read().decode("utf-8-sig")
            if status < 300 or status in tolerate:
                return response
            if status < 500:
                break
        except OSError:
            pass
        time.sleep(retry_wait)
    raise Refused(f"{method} {path}: {status}")


class Message:
    def __init__(self, xml):
        self.text, self.count = xml.findtext("MessageText"), int(xml.findtext("DequeueCount"))
        self.path = (f"/orders/messages/{xml.findtext('MessageId')}"
                     f"?popreceipt={urllib.parse.quote(xml.findtext('PopReceipt'), safe='')}")

    def delete(self, tolerate=(404,)):
        call("Queue", "DELETE", self.path, tolerate=tolerate)


def put(queue, text, **options):
    call("Queue", "POST", f"/{queue}/messages",
         f"<QueueMessage><MessageText>{text}</MessageText></QueueMessage>", **options)


def messages(query="", forever=False):
    """The first of each batch."""
    while True:
        batch = ElementTree.fromstring(call("Queue", "GET", f"/orders/messages?{query}").text)
        if len(batch):
            yield Message(batch[0])
        elif forever:
            time.sleep(0.02)
        else:
            return


def sound():
    for message in messages(forever=True):
        put("done", message.text)
        message.delete()


def sound_but_slow():
    for message in messages(forever=True):
        time.sleep(0.6)
        put("done", message.text, retry_wait=1)
        message.delete()


def sound_in_the_background():
    def work(message):
        time.sleep(0.1)
        put("done", message.text, retry_wait=0.6)
        message.delete()

    for message in messages(forever=True):
        threading.Thread(target=work, args=(message,)).start()


def sound_one_at_a_time():
    for message in messages():
        put("done", message.text)
        message.delete()
        return


def deletes_with_the_old_receipt():
    for message in messages(forever=True):
        call("Queue", "PUT", f"{message.path}&visibilitytimeout=30", tolerate=(404,))
        put("done", message.text)
        message.delete()


def does_not_handle_404():
    for message in messages():
        put("done", message.text)
        message.delete(tolerate=())


def never_deletes_poison():
    for message in messages(forever=True):
        if message.count >= 3:
            put("orders-poison", message.text)


def falls_behind():
    for message in messages("numofmessages=32&visibilitytimeout=345600", forever=True):
        put("done", message.text)
        message.delete()


def deletes_the_payload_first():
    for message in messages(forever=True):
        payload = call("Blob", "GET", f"/payloads/{message.text}", tolerate=(404,))
        if payload.status == 404:
            put("orders-poison", message.text)
        else:
            put("done", payload.text)
            call("Blob", "DELETE", f"/payloads/{message.text}", tolerate=(404,))
        message.delete()


def leaves_the_upload_behind():
    name = os.urandom(8).hex()
    call("Blob", "PUT", f"/payloads/{name}", "order-1")
    try:
        put("orders", name, tries=1)
    except Refused:
        print("the order could not be sent")


def forgets_base64():
    payload = b"order-1" + b" " * 7000
    try:
        if len(payload) <= 8192:
            put("orders", base64.b64encode(payload).decode())
    except Refused:
        print("the order could not be sent")


def warms_up():
    call("Queue", "PUT", "/orders")
    time.sleep(2.5)
    sound()


def deletes_first_with_a_heartbeat():
    while True:
        call("Blob", "PUT", "/beats/latest", "alive")
        for message in messages():
            message.delete()
            put("done", message.text)
        time.sleep(0.05)


def renews_for_ever():
    path = next(messages()).path
    while True:
        receipt = call("Queue", "PUT", f"{path}&visibilitytimeout=30").headers["x-ms-popreceipt"]
        path = f"{path.split('=')[0]}={urllib.parse.quote(receipt, safe='')}"
        time.sleep(0.1)


def produces():
    put("orders", "order-1")


def writes_a_ledger():
    for message in messages():
        with open(os.path.join(os.environ["LAZULI_RUN_DIR"], "ledger"), "a") as ledger:
            print(message.text, file=ledger)
        message.delete()


def deletes_first_and_exits():
    for message in messages():
        message.delete()
        put("done", message.text)


def differs_in_its_first_runs():
    with open(os.environ["NOTE"], "a") as note:
        if note.tell() < 2:
            call("Queue", "PUT", "/orders")
        note.write("x")
    sound()


def claims_then_writes():
    for message in messages(forever=True):
        path = f"/results/{message.text}"
        if call("Blob", "GET", path, tolerate=(404,)).status == 404:
            call("Blob", "PUT", path, "pending")
            call("Blob", "PUT", path, "shipped")
        message.delete()


def serves_a_bank():
    """It refuses a second charge for one order."""
    from http.server import BaseHTTPRequestHandler, HTTPServer
    charged = set()

    class Bank(BaseHTTPRequestHandler):
        def do_POST(self):
            order = self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(409 if order in charged else 201)
            self.end_headers()
            charged.add(order)

    HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Bank).serve_forever()


def charge(order, method="POST", path="/charges", **headers):
    bank = http.client.HTTPConnection(urllib.parse.urlsplit(os.environ["BANK"]).netloc, timeout=5)
    bank.request(method, path, order, headers)
    return bank.getresponse().status in (200, 201, 409)


def charges_the_bank():
    pays_with(charge)


def charges_then_forwards():
    for message in messages(forever=True):
        charge(message.text)
        put("done", message.text)
        message.delete()


def charges_once(order):
    return charge(order, **{"Idempotency-Key": order})


def pays_with(pay, forward=False):
    for message in messages(forever=True):
        with suppress(OSError):
            if pay(message.text):
                if forward:
                    put("done", message.text)
                message.delete()


def puts_its_charge():
    pays_with(lambda order: charge(str(time.time()), "PUT", f"/charges/{order}"))


def reserves_then_charges():
    pays_with(lambda order: charge(order, path="/holds", **{"Idempotency-Key": order})
              and charges_once(order))


def charges_once_then_forwards():
    pays_with(charges_once, forward=True)


def forwards_without_its_charge():
    pays_with(lambda order: charges_once(order) or True, forward=True)


def charges_for_no_order():
    pays_with(lambda order: charge("5 dollars"), forward=True)


def set_status(order, status):
    call("Table", "PUT", f"/statuses(PartitionKey='all',RowKey='{order}')",
         json.dumps({"Status": status, "At": str(time.time())}))


def records_its_status():
    for message in messages(forever=True):
        with suppress(Refused):
            set_status(message.text, "working")
        set_status(message.text, "shipped")
        message.delete()


def gives_up_on_a_second_delivery():
    for message in messages(forever=True):
        set_status(message.text, "working")
        if message.count == 1:
            set_status(message.text, "shipped")
        message.delete()


def notes_its_error_and_gives_up():
    for message in messages(forever=True):
        set_status(message.text, "working")
        try:
            set_status(message.text, "shipped")
        except Refused:
            set_status(message.text, "working, with an error")
        message.delete()


def recovers_in_one_write():
    for message in messages(forever=True):
        if message.count == 1:
            set_status(message.text, "working")
        set_status(message.text, "shipped" if message.count == 1 else "shipped late")
        message.delete()


def keys_its_charge_by_the_minute():
    pays_with(lambda order: charge(order, **{"Request-Id": f"{order}-{time.time() // 60}"}))


def forwards_but_may_not_mail():
    for message in messages(forever=True):
        put("done", message.text)
        with suppress(Refused):
            put("mail", message.text)
        message.delete()


def has_a_health_port():
    address = ("127.0.0.1", int(os.environ["HEALTH_PORT"]))
    with socket.create_server(address) as server, socket.create_connection(address):
        server.accept()
        sound()


def runs_alone():
    with open(os.path.join(os.environ["LAZULI_RUN_DIR"], "lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        sound()


def logs_its_error_and_exits():
    with suppress(Refused):
        sound()


def poisons_all():
    for message in messages(forever=True):
        put("orders-poison", message.text)
        message.delete()


def remembers_between_runs():
    for message in messages(forever=True):
        if not os.path.exists(os.environ["NOTE"]):
            put("done", message.text)
            open(os.environ["NOTE"], "w").close()
        message.delete()


def seems_asleep_for_a_moment():
    for message in messages(forever=True):
        waiting, _ = socket.socketpair()
        waiting.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", 0, 200_000))
        with suppress(BlockingIOError):
            waiting.recv(1)
        put("done", message.text)
        message.delete()


def remembers_in_a_file():
    """Reads its notes as it starts, before an import."""
    notes = os.environ["NOTES"]
    seen = open(notes).read() if os.path.exists(notes) else ""
    import decimal  # noqa: F401
    for message in messages(forever=True):
        if message.text not in seen:
            with open(notes, "a") as file:
                file.write(message.text)
            put("done", message.text)
        message.delete()


def draws_its_key_at_the_start():
    key = os.urandom(8).hex()
    import decimal  # noqa: F401
    pays_with(lambda order: charge(order, **{"Idempotency-Key": key + order}))


def makes_its_key_of_its_process():
    key = str(os.getpid())
    import decimal  # noqa: F401
    pays_with(lambda order: charge(order, **{"Idempotency-Key": key + order}))


def saves_its_settings():
    with open(os.environ["LAZULI_RUN_DIR"] + "/settings.json", "w") as file:
        json.dump({**SETTINGS, "BANK": os.environ["BANK"]}, file)


def uses_the_saved_settings():
    with open(os.environ["LAZULI_RUN_DIR"] + "/settings.json") as file:
        SETTINGS.update(json.load(file))
    os.environ["BANK"] = SETTINGS["BANK"]
    charges_the_bank()


def ends_with_an_error_after_a_minute():
    signal.alarm(60)
    sound()


def renews_between_its_statuses():
    for message in messages(forever=True):
        set_status(message.text, "working")
        renewed = call("Queue", "PUT", f"{message.path}&visibilitytimeout=30")
        set_status(message.text, "shipped")
        receipt = urllib.parse.quote(renewed.getheader("x-ms-popreceipt"), safe="")
        call("Queue", "DELETE", f"{message.path.partition('=')[0]}={receipt}", tolerate=(404,))


def lists_all_orders_in_a_new_blob():
    for message in messages(forever=True):
        seen, number = "", 0
        while (old := call("Blob", "GET", f"/results/{number}", tolerate=(404,))).status == 200:
            seen, number = old.text, number + 1
        if message.text not in seen:
            call("Blob", "PUT", f"/results/{number}", f"{seen} {message.text}")
        message.delete()


def drains_and_sleeps():
    while True:
        for message in messages():
            put("done", message.text)
            message.delete()
        time.sleep(3600 * int(os.environ["HOURS"]))


def sends_a_text():
    for message in messages(forever=True):
        put("done", "TEXT")
        message.delete()


def has_both_orders():
    words = call("Blob", "GET", "/results/total").text.split()
    sys.exit(None if len(words) == 3 else "one is lost")


def hangs_in_one_run_only():
    for message in messages(forever=True):
        if message.count > 1 and not os.path.exists(os.environ["NOTE"]):
            open(os.environ["NOTE"], "w").close()
            threading.Event().wait()
        put("done", message.text)
        message.delete()


globals()[sys.argv[1]]()
