// A program's life around the runtime: its signals, its children and its end.
#include <cuda.h>
#include <fcntl.h>
#include <fenv.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "scenario.h"

__global__ void divide(int* data, float* ratio) {
  *ratio = 1.0f / data[0];
  data[1] = 7 / data[0];
  data[2] = 1;
}

__global__ void say(int number) { printf("kernel %d\n", number); }

static void divide_by_zero_in_a_kernel() {
  int* data = device_zeros();
  divide<<<1, 1>>>(data, reinterpret_cast<float*>(data + 3));
  EXPECT(first_of(data + 2) == 1 && first_of(data + 3) == 0x7F800000);
}

SCENARIO(host_divides_by_zero) {
  divide_by_zero_in_a_kernel();
  volatile int seven = 7, zero = 0;
  printf("%d\n", seven / zero);
}

SCENARIO(handlers_stay_the_programs) {
  static volatile sig_atomic_t caught;
  const auto numbers = {SIGFPE, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGFPE};
  for (int number : numbers) signal(number, [](int number) { caught = number; });
  feenableexcept(FE_DIVBYZERO);
  divide_by_zero_in_a_kernel();
  EXPECT(caught == 0 && fedisableexcept(FE_DIVBYZERO) == FE_DIVBYZERO);
  for (int number : numbers) {
    raise(number);
    EXPECT(caught == number);
  }
}

// It must come first.
SCENARIO(only_an_early_child_has_cuda) {
  for (cudaError_t expected : {cudaSuccess, cudaErrorInitializationError}) {
    if (fork() == 0) exit(cudaFree(nullptr) != expected);
    int status;
    EXPECT(wait(&status) > 0 && status == 0);
    OK(cudaFree(nullptr));
  }
}

SCENARIO(a_stranger_exits_after_a_launch) {
  say<<<1, 1>>>(1);
  std::thread([] { exit(0); }).join();
}

SCENARIO(launches_as_it_exits) {
  atexit([] {
    say<<<1, 1>>>(3);
    puts(cudaGetErrorName(cudaGetLastError()));
  });
  int* data = device_zeros();
  atexit([] { say<<<1, 1>>>(2); });
  step<<<1, kCount>>>(data, 1);
}

// The kernel in $IMAGE includes the named pipe $PIPE, so its build lasts until that is closed.
SCENARIO(calls_go_on_during_a_build) {
  CUmodule module;
  CUfunction function;
  OK(cudaFree(nullptr));
  OK(cuModuleLoad(&module, getenv("IMAGE")));
  OK(cuModuleGetFunction(&function, module, "slow"));
  std::thread builder([&] {
    OK(cudaSetDevice(0));  // The driver API needs a context in each thread.
    OK(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0));
  });
  const int pipe = open(getenv("PIPE"), O_WRONLY);
  EXPECT(pipe >= 0 && first_of(device_zeros()) == 0);
  unlink(getenv("PIPE"));
  close(creat(getenv("PIPE"), 0600));
  close(pipe);
  builder.join();
}
