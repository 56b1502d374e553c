// Finds what a DXIL library exports and imports, and the types of what its functions hand to each other.
#include "formats/dxil/bitcode_shim.h"
#include "ir/normalize/library.h"
#include "ir/storage.h"

#include <string.h>

enum { MOST_SIDE = 4 };

static bool is_struct_named(LLVMTypeRef type, const char *prefix) {
    const char *name = LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
    return name && strncmp(name, prefix, strlen(prefix)) == 0;
}

bool is_dxil_handle(LLVMTypeRef type) {
    return is_struct_named(type, "dx.types.Handle");
}

const char *unmangled_name(Arena *arena, const char *name) {
    if (strncmp(name, "\1?", 2) != 0)
        return arena_strdup(arena, name);
    name += 1 + strspn(name + 1, "?$");
    return arena_strndup(arena, name, strcspn(name, "@"));
}

LLVMTypeRef pointee_type(Module *module, LLVMValueRef function, unsigned parameter) {
    LLVMMetadataRef pointees = llvm_pointees(function);
    LLVMValueRef sample = item_at(
        node_items(module, pointees ? LLVMMetadataAsValue(module->context, pointees) : NULL), parameter);
    return sample ? LLVMTypeOf(sample) : NULL;
}

// The annotation tells only the sign. SCALAR_VOID for what is no number.
static Scalar passed_scalar(const DxilReader *reader, LLVMTypeRef type, ValueVec tags) {
    unsigned bits = component_bits(type);
    if (bits != 16 && bits != 32 && bits != 64)
        return bits == 1 ? SCALAR_BOOL : SCALAR_VOID;
    ComponentType as_signed = COMPONENT_I16 + 2 * (bits / 32);
    bool is_signed = number_of_node(tagged_node(tags, FIELD_TAG_COMPONENT)) == as_signed;
    return decode_component(is_float_type(type) ? COMPONENT_F16 + bits / 32 : as_signed + !is_signed,
                            reader->module->interface.native_16bit_types);
}

// Its components stay in the order in which they lie, whatever the source's orientation was.
static const DataType *passed_matrix(DxilReader *reader, LLVMTypeRef type, ValueVec tags) {
    LLVMTypeRef rows = member_count(type) == 1 ? member_type(type, 0) : NULL;
    if (!rows || LLVMGetTypeKind(rows) != LLVMArrayTypeKind)
        return NULL;
    LLVMTypeRef row = LLVMGetElementType(rows);
    Scalar scalar = is_vector_type(row) ? passed_scalar(reader, row, tags) : SCALAR_VOID;
    return scalar && member_count(rows) - 1 < MOST_SIDE && component_count(row) <= MOST_SIDE
               ? data_matrix(reader->module->arena, scalar, member_count(rows), component_count(row), true)
               : NULL;
}

static const DataType *passed_struct(DxilReader *reader, LLVMTypeRef type) {
    Module *module = reader->module;
    DataType *result = map_get(&reader->passed_types, type);
    if (result)
        return result;
    result = data_struct(module->arena, dxil_struct_name(module->arena, type));
    ValueVec annotation = node_items(module, map_get(&reader->annotations, type)),
             accesses = node_items(module, map_get(&reader->payload_accesses, type));
    result->has_payload_access = accesses.count;
    for (uint32_t i = 0; i < member_count(type); i++) {
        ValueVec tags = node_items(module, item_at(annotation, i + 1));
        const DataType *content = passed_type(reader, member_type(type, i), tags);
        if (!content)
            return NULL;
        const char *name = tags.count ? text_of_node(module, tagged_node(tags, FIELD_TAG_NAME))
                                      : arena_printf(module->arena, "member%u", i);
        data_add_member(module->arena, result, name, content)->payload_access =
            number_at(node_items(module, item_at(accesses, i)), 1);
    }
    map_put(module->arena, &reader->passed_types, type, result);
    return result;
}

const DataType *passed_type(DxilReader *reader, LLVMTypeRef type, ValueVec tags) {
    Arena *arena = reader->module->arena;
    if (!type)
        return NULL;
    if (is_dxil_handle(type))
        return data_vector(arena, SCALAR_HANDLE, 1);
    if (is_struct_named(type, "class.matrix."))
        return passed_matrix(reader, type, tags);
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind)
        return passed_struct(reader, type);
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        const DataType *element = passed_type(reader, LLVMGetElementType(type), tags);
        return element ? data_array(arena, element, member_count(type)) : NULL;
    }
    Scalar scalar = passed_scalar(reader, type, tags);
    return scalar ? data_vector(arena, scalar, component_count(type)) : NULL;
}

uint32_t add_passed_block(DxilReader *reader, ResourceKind kind, const DataType *type) {
    Interface *interface = &reader->module->interface;
    Resource *resource =
        interface_add_resource(reader->module->arena, interface, type->name ? type->name : "", kind);
    resource->location = reader->file;
    resource->type = type;
    resource->is_writable = true;
    return interface->resources.count - 1;
}

// `pointee` is NULL for what goes by value.
static void add_argument(DxilReader *reader, EntryPoint *record, LLVMTypeRef type, LLVMTypeRef pointee,
                         LLVMValueRef annotation) {
    enum { FIELD_TAGS = 1 };
    Module *module = reader->module;
    ValueVec tags = node_items(module, item_at(node_items(module, annotation), FIELD_TAGS));
    const DataType *content = type == module->void_type ? data_vector(module->arena, SCALAR_VOID, 1)
                                                        : passed_type(reader, pointee ? pointee : type, tags);
    if (!content || (!pointee && (content->kind > DATA_MATRIX || content->scalar == SCALAR_HANDLE)) ||
        (pointee && LLVMGetPointerAddressSpace(type) != SPACE_PRIVATE)) {
        refuse_dxil(reader, "Kiln does not read the type of a parameter of '%s'", record->name);
        return;
    }
    bool is_result = !record->arguments.count;
    KernelArgument *argument = interface_add_argument(module->arena, record, "", ARGUMENT_VALUE);
    argument->type = content;
    argument->is_readable = !is_result;
    argument->is_writable = pointee != NULL;
    if (pointee || content->kind == DATA_MATRIX)
        argument->resource = add_passed_block(reader, RESOURCE_PARAMETER, content);
}

static void describe_function(DxilReader *reader, EntryPoint *record, LLVMValueRef function) {
    Module *module = reader->module;
    ValueVec annotations = node_items(module, map_get(&reader->annotations, function));
    record->mangled_name = arena_strdup(module->arena, name_of(function));
    record->name = unmangled_name(module->arena, record->mangled_name);
    record->stage = STAGE_LIBRARY;
    record->location = reader->file;
    record->function = function;
    add_argument(reader, record, LLVMGetReturnType(LLVMGlobalGetValueType(function)), NULL,
                 item_at(annotations, 0));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        add_argument(reader, record, LLVMTypeOf(LLVMGetParam(function, i)), pointee_type(module, function, i),
                     item_at(annotations, i + 1));
}

static void index_library(DxilReader *reader) {
    Module *module = reader->module;
    ValueVec lists = named_nodes(module, module->llvm, "dx.typeAnnotations");
    index_annotations(reader, module->llvm);
    vec_each(list, &lists) {
        ValueVec items = node_items(module, *list);
        for (uint32_t i = 1; number_at(items, 0) == ANNOTATES_FUNCTIONS && i + 1 < items.count; i += 2)
            if (items.items[i])
                map_put(module->arena, &reader->annotations, items.items[i], items.items[i + 1]);
    }
    lists = named_nodes(module, module->llvm, "dx.dxrPayloadAnnotations");
    vec_each(list, &lists) {
        ValueVec items = node_items(module, *list);
        for (uint32_t i = 1; i + 1 < items.count; i += 2)
            if (items.items[i])
                map_put(module->arena, &reader->payload_accesses, LLVMTypeOf(items.items[i]),
                        items.items[i + 1]);
    }
}

static uint32_t add_received_block(DxilReader *reader, const EntryPoint *entry, unsigned parameter,
                                   ResourceKind kind) {
    const DataType *type =
        passed_type(reader, pointee_type(reader->module, entry->function, parameter), (ValueVec){0});
    if (!type) {
        reject_dxil(reader, "the DXIL is malformed: '%s' does not take what its stage receives", entry->name);
        return UNSET;
    }
    uint32_t block = add_passed_block(reader, kind, type);
    reader->module->interface.resources.items[block].is_incoming = true;
    return block;
}

static void read_received_blocks(DxilReader *reader, EntryPoint *entry) {
    if (stage_has(entry->stage, INCOMING_PAYLOAD))
        entry->payload = add_received_block(
            reader, entry, 0, entry->stage == STAGE_CALLABLE ? RESOURCE_CALLABLE_DATA : RESOURCE_RAY_PAYLOAD);
    if (stage_has(entry->stage, INCOMING_HIT))
        entry->hit_attributes = add_received_block(reader, entry, 1, RESOURCE_HIT_ATTRIBUTES);
}

static bool is_built_in(LLVMValueRef function) {
    const char *name = name_of(function);
    return strncmp(name, "dx.", strlen("dx.")) == 0 || strncmp(name, "llvm.", strlen("llvm.")) == 0;
}

void read_dxil_linkage(DxilReader *reader) {
    Module *module = reader->module;
    Interface *interface = &module->interface;
    if (!interface->is_library)
        return;
    index_library(reader);
    vec_each(entry, &interface->entries)
        read_received_blocks(reader, entry);
    each_function(function, module->llvm) {
        if (is_built_in(function) || LLVMGetLinkage(function) != LLVMExternalLinkage ||
            (LLVMIsDeclaration(function) ? !LLVMGetFirstUse(function) : entry_of(module, function) != NULL))
            continue;
        EntryPoint record = DEFAULT_ENTRY;
        describe_function(reader, &record, function);
        read_function_settings(module->arena, &record);
        if (LLVMIsDeclaration(function))
            vec_push(module->arena, &interface->imports, record);
        else
            vec_push(module->arena, &interface->entries, record);
    }
}
