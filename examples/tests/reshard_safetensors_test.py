"""Runs the command given on a file that the safetensors package wrote, and reads the shards with it."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

try:
    import numpy as np
    import safetensors
    from safetensors.numpy import load_file, save_file
except ImportError as error:
    print(f"skipped: {error}")
    sys.exit(77)

COMMAND = sys.argv[1:]


def crc32c(data: bytes) -> int:
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = (crc >> 1) ^ (0x82F63B78 * (crc & 1))
    return crc ^ 0xFFFFFFFF


def run(*arguments: object) -> tuple[int, str]:
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, check=False
    )
    return done.returncode, done.stdout + done.stderr


class Resharding(unittest.TestCase):
    def setUp(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        random = np.random.default_rng(0)
        self.tensors = {
            "attention": random.normal(size=(40, 96)).astype(np.float16),
            "bias": random.normal(size=9).astype(np.float32),
            "empty": np.zeros((0, 6), np.int32),
            "experts": random.normal(size=(2, 5, 6)),
            "größe": random.integers(0, 255, (3, 7), np.uint8),
            "mask": random.integers(0, 2, (5, 3)).astype(bool),
            "step": np.array(7, np.int64),
        }
        self.model = folder / "model.safetensors"
        self.out = folder / "shards"
        self.shards = [self.out / f"shard-{i}.safetensors" for i in range(3)]
        save_file(self.tensors, self.model, metadata={"format": "pt"})

    def split(self) -> tuple[int, str]:
        return run("split", self.model, 3, self.out)

    def test_shards_hold_the_columns_and_their_checksums(self) -> None:
        self.assertEqual(self.split(), (0, "wrote 3 shards of 7 tensors\n"))
        for index, path in enumerate(self.shards):
            shard = load_file(path)
            self.assertEqual(shard.keys(), self.tensors.keys())
            metadata = {"format": "pt"}
            for name, whole in self.tensors.items():
                is_cut = name in ("attention", "empty", "experts", "mask")
                share = np.split(whole, 3, -1)[index] if is_cut else whole
                np.testing.assert_array_equal(shard[name], share, strict=True)
                metadata[f"crc32c:{name}"] = str(crc32c(share.tobytes()))
            with safetensors.safe_open(path, "numpy") as file:
                self.assertEqual(file.metadata(), metadata)
        self.assertEqual(run("verify", *self.shards)[0], 0)

    def test_damage_is_named(self) -> None:
        self.split()
        data = bytearray(self.shards[1].read_bytes())
        data[data.index(self.tensors["bias"].tobytes()) + 5] ^= 1
        self.shards[1].write_bytes(data)
        status, printed = run("verify", *self.shards)
        self.assertEqual(status, 1)
        self.assertEqual(printed.splitlines()[1], f"{self.shards[1]}: bias is damaged")

    def test_bad_files_are_refused_and_nothing_is_written(self) -> None:
        sound = self.model.read_bytes()
        for data, reason in (
            (b"", "not a safetensors file"),
            (b"some other kind of file", "not a safetensors file"),
            (sound[:50], "ends inside its header"),
            (sound[:-1], "the file ends before it does"),
            (sound.replace(b"{", b"[", 1), "its header"),
            (sound.replace(b'"U8"', b'"F4"'), "größe: the dtype F4 is not supported"),
            (sound.replace(b"[40,96]", b"[41,96]"), "attention: view_bytes"),
        ):
            self.model.write_bytes(data)
            status, printed = self.split()
            self.assertEqual(status, 2, reason)
            self.assertIn(reason, printed)
            self.assertFalse(self.out.exists())

    def test_a_file_without_checksums_does_not_verify(self) -> None:
        message = f"{self.model}: attention has no checksum\n"
        self.assertEqual(run("verify", self.model), (2, message))

    def test_earlier_shards_are_kept(self) -> None:
        self.split()
        self.assertEqual(self.split(), (2, f"{self.out} already exists\n"))
        self.assertEqual(run("verify", *self.shards)[0], 0)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
