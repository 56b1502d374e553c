// Keeps wave operations, and what uses their results, in the round of the loop that the source gave them.
//
// Lanes that leave a loop in different rounds meet again after it. So a block means something else once it
// can no longer reach the next round, as the first arm here cannot when the two tests are threaded:
//
//     loop { if (mine) count = wave_count(); if (mine) break; }
//     loop { if (mine) count = wave_count(); if (mine && loop_pin()) break; }     after pin_loops
//
// No optimizer can see through a pin or copy it, so every block of the loop keeps its way to the next round.
#pragma once

#include "ir/pass.h"

bool has_wave_operations(Module *module);

// Pins the exits of each loop that holds a wave operation.
void pin_loops(Module *module);

// Drops each pin that keeps no code in such a loop. Nothing may simplify branches afterwards.
extern const Pass release_loop_pins_pass;

// Where a terminator leads just because pins are true, or NULL.
LLVMBasicBlockRef pinned_successor(Module *module, LLVMValueRef terminator);
