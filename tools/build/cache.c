#include "tools/build/cache.h"

#include "support/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1, BUCKETS = 256, NAME_DIGITS = 32 };

// The messages follow, then the output.
typedef struct EntryHeader {
    Digest checksum; // of all that follows it
    Digest key;
    uint32_t version, messages_size;
} EntryHeader;

static const char *entry_path(Arena *arena, const char *folder, Digest key) {
    return arena_printf(arena, "%s/%02x/%016" PRIx64 "%016" PRIx64, folder, (unsigned)(key.high >> 56),
                        key.high, key.low);
}

static Digest checksum_of(Bytes content) {
    return digest_of(content.items + sizeof(Digest), content.count - sizeof(Digest));
}

bool cache_fetch(Arena *arena, const char *folder, Digest key, CacheEntry *entry) {
    const char *path = entry_path(arena, folder, key);
    Bytes content;
    EntryHeader header;
    if (!read_file(arena, path, &content) || content.count < sizeof header)
        return false;
    memcpy(&header, content.items, sizeof header);
    uint32_t rest = content.count - sizeof header;
    if (header.version != FORMAT_VERSION || header.messages_size > rest || !digests_equal(header.key, key) ||
        !digests_equal(header.checksum, checksum_of(content)))
        return false;
    entry->messages = (Bytes){content.items + sizeof header, header.messages_size};
    entry->output = (Bytes){entry->messages.items + header.messages_size, rest - header.messages_size};
    utimensat(AT_FDCWD, path, NULL, 0);
    return true;
}

bool cache_store(Arena *arena, const char *folder, Digest key, CacheEntry entry) {
    Bytes content = {0};
    bytes_append(arena, &content, &(EntryHeader){.key = key, FORMAT_VERSION, entry.messages.count},
                 sizeof(EntryHeader));
    bytes_append(arena, &content, entry.messages.items, entry.messages.count);
    bytes_append(arena, &content, entry.output.items, entry.output.count);
    Digest checksum = checksum_of(content);
    memcpy(content.items, &checksum, sizeof checksum);
    const char *path = entry_path(arena, folder, key);
    return make_folders(arena, path_folder(arena, path)) &&
           write_file(arena, path, content.items, content.count);
}

typedef struct StoredFile {
    struct timespec used;
    uint64_t size;
    const char *name; // under the cache's folder
} StoredFile;

static int compare_use(const void *left, const void *right) {
    const struct timespec *a = &((const StoredFile *)left)->used, *b = &((const StoredFile *)right)->used;
    return a->tv_sec != b->tv_sec ? (a->tv_sec < b->tv_sec ? -1 : 1) : (int)(a->tv_nsec - b->tv_nsec);
}

// Only files that are named as entries count, or as what a killed writer left of one.
void cache_trim(const char *folder, uint64_t most_bytes) {
    Arena arena = {0};
    Vec(StoredFile) files = {0};
    uint64_t total = 0;
    for (unsigned bucket = 0; bucket < BUCKETS; bucket++) {
        DIR *listing = opendir(arena_printf(&arena, "%s/%02x", folder, bucket));
        struct stat status;
        for (const struct dirent *file; listing && (file = readdir(listing));)
            if (strspn(file->d_name, "0123456789abcdef") == NAME_DIGITS &&
                fstatat(dirfd(listing), file->d_name, &status, 0) == 0) {
                vec_push(
                    &arena, &files,
                    {status.st_mtim, status.st_size, arena_printf(&arena, "%02x/%s", bucket, file->d_name)});
                total += status.st_size;
            }
        if (listing)
            closedir(listing);
    }
    if (total > most_bytes)
        qsort(files.items, files.count, sizeof *files.items, compare_use);
    for (uint32_t i = 0; i < files.count && total > most_bytes; i++) {
        unlink(path_join(&arena, folder, files.items[i].name));
        total -= files.items[i].size;
    }
    arena_free(&arena);
}
