"""rclone, unmodified, on a tree of awkward names and sizes."""

import os
import random
import subprocess

from harness import ACCOUNT

NAMES = ["plain", "with space", "é/日本語/😀", "100%", "a+b=c&d", "what?#", "'\"<>", "a%2Fb", "dot.",
         "back\\slash", " leading", "tab\there", "x" * 250, "deep/" * 30 + "end", "UPPER", "upper"]
SIZES = [0, 1, 511, 256 << 10, (256 << 10) + 1, (9 << 20) + 3]


def test_sync_and_check(server, tmp_path):
    tree = tmp_path / "tree"
    for index, name in enumerate(NAMES):
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_bytes(random.Random(index).randbytes(SIZES[index % len(SIZES)]))
    environment = {**os.environ, "RCLONE_CONFIG": str(tmp_path / "rclone.conf"),
                   "RCLONE_AZUREBLOB_USE_EMULATOR": "true", "RCLONE_AZUREBLOB_LIST_CHUNK": "3",
                   "RCLONE_AZUREBLOB_ENDPOINT": f"{server.blob_url}/{ACCOUNT}"}

    def rclone(*arguments):
        done = subprocess.run(["rclone", "--retries", "1", *arguments], env=environment,
                              capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr

    rclone("sync", tree, ":azureblob:files")
    rclone("check", tree, ":azureblob:files")
    (tree / "plain").unlink()
    (tree / "100%").rename(tree / "200%")
    (tree / "upper").write_bytes(b"changed")
    rclone("sync", "--track-renames", tree, ":azureblob:files")
    rclone("check", "--download", tree, ":azureblob:files")
    assert server.control("GET", "counters").json["operations"]["CopyBlob"] == 1
