// kernel k
// the launch fails with NOT_SUPPORTED: it calls cudaGetLastError, of which there is no PTX (dynamic parallelism is not supported)
