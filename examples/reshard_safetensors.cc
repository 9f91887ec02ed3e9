// Cuts a safetensors checkpoint into shards for tensor parallelism, and verifies such shards.
//
//   reshard_safetensors split FILE COUNT FOLDER    makes FOLDER, with shard-0.safetensors and so on
//   reshard_safetensors verify SHARD...
//
// A matrix whose last axis divides by COUNT is cut along it. Every other tensor goes whole to each
// shard. A shard is a safetensors file too, whose metadata has the CRC32C of each tensor. The exit
// status is 0 if all is well, 1 if a tensor is damaged, and 2 for any other failure.
#include <tenon/tenon.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

static_assert(std::endian::native == std::endian::little);

namespace fs = std::filesystem;
using nlohmann::json;
using tenon::DType;

constexpr const char* kMetadata = "__metadata__";

std::string crc_key(const std::string& tensor) { return "crc32c:" + tensor; }

DType dtype_named(const std::string& name) {
  static const std::map<std::string, DType> dtypes{{"BOOL", DType::kBool},
                                                   {"U8", DType::kUInt8},
                                                   {"I8", DType::kInt8},
                                                   {"U16", DType::kUInt16},
                                                   {"I16", DType::kInt16},
                                                   {"U32", DType::kUInt32},
                                                   {"I32", DType::kInt32},
                                                   {"U64", DType::kUInt64},
                                                   {"I64", DType::kInt64},
                                                   {"F8_E4M3", DType::kFloat8E4M3FN},
                                                   {"F8_E5M2", DType::kFloat8E5M2},
                                                   {"F8_E4M3FNUZ", DType::kFloat8E4M3FNUZ},
                                                   {"F8_E5M2FNUZ", DType::kFloat8E5M2FNUZ},
                                                   {"F8_E8M0", DType::kFloat8E8M0FNU},
                                                   {"F16", DType::kFloat16},
                                                   {"BF16", DType::kBFloat16},
                                                   {"F32", DType::kFloat32},
                                                   {"F64", DType::kFloat64},
                                                   {"C64", DType::kComplex64}};
  if (!dtypes.contains(name)) throw std::runtime_error("the dtype " + name + " is not supported");
  return dtypes.at(name);
}

/// Runs `step`, and starts the message of any failure with `subject`.
template <class Step>
auto about(const std::string& subject, Step step) {
  try {
    return step();
  } catch (const std::exception& error) {
    throw std::runtime_error(subject + ": " + error.what());
  }
}

/// A file in memory: the length of its JSON header in 64 bits, the header, and the tensors' bytes.
struct Checkpoint {
  explicit Checkpoint(const fs::path& path) : bytes(fs::file_size(path)) {
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
      throw std::runtime_error("cannot read it");
    }
    uint64_t length = 0;
    if (bytes.size() >= sizeof length) std::memcpy(&length, bytes.data(), sizeof length);
    if (length == 0 || length > bytes.size() - sizeof length) {
      throw std::runtime_error("it is not a safetensors file, or ends inside its header");
    }
    const std::span<const char> rest = std::span(bytes).subspan(sizeof length);
    header =
        about("its header", [&] { return json::parse(rest.first(length)).get<json::object_t>(); });
    for (const auto& item : header.items()) {
      if (item.key() == kMetadata) continue;
      names.push_back(item.key());
      tensors.push_back(
          about(item.key(), [&] { return tensor_in(rest.subspan(length), item.value()); }));
    }
  }
  Checkpoint(const Checkpoint&) = delete;

  static tenon::View tensor_in(std::span<const char> data, const json& entry) {
    const auto [begin, end] = entry.at("data_offsets").get<std::pair<uint64_t, uint64_t>>();
    if (begin > end || end > data.size()) throw std::runtime_error("the file ends before it does");
    tenon::View tensor =
        tenon::view_bytes(data.subspan(begin, end - begin), dtype_named(entry.at("dtype")),
                          entry.at("shape").get<std::vector<int64_t>>())
            .value();
    if (tensor.size_bytes() != end - begin)
      throw std::runtime_error("it has more bytes than its shape");
    return tensor;
  }

  std::vector<char> bytes;
  json header;
  std::vector<std::string> names;
  std::vector<tenon::View> tensors;
};

tenon::View share_of(const tenon::View& tensor, int64_t shard, int64_t count) {
  const int rank = tensor.shape().rank();
  if (rank < 2 || tensor.shape()[rank - 1] % count != 0) return tensor;
  const int64_t columns = tensor.shape()[rank - 1] / count;
  return tensor.slice(-1, shard * columns, (shard + 1) * columns).value();
}

void write_shard(const fs::path& path, const Checkpoint& whole, int64_t shard, int64_t count,
                 const tenon::Context& context) {
  std::vector<tenon::View> shares;
  size_t size = 0;
  for (const tenon::View& tensor : whole.tensors)
    size += shares.emplace_back(share_of(tensor, shard, count)).size_bytes();

  // The largest elements go first, which keeps every tensor aligned.
  json header = whole.header;
  std::vector<char> data(size);
  std::vector<tenon::MutableView> places(shares.size());
  size_t end = 0;
  for (size_t element = 8; element > 0; element /= 2) {
    for (size_t i = 0; i < shares.size(); ++i) {
      if (tenon::size_of(shares[i].dtype()) != element) continue;
      places[i] = tenon::view(data.data() + end, shares[i].dtype(), shares[i].shape());
      header[whole.names[i]]["shape"] = shares[i].shape().dims();
      header[whole.names[i]]["data_offsets"] = {end, end + shares[i].size_bytes()};
      end += shares[i].size_bytes();
    }
  }

  std::vector<uint32_t> crcs(shares.size());
  tenon::copy_with_crc32c(places, shares, tenon::view(crcs), context).value();

  for (size_t i = 0; i < crcs.size(); ++i)
    header[kMetadata][crc_key(whole.names[i])] = std::to_string(crcs[i]);
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');
  const uint64_t length = text.size();
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(&length), sizeof length) << text;
  if (!file.write(data.data(), std::ssize(data)).flush())
    throw std::runtime_error("cannot write " + path.string());
}

void split(const fs::path& path, std::string_view count_text, const fs::path& folder,
           const tenon::Context& context) {
  int64_t count = 0;
  const auto parsed =
      std::from_chars(count_text.data(), count_text.data() + count_text.size(), count);
  if (count < 1 || parsed.ptr != count_text.data() + count_text.size())
    throw std::runtime_error("COUNT must be a positive whole number");
  const Checkpoint whole = about(path.string(), [&] { return Checkpoint(path); });
  if (!fs::create_directory(folder)) throw std::runtime_error(folder.string() + " already exists");
  try {
    for (int64_t shard = 0; shard < count; ++shard) {
      write_shard(folder / ("shard-" + std::to_string(shard) + ".safetensors"), whole, shard, count,
                  context);
    }
  } catch (...) {
    fs::remove_all(folder);  // Some of the shards would be of no use.
    throw;
  }
  std::cout << "wrote " << count << " shards of " << whole.tensors.size() << " tensors\n";
}

bool verify(const fs::path& path, const tenon::Context& context) {
  const Checkpoint shard(path);
  std::vector<uint32_t> crcs(shard.tensors.size());
  tenon::crc32c_each_into(tenon::view(crcs), shard.tensors, context).value();

  const json stored = shard.header.value(kMetadata, json::object());
  bool sound = true;
  for (size_t i = 0; i < crcs.size(); ++i) {
    const std::string key = crc_key(shard.names[i]);
    if (!stored.contains(key)) throw std::runtime_error(shard.names[i] + " has no checksum");
    if (stored.at(key) == std::to_string(crcs[i])) continue;
    std::cout << path.string() << ": " << shard.names[i] << " is damaged\n";
    sound = false;
  }
  if (sound) std::cout << path.string() << ": ok\n";
  return sound;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  tenon::ThreadPool pool(4);
  const tenon::Context context{.executor = &pool};
  if (argc == 5 && arguments[0] == "split") {
    split(arguments[1], arguments[2], arguments[3], context);
    return 0;
  }
  if (argc < 3 || arguments[0] != "verify") {
    throw std::runtime_error(
        "usage: reshard_safetensors split FILE COUNT FOLDER | verify SHARD...");
  }
  bool sound = true;
  for (const std::string& path : std::span(arguments).subspan(1))
    sound &= about(path, [&] { return verify(path, context); });
  return sound ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
