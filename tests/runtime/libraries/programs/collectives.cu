// NCCL between the two devices of one process.
#include <nccl.h>

#include <cstdio>

int main() {
  ncclComm_t ranks[2];
  int *in[2], *out[2];
  if (ncclCommInitAll(ranks, 2, nullptr)) return 1;
  for (int rank : {0, 1}) {
    const int values[] = {1 + rank, 10 - 5 * rank};
    cudaSetDevice(rank);
    cudaMalloc(&in[rank], sizeof values);
    cudaMalloc(&out[rank], 2 * sizeof values);
    cudaMemcpy(in[rank], values, sizeof values, cudaMemcpyDefault);
  }
  const auto show = [&](const char* name, int count, auto call) {
    ncclGroupStart();
    for (int rank : {0, 1}) call(rank);
    printf("%s %d:", name, ncclGroupEnd());
    for (int rank : {0, 1}) {
      int values[4];
      cudaSetDevice(rank);
      cudaMemcpy(values, out[rank], sizeof values, cudaMemcpyDefault);
      for (int i = 0; i < count; ++i) printf(" %d", values[i]);
    }
    puts("");
  };
  show("sum", 2, [&](int r) { ncclAllReduce(in[r], out[r], 2, ncclInt, ncclSum, ranks[r], 0); });
  show("gather", 4, [&](int r) { ncclAllGather(in[r], out[r], 2, ncclInt, ranks[r], 0); });
  show("max", 1, [&](int r) { ncclReduceScatter(in[r], out[r], 1, ncclInt, ncclMax, ranks[r], 0); });
  show("broadcast", 2, [&](int r) { ncclBroadcast(in[r], out[r], 2, ncclInt, 1, ranks[r], 0); });
  ncclComm_t reversed[2];
  show("split", 0, [&](int r) { ncclCommSplit(ranks[r], 0, -r, &reversed[r], nullptr); });
  show("reversed", 4, [&](int r) { ncclAllGather(in[r], out[r], 2, ncclInt, reversed[r], 0); });
  show("swap", 2, [&](int r) {
    ncclSend(in[r], 2, ncclInt, 1 - r, ranks[r], 0);
    ncclRecv(out[r], 2, ncclInt, 1 - r, ranks[r], 0);
  });
}
