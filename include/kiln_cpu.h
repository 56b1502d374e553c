// The entry convention of the objects that `kiln compile -t cpu` writes. They need only libc and libm.
// For an entry point NAME, an object defines:
//
//     KilnCpuKernel kiln_NAME;
//     const KilnCpuInfo kiln_NAME_info;
#pragma once

#include <stdint.h>

// The alignment of an argument block and of scratch memory.
enum { KILN_CPU_ALIGNMENT = 128 };

typedef struct KilnCpuGroup {
    uint32_t id[3], count[3], size[3], global_offset[3];
    uint32_t work_dim;
} KilnCpuGroup;

typedef enum KilnCpuStatus {
    KILN_CPU_DONE,
    KILN_CPU_DIVERGENT_BARRIER, // only some of the group's work-items reached a barrier
    KILN_CPU_OUT_OF_BOUNDS,     // only with --check-bounds
} KilnCpuStatus;

// The caller zeroes it. All but `status` describe an access that was out of bounds.
typedef struct KilnCpuFault {
    uint32_t status;
    uint32_t work_item[3];
    const char *object; // the argument or variable
    int64_t offset;     // in bytes
    uint64_t object_size, access_size;
} KilnCpuFault;

typedef struct KilnCpuInfo {
    uint64_t argument_bytes;
    uint64_t scratch_bytes, scratch_bytes_per_item;
    uint32_t group_size[3]; // that the code was compiled for, or zeros for any
} KilnCpuInfo;

// Runs one group. `arguments` holds the kernel's arguments as a C struct would. A local pointer is
// given as a 64-bit offset into `scratch`, past the bytes that kiln_cpu_scratch_bytes asks for.
// Groups may run at once, each with scratch memory and a fault record of its own.
typedef void KilnCpuKernel(const void *arguments, const KilnCpuGroup *group, void *scratch,
                           KilnCpuFault *fault);

static inline uint64_t kiln_cpu_scratch_bytes(const KilnCpuInfo *info, uint64_t items_in_group) {
    return info->scratch_bytes + info->scratch_bytes_per_item * items_in_group;
}
