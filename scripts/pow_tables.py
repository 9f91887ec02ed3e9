"""Prints src/math/pow_tables.h, to be passed through clang-format. Needs mpmath."""

from dataclasses import dataclass

from mpmath import atanh, chebyfit, log, mp, mpf, nint, sqrt, workprec

mp.prec = 300
LN2 = log(2)

HEADER = """\
// The constants of pow. Printed by scripts/pow_tables.py; changing one changes results.
#pragma once

namespace tenon::math {

/// Stands for hi + lo.
template <class V>
struct Split {
  V hi, lo;
};

enum class PowTable { kLog2, kExp2 };

/// The tables are small enough to sit in vector registers.
template <class T>
struct PowConstants;
"""


@dataclass
class Format:
    name: str
    suffix: str
    digits: int
    exponent_bits: int
    index_bits: int
    log_terms: int
    exp_terms: int

    def round(self, value: mpf) -> mpf:
        with workprec(self.digits):
            return +value

    def literal(self, value: mpf) -> str:
        mantissa, exponent = float(self.round(value)).hex().split("p")
        return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}{self.suffix}"

    def series(self, name: str, values: list[mpf]) -> str:
        return (
            f"static constexpr {self.name} {name}[] = {{{', '.join(map(self.literal, values))}}};"
        )

    def table(self, name: str, values: list[mpf], heads: list[mpf]) -> str:
        pairs = (f"{{{self.literal(h)}, {self.literal(v - h)}}}" for v, h in zip(values, heads))
        return f"static constexpr Split<{self.name}> {name}[] = {{{', '.join(pairs)}}};"


def constants(form: Format) -> str:
    size = 2**form.index_bits
    logs = [log(1 + mpf(i) / size) / LN2 for i in range(size)]
    grid = 2 ** (form.digits - form.exponent_bits)
    powers = [mpf(2) ** (mpf(j) / size) for j in range(size)]

    *log_series, slope = chebyfit(
        lambda u: 2 / LN2 * atanh(sqrt(u)) / sqrt(u),
        [0, (1 / mpf(4 * size + 1)) ** 2],
        form.log_terms,
    )
    half_step = 0.501 / size
    exp_series = chebyfit(
        lambda r: (2**r - 1) / r if r else LN2, [-half_step, half_step], form.exp_terms
    )
    return f"""
template <>
struct PowConstants<{form.name}> {{
static constexpr int kIndexBits = {form.index_bits};

// log2 of each centre, 1 + i / {size}. Adding any exponent to a `hi` is exact.
{form.table("kLog2Table", logs, [nint(v * grid) / grid for v in logs])}

// 2^(i / {size}).
{form.table("kExp2Table", powers, [form.round(p) for p in powers])}

// 2 atanh(s) / ln 2 = s * (kLogSlope + kLogSeries(s^2)), highest degree first.
static constexpr {form.name} kLogSlope = {form.literal(slope)};
{form.series("kLogSeries", [*log_series, slope - form.round(slope)])}

// 2^r = 1 + r * kExpSeries(r).
{form.series("kExpSeries", exp_series)}
}};"""


print(HEADER, end="")
print(constants(Format("float", "F", 24, 8, index_bits=3, log_terms=3, exp_terms=4)))
print(constants(Format("double", "", 53, 11, index_bits=4, log_terms=5, exp_terms=7)))
print("\n}  // namespace tenon::math")
