// the load fails with INVALID_PTX: line 11 of the PTX, at "{": the vector has the wrong length
