// Sets up MTGP32's states on the device.
#pragma once

#include "curand.h"
#include "curand_mtgp32dc_p_11213.h"

inline curandStatus_t curandMakeMTGP32Constants(const mtgp32_params_fast_t* sets, mtgp32_kernel_params_t* onDevice) {
  return cudaMemcpy(onDevice, sets, sizeof *onDevice, cudaMemcpyHostToDevice) ? CURAND_STATUS_INITIALIZATION_FAILED : CURAND_STATUS_SUCCESS;
}

inline curandStatus_t curandMakeMTGP32KernelState(curandStateMtgp32_t* states, const mtgp32_params_fast_t* sets,
                                                  mtgp32_kernel_params_t* onDevice, int count, unsigned long long seed) {
  if (count < 0 || count > CURAND_NUM_MTGP32_PARAMS) return CURAND_STATUS_OUT_OF_RANGE;
  for (int i = 0; i < count; ++i) {
    curandStateMtgp32_t state;
    __coclpy_random::seed(state, sets[i], i, seed);
    state.k = onDevice;
    if (cudaMemcpy(states + i, &state, sizeof state, cudaMemcpyHostToDevice)) return CURAND_STATUS_INITIALIZATION_FAILED;
  }
  return CURAND_STATUS_SUCCESS;
}
