// the load fails with INVALID_PTX: line 11 of the PTX, at "%rd0": this operand does not fit its instruction
