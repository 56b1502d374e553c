// Buffers are reached by address, so that any explicit layout holds on every target.
#include "frontends/spirv/stages.h"

enum { WORD_BYTES = 4, MOST_CONSTANT_BYTES = 1 << 24 };

static uint32_t array_stride(Reader *r, const Type *array) {
    return decoration(r, array->id, UNSET, SpvDecorationArrayStride, 0);
}

static Place enter_member(Reader *r, Place place, uint32_t member) {
    uint32_t id = place.type->id;
    place.offset += decoration(r, id, member, SpvDecorationOffset, 0);
    place.matrix_stride = decoration(r, id, member, SpvDecorationMatrixStride, 0);
    place.is_row_major = is_decorated(r, id, member, SpvDecorationRowMajor);
    place.type = place.type->members[member];
    return place;
}

// The type that reflection shows

typedef struct Shape {
    const DataType *type;
    uint64_t size;
    bool fits_rows; // Direct3D's rules put each of its parts where it is
} Shape;

static Shape shape_of(Reader *r, Place place);

static Shape shape_of_struct(Reader *r, Place place) {
    const Type *type = place.type;
    const char *name = id_of(r, type->id)->name;
    DataType *data =
        data_struct(r->arena, name && *name ? name : arena_printf(r->arena, "struct%u", type->id));
    Shape shape = {data, 0, true};
    for (uint32_t i = 0; i < type->count; i++) {
        Place member = enter_member(r, (Place){.type = type}, i);
        Shape inner = shape_of(r, member);
        data_add_member(r->arena, data, member_name(r, type, i), inner.type)->offset = member.offset;
        bool is_in_row = member.type->llvm && member.offset % ROW_BYTES + inner.size <= ROW_BYTES;
        shape.fits_rows &= inner.fits_rows && (is_in_row || member.offset % ROW_BYTES == 0);
        if (member.offset + inner.size > shape.size)
            shape.size = member.offset + inner.size;
    }
    return shape;
}

static Shape shape_of(Reader *r, Place place) {
    const Type *type = place.type;
    spend(r, 1);
    if (type->llvm)
        return (Shape){data_vector(r->arena, type->scalar, type->count),
                       (uint64_t)scalar_size(type->scalar) * type->count, true};
    if (type->kind == SpvOpTypeStruct)
        return shape_of_struct(r, place);
    if (!has_parts(type))
        refuse_module(r, "a uniform buffer must have a size, and hold only numbers");
    Shape shape, element;
    uint32_t stride = place.matrix_stride, count = type->count;
    if (type->kind == SpvOpTypeMatrix) {
        uint32_t rows = type->element->count;
        count = place.is_row_major ? rows : type->count;
        element =
            (Shape){NULL, (uint64_t)scalar_size(type->element->scalar) * rows * type->count / count, true};
        shape.type = data_matrix(r->arena, type->element->scalar, rows, type->count, place.is_row_major);
    } else {
        stride = array_stride(r, type);
        place.type = type->element;
        element = shape_of(r, place);
        shape.type = data_array(r->arena, element.type, count);
    }
    shape.size = (uint64_t)stride * (count - 1) + element.size;
    if (shape.size > MOST_CONSTANT_BYTES)
        refuse_module(r, "a uniform buffer has more than %d bytes", MOST_CONSTANT_BYTES);
    shape.fits_rows = element.fits_rows &&
                      layout_of(&r->module->layouts, shape.type, LAYOUT_D3D_CONSTANT)->stride == stride;
    return shape;
}

const DataType *describe_constants(Reader *r, const Type *block, const char *name) {
    Shape shape = shape_of(r, (Place){.type = block});
    if (shape.size > MOST_CONSTANT_BYTES)
        refuse_module(r, "a uniform buffer has more than %d bytes", MOST_CONSTANT_BYTES);
    if (shape.fits_rows)
        return shape.type;
    DataType *rows = data_struct(r->arena, name);
    data_add_member(r->arena, rows, "rows",
                    data_array(r->arena, data_vector(r->arena, SCALAR_U32, MOST_COMPONENTS),
                               (uint32_t)align_up(shape.size, ROW_BYTES) / ROW_BYTES));
    return rows;
}

// Addresses

static bool has_rows(Reader *r, Place place) {
    return resource_is_buffer_of_rows(&r->module->interface.resources.items[place.resource]);
}

static LLVMValueRef add(Reader *r, LLVMValueRef sum, LLVMValueRef term) {
    return !sum ? term : LLVMIsNull(term) ? sum : BINARY(Add, sum, term);
}

static Place advance(Reader *r, Place place, LLVMValueRef index, uint32_t stride) {
    if (LLVMIsAConstantInt(index))
        place.offset += (uint32_t)LLVMConstIntGetZExtValue(index) * stride;
    else if (stride % ROW_BYTES == 0 && has_rows(r, place))
        place.rows =
            add(r, place.rows, stride == ROW_BYTES ? index : BINARY(Mul, index, WORD(stride / ROW_BYTES)));
    else
        place.index = add(r, place.index, BINARY(Mul, index, WORD(stride)));
    return place;
}

Place step_buffer(Reader *r, Place place, LLVMValueRef index) {
    const Type *type = place.type;
    switch (type->kind) {
    case SpvOpTypeStruct: return enter_member(r, place, (uint32_t)LLVMConstIntGetZExtValue(index));
    case SpvOpTypeMatrix:
        place.component_stride = place.is_row_major ? place.matrix_stride : 0;
        return advance(r, place, index,
                       place.is_row_major ? scalar_size(type->element->scalar) : place.matrix_stride);
    case SpvOpTypeVector:
        return advance(r, place, index,
                       place.component_stride ? place.component_stride : scalar_size(type->scalar));
    default: return advance(r, place, index, array_stride(r, type));
    }
}

LLVMValueRef buffer_offset(Reader *r, Place place) {
    return add(r, place.index, WORD(place.offset));
}

static LLVMValueRef load_row(Reader *r, Place place, LLVMTypeRef type, LLVMValueRef row, uint32_t offset) {
    return build_op(r->module, OP_RAW_LOAD, type, place.base, add(r, place.rows, row), WORD(offset));
}

// Where in its row the scalar lies is known only at run time.
static LLVMValueRef pick_from_row(Reader *r, Place place) {
    Module *module = r->module;
    uint32_t size = scalar_size(place.type->scalar), unit = size < WORD_BYTES ? WORD_BYTES : size;
    LLVMValueRef offset = buffer_offset(r, place), within = BINARY(And, offset, WORD(ROW_BYTES - 1));
    LLVMValueRef row =
        load_row(r, place, vector_of(size < unit ? module->i32 : place.type->stored, ROW_BYTES / unit),
                 BINARY(UDiv, offset, WORD(ROW_BYTES)), 0);
    LLVMValueRef value = LLVMBuildExtractElement(r->builder, row, BINARY(UDiv, within, WORD(unit)), "");
    if (size == unit)
        return value;
    value = BINARY(LShr, value, BINARY(Mul, BINARY(And, offset, WORD(WORD_BYTES - 1)), WORD(8)));
    return BITCAST(resize(r, value, module->i16, false), place.type->stored);
}

LLVMValueRef load_buffer(Reader *r, Place place) {
    const Type *type = place.type;
    bool is_in_rows = has_rows(r, place);
    bool leaves_row =
        is_in_rows &&
        (place.index || place.offset % ROW_BYTES + type->count * scalar_size(type->scalar) > ROW_BYTES);
    if (type->count > 1 && (place.component_stride || leaves_row)) {
        LLVMValueRef components[MOST_COMPONENTS];
        for (uint32_t i = 0; i < type->count; i++)
            components[i] = load_buffer(r, step_place(r, place, WORD(i)));
        return build_vector(r->module, components, type->count);
    }
    if (!is_in_rows)
        return build_op(r->module, OP_RAW_LOAD, type->stored, place.base, WORD(0), buffer_offset(r, place));
    return leaves_row
               ? pick_from_row(r, place)
               : load_row(r, place, type->stored, WORD(place.offset / ROW_BYTES), place.offset % ROW_BYTES);
}

void store_buffer(Reader *r, Place place, LLVMValueRef value) {
    note_side_effect(r);
    if (place.type->count == 1 || !place.component_stride) {
        build_op(r->module, OP_RAW_STORE, NULL, place.base, value, WORD(0), buffer_offset(r, place));
        return;
    }
    for (uint32_t i = 0; i < place.type->count; i++)
        store_buffer(r, step_place(r, place, WORD(i)), build_component(r->module, value, i));
}

LLVMValueRef runtime_array_length(Reader *r, Place block, uint32_t member) {
    Place array = step_place(r, block, WORD(member));
    uint32_t stride = array_stride(r, array.type);
    require(r, array.kind == PLACE_BUFFER);
    if (!stride)
        refuse_module(r, "an array with a stride of 0 has no length");
    LLVMValueRef size = build_op(r->module, OP_BUFFER_SIZE, r->module->i32, array.base);
    if (array.offset)
        size = BINARY(Sub, build_intrinsic(r->module, "llvm.umax", r->module->i32, size, WORD(array.offset)),
                      WORD(array.offset));
    return BINARY(UDiv, size, WORD(stride));
}
