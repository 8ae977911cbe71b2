// The benchmark's streaming kernel of kind KIND, 16 bytes per access.
#include "cuda/warps.cuh"

ENTRY(stream_arguments, MAX_THREADS) {
  for_my_rows(at, WIDE, [&](int i, int j) {
    real *first = row_of(a.a, ctx->patch.pitch, j) + i,
         *second = row_of(a.b, ctx->patch.pitch, j) + i;
    pack<WIDE> from_a = {}, from_b = {};
    if (KIND != STREAM_FILL)
      from_a = *(const pack<WIDE> *)first;
    if (KIND == STREAM_ADD || KIND == STREAM_SWAP)
      from_b = *(const pack<WIDE> *)second;
    UNROLL for (int n = 0; n < WIDE; n++) {
      if (KIND == STREAM_FILL)
        from_b.value[n] = (real)fill_value(i + n, j);
      if (KIND == STREAM_ADD)
        from_b.value[n] += from_a.value[n];
    }
    if (KIND != STREAM_COPY)
      store_pack(first, from_b, at.cells.width - i);
    if (KIND == STREAM_COPY || KIND == STREAM_SWAP)
      store_pack(second, from_a, at.cells.width - i);
  });
}
