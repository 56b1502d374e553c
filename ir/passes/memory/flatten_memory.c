// Rewrites each variable to an array of the one type that its accesses move, or of words where they
// disagree. The padding between its members is left out.
//
//     before:  @pairs = [64 x <2 x float>]     store %x, @pairs[%i].y
//     after:   @pairs = [128 x float]          store %x, @pairs[%i * 2 + 1]
#include "ir/passes/memory/flatten_memory.h"

#include "ir/llvm_shim.h"

#include "ir/passes/memory/group_accesses.h"
#include "ir/passes/memory/launch_sizes.h"
#include "ir/storage.h"

#include <string.h>

enum { WORD_SIZE = 4, LONGEST_PERIOD = 4096, MOST_VARIABLE_BYTES = 1 << 24, MOST_COMPONENTS = 4 };

static const char LENGTH_KIND[] = "kiln.length";

// What the accesses to a variable have in common.
typedef struct Survey {
    LLVMTypeRef vector;    // that all of them move; or NULL
    LLVMTypeRef scalar;    // a float, if any moves one
    uint32_t sizes;        // of their components, or their alignment if that is less; a bit for each
    uint32_t atomic_sizes; // likewise
    bool is_written, is_misaligned;
    uint64_t period; // a divisor of every stride
} Survey;

typedef struct FlatArray {
    Storage storage;
    LLVMValueRef variable;
    LLVMTypeRef type, element;
    uint32_t stride; // the bytes of the old variable that an element stands for
    // Of each `period` old elements, `kept` remain. `ranks` has their new positions plus one, or is NULL.
    uint32_t period, kept, *ranks;
} FlatArray;

uint32_t launch_length_of(Module *module, LLVMValueRef global) {
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    LLVMValueRef number = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) ==
            LLVMGetMDKindIDInContext(module->context, LENGTH_KIND, strlen(LENGTH_KIND)))
            LLVMGetMDNodeOperands(
                LLVMMetadataAsValue(module->context, LLVMValueMetadataEntriesGetMetadata(entries, i)),
                &number);
    LLVMDisposeValueMetadataEntries(entries);
    return number ? LLVMConstIntGetZExtValue(number) : UNSET;
}

void set_launch_length(Module *module, LLVMValueRef global, uint32_t spec_constant) {
    LLVMMetadataRef number = LLVMValueAsMetadata(const_i32(module, spec_constant));
    LLVMGlobalSetMetadata(global, LLVMGetMDKindIDInContext(module->context, LENGTH_KIND, strlen(LENGTH_KIND)),
                          LLVMMDNodeInContext2(module->context, &number, 1));
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

// Calls `visit` for each scalar or vector that an access moves.
static void each_leaf(Module *module, LLVMTypeRef type, Address address, void *state,
                      void (*visit)(Module *, void *, LLVMTypeRef, const Address *)) {
    if (!is_aggregate_type(type))
        visit(module, state, type, &address);
    for (uint32_t i = 0; i < member_count(type); i++)
        each_leaf(module, member_type(type, i), address_plus(address, member_offset(module, type, i)), state,
                  visit);
}

static uint32_t component_size(Module *module, LLVMTypeRef type) {
    return component_bits(type) == 1 ? type_size(module, type) : type_size(module, component_type(type));
}

static void survey_leaf(Module *module, void *state, LLVMTypeRef type, const Address *address) {
    Survey *survey = state;
    bool is_same_vector =
        (!survey->sizes || survey->vector == type) && address->alignment >= type_size(module, type);
    survey->vector = is_same_vector ? type : NULL;
    survey->sizes |= component_size(module, type);
    survey->is_misaligned |= address->alignment < component_size(module, type);
    if (is_float_type(type))
        survey->scalar = component_type(type);
}

static Survey survey_accesses(Module *module, const AccessGroup *group, uint64_t size) {
    Survey survey = {0};
    vec_each(access, &group->accesses) {
        each_leaf(module, access->type, access->address, &survey, survey_leaf);
        survey.is_written |= !LLVMIsALoadInst(access->instruction);
        if (!LLVMIsALoadInst(access->instruction) && !LLVMIsAStoreInst(access->instruction))
            survey.atomic_sizes |= component_size(module, access->type);
        vec_each(term, &access->address.terms)
            survey.period = common_divisor(survey.period, term->stride);
    }
    survey.period = survey.period ? survey.period : size;
    return survey;
}

// Sets the element and the stride. Returns whether every access moves whole elements.
static bool choose_element(Module *module, FlatArray *array, const Survey *survey) {
    uint32_t size = survey->sizes;
    bool is_uniform = size && !(size & (size - 1)) && size <= 8 && !survey->is_misaligned;
    bool is_storable = size >= WORD_SIZE || (size == 2 && module->interface.native_16bit_types);
    if (!is_uniform || (!is_storable && array->storage.is_shared)) {
        array->stride = array->storage.unit = survey->atomic_sizes & 8 ? 8 : WORD_SIZE;
        array->element = LLVMIntTypeInContext(module->context, array->stride * 8);
        return !survey->is_misaligned && size % array->stride == 0;
    }
    array->stride = array->storage.unit = size;
    array->element = !is_storable ? module->i32
                     : survey->scalar && !survey->atomic_sizes
                         ? survey->scalar
                         : LLVMIntTypeInContext(module->context, size * 8);
    if (module->target->has_vector_variables && is_storable && survey->vector && !survey->atomic_sizes &&
        component_count(survey->vector) <= MOST_COMPONENTS && component_bits(survey->vector) == size * 8) {
        array->element = survey->vector;
        array->stride = type_size(module, survey->vector);
    }
    return true;
}

static void mark_leaf(Module *module, void *state, LLVMTypeRef type, const Address *address) {
    FlatArray *array = state;
    int64_t first = address->constant / (int64_t)array->stride, period = array->period;
    for (int64_t i = 0; i * array->stride < component_size(module, type) *
                                                (component_bits(type) == 1 ? 1 : component_count(type));
         i++)
        array->ranks[((first + i) % period + period) % period] = true;
}

// The pattern of used elements repeats with the strides, so the others can be left out.
static void drop_padding(Module *module, FlatArray *array, const AccessGroup *group, uint64_t period_bytes) {
    if (period_bytes % array->stride || period_bytes / array->stride < 2 ||
        period_bytes / array->stride > LONGEST_PERIOD)
        return;
    array->period = period_bytes / array->stride;
    array->ranks = arena_array(module->arena, uint32_t, array->period);
    vec_each(access, &group->accesses)
        each_leaf(module, access->type, access->address, array, mark_leaf);
    array->kept = 0;
    for (uint32_t i = 0; i < array->period; i++)
        array->ranks[i] = array->ranks[i] ? ++array->kept : 0;
}

static LLVMValueRef element_pointer(Module *module, const FlatArray *array, Address address) {
    if (array->ranks) {
        int64_t period = array->period, index = address.constant / (int64_t)array->stride;
        int64_t within = (index % period + period) % period;
        Address packed = {.constant = ((index - within) / period * array->kept + array->ranks[within] - 1) *
                                      array->stride};
        vec_each(term, &address.terms)
            vec_push(module->arena, &packed.terms,
                     (AddressTerm){term->index, term->stride / period * array->kept});
        address = packed;
    }
    return LLVMBuildGEP2(module->builder, array->type, array->variable,
                         VALUE_LIST(const_i32(module, 0), build_offset(module, &address, array->stride)), "");
}

// Casts between types of one size; or between a narrow integer and the word that holds it.
static LLVMValueRef convert(Module *module, LLVMValueRef value, LLVMTypeRef type) {
    LLVMTypeRef from = LLVMTypeOf(value);
    if (component_bits(from) * component_count(from) == component_bits(type) * component_count(type))
        return LLVMBuildBitCast(module->builder, value, type, "");
    value = LLVMBuildBitCast(module->builder, value,
                             LLVMIntTypeInContext(module->context, component_bits(from)), "");
    value = LLVMBuildIntCast2(module->builder, value,
                              LLVMIntTypeInContext(module->context, component_bits(type)), false, "");
    return LLVMBuildBitCast(module->builder, value, type, "");
}

static LLVMValueRef load_elements(Module *module, const Storage *storage, const Address *address,
                                  LLVMTypeRef type) {
    const FlatArray *array = (const FlatArray *)storage;
    if (type == array->element)
        return LLVMBuildLoad2(module->builder, type, element_pointer(module, array, *address), "");
    uint32_t count = component_count(type), pieces = component_bits(type) / 8 / array->stride;
    LLVMValueRef *components = arena_array(module->arena, LLVMValueRef, count);
    LLVMValueRef *elements = arena_array(module->arena, LLVMValueRef, pieces);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < pieces; j++) {
            Address at = address_plus(*address, (i * pieces + j) * array->stride);
            elements[j] =
                LLVMBuildLoad2(module->builder, array->element, element_pointer(module, array, at), "");
        }
        components[i] = convert(module, build_vector(module, elements, pieces), component_type(type));
    }
    return build_vector(module, components, count);
}

static void store_elements(Module *module, const Storage *storage, const Address *address,
                           LLVMValueRef value) {
    const FlatArray *array = (const FlatArray *)storage;
    LLVMTypeRef type = LLVMTypeOf(value);
    if (type == array->element) {
        LLVMBuildStore(module->builder, value, element_pointer(module, array, *address));
        return;
    }
    uint32_t pieces = component_bits(type) / 8 / array->stride;
    for (uint32_t i = 0; i < component_count(type); i++) {
        LLVMValueRef elements =
            convert(module, build_component(module, value, i), vector_of(array->element, pieces));
        for (uint32_t j = 0; j < pieces; j++) {
            LLVMValueRef element = build_component(module, elements, j);
            LLVMBuildStore(
                module->builder, element,
                element_pointer(module, array, address_plus(*address, (i * pieces + j) * array->stride)));
        }
    }
}

static LLVMValueRef update_element(Module *module, const Storage *storage, const Address *address,
                                   Atomic atomic, LLVMValueRef value, LLVMValueRef compare) {
    LLVMValueRef pointer = element_pointer(module, (const FlatArray *)storage, *address);
    const LLVMAtomicOrdering relaxed = LLVMAtomicOrderingMonotonic;
    if (!compare)
        return LLVMBuildAtomicRMW(module->builder, ATOMIC_INSTRUCTIONS[atomic], pointer, value, relaxed,
                                  false);
    return LLVMBuildExtractValue(
        module->builder,
        LLVMBuildAtomicCmpXchg(module->builder, pointer, compare, value, relaxed, relaxed, false), 0, "");
}

bool write_constant(Module *module, LLVMValueRef constant, uint8_t *bytes) {
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (LLVMIsAConstantExpr(constant) &&
        LLVMIsAConstantExpr(constant = llvm_fold_constant(module->llvm, constant)))
        return false;
    if (LLVMIsNull(constant) || LLVMIsUndef(constant))
        return true;
    if (is_aggregate_type(type) || (is_vector_type(type) && component_bits(type) > 1)) {
        LLVMValueRef element;
        for (unsigned i = 0; (element = LLVMGetAggregateElement(constant, i)); i++)
            if (!write_constant(module, element, bytes + member_offset(module, type, i)))
                return false;
        return true;
    }
    for (unsigned i = 0; is_vector_type(type) && i < component_count(type); i++)
        bytes[i / 8] |= !LLVMIsNull(LLVMGetAggregateElement(constant, i)) << i % 8;
    if (LLVMIsAConstantFP(constant))
        constant = LLVMConstBitCast(constant, LLVMIntTypeInContext(module->context, component_bits(type)));
    if (!LLVMIsAConstantInt(constant) || component_bits(type) > 64)
        return is_vector_type(type);
    uint64_t bits = LLVMConstIntGetZExtValue(constant);
    memcpy(bytes, &bits, (component_bits(type) + 7) / 8);
    return true;
}

static LLVMValueRef element_from_bytes(Module *module, const FlatArray *array, const uint8_t *bytes) {
    LLVMTypeRef scalar = component_type(array->element),
                integer = LLVMIntTypeInContext(module->context, component_bits(scalar));
    LLVMValueRef components[MOST_COMPONENTS];
    for (uint32_t i = 0; i < component_count(array->element); i++) {
        uint64_t bits = 0;
        memcpy(&bits, bytes + i * array->storage.unit, array->storage.unit);
        components[i] = LLVMConstBitCast(const_int(integer, bits), scalar);
    }
    return is_vector_type(array->element) ? LLVMConstVector(components, component_count(array->element))
                                          : components[0];
}

static LLVMValueRef flatten_initializer(Module *module, const FlatArray *array, const AccessGroup *group,
                                        uint32_t old_length) {
    LLVMValueRef initializer = LLVMGetInitializer(group->root);
    if (initializer && LLVMIsUndef(initializer))
        return LLVMGetUndef(array->type);
    uint8_t *bytes = arena_alloc(module->arena, (size_t)old_length * array->stride);
    if (!initializer || !write_constant(module, initializer, bytes))
        report_error_at(module, group->accesses.items[0].instruction,
                        "'%s' needs an initial value without pointers on this target", name_of(group->root));
    ValueVec elements = {0};
    for (uint32_t i = 0; i < old_length; i++)
        if (!array->ranks || array->ranks[i % array->period])
            vec_push(module->arena, &elements,
                     element_from_bytes(module, array, bytes + (size_t)i * array->stride));
    return LLVMConstArray2(array->element, elements.items, elements.count);
}

// inline_all leaves those that exported functions share.
static bool is_library_static(const Module *module, LLVMValueRef global) {
    return module->interface.is_library && LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_PRIVATE;
}

static LLVMValueRef add_global(Module *module, const FlatArray *array, const AccessGroup *group,
                               uint32_t old_length) {
    unsigned space = array->storage.is_shared                 ? SPACE_LOCAL
                     : is_library_static(module, group->root) ? SPACE_PRIVATE
                                                              : SPACE_CONSTANT;
    LLVMValueRef global = LLVMAddGlobalInAddressSpace(module->llvm, array->type, "", space);
    LLVMSetLinkage(global, LLVMInternalLinkage);
    LLVMSetGlobalConstant(global, space == SPACE_CONSTANT);
    LLVMSetInitializer(global, space == SPACE_LOCAL ? LLVMGetUndef(array->type)
                                                    : flatten_initializer(module, array, group, old_length));
    return global;
}

static void size_at_launch(Module *module, const FlatArray *array, uint32_t spec_constant) {
    set_launch_length(module, array->variable, spec_constant);
    vec_each(entry, &module->interface.entries)
        vec_each(argument, &entry->arguments)
            if (argument->spec_constant == spec_constant)
                argument->local_stride = array->stride;
}

static uint64_t variable_size(Module *module, LLVMValueRef variable) {
    if (LLVMIsAGlobalVariable(variable))
        return type_size(module, LLVMGlobalGetValueType(variable));
    LLVMValueRef count = LLVMGetOperand(variable, 0);
    return LLVMIsAConstantInt(count)
               ? type_size(module, LLVMGetAllocatedType(variable)) * LLVMConstIntGetZExtValue(count)
               : UINT64_MAX;
}

static void flatten_variable(Module *module, const AccessGroup *group) {
    LLVMValueRef old = group->root, first_access = group->accesses.items[0].instruction;
    bool is_global = LLVMIsAGlobalVariable(old) != NULL;
    uint64_t size = variable_size(module, old);
    FlatArray array = {{.is_shared = LLVMGetPointerAddressSpace(LLVMTypeOf(old)) == SPACE_LOCAL,
                        load_elements,
                        store_elements,
                        update_element},
                       .period = 1,
                       .kept = 1};
    if (size > MOST_VARIABLE_BYTES) {
        report_error_at(module, first_access, "a variable may have at most %d bytes on this target",
                        MOST_VARIABLE_BYTES);
        return;
    }
    Survey survey = survey_accesses(module, group, size);
    if (is_global && !array.storage.is_shared && survey.is_written && !is_library_static(module, old)) {
        report_error_at(module, first_access,
                        "this target cannot write to '%s' at program scope; pass a buffer", name_of(old));
        return;
    }
    uint32_t launch_length = is_global ? launch_length_of(module, old) : UNSET;
    if (choose_element(module, &array, &survey) && launch_length == UNSET)
        drop_padding(module, &array, group, survey.period);
    uint32_t periods = launch_length != UNSET || !size
                           ? 1
                           : align_up(size, array.stride * array.period) / (array.stride * array.period);
    array.type = LLVMArrayType2(array.element, (uint64_t)periods * array.kept);
    array.variable =
        is_global ? add_global(module, &array, group, periods * array.period)
                  : llvm_entry_alloca(LLVMGetBasicBlockParent(LLVMGetInstructionParent(old)), array.type, "");
    if (launch_length != UNSET)
        size_at_launch(module, &array, launch_length);
    const char *name = arena_strdup(module->arena, name_of(old));
    LLVMSetValueName2(old, "", 0);
    LLVMSetValueName2(array.variable, name, strlen(name));
    lower_accesses(module, &array.storage, group);
}

static ValueVec all_variables(Module *module) {
    ValueVec variables = {0};
    each_global(global, module->llvm)
        vec_push(module->arena, &variables, global);
    each_function(function, module->llvm)
        each_instruction_in(instruction, function)
            if (LLVMIsAAllocaInst(instruction))
                vec_push(module->arena, &variables, instruction);
    return variables;
}

static void flatten_memory(Module *module) {
    ValueVec variables = all_variables(module);
    AccessGroups groups = variables.count ? group_accesses(module) : (AccessGroups){0};
    vec_each(group, &groups)
        if (LLVMIsAAllocaInst(group->root) || LLVMIsAGlobalVariable(group->root))
            flatten_variable(module, group);
    vec_each(variable, &variables) {
        erase_derived_pointers(*variable);
        if (LLVMGetFirstUse(*variable))
            continue;
        if (LLVMIsAGlobalVariable(*variable))
            LLVMDeleteGlobal(*variable);
        else
            LLVMInstructionEraseFromParent(*variable);
    }
    share_local_memory(module);
}

const Pass flatten_memory_pass = {"flatten_memory", flatten_memory, FORM_INLINED | FORM_SHADERS,
                                  FORM_FLAT_MEMORY};
