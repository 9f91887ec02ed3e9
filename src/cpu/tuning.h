// Every threshold of the CPU backend. None of them changes a result.
//
// Each names its unit, and in brackets a row of tenon_bench that gets slower if it is far off. A
// "corner/" row needs --corners. docs/architecture.md defines run, cell, part, block and tile.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tenon::detail::cpu {

/// Bytes.
inline constexpr int64_t kCacheLine = 64;

namespace tuning {

// ---- Threads. Work is measured in the bytes that a dense copy moves in the same time. ----

/// Bytes of output that are in L1 on any machine, and skip all scheduling. [fill/16KiB]
inline constexpr int64_t kSmallOutput = 16 << 10;
/// Less work is never split, and no task gets under half of it. [corner/fill/pool_256KiB]
inline constexpr int64_t kLeastSplit = 256 << 10;
/// More work counts as this much, so that sums and products of it cannot overflow.
inline constexpr int64_t kMostWork = int64_t{1} << 40;
/// A thread gets another task for each this much work, so that one that starts late still finishes
/// with the others. [threads/pow_4MiB]
inline constexpr int64_t kWorkPerTask = 512 << 10;
/// Tasks. [threads/pack_16x16MiB]
inline constexpr int64_t kMostTasksPerThread = 8;
/// Tasks. It bounds the arrays that a call keeps on its stack.
inline constexpr int64_t kMostTasks = 256;
/// The least work of moving one byte in short runs. [corner/copy/pool_512KiB]
inline constexpr int64_t kStridedCost = 3;
/// Bytes that a task must move for each part that it looks at. [threads/concat_200000_ragged]
inline constexpr int64_t kBytesPerPartVisited = 1024;

// ---- Stores ----

/// Bytes of a shared last-level cache that one call can count on. [corner/pack/past_L3]
inline constexpr int64_t kMostLastLevel = 32 << 20;
/// Sixths of that cache, past which output is streamed. A copy shares the cache with its source,
/// and streaming gains nothing from threads. [corner/fill/past_L3, corner/pack/pool_16MiB]
inline constexpr int64_t kCachedFill = 9;
inline constexpr int64_t kCachedCopy = 2;
inline constexpr int64_t kCachedCopyOnThreads = 3;
/// Bytes. Too much of a shorter run is partial cache lines to stream it. [scale/pack_100000_inputs]
inline constexpr int64_t kLeastStreamed = 512;
/// Bytes from which a streamed copy reads several distant ranges at once. [pack/16x16MiB]
inline constexpr int64_t kLeastMultiStream = 2 << 20;
/// Bytes from which x86's string instructions repay their slow start. [pack/8x16384, fill/1MiB]
inline constexpr int64_t kLeastStringCopy = 8 << 10;
inline constexpr int64_t kLeastStringFill = 16 << 10;

// ---- Choosing a copy kernel ----

/// Bytes up to which a run is copied inline, since a call would cost more. [pack/1000x16]
inline constexpr int64_t kShortRun = 64;
/// Cells. Below this, choosing a kernel costs more than copying. [corner/copy/transposed_4_f32]
inline constexpr int64_t kLeastCellsToChoose = 32;
/// Cells. A loop over fewer is mostly overhead. [corner/fill/2_columns_f32]
inline constexpr int64_t kShortAxis = 8;
/// Bytes. Larger cells fill vectors by themselves. [corner/concat/rows_of_20_f32]
inline constexpr int64_t kLargestVectorCell = 32;
/// Bytes of a row of one repeated cell from which aligning the stores pays.
/// [corner/copy/broadcast_columns]
inline constexpr int64_t kLeastAlignedFill = 512;
/// Cells. Building a shuffle's table takes as long as copying this many. [corner/copy/reversed_u8]
inline constexpr int64_t kLeastShuffled = 128;
/// Vectors by which a masked shuffle prefetches. [corner/fill/one_channel_u8]
inline constexpr int64_t kShuffleLookAhead = 16;
/// Steps of the inner axis in a block, when rows share cache lines, for cells of under 16 bytes and
/// for larger ones. [corner/copy/transposed_pixels]
inline constexpr int64_t kBlockOfSmallCells = 64;
inline constexpr int64_t kBlockOfLargeCells = 16;

// ---- Transposes ----

/// Bytes. A smaller matrix goes cell by cell. [corner/copy/transposed_4_f32]
inline constexpr int64_t kLeastTransposed = 129;
/// Bytes of a staged transpose's tile, and of each of its rows. [transpose/f16_2049]
inline constexpr int64_t kStagedTile = 32 << 10;
inline constexpr int64_t kStagedRow = 256;
/// Bytes of each axis, and of the matrix, from which staging pays. [corner/copy/transposed_1024_u8]
inline constexpr int64_t kLeastStagedAxis = 512;
inline constexpr int64_t kLeastStaged = 512 << 10;
/// Bytes. Rows whose distance is near a multiple of this compete for a few cache sets.
/// [transpose/f16_2048]
inline constexpr int64_t kAliasingPitch = 1024;
/// Cells from which listing the rows of several short axes pays. [corner/copy/permuted_rank_6]
inline constexpr int64_t kLeastListed = 2048;
/// Rows whose addresses are listed at once, of several axes and of a join's parts.
/// [corner/copy/permuted_rank_6, corner/pack/64_planes_f32]
inline constexpr int64_t kMostListedRows = 128;
inline constexpr int64_t kMostListedParts = 64;
/// Bytes of the whole that stay in L2 while each group of planes visits them.
/// [large/pack_2_planes_f32]
inline constexpr int64_t kPlanesTile = 256 << 10;

// ---- Joins and padding ----

/// Bytes of each row from which a part shares few cache lines with its neighbours, in cache and
/// from memory. [corner/concat/rows_of_20_f32, corner/concat/400_features]
inline constexpr int64_t kWidePart = 512;
inline constexpr int64_t kWideStreamedPart = 64;
/// Rows of dense parts from which a kernel for each batch beats a plain loop, if the parts are
/// alike and if they are not. [scale/concat_100000_inputs, scale/concat_200000_ragged]
inline constexpr int64_t kLeastRowsIfAlike = 8;
inline constexpr int64_t kLeastRowsIfRagged = 16;
/// Rows of strided parts. With fewer, the lines that one part touches are still in L2 for the next.
/// [corner/pack/strided_planes]
inline constexpr int64_t kLeastRowsIfStrided = 1024;
/// Bytes of the whole in a block, and its least rows, for dense parts and for strided ones. A
/// strided part may lie along the rows, and needs whole cache lines of them.
/// [concat/4x8192x3, corner/pack/strided_planes]
inline constexpr int64_t kDenseBlock = 16 << 10;
inline constexpr int64_t kDenseBlockRows = 16;
inline constexpr int64_t kStridedBlock = 32 << 10;
inline constexpr int64_t kStridedBlockRows = 64;
/// Rows that are enough for threads to share. [corner/pack/pool_one_strided_part]
inline constexpr int64_t kRowsToShare = 16;
/// Batches that take turns over a block. Their routes are on the stack.
/// [corner/concat/400_features]
inline constexpr size_t kMostBatches = 32;
/// Parts whose descriptions stay in L1 from one row to the next. [scale/concat_200000_ragged]
inline constexpr int64_t kPartsPerPass = 128;
/// Bytes. Shorter places are filled whole and then copied over. [scale/pack_padded_100000_inputs]
inline constexpr int64_t kShortPlace = 512;
/// Bytes up to which the rows of a ragged batch are written without branches.
/// [ragged/pad_64x48_i32]
inline constexpr int64_t kShortRaggedRow = 1024;
/// Bytes from which a run is shifted by memmove, and of the tile for shorter ones.
/// [corner/shift/rows_of_3_f32]
inline constexpr int64_t kLongShiftRun = 128;
inline constexpr int64_t kShiftTile = 8 << 10;

// ---- Pow and convert ----

/// Bytes of each operand in a tile. Three fit L1. [pow/f32/transposed, convert/images]
inline constexpr int64_t kElementwiseTile = 8 << 10;
/// Elements from which a row is worth a kernel call of its own. [pow/f32/broadcast_rgb,
/// corner/convert/rows_of_100]
inline constexpr int64_t kLongPowRow = 192;
inline constexpr int64_t kLongConversionRow = 96;
/// Elements from which a conversion aligns its stores. [convert/f32_to_bf16/64KiB]
inline constexpr int64_t kLeastAlignedConversion = 512;
/// Elements up to which a dense call goes straight to its kernel. [pool/pow_16KiB]
inline constexpr int64_t kSmallElementwise = 1 << 14;
/// Elements whose logarithms are taken before any of their exponentials. [pow/f32/tensor]
inline constexpr size_t kPowBlock = 512;
/// Bytes of exponents that are converted before any of them is used. [long-tests timing]
inline constexpr size_t kMixedPowBytes = 8 << 10;
/// 16-bit lanes that wait to be computed exactly, and that one block may add. [pow/f16/tensor]
inline constexpr size_t kMostUndecided = 128;
/// Work for each byte of an element, and for an element without fused multiply-add.
/// [corner/pow/pool_64KiB]
inline constexpr int64_t kFloatPowCost = 4;
inline constexpr int64_t kIntegerPowCost = 2;
inline constexpr int64_t kPortablePowCost = 256;
inline constexpr int64_t kPortableConversionCost = 64;

// ---- CRC32C ----

/// Bytes gathered at a time, and the most rows of a transpose among them. [corner/crc/transposed]
inline constexpr int64_t kCrcTile = 32 << 10;
inline constexpr int64_t kCrcTileRows = 64;
/// Rows of a transpose whose CRCs are kept at once. [copy_crc/transposed_bf16]
inline constexpr int64_t kCrcBlockRows = 1024;
/// Bytes from which a run is read where it is. [corner/crc/rows_of_1000B]
inline constexpr int64_t kLongCrcRun = 1024;
/// Bytes at the start of the next such run that are prefetched. [copy_crc/column_shard]
inline constexpr int64_t kPrefetchedRun = 512;
/// Bytes that are copied, and then checksummed while they are in L1. [copy_crc/1MiB]
inline constexpr int64_t kCopiedCrcBlock = 8 << 10;
/// Work for each tensor of a list, besides its bytes. [crc_each/300_tensors]
inline constexpr int64_t kWorkPerChecksum = 256;
/// Work for each byte when tables compute it. [corner/crc/pool_64KiB with TENON_ISA=scalar]
inline constexpr int64_t kTableCrcCost = 32;
/// Bytes from which the CRC instruction joins the multiplier, beside vectors of up to 256 bits and
/// beside those of 512; and from which GFNI's loop takes six sums. [crc/256B, crc/1KiB, crc/4KiB]
inline constexpr size_t kLeastHybridCrc = 320;
inline constexpr size_t kLeastHybridCrc512 = 1280;
inline constexpr size_t kLeastLongMappedCrc = 3072;
/// Bytes from which the loads are aligned, and prefetched; and how far ahead. [crc/4KiB, crc/16MiB]
inline constexpr size_t kLeastAlignedCrc = 4096;
inline constexpr size_t kLeastPrefetchedCrc = 16 << 10;
inline constexpr size_t kCrcLookAhead = 8 << 10;

}  // namespace tuning
}  // namespace tenon::detail::cpu
