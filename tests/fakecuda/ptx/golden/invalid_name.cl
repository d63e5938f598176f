// the load fails with INVALID_PTX: line 8 of the PTX, at "nowhere": this name is not declared
