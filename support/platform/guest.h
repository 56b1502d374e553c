// Runs work apart from the state of the thread that asks for it: on a stack of its own, in the C locale, in
// the default floating-point mode, and with cancellation held back. All that, and errno, is restored after.
#pragma once

#include "support/escape.h"

// Several times what the limits on nesting allow. Only the part that is touched takes memory.
enum { GUEST_STACK_BYTES = 64 << 20 };

// Inside other such work, it only catches the escape.
EscapeReason run_as_guest(Work *work, void *user);

// From inside that work, runs a function of the host's on the host's stack and in the host's state.
void run_as_host(Work *work, void *user);

bool is_guest(void);
