// the load fails with INVALID_PTX: line 8 of the PTX, at "many": registers cannot form an array
