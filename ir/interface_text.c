#include "ir/interface_text.h"

#include "ir/build.h"
#include "ir/interface_fields.h"
#include "ir/llvm_shim.h"

#include <string.h>

const char INTERFACE_NODE[] = "kiln.interface", VERSION_NODE[] = "kiln.version";
enum { MOST_NESTING = 512 };

typedef Vec(LLVMMetadataRef) MetadataVec;

static LLVMMetadataRef tuple(Module *module, MetadataVec items) {
    return LLVMMDNodeInContext2(module->context, items.items, items.count);
}

static LLVMMetadataRef text(Module *module, const char *string) {
    return LLVMMDStringInContext2(module->context, string, strlen(string));
}

static LLVMMetadataRef write_record(Module *module, const RecordShape *shape, const char *record);

static LLVMMetadataRef write_value(Module *module, const Field *field, FieldKind kind, const void *at) {
    MetadataVec items = {0};
    const AnyVec *list = at;
    switch (kind) {
    case FIELD_BOOL: return LLVMValueAsMetadata(const_int(module->i1, *(const bool *)at));
    case FIELD_NUMBER: return LLVMValueAsMetadata(const_i32(module, *(const uint32_t *)at));
    case FIELD_WIDE: return LLVMValueAsMetadata(const_int(module->i64, *(const uint64_t *)at));
    case FIELD_FLOAT: return LLVMValueAsMetadata(const_float(module->f32, *(const float *)at));
    case FIELD_ENUM: return text(module, field->enumerators[*(const uint32_t *)at]);
    case FIELD_STRING: return text(module, *(const char *const *)at);
    case FIELD_BYTES: return LLVMMDStringInContext2(module->context, list->items, list->count);
    case FIELD_FUNCTION: return LLVMValueAsMetadata(*(const LLVMValueRef *)at);
    case FIELD_TYPE: return write_record(module, &DATA_TYPE_SHAPE, *(const char *const *)at);
    case FIELD_TRIPLE:
        for (size_t i = 0; i < 3; i++)
            vec_push(module->arena, &items,
                     write_value(module, field, FIELD_NUMBER, (const uint32_t *)at + i));
        break;
    case FIELD_LIST:
        for (size_t i = 0; i < list->count; i++)
            vec_push(
                module->arena, &items,
                field->record
                    ? write_record(module, field->record, list->items + i * field->record->size)
                    : write_value(module, field, field->item, list->items + i * field_size(field->item)));
    }
    return tuple(module, items);
}

static LLVMMetadataRef write_record(Module *module, const RecordShape *shape, const char *record) {
    MetadataVec items = {0};
    for (const Field *field = shape->fields; field->name; field++) {
        if (memcmp(record + field->offset, (const char *)shape->defaults + field->offset,
                   field_size(field->kind)) == 0)
            continue;
        vec_push(module->arena, &items, text(module, field->name));
        vec_push(module->arena, &items, write_value(module, field, field->kind, record + field->offset));
    }
    return tuple(module, items);
}

void interface_to_metadata(Module *module) {
    LLVMMetadataRef version = LLVMValueAsMetadata(const_i32(module, INTERFACE_VERSION));
    LLVMMetadataRef record = write_record(module, &INTERFACE_SHAPE, (const char *)&module->interface);
    LLVMAddNamedMetadataOperand(
        module->llvm, VERSION_NODE,
        LLVMMetadataAsValue(module->context, LLVMMDNodeInContext2(module->context, &version, 1)));
    LLVMAddNamedMetadataOperand(module->llvm, INTERFACE_NODE, LLVMMetadataAsValue(module->context, record));
}

typedef struct Reader {
    Module *module;
    Map types; // by node
    uint32_t depth;
    const char *problem;
} Reader;

static bool read_tuple(Reader *reader, LLVMValueRef node, ValueVec *items) {
    if (!node || !LLVMIsAMDNode(node))
        return false;
    items->count = LLVMGetMDNodeNumOperands(node);
    items->items = arena_array(reader->module->arena, LLVMValueRef, items->count);
    LLVMGetMDNodeOperands(node, items->items);
    return true;
}

static char *read_text(Reader *reader, LLVMValueRef node, unsigned *length) {
    const char *string = node && LLVMIsAMDString(node) ? LLVMGetMDString(node, length) : NULL;
    return string ? arena_strndup(reader->module->arena, string, *length) : NULL;
}

static bool read_integer(LLVMValueRef node, void *at, size_t size) {
    if (!node || !LLVMIsAConstantInt(node) || component_bits(LLVMTypeOf(node)) > 64)
        return false;
    uint64_t number = LLVMConstIntGetZExtValue(node);
    if (size == sizeof(bool))
        number = number != 0;
    memcpy(at, &number, size);
    return true;
}

static bool is_whole_type(const DataType *type) {
    enum { MOST_ROWS = 4, MOST_COLUMNS = 16 };
    vec_each(member, &type->members)
        if (!member->type || !member->name)
            return false;
    if (type->kind == DATA_ARRAY || type->kind == DATA_STRUCT)
        return type->kind == DATA_STRUCT || type->element;
    return type->rows && type->rows <= MOST_ROWS && type->columns &&
           type->columns <= (type->kind == DATA_MATRIX ? MOST_ROWS : MOST_COLUMNS);
}

static bool read_record(Reader *reader, const RecordShape *shape, LLVMValueRef node, char *record);
static bool read_value(Reader *reader, const Field *field, FieldKind kind, LLVMValueRef node, void *at);

static bool read_type(Reader *reader, LLVMValueRef node, DataType **at) {
    if (!node || (*at = map_get(&reader->types, node)))
        return node != NULL;
    *at = arena_new(reader->module->arena, DataType);
    if (!read_record(reader, &DATA_TYPE_SHAPE, node, (char *)*at) || !is_whole_type(*at))
        return false;
    map_put(reader->module->arena, &reader->types, node, *at);
    return true;
}

static bool read_list(Reader *reader, const Field *field, LLVMValueRef node, AnyVec *list) {
    ValueVec items;
    if (!read_tuple(reader, node, &items))
        return false;
    size_t size = field->record ? field->record->size : field_size(field->item);
    *list = (AnyVec){arena_alloc(reader->module->arena, size * items.count), items.count, items.count};
    for (size_t i = 0; i < items.count; i++)
        if (!(field->record ? read_record(reader, field->record, items.items[i], list->items + i * size)
                            : read_value(reader, field, field->item, items.items[i], list->items + i * size)))
            return false;
    return true;
}

static bool read_value(Reader *reader, const Field *field, FieldKind kind, LLVMValueRef node, void *at) {
    unsigned length = 0;
    char *string = read_text(reader, node, &length);
    ValueVec items;
    LLVMBool is_lossy = false;
    switch (kind) {
    case FIELD_STRING: return (*(char **)at = string) != NULL;
    case FIELD_BYTES: *(AnyVec *)at = (AnyVec){string, length, length}; return string != NULL;
    case FIELD_FUNCTION:
        return (*(LLVMValueRef *)at = node ? LLVMIsAFunction(node) : NULL) && !LLVMIsDeclaration(node);
    case FIELD_TYPE: return read_type(reader, node, at);
    case FIELD_LIST: return read_list(reader, field, node, at);
    case FIELD_FLOAT:
        if (!node || !LLVMIsAConstantFP(node))
            return false;
        *(float *)at = (float)LLVMConstRealGetDouble(node, &is_lossy);
        return true;
    case FIELD_ENUM:
        for (uint32_t i = 0; string && field->enumerators[i]; i++)
            if (strcmp(string, field->enumerators[i]) == 0)
                return *(uint32_t *)at = i, true;
        return false;
    case FIELD_TRIPLE:
        if (!read_tuple(reader, node, &items) || items.count != 3)
            return false;
        for (size_t i = 0; i < 3; i++)
            if (!read_integer(items.items[i], (uint32_t *)at + i, sizeof(uint32_t)))
                return false;
        return true;
    default: return read_integer(node, at, field_size(kind));
    }
}

static bool read_record(Reader *reader, const RecordShape *shape, LLVMValueRef node, char *record) {
    ValueVec items;
    if (!read_tuple(reader, node, &items) || items.count % 2 || reader->depth == MOST_NESTING)
        return false;
    memcpy(record, shape->defaults, shape->size);
    reader->depth++;
    for (uint32_t i = 0; i < items.count; i += 2) {
        unsigned length = 0;
        const char *name = read_text(reader, items.items[i], &length);
        const Field *field = shape->fields;
        while (field->name && !(name && strcmp(field->name, name) == 0))
            field++;
        if (field->name && read_value(reader, field, field->kind, items.items[i + 1], record + field->offset))
            continue;
        if (!reader->problem)
            reader->problem = arena_printf(reader->module->arena,
                                           field->name ? "the interface's field '%s' has a bad value"
                                                       : "the interface has an unknown field '%s'",
                                           name ? name : "");
        return false;
    }
    reader->depth--;
    return true;
}

static LLVMValueRef only_operand(Module *module, const char *name) {
    LLVMValueRef node = NULL;
    if (LLVMGetNamedMetadataNumOperands(module->llvm, name) == 1)
        LLVMGetNamedMetadataOperands(module->llvm, name, &node);
    return node;
}

bool has_interface_metadata(Module *module) {
    return only_operand(module, INTERFACE_NODE) != NULL;
}

const char *interface_from_metadata(Module *module) {
    Reader reader = {.module = module};
    ValueVec items;
    uint32_t version = 0;
    if (!read_tuple(&reader, only_operand(module, VERSION_NODE), &items) || items.count != 1 ||
        !read_integer(items.items[0], &version, sizeof version))
        return "the module has an interface, but no !kiln.version";
    if (version != INTERFACE_VERSION)
        return arena_printf(module->arena,
                            "the module has version %u of the shared IR; this Kiln reads version %d", version,
                            INTERFACE_VERSION);
    if (!read_record(&reader, &INTERFACE_SHAPE, only_operand(module, INTERFACE_NODE),
                     (char *)&module->interface))
        return reader.problem ? reader.problem : "the interface is no tuple of names and values";
    llvm_erase_named_metadata(module->llvm, INTERFACE_NODE);
    llvm_erase_named_metadata(module->llvm, VERSION_NODE);
    return NULL;
}
