// Turns member paths into addresses, by each resource's layout.
//
//     before:  kiln.buffer_store(%out, %x, %i, 1)     member 1 of struct { float3; uint; }
//     after:   kiln.raw_store(%out, %x, %i, 12)
#include "ir/passes/memory/lower_buffer_paths.h"

#include "ir/build.h"
#include "ir/passes/passes.h"

enum { ROW_BYTES = 16, MOST_SIDE = 4 };

// A place in a buffer. In a constant buffer `index` counts rows, and `dynamic` stays NULL.
typedef struct Place {
    LLVMValueRef handle, index, dynamic; // the last two may be NULL
    uint32_t offset;
    bool counts_rows;
} Place;

// The components that an access reaches, of the scalar, vector or matrix at `place`.
typedef struct Access {
    Place place;
    const DataType *type;
    MatrixStrides strides;
    LLVMValueRef row, column; // NULL for all
} Access;

static LLVMValueRef add_scaled(Module *module, LLVMValueRef sum, LLVMValueRef index, uint32_t scale) {
    if (scale != 1)
        index = build_binary(module, LLVMMul, index, const_i32(module, scale));
    return sum ? build_binary(module, LLVMAdd, sum, index) : index;
}

static LLVMValueRef add_constant(Module *module, LLVMValueRef sum, uint32_t constant) {
    return sum && !constant ? sum : add_scaled(module, sum, const_i32(module, constant), 1);
}

static Place advance(Module *module, Place place, LLVMValueRef index, uint32_t stride) {
    if (LLVMIsAConstantInt(index))
        place.offset += (uint32_t)LLVMConstIntGetZExtValue(index) * stride;
    else if (place.counts_rows)
        place.index = add_scaled(module, place.index, index, stride / ROW_BYTES);
    else
        place.dynamic = add_scaled(module, place.dynamic, index, stride);
    return place;
}

static Access walk_path(Module *module, LLVMValueRef call, unsigned at, const Resource *resource) {
    Access access = {.place.handle = op_operand(call, ACCESSED_HANDLE), .type = resource->type};
    if (resource->kind == RESOURCE_STRUCTURED_BUFFER)
        access.place.index = op_operand(call, at++);
    else
        access.place.counts_rows = true;
    for (; access.type->kind == DATA_STRUCT || access.type->kind == DATA_ARRAY; at++) {
        const Layout *layout = layout_of(&module->layouts, access.type, resource->layout);
        if (access.type->kind == DATA_STRUCT)
            access.place.offset += layout->offsets[op_constant(call, at)];
        else
            access.place = advance(module, access.place, op_operand(call, at), layout->stride);
        access.type = data_step(module->arena, access.type, op_constant(call, at));
    }
    access.strides = layout_matrix_strides(&module->layouts, access.type, resource->layout);
    if (access.type->kind != DATA_MATRIX)
        access.row = const_i32(module, 0);
    else if (at < op_operand_count(call))
        access.row = op_operand(call, at++);
    if (at < op_operand_count(call))
        access.column = op_operand(call, at);
    return access;
}

static LLVMValueRef index_of(Module *module, Place place) {
    return add_constant(module, place.index, place.counts_rows ? place.offset / ROW_BYTES : 0);
}

static LLVMValueRef offset_of(Module *module, Place place) {
    return add_constant(module, place.dynamic, place.counts_rows ? place.offset % ROW_BYTES : place.offset);
}

static LLVMValueRef load_run(Module *module, Place place, Scalar scalar, uint32_t count) {
    uint32_t size = scalar_size(scalar);
    uint32_t fitting = place.counts_rows ? (ROW_BYTES - place.offset % ROW_BYTES) / size : count;
    fitting = fitting && fitting < count ? fitting : count;
    LLVMValueRef first = build_op(module, OP_RAW_LOAD, vector_of(scalar_llvm_type(module, scalar), fitting),
                                  place.handle, index_of(module, place), offset_of(module, place));
    if (fitting == count)
        return first;
    place.offset += fitting * size;
    LLVMValueRef rest = load_run(module, place, scalar, count - fitting), components[MOST_SIDE];
    for (uint32_t i = 0; i < count; i++)
        components[i] =
            i < fitting ? build_component(module, first, i) : build_component(module, rest, i - fitting);
    return build_vector(module, components, count);
}

// An access as runs of adjacent components: rows, or columns if the matrix is stored by column.
typedef struct Runs {
    bool are_columns;
    uint32_t count, length, stride;
    LLVMValueRef which, component; // NULL for all
} Runs;

static Runs runs_of(const Access *access) {
    const DataType *type = access->type;
    uint32_t size = scalar_size(type->scalar);
    if (access->strides.column != size || (type->rows > 1 && access->strides.row == size))
        return (Runs){true, type->columns, type->rows, access->strides.column, access->column, access->row};
    return (Runs){false, type->rows, type->columns, access->strides.row, access->row, access->column};
}

static Place run_place(Module *module, const Access *access, const Runs *runs, uint32_t run) {
    if (runs->count == 1)
        return access->place;
    return advance(module, access->place, runs->which ? runs->which : const_i32(module, run), runs->stride);
}

static LLVMValueRef load_part_of_run(Module *module, Place place, Scalar scalar, const Runs *runs) {
    if (!runs->component || runs->length == 1)
        return load_run(module, place, scalar, runs->length);
    if (place.counts_rows && !LLVMIsAConstantInt(runs->component)) // a row is read whole
        return LLVMBuildExtractElement(module->builder, load_run(module, place, scalar, runs->length),
                                       runs->component, "");
    return load_run(module, advance(module, place, runs->component, scalar_size(scalar)), scalar, 1);
}

static LLVMValueRef lower_load(Module *module, LLVMValueRef call, const Access *access) {
    Runs runs = runs_of(access);
    uint32_t run_count = runs.which ? 1 : runs.count;
    LLVMValueRef loaded[MOST_SIDE] = {0};
    for (uint32_t run = 0; run < run_count; run++)
        loaded[run] =
            load_part_of_run(module, run_place(module, access, &runs, run), access->type->scalar, &runs);
    LLVMValueRef matrix = LLVMGetPoison(LLVMTypeOf(call));
    for (uint32_t row = 0; row < (access->row ? 1 : access->type->rows); row++) {
        LLVMValueRef value = loaded[runs.are_columns ? 0 : row], components[MOST_SIDE];
        if (runs.are_columns) {
            for (uint32_t column = 0; column < run_count; column++)
                components[column] = build_component(module, loaded[column], row);
            value = build_vector(module, components, run_count);
        }
        if (access->row)
            return value;
        matrix = LLVMBuildInsertValue(module->builder, matrix, value, row, "");
    }
    return matrix;
}

static LLVMValueRef row_of(Module *module, const Access *access, LLVMValueRef value, uint32_t row) {
    return access->row ? value : LLVMBuildExtractValue(module->builder, value, row, "");
}

static Place component_place(Module *module, const Access *access, const Runs *runs, uint32_t run) {
    Place place = run_place(module, access, runs, run);
    return runs->component ? advance(module, place, runs->component, scalar_size(access->type->scalar))
                           : place;
}

static void lower_store(Module *module, LLVMValueRef whole, const Access *access) {
    Runs runs = runs_of(access);
    for (uint32_t run = 0; run < (runs.which ? 1 : runs.count); run++) {
        LLVMValueRef components[MOST_SIDE];
        uint32_t length = runs.component ? 1 : runs.length;
        for (uint32_t row = 0; runs.are_columns && row < length; row++)
            components[row] = build_component(module, row_of(module, access, whole, row), run);
        LLVMValueRef value =
            runs.are_columns ? build_vector(module, components, length) : row_of(module, access, whole, run);
        Place place = component_place(module, access, &runs, run);
        build_op(module, OP_RAW_STORE, NULL, place.handle, value, index_of(module, place),
                 offset_of(module, place));
    }
}

static LLVMValueRef lower_atomic(Module *module, LLVMValueRef call, const Access *access) {
    Runs runs = runs_of(access);
    Place place = component_place(module, access, &runs, 0);
    return build_op(module, OP_RAW_ATOMIC, LLVMTypeOf(call), place.handle, op_operand(call, ATOMIC_OPERATION),
                    op_operand(call, ATOMIC_VALUE), op_operand(call, ATOMIC_COMPARAND),
                    index_of(module, place), offset_of(module, place));
}

static void lower_call(Module *module, LLVMValueRef call, Op op, const Resource *resource) {
    position_before(module, call);
    if (op == OP_BUFFER_STRIDE) {
        replace_instruction(call, const_i32(module, layout_element_stride(&module->layouts, resource->type,
                                                                          resource->layout)));
        return;
    }
    Access access = walk_path(module, call, buffer_path_start(op), resource);
    LLVMValueRef result = NULL;
    if (op == OP_BUFFER_LOAD)
        result = lower_load(module, call, &access);
    else if (op == OP_BUFFER_ATOMIC)
        result = lower_atomic(module, call, &access);
    else
        lower_store(module, op_operand(call, STORE_VALUE), &access);
    replace_instruction(call, result);
}

void lower_paths_of(Module *module, bool (*is_lowered)(void *user, const Resource *resource), void *user) {
    each_function(function, module->llvm) {
        each_instruction_in(call, function) {
            Op op = op_of(module, call);
            if (op != OP_BUFFER_LOAD && op != OP_BUFFER_STORE && op != OP_BUFFER_ATOMIC &&
                op != OP_BUFFER_STRIDE)
                continue;
            const Resource *resource = handle_resource(module, op_operand(call, ACCESSED_HANDLE));
            if (resource && (is_lowered ? is_lowered(user, resource) : resource_is_bound(resource)))
                lower_call(module, call, op, resource);
        }
    }
}

static void lower_buffer_paths(Module *module) {
    lower_paths_of(module, NULL, NULL);
}

const Pass lower_buffer_paths_pass = {"lower_buffer_paths", lower_buffer_paths, FORM_DIRECT_HANDLES,
                                      FORM_BUFFERS_BY_ADDRESS};
