// Holds a [raypayload] struct to dxc's rules. A field that breaks one would lose its value between stages.
#include "frontends/hlsl/interface/resources.h"

// DXIL has four bits for each stage, of which the first says that it reads and the second that it writes.
enum { CALLER = 1, CLOSEST_HIT = 1 << 4, MISS = 1 << 8, ANY_HIT = 1 << 12, EVERY_STAGE = 0x1111 };

static const char *problem_with_field(const Variable *field) {
    const Record *inner = field->type->kind == TYPE_STRUCT ? field->type->record : NULL;
    if (field->is_base_class)
        return NULL;
    if (inner && find_attribute(inner->attributes, ATTRIBUTE_RAY_PAYLOAD))
        return field->payload_access ? "is a payload itself, so only its own fields take read() and write()"
                                     : NULL;
    uint32_t readers = field->payload_access & EVERY_STAGE,
             writers = field->payload_access >> 1 & EVERY_STAGE;
    if (!field->has_payload_access)
        return "needs read() and write(), like every field of a [raypayload]";
    if ((writers && !readers) || (writers & (CLOSEST_HIT | MISS) && !(readers & CALLER)))
        return "is written by a stage after which none reads it";
    if ((readers && !writers) || (readers & ~CALLER && !(writers & (CALLER | ANY_HIT))))
        return "is read by a stage before which none writes it";
    return NULL;
}

void check_payload_access(Emitter *e, const Record *record) {
    vec_each(field, &record->fields)
        if (problem_with_field(*field))
            emit_error(e, (*field)->at, "'%s' %s", (*field)->name ? (*field)->name->text : "",
                       problem_with_field(*field));
}
