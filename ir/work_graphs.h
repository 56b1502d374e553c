// What an entry point of stage NODE tells the runtime of a work graph.
#pragma once

#include "ir/layout.h"
#include "support/diagnostics.h"

#define EACH_NODE_LAUNCH(X) \
    X(NONE, "none") X(BROADCASTING, "broadcasting") X(COALESCING, "coalescing") X(THREAD, "thread")

#define X(name, text) NODE_LAUNCH_##name,
typedef enum NodeLaunch { EACH_NODE_LAUNCH(X) NODE_LAUNCH_COUNT } NodeLaunch; // numbered as in DXIL
#undef X

// A node's input, or one of its outputs.
typedef struct NodePort {
    const char *name;
    Location location;
    const DataType *record; // NULL where the records are empty
    uint32_t max_records;   // or 0

    bool is_writable, is_coherent; // of an input

    const char *target; // the node that an output feeds
    uint32_t target_index;
    bool is_array, is_sparse;
    uint32_t array_size;        // 0 if it is not given; or UNBOUNDED
    uint32_t shares_limit_with; // the output whose max_records counts for this one too; or UNSET
} NodePort;

typedef Vec(NodePort) NodePorts;

typedef struct GraphNode {
    NodeLaunch launch;
    const char *name;
    uint32_t index;
    bool is_program_entry;
    const char *shares_input_of; // another node's name, or NULL
    uint32_t shared_input_index;
    uint32_t root_arguments_index;                   // or UNSET
    uint32_t dispatch_grid[3], max_dispatch_grid[3]; // a broadcasting node has one of them; else zeros
    uint32_t max_recursion_depth;
    NodePorts inputs, outputs; // there is at most one input
} GraphNode;

extern const NodePort DEFAULT_NODE_PORT;

const char *node_launch_name(NodeLaunch launch);

// Where a record says how many groups it launches.
typedef struct DispatchGrid {
    uint32_t offset, components; // no components if it does not
    Scalar scalar;
} DispatchGrid;

DispatchGrid find_dispatch_grid(Layouts *layouts, const DataType *record);
