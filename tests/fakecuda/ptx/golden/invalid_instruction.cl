// the load fails with INVALID_PTX: line 10 of the PTX, at "frobnicate.u32": there is no such instruction
