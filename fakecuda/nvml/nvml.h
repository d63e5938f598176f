/* NVML. It sees every device of the scenario, whatever CUDA_VISIBLE_DEVICES says, and the memory
 * that this process has taken through either API. Its functions return NVML's errors. */
#pragma once

#include "api/nvml_types.h"
#include "fakecuda/driver/entry.h"

/* For its struct api_library. */
int nvml_check(const struct entry_state *state);
device_set nvml_devices(const void *argument);

/* For the bodies in api/nvml_calls.def. */
int nvml_start(void);
int nvml_stop(void);
int nvml_driver_version(char *text, unsigned room);
int nvml_own_version(char *text, unsigned room);
int nvml_cuda_version(int *version);
int nvml_process_name(unsigned pid, char *name, unsigned room);
int nvml_count(unsigned *count);
int nvml_by_index(unsigned index, nvml_handle *device);
int nvml_by_uuid(const char *text, nvml_handle *device);
int nvml_by_bus_id(const char *text, nvml_handle *device);
int nvml_name(nvml_handle device, char *text, unsigned room);
int nvml_uuid(nvml_handle device, char *text, unsigned room);
int nvml_index(nvml_handle device, unsigned *index);
int nvml_pci(nvml_handle device, struct nvml_pci *pci, bool has_long_id);
int nvml_memory(nvml_handle device, struct nvml_memory *memory);
int nvml_memory_v2(nvml_handle device, struct nvml_memory_v2 *memory);
int nvml_processes(nvml_handle device, unsigned *count, void *list, size_t item_size);
int nvml_no_processes(nvml_handle device, unsigned *count);
int nvml_capability(nvml_handle device, int *major, int *minor);
int nvml_compute_mode(nvml_handle device, int *mode);
const char *nvml_error_text(int code);
