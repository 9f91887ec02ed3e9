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

template <>
struct PowConstants<float> {
  static constexpr int kIndexBits = 3;

  // log2 of each centre, 1 + i / 8. Adding any exponent to a `hi` is exact.
  static constexpr Split<float> kLog2Table[] = {{0x0p+0F, 0x0p+0F},
                                                {0x1.5cp-3F, 0x1.a39fbep-19F},
                                                {0x1.49a8p-2F, -0x1.ed0cbap-20F},
                                                {0x1.d674p-2F, 0x1.3e032ep-18F},
                                                {0x1.2b8p-1F, 0x1.a39fbep-20F},
                                                {0x1.66ap-1F, 0x1.1c8f12p-22F},
                                                {0x1.9d5ep-1F, -0x1.80abfcp-19F},
                                                {0x1.d054p-1F, -0x1.25b3eep-22F}};

  // 2^(i / 8).
  static constexpr Split<float> kExp2Table[] = {{0x1p+0F, 0x0p+0F},
                                                {0x1.172b84p+0F, -0x1.c15742p-27F},
                                                {0x1.306fep+0F, 0x1.4636e2p-25F},
                                                {0x1.4bfdaep+0F, -0x1.593abcp-25F},
                                                {0x1.6a09e6p+0F, 0x1.9fcef4p-26F},
                                                {0x1.8ace54p+0F, 0x1.15506ep-27F},
                                                {0x1.ae89fap+0F, -0x1.a94b14p-26F},
                                                {0x1.d5818ep+0F, -0x1.822dbcp-27F}};

  // 2 atanh(s) / ln 2 = s * (kLogSlope + kLogSeries(s^2)), highest degree first.
  static constexpr float kLogSlope = 0x1.715476p+1F;
  static constexpr float kLogSeries[] = {0x1.27c14p-1F, 0x1.ec7098p-1F, 0x1.4af6b4p-25F};

  // 2^r = 1 + r * kExpSeries(r).
  static constexpr float kExpSeries[] = {0x1.3b2fc8p-7F, 0x1.c6bb84p-5F, 0x1.ebfbep-3F,
                                         0x1.62e43p-1F};
};

template <>
struct PowConstants<double> {
  static constexpr int kIndexBits = 4;

  // log2 of each centre, 1 + i / 16. Adding any exponent to a `hi` is exact.
  static constexpr Split<double> kLog2Table[] = {{0x0p+0, 0x0p+0},
                                                 {0x1.663f6fac9p-4, 0x1.3167ccc538261p-44},
                                                 {0x1.5c01a39fbep-3, -0x1.2f0c0bfe9dbecp-44},
                                                 {0x1.fbc16b9026p-3, 0x1.0144751b3314fp-44},
                                                 {0x1.49a784bcd2p-2, -0x1.1d406db502403p-44},
                                                 {0x1.91bba891f1p-2, 0x1.c22d2cad415aep-44},
                                                 {0x1.d6753e032fp-2, -0x1.7c407050799bfp-44},
                                                 {0x1.0c10500d638p-1, 0x1.532c412ba94dbp-44},
                                                 {0x1.2b803473f78p-1, 0x1.6879fa00b120ap-44},
                                                 {0x1.49a784bcd18p-1, 0x1.c57f2495fb7fap-44},
                                                 {0x1.66a008e4788p-1, 0x1.979a5db68721dp-46},
                                                 {0x1.82809d5be7p-1, 0x1.cb6f70109b0f1p-47},
                                                 {0x1.9d5d9fd501p-1, 0x1.66cccab240e9p-46},
                                                 {0x1.b74948f553p-1, 0x1.6d25a5b8a19b2p-44},
                                                 {0x1.d053f6d2608p-1, 0x1.2ce6312ebb81dp-46},
                                                 {0x1.e88c6b36268p-1, 0x1.395510d1e3f81p-44}};

  // 2^(i / 16).
  static constexpr Split<double> kExp2Table[] = {{0x1p+0, 0x0p+0},
                                                 {0x1.0b5586cf9890fp+0, 0x1.8a62e4adc610bp-54},
                                                 {0x1.172b83c7d517bp+0, -0x1.19041b9d78a76p-55},
                                                 {0x1.2387a6e756238p+0, 0x1.9b07eb6c70573p-54},
                                                 {0x1.306fe0a31b715p+0, 0x1.6f46ad23182e4p-55},
                                                 {0x1.3dea64c123422p+0, 0x1.ada0911f09ebcp-55},
                                                 {0x1.4bfdad5362a27p+0, 0x1.d4397afec42e2p-56},
                                                 {0x1.5ab07dd485429p+0, 0x1.6324c054647adp-54},
                                                 {0x1.6a09e667f3bcdp+0, -0x1.bdd3413b26456p-54},
                                                 {0x1.7a11473eb0187p+0, -0x1.41577ee04992fp-55},
                                                 {0x1.8ace5422aa0dbp+0, 0x1.6e9f156864b27p-54},
                                                 {0x1.9c49182a3f09p+0, 0x1.c7c46b071f2bep-56},
                                                 {0x1.ae89f995ad3adp+0, 0x1.7a1cd345dcc81p-54},
                                                 {0x1.c199bdd85529cp+0, 0x1.11065895048ddp-55},
                                                 {0x1.d5818dcfba487p+0, 0x1.2ed02d75b3707p-55},
                                                 {0x1.ea4afa2a490dap+0, -0x1.e9c23179c2893p-54}};

  // 2 atanh(s) / ln 2 = s * (kLogSlope + kLogSeries(s^2)), highest degree first.
  static constexpr double kLogSlope = 0x1.71547652b82fep+1;
  static constexpr double kLogSeries[] = {0x1.4873c754b9ee8p-2, 0x1.a617607f344b5p-2,
                                          0x1.2776c50effba4p-1, 0x1.ec709dc3a03fdp-1,
                                          0x1.777df621eb98cp-55};

  // 2^r = 1 + r * kExpSeries(r).
  static constexpr double kExpSeries[] = {
      0x1.ffcd7c61ba4bap-17, 0x1.430a4a9f3cad3p-13, 0x1.5d87fe78460e5p-10, 0x1.3b2ab6fb08744p-7,
      0x1.c6b08d704a0c1p-5,  0x1.ebfbdff82c594p-3,  0x1.62e42fefa39efp-1};
};

}  // namespace tenon::math
