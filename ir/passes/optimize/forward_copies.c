// Replaces a load whose possible values are all known, and differ only in an index that follows its own.
//
//     before:  copy[0] = in[0]; copy[1] = in[1]; x = copy[i];
//     after:   x = in[i];
#include "ir/llvm_shim.h"
#include "ir/ops.h"
#include "ir/passes/optimize/variables.h"

#include <string.h>

enum { LARGEST_VARIABLE = 1 << 16, MOST_COMPONENTS = 16, MOST_OPERANDS = 16, MOST_DEPTH = 4 };

// The last store to a component, which all earlier ones dominate.
typedef struct Source {
    LLVMValueRef store;
    uint32_t position, component;
    uint64_t offset;
} Source;

typedef struct Contents {
    const Source **sources; // for each byte
    bool *is_uncertain;
} Contents;

typedef struct Forwarder {
    Module *module;
    const Cfg *cfg;
    Map tables; // by initializer
    KeyMap refused;
    // Of the current load: its indices, and the number of their combinations, with the first counting
    // fastest.
    Address address;
    uint32_t count;
} Forwarder;

static bool precedes(const Forwarder *forwarder, const Source *source, LLVMValueRef access,
                     uint32_t position) {
    return source->position < position &&
           cfg_dominates(cfg_node(forwarder->cfg, LLVMGetInstructionParent(source->store)),
                         cfg_node(forwarder->cfg, LLVMGetInstructionParent(access)));
}

static Contents survey_stores(const Forwarder *forwarder, const PlainVariable *variable) {
    Module *module = forwarder->module;
    Contents contents = {arena_array(module->arena, const Source *, variable->size),
                         arena_array(module->arena, bool, variable->size)};
    for (uint32_t i = 0; i < variable->accesses.count; i++) {
        LLVMValueRef store = variable->accesses.items[i];
        if (!LLVMIsAStoreInst(store))
            continue;
        Access access = describe_access(module, store);
        Span span = span_of(module, variable, &access);
        if (!is_numeric(&access) || access.address.terms.count ||
            span.begin != (uint64_t)access.address.constant) {
            memset(contents.is_uncertain + span.begin, true, span.end - span.begin);
            continue;
        }
        Source *source = NULL;
        for (uint64_t at = span.begin, size = component_bits(access.type) / 8; at < span.end; at++) {
            if ((at - span.begin) % size == 0)
                source =
                    arena_copy(module->arena, &(Source){store, i, (uint32_t)((at - span.begin) / size), at},
                               sizeof *source);
            contents.is_uncertain[at] |=
                contents.sources[at] && !precedes(forwarder, contents.sources[at], store, i);
            contents.sources[at] = source;
        }
    }
    return contents;
}

// The sum of each index in the combination times its own factor.
static uint64_t weigh(const Forwarder *forwarder, uint32_t combination, const uint64_t *factors) {
    uint64_t sum = 0;
    vec_each(term, &forwarder->address.terms) {
        sum += combination % term->count * *factors++;
        combination /= term->count;
    }
    return sum;
}

static LLVMValueRef build_weighed(const Forwarder *forwarder, uint64_t start, const uint64_t *factors) {
    Address sum = {.constant = (int32_t)start};
    vec_each(term, &forwarder->address.terms)
        if ((uint32_t)*factors++)
            vec_push(forwarder->module->arena, &sum.terms, (AddressTerm){term->index, (int32_t)factors[-1]});
    return build_offset(forwarder->module, &sum, 1);
}

// Returns NULL unless the numbers rise evenly with each index.
static LLVMValueRef unify_numbers(const Forwarder *forwarder, const uint64_t *numbers) {
    uint64_t factors[MOST_OPERANDS];
    uint32_t step = 1, count = 0;
    vec_each(term, &forwarder->address.terms) {
        factors[count++] = term->count > 1 ? numbers[step] - numbers[0] : 0;
        step *= term->count;
    }
    for (uint32_t i = 0; i < forwarder->count; i++)
        if (numbers[i] != numbers[0] + weigh(forwarder, i, factors))
            return NULL;
    return build_weighed(forwarder, numbers[0], factors);
}

// Each value is a constant, or one and the same value plus a constant.
static LLVMValueRef unify_indices(const Forwarder *forwarder, const LLVMValueRef *values) {
    Module *module = forwarder->module;
    uint64_t *numbers = arena_array(module->arena, uint64_t, forwarder->count);
    LLVMValueRef common = NULL;
    for (uint32_t i = 0; i < forwarder->count; i++) {
        LLVMValueRef base = values[i];
        for (; LLVMGetInstructionOpcode(base) == LLVMAdd && LLVMIsAConstantInt(LLVMGetOperand(base, 1));
             base = LLVMGetOperand(base, 0))
            numbers[i] += LLVMConstIntGetSExtValue(LLVMGetOperand(base, 1));
        if (LLVMIsAConstantInt(base)) {
            numbers[i] += LLVMConstIntGetSExtValue(base);
            base = NULL;
        }
        if (i && base != common)
            return NULL;
        common = base;
    }
    LLVMValueRef step = unify_numbers(forwarder, numbers);
    return step && common ? LLVMBuildAdd(module->builder, common, step, "") : step;
}

// Which operands of an instruction may differ, a bit for each; 0 if it cannot be repeated elsewhere.
static uint32_t free_operands(Module *module, LLVMValueRef instruction) {
    Op op = op_of(module, instruction);
    if (op == OP_NONE)
        return LLVMIsAExtractValueInst(instruction) || LLVMIsAExtractElementInst(instruction) ||
                       LLVMIsACastInst(instruction)
                   ? UINT32_MAX
                   : 0;
    if (op == OP_INPUT)
        return ~1U;
    const Resource *resource = op == OP_BUFFER_LOAD || op == OP_RAW_LOAD
                                   ? handle_resource(module, op_operand(instruction, ACCESSED_HANDLE))
                                   : NULL;
    if (!resource ||
        !(resource_is_bound(resource) ? !resource->is_writable
                                      : resource->kind == RESOURCE_TASK_PAYLOAD && resource->is_incoming))
        return 0;
    uint32_t mask = ~1U;
    const DataType *type = resource->type;
    for (unsigned i = BUFFER_LOAD_PATH + (resource->kind == RESOURCE_STRUCTURED_BUFFER);
         op == OP_BUFFER_LOAD && i < op_operand_count(instruction) && i < MOST_OPERANDS; i++) {
        mask &= ~((uint32_t)(type->kind == DATA_STRUCT) << i);
        type = data_step(module->arena, type, op_constant(instruction, i));
    }
    return mask;
}

static bool are_equal(const Forwarder *forwarder, const LLVMValueRef *values) {
    return memcmp(values, values + 1, (forwarder->count - 1) * sizeof *values) == 0;
}

// Builds the one value that equals each of these under its combination of indices; or returns NULL.
static LLVMValueRef unify(const Forwarder *forwarder, const LLVMValueRef *values, uint32_t depth) {
    Module *module = forwarder->module;
    LLVMValueRef first = values[0], operands[MOST_OPERANDS];
    if (are_equal(forwarder, values))
        return first;
    LLVMValueRef index = LLVMTypeOf(first) == module->i32 ? unify_indices(forwarder, values) : NULL;
    uint32_t may_differ =
        index || depth == MOST_DEPTH || !LLVMIsAInstruction(first) ? 0 : free_operands(module, first);
    if (!may_differ || LLVMGetNumOperands(first) > MOST_OPERANDS)
        return index;
    for (uint32_t i = 1; i < forwarder->count; i++)
        if (!llvm_is_same_operation(first, values[i]))
            return NULL;
    LLVMValueRef *column = arena_array(module->arena, LLVMValueRef, forwarder->count);
    for (int j = 0; j < LLVMGetNumOperands(first); j++) {
        for (uint32_t i = 0; i < forwarder->count; i++)
            column[i] = LLVMGetOperand(values[i], j);
        if (!(operands[j] = may_differ >> j & 1 || are_equal(forwarder, column)
                                ? unify(forwarder, column, depth + 1)
                                : NULL))
            return NULL;
    }
    LLVMValueRef copy = LLVMInstructionClone(first);
    for (int j = 0; j < LLVMGetNumOperands(first); j++)
        LLVMSetOperand(copy, j, operands[j]);
    LLVMInsertIntoBuilder(module->builder, copy);
    return copy;
}

static bool are_constant(const Forwarder *forwarder, const LLVMValueRef *values) {
    for (uint32_t i = 0; i < forwarder->count; i++)
        if (!LLVMIsConstant(values[i]) || is_vector_type(LLVMTypeOf(values[i])))
            return false;
    return true;
}

static LLVMValueRef load_from_table(Forwarder *forwarder, LLVMValueRef *values, const char *name) {
    Module *module = forwarder->module;
    LLVMValueRef content = LLVMConstArray2(LLVMTypeOf(values[0]), values, forwarder->count),
                 table = map_get(&forwarder->tables, content);
    if (!table) {
        table = LLVMAddGlobalInAddressSpace(module->llvm, LLVMTypeOf(content), name, SPACE_CONSTANT);
        LLVMSetInitializer(table, content);
        LLVMSetGlobalConstant(table, true);
        LLVMSetLinkage(table, LLVMInternalLinkage);
        map_put(module->arena, &forwarder->tables, content, table);
    }
    uint64_t factors[MOST_OPERANDS], count = 0, step = 1;
    vec_each(term, &forwarder->address.terms) {
        factors[count++] = step;
        step *= term->count;
    }
    LLVMValueRef element =
        LLVMBuildGEP2(module->builder, LLVMTypeOf(content), table,
                      VALUE_LIST(const_i32(module, 0), build_weighed(forwarder, 0, factors)), "");
    return LLVMBuildLoad2(module->builder, LLVMTypeOf(values[0]), element, "");
}

// Sets the components that need a table. They share one where the target loads vectors.
static void load_from_tables(Forwarder *forwarder, LLVMValueRef *const *columns, const bool *needs_table,
                             LLVMValueRef *components, unsigned count, const char *name) {
    Module *module = forwarder->module;
    unsigned chosen[MOST_COMPONENTS], width = 0;
    for (unsigned i = 0; i < count; i++) {
        if (needs_table[i] && module->target->has_vector_variables)
            chosen[width++] = i;
        else if (needs_table[i])
            components[i] = load_from_table(forwarder, columns[i], name);
    }
    if (!width)
        return;
    LLVMValueRef *rows = arena_array(module->arena, LLVMValueRef, forwarder->count), parts[MOST_COMPONENTS];
    for (uint32_t row = 0; row < forwarder->count; row++) {
        for (unsigned i = 0; i < width; i++)
            parts[i] = columns[chosen[i]][row];
        rows[row] = width > 1 ? LLVMConstVector(parts, width) : parts[0];
    }
    LLVMValueRef loaded = load_from_table(forwarder, rows, name);
    for (unsigned i = 0; i < width; i++)
        components[chosen[i]] = build_component(module, loaded, i);
}

// Where a scalar that was put into a vector came from, as far as that is plain.
static LLVMValueRef trace_component(LLVMValueRef value, uint64_t *component) {
    LLVMValueRef known =
        is_vector_type(LLVMTypeOf(value)) ? llvm_known_component(value, (unsigned)*component) : value;
    if (!known)
        return value;
    bool is_extracted = LLVMIsAExtractElementInst(known) && LLVMIsAConstantInt(LLVMGetOperand(known, 1));
    *component = is_extracted ? LLVMConstIntGetZExtValue(LLVMGetOperand(known, 1)) : 0;
    return is_extracted ? LLVMGetOperand(known, 0) : known;
}

// Fills `values` with what the component is for each combination. If only a table can serve, it returns the
// first of those constants and sets `needs_table`.
static LLVMValueRef forward_component(Forwarder *forwarder, const PlainVariable *variable,
                                      const Contents *contents, uint32_t position, uint64_t start,
                                      LLVMValueRef *values, bool *needs_table) {
    Module *module = forwarder->module;
    LLVMValueRef load = variable->accesses.items[position];
    LLVMTypeRef scalar = component_type(LLVMTypeOf(load));
    uint64_t strides[MOST_OPERANDS], count = 0,
                                     *components = arena_array(module->arena, uint64_t, forwarder->count);
    vec_each(term, &forwarder->address.terms)
        strides[count++] = term->stride;
    for (uint32_t i = 0; i < forwarder->count; i++) {
        uint64_t offset = start + weigh(forwarder, i, strides);
        const Source *source = contents->sources[offset];
        for (uint64_t at = offset; at < offset + component_bits(scalar) / 8; at++)
            if (contents->is_uncertain[at] || contents->sources[at] != source)
                return NULL;
        if (!source || source->offset != offset || !precedes(forwarder, source, load, position) ||
            component_type(LLVMTypeOf(LLVMGetOperand(source->store, 0))) != scalar)
            return NULL;
        components[i] = source->component;
        values[i] = trace_component(LLVMGetOperand(source->store, 0), &components[i]);
        if (LLVMTypeOf(values[i]) != LLVMTypeOf(values[0]))
            return NULL;
    }
    LLVMValueRef value = unify(forwarder, values, 0);
    *needs_table = !value && are_constant(forwarder, values);
    if (!is_vector_type(LLVMTypeOf(values[0])))
        return *needs_table ? values[0] : value;
    LLVMValueRef component = value ? unify_numbers(forwarder, components) : NULL;
    return component ? LLVMBuildExtractElement(module->builder, value, component, "") : NULL;
}

// Returns false if the load has indices without bounds.
static bool count_combinations(Forwarder *forwarder, const PlainVariable *variable, const Access *load) {
    uint64_t count = 1, end = (uint64_t)load->address.constant +
                              component_bits(load->type) / 8 * component_count(load->type);
    vec_each(term, &load->address.terms) {
        count *= count <= variable->size ? term->count : 1;
        end += (term->count - 1) * (uint64_t)term->stride;
    }
    forwarder->address = load->address;
    forwarder->count = (uint32_t)count;
    return count && count <= variable->size && load->address.constant >= 0 && end <= variable->size &&
           load->address.terms.count <= MOST_OPERANDS && component_count(load->type) <= MOST_COMPONENTS;
}

static bool forward_load(Forwarder *forwarder, const PlainVariable *variable, const Contents *contents,
                         uint32_t position, bool has_indices) {
    Module *module = forwarder->module;
    Access load = describe_access(module, variable->accesses.items[position]);
    if (!is_numeric(&load) || (load.address.terms.count > 0) != has_indices ||
        !count_combinations(forwarder, variable, &load))
        return false;
    // A search through many values is not repeated after it has failed.
    const uintptr_t key[] = {(uintptr_t)variable, (uintptr_t)load.address.constant, forwarder->count};
    if (keymap_get(&forwarder->refused, key, sizeof key))
        return false;
    position_before(module, load.instruction);
    LLVMValueRef components[MOST_COMPONENTS], *columns[MOST_COMPONENTS];
    bool needs_table[MOST_COMPONENTS];
    for (unsigned i = 0; i < component_count(load.type); i++) {
        columns[i] = arena_array(module->arena, LLVMValueRef, forwarder->count);
        components[i] = forward_component(forwarder, variable, contents, position,
                                          load.address.constant + i * component_bits(load.type) / 8,
                                          columns[i], &needs_table[i]);
        if (!components[i] && has_indices)
            keymap_put(module->arena, &forwarder->refused, key, sizeof key, variable);
        if (!components[i])
            return false;
    }
    load_from_tables(forwarder, columns, needs_table, components, component_count(load.type),
                     name_of(variable->slot));
    LLVMReplaceAllUsesWith(load.instruction, build_vector(module, components, component_count(load.type)));
    return true;
}

// Loads with constant addresses go first, since what they give may be copied into another variable.
bool forward_copies(Module *module, const Cfg *cfg, const PlainVariables *variables) {
    Forwarder forwarder = {module, cfg};
    Contents *contents = arena_array(module->arena, Contents, variables->count);
    bool has_changed = false;
    for (int has_indices = 0; has_indices < 2; has_indices++) {
        for (uint32_t i = 0; i < variables->count; i++) {
            const PlainVariable *variable = &variables->items[i];
            if (variable->size > LARGEST_VARIABLE)
                continue;
            if (!has_indices)
                contents[i] = survey_stores(&forwarder, variable);
            for (uint32_t position = 0; position < variable->accesses.count; position++)
                if (LLVMIsALoadInst(variable->accesses.items[position]))
                    has_changed |= forward_load(&forwarder, variable, &contents[i], position, has_indices);
        }
    }
    return has_changed;
}
