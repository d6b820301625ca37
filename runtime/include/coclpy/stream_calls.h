/* The calls that use a stream. With `--default-stream per-thread` each links to a twin, for which
 * stream 0 is the thread's own. A row gives the twin's suffix and the number of parameters. */
#ifndef COCLPY_STREAM_CALLS_H
#define COCLPY_STREAM_CALLS_H

#define COCLPY_RUNTIME_STREAM_CALLS(ROW) \
  ROW(cudaMemPrefetchAsync, ptsz, 4) ROW(cudaMemPrefetchAsync_v2, ptsz, 5) \
  ROW(cudaStreamAttachMemAsync, ptsz, 4) ROW(cudaMallocAsync, ptsz, 3) \
  ROW(cudaMallocFromPoolAsync, ptsz, 4) ROW(cudaFreeAsync, ptsz, 2) ROW(cudaMemcpy, ptds, 4) \
  ROW(cudaMemcpyAsync, ptsz, 5) ROW(cudaMemcpy2D, ptds, 7) ROW(cudaMemcpy2DAsync, ptsz, 8) \
  ROW(cudaMemcpy3D, ptds, 1) ROW(cudaMemcpy3DAsync, ptsz, 2) ROW(cudaMemcpyPeer, ptds, 5) \
  ROW(cudaMemcpyPeerAsync, ptsz, 6) ROW(cudaMemset, ptds, 3) ROW(cudaMemsetAsync, ptsz, 4) \
  ROW(cudaMemset2D, ptds, 5) ROW(cudaMemset2DAsync, ptsz, 6) ROW(cudaMemset3D, ptds, 3) \
  ROW(cudaMemset3DAsync, ptsz, 4) ROW(cudaMemcpyToSymbol, ptds, 5) \
  ROW(cudaMemcpyFromSymbol, ptds, 5) ROW(cudaMemcpyToSymbolAsync, ptsz, 6) \
  ROW(cudaMemcpyFromSymbolAsync, ptsz, 6) ROW(cudaStreamSynchronize, ptsz, 1) \
  ROW(cudaStreamQuery, ptsz, 1) ROW(cudaStreamWaitEvent, ptsz, 3) \
  ROW(cudaStreamGetFlags, ptsz, 2) ROW(cudaStreamGetPriority, ptsz, 2) \
  ROW(cudaStreamGetDevice, ptsz, 2) \
  ROW(cudaStreamGetId, ptsz, 2) ROW(cudaStreamSetAttribute, ptsz, 3) \
  ROW(cudaStreamAddCallback, ptsz, 4) ROW(cudaLaunchHostFunc, ptsz, 3) \
  ROW(cudaEventRecord, ptsz, 2) ROW(cudaEventRecordWithFlags, ptsz, 3) \
  ROW(cudaLaunchKernel, ptsz, 6) ROW(cudaLaunchKernelExC, ptsz, 3) \
  ROW(cudaLaunchCooperativeKernel, ptsz, 6) ROW(__cudaPushCallConfiguration, ptsz, 4) \
  ROW(cudaConfigureCall, ptsz, 4) ROW(cudaStreamBeginCapture, ptsz, 2) \
  ROW(cudaStreamEndCapture, ptsz, 2) ROW(cudaStreamIsCapturing, ptsz, 2) \
  ROW(cudaStreamGetCaptureInfo, ptsz, 6) ROW(cudaStreamUpdateCaptureDependencies, ptsz, 4) \
  ROW(cudaGraphUpload, ptsz, 2) ROW(cudaGraphLaunch, ptsz, 2) ROW(cudaMemcpy2DToArray, ptds, 8) \
  ROW(cudaMemcpy2DToArrayAsync, ptsz, 9) ROW(cudaMemcpy2DFromArray, ptds, 8) \
  ROW(cudaMemcpy2DFromArrayAsync, ptsz, 9) ROW(cudaMemcpy2DArrayToArray, ptds, 9) \
  ROW(cudaMemcpyToArray, ptds, 6) ROW(cudaMemcpyToArrayAsync, ptsz, 7) \
  ROW(cudaMemcpyFromArray, ptds, 6) ROW(cudaMemcpyFromArrayAsync, ptsz, 7) \
  ROW(cudaMemcpyArrayToArray, ptds, 8) ROW(cudaStreamBeginCaptureToGraph, ptsz, 6)

#define COCLPY_DRIVER_STREAM_CALLS(ROW) \
  ROW(cuMemcpyHtoD, ptds, 3) ROW(cuMemcpyDtoH, ptds, 3) ROW(cuMemcpyDtoD, ptds, 3) \
  ROW(cuMemcpyDtoA, ptds, 4) ROW(cuMemcpyAtoD, ptds, 4) ROW(cuMemcpyHtoA, ptds, 4) \
  ROW(cuMemcpyAtoH, ptds, 4) ROW(cuMemcpyAtoA, ptds, 5) ROW(cuMemcpyHtoAAsync, ptsz, 5) \
  ROW(cuMemcpyAtoHAsync, ptsz, 5) ROW(cuMemcpy2D, ptds, 1) ROW(cuMemcpy2DUnaligned, ptds, 1) \
  ROW(cuMemcpy3D, ptds, 1) ROW(cuMemcpyHtoDAsync, ptsz, 4) ROW(cuMemcpyDtoHAsync, ptsz, 4) \
  ROW(cuMemcpyDtoDAsync, ptsz, 4) ROW(cuMemcpy2DAsync, ptsz, 2) ROW(cuMemcpy3DAsync, ptsz, 2) \
  ROW(cuMemsetD8, ptds, 3) ROW(cuMemsetD16, ptds, 3) ROW(cuMemsetD32, ptds, 3) \
  ROW(cuMemsetD2D8, ptds, 5) ROW(cuMemsetD2D16, ptds, 5) ROW(cuMemsetD2D32, ptds, 5) \
  ROW(cuStreamBeginCapture, ptsz, 2) ROW(cuStreamWriteValue32, ptsz, 4) \
  ROW(cuStreamWriteValue64, ptsz, 4) ROW(cuStreamGetCaptureInfo, ptsz, 6) ROW(cuMemcpy, ptds, 3) \
  ROW(cuMemcpyAsync, ptsz, 4) ROW(cuMemcpyPeer, ptds, 5) ROW(cuMemcpyPeerAsync, ptsz, 6) \
  ROW(cuMemcpy3DPeer, ptds, 1) ROW(cuMemcpy3DPeerAsync, ptsz, 2) ROW(cuMemPrefetchAsync, ptsz, 4) \
  ROW(cuMemPrefetchAsync_v2, ptsz, 5) ROW(cuMemsetD8Async, ptsz, 4) ROW(cuMemsetD16Async, ptsz, 4) \
  ROW(cuMemsetD32Async, ptsz, 4) ROW(cuMemsetD2D8Async, ptsz, 6) ROW(cuMemsetD2D16Async, ptsz, 6) \
  ROW(cuMemsetD2D32Async, ptsz, 6) ROW(cuStreamGetPriority, ptsz, 2) ROW(cuStreamGetId, ptsz, 2) \
  ROW(cuStreamGetFlags, ptsz, 2) ROW(cuStreamGetDevice, ptsz, 2) ROW(cuStreamGetCtx, ptsz, 2) \
  ROW(cuStreamGetCtx_v2, ptsz, 3) ROW(cuStreamWaitEvent, ptsz, 3) ROW(cuStreamEndCapture, ptsz, 2) \
  ROW(cuStreamIsCapturing, ptsz, 2) ROW(cuStreamUpdateCaptureDependencies, ptsz, 4) \
  ROW(cuStreamAddCallback, ptsz, 4) ROW(cuStreamAttachMemAsync, ptsz, 4) \
  ROW(cuStreamQuery, ptsz, 1) ROW(cuStreamSynchronize, ptsz, 1) ROW(cuEventRecord, ptsz, 2) \
  ROW(cuEventRecordWithFlags, ptsz, 3) ROW(cuLaunchKernel, ptsz, 11) \
  ROW(cuLaunchKernelEx, ptsz, 4) ROW(cuLaunchHostFunc, ptsz, 3) \
  ROW(cuLaunchCooperativeKernel, ptsz, 10) ROW(cuGraphUpload, ptsz, 2) ROW(cuGraphLaunch, ptsz, 2) \
  ROW(cuStreamSetAttribute, ptsz, 3) ROW(cuMemFreeAsync, ptsz, 2) ROW(cuMemAllocAsync, ptsz, 3) \
  ROW(cuMemAllocFromPoolAsync, ptsz, 4) ROW(cuStreamBeginCaptureToGraph, ptsz, 6)

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define COCLPY_PRAGMA(words) _Pragma(#words)
#define COCLPY_CHOOSE_TWIN(call, suffix, count) COCLPY_PRAGMA(redefine_extname call call##_##suffix)
/* Before the declarations: after them, g++ ignores these in a system header. */
COCLPY_RUNTIME_STREAM_CALLS(COCLPY_CHOOSE_TWIN)
COCLPY_DRIVER_STREAM_CALLS(COCLPY_CHOOSE_TWIN)
#endif

#endif
