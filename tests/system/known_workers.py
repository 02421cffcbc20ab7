"""Workers that are easy to misjudge, on the official SDK with its default retries.

Run one by its name, with `broken` or `correct` after it.
"""

import base64
import gzip
import json
import os
import signal
import sys
import threading
import time
import urllib.request
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from azure.core import MatchConditions
from azure.core.exceptions import (AzureError, HttpResponseError, ResourceExistsError,
                                   ResourceModifiedError, ResourceNotFoundError)
from azure.storage.queue import QueueClient

CONNECTION = os.environ["AZURE_STORAGE_CONNECTION_STRING"]
BROKEN = sys.argv[2] == "broken"
orders = QueueClient.from_connection_string(CONNECTION, "orders")
done = QueueClient.from_connection_string(CONNECTION, "done")


def blob(name):
    return azure.storage.blob.BlobClient.from_connection_string(CONNECTION, "results", name)


def messages(pause=0.1, hide_for=30):
    while True:
        message = orders.receive_message(visibility_timeout=hide_for)
        if message is None:
            time.sleep(pause)
        else:
            yield message


def delete(message):
    with suppress(ResourceNotFoundError):
        orders.delete_message(message)


def finish(message, text=None):
    done.send_message(text or message.content)
    delete(message)


def forwards():
    for message in messages():
        if BROKEN:
            delete(message)
        finish(message)


def deletes_finally():
    for message in messages():
        try:
            done.send_message(message.content)
        except AzureError as error:
            print(error)
            if not BROKEN:
                continue
        delete(message)


def sends_and_deletes_side_by_side():
    for message in messages():
        with ThreadPoolExecutor() as pool:
            sent = pool.submit(done.send_message, message.content)
            if not BROKEN:
                sent.result()
            pool.submit(delete, message)


def skips_work_on_sigterm():
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    while not stopping.is_set():
        message = orders.receive_message()
        if message is None:
            stopping.wait(1)
        elif not stopping.wait(5):
            finish(message)
        elif BROKEN:
            delete(message)


def outlasts_its_timeout():
    for message in messages(hide_for=2):
        with suppress(ResourceNotFoundError):
            for _ in range(5):
                time.sleep(1)
                if not BROKEN:
                    message.pop_receipt = orders.update_message(
                        message.id, message.pop_receipt, visibility_timeout=2).pop_receipt
            finish(message)


def marks_after_the_charge():
    folder = Path(os.environ["LAZULI_RUN_DIR"])
    for message in messages():
        marker = folder / f"{message.content}.done"
        if not marker.exists():
            # The ledger takes a charge with the same key only once.
            key = uuid.uuid4() if BROKEN else message.content
            (folder / f"{key}.charge").touch()
            time.sleep(1)
            marker.touch()
        delete(message)


def charges_a_service():
    for message in messages():
        request = urllib.request.Request(
            os.environ["PAYMENTS_URL"] + "/charges", json.dumps({"for": message.content}).encode(),
            {"Idempotency-Key": str(uuid.uuid4()) if BROKEN else message.content})
        with suppress(OSError):
            urllib.request.urlopen(request).close()
            delete(message)


def claims_with_an_empty_blob():
    for message in messages():
        result = blob(message.content)
        try:
            result.create_append_blob(match_condition=MatchConditions.IfMissing)
            is_done = False
        except ResourceExistsError:
            is_done = BROKEN or result.get_blob_properties().size > 0
        if not is_done:
            result.append_block(b"shipped\n")
        delete(message)


def stops_after_one():
    for message in messages():
        finish(message)
        if BROKEN:
            return


def works_in_the_background():
    def work(message):
        if BROKEN:
            delete(message)
        time.sleep(5)
        finish(message)

    for message in messages():
        threading.Thread(target=work, args=(message,)).start()


def sleeps_a_minute():
    for message in messages(pause=60):
        if BROKEN:
            delete(message)
        time.sleep(10)
        finish(message)


def waits_for_a_lease():
    lock = blob("lock")
    for message in messages(hide_for=5):
        while True:
            try:
                lease = lock.acquire_lease(lease_duration=-1 if BROKEN else 15)
                break
            except HttpResponseError:
                time.sleep(0.2)
        finish(message)
        with suppress(HttpResponseError):
            lease.release()


def skips_what_is_leased():
    for message in messages():
        with suppress(HttpResponseError):
            lease = blob("lock").acquire_lease(lease_duration=-1)
            finish(message)
            lease.release()


def stores_its_result_last():
    """As Celery does, with the SDK's 18 s before it tries the result again."""
    for message in messages():
        if BROKEN:
            delete(message)
        blob(f"task-{message.id}").upload_blob(message.content, overwrite=True)
        delete(message)


def forwards_gzip():
    for message in messages():
        if BROKEN:
            delete(message)
        finish(message, base64.b64encode(gzip.compress(message.content.encode())).decode())


def forwards_another_text():
    for message in messages():
        if BROKEN:
            delete(message)
        finish(message, message.content.replace("order", "receipt"))


def reports_a_failure_as_a_result():
    for message in messages():
        try:
            done.send_message(message.content)
        except AzureError:
            done.send_message(json.dumps({"errors": 1}))
        delete(message)


def stores_an_error_report():
    for message in messages():
        try:
            blob(message.content + ".json").upload_blob("{}", overwrite=True)
        except AzureError as error:
            blob(message.content + ".error").upload_blob(type(error).__name__, overwrite=True)
            if not BROKEN:
                continue
        delete(message)


def numbers_its_results():
    for number, message in enumerate(messages()):
        blob(f"{number if BROKEN else message.id}.txt").upload_blob(message.content, overwrite=True)
        delete(message)


def says_whether_it_retried():
    for message in messages():
        finish(message, json.dumps({"job": message.content, "again": message.dequeue_count > 1}))


def reads_changes_and_writes():
    total = blob("total")
    for message in messages():
        # The copies are out of step, so the race is not in the usual order.
        time.sleep(0.3 if message.content == "order-2" else 0)
        while True:
            read = total.download_blob()
            seen = set(read.readall().decode().split()) | {message.content}
            guard = {} if BROKEN else {"etag": read.properties.etag,
                                       "match_condition": MatchConditions.IfNotModified}
            with suppress(ResourceModifiedError):
                total.upload_blob(" ".join(sorted(seen)), overwrite=True, **guard)
                break
        delete(message)


worker = globals()[sys.argv[1]]
if "blob" in worker.__code__.co_names:
    import azure.storage.blob  # It takes long to load.
worker()
