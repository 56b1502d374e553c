// What a host tells a kernel about its buffers and images, on targets without pointers.
#pragma once

#include "tools/run/device.h"

// Gives data to the identities and the opaque images, once the kernel's own arguments have theirs.
void supply_launch_words(Launch *launch);
