// Reads and writes of stage inputs and outputs.
#include "targets/spirv/interface/stage_variables.h"

enum { MOST_COLUMNS = 4, MOST_INDICES = 5, POSITION_Y = 1, POSITION_W = 3 };

// One row of one element.
typedef struct Row {
    const SignatureElement *element;
    StageVariable *stage;
    Id vertex; // or 0
    LLVMValueRef index;
} Row;

// With constants it makes no code.
static Id index_arithmetic(Writer *writer, LLVMValueRef index, uint32_t divisor, bool takes_remainder) {
    if (LLVMIsAConstantInt(index)) {
        uint32_t value = (uint32_t)LLVMConstIntGetZExtValue(index);
        return number_id(writer, takes_remainder ? value % divisor : value / divisor);
    }
    Id id = value_id(writer, index);
    return divisor == 1 && !takes_remainder
               ? id
               : emit(writer, takes_remainder ? SpvOpUMod : SpvOpUDiv, uint_type(&writer->binary), id,
                      number_id(writer, divisor));
}

static Id distance_index(Writer *writer, const Row *row, uint32_t column) {
    uint32_t first = row->stage->first_distance + column, columns = row->element->columns;
    Id uint = uint_type(&writer->binary);
    if (LLVMIsAConstantInt(row->index))
        return number_id(writer, first + (uint32_t)LLVMConstIntGetZExtValue(row->index) * columns);
    return emit(writer, SpvOpIAdd, uint,
                emit(writer, SpvOpIMul, uint, value_id(writer, row->index), number_id(writer, columns)),
                number_id(writer, first));
}

// Whether the row is one vector of the variable, and not scattered over it.
static bool is_contiguous(const StageVariable *stage) {
    return stage->first_distance == UNSET &&
           (stage->is_transposed ? stage->columns == 1 : stage->rows == 1 || stage->columns > 1);
}

static uint32_t vector_width(const StageVariable *stage) {
    return stage->is_transposed ? stage->rows : stage->columns;
}

// Points at one component, or with a `column` of UNSET at the whole of a contiguous row.
static Id pointer_to(Writer *writer, const Row *row, uint32_t column) {
    const StageVariable *stage = row->stage;
    uint32_t operands[MOST_INDICES] = {stage->variable->id}, count = 1;
    uint32_t rows_per_item = stage->is_transposed ? stage->columns : stage->rows;
    if (row->vertex)
        operands[count++] = row->vertex;
    if (stage->array_length)
        operands[count++] = stage->first_distance != UNSET
                                ? distance_index(writer, row, column)
                                : index_arithmetic(writer, row->index, rows_per_item, false);
    Id within = rows_per_item > 1 ? index_arithmetic(writer, row->index, rows_per_item, true) : 0;
    Id across = column != UNSET && vector_width(stage) > 1 ? number_id(writer, column) : 0;
    const Id last[] = {stage->is_transposed ? across : within, stage->is_transposed ? within : across};
    for (size_t i = 0; i < COUNT_OF(last); i++)
        if (last[i])
            operands[count++] = last[i];
    if (count == 1)
        return operands[0];
    Id pointee = vector_type(&writer->binary, stage_scalar_type(writer, stage),
                             column == UNSET ? vector_width(stage) : 1);
    return write_result(&writer->binary, SECTION_CODE, SpvOpAccessChain,
                        pointer_type(&writer->binary, stage->variable->storage, pointee),
                        (Words){operands, count});
}

// Between the variable's components and the element's, which may differ in a built-in.
static Id convert(Writer *writer, Id value, const Row *row, LLVMTypeRef type, bool is_loading) {
    Binary *binary = &writer->binary;
    Scalar scalar = row->stage->scalar;
    Id own = type_id(writer, type),
       stored = vector_type(binary, stage_scalar_type(writer, row->stage), component_count(type));
    Id zero = scalar == SCALAR_BOOL ? value_id(writer, LLVMConstNull(type)) : 0;
    if (zero)
        return is_loading ? emit(writer, SpvOpSelect, own, value, value_id(writer, const_int(type, 1)), zero)
                          : emit(writer, SpvOpINotEqual, stored, value, zero);
    if (component_bits(type) != scalar_size(scalar) * 8)
        return emit(writer, is_float_type(type) ? SpvOpFConvert : SpvOpUConvert, is_loading ? own : stored,
                    value);
    return is_loading ? retype(writer, value, stored, own) : retype(writer, value, own, stored);
}

static Id replace_component(Writer *writer, Id vector, Id type, uint32_t index, bool takes_reciprocal) {
    Module *module = writer->module;
    Id scalar = type_id(writer, module->f32),
       old = emit(writer, SpvOpCompositeExtract, scalar, vector, index);
    Id changed = takes_reciprocal
                     ? emit(writer, SpvOpFDiv, scalar, value_id(writer, const_float(module->f32, 1)), old)
                     : emit(writer, SpvOpFNegate, scalar, old);
    return emit(writer, SpvOpCompositeInsert, type, changed, vector, index);
}

static Id follow_direct3d(Writer *writer, const StageVariable *stage, Id value, Id type) {
    const Options *options = writer->module->options;
    SpvBuiltIn builtin = stage->is_builtin ? stage->builtin.id : SpvBuiltInMax;
    if (builtin == SpvBuiltInFragCoord && options->dx_position_w)
        return replace_component(writer, value, type, POSITION_W, true);
    bool is_instance = builtin == SpvBuiltInInstanceIndex && options->nonzero_base_instance &&
                       !writer->module->target->lacks_draw_bases;
    if (!is_instance && !(builtin == SpvBuiltInVertexIndex && options->nonzero_base_vertex))
        return value;
    need_capability(&writer->binary, SpvCapabilityDrawParameters);
    need_extension(&writer->binary, "SPV_KHR_shader_draw_parameters", 13);
    return emit(writer, SpvOpISub, type, value,
                load_builtin(writer, is_instance ? SpvBuiltInBaseInstance : SpvBuiltInBaseVertex, type));
}

static Id read_through(Writer *writer, Op op, LLVMValueRef call, Id type, Id pointer) {
    enum { WHERE = 2, OFFSET_STEPS = 16 };
    if (op != OP_INPUT_AT_CENTROID && op != OP_INPUT_AT_SAMPLE && op != OP_INPUT_AT_OFFSET)
        return emit(writer, SpvOpLoad, type, pointer);
    need_capability(&writer->binary, SpvCapabilityInterpolationFunction);
    if (op == OP_INPUT_AT_CENTROID)
        return emit_glsl(writer, GLSLstd450InterpolateAtCentroid, type, pointer);
    if (op == OP_INPUT_AT_SAMPLE)
        return emit_glsl(writer, GLSLstd450InterpolateAtSample, type, pointer,
                         operand_id(writer, call, WHERE));
    LLVMTypeRef pair = LLVMVectorType(writer->module->f32, 2);
    Id steps = emit(writer, SpvOpConvertSToF, type_id(writer, pair), operand_id(writer, call, WHERE));
    Id offset = emit(writer, SpvOpFDiv, type_id(writer, pair), steps,
                     value_id(writer, const_float(pair, OFFSET_STEPS)));
    return emit_glsl(writer, GLSLstd450InterpolateAtOffset, type, pointer, offset);
}

static Id read_row(Writer *writer, Op op, LLVMValueRef call, const Row *row) {
    Id scalar = stage_scalar_type(writer, row->stage), value, components[MOST_COLUMNS];
    unsigned count = component_count(LLVMTypeOf(call));
    if (is_contiguous(row->stage)) {
        Id type = vector_type(&writer->binary, scalar, vector_width(row->stage));
        value = follow_direct3d(writer, row->stage,
                                read_through(writer, op, call, type, pointer_to(writer, row, UNSET)), type);
        value = resize_vector(writer, value, scalar, vector_width(row->stage), count);
    } else {
        for (unsigned column = 0; column < count; column++)
            components[column] = read_through(writer, op, call, scalar, pointer_to(writer, row, column));
        value = emit_vector(writer, vector_type(&writer->binary, scalar, count), components, count);
    }
    return convert(writer, value, row, LLVMTypeOf(call), true);
}

static void write_row(Writer *writer, const Row *row, LLVMValueRef value, uint32_t mask) {
    const StageVariable *stage = row->stage;
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned count = component_count(type);
    bool flips = writer->module->options->invert_y && stage->is_builtin &&
                 stage->builtin.id == SpvBuiltInPosition && writer->entry->stage != STAGE_HULL;
    if (is_contiguous(stage) && count == vector_width(stage) && (~mask & ((1U << count) - 1)) == 0) {
        Id whole = convert(writer, value_id(writer, value), row, type, false);
        if (flips)
            whole =
                replace_component(writer, whole, type_id(writer, LLVMVectorType(writer->module->f32, count)),
                                  POSITION_Y, false);
        emit_void(writer, SpvOpStore, pointer_to(writer, row, UNSET), whole);
        return;
    }
    for (unsigned column = 0; column < count; column++) {
        if (!(mask & 1U << column))
            continue;
        Id component = convert(writer, component_id(writer, value, column), row, component_type(type), false);
        if (flips && column == POSITION_Y)
            component = emit(writer, SpvOpFNegate, type_id(writer, writer->module->f32), component);
        emit_void(writer, SpvOpStore, pointer_to(writer, row, column), component);
    }
}

// The write of the element's row `index` if nothing but arithmetic lies between it and `call`; or NULL.
static LLVMValueRef adjacent_row(Writer *writer, LLVMValueRef call, uint32_t index) {
    bool is_later = index > op_constant(call, STAGE_IO_ROW);
    LLVMValueRef other = call;
    do
        other = is_later ? LLVMGetNextInstruction(other) : LLVMGetPreviousInstruction(other);
    while (other && llvm_memory_use(other) == MEMORY_UNUSED);
    if (!other || op_of(writer->module, other) != OP_OUTPUT ||
        op_operand(other, STAGE_IO_ROW) != const_i32(writer->module, index))
        return NULL;
    return op_operand(other, STAGE_IO_ELEMENT) == op_operand(call, STAGE_IO_ELEMENT) &&
                   op_operand(other, STAGE_IO_VERTEX) == op_operand(call, STAGE_IO_VERTEX)
               ? other
               : NULL;
}

// Finds the values of a run of writes that fills a transposed matrix, and holds `call`.
static bool find_matrix(Writer *writer, LLVMValueRef call, const Row *row, LLVMValueRef *values) {
    const StageVariable *stage = row->stage;
    if (!stage->is_transposed || stage->rows < 2 || is_contiguous(stage) || !LLVMIsAConstantInt(row->index))
        return false;
    uint32_t index = op_constant(call, STAGE_IO_ROW), all = (1U << stage->rows) - 1;
    while (call && index % stage->columns)
        call = adjacent_row(writer, call, --index);
    for (uint32_t i = 0; i < stage->columns; i++) {
        call = call && i ? adjacent_row(writer, call, index + i) : call;
        if (!call || (op_constant(call, OUTPUT_COLUMN_MASK) & all) != all)
            return false;
        values[i] = op_operand(call, OUTPUT_VALUE);
        if (LLVMIsUndef(values[i]) || component_count(LLVMTypeOf(values[i])) != stage->rows)
            return false;
    }
    return true;
}

// `row` is the last of the matrix's.
static void write_matrix(Writer *writer, const Row *row, const LLVMValueRef *values) {
    StageVariable upright = *row->stage;
    upright.is_transposed = false;
    uint32_t item = (uint32_t)LLVMConstIntGetZExtValue(row->index) / upright.columns;
    LLVMTypeRef type = vector_of(component_type(LLVMTypeOf(values[0])), upright.columns);
    for (uint32_t i = 0; i < upright.rows; i++) {
        Id components[MOST_COLUMNS];
        for (uint32_t j = 0; j < upright.columns; j++)
            components[j] = component_id(writer, values[j], i);
        Row logical = {row->element, &upright, row->vertex,
                       const_i32(writer->module, item * upright.rows + i)};
        Id vector = convert(writer, emit_vector(writer, type_id(writer, type), components, upright.columns),
                            row, type, false);
        emit_void(writer, SpvOpStore, pointer_to(writer, &logical, UNSET), vector);
    }
}

Id write_stage_io(Writer *writer, Op op, LLVMValueRef call) {
    Row row = {&writer->entry->elements.items[op_constant(call, STAGE_IO_ELEMENT)],
               stage_variable(writer, op_constant(call, STAGE_IO_ELEMENT)),
               .index = op_operand(call, STAGE_IO_ROW)};
    bool names_vertex =
        (op == OP_INPUT || op == OP_OUTPUT || op == OP_OUTPUT_POINT || op == OP_INPUT_AT_VERTEX) &&
        op_operand(call, STAGE_IO_VERTEX);
    if (row.stage->vertices && names_vertex)
        row.vertex = operand_id(writer, call, STAGE_IO_VERTEX);
    else if (row.stage->vertices)
        row.vertex = op == OP_OUTPUT
                         ? load_builtin(writer, SpvBuiltInInvocationId, uint_type(&writer->binary))
                         : number_id(writer, 0);
    if (op != OP_OUTPUT)
        return read_row(writer, op, call, &row);
    LLVMValueRef values[MOST_COLUMNS];
    if (find_matrix(writer, call, &row, values)) {
        if ((op_constant(call, STAGE_IO_ROW) + 1) % row.stage->columns == 0)
            write_matrix(writer, &row, values);
    } else if (!LLVMIsUndef(op_operand(call, OUTPUT_VALUE))) {
        write_row(writer, &row, op_operand(call, OUTPUT_VALUE), op_constant(call, OUTPUT_COLUMN_MASK));
    }
    return 0;
}
