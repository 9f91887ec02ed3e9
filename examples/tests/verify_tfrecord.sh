#!/usr/bin/env bash
# Runs the command given on a sound TFRecord file and on damaged copies of it.
#
# TensorFlow's tf.io.TFRecordWriter wrote tensorflow.tfrecord.gz. Its payloads are "123456789",
# nothing, and 100,000 bytes that count modulo 7, so its records start at 0, 25 and 41.
set -euo pipefail

verify=("$@")
gzip --decompress <"$(dirname "$0")/tensorflow.tfrecord.gz" >sound.tfrecord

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

expect sound.tfrecord "0 ok: 3 records, 100057 bytes"
expect missing.tfrecord "2 cannot read missing.tfrecord"
expect . "2 cannot read ."
expect_when_cut_to 0 "0 ok: 0 records, 0 bytes"
expect_when_cut_to 30 "1 record 1 at offset 25: the file ends inside its header"
expect_when_cut_to 90000 "1 record 2 at offset 41: the file ends inside its payload"
expect_when_cut_to 100056 "1 record 2 at offset 41: the file ends inside its checksum"
expect_when_damaged_at 12 "1 record 0 at offset 0: its payload is damaged"
expect_when_damaged_at 32 "1 record 1 at offset 25: its length is damaged"
expect_when_damaged_at 90000 "1 record 2 at offset 41: its payload is damaged"
