// How a thread of the blocked filter gets the last two columns of the thread to its west.
#ifndef FLOWINIT_CUDA_FILTER_EDGE_CUH
#define FLOWINIT_CUDA_FILTER_EDGE_CUH

#include "cuda/warps.cuh"

constexpr int CELLS = BLOCKED_CELLS;

using blocked_row = real[2 + CELLS]; // the two columns from the west, then the thread's own

INLINE void shuffle_west_columns(blocked_row &row) {
  UNROLL for (int n = 0; n < 2; n++) row[n] = __shfl_up_sync(WHOLE_WARP, row[CELLS + n], 1);
}

// The same through shared memory, which also reaches from one warp to the next. Each warp works
// one batch behind the warp to its west, so a block needs only one barrier per batch.
//
// Each row of a batch has two lines of memory, for odd and even passes, so that no pass overwrites
// one still being read. A lane writes a line at its own index plus pass / 2, and reads what the
// lane before it wrote:
//
//     0..45    lanes 0 to 30, read at once
//     47..62   lane 31 in even batches, read by the next warp a batch later
//     63..78   lane 31 in odd batches
//
// 47 and 63 fall in the same bank as 31, so a warp's writes do not conflict. In its first batch a
// warp reads what nobody wrote, for rows that are dropped.
struct edge_exchange {
  static constexpr int RUN_LENGTH = 16, RUN = WARP - 1 + RUN_LENGTH, OTHER_RUN = RUN + RUN_LENGTH;
  static constexpr int LINE = EXCHANGE_LINE, PER_WARP = 2 * BATCH * LINE;
  static_assert(OTHER_RUN + RUN_LENGTH <= LINE && PER_WARP % WARP == 0, "an XOR swaps the runs");
  int mine, wests, my_turn, wests_turn;

  __device__ __forceinline__ edge_exchange() {
    const int warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    const bool follows_a_warp = lane == 0 && warp > 0, is_last = lane == WARP - 1;
    mine = warp * PER_WARP + (is_last ? RUN : lane);
    wests = warp * PER_WARP + (follows_a_warp ? OTHER_RUN - PER_WARP : max(lane - 1, 0));
    my_turn = is_last ? RUN ^ OTHER_RUN : 0;
    wests_turn = follows_a_warp ? RUN ^ OTHER_RUN : 0;
  }

  INLINE pack<2> *line(int row, int pass) {
    extern __shared__ pack<2> places[];
    return places + (2 * row + pass % 2) * LINE + pass / 2;
  }

  // A __syncwarp() must come between these two.
  __device__ __forceinline__ void send(int row, int pass, const blocked_row &values) const {
    line(row, pass)[mine] = {values[CELLS], values[CELLS + 1]};
  }
  __device__ __forceinline__ void receive(int row, int pass, blocked_row &values) const {
    const pack<2> west = line(row, pass)[wests];
    UNROLL for (int n = 0; n < 2; n++) values[n] = west.value[n];
  }

  __device__ __forceinline__ void end_batch() {
    __syncthreads();
    mine ^= my_turn;
    wests ^= wests_turn;
  }
};

#endif
