// the load fails with UNSUPPORTED_PTX_VERSION: the PTX is of a later version than 9
