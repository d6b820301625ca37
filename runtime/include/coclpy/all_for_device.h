// Under NVRTC a function that names no execution space is for the device.
#pragma clang force_cuda_host_device begin
