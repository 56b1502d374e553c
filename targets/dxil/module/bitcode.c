// Writes a DXIL module as LLVM 3.7 bitcode.
#include "targets/dxil/module/bitstream.h"
#include "targets/dxil/module/numbering.h"

enum {
    BLOCK_MODULE = 8,
    BLOCK_ATTRIBUTE_LISTS,
    BLOCK_ATTRIBUTE_GROUPS,
    BLOCK_CONSTANTS,
    BLOCK_FUNCTION,
    BLOCK_SYMBOLS = 14,
    BLOCK_METADATA,
    BLOCK_ATTACHMENTS,
    BLOCK_TYPES,
};
enum { MODULE_VERSION = 1, MODULE_TRIPLE, MODULE_DATA_LAYOUT, MODULE_GLOBAL = 7, MODULE_FUNCTION };
enum { ATTRIBUTE_LIST = 2, ATTRIBUTE_GROUP, ATTRIBUTE_WITH_TEXT, SYMBOL_ENTRY = 1 };
#define ON_FUNCTION UINT32_MAX
enum {
    ATTRIBUTE_NO_DUPLICATE = 12,
    ATTRIBUTE_NO_RETURN = 17,
    ATTRIBUTE_NO_UNWIND,
    ATTRIBUTE_READ_NONE = 20,
    ATTRIBUTE_READ_ONLY
};
enum {
    TYPE_COUNT = 1,
    TYPE_VOID,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_INTEGER = 7,
    TYPE_POINTER,
    TYPE_HALF = 10,
    TYPE_ARRAY,
    TYPE_VECTOR,
    TYPE_METADATA = 16,
    TYPE_LITERAL_STRUCT = 18,
    TYPE_STRUCT_NAME,
    TYPE_NAMED_STRUCT,
    TYPE_FUNCTION,
};
enum {
    CONSTANT_SET_TYPE = 1,
    CONSTANT_NULL,
    CONSTANT_UNDEF,
    CONSTANT_INTEGER,
    CONSTANT_FLOAT = 6,
    CONSTANT_AGGREGATE,
    CONSTANT_CAST = 11,
    CONSTANT_GEP = 20,
    CONSTANT_DATA = 22,
};
enum {
    METADATA_STRING = 1,
    METADATA_VALUE,
    METADATA_NODE,
    METADATA_NAME,
    METADATA_DISTINCT_NODE,
    METADATA_KIND,
    METADATA_NAMED_NODE = 10,
    METADATA_ATTACHMENT,
};
enum { FUNCTION_BLOCK_COUNT = 1, FUNCTION_PLACE = 35, FUNCTION_UNUSED_FIELDS = 10 };
enum { LINKAGE_EXTERNAL = 0, LINKAGE_INTERNAL = 3 };
enum { GLOBAL_EXPLICIT_TYPE = 1 << 1, ALLOCA_EXPLICIT_TYPE = 1 << 6, CALL_EXPLICIT_TYPE = 1 << 15 };
enum { ALL_FAST_MATH_FLAGS = 31, SEQUENTIALLY_CONSISTENT = 6, ACROSS_THREADS = 1 };

static const uint8_t instruction_codes[] = {
    [DX_BINARY] = 2,         [DX_COMPARE] = 28,       [DX_CAST] = 3,
    [DX_SELECT] = 29,        [DX_EXTRACT_VALUE] = 26, [DX_EXTRACT_ELEMENT] = 6,
    [DX_INSERT_ELEMENT] = 7, [DX_GEP] = 43,           [DX_PHI] = 16,
    [DX_ALLOCA] = 19,        [DX_LOAD] = 20,          [DX_CALL] = 34,
    [DX_STORE] = 44,         [DX_ATOMIC] = 38,        [DX_COMPARE_EXCHANGE] = 46,
    [DX_BRANCH] = 11,        [DX_SWITCH] = 12,        [DX_RETURN] = 10,
    [DX_UNREACHABLE] = 15,
};

// What each set holds beside nounwind. A set's number is its list's and its group's.
static const uint8_t second_attributes[] = {
    [DX_READ_NONE] = ATTRIBUTE_READ_NONE,
    [DX_READ_ONLY] = ATTRIBUTE_READ_ONLY,
    [DX_NO_DUPLICATE] = ATTRIBUTE_NO_DUPLICATE,
    [DX_NO_RETURN] = ATTRIBUTE_NO_RETURN,
};

// LLVM 3.7 knows these by their positions, so a module's own kinds follow them.
static const char *const fixed_kind_names[] = {"dbg",
                                               "tbaa",
                                               "prof",
                                               "fpmath",
                                               "range",
                                               "tbaa.struct",
                                               "invariant.load",
                                               "alias.scope",
                                               "noalias",
                                               "nontemporal",
                                               "llvm.mem.parallel_loop_access",
                                               "nonnull",
                                               "dereferenceable",
                                               "dereferenceable_or_null"};

static uint32_t kind_number(DxAttachment kind) {
    return COUNT_OF(fixed_kind_names) + kind - 1;
}

static const char *const attachment_names[] = {
    [DX_ATTACH_PRECISE] = "dx.precise",      [DX_ATTACH_HINT] = "dx.controlflow.hints",
    [DX_ATTACH_LOOP] = "llvm.loop",          [DX_ATTACH_NON_UNIFORM] = "dx.nonuniform",
    [DX_ATTACH_LAYOUT] = "dx.dbg.varlayout",
};

typedef struct Writer {
    Bitstream stream;
    DxNumbering numbering;
    uint32_t next_value;
} Writer;

static void write_record(Bitstream *stream, uint32_t code, const uint64_t *fields, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        record_add(stream, fields[i]);
    record_end(stream, code);
}

// Ends the current record with these fields.
#define record(stream, code, ...) write_record(stream, code, DX_LIST(uint64_t, __VA_ARGS__))

// A function with settings has a set of its own, after the common ones.
static void write_settings(Bitstream *stream, const DxSymbol *function, uint32_t set) {
    record_add(stream, set);
    record_add(stream, ON_FUNCTION);
    for (uint32_t i = 0; i < function->settings.count; i++) {
        if (i % 2 == 0)
            record_add(stream, ATTRIBUTE_WITH_TEXT);
        for (const char *text = function->settings.items[i]; *text; text++)
            record_add(stream, (uint8_t)*text);
        record_add(stream, 0);
    }
    if (function->attributes)
        record(stream, ATTRIBUTE_GROUP, 0, ATTRIBUTE_NO_UNWIND);
    else
        record_end(stream, ATTRIBUTE_GROUP);
}

static void write_attributes(Writer *writer) {
    Bitstream *stream = &writer->stream;
    bitstream_enter_block(stream, BLOCK_ATTRIBUTE_GROUPS);

    record(stream, ATTRIBUTE_GROUP, DX_NO_UNWIND, ON_FUNCTION, 0, ATTRIBUTE_NO_UNWIND);
    for (uint32_t set = DX_NO_UNWIND + 1; set < COUNT_OF(second_attributes); set++)
        record(stream, ATTRIBUTE_GROUP, set, ON_FUNCTION, 0, ATTRIBUTE_NO_UNWIND, 0, second_attributes[set]);
    uint32_t end = COUNT_OF(second_attributes);
    vec_each(function, &writer->numbering.functions)
        if ((*function)->symbol->settings.count)
            write_settings(stream, (*function)->symbol, end++);
    bitstream_leave_block(stream);
    bitstream_enter_block(stream, BLOCK_ATTRIBUTE_LISTS);
    for (uint32_t set = DX_NO_UNWIND; set < end; set++)
        record(stream, ATTRIBUTE_LIST, set);
    bitstream_leave_block(stream);
}

static void write_type(Bitstream *stream, const DxType *type) {
    switch (type->kind) {
    case DX_VOID: record_end(stream, TYPE_VOID); return;
    case DX_METADATA: record_end(stream, TYPE_METADATA); return;
    case DX_INTEGER: record(stream, TYPE_INTEGER, type->size); return;
    case DX_FLOAT:
        record_end(stream, type->size == 16 ? TYPE_HALF : type->size == 32 ? TYPE_FLOAT : TYPE_DOUBLE);
        return;
    case DX_POINTER: record(stream, TYPE_POINTER, type->element->slot.id, type->size); return;
    case DX_ARRAY: record(stream, TYPE_ARRAY, type->size, type->element->slot.id); return;
    case DX_VECTOR: record(stream, TYPE_VECTOR, type->size, type->element->slot.id); return;
    case DX_STRUCT:
    case DX_SIGNATURE: break;
    }
    if (type->name)
        record_end_with_text(stream, TYPE_STRUCT_NAME, type->name);
    record_add(stream, false); // packed, or variadic
    if (type->element)
        record_add(stream, type->element->slot.id);
    for (uint32_t i = 0; i < type->size; i++)
        record_add(stream, type->members[i]->slot.id);
    record_end(stream, type->element ? TYPE_FUNCTION : type->name ? TYPE_NAMED_STRUCT : TYPE_LITERAL_STRUCT);
}

static void write_types(Writer *writer) {
    bitstream_enter_block(&writer->stream, BLOCK_TYPES);
    record(&writer->stream, TYPE_COUNT, writer->numbering.types.count);
    vec_each(type, &writer->numbering.types)
        write_type(&writer->stream, *type);
    bitstream_leave_block(&writer->stream);
}

static uint32_t encode_alignment(uint32_t alignment) {
    return __builtin_ffs((int)alignment);
}

static void write_symbol_declarations(Writer *writer) {
    Bitstream *stream = &writer->stream;
    vec_each(each, &writer->numbering.globals) {
        const DxValue *global = *each;
        const DxSymbol *symbol = global->symbol;
        record(stream, MODULE_GLOBAL, global->type->element->slot.id,
               global->type->size << 2 | GLOBAL_EXPLICIT_TYPE | symbol->is_constant,
               global->operand_count ? global->operands[0]->slot.id + 1 : 0,
               symbol->is_internal ? LINKAGE_INTERNAL : LINKAGE_EXTERNAL, encode_alignment(symbol->alignment),
               0);
    }
    uint32_t next_own_set = COUNT_OF(second_attributes);
    vec_each(each, &writer->numbering.functions) {
        const DxSymbol *function = (*each)->symbol;
        record_add(stream, function->value.type->element->slot.id);
        record_add(stream, 0); // the C calling convention
        record_add(stream, !dx_has_body(&writer->numbering, function));
        record_add(stream, LINKAGE_EXTERNAL);
        record_add(stream, function->settings.count ? next_own_set++ : function->attributes);
        write_record(stream, MODULE_FUNCTION, (uint64_t[FUNCTION_UNUSED_FIELDS]){0}, FUNCTION_UNUSED_FIELDS);
    }
}

static void write_constant(Bitstream *stream, const DxValue *value) {
    switch (dx_is_null(value) ? DX_ZERO : value->kind) {
    case DX_UNDEF: record_end(stream, CONSTANT_UNDEF); break;
    case DX_ZERO: record_end(stream, CONSTANT_NULL); break;
    case DX_SCALAR:
        if (value->type->kind == DX_FLOAT) {
            record(stream, CONSTANT_FLOAT, value->bits);
        } else {
            record_add_signed(stream, dx_signed_value(value));
            record_end(stream, CONSTANT_INTEGER);
        }
        break;
    case DX_AGGREGATE: {
        bool is_data = dx_is_plain_data(value);
        for (uint32_t i = 0; i < value->operand_count; i++)
            record_add(stream, is_data ? value->operands[i]->bits : value->operands[i]->slot.id);
        record_end(stream, is_data ? CONSTANT_DATA : CONSTANT_AGGREGATE);
        break;
    }
    case DX_CONSTANT_CAST:
        record(stream, CONSTANT_CAST, DX_BITCAST, value->operands[0]->type->slot.id,
               value->operands[0]->slot.id);
        break;
    default:
        record_add(stream, value->operands[0]->type->element->slot.id);
        for (uint32_t i = 0; i < value->operand_count; i++) {
            record_add(stream, value->operands[i]->type->slot.id);
            record_add(stream, value->operands[i]->slot.id);
        }
        record_end(stream, CONSTANT_GEP);
    }
}

static void write_constants(Bitstream *stream, const DxValueVec *constants) {
    if (!constants->count)
        return;
    bitstream_enter_block(stream, BLOCK_CONSTANTS);
    const DxType *current = NULL;
    vec_each(value, constants) {
        if ((*value)->type != current) {
            current = (*value)->type;
            record(stream, CONSTANT_SET_TYPE, current->slot.id);
        }
        write_constant(stream, *value);
    }
    bitstream_leave_block(stream);
}

static void write_node(Bitstream *stream, const DxNode *node) {
    if (node->text) {
        record_end_with_text(stream, METADATA_STRING, node->text);
    } else if (node->value) {
        record(stream, METADATA_VALUE, node->value->type->slot.id, node->value->slot.id);
    } else {
        // An id has one added unless it can never be missing.
        uint32_t required = node->record == DX_LOCATION_RECORD ? DX_LOCATION_SCOPE_FIELD : UNSET;
        for (uint32_t i = 0; i < node->count; i++)
            record_add(stream, node->items[i]  ? node->items[i]->slot.id + (i != required)
                               : node->numbers ? node->numbers[i]
                                               : 0);
        record_end(stream, node->record        ? node->record
                           : node->is_distinct ? METADATA_DISTINCT_NODE
                                               : METADATA_NODE);
    }
}

static void write_metadata(Writer *writer, const DxNamedNodes *metadata) {
    Bitstream *stream = &writer->stream;
    bitstream_enter_block(stream, BLOCK_METADATA);
    vec_each(node, &writer->numbering.nodes)
        write_node(stream, *node);
    vec_each(named, metadata) {
        record_end_with_text(stream, METADATA_NAME, named->name);
        vec_each(item, &named->items)
            record_add(stream, (*item)->slot.id);
        record_end(stream, METADATA_NAMED_NODE);
    }
    bitstream_leave_block(stream);
}

static void write_metadata_kinds(Bitstream *stream, bool has_layouts) {
    bitstream_enter_block(stream, BLOCK_METADATA);
    for (uint32_t kind = 0; kind < COUNT_OF(fixed_kind_names); kind++) {
        record_add(stream, kind);
        record_end_with_text(stream, METADATA_KIND, fixed_kind_names[kind]);
    }
    for (DxAttachment kind = DX_ATTACH_NONE + 1; kind < DX_ATTACH_LAYOUT + (unsigned)has_layouts; kind++) {
        record_add(stream, kind_number(kind));
        record_end_with_text(stream, METADATA_KIND, attachment_names[kind]);
    }
    bitstream_leave_block(stream);
}

static void write_symbol_names(Bitstream *stream, const DxValueVec *symbols) {
    vec_each(value, symbols) {
        record_add(stream, (*value)->slot.id);
        record_end_with_text(stream, SYMBOL_ENTRY, (*value)->symbol->name);
    }
}

// Blocks come after their dominators, so only a phi can refer forward, and no operand needs its type.
static void add_operands(Writer *writer, DxValue *const *operands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        record_add(&writer->stream, writer->next_value - operands[i]->slot.id);
}

static void add_control_fields(Writer *writer, const DxValue *instruction) {
    Bitstream *stream = &writer->stream;
    DxValue *const *operands = instruction->operands;
    DxBlock *const *targets = instruction->targets;
    if (instruction->kind == DX_PHI) {
        record_add(stream, instruction->type->slot.id);
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            record_add_signed(stream, (int64_t)writer->next_value - operands[i]->slot.id);
            record_add(stream, targets[i]->index);
        }
    } else if (instruction->kind == DX_BRANCH) {
        for (uint32_t i = 0; i <= instruction->operand_count; i++)
            record_add(stream, targets[i]->index);
        add_operands(writer, operands, instruction->operand_count);
    } else {
        record_add(stream, operands[0]->type->slot.id);
        add_operands(writer, operands, 1);
        record_add(stream, targets[0]->index);
        for (uint32_t i = 1; i < instruction->operand_count; i++) {
            record_add(stream, operands[i]->slot.id);
            record_add(stream, targets[i]->index);
        }
    }
}

static void write_instruction(Writer *writer, const DxValue *instruction) {
    Bitstream *stream = &writer->stream;
    DxValue *const *operands = instruction->operands;
    uint32_t code = instruction_codes[instruction->kind];
    uint64_t bits = instruction->bits;
    switch (instruction->kind) {
    case DX_PHI:
    case DX_BRANCH:
    case DX_SWITCH:
        add_control_fields(writer, instruction);
        record_end(stream, code);
        return;
    case DX_ALLOCA:
        record(stream, code, instruction->type->element->slot.id, operands[0]->type->slot.id,
               operands[0]->slot.id, encode_alignment(bits) | ALLOCA_EXPLICIT_TYPE);
        return;
    case DX_SELECT:
        add_operands(writer, DX_LIST(DxValue *, operands[1], operands[2], operands[0]));
        record_end(stream, code);
        return;
    case DX_GEP:
        record_add(stream, operands[0]->type->size != DX_SHARED_SPACE); // in bounds, where dxc says so
        record_add(stream, operands[0]->type->element->slot.id);
        break;
    case DX_CALL:
        record_add(stream, DX_NO_ATTRIBUTES);
        record_add(stream, CALL_EXPLICIT_TYPE);
        record_add(stream, instruction->callee->value.type->element->slot.id);
        add_operands(writer, DX_LIST(DxValue *, &instruction->callee->value));
        break;
    default: break;
    }
    add_operands(writer, operands, instruction->operand_count);
    switch (instruction->kind) {
    case DX_BINARY:
    case DX_COMPARE:
    case DX_EXTRACT_VALUE:
        record_add(stream, bits);
        if (instruction->is_fast)
            record_add(stream, ALL_FAST_MATH_FLAGS);
        record_end(stream, code);
        break;
    case DX_CAST: record(stream, code, instruction->type->slot.id, bits); break;
    case DX_LOAD:
        record(stream, code, instruction->type->slot.id, encode_alignment(bits), instruction->is_volatile);
        break;
    case DX_STORE: record(stream, code, encode_alignment(bits), instruction->is_volatile); break;
    case DX_ATOMIC: record(stream, code, bits, false, SEQUENTIALLY_CONSISTENT, ACROSS_THREADS); break;
    case DX_COMPARE_EXCHANGE:
        record(stream, code, false, SEQUENTIALLY_CONSISTENT, ACROSS_THREADS, SEQUENTIALLY_CONSISTENT, false);
        break;
    default: record_end(stream, code);
    }
}

static void write_attachments(Bitstream *stream, const DxSymbol *function) {
    bitstream_enter_block(stream, BLOCK_ATTACHMENTS);
    uint32_t position = 0;
    vec_each(block, &function->blocks) {
        vec_each(instruction, &(*block)->instructions) {
            if ((*instruction)->attachment_kind)
                record(stream, METADATA_ATTACHMENT, position, kind_number((*instruction)->attachment_kind),
                       (*instruction)->node->slot.id);
            position++;
        }
    }
    bitstream_leave_block(stream);
}

static void write_local_nodes(Writer *writer, const DxSymbol *function) {
    DxNodeVec nodes = dx_number_wrapped_nodes(&writer->numbering, function);
    bitstream_enter_block(&writer->stream, BLOCK_METADATA);
    vec_each(node, &nodes)
        write_node(&writer->stream, *node);
    bitstream_leave_block(&writer->stream);
}

static void write_function(Writer *writer, const DxSymbol *function) {
    DxValueVec constants = dx_number_function(&writer->numbering, function);
    bool has_attachments = false;
    bitstream_enter_block(&writer->stream, BLOCK_FUNCTION);
    record(&writer->stream, FUNCTION_BLOCK_COUNT, function->blocks.count);
    write_constants(&writer->stream, &constants);
    if (writer->numbering.has_wrapped_nodes)
        write_local_nodes(writer, function);
    vec_each(block, &function->blocks) {
        vec_each(instruction, &(*block)->instructions) {
            writer->next_value = (*instruction)->slot.id;
            write_instruction(writer, *instruction);
            has_attachments |= (*instruction)->attachment_kind;
            const DxPlace *place = (*instruction)->place;
            if (place)
                record(&writer->stream, FUNCTION_PLACE, place->line, place->column, place->scope->slot.id + 1,
                       place->inlined_at ? place->inlined_at->slot.id + 1 : 0);
        }
    }
    if (has_attachments)
        write_attachments(&writer->stream, function);
    bitstream_leave_block(&writer->stream);
}

Bytes dx_write_bitcode(DxModule *module, const DxNamedNodes *metadata, bool with_bodies) {
    Writer writer = {.numbering = dx_number_module(module, metadata, with_bodies)};
    const DxNumbering *numbering = &writer.numbering;
    Bitstream *stream = &writer.stream;
    bitstream_begin(stream, module->arena);
    bitstream_enter_block(stream, BLOCK_MODULE);
    record(stream, MODULE_VERSION, 1);
    write_attributes(&writer);
    write_types(&writer);
    record_end_with_text(stream, MODULE_TRIPLE, "dxil-ms-dx");
    record_end_with_text(stream, MODULE_DATA_LAYOUT, dx_data_layout(module));
    write_symbol_declarations(&writer);
    write_constants(stream, &numbering->constants);
    write_metadata(&writer, metadata);
    write_metadata_kinds(stream, module->has_layouts);
    bitstream_enter_block(stream, BLOCK_SYMBOLS);
    write_symbol_names(stream, &numbering->globals);
    write_symbol_names(stream, &numbering->functions);
    bitstream_leave_block(stream);
    vec_each(function, &numbering->functions)
        if (dx_has_body(numbering, (*function)->symbol))
            write_function(&writer, (*function)->symbol);
    bitstream_leave_block(stream);
    return bitstream_end(stream);
}
