command: [./program]
env: {OPENCL_LAYERS: ./fixed.so}
trace: trace.txt
expect:
  calls: {clWaitForEvents: 1}   # so the layer was really there
