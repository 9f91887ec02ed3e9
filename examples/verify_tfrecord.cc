// Verifies a TFRecord file, and names the record and offset of any damage. The file may be plain,
// gzip or zlib, and may be a pipe. Offsets count uncompressed bytes.
//
// A record is a little-endian 64-bit length, the length's masked CRC, the payload, and the
// payload's masked CRC. The exit status is 0 if the file is sound, 1 if not, 2 if it is unreadable.
#include <tenon/tenon.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <iostream>
#include <limits>
#include <string_view>
#include <utility>

namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t kHeaderBytes = 12;
constexpr std::string_view kOtherData = "other data follows the compressed stream";
using Piece = std::array<char, 65536>;

bool length_is_sound(const char* header) {
  uint32_t stored = 0;
  std::memcpy(&stored, header + sizeof(uint64_t), sizeof stored);
  return tenon::crc32c(header, sizeof(uint64_t)) == tenon::crc32c_unmask(stored);
}

bool is_compressed(std::string_view start) {
  // This comes first because a length can look like either format's signature.
  if (start.size() >= kHeaderBytes && length_is_sound(start.data())) return false;
  if (start.starts_with("\x1F\x8B\x08")) return true;
  if (start.size() < 2) return false;
  // RFC 1950: deflate, a window of at most 32 KiB, no dictionary, and a multiple of 31.
  const int header = static_cast<uint8_t>(start[0]) << 8 | static_cast<uint8_t>(start[1]);
  return (header & 0x8F20) == 0x0800 && header % 31 == 0;
}

/// The bytes of a file, decompressed if need be. They end early if the compression has a fault.
class Contents : public std::streambuf {
 public:
  explicit Contents(std::istream& file) : file_(file) {
    refill();
    compressed_ = is_compressed({input_.data(), zlib_.avail_in});
    constexpr int kGzipOrZlib = MAX_WBITS + 32;
    if (compressed_ && inflateInit2(&zlib_, kGzipOrZlib) != Z_OK) file_.setstate(std::ios::badbit);
  }
  Contents(const Contents&) = delete;
  Contents& operator=(const Contents&) = delete;
  ~Contents() override { inflateEnd(&zlib_); }

  bool compressed() const { return compressed_; }
  std::string_view fault() const { return fault_; }

 private:
  int_type underflow() override {
    char* const start = compressed_ ? output_.data() : input_.data();
    size_t size = 0;
    if (compressed_) {
      while (size == 0 && fault_.empty() && (refill() || !at_stream_end_)) size = decompress();
    } else if (refill()) {
      size = std::exchange(zlib_.avail_in, 0);
    }
    setg(start, start, start + size);
    return size == 0 ? traits_type::eof() : traits_type::to_int_type(*start);
  }

  /// Returns whether there is input left.
  bool refill() {
    if (zlib_.avail_in == 0) {
      file_.read(input_.data(), static_cast<std::streamsize>(input_.size()));
      zlib_.next_in = reinterpret_cast<Bytef*>(input_.data());
      zlib_.avail_in = static_cast<uInt>(file_.gcount());
    }
    return zlib_.avail_in > 0;
  }

  size_t decompress() {
    if (at_stream_end_) {  // Another stream may follow, as after `cat a.gz b.gz`.
      inflateReset(&zlib_);
      first_stream_ = false;
    }
    zlib_.next_out = reinterpret_cast<Bytef*>(output_.data());
    zlib_.avail_out = static_cast<uInt>(output_.size());
    const int code = inflate(&zlib_, Z_NO_FLUSH);
    at_stream_end_ = code == Z_STREAM_END;
    if (code == Z_MEM_ERROR) file_.setstate(std::ios::badbit);
    if (code != Z_OK && !at_stream_end_) {
      fault_ = code == Z_BUF_ERROR ? "the file ends inside the compressed stream"
                                   : "the compressed stream is damaged";
      const bool failed_at_signature = zlib_.total_in <= 2;
      if (!first_stream_ && failed_at_signature) fault_ = kOtherData;
    }
    return output_.size() - zlib_.avail_out;
  }

  std::istream& file_;
  Piece input_;
  Piece output_;
  z_stream zlib_{};
  bool compressed_ = false;
  bool first_stream_ = true;
  bool at_stream_end_ = false;
  std::string_view fault_;
};

/// Reads one record. Returns what is wrong with it, or nothing.
std::string_view check_record(std::istream& file, uint64_t& length) {
  std::array<char, kHeaderBytes> header;
  if (!file.read(header.data(), kHeaderBytes)) return "the file ends inside its header";
  if (!length_is_sound(header.data())) return "its length is damaged";
  std::memcpy(&length, header.data(), sizeof length);

  // In pieces, so that no length can exhaust memory.
  Piece piece;
  uint32_t crc = 0;
  for (uint64_t left = length; left > 0;) {
    const size_t size = std::min<uint64_t>(left, piece.size());
    if (!file.read(piece.data(), static_cast<std::streamsize>(size))) {
      return "the file ends inside its payload";
    }
    crc = tenon::crc32c_extend(crc, piece.data(), size);
    left -= size;
  }
  uint32_t stored = 0;
  if (!file.read(reinterpret_cast<char*>(&stored), sizeof stored)) {
    return "the file ends inside its checksum";
  }
  return crc == tenon::crc32c_unmask(stored) ? "" : "its payload is damaged";
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: verify_tfrecord FILE\n";
    return 2;
  }
  std::ifstream file(argv[1], std::ios::binary);
  Contents contents(file);
  std::istream stream(&contents);

  constexpr uint64_t kFraming = 16;
  uint64_t records = 0;
  uint64_t offset = 0;
  std::string_view fault;
  while (stream.peek() != std::istream::traits_type::eof()) {
    uint64_t length = 0;
    fault = check_record(stream, length);
    if (!fault.empty()) break;
    ++records;
    offset += kFraming + length;
  }
  // Damaged compression spoils records before zlib notices, so read on to find the true cause.
  if (contents.compressed()) stream.ignore(std::numeric_limits<std::streamsize>::max());
  if (!contents.fault().empty() && (fault.empty() || contents.fault() != kOtherData)) {
    fault = contents.fault();
  }

  if (!file.is_open() || file.bad()) {
    std::cerr << "cannot read " << argv[1] << '\n';
    return 2;
  }
  if (!fault.empty()) {
    std::cout << "record " << records << " at offset " << offset << ": " << fault << '\n';
    return 1;
  }
  std::cout << "ok: " << records << " records, " << offset << " bytes\n";
}
