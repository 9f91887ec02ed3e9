"""Runs what docs/migrating.md says of other libraries: migrating_test.py NumPy|PyTorch."""

import importlib.util
import sys
import unittest
import warnings
import zlib
from math import inf
from typing import Any

import numpy as np

SKIPPED = 77

if sys.argv[1] == "PyTorch":
    if importlib.util.find_spec("torch") is None:
        print(f"Skipped: {sys.executable} has no PyTorch")
        sys.exit(SKIPPED)
    import torch
    from torch.nn.utils.rnn import pad_sequence


class Claims(unittest.TestCase):
    def setUp(self) -> None:
        warnings.simplefilter("ignore")  # Of the overflows and resizes that are under test.

    def holds(self, array: Any, expected: Any) -> None:
        """Compares as text, which tells 1 from 1.0 and 0.0 from -0.0, and matches NaN."""
        self.assertEqual(str(array.tolist()), str(expected))


class NumPy(Claims):
    def test_calls(self) -> None:
        a, b = np.array([1, 2]), np.array([3, 4])
        self.holds(np.full(2, 7, np.int32), [7, 7])
        self.holds(np.power(a, b), [1, 16])
        self.holds(np.stack([a, b], -1), [[1, 3], [2, 4]])
        self.holds(np.concatenate([a, b]), [1, 2, 3, 4])
        self.assertTrue(np.empty((2, 3)).T.copy().flags.c_contiguous)
        a.fill(5)
        self.holds(a, [5, 5])

    def test_views(self) -> None:
        a = np.arange(18).reshape(2, 9)
        for view, expected in [
            (a[:, 2:8:3], [[2, 5], [11, 14]]),
            (a[:, 4], [4, 13]),
            (a[:, :2].transpose(1, 0), [[0, 9], [1, 10]]),
            (np.flip(a[:, :2], 0), [[9, 10], [0, 1]]),
            (np.expand_dims(a[:, 0], 0), [[0, 9]]),
            (np.broadcast_to(a[:, :1], (2, 2)), [[0, 0], [9, 9]]),
        ]:
            self.holds(view, expected)
            self.assertTrue(np.shares_memory(view, a))

    def test_mixed_dtypes_promote(self) -> None:
        for join in (np.stack, np.concatenate):
            self.assertEqual(join([np.ones(1, "i1"), np.ones(1, "f4")]).dtype, "f4")
        self.holds(np.power(np.array([2]), np.array([2.0])), [4.0])

    def test_out_casts_and_broadcasts(self) -> None:
        self.holds(np.power(np.array([3]), 2, out=np.empty(2, "f4")), [9.0, 9.0])
        self.holds(np.concatenate([np.array([3])], out=np.empty(1, "f4")), [3.0])
        self.holds(np.stack([np.array([3])], out=np.empty((1, 1), "f4")), [[3.0]])

    def test_copyto_broadcasts_and_casts(self) -> None:
        out = np.empty((2, 2))
        np.copyto(out, np.array([1, 2]))
        self.holds(out, [[1.0, 2.0], [1.0, 2.0]])

    def test_overlap(self) -> None:
        a, b, c, d = (np.arange(1, 5) for _ in range(4))
        self.holds(np.power(a[:-1], 2, out=a[1:]), [1, 4, 9])
        np.copyto(b[1:], b[:-1])
        self.holds(b, [1, 1, 2, 3])
        self.holds(np.concatenate([c[2:], c[:2]], out=c), [3, 4, 3, 4])
        self.holds(np.stack([d[2:], d[:2]], out=d.reshape(2, 2)), [[3, 4], [3, 4]])

    def test_fill_value_that_does_not_fit(self) -> None:
        self.holds(np.full(2, 1.5, np.int32), [1, 1])
        self.holds(np.full(2, 1e5, np.float16), [inf, inf])

    def test_power_of_one_half(self) -> None:
        a = np.array([-inf, -0.0])
        self.holds(a**0.5, "[nan, -0.0]")
        self.holds(a ** np.full(2, 0.5), [inf, 0.0])

    def test_negative_integer_exponent(self) -> None:
        for exponent in (-1, np.array([-1])):
            self.assertRaises(ValueError, np.power, np.array([2]), exponent)

    def test_scalars(self) -> None:
        self.holds(np.array([4]) ** 0.5, [2.0])
        self.holds(np.array([1000], np.float16) ** 1.3, [7932.0])
        self.holds(1.3 ** np.array([30], np.float16), [2608.0])  # 1.3 ** 30 is 2620.

    def test_complex_power(self) -> None:
        self.assertAlmostEqual(np.power(np.array([1j]), 2)[0], -1)

    def test_split_gives_views(self) -> None:
        a = np.arange(4)
        parts = np.split(a, [1, 3])
        self.assertEqual([part.tolist() for part in parts], [[0], [1, 2], [3]])
        self.assertTrue(np.shares_memory(parts[1], a))

    @unittest.skipUnless(hasattr(np, "unstack"), "it came in NumPy 2.1")
    def test_unstack_gives_views(self) -> None:
        a = np.arange(4).reshape(2, 2)
        column = np.unstack(a, axis=1)[1]
        self.holds(column, [1, 3])
        self.assertTrue(np.shares_memory(column, a))

    def test_slices(self) -> None:
        self.holds(np.arange(3)[1:99], [1, 2])
        self.holds(np.arange(3)[::-1], [2, 1, 0])

    def test_reshape_copies_where_it_must(self) -> None:
        a = np.arange(6).reshape(2, 3)
        self.assertTrue(np.shares_memory(a.reshape(-1), a))
        self.assertFalse(np.shares_memory(a.T.reshape(-1), a))

    def test_strides_and_rank(self) -> None:
        self.assertEqual(np.empty((2, 3), np.float32).strides, (12, 4))
        self.assertEqual(np.empty([1] * 9).ndim, 9)

    def test_zlib_has_another_polynomial(self) -> None:
        self.assertEqual(zlib.crc32(b"123456789"), 0xCBF43926)  # CRC32C gives 0xE3069283.

    def test_example(self) -> None:
        x = np.array([1, 2, 3])
        self.holds(np.stack([x, x**2], axis=-1)[::-1], [[3, 9], [2, 4], [1, 1]])


def is_view(part: Any, whole: Any) -> bool:
    return np.shares_memory(part.numpy(), whole.numpy())


class PyTorch(Claims):
    def test_calls(self) -> None:
        a, b = torch.tensor([1, 2]), torch.tensor([3, 4])
        self.holds(torch.full((2,), 7), [7, 7])
        self.holds(torch.pow(a, b), [1, 16])
        self.holds(torch.stack([a, b], -1), [[1, 3], [2, 4]])
        self.holds(torch.cat([a, b]), [1, 2, 3, 4])
        self.holds(a.fill_(5), [5, 5])

    def test_clone_is_dense_only_on_request(self) -> None:
        t = torch.empty(2, 3).T
        self.assertFalse(t.clone().is_contiguous())
        self.assertTrue(t.clone(memory_format=torch.contiguous_format).is_contiguous())

    def test_meta_tensors_infer_shapes(self) -> None:
        t = torch.empty(2, 3, device="meta")
        self.assertEqual(torch.stack([t, t], 1).shape, (2, 2, 3))

    def test_views(self) -> None:
        t = torch.arange(18).view(2, 9)
        for view, expected in [
            (t[:, 2:8:3], [[2, 5], [11, 14]]),
            (t.select(1, 4), [4, 13]),
            (t[:, :2].permute(1, 0), [[0, 9], [1, 10]]),
            (t[:, 0].unsqueeze(0), [[0, 9]]),
            (t[:, :1].expand(2, 2), [[0, 0], [9, 9]]),
        ]:
            self.holds(view, expected)
            self.assertTrue(is_view(view, t))
        self.assertFalse(is_view(t.flip(0), t))

    def test_mixed_dtypes_promote(self) -> None:
        whole, real = torch.tensor([2]), torch.tensor([2.0])
        for result in (torch.stack([whole, real]), torch.cat([whole, real]), whole**real):
            self.assertEqual(result.dtype, torch.float32)

    def test_out_casts_and_resizes(self) -> None:
        t = torch.tensor([3])
        self.holds(torch.pow(t, t, out=torch.empty(5)), [27.0])
        self.holds(torch.cat([t], out=torch.empty(5)), [3.0])
        self.holds(torch.stack([t], out=torch.empty(5)), [[3.0]])

    def test_copy_broadcasts_and_casts(self) -> None:
        self.holds(torch.empty(2, 2).copy_(torch.tensor([1, 2])), [[1.0, 2.0], [1.0, 2.0]])

    def test_overlap(self) -> None:
        t = torch.arange(4.0)
        for call in (
            lambda: torch.pow(t[:-1], 2, out=t[1:]),
            lambda: t[1:].copy_(t[:-1]),
            lambda: torch.cat([t[2:], t[:2]], out=t),
            lambda: torch.stack([t[2:], t[:2]], out=t.view(2, 2)),
        ):
            self.assertRaisesRegex(RuntimeError, "memory location", call)

    def test_fill_value_that_does_not_fit(self) -> None:
        self.holds(torch.full((2,), 1.5, dtype=torch.int32), [1, 1])
        with self.assertRaisesRegex(RuntimeError, "overflow"):
            torch.full((2,), 1e5, dtype=torch.float16)

    def test_power_of_one_half(self) -> None:
        t = torch.tensor([-inf, -0.0])
        self.holds(t**0.5, "[nan, -0.0]")
        self.holds(t ** torch.full((2,), 0.5), [inf, 0.0])

    def test_negative_integer_exponent(self) -> None:
        t = torch.tensor([2, 0, 1, -1])
        self.holds(t ** torch.full((4,), -1), [0, 0, 1, -1])
        self.assertRaisesRegex(RuntimeError, "negative", torch.pow, t, -1)

    def test_scalars(self) -> None:
        self.holds(torch.tensor([4]) ** 0.5, [2.0])
        self.holds(torch.tensor([1000], dtype=torch.float16) ** 1.3, [7932.0])
        self.holds(1.3 ** torch.tensor([30], dtype=torch.float16), [2608.0])

    def test_complex_power(self) -> None:
        self.assertAlmostEqual(torch.pow(torch.tensor([1j]), 2).item(), -1, places=5)

    def test_cat_skips_only_shape_0(self) -> None:
        t = torch.ones(2, 3)
        self.assertEqual(torch.cat([t, torch.empty(0)]).shape, (2, 3))
        self.assertRaises(RuntimeError, torch.cat, [t, torch.empty(0, 5)])

    def test_unbind_and_split_give_views(self) -> None:
        t = torch.arange(4)
        parts = torch.split(t, [1, 3])
        self.assertEqual([part.tolist() for part in parts], [[0], [1, 2, 3]])
        self.assertTrue(is_view(parts[1], t))
        column = torch.unbind(t.view(2, 2), 1)[1]
        self.holds(column, [1, 3])
        self.assertTrue(is_view(column, t))

    def test_pad_sequence_pads_only_the_first_axis(self) -> None:
        rows = [torch.tensor([1]), torch.tensor([2, 3])]
        self.holds(pad_sequence(rows, batch_first=True), [[1, 0], [2, 3]])
        with self.assertRaises(RuntimeError):
            pad_sequence([torch.ones(1, 3), torch.ones(1, 2)], batch_first=True)

    def test_slices_clamp(self) -> None:
        self.holds(torch.arange(3)[1:99], [1, 2])

    def test_reshape_copies_where_view_refuses(self) -> None:
        t = torch.arange(6).view(-1, 3)
        self.assertTrue(is_view(t.reshape(-1), t))
        self.assertFalse(is_view(t.T.reshape(-1), t))
        self.assertRaises(RuntimeError, t.T.view, -1)

    def test_strides_and_rank(self) -> None:
        self.assertEqual(torch.empty(2, 3).stride(), (3, 1))
        self.assertEqual(torch.empty([1] * 9).dim(), 9)


if __name__ == "__main__":
    unittest.main()
