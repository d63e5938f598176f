command: [./program]
env: {OPENCL_LAYERS: ./leaky.so}
expect:
  leaks: {cl.event: 1}
