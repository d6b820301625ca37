// Six jobs of kernels/, at size `small`, as the OpenMP loops that one would write for a CPU.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace {

std::mt19937 generator;

std::vector<float> randomFloats(size_t n, float low, float high) {
  std::uniform_real_distribution<float> draw(low, high);
  std::vector<float> values(n);
  for (size_t i = 0; i < n; ++i) values[i] = i < 1000003 ? draw(generator) : values[i - 1000003];
  return values;
}

// Reading the output keeps the compiler from dropping the work.
template <typename Job>
double medianMs(const std::vector<float>& output, Job job) {
  std::vector<double> times;
  for (int run = -2; run < 7; ++run) {
    const auto start = std::chrono::steady_clock::now();
    job();
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    if (run >= 0) times.push_back(took.count());
  }
  std::sort(times.begin(), times.end());
  return std::isfinite(output.back()) ? times[times.size() / 2] : NAN;
}

double triad() {
  const int n = 32 << 20;
  const auto b = randomFloats(n, 1, 2), c = randomFloats(n, 1, 2);
  std::vector<float> a(n);
  return medianMs(a, [&] {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) a[i] = b[i] + 1.75f * c[i];
  });
}

double reduce() {
  const int n = 48 << 20;
  const auto in = randomFloats(n, 0.5f, 1.5f);
  std::vector<float> total(1);
  return medianMs(total, [&] {
    float sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (int i = 0; i < n; ++i) sum += in[i];
    total[0] = sum;
  });
}

double stencil3d() {
  const int nx = 320, ny = 200, nz = 192, plane = nx * ny;
  const auto in = randomFloats(plane * nz, 1, 2);
  std::vector<float> out(in.size());
  return medianMs(out, [&] {
#pragma omp parallel for
    for (int z = 0; z < nz; ++z)
      for (int y = 0; y < ny; ++y) {
        const float* row = &in[z * plane + y * nx];
        const float *north = row - (y > 0) * nx, *south = row + (y < ny - 1) * nx;
        const float *below = row - (z > 0) * plane, *above = row + (z < nz - 1) * plane;
        for (int x = 0; x < nx; ++x) {
          const float sides = row[x - (x > 0)] + row[x + (x < nx - 1)];
          out[z * plane + y * nx + x] =
              0.4f * row[x] + 0.1f * (sides + north[x] + south[x] + below[x] + above[x]);
        }
      }
  });
}

double softmax() {
  const int rows = 8001, columns = 1024;
  const auto in = randomFloats(rows * columns, -4, 4);
  std::vector<float> out(in.size());
  return medianMs(out, [&] {
#pragma omp parallel for
    for (int row = 0; row < rows; ++row) {
      const float* x = &in[row * columns];
      float* y = &out[row * columns];
      const float top = *std::max_element(x, x + columns);
      float sum = 0;
      for (int j = 0; j < columns; ++j) sum += y[j] = std::exp(x[j] - top);
      for (int j = 0; j < columns; ++j) y[j] *= 1 / sum;
    }
  });
}

double spmv() {
  const int rows = 80001;
  std::vector<int> starts(rows + 1);
  for (int row = 0; row < rows; ++row)
    starts[row + 1] = starts[row] + (generator() % 10 ? 1 + generator() % 64 : 65 + generator() % 1024);
  std::vector<int> columns(starts[rows]);
  for (int& column : columns) column = generator() % rows;
  const auto values = randomFloats(columns.size(), 0.5f, 1.5f), x = randomFloats(rows, 0.5f, 1.5f);
  std::vector<float> y(rows);
  return medianMs(y, [&] {
#pragma omp parallel for
    for (int row = 0; row < rows; ++row) {
      float sum = 0;
      for (int i = starts[row]; i < starts[row + 1]; ++i) sum += values[i] * x[columns[i]];
      y[row] = sum;
    }
  });
}

double nbody() {
  const int n = 5120;
  const auto bodies = randomFloats(4 * n, -1, 1);
  std::vector<float> out(3 * n);
  return medianMs(out, [&] {
#pragma omp parallel for
    for (int i = 0; i < n; ++i) {
      const float* self = &bodies[4 * i];
      float sum[3] = {};
      for (int j = 0; j < n; ++j) {
        const float* other = &bodies[4 * j];
        const float d[3] = {other[0] - self[0], other[1] - self[1], other[2] - self[2]};
        const float inverse = 1 / std::sqrt(0.01f + d[0] * d[0] + d[1] * d[1] + d[2] * d[2]);
        for (int k = 0; k < 3; ++k) sum[k] += d[k] * (other[3] * inverse * inverse * inverse);
      }
      std::copy(sum, sum + 3, &out[3 * i]);
    }
  });
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, double (*)()> jobs = {
      {"triad", triad},     {"reduce", reduce}, {"stencil3d", stencil3d},
      {"softmax", softmax}, {"spmv", spmv},     {"nbody", nbody},
  };
  const auto job = jobs.find(argc > 1 ? argv[1] : "");
  if (job == jobs.end()) {
    std::fprintf(stderr, "usage: %s triad|reduce|stencil3d|softmax|spmv|nbody\n", argv[0]);
    return 2;
  }
  std::printf("%s ok %.4f\n", argv[1], job->second());
}
