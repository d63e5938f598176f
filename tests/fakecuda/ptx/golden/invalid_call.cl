// kernel k
// the launch fails with INVALID_PTX: line 13 of the PTX, at "one": the call does not fit this function
