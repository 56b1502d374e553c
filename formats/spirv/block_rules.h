// Finds the strictest of Vulkan's rules for offsets and strides that a binary's buffers keep.
#pragma once

#include "support/map.h"

// From the strictest on.
typedef enum BlockRule { BLOCKS_STANDARD, BLOCKS_RELAXED, BLOCKS_SCALAR } BlockRule;

// Start with the first two fields, and feed it the instructions in order.
typedef struct BlockRules {
    Arena *arena;
    const uint32_t **definitions; // by id
    KeyMap decorations, structs;
    BlockRule rule;
} BlockRules;

void follow_block_rules(BlockRules *rules, const uint32_t *instruction);
