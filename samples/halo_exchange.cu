// Smooths a ring of cells that is split between MPI ranks, and checks it against one CPU thread.
//
//     coclpy-nvcc -ccbin mpicxx samples/halo_exchange.cu -o halo_exchange
//     mpiexec -n 2 ./halo_exchange
#include <mpi.h>

#include <cstdio>
#include <utility>
#include <vector>

constexpr int kCellsPerRank = 1024;
constexpr int kSteps = 50;

__host__ __device__ int smoothed(int left, int centre, int right) {
  return (left + 2 * centre + right) / 4;
}

// Cells 0 and kCellsPerRank + 1 are the halo: copies of the neighbours' edges.
__global__ void smooth(const int *cells, int *next) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
  next[i] = smoothed(cells[i - 1], cells[i], cells[i + 1]);
}

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  MPI_Abort(MPI_COMM_WORLD, 1);
}

// MPI knows nothing of the device, so the values pass through the host.
static void shift(const int *edge, int to_rank, int *halo, int from_rank) {
  int value;
  check(cudaMemcpy(&value, edge, sizeof value, cudaMemcpyDeviceToHost));
  MPI_Sendrecv_replace(&value, 1, MPI_INT, to_rank, 0, from_rank, 0, MPI_COMM_WORLD,
                       MPI_STATUS_IGNORE);
  check(cudaMemcpy(halo, &value, sizeof value, cudaMemcpyHostToDevice));
}

static std::vector<int> smooth_on_host(std::vector<int> ring) {
  const size_t n = ring.size();
  std::vector<int> next(n);
  for (int step = 0; step < kSteps; step++, ring.swap(next))
    for (size_t i = 0; i < n; i++)
      next[i] = smoothed(ring[(i + n - 1) % n], ring[i], ring[(i + 1) % n]);
  return ring;
}

int main(int argc, char **argv) {
  int rank, ranks, devices;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  check(cudaGetDeviceCount(&devices));
  check(cudaSetDevice(rank % devices));

  std::vector<int> ring(ranks * kCellsPerRank), own(kCellsPerRank);
  for (size_t i = 0; i < ring.size(); i++) ring[i] = i * 7919 % 100003;
  const int first = rank * kCellsPerRank;
  const size_t bytes = kCellsPerRank * sizeof(int);

  int *cells, *next;
  check(cudaMalloc(&cells, bytes + 2 * sizeof(int)));
  check(cudaMalloc(&next, bytes + 2 * sizeof(int)));
  check(cudaMemcpy(cells + 1, &ring[first], bytes, cudaMemcpyHostToDevice));
  const int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks;
  for (int step = 0; step < kSteps; step++, std::swap(cells, next)) {
    shift(cells + 1, left, cells + kCellsPerRank + 1, right);
    shift(cells + kCellsPerRank, right, cells, left);
    smooth<<<kCellsPerRank / 256, 256>>>(cells, next);
    check(cudaGetLastError());
  }
  check(cudaMemcpy(own.data(), cells + 1, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(cells));
  check(cudaFree(next));

  std::vector<int> expected = smooth_on_host(ring);
  int wrong = 0;
  for (int i = 0; i < kCellsPerRank; i++) wrong += own[i] != expected[first + i];
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) printf("%d ranks, %d wrong cells: %s\n", ranks, wrong, wrong ? "FAILED" : "PASSED");
  MPI_Finalize();
  return wrong != 0;
}
