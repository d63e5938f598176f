// the load fails with INVALID_PTX: the PTX is for sm_100, and the device is sm_90
