// A file of its own, so that a static program links without the dynamic loader.
#include "support/platform/system.h"

#include <dlfcn.h>

void *open_library(SystemLibrary library) {
    static const char *const NAMES[] = {"libvulkan.so.1", "libOpenCL.so.1", "libpng16.so.16"};
    return dlopen(NAMES[library], RTLD_NOW | RTLD_LOCAL);
}

AnyFunction *library_function(void *library, const char *name) {
    return (AnyFunction *)dlsym(library, name);
}

const char *library_problem(void) {
    return dlerror();
}
