// the load fails with INVALID_PTX: line 11 of the PTX: expected ;, and found "ret"
