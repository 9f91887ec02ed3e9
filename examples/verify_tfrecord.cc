// Verifies an uncompressed TFRecord file, and names the record and offset of any damage.
//
// A record is a little-endian 64-bit length, the length's masked CRC, the payload, and the
// payload's masked CRC. The exit status is 0 if the file is sound, 1 if not, 2 if it is unreadable.
#include <tenon/tenon.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <string_view>

namespace {

static_assert(std::endian::native == std::endian::little);

template <class Number>
bool read(std::istream& file, Number& number) {
  return file.read(reinterpret_cast<char*>(&number), sizeof number).good();
}

/// Reads one record. Returns what is wrong with it, or nothing.
std::string_view check_record(std::istream& file, uint64_t& length) {
  uint32_t stored = 0;
  if (!read(file, length) || !read(file, stored)) return "the file ends inside its header";
  if (tenon::crc32c(&length, sizeof length) != tenon::crc32c_unmask(stored)) {
    return "its length is damaged";
  }

  // In pieces, so that no length can exhaust memory.
  std::array<char, 65536> piece;
  uint32_t crc = 0;
  for (uint64_t left = length; left > 0;) {
    const size_t size = std::min<uint64_t>(left, piece.size());
    if (!file.read(piece.data(), static_cast<std::streamsize>(size))) {
      return "the file ends inside its payload";
    }
    crc = tenon::crc32c_extend(crc, piece.data(), size);
    left -= size;
  }
  if (!read(file, stored)) return "the file ends inside its checksum";
  return crc == tenon::crc32c_unmask(stored) ? "" : "its payload is damaged";
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) {
    std::cerr << "usage: verify_tfrecord FILE\n";
    return 2;
  }
  std::ifstream file(argv[1], std::ios::binary);

  constexpr uint64_t kFraming = 16;
  uint64_t records = 0;
  uint64_t offset = 0;
  std::string_view fault;
  while (file.peek() != std::ifstream::traits_type::eof()) {
    uint64_t length = 0;
    fault = check_record(file, length);
    if (!fault.empty()) break;
    ++records;
    offset += kFraming + length;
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
