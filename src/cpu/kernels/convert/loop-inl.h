// The loop of convert, for each pair of dtypes. Those take whole groups of elements, and one
// function sees to the ends for them all.
// NOLINTBEGIN(misc-definitions-in-headers)

constexpr int64_t kGroup = 2 * kVector / int64_t{sizeof(float)};

/// Dense elements, or with a mask of 0 the same vector every time, so that one loop serves both.
struct Factor {
  const std::byte* at(int64_t bytes) const { return data + (bytes & mask); }

  const std::byte* data;
  int64_t mask;
};

struct Operands {
  std::byte* out;
  const std::byte* input;
  Factor scale;
  Factor shift;
  DType from;
  bool scaled;
};

template <class From, class To>
HWY_NOINLINE void convert_groups(const Operands& operands, int64_t begin, int64_t end,
                                 bool streams) {
  constexpr bool kInDouble = std::is_same_v<From, double> || std::is_same_v<To, double>;
  using Arithmetic = std::conditional_t<kInDouble, double, float>;
  const Rebind<Arithmetic, ScalableTag<std::conditional_t<sizeof(From) == 8, double, Arithmetic>>>
      d;
  constexpr auto kLanes = static_cast<int64_t>(MaxLanes(decltype(d)()));
  // Local copies: byte stores may alias what a reference points to, and force reloads.
  const Operands own = operands;
  const Float8Reader float8(std::is_same_v<From, Float8> ? traits_of(own.from).format
                                                         : float8_e5m2::kFormat);

  const auto for_each_pair = [&](auto value_at) HWY_ATTR {
    for (int64_t i = begin; i < end; i += 2 * kLanes) {
      write_as<To>(value_at(i), value_at(i + kLanes), own.out + i * int64_t{sizeof(To)}, streams);
    }
  };
  const auto read = [&](int64_t i, bool to_odd) HWY_ATTR {
    return read_as<From>(d, own.input + i * int64_t{sizeof(From)}, to_odd, &float8);
  };
  if (own.scaled) {
    return for_each_pair([&](int64_t i) HWY_ATTR {
      const int64_t at = i * int64_t{sizeof(Arithmetic)};
      return with_plain_nan(
          MulAdd(read(i, false), load(d, own.scale.at(at)), load(d, own.shift.at(at))));
    });
  }
  for_each_pair([&](int64_t i) HWY_ATTR {
    const auto value = read(i, sizeof(To) == 2);
    return std::is_integral_v<From> ? value : with_plain_nan(value);
  });
}

using GroupKernel = void (*)(const Operands&, int64_t begin, int64_t end, bool streams);

/// In the order of DType.
template <class From>
constexpr std::array<GroupKernel, 4> kFrom{
    convert_groups<From, float16>, convert_groups<From, bfloat16>, convert_groups<From, float>,
    convert_groups<From, double>};

HWY_INLINE GroupKernel kernel_for(DType to, DType from) {
  const auto index = static_cast<size_t>(to) - static_cast<size_t>(DType::kFloat16);
  return visit_source(from, [index]<class From>(From) { return kFrom<From>[index]; });
}

/// For fewer elements than a group, which are copied to one and back.
HWY_NOINLINE void convert_few(GroupKernel kernel, const Operands& operands, DType to, int64_t begin,
                              int64_t count) {
  constexpr int64_t kRoom = kGroup * int64_t{sizeof(double)};
  HWY_ALIGN std::byte room[4][size_t{kRoom}];
  const auto size = [](DType dtype) { return static_cast<int64_t>(size_of(dtype)); };
  const auto padded = [&](std::byte* buffer, const std::byte* from, int64_t element) HWY_ATTR {
    for (int64_t i = 0; i < kGroup * element; i += kVector) store(Zero(Bytes()), buffer + i);
    copy_short<kRoom>(buffer, from + begin * element, count * element);
    return buffer;
  };
  Operands group = operands;
  group.out = room[0];
  group.input = padded(room[1], operands.input, size(operands.from));
  const int64_t factor = size(arithmetic_dtype(to, operands.from));
  if (group.scale.mask != 0) group.scale.data = padded(room[2], operands.scale.data, factor);
  if (group.shift.mask != 0) group.shift.data = padded(room[3], operands.shift.data, factor);
  kernel(group, 0, kGroup, false);
  copy_short<kRoom>(operands.out + begin * size(to), room[0], count * size(to));
}

HWY_INLINE void convert_dense(const DenseOutput& out, const Conversion& conversion) {
  Operands operands{static_cast<std::byte*>(out.data),
                    conversion.input,
                    {},
                    {},
                    conversion.from,
                    conversion.scaled};
  HWY_ALIGN std::byte repeated[2][size_t{kVector}];
  const auto factor = [&](DenseInput input, std::byte* room) HWY_ATTR -> Factor {
    if (input.data != nullptr) return {static_cast<const std::byte*>(input.data), -1};
    const bool is_double = arithmetic_dtype(conversion.to, conversion.from) == DType::kFloat64;
    const uint64_t bits = is_double ? input.repeated : (input.repeated & UINT32_MAX) * 0x100000001;
    store(Set(ScalableTag<uint64_t>(), bits), room);
    return {room, 0};
  };
  if (conversion.scaled) {
    operands.scale = factor(conversion.scale, repeated[0]);
    operands.shift = factor(conversion.shift, repeated[1]);
  }
  const GroupKernel kernel = kernel_for(conversion.to, conversion.from);
  const auto count = static_cast<int64_t>(out.count);
  // Unless it is in place, the first and last groups can overlap their neighbours.
  const bool may_overlap = count >= kGroup && out.data != conversion.input &&
                           out.data != conversion.scale.data && out.data != conversion.shift.data;
  const auto lead = (0 - reinterpret_cast<uintptr_t>(out.data)) % kCacheLine;
  const bool aligns =
      may_overlap && count >= tuning::kLeastAlignedConversion && lead % size_of(conversion.to) == 0;
  const int64_t begin = aligns ? static_cast<int64_t>(lead / size_of(conversion.to)) : 0;
  const int64_t end = begin + (count - begin) / kGroup * kGroup;
  for (int64_t i = 0; i < begin; i += kGroup) kernel(operands, i, i + kGroup, false);
  if (begin < end) kernel(operands, begin, end, aligns && out.stores == Stores::kStreamed);
  if (end == count) return;
  may_overlap ? kernel(operands, count - kGroup, count, false)
              : convert_few(kernel, operands, conversion.to, end, count - end);
}

// NOLINTEND(misc-definitions-in-headers)
