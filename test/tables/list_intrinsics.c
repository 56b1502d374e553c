// Prints the names in the tables of intrinsics, so that a test can find those that have none.
#include "frontends/hlsl/intrinsics/intrinsic.h"

#include <stdio.h>

static void list(const char *kind, const Intrinsic *const *tables) {
    for (; *tables; tables++)
        for (const Intrinsic *row = *tables; row->name; row++)
            printf("%s\t%s\t\n", kind, row->name);
}

int main(void) {
    list("function", global_intrinsics);
    list("function", (const Intrinsic *[]){vulkan_intrinsics, reorder_intrinsics, static_hit_methods, NULL});
    list("method", intrinsic_methods);
    return 0;
}
