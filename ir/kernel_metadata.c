// Converts between the interface and the metadata with which Clang and LLVM's back ends describe kernels.
#include "ir/kernel_metadata.h"

#include "ir/build.h"
#include "ir/kernel_signature.h"

#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

static const char *const KERNEL_METADATA[] = {
    "kernel_arg_addr_space", "kernel_arg_access_qual", "kernel_arg_type",   "kernel_arg_base_type",
    "kernel_arg_type_qual",  "kernel_arg_name",        "kernel_arg_layout", "kernel_locations",
    "reqd_work_group_size",  "work_group_size_hint",   "vec_type_hint",     "intel_reqd_sub_group_size",
};

static const struct {
    const char *name, *kind; // as in OpenCL C, and as in kernel_arg_layout
    Scalar scalar;
} SCALARS[] = {
    {"char", "signed", SCALAR_I8},      {"uchar", "unsigned", SCALAR_U8},  {"short", "signed", SCALAR_I16},
    {"ushort", "unsigned", SCALAR_U16}, {"int", "signed", SCALAR_I32},     {"uint", "unsigned", SCALAR_U32},
    {"long", "signed", SCALAR_I64},     {"ulong", "unsigned", SCALAR_U64}, {"half", "float", SCALAR_F16},
    {"float", "float", SCALAR_F32},     {"double", "float", SCALAR_F64},
};

// The integer parameters of target("spirv.Image", ...), and SPIR-V's values for them.
enum { IMAGE_DIMENSION = 0, IMAGE_ARRAYED = 2, IMAGE_ACCESS = 6, IMAGE_PARAMETER_COUNT };
enum { ACCESS_READ_ONLY, ACCESS_WRITE_ONLY, ACCESS_READ_WRITE };
static const TextureShape IMAGE_SHAPES[] = {SHAPE_1D, SHAPE_2D, SHAPE_3D, SHAPE_CUBE, SHAPE_2D, SHAPE_BUFFER};

static unsigned metadata_kind(Module *module, const char *name) {
    return LLVMGetMDKindIDInContext(module->context, name, (unsigned)strlen(name));
}

// Input IR may hold any metadata, so each of these readers takes NULL and nodes of the wrong shape.
static LLVMValueRef function_metadata(Module *module, LLVMValueRef function, const char *name) {
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
    LLVMValueRef node = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == metadata_kind(module, name))
            node = LLVMMetadataAsValue(module->context, LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return node;
}

static LLVMValueRef item(LLVMValueRef node, unsigned index) {
    return node && LLVMIsAMDNode(node) && index < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, index)
                                                                                 : NULL;
}

static const char *text_item(Module *module, LLVMValueRef node, unsigned index) {
    unsigned length = 0;
    const char *text = item(node, index) ? LLVMGetMDString(item(node, index), &length) : NULL;
    return text ? arena_strndup(module->arena, text, length) : "";
}

static uint32_t number_item(LLVMValueRef node, unsigned index) {
    LLVMValueRef value = item(node, index);
    return value && LLVMIsAConstantInt(value) && component_bits(LLVMTypeOf(value)) <= 64
               ? (uint32_t)LLVMConstIntGetZExtValue(value)
               : 0;
}

static Location read_location(Module *module, LLVMValueRef node) {
    return (Location){node ? text_item(module, node, 0) : NULL, number_item(node, 1), number_item(node, 2)};
}

static const DataType *scalar_of_size(Module *module, const char *kind, uint64_t size) {
    for (size_t i = 0; i < COUNT_OF(SCALARS); i++)
        if (strcmp(SCALARS[i].kind, kind) == 0 && scalar_size(SCALARS[i].scalar) == size)
            return data_vector(module->arena, SCALARS[i].scalar, 1);
    return data_vector(module->arena, SCALAR_U8, 1);
}

// Input IR may describe a type that holds itself, or that is far larger than its text.
typedef struct LayoutBudget {
    uint32_t levels, parts;
} LayoutBudget;

static const DataType *type_from_layout(Module *module, LLVMValueRef node, LayoutBudget *left);

static const DataType *read_layout(Module *module, LLVMValueRef node, LayoutBudget *left) {
    enum { KIND, SIZE, ELEMENT, COUNT, NAME = 2, FIRST_MEMBER = 3, ITEMS_PER_MEMBER = 3 };
    Arena *arena = module->arena;
    const char *kind = text_item(module, node, KIND);
    if (strcmp(kind, "vector") == 0)
        return data_vector(arena, type_from_layout(module, item(node, ELEMENT), left)->scalar,
                           number_item(node, COUNT));
    if (strcmp(kind, "array") == 0)
        return data_array(arena, type_from_layout(module, item(node, ELEMENT), left),
                          number_item(node, COUNT));
    if (strcmp(kind, "struct") != 0 && strcmp(kind, "union") != 0)
        return scalar_of_size(module, kind, number_item(node, SIZE));
    DataType *type = data_struct(arena, text_item(module, node, NAME));
    type->size = number_item(node, SIZE);
    for (unsigned at = FIRST_MEMBER; item(node, at) && left->parts; at += ITEMS_PER_MEMBER)
        data_add_member(arena, type, text_item(module, node, at),
                        type_from_layout(module, item(node, at + 2), left))
            ->offset = number_item(node, at + 1);
    return type;
}

// Past the budget it gives void, which the verifier refuses.
static const DataType *type_from_layout(Module *module, LLVMValueRef node, LayoutBudget *left) {
    left->parts = left->levels && left->parts ? left->parts - 1 : 0;
    if (!left->parts)
        return data_vector(module->arena, SCALAR_VOID, 1);
    left->levels--;
    const DataType *type = read_layout(module, node, left);
    left->levels++;
    return type;
}

// LLVM's types know neither member names nor signedness.
static const DataType *type_from_llvm(Module *module, LLVMTypeRef llvm, const char *name) {
    Arena *arena = module->arena;
    if (is_vector_type(llvm))
        return data_vector(arena, type_from_llvm(module, component_type(llvm), "")->scalar,
                           component_count(llvm));
    if (LLVMGetTypeKind(llvm) == LLVMArrayTypeKind)
        return data_array(arena, type_from_llvm(module, LLVMGetElementType(llvm), ""),
                          (uint32_t)LLVMGetArrayLength2(llvm));
    if (LLVMGetTypeKind(llvm) != LLVMStructTypeKind)
        return scalar_of_size(module, is_float_type(llvm) ? "float" : "signed", type_size(module, llvm));
    DataType *type = data_struct(arena, name);
    type->size = (uint32_t)type_size(module, llvm);
    for (unsigned i = 0; i < LLVMCountStructElementTypes(llvm); i++) {
        const DataType *member = type_from_llvm(module, LLVMStructGetTypeAtIndex(llvm, i), "");
        data_add_member(arena, type, arena_printf(arena, "member%u", i), member)->offset =
            (uint32_t)LLVMOffsetOfElement(LLVMGetModuleDataLayout(module->llvm), llvm, i);
    }
    return type;
}

// Reads "uint4*" and "uint __attribute__((ext_vector_type(4)))*". Returns NULL for other types.
static const DataType *type_from_spelling(Module *module, const char *spelling) {
    size_t length = strcspn(spelling, "0123456789 *");
    for (size_t i = 0; i < COUNT_OF(SCALARS); i++)
        if (strlen(SCALARS[i].name) == length && strncmp(spelling, SCALARS[i].name, length) == 0) {
            uint32_t width = (uint32_t)strtoul(spelling + strcspn(spelling, "0123456789"), NULL, 10);
            return data_vector(module->arena, SCALARS[i].scalar, width ? width : 1);
        }
    return NULL;
}

static const DataType *read_argument_type(Module *module, LLVMValueRef function, unsigned index) {
    LLVMValueRef layout = item(function_metadata(module, function, "kernel_arg_layout"), index);
    if (layout)
        return type_from_layout(module, layout, &(LayoutBudget){4096, 1 << 22});
    const char *spelling =
        text_item(module, function_metadata(module, function, "kernel_arg_base_type"), index);
    const DataType *simple = type_from_spelling(module, spelling);
    if (simple)
        return simple;

    const char *last_space = strrchr(spelling, ' ');
    const char *name = last_space ? last_space + 1 : spelling;
    name = arena_strndup(module->arena, name, strcspn(name, "*"));
    LLVMTypeRef llvm =
        byval_type(function, index) ? byval_type(function, index) : LLVMTypeOf(LLVMGetParam(function, index));
    if (LLVMGetTypeKind(llvm) == LLVMPointerTypeKind)
        llvm = LLVMGetTypeByName2(module->context, arena_printf(module->arena, "struct.%s", name));
    return type_from_llvm(module, llvm && LLVMTypeIsSized(llvm) ? llvm : module->i8, name);
}

static void read_opaque_argument(Module *module, KernelArgument *argument, LLVMTypeRef type) {
    const char *name = LLVMGetTargetExtTypeName(type);
    if (strcmp(name, "spirv.Sampler") == 0) {
        argument->kind = ARGUMENT_SAMPLER;
        argument->type = data_vector(module->arena, SCALAR_U32, 1);
        return;
    }
    if (strcmp(name, "spirv.Image") != 0 || LLVMGetTargetExtTypeNumIntParams(type) < IMAGE_PARAMETER_COUNT ||
        LLVMGetTargetExtTypeIntParam(type, IMAGE_DIMENSION) >= COUNT_OF(IMAGE_SHAPES)) {
        report_error(module->diagnostics, argument->location,
                     "argument '%s' is a pipe or a device queue, which Kiln does not support",
                     argument->name);
        return;
    }
    argument->kind = ARGUMENT_IMAGE;
    argument->type = data_vector(module->arena, SCALAR_F32, 4);
    argument->shape = IMAGE_SHAPES[LLVMGetTargetExtTypeIntParam(type, IMAGE_DIMENSION)];
    argument->is_arrayed = LLVMGetTargetExtTypeIntParam(type, IMAGE_ARRAYED) != 0;
    argument->is_readable = LLVMGetTargetExtTypeIntParam(type, IMAGE_ACCESS) != ACCESS_WRITE_ONLY;
    argument->is_writable = LLVMGetTargetExtTypeIntParam(type, IMAGE_ACCESS) != ACCESS_READ_ONLY;
}

static ArgumentKind kind_of_parameter(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMGetPointerAddressSpace(type) : SPACE_PRIVATE) {
    case SPACE_PRIVATE: return ARGUMENT_VALUE;
    case SPACE_CONSTANT: return ARGUMENT_CONSTANT;
    case SPACE_LOCAL: return ARGUMENT_LOCAL;
    default: return ARGUMENT_GLOBAL;
    }
}

static void read_argument(Module *module, EntryPoint *kernel, unsigned index) {
    LLVMValueRef function = kernel->function, parameter = LLVMGetParam(function, index);
    const char *name = text_item(module, function_metadata(module, function, "kernel_arg_name"), index);
    if (!*name)
        name = *name_of(parameter) ? arena_strdup(module->arena, name_of(parameter))
                                   : arena_printf(module->arena, "arg%u", index);
    KernelArgument *argument =
        interface_add_argument(module->arena, kernel, name, kind_of_parameter(LLVMTypeOf(parameter)));
    argument->location =
        read_location(module, item(function_metadata(module, function, "kernel_locations"), index + 1));
    argument->type_name = text_item(module, function_metadata(module, function, "kernel_arg_type"), index);
    const char *qualifiers =
        text_item(module, function_metadata(module, function, "kernel_arg_type_qual"), index);
    argument->is_const = strstr(qualifiers, "const") != NULL;
    argument->is_volatile = strstr(qualifiers, "volatile") != NULL;
    argument->is_restrict = strstr(qualifiers, "restrict") != NULL;
    if (LLVMGetTypeKind(LLVMTypeOf(parameter)) == LLVMTargetExtTypeKind)
        read_opaque_argument(module, argument, LLVMTypeOf(parameter));
    else
        argument->type = read_argument_type(module, function, index);
}

static void read_kernel(Module *module, LLVMValueRef function) {
    EntryPoint *kernel = interface_add_entry(module->arena, &module->interface,
                                             arena_strdup(module->arena, name_of(function)), STAGE_COMPUTE);
    kernel->function = function;
    kernel->is_kernel = true;
    kernel->location =
        read_location(module, item(function_metadata(module, function, "kernel_locations"), 0));
    for (unsigned axis = 0; axis < 3; axis++)
        kernel->group_size[axis] =
            number_item(function_metadata(module, function, "reqd_work_group_size"), axis);
    kernel->sub_group_size = number_item(function_metadata(module, function, "intel_reqd_sub_group_size"), 0);
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        read_argument(module, kernel, i);
}

void normalize_kernel_metadata(Module *module) {
    each_function(function, module->llvm) {
        if (LLVMIsDeclaration(function))
            continue;
        if (LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv)
            read_kernel(module, function);
        else
            LLVMSetLinkage(function, LLVMInternalLinkage);
        for (size_t i = 0; i < COUNT_OF(KERNEL_METADATA); i++)
            LLVMGlobalEraseMetadata(function, metadata_kind(module, KERNEL_METADATA[i]));
    }
    each_global(global, module->llvm) {
        if (!LLVMIsDeclaration(global) && LLVMGetLinkage(global) == LLVMExternalLinkage)
            LLVMSetLinkage(global, LLVMInternalLinkage);
        module->interface.has_program_variables |=
            LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == SPACE_GLOBAL && !LLVMIsGlobalConstant(global);
    }
}

static const char *spell_type(Module *module, const KernelArgument *argument) {
    bool is_pointer = argument->kind == ARGUMENT_GLOBAL || argument->kind == ARGUMENT_CONSTANT ||
                      argument->kind == ARGUMENT_LOCAL;
    const DataType *type = argument->type;
    if (type && type->kind <= DATA_VECTOR && (is_pointer || argument->kind == ARGUMENT_VALUE))
        for (size_t i = 0; i < COUNT_OF(SCALARS); i++)
            if (SCALARS[i].scalar == type->scalar)
                return arena_printf(module->arena, "%s%.0u%s", SCALARS[i].name,
                                    type->columns > 1 ? type->columns : 0, is_pointer ? "*" : "");
    return argument->type_name ? argument->type_name : "uchar*";
}

static const char *argument_name(Module *module, const KernelArgument *argument) {
    (void)module;
    return argument->name;
}

static const char *declared_type(Module *module, const KernelArgument *argument) {
    return argument->type_name && *argument->type_name ? argument->type_name : spell_type(module, argument);
}

static const char *access_qualifier(Module *module, const KernelArgument *argument) {
    (void)module;
    if (argument->kind != ARGUMENT_IMAGE)
        return "none";
    return !argument->is_writable ? "read_only" : argument->is_readable ? "read_write" : "write_only";
}

static const char *type_qualifiers(Module *module, const KernelArgument *argument) {
    const char *words =
        arena_printf(module->arena, "%s%s%s", argument->is_restrict ? " restrict" : "",
                     argument->is_const ? " const" : "", argument->is_volatile ? " volatile" : "");
    return *words ? words + 1 : words;
}

static const struct {
    const char *name;
    const char *(*describe)(Module *module, const KernelArgument *argument);
} ARGUMENT_LISTS[] = {
    {"kernel_arg_name", argument_name},        {"kernel_arg_type", declared_type},
    {"kernel_arg_base_type", spell_type},      {"kernel_arg_access_qual", access_qualifier},
    {"kernel_arg_type_qual", type_qualifiers},
};

static void attach_list(Module *module, LLVMValueRef function, const char *name, LLVMMetadataRef *items,
                        size_t count) {
    LLVMGlobalSetMetadata(function, metadata_kind(module, name),
                          LLVMMDNodeInContext2(module->context, items, count));
}

void write_kernel_metadata(Module *module, const EntryPoint *kernel) {
    uint32_t count = kernel->arguments.count;
    LLVMMetadataRef *items = arena_array(module->arena, LLVMMetadataRef, count);
    for (size_t list = 0; list < COUNT_OF(ARGUMENT_LISTS); list++) {
        for (uint32_t i = 0; i < count; i++) {
            const char *text = ARGUMENT_LISTS[list].describe(module, &kernel->arguments.items[i]);
            items[i] = LLVMMDStringInContext2(module->context, text, strlen(text));
        }
        attach_list(module, kernel->function, ARGUMENT_LISTS[list].name, items, count);
    }
    if (kernel->sub_group_size)
        attach_list(module, kernel->function, "intel_reqd_sub_group_size",
                    &(LLVMMetadataRef){LLVMValueAsMetadata(const_i32(module, kernel->sub_group_size))}, 1);
    if (!kernel->group_size[0])
        return;
    LLVMMetadataRef size[3];
    for (unsigned axis = 0; axis < 3; axis++)
        size[axis] = LLVMValueAsMetadata(const_i32(module, kernel->group_size[axis]));
    attach_list(module, kernel->function, "reqd_work_group_size", size, 3);
}

bool has_build_option(const Module *module, LLVMValueRef kernel, const char *option) {
    vec_each(flag, &module->options->opencl_flags)
        if (strcmp(*flag, option) == 0)
            return true;
    return LLVMGetStringAttributeAtIndex(kernel, LLVMAttributeFunctionIndex, option, strlen(option)) != NULL;
}

void record_build_options(Module *module) {
    static const char *const OPTIONS[] = {EXACT_DIVISION_OPTION, FLUSHING_OPTION};
    vec_each(kernel, &module->interface.entries)
        for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
            if (has_build_option(module, kernel->function, OPTIONS[i]))
                LLVMAddAttributeAtIndex(
                    kernel->function, LLVMAttributeFunctionIndex,
                    LLVMCreateStringAttribute(module->context, OPTIONS[i], strlen(OPTIONS[i]), "", 0));
}

bool may_flush_denormals(const Module *module, const EntryPoint *entry, bool is_shader) {
    DenormMode mode = denormal_mode(module, entry);
    return mode == DENORM_ANY ? is_shader || has_build_option(module, entry->function, FLUSHING_OPTION)
                              : mode == DENORM_FLUSH;
}
