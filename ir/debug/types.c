#include "ir/debug/types.h"

#include "ir/build.h"

#include <string.h>

enum { MOST_COMPONENTS = 4, MOST_BYTES = 1 << 24, MOST_DEPTH = 64 };

static const DebugType *read_type(Module *module, LLVMMetadataRef node, uint32_t depth);

static Scalar shown_scalar(const Module *module, const DebugNode *node) {
    bool is_short = node->bits == 16 && module->interface.native_16bit_types;
    bool is_signed = node->encoding == ENCODING_SIGNED || node->encoding == ENCODING_SIGNED_CHAR;
    if (node->bits != 8 && node->bits != 16 && node->bits != 32 && node->bits != 64)
        return SCALAR_VOID;
    if (node->encoding == ENCODING_FLOAT)
        return is_short           ? SCALAR_F16
               : node->bits == 32 ? SCALAR_F32
               : node->bits == 64 ? SCALAR_F64
                                  : SCALAR_VOID;
    if (node->bits == 64)
        return is_signed ? SCALAR_I64 : SCALAR_U64;
    if (node->encoding == ENCODING_BOOL)
        return SCALAR_BOOL;
    return is_short ? (is_signed ? SCALAR_I16 : SCALAR_U16) : is_signed ? SCALAR_I32 : SCALAR_U32;
}

static DebugType read_scalar(const Module *module, const DebugNode *node) {
    Scalar scalar = shown_scalar(module, node);
    return (DebugType){DATA_SCALAR,
                       scalar,
                       node->name,
                       .count = 1,
                       .size = node->bits / BYTE_BITS,
                       .packed_size = scalar_size(scalar),
                       .packed_alignment = scalar_size(scalar),
                       .piece_count = scalar != SCALAR_VOID};
}

static DebugType repeated(const DebugType *element, uint64_t count, bool is_vector) {
    if (!element || count > MOST_BYTES)
        return (DebugType){0};
    is_vector &= element->kind == DATA_SCALAR && count > 1 && count <= MOST_COMPONENTS;
    return (DebugType){is_vector ? DATA_VECTOR : DATA_ARRAY,
                       element->scalar,
                       "",
                       .count = (uint32_t)count,
                       element,
                       .size = (is_vector && count == 3 ? MOST_COMPONENTS : count) * element->size,
                       .packed_size = count * element->packed_size,
                       .packed_alignment = element->packed_alignment,
                       .piece_count = is_vector ? 1 : count * element->piece_count};
}

static const DebugType *kept(Module *module, DebugType type) {
    return type.piece_count && type.size <= MOST_BYTES ? arena_copy(module->arena, &type, sizeof type) : NULL;
}

static DebugType read_struct(Module *module, LLVMMetadataRef node, uint32_t depth) {
    DebugNode whole = llvm_debug_node(node);
    DebugMember *members = arena_array(module->arena, DebugMember, whole.element_count);
    DebugType type = {DATA_STRUCT, .name = whole.name, .members = members, .size = whole.bits / BYTE_BITS};
    for (uint32_t i = 0; i < whole.element_count; i++) {
        DebugNode member = llvm_debug_node(llvm_debug_element(node, i));
        const DebugType *content = member.tag == TAG_MEMBER ? read_type(module, member.type, depth) : NULL;
        DebugMember *last = type.count ? &members[type.count - 1] : NULL;
        if (last && member.is_bit_field && last->offset == member.offset / BYTE_BITS) {
            last->name = arena_printf(module->arena, "%s|%s", last->name, member.name);
        } else if (content && member.offset / BYTE_BITS + content->size <= type.size) {
            uint64_t packed_offset = align_up(type.packed_size, content->packed_alignment);
            members[type.count++] =
                (DebugMember){member.name, content, member.offset / BYTE_BITS, packed_offset};
            type.packed_size = packed_offset + content->packed_size;
            type.piece_count += content->piece_count;
            if (content->packed_alignment > type.packed_alignment)
                type.packed_alignment = content->packed_alignment;
        }
    }
    type.packed_size = type.count ? align_up(type.packed_size, type.packed_alignment) : 0;
    return type;
}

// A matrix is a named array of vectors.
static const DebugType *renamed(Module *module, const DebugType *base, const char *name) {
    if (!base || !*name)
        return base;
    DebugType type = *base;
    if (type.kind == DATA_ARRAY && type.element->kind == DATA_VECTOR && type.count <= MOST_COMPONENTS &&
        strstr(name, arena_printf(module->arena, "%ux%u", type.count, type.element->count)))
        type.kind = DATA_MATRIX;
    type.name = name;
    return kept(module, type);
}

static const DebugType *read_new_type(Module *module, LLVMMetadataRef ref, uint32_t depth) {
    DebugNode node = llvm_debug_node(ref);
    const DebugType *inner = NULL;
    DebugType type = {0};
    switch (node.tag) {
    case TAG_BASIC: return kept(module, read_scalar(module, &node));
    case TAG_CONST:
    case TAG_VOLATILE:
    case TAG_ENUMERATION:
    case TAG_TYPEDEF: return renamed(module, read_type(module, node.type, depth), node.name);
    case TAG_ARRAY:
        inner = read_type(module, node.type, depth);
        for (uint32_t i = node.element_count; i--;)
            inner = kept(module,
                         repeated(inner, llvm_debug_node(llvm_debug_element(ref, i)).bits, node.is_vector));
        return inner;
    case TAG_CLASS: // a vector whose components have names
        inner = node.element_count
                    ? read_type(module, llvm_debug_node(llvm_debug_element(ref, 0)).type, depth)
                    : NULL;
        return renamed(module, kept(module, repeated(inner, node.element_count, true)), node.name);
    case TAG_STRUCT:
        type = read_struct(module, ref, depth);
        type.file = node.file;
        type.line = node.line;
        return kept(module, type);
    default: return NULL;
    }
}

// Saved IR may hold a type that contains itself.
static const DebugType *read_type(Module *module, LLVMMetadataRef node, uint32_t depth) {
    static const DebugType NONE;
    if (!node || depth > MOST_DEPTH)
        return NULL;
    const DebugType *type = map_get(&module->debug_types, node);
    if (!type) {
        map_put(module->arena, &module->debug_types, node, &NONE);
        type = read_new_type(module, node, depth + 1);
        map_put(module->arena, &module->debug_types, node, type ? type : &NONE);
    }
    return type == &NONE ? NULL : type;
}

const DebugType *debug_type_of(Module *module, LLVMMetadataRef node) {
    return read_type(module, node, 0);
}

uint32_t debug_encoding(Scalar scalar) {
    return scalar == SCALAR_BOOL      ? ENCODING_BOOL
           : scalar_is_float(scalar)  ? ENCODING_FLOAT
           : scalar_is_signed(scalar) ? ENCODING_SIGNED
                                      : ENCODING_UNSIGNED;
}

LLVMTypeRef shown_piece_type(Module *module, const DebugType *piece) {
    return vector_of(scalar_llvm_type(module, piece->scalar), piece->count);
}

LLVMTypeRef stored_piece_type(Module *module, const DebugType *piece) {
    uint64_t size = (piece->element ? piece->element : piece)->size;
    return size == scalar_size(piece->scalar)
               ? shown_piece_type(module, piece)
               : vector_of(LLVMIntTypeInContext(module->context, size * BYTE_BITS), piece->count);
}
