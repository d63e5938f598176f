/* NVML, beside the driver. */
#include "cuda_probe.h"

#include <nvml.h>

static void handles(void)
{
    nvmlDevice_t device, found;
    nvmlPciInfo_t pci;
    unsigned count;
    char text[96];
    SAY("before_init", nvmlDeviceGetCount(&count));
    SAY("shutdown_before_init", nvmlShutdown());
    nvmlInit();
    nvmlInit();
    nvmlShutdown();
    SAY("counted_init", nvmlDeviceGetCount(&count));
    SAY("index_9", nvmlDeviceGetHandleByIndex(9, &device));
    nvmlDeviceGetHandleByIndex(0, &device);
    SAY("short_name", nvmlDeviceGetName(device, text, 4));
    SAY("null_device", nvmlDeviceGetName(NULL, text, sizeof text));
    nvmlDeviceGetUUID(device, text, sizeof text);
    SAY("uuid_length", strlen(text));
    SAY("by_uuid", nvmlDeviceGetHandleByUUID(text, &found) || found != device);
    SAY("by_other_uuid",
        nvmlDeviceGetHandleByUUID("GPU-00000000-0000-0000-0000-000000000000", &found));
    nvmlDeviceGetPciInfo(device, &pci);
    SAY("bus_id_length", strlen(pci.busId));
    cuInit(0);
    cuDeviceGetPCIBusId(text, sizeof text, 0);
    SAY("by_drivers_bus_id", nvmlDeviceGetHandleByPciBusId(text, &found) || found != device);
    SAY("by_other_bus_id", nvmlDeviceGetHandleByPciBusId("0000:fe:1f.0", &found));
    SAY("bad_version", nvmlDeviceGetMemoryInfo_v2(device, &(nvmlMemory_v2_t){0}));
}

static void memory(void)
{
    nvmlDevice_t device;
    nvmlMemory_t before, after;
    nvmlProcessInfo_t processes[4];
    unsigned count = 0;
    nvmlInit();
    nvmlDeviceGetHandleByIndex(0, &device);
    SAY("no_processes", nvmlDeviceGetComputeRunningProcesses(device, &count, NULL));
    start();
    SAY("no_room", nvmlDeviceGetComputeRunningProcesses(device, &count, NULL));
    SAY("needed", count);
    count = 4;
    nvmlDeviceGetComputeRunningProcesses(device, &count, processes);
    unsigned long long own = processes[0].usedGpuMemory;
    nvmlDeviceGetMemoryInfo(device, &before);
    allocate(63 * MIB);
    nvmlDeviceGetMemoryInfo(device, &after);
    nvmlDeviceGetComputeRunningProcesses(device, &count, processes);
    SAY("used", after.used - before.used);
    SAY("used_by_process", processes[0].usedGpuMemory - own);
    SAY("adds_up", after.used + after.free == after.total);
    SAY("free_agrees", (long long)after.free == free_bytes());
}

RUN_CASES(CASE(handles), CASE(memory))
