// The intrinsics of nodes, and the methods of their inputs, outputs and records. Get is no call.
#include "frontends/hlsl/intrinsics/intrinsic.h"

const Intrinsic node_intrinsics[] = {
    {"GetRemainingRecursionLevels", "uint:", LOWER_OP, .op = OP_RECURSION_LEVELS},
    {0},
};

#define OF_INPUT(flags) .objects = OBJECT_BIT(NODE_INPUT), .needed_flags = (flags)
#define OF_OUTPUT(needed, excluded) \
    .objects = OBJECT_BIT(NODE_OUTPUT), .needed_flags = (needed), .excluded_flags = (excluded)
#define ALLOCATION(name, result, per_thread) \
    {name, \
     result ": uint", \
     LOWER_OUTPUT_OP, \
     .op = OP_ALLOCATE_RECORDS, \
     .constant = (per_thread), \
     OF_OUTPUT(0, OBJECT_ARRAYED | OBJECT_EMPTY)}
#define INCREMENT(name, per_thread) \
    {name, \
     "void: uint", \
     LOWER_OP_WITH_CONSTANT, \
     .op = OP_ADD_EMPTY_RECORDS, \
     .constant = (per_thread), \
     OF_OUTPUT(OBJECT_EMPTY, OBJECT_ARRAYED)}

const Intrinsic node_methods[] = {
    {"Count", "uint:", LOWER_OP, .op = OP_RECORD_COUNT, OF_INPUT(OBJECT_OF_GROUP)},
    {"FinishedCrossGroupSharing", "bool:", LOWER_FINISH_SHARING, .op = OP_FINISH_SHARING,
     OF_INPUT(OBJECT_OF_DISPATCH | OBJECT_WRITABLE)},
    {"operator[]", "output: uint", LOWER_OUTPUT_OP, .op = OP_NODE_OUTPUT_AT, OF_OUTPUT(OBJECT_ARRAYED, 0)},
    {"IsValid", "bool:", LOWER_OP, .op = OP_OUTPUT_IS_VALID, OF_OUTPUT(0, OBJECT_ARRAYED)},
    ALLOCATION("GetThreadNodeOutputRecords", "thread_records", true),
    ALLOCATION("GetGroupNodeOutputRecords", "group_records", false),
    INCREMENT("ThreadIncrementOutputCount", true),
    INCREMENT("GroupIncrementOutputCount", false),
    {"OutputComplete", "void:", LOWER_OP, .op = OP_COMPLETE_RECORDS, .objects = OBJECT_BIT(OUTPUT_RECORDS)},
    {0},
};
