// kernel instruction
// the launch fails with NOT_SUPPORTED: vadd.u32.u32.u32 is not supported (line 10 of the PTX)
// kernel modifier
// the launch fails with NOT_SUPPORTED: ld.mmio.relaxed.sys.global.u32 is not supported (line 18 of the PTX)
// kernel special_register
// the launch fails with NOT_SUPPORTED: %clusterid.x is not supported (line 24 of the PTX)
// kernel wide_register
// the launch fails with NOT_SUPPORTED: registers of 128 bits are not supported
// kernel constant_space
// the launch fails with NOT_SUPPORTED: isspacep.const is not supported (line 37 of the PTX)
