#include "tools/build/journal.h"

#include "support/files.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

static const char HEADER[] = "Kiln build journal 1\n";

// After the header come frames, each followed by `size` bytes: a JournalRecord, or a digest and paths.
typedef struct Frame {
    uint32_t is_input_list, size;
} Frame;

typedef struct InputList {
    const char *body; // as in its frame
    uint32_t size;
    bool is_checked, is_current, is_kept;
} InputList;

static void add_list(Journal *journal, const char *body, uint32_t size) {
    InputList *list = arena_new(&journal->arena, InputList);
    *list = (InputList){arena_copy(&journal->arena, body, size), size};
    keymap_put(&journal->arena, &journal->input_lists, body, sizeof(Digest), list);
}

// Returns whether the journal is whole, and not mostly records that later ones replaced.
static bool read_frames(Journal *journal, Bytes content) {
    uint32_t most = content.count / sizeof(JournalRecord) + 1, record_frames = 0;
    vec_reserve(&journal->arena, &journal->records, most);
    journal->by_output =
        digest_index(&journal->arena, &journal->records.items->output, sizeof(JournalRecord), most);
    size_t at = strlen(HEADER);
    if (content.count < at || memcmp(content.items, HEADER, at) != 0)
        return false;
    for (Frame frame; content.count - at >= sizeof frame; at += frame.size) {
        memcpy(&frame, content.items + at, sizeof frame);
        const char *body = content.items + (at += sizeof frame);
        if (frame.size > content.count - at ||
            (frame.is_input_list ? frame.size <= sizeof(Digest) || body[frame.size - 1]
                                 : frame.size != sizeof(JournalRecord)))
            return false;
        if (frame.is_input_list) {
            add_list(journal, body, frame.size);
            continue;
        }
        JournalRecord record;
        memcpy(&record, body, sizeof record);
        uint32_t *slot = digest_slot(&journal->by_output, record.output);
        *slot = *slot ? *slot : ++journal->records.count;
        journal->records.items[*slot - 1] = record;
        record_frames++;
    }
    return at == content.count && record_frames <= 2 * journal->records.count;
}

static void append_frame(Arena *arena, Bytes *content, bool is_input_list, const void *body, uint32_t size) {
    bytes_append(arena, content, &(Frame){is_input_list, size}, sizeof(Frame));
    bytes_append(arena, content, body, size);
}

static bool rewrite(Journal *journal, Arena *scratch, const char *path) {
    Bytes content = {0};
    KeyMap kept = {0};
    bytes_append_text(scratch, &content, HEADER);
    vec_each(record, &journal->records) {
        InputList *list = keymap_get(&journal->input_lists, &record->inputs, sizeof(Digest));
        if (list && !list->is_kept) {
            append_frame(scratch, &content, true, list->body, list->size);
            keymap_put(&journal->arena, &kept, &record->inputs, sizeof(Digest), list);
            list->is_kept = true;
        }
        append_frame(scratch, &content, false, record, sizeof *record);
    }
    journal->input_lists = kept;
    return write_file(scratch, path, content.items, content.count);
}

bool journal_open(Journal *journal, const char *folder, InputFiles *inputs) {
    *journal = (Journal){.inputs = inputs, .file = -1, .lock = -1};
    Arena scratch = {0};
    const char *path = path_join(&journal->arena, folder, ".kiln-journal");
    if (!make_folders(&journal->arena, folder) ||
        (journal->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return false;
    flock(journal->lock, LOCK_EX); // where a file system has no locks, two builds only repeat work
    Bytes content = {0};
    if (!read_file(&scratch, path, &content))
        content = (Bytes){0};
    if (read_frames(journal, content) || rewrite(journal, &scratch, path))
        journal->file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    arena_free(&scratch);
    return journal->file >= 0;
}

void journal_close(Journal *journal) {
    close(journal->file);
    close(journal->lock);
    arena_free(&journal->arena);
}

bool stamp_of(const char *path, OutputStamp *stamp) {
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *stamp =
        (OutputStamp){status.st_size, (uint64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec};
    return true;
}

static bool inputs_are_current(Journal *journal, Digest digest) {
    InputList *list = keymap_get(&journal->input_lists, &digest, sizeof digest);
    if (!list)
        return digests_equal(digest, (Digest){0});
    if (!list->is_checked)
        list->is_current = digests_equal(digest, digest_of_inputs(journal->inputs, list->body + sizeof digest,
                                                                  list->size - sizeof digest));
    list->is_checked = true;
    return list->is_current;
}

bool journal_is_current(Journal *journal, Digest output, Digest request, const char *path) {
    uint32_t slot = *digest_slot(&journal->by_output, output);
    const JournalRecord *record = slot ? &journal->records.items[slot - 1] : NULL;
    OutputStamp stamp;
    return record && digests_equal(record->request, request) && inputs_are_current(journal, record->inputs) &&
           stamp_of(path, &stamp) && memcmp(&stamp, &record->stamp, sizeof stamp) == 0;
}

// After a short write the journal takes no more, so that only its end is torn.
static void write_frame(Journal *journal, bool is_input_list, const void *body, uint32_t size) {
    struct iovec parts[] = {{&(Frame){is_input_list, size}, sizeof(Frame)}, {(void *)body, size}};
    if (journal->file >= 0 &&
        writev(journal->file, parts, COUNT_OF(parts)) != (ssize_t)(sizeof(Frame) + size)) {
        close(journal->file);
        journal->file = -1;
    }
}

Digest journal_add_inputs(Journal *journal, const char *paths, size_t size) {
    Digest digest = digest_of_inputs(journal->inputs, paths, size);
    InputList *list = keymap_get(&journal->input_lists, &digest, sizeof digest);
    if (list && list->size == sizeof digest + size && memcmp(list->body + sizeof digest, paths, size) == 0)
        return digest;
    Arena scratch = {0};
    Bytes body = {0};
    bytes_append(&scratch, &body, &digest, sizeof digest);
    bytes_append(&scratch, &body, paths, size);
    add_list(journal, body.items, body.count);
    write_frame(journal, true, body.items, body.count);
    arena_free(&scratch);
    return digest;
}

void journal_add(Journal *journal, Digest output, Digest request, Digest inputs, const char *path) {
    JournalRecord record = {output, request, inputs};
    if (stamp_of(path, &record.stamp))
        write_frame(journal, false, &record, sizeof record);
}
