#!/usr/bin/env bash
# Runs the command given on sound TFRecord files, plain and compressed, and on damaged copies.
#
# TensorFlow's tf.io.TFRecordWriter wrote tensorflow.tfrecord.gz. Its payloads are "123456789",
# nothing, and 100,000 bytes that count modulo 7, so its records start at 0, 25 and 41.
set -euo pipefail

verify=("$@")
cp "$(dirname "$0")/tensorflow.tfrecord.gz" sound.gzip
gzip --decompress <sound.gzip >sound.tfrecord

expect() {
  local file=$1 wanted=$2 printed status=0
  printed=$("${verify[@]}" "$file" 2>&1) || status=$?
  [[ "$status $printed" == "$wanted" ]] && return
  echo "$file: wanted \"$wanted\", but got \"$status $printed\""
  return 1
}

expect_when_cut_to() {
  head --bytes "$1" sound.tfrecord >cut.tfrecord
  expect cut.tfrecord "$2"
}

expect_when_damaged_at() {
  cp sound.tfrecord damaged.tfrecord
  printf X | dd of=damaged.tfrecord bs=1 seek="$1" conv=notrunc status=none
  expect damaged.tfrecord "$2"
}

# Through a pipe, in which nothing can be read twice.
expect_piped() { expect /dev/stdin "$1" < <(cat); }

from_hex() { basenc --decode --base16 <<<"${1^^}"; }

# A record of zeros, from their count, its header and its checksum.
record() {
  from_hex "$2"
  head --bytes "$1" /dev/zero
  from_hex "$3"
}

# A zlib stream holds the same deflate data as a gzip one, between another header and checksum.
zlib() {
  from_hex 789c
  gzip <"$1" | tail --bytes +11 | head --bytes -8
  from_hex "$(od -An -v -tu1 -w1 "$1" | awk -v a=1 '
    { a = (a + $1) % 65521; b = (b + a) % 65521 }
    END { printf "%04x%04x", b, a }')"
}

sound="0 ok: 3 records, 100057 bytes"
expect sound.tfrecord "$sound"
expect_piped "$sound" <sound.tfrecord
expect missing.tfrecord "2 cannot read missing.tfrecord"
expect . "2 cannot read ."
expect_when_cut_to 0 "0 ok: 0 records, 0 bytes"
expect_when_cut_to 30 "1 record 1 at offset 25: the file ends inside its header"
expect_when_cut_to 90000 "1 record 2 at offset 41: the file ends inside its payload"
expect_when_cut_to 100056 "1 record 2 at offset 41: the file ends inside its checksum"
expect_when_damaged_at 0 "1 record 0 at offset 0: its length is damaged"
expect_when_damaged_at 12 "1 record 0 at offset 0: its payload is damaged"
expect_when_damaged_at 32 "1 record 1 at offset 25: its length is damaged"
expect_when_damaged_at 90000 "1 record 2 at offset 41: its payload is damaged"

# Plain files whose first length reads as gzip's signature, in two or three bytes, or as zlib's.
record 35615 1f8b000000000000cc51c21a 1fe739e8 | expect_piped "0 ok: 1 records, 35631 bytes"
record 559903 1f8b080000000000d09184ea a53f1cf1 | expect_piped "0 ok: 1 records, 559919 bytes"
record 376 7801000000000000a455911d a1233133 | expect_piped "0 ok: 1 records, 392 bytes"

zlib sound.tfrecord >sound.zlib
at_end="1 record 3 at offset 100057"
cut_short="the file ends inside the compressed stream"
for file in sound.gzip sound.zlib; do
  expect $file "$sound"
  expect_piped "$sound" <$file
  cat $file $file | expect_piped "0 ok: 6 records, 200114 bytes"
  head --bytes 3 $file | expect_piped "1 record 0 at offset 0: $cut_short"
  head --bytes 150 $file | expect_piped "1 record 2 at offset 41: $cut_short"
  head --bytes -1 $file | expect_piped "$at_end: $cut_short"
  { cat $file && head --bytes 12 $file; } | expect_piped "$at_end: $cut_short"
  { head --bytes -1 $file && printf X; } | expect_piped "$at_end: the compressed stream is damaged"
  for more in X "more than a signature"; do
    { cat $file && printf %s "$more"; } |
      expect_piped "$at_end: other data follows the compressed stream"
  done
done

gzip </dev/null | expect_piped "0 ok: 0 records, 0 bytes"

# Members that divide a record, with more empty ones between them than one read takes in.
gzip </dev/null >empty.gzip
{
  head --bytes 30 sound.tfrecord | gzip
  printf 'empty.gzip\n%.0s' {1..4000} | xargs cat
  tail --bytes +31 sound.tfrecord | gzip
} | expect_piped "$sound"

# A bad record in a sound stream is the record's fault. If the stream is bad too, that is the cause.
expect_when_damaged_at 12 "1 record 0 at offset 0: its payload is damaged"
gzip <damaged.tfrecord >damaged.gzip
expect damaged.gzip "1 record 0 at offset 0: its payload is damaged"
{ cat damaged.gzip && echo more; } | expect_piped "1 record 0 at offset 0: its payload is damaged"
{ head --bytes -8 damaged.gzip && tail --bytes 8 sound.gzip; } |
  expect_piped "1 record 0 at offset 0: the compressed stream is damaged"
