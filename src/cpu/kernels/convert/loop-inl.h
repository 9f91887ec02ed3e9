// The loop of convert, for each pair of dtypes. One function sees to short inputs and to alignment
// for them all.
// NOLINTBEGIN(misc-definitions-in-headers)

constexpr int64_t kGroup = 2 * kVector / int64_t{sizeof(float)};

/// Reads dense elements, or with a mask of 0 the same vector every time, so one loop serves both.
template <class D>
class Factor {
 public:
  HWY_INLINE Factor(DenseInput input, std::byte* room)
      : data_(input.data != nullptr ? static_cast<const std::byte*>(input.data) : room),
        mask_(input.data != nullptr ? -1 : 0) {
    TFromD<D> value = 0;
    std::memcpy(&value, &input.repeated, sizeof value);
    store(Set(D(), value), room);
  }

  HWY_INLINE Vec<D> operator[](int64_t i) const {
    return load(D(), data_ + (i & mask_) * int64_t{sizeof(TFromD<D>)});
  }

 private:
  const std::byte* data_;
  int64_t mask_;
};

/// Takes at least a group. If more is left over, the last vectors step back to overlap the others.
template <class From, class To>
[[gnu::flatten]] HWY_NOINLINE void convert_groups(std::byte* out, const Conversion& conversion,
                                                  int64_t begin, int64_t end, bool streams) {
  constexpr bool kInDouble = std::is_same_v<From, double> || std::is_same_v<To, double>;
  using Arithmetic = std::conditional_t<kInDouble, double, float>;
  using D =
      Rebind<Arithmetic, ScalableTag<std::conditional_t<sizeof(From) == 8, double, Arithmetic>>>;
  constexpr auto kLanes = static_cast<int64_t>(MaxLanes(D()));
  constexpr bool kIsFloat8 = std::is_same_v<From, Float8>;
  const Float8Reader float8(kIsFloat8 ? traits_of(conversion.from).format : float8_e5m2::kFormat);
  const std::byte* const input = conversion.input;
  const auto read = [&](int64_t i, bool to_odd) HWY_ATTR {
    return read_as<From>(D(), input + i * int64_t{sizeof(From)}, to_odd, &float8);
  };
  const auto loop = [&](auto streamed, bool may_be_nan, auto value_at) HWY_ATTR {
    const int64_t last = end - 2 * kLanes;
    int64_t i = begin;
    for (; i <= last; i += 2 * kLanes) {
      Vec<D> a = value_at(i);
      Vec<D> b = value_at(i + kLanes);
      if (may_be_nan) make_nans_plain(a, b);
      write_as<To>(a, b, out + i * int64_t{sizeof(To)}, streamed);
    }
    if (i < end) convert_groups<From, To>(out, conversion, last, end, false);
  };
  // Only the usual pairs get a loop that streams, since there are so many pairs.
  constexpr bool kMayStream = std::is_same_v<To, float> || std::is_same_v<From, float>;
  const auto for_each_pair = [&](auto... arguments) HWY_ATTR {
    kMayStream&& streams ? loop(std::bool_constant<kMayStream>(), arguments...)
                         : loop(std::false_type(), arguments...);
  };
  if (!conversion.scaled) {
    return for_each_pair(!std::is_integral_v<From>,
                         [&](int64_t i) HWY_ATTR { return read(i, sizeof(To) == 2); });
  }
  HWY_ALIGN std::byte room[2][size_t{kVector}];
  const Factor<D> scale(conversion.scale, room[0]);
  const Factor<D> shift(conversion.shift, room[1]);
  for_each_pair(true,
                [&](int64_t i) HWY_ATTR { return MulAdd(read(i, false), scale[i], shift[i]); });
}

using GroupKernel = void (*)(std::byte* out, const Conversion&, int64_t begin, int64_t end,
                             bool streams);

/// In the order of DType.
template <class From>
constexpr std::array<GroupKernel, 4> kFrom{
    convert_groups<From, float16>, convert_groups<From, bfloat16>, convert_groups<From, float>,
    convert_groups<From, double>};

/// For each source, and each result.
constexpr auto kGroupKernels = [] {
  std::array<const std::array<GroupKernel, 4>*, kDTypeTraits.size()> table = {};
  for (size_t from = 0; from < table.size(); ++from) {
    table[from] =
        visit_source(static_cast<DType>(from), []<class From>(From) { return &kFrom<From>; });
  }
  return table;
}();

/// For fewer elements than a group, which are copied to one and back.
HWY_NOINLINE void convert_few(GroupKernel kernel, std::byte* out, Conversion conversion,
                              int64_t begin, int64_t count) {
  constexpr int64_t kRoom = kGroup * int64_t{sizeof(double)};
  HWY_ALIGN std::byte room[4][size_t{kRoom}];
  const auto size = [](DType dtype) { return static_cast<int64_t>(size_of(dtype)); };
  const auto padded = [&](std::byte* buffer, const void* from, int64_t element)
                          HWY_ATTR -> std::byte* {
    if (from == nullptr) return nullptr;
    for (int64_t i = 0; i < kRoom; i += kVector) store(Zero(Bytes()), buffer + i);
    copy_short<kRoom>(buffer, static_cast<const std::byte*>(from) + begin * element,
                      count * element);
    return buffer;
  };
  const int64_t factor = size(arithmetic_dtype(conversion.to, conversion.from));
  conversion.input = padded(room[1], conversion.input, size(conversion.from));
  conversion.scale.data = padded(room[2], conversion.scale.data, factor);
  conversion.shift.data = padded(room[3], conversion.shift.data, factor);
  kernel(room[0], conversion, 0, kGroup, false);
  copy_short<kRoom>(out + begin * size(conversion.to), room[0], count * size(conversion.to));
}

/// Aligns the stores, and streams them if that is wanted. It is not for converting in place.
HWY_NOINLINE void convert_many(GroupKernel kernel, const DenseOutput& output,
                               const Conversion& conversion) {
  auto* const out = static_cast<std::byte*>(output.data);
  const auto count = static_cast<int64_t>(output.count);
  const size_t lead = (0 - reinterpret_cast<uintptr_t>(out)) % kCacheLine;
  const size_t element = size_of(conversion.to);
  if (lead % element != 0) return kernel(out, conversion, 0, count, false);
  const auto done = static_cast<int64_t>(lead / element);
  if (done > 0) kernel(out, conversion, 0, std::max(done, kGroup), false);
  if (output.stores != Stores::kStreamed) return kernel(out, conversion, done, count, false);
  const int64_t end = done + (count - done) / kGroup * kGroup;
  if (done < end) kernel(out, conversion, done, end, true);
  if (end < count) kernel(out, conversion, count - kGroup, count, false);
}

HWY_INLINE void convert_dense(const DenseOutput& output, const Conversion& conversion) {
  const GroupKernel kernel =
      (*kGroupKernels[static_cast<size_t>(conversion.from)])[static_cast<size_t>(conversion.to) -
                                                             static_cast<size_t>(DType::kFloat16)];
  auto* const out = static_cast<std::byte*>(output.data);
  const auto count = static_cast<int64_t>(output.count);
  const bool in_place =
      out == conversion.input || out == conversion.scale.data || out == conversion.shift.data;
  if (!in_place && count >= tuning::kLeastAlignedConversion)
    return convert_many(kernel, output, conversion);
  if (!in_place && count >= kGroup) return kernel(out, conversion, 0, count, false);
  const int64_t whole = count / kGroup * kGroup;
  if (whole > 0) kernel(out, conversion, 0, whole, false);
  if (whole < count) convert_few(kernel, out, conversion, whole, count - whole);
}

// NOLINTEND(misc-definitions-in-headers)
