cuda_sources = \
	fakecuda/driver/addresses.c fakecuda/driver/addresses.h \
	fakecuda/driver/array.c fakecuda/driver/array.h \
	fakecuda/driver/attributes.c fakecuda/driver/attributes.h \
	fakecuda/driver/calls.h \
	fakecuda/driver/capture.c fakecuda/driver/capture.h \
	fakecuda/driver/checks.c fakecuda/driver/checks.h \
	fakecuda/driver/context.c fakecuda/driver/context.h \
	fakecuda/driver/context_settings.c \
	fakecuda/driver/device.c fakecuda/driver/device.h \
	fakecuda/driver/device_queries.c \
	fakecuda/driver/entry.c fakecuda/driver/entry.h \
	fakecuda/driver/entry_points.c fakecuda/driver/entry_points.h \
	fakecuda/driver/error_text.c fakecuda/driver/error_text.h \
	fakecuda/driver/event.c fakecuda/driver/event.h \
	fakecuda/driver/function.c fakecuda/driver/function.h \
	fakecuda/driver/gate.c fakecuda/driver/gate.h \
	fakecuda/driver/graph.c fakecuda/driver/graph.h \
	fakecuda/driver/graph_edges.c \
	fakecuda/driver/graph_launch.c fakecuda/driver/graph_launch.h \
	fakecuda/driver/graph_nodes.c fakecuda/driver/graph_nodes.h \
	fakecuda/driver/host_access.c fakecuda/driver/host_access.h \
	fakecuda/driver/host_memory.c \
	fakecuda/driver/identity.c fakecuda/driver/identity.h \
	fakecuda/driver/jit.c fakecuda/driver/jit.h \
	fakecuda/driver/kernel_fault.c fakecuda/driver/kernel_fault.h \
	fakecuda/driver/kernel_memory.c fakecuda/driver/kernel_memory.h \
	fakecuda/driver/kernel_names.c fakecuda/driver/kernel_names.h \
	fakecuda/driver/kernel_run.c fakecuda/driver/kernel_run.h \
	fakecuda/driver/launch.c fakecuda/driver/launch.h \
	fakecuda/driver/link.c \
	fakecuda/driver/lock.c fakecuda/driver/lock.h \
	fakecuda/driver/lookup.c \
	fakecuda/driver/managed.c \
	fakecuda/driver/memory.c fakecuda/driver/memory.h \
	fakecuda/driver/module.c fakecuda/driver/module.h \
	fakecuda/driver/occupancy.c \
	fakecuda/driver/operation.c fakecuda/driver/operation.h \
	fakecuda/driver/pointer.c \
	fakecuda/driver/pool.c fakecuda/driver/pool.h \
	fakecuda/driver/queue.c fakecuda/driver/queue.h \
	fakecuda/driver/refusal.c fakecuda/driver/refusal.h \
	fakecuda/driver/region.c fakecuda/driver/region.h \
	fakecuda/driver/schedule.c fakecuda/driver/schedule.h \
	fakecuda/driver/signature.h \
	fakecuda/driver/stream.c fakecuda/driver/stream.h \
	fakecuda/driver/texture.c fakecuda/driver/texture.h \
	fakecuda/driver/ticket.h \
	fakecuda/driver/trace.c fakecuda/driver/trace.h \
	fakecuda/driver/transfer.c fakecuda/driver/transfer.h \
	fakecuda/driver/transfer_calls.c \
	fakecuda/driver/user_object.c fakecuda/driver/user_object.h \
	fakecuda/driver/variables.c fakecuda/driver/variables.h \
	fakecuda/driver/virtual.c fakecuda/driver/virtual.h \
	fakecuda/runtime/array.c \
	fakecuda/runtime/calls.h \
	fakecuda/runtime/copy.c fakecuda/runtime/copy.h \
	fakecuda/runtime/entry_points.h \
	fakecuda/runtime/entry_points_12.c \
	fakecuda/runtime/entry_points_13.c \
	fakecuda/runtime/launch.c \
	fakecuda/runtime/memory.c \
	fakecuda/runtime/properties.c \
	fakecuda/runtime/registry.c fakecuda/runtime/registry.h \
	fakecuda/runtime/state.c fakecuda/runtime/state.h \
	fakecuda/nvml/entry_points.c \
	fakecuda/nvml/nvml.c fakecuda/nvml/nvml.h

machine_sources = \
	fakecuda/machine/access.c \
	fakecuda/machine/arithmetic.h \
	fakecuda/machine/block.c \
	fakecuda/machine/compile.c fakecuda/machine/compile.h \
	fakecuda/machine/convert.c \
	fakecuda/machine/float.c \
	fakecuda/machine/integer.c \
	fakecuda/machine/machine.h \
	fakecuda/machine/mbarrier.c \
	fakecuda/machine/printing.c \
	fakecuda/machine/run.c fakecuda/machine/run.h \
	fakecuda/machine/service.c \
	fakecuda/machine/warp.c

# Apart, so that it can be fuzzed.
noinst_LTLIBRARIES += libdevicecode.la
device_code = libdevicecode.la
libdevicecode_la_LIBADD = $(COMPRESSION_LIBS)
libdevicecode_la_SOURCES = \
	fakecuda/image/cubin.c \
	fakecuda/image/fat.c \
	fakecuda/image/formats.h \
	fakecuda/image/image.c fakecuda/image/image.h \
	fakecuda/image/ptx.c \
	fakecuda/image/ptx_declaration.c fakecuda/image/ptx_declaration.h \
	fakecuda/image/ptx_lexer.c fakecuda/image/ptx_lexer.h \
	fakecuda/image/symbols.c \
	fakecuda/ptx/abi.h \
	fakecuda/ptx/emit.c \
	fakecuda/ptx/emit_call.c \
	fakecuda/ptx/emit_memory.c \
	fakecuda/ptx/emit_value.c \
	fakecuda/ptx/emit_vectorized.c \
	fakecuda/ptx/emitter.h \
	fakecuda/ptx/fuse.c \
	fakecuda/ptx/ir.c fakecuda/ptx/ir.h \
	fakecuda/ptx/link.c \
	fakecuda/ptx/liveness.c \
	fakecuda/ptx/names.c \
	fakecuda/ptx/op.h \
	fakecuda/ptx/parse.c \
	fakecuda/ptx/parse_instruction.c \
	fakecuda/ptx/parser.h \
	fakecuda/ptx/pattern.h \
	fakecuda/ptx/pattern_match.c \
	fakecuda/ptx/pattern_table.c \
	fakecuda/ptx/prelude.c \
	fakecuda/ptx/translate.c fakecuda/ptx/translate.h \
	fakecuda/ptx/types.c

# These have NVIDIA's names, which libtool cannot give them. They are installed in our private folder.
cuda_libraries = .libs/libcuda.so.1 .libs/libcudart.so.12 .libs/libcudart.so.13 \
	.libs/libnvidia-ml.so.1
private_DATA += $(cuda_libraries)
CLEANFILES += $(cuda_libraries)

table_headers = api/parameters.h api/symbol_numbers.h api/table_begin.h api/table_end.h

.libs/libcuda.so.1: exports = -DTABLE='"api/cuda_driver_calls.def"' \
	-DENTRY_POINTS=decoygpu_private_cuda
.libs/libcudart.so.%: exports = -DTABLE='"api/cuda_runtime_calls.def"' -Wl,--default-symver \
	-DRUNTIME=$(subst .,,$(suffix $@)) -DENTRY_POINTS=decoygpu_private_cudart$(subst .,,$(suffix $@))
.libs/libnvidia-ml.so.1: exports = -DTABLE='"api/nvml_calls.def"' \
	-DENTRY_POINTS=decoygpu_private_nvml

# With -O2 each function is a jump, and so never a frame in a stack; the user's flags don't apply.
$(cuda_libraries): fakecuda/driver/exports.c $(table_headers) $(wildcard $(srcdir)/api/*.def) \
		$(wildcard $(srcdir)/api/*_types.h) | libdecoygpu.la
	$(AM_V_CCLD)$(CC) -std=gnu11 -O2 -g $(WARNINGS) -I$(srcdir) $(exports) -fPIC -fno-stack-protector \
		$(LDFLAGS) -shared -nostdlib -Wl,-soname,$(@F) -Wl,-rpath,'$$ORIGIN:$$ORIGIN/..' \
		-o $@ $(srcdir)/fakecuda/driver/exports.c .libs/libdecoygpu.so

EXTRA_DIST += fakecuda/driver/exports.c
