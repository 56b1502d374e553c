// What the code reads, so that a run need not give the rest: members of constant buffers, and samplers.
#pragma once

#include "ir/module.h"

typedef struct ReadMembers {
    Map members;
    Map sampled;         // textures, by their names
    bool may_be_any;     // some access names no member
    bool reads_pointers; // from a buffer
} ReadMembers;

// It needs the module as the front end left it.
void find_read_members(Module *module, void *read_members);

bool is_member_read(const ReadMembers *read, const DataMember *member);
