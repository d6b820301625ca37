extern "C" __device__ void __coclpy_unsupported_time_travel();
__global__ void travel() { __coclpy_unsupported_time_travel(); }
