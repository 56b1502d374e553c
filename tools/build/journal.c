#include "tools/build/journal.h"

#include "support/files.h"
#include "tools/build/wire.h"

#include <string.h>

static const char HEADER[] = "Kiln build journal 2\n";

// After the header come frames, each followed by `size` bytes: a JournalRecord, or a digest and an
// attachment.
typedef struct Frame {
    uint32_t is_attachment, size;
} Frame;

typedef struct Attachment {
    Bytes content;
    bool is_in_file;
    bool is_checked, is_current; // of a list of inputs
} Attachment;

static Attachment *attachment_of(const Journal *journal, Digest digest) {
    return keymap_get(&journal->attachments, &digest, sizeof digest);
}

// What the file had under the digest is replaced if it was damaged.
static Attachment *attach(Journal *journal, Digest digest, Bytes content) {
    Attachment *attachment = attachment_of(journal, digest);
    if (attachment && bytes_equal(attachment->content, content))
        return attachment;
    attachment = arena_new(&journal->arena, Attachment);
    attachment->content =
        (Bytes){arena_strndup(&journal->arena, content.items, content.count), content.count};
    keymap_put(&journal->arena, &journal->attachments, &digest, sizeof digest, attachment);
    return attachment;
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
            (frame.is_attachment ? frame.size < sizeof(Digest) : frame.size != sizeof(JournalRecord)))
            return false;
        if (frame.is_attachment) {
            WireReader reader = {{(char *)body, frame.size}};
            Digest digest = take_digest(&reader);
            attach(journal, digest, reader.rest)->is_in_file = true;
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

// With the attachments that the file does not have yet.
static void append_record(Journal *journal, WireWriter *frames, const JournalRecord *record) {
    const Digest named[] = {record->inputs, record->note};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        Attachment *attachment = attachment_of(journal, named[i]);
        if (!attachment || attachment->is_in_file)
            continue;
        attachment->is_in_file = true;
        bytes_append(frames->arena, &frames->bytes,
                     &(Frame){true, sizeof(Digest) + attachment->content.count}, sizeof(Frame));
        put_digest(frames, named[i]);
        bytes_append(frames->arena, &frames->bytes, attachment->content.items, attachment->content.count);
    }
    bytes_append(frames->arena, &frames->bytes, &(Frame){false, sizeof *record}, sizeof(Frame));
    bytes_append(frames->arena, &frames->bytes, record, sizeof *record);
}

static void keep_attachment(Journal *journal, KeyMap *kept, Digest digest) {
    Attachment *attachment = attachment_of(journal, digest);
    if (!attachment)
        return;
    attachment->is_in_file = false;
    keymap_put(&journal->arena, kept, &digest, sizeof digest, attachment);
}

static bool rewrite(Journal *journal, Arena *scratch, const char *path) {
    KeyMap kept = {0};
    vec_each(record, &journal->records) {
        keep_attachment(journal, &kept, record->inputs);
        keep_attachment(journal, &kept, record->note);
    }
    journal->attachments = kept;
    WireWriter frames = {scratch};
    bytes_append_text(scratch, &frames.bytes, HEADER);
    vec_each(record, &journal->records)
        append_record(journal, &frames, record);
    return write_file(scratch, path, frames.bytes.items, frames.bytes.count);
}

bool journal_open(Journal *journal, const char *folder, Inputs *inputs) {
    *journal = (Journal){.inputs = inputs, .file = NO_FILE, .lock = NO_FILE};
    Arena scratch = {0};
    const char *path = path_join(&journal->arena, folder, ".kiln-journal");
    if (!make_folders(&journal->arena, folder) ||
        (journal->lock = lock_folder(&journal->arena, folder)) == NO_FILE)
        return false;
    Bytes content = {0};
    if (!read_file(&scratch, path, &content))
        content = (Bytes){0};
    if (read_frames(journal, content) || rewrite(journal, &scratch, path))
        journal->file = open_to_append(path);
    arena_free(&scratch);
    return journal->file != NO_FILE;
}

void journal_close(Journal *journal) {
    close_file(journal->file);
    close_file(journal->lock);
    arena_free(&journal->arena);
}

Digest stamps_of(const StringVec *paths) {
    Hasher hasher;
    hash_start(&hasher);
    vec_each(path, paths) {
        FileStatus status = {.size = UINT64_MAX};
        file_status(*path, &status);
        hash_bytes(&hasher, (uint64_t[]){status.size, status.nanoseconds}, 2 * sizeof(uint64_t));
    }
    return hash_finish(&hasher);
}

static bool inputs_are_current(Journal *journal, Digest digest) {
    Attachment *list = attachment_of(journal, digest);
    if (!list)
        return digests_equal(digest, (Digest){0});
    if (!list->is_checked)
        list->is_current = digests_equal(digest, digest_of_inputs(journal->inputs, list->content));
    list->is_checked = true;
    return list->is_current;
}

static bool note_is_whole(Journal *journal, Digest digest) {
    Attachment *note = attachment_of(journal, digest);
    return digests_equal(digest, note ? digest_of(note->content.items, note->content.count) : (Digest){0});
}

const JournalRecord *journal_find(Journal *journal, Digest output, Digest request) {
    uint32_t slot = *digest_slot(&journal->by_output, output);
    const JournalRecord *record = slot ? &journal->records.items[slot - 1] : NULL;
    return record && digests_equal(record->request, request) && inputs_are_current(journal, record->inputs) &&
                   note_is_whole(journal, record->note)
               ? record
               : NULL;
}

Digest journal_add_inputs(Journal *journal, Bytes questions) {
    Digest digest = digest_of_inputs(journal->inputs, questions);
    if (!digests_equal(digest, (Digest){0}))
        attach(journal, digest, questions);
    return digest;
}

Digest journal_add_note(Journal *journal, const Note *note) {
    if (!*note->first_messages && !*note->messages && !note->pdb_name)
        return (Digest){0};
    Arena scratch = {0};
    WireWriter writer = {&scratch};
    put_string(&writer, note->first_messages);
    put_string(&writer, note->messages);
    put_string(&writer, note->pdb_name);
    put_digest(&writer, note->pdb_digest);
    Digest digest = digest_of(writer.bytes.items, writer.bytes.count);
    attach(journal, digest, writer.bytes);
    arena_free(&scratch);
    return digest;
}

Note journal_note(const Journal *journal, Digest digest) {
    const Attachment *attachment = attachment_of(journal, digest);
    WireReader reader = {attachment ? attachment->content : (Bytes){0}};
    Note note = {take_bytes(&reader).items};
    note.messages = take_bytes(&reader).items;
    note.pdb_name = take_string(&reader);
    note.pdb_digest = take_digest(&reader);
    return note;
}

// After a short write the journal takes no more, so that only its end is torn.
void journal_add(Journal *journal, JournalRecord record) {
    Arena scratch = {0};
    WireWriter frames = {&scratch};
    append_record(journal, &frames, &record);
    if (journal->file != NO_FILE && !write_all(journal->file, frames.bytes.items, frames.bytes.count)) {
        close_file(journal->file);
        journal->file = NO_FILE;
    }
    arena_free(&scratch);
}
