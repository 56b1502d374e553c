#include "frontends/dxil/subobjects.h"

#include "formats/dxil/runtime_data.h"

static const SubobjectKind *kind_of(const SubobjectRecord *record) {
    for (const SubobjectKind *kind = SUBOBJECT_KINDS; kind < SUBOBJECT_KINDS + SUBOBJECT_KIND_COUNT; kind++)
        if (kind->kind == record->kind && !(kind->form == TRIANGLES && record->fields[0]))
            return kind;
    return NULL;
}

static const char *joined_exports(Arena *arena, const ContainerPart *part, uint32_t list) {
    ContainerPart lists = runtime_section(part, INDEX_LISTS);
    Bytes text = {0};
    for (uint32_t i = 0; i < runtime_word(lists, list); i++) {
        const char *name = i < lists.size ? runtime_string(part, runtime_word(lists, 1ULL + list + i)) : NULL;
        if (!name)
            return NULL;
        bytes_printf(arena, &text, "%s%s", i ? ";" : "", name);
    }
    return text.count ? text.items : "";
}

static const char *argument_of(Arena *arena, const ContainerPart *part, SubobjectForm form,
                               const uint32_t *fields, uint32_t index) {
    switch (form) {
    case NUMBERS: return arena_printf(arena, "%u", fields[index]);
    case ASSOCIATION: return index ? joined_exports(arena, part, fields[1]) : runtime_string(part, fields[0]);
    case TRIANGLES:
    case PROCEDURAL: return runtime_string(part, fields[index + 1]);
    default: return "";
    }
}

bool read_subobjects(Module *module, const ContainerPart *part, Location file) {
    SubobjectRecord record;
    for (uint32_t i = 0; runtime_record(part, SUBOBJECTS, i, &record, sizeof record); i++) {
        const SubobjectKind *kind = kind_of(&record);
        if (!kind || !runtime_string(part, record.name))
            return false;
        Subobject subobject = {runtime_string(part, record.name), kind->name, file};
        for (uint32_t index = 0; index < kind->argument_count; index++) {
            vec_push(module->arena, &subobject.arguments,
                     argument_of(module->arena, part, kind->form, record.fields, index));
            if (!vec_last(&subobject.arguments))
                return false;
        }
        if (kind->form == GLOBAL_SIGNATURE || kind->form == LOCAL_SIGNATURE) {
            ContainerPart bytes = runtime_section(part, RAW_BYTES);
            if (!record.fields[1] || (uint64_t)record.fields[0] + record.fields[1] > bytes.size)
                return false;
            bytes_append(module->arena, &subobject.root_signature_blob, bytes.data + record.fields[0],
                         record.fields[1]);
        }
        vec_push(module->arena, &module->interface.subobjects, subobject);
    }
    return true;
}
