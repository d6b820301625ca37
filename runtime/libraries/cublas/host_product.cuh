// Large products on the host's own BLAS, for a device that is the host.
#pragma once

#include "../common/lapack.cuh"
#include "clblast.cuh"

namespace coclpy::libraries::blas {

// False if it has left the work to our own kernels.
template <typename T>
bool multiply_on_host(Queue queue, Scalar<T> alpha, Matrix<T> a, Matrix<T> b, Scalar<T> beta, Matrix<T> c, Index batches) {
  constexpr double kLeastProduct = 96.0 * 96 * 96;
  if (std::is_integral_v<T> || double(c.rows) * c.columns * a.columns < kLeastProduct || getenv("COCLPY_BLAS")) return false;
  int runs_on_host;
  cudaStreamCaptureStatus capture;
  check(coclpyRunsOnHost(&runs_on_host));
  check(cudaStreamIsCapturing(queue.stream, &capture));
  const auto left = clblast::describe(a, batches), right = clblast::describe(b, batches), out = clblast::describe(c, batches);
  if (!runs_on_host || capture || !left || !right || !out || out->operation != clblast::kAsStored) return false;
  void* const gemm = HostLapack::get().find<T>("gemm");
  if (!gemm) return false;
  auto product = [=] {
    auto letter = [](const clblast::Operand& it) { return "NTC"[it.operation - clblast::kAsStored]; };
    for (Index i = 0; i < batches; ++i) {
      auto start = [&](const clblast::Operand& it) { return static_cast<const T*>(it.first) + i * it.batch_step; };
      call_fortran(gemm, letter(*left), letter(*right), c.rows, c.columns, a.columns, alpha.get(), start(*left), left->leading,
                   start(*right), right->leading, beta.get(), start(*out), out->leading);
    }
  };
  using Product = decltype(product);
  check(cudaLaunchHostFunc(queue.stream, [](void* it) { (*std::unique_ptr<Product>(static_cast<Product*>(it)))(); }, new Product(product)));
  return true;
}

}  // namespace coclpy::libraries::blas
