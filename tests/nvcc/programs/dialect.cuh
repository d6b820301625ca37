#ifdef __NVCC__
#define DEVICE __device__
#else
#define DEVICE
#endif

template <class T>
struct Access {
  template <int factor>
  static DEVICE int scaled(const T &counter) {
    return factor * counter.count;
  }
};

template <class T>
DEVICE int from_header() {
  __shared__ T one;
  if (threadIdx.x == 0) one.count = 1000;
  __syncthreads();
  return Access<T>::scaled<10>(one);
}
