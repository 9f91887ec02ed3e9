// Batches token sequences from C99, and checksums the batch.
#include <stdio.h>
#include <tenon/c_api.h>

int main(void) {
  int32_t tokens[] = {101, 7592, 999, 102, 101, 102};
  int32_t offsets[] = {0, 4, 6};
  int32_t batch[2][5];
  uint32_t crc = 0;

  const tenon_tensor values = {
      .data = tokens, .dtype = TENON_INT32, .rank = 1, .shape = (int64_t[]){6}};
  const tenon_tensor cuts = {
      .data = offsets, .dtype = TENON_INT32, .rank = 1, .shape = (int64_t[]){3}};
  const tenon_tensor out = {
      .data = batch, .dtype = TENON_INT32, .rank = 2, .shape = (int64_t[]){2, 5}};
  const tenon_tensor checksum = {.data = &crc, .dtype = TENON_UINT32};

  tenon_context* pool = NULL;
  tenon_error error;
  const int failed = tenon_context_with_threads(&pool, 2, &error) ||
                     tenon_pad_ragged_into(&out, &values, &cuts, tenon_integer(0), TENON_SIDE_START,
                                           pool, &error) ||
                     tenon_crc32c_into(&checksum, &out, pool, &error);
  tenon_context_free(pool);
  if (failed) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  for (int row = 0; row < 2; ++row) {
    for (int i = 0; i < 5; ++i) printf(i < 4 ? "%d " : "%d\n", (int)batch[row][i]);
  }
  printf("%08lx\n", (unsigned long)crc);

  if (tenon_fill(&out, tenon_real(0.5), NULL, &error) != TENON_OK) puts(error.message);
  return 0;
}
