// A sub-group in terms of waves. It is a whole wave, or a stretch of its lanes if the kernel requires a size.
#pragma once

#include "ir/ops.h"

enum { WIDEST_WAVE = 128, MASK_WORDS = 4 };

typedef struct SubGroup {
    Module *module;
    uint32_t size;   // or 0 where the device decides
    bool is_part;    // its wave may hold other sub-groups too
    bool is_uniform; // all of its work-items are known to take part
} SubGroup;

// A bit for each work-item of a sub-group.
typedef struct LaneMask {
    LLVMValueRef words[MASK_WORDS];
} LaneMask;

typedef enum Scan { SCAN_WHOLE, SCAN_INCLUSIVE, SCAN_EXCLUSIVE } Scan;

LLVMValueRef sub_group_local_id(const SubGroup *group);
LLVMValueRef sub_group_max_size(const SubGroup *group);
LLVMValueRef sub_group_id(const SubGroup *group);
LLVMValueRef sub_group_size(const SubGroup *group); // the last of a work-group may not be full

// The value, of any type, that the work-item `id` has.
LLVMValueRef sub_group_read(const SubGroup *group, LLVMValueRef value, LLVMValueRef id);
LLVMValueRef sub_group_read_first(const SubGroup *group, LLVMValueRef value);

LaneMask sub_group_ballot(const SubGroup *group, LLVMValueRef condition);
LLVMValueRef sub_group_any(const SubGroup *group, LLVMValueRef condition);

// Combines the scalars of the work-items that take part.
LLVMValueRef sub_group_scan(const SubGroup *group, LLVMValueRef value, Reduction reduction, Scan scan);

LaneMask mask_below(Module *module, LLVMValueRef id);
LaneMask mask_joined(Module *module, LLVMOpcode opcode, LaneMask left, LaneMask right);
LaneMask mask_of_vector(Module *module, LLVMValueRef vector);
LLVMValueRef mask_count(Module *module, LaneMask mask);
LLVMValueRef mask_lowest(Module *module, LaneMask mask); // each is -1 if no bit is set
LLVMValueRef mask_highest(Module *module, LaneMask mask);
