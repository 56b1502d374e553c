#include "tools/build/products.h"

#include "support/files.h"
#include "support/platform/file_system.h"
#include "tools/build/outputs.h"

#include <errno.h>
#include <string.h>

const char *product_path(Arena *arena, const Order *order, ProductKind kind, const char *pdb_name) {
    switch (kind) {
    case PRODUCT_PDB: return pdb_name ? path_join(arena, path_folder(arena, order->output), pdb_name) : NULL;
    case PRODUCT_REFLECTION:
        return order->wants_reflection ? arena_printf(arena, "%s.json", order->stem) : NULL;
    case PRODUCT_HEADER: return order->header_name ? arena_printf(arena, "%s.h", order->stem) : NULL;
    default: return order->output;
    }
}

StringVec own_paths(Arena *arena, const Order *order) {
    StringVec paths = {0};
    for (ProductKind kind = 0; kind < PRODUCT_COUNT; kind++) {
        const char *path = product_path(arena, order, kind, NULL);
        if (path)
            vec_push(arena, &paths, path);
    }
    return paths;
}

const char *write_products(Arena *arena, const Order *order, const Products *products, const Inputs *inputs) {
    StringVec own = own_paths(arena, order);
    FileStatus status;
    vec_each(path, &own)
        if (file_status(*path, &status) && has_read_file(inputs, status.identity))
            return arena_printf(arena, "%s: error: this output would replace an input of the build\n", *path);
    for (ProductKind kind = 0; kind < PRODUCT_COUNT; kind++) {
        const char *path =
            product_path(arena, order, kind, products->files[PRODUCT_PDB].count ? products->pdb_name : NULL);
        if (path && !update_file(arena, path, products->files[kind].items, products->files[kind].count))
            return arena_printf(arena, "%s: error: cannot write the file: %s\n", path, strerror(errno));
    }
    return NULL;
}

bool read_products(Arena *arena, const Order *order, Products *products) {
    for (ProductKind kind = 0; kind < PRODUCT_COUNT; kind++) {
        const char *path = product_path(arena, order, kind, NULL);
        if (path && !read_file(arena, path, &products->files[kind]))
            return false;
    }
    return true;
}
