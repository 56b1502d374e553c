#include "tools/build/pdbs.h"

#include "formats/dxil/container.h"
#include "support/files.h"
#include "tools/build/products.h"

#include <string.h>

static bool holds_pdb(Arena *scratch, Journal *journal, const char *path, Digest wanted) {
    JournalRecord now = {digest_of(path, strlen(path)), wanted, .stamps = stamps_of(&(StringVec){&path, 1})};
    const JournalRecord *record = journal_find(journal, now.output, wanted);
    if (record && digests_equal(record->stamps, now.stamps))
        return true;
    Bytes content;
    if (!read_file(scratch, path, &content) ||
        !digests_equal(digest_of(content.items, content.count), wanted))
        return false;
    journal_add(journal, now);
    return true;
}

bool queue_lost_pdbs(Jobs *jobs) {
    Arena arena = {0};
    KeyMap is_owned = {0};
    bool is_any_lost = false;
    for (uint32_t i = 0; i < jobs->count; i++) {
        Note note = journal_note(jobs->journal, jobs->items[i].note);
        if (!note.pdb_name || !job_has_output(&jobs->items[i]))
            continue;
        Arena scratch = {0};
        Order order = job_order(&scratch, jobs, i);
        const char *path = product_path(&scratch, &order, PRODUCT_PDB, note.pdb_name);
        if (!keymap_get_number(&is_owned, path, strlen(path)) &&
            !holds_pdb(&scratch, jobs->journal, path, note.pdb_digest)) {
            jobs->items[i].claim = CLAIM_NOTHING;
            queue_job(jobs, i, QUEUE_LOCAL);
            is_any_lost = true;
        }
        keymap_put_number(&arena, &is_owned, path, strlen(path), true);
        arena_free(&scratch);
    }
    arena_free(&arena);
    return is_any_lost;
}

bool has_separate_pdb(Arena *arena, const JobSpec *spec) {
    Request request = default_request(IN_BUILD);
    const Options *options = &request.options;
    parse_options(arena, IN_BUILD, spec->words.others.items, spec->words.others.count, &request);
    return spec->target->has_pdb && options->debug_info && options->strip_debug &&
           options->stage != STAGE_ROOT_SIGNATURE;
}

void note_pdb_of_output(Jobs *jobs, uint32_t job) {
    enum { NAME_OFFSET = 4 }; // after flags and a length
    Arena scratch = {0};
    JobSpec spec = job_spec_of(&scratch, jobs->plan, job);
    Bytes code;
    Container container = {0};
    if (has_separate_pdb(&scratch, &spec) && read_file(&scratch, spec.path, &code) &&
        is_container(code.items, code.count))
        read_container(&scratch, code.items, code.count, &container);
    const ContainerPart *part = find_part(&container, "ILDN");
    if (part && part->size > NAME_OFFSET)
        jobs->items[job].note = journal_add_note(
            jobs->journal,
            &(Note){"", "", arena_strndup(&scratch, part->data + NAME_OFFSET, part->size - NAME_OFFSET)});
    arena_free(&scratch);
}
