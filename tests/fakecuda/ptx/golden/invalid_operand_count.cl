// the load fails with INVALID_PTX: line 10 of the PTX, at "add.u32": the operands or types do not fit this instruction
