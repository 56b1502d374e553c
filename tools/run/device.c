// What the devices share.
#include "tools/run/device.h"

#include <stdlib.h>
#include <string.h>

bool is_wanted_device(const char *wanted, const char *name, uint32_t index) {
    if (!wanted)
        return true;
    char *end = NULL;
    unsigned long number = strtoul(wanted, &end, 10);
    return *end ? strcasestr(name, wanted) != NULL : number == index;
}

void record_run(Launch *launch, uint32_t run, double start) {
    double seconds = monotonic_seconds() - start;
    if (run == 0 || seconds < launch->seconds)
        launch->seconds = seconds;
}
