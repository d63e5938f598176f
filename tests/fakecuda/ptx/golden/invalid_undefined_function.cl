// the load fails with INVALID_PTX: the device function absent is called but not defined
