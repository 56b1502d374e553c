// The signals that a thread brings on itself.
#pragma once

#include <signal.h>

static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
