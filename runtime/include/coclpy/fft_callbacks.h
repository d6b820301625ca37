/* The kernels that call a program's cuFFT callbacks. A function's address holds only in its own module, so these are
 * compiled with the program. They move a whole array to or from a packed copy, which the transform uses. */
#pragma once

struct coclpyFftPass {
  void *callback, *info, *data, *packed;
  long long count, lengths[4], steps[4];
};

#ifdef __CUDACC__
namespace __coclpy {

template <class T, bool kLoads>
__global__ void call_back(coclpyFftPass pass) {
  extern __shared__ char __coclpy_callback_shared[];
  const long long place = (long long)blockIdx.x * blockDim.x + threadIdx.x;
  if (place >= pass.count) return;
  size_t offset = 0;
  long long rest = place;
  for (int axis = 0; axis < 4; rest /= pass.lengths[axis++]) offset += rest % pass.lengths[axis] * pass.steps[axis];
  T& element = static_cast<T*>(pass.packed)[place];
  if (kLoads)
    element = ((T(*)(void*, size_t, void*, void*))pass.callback)(pass.data, offset, pass.info, __coclpy_callback_shared);
  else
    ((void (*)(void*, size_t, T, void*, void*))pass.callback)(pass.data, offset, element, pass.info, __coclpy_callback_shared);
}

// A template, so that only a program that sets a callback gets the kernels.
template <class Complex = cufftComplex, class Double = cufftDoubleComplex>
cufftResult set_callback(cufftHandle plan, void** callbacks, cufftXtCallbackType type, void** data) {
  void (*const kernels[])(coclpyFftPass) = {
      call_back<Complex, true>,  call_back<Double, true>,  call_back<decltype(Complex::x), true>,  call_back<decltype(Double::x), true>,
      call_back<Complex, false>, call_back<Double, false>, call_back<decltype(Complex::x), false>, call_back<decltype(Double::x), false>};
  return coclpyFftSetCallback(plan, callbacks, type, data, (const void*)kernels[unsigned(type) % 8]);
}

}  // namespace __coclpy

#define cufftXtSetCallback(...) __coclpy::set_callback(__VA_ARGS__)
#endif
