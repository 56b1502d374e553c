#include "tools/build/cache.h"

#include "support/files.h"
#include "support/platform/file_system.h"
#include "tools/build/outputs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 256, NAME_DIGITS = 32 };

static const char *entry_path(Arena *arena, const char *folder, Digest key) {
    return arena_printf(arena, "%s/%02x/%016" PRIx64 "%016" PRIx64, folder, (unsigned)(key.high >> 56),
                        key.high, key.low);
}

static bool fetch_entry(Arena *arena, const char *folder, Digest key, Products *products) {
    const char *path = entry_path(arena, folder, key);
    WireReader file = {0};
    if (!read_file(arena, path, &file.rest))
        return false;
    WireReader entry = {take_sealed(&file)};
    if (!digests_equal(take_digest(&entry), key))
        return false;
    *products = take_products(&entry);
    touch_file(path);
    return !entry.is_broken;
}

bool cache_fetch(Arena *arena, const char *folder, ResultKeys keys, Products *products) {
    return fetch_entry(arena, folder, keys.tokens, products) ||
           fetch_entry(arena, folder, keys.exact, products);
}

bool cache_store(Arena *arena, const char *folder, ResultKeys keys, const Products *products) {
    Digest key = products->messages.count ? keys.exact : keys.tokens;
    WireWriter entry = {arena}, file = {arena};
    put_digest(&entry, key);
    put_products(&entry, products);
    put_sealed(&file, entry.bytes);
    return update_file(arena, entry_path(arena, folder, key), file.bytes.items, file.bytes.count);
}

typedef struct StoredFile {
    uint64_t used, size;
    const char *name; // under the cache's folder
} StoredFile;

static int compare_use(const void *left, const void *right) {
    uint64_t a = ((const StoredFile *)left)->used, b = ((const StoredFile *)right)->used;
    return (a > b) - (a < b);
}

// Only files that are named as entries count, or as what a killed writer left of one.
void cache_trim(const char *folder, uint64_t most_bytes) {
    Arena arena = {0};
    Vec(StoredFile) files = {0};
    uint64_t total = 0;
    for (unsigned bucket = 0; bucket < BUCKETS; bucket++) {
        Arena scratch = {0};
        const char *inner = arena_printf(&scratch, "%s/%02x", folder, bucket);
        StringVec names = list_folder(&scratch, inner);
        FileStatus status;
        vec_each(name, &names)
            if (strspn(*name, "0123456789abcdef") == NAME_DIGITS &&
                file_status(path_join(&scratch, inner, *name), &status)) {
                vec_push(&arena, &files,
                         {status.nanoseconds, status.size, arena_printf(&arena, "%02x/%s", bucket, *name)});
                total += status.size;
            }
        arena_free(&scratch);
    }
    if (total > most_bytes)
        qsort(files.items, files.count, sizeof *files.items, compare_use);
    for (uint32_t i = 0; i < files.count && total > most_bytes; i++) {
        remove_file(path_join(&arena, folder, files.items[i].name));
        total -= files.items[i].size;
    }
    arena_free(&arena);
}
