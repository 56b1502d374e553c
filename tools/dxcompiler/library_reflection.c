// ID3D12LibraryReflection. The RDAT part lists the functions, and the resources that each uses.
#include "formats/dxil/encoding.h"
#include "formats/dxil/runtime_data.h"
#include "tools/dxcompiler/reflected_resources.h"

#include <stdlib.h>
#include <string.h>

typedef struct Function {
    ReflectedResources resources; // it has no reference count, and no arena
    D3D12_FUNCTION_DESC description;
    const ReflectedResources *library;
} Function;

typedef struct Library {
    ReflectedResources resources;
    Vec(Function) functions;
} Library;

// It ends with three BOOLs, all false. Outside Windows, dxc's headers give each one byte, so a client's may
// be short.
static HRESULT describe_function(const Function *self, D3D12_FUNCTION_DESC *description) {
#ifdef _WIN32
    size_t size = sizeof *description;
#else
    size_t size = offsetof(D3D12_FUNCTION_DESC, Has10Level9VertexShader);
#endif
    if (description && self->description.Name)
        memcpy(description, &self->description, size);
    return !description ? E_POINTER : self->description.Name ? S_OK : E_FAIL;
}

static HRESULT describe_no_parameter(void) {
    return E_FAIL;
}

// dxc reflects no parameters either.
static const void *no_parameter(void) {
    static const Method methods[] = {METHOD(describe_no_parameter)}, *const parameter = methods;
    return (const void *)&parameter;
}

// As in dxc, a name finds what any function of the library uses.
static const ReflectedResources *scope_of_names(const Function *self) {
    return self->library ? self->library : &self->resources;
}

static const void *any_buffer_named(const Function *self, const char *name) {
    return buffer_named(scope_of_names(self), name);
}

static const void *any_variable_named(const Function *self, const char *name) {
    return variable_named(scope_of_names(self), name);
}

static HRESULT any_binding_named(const Function *self, const char *name,
                                 D3D12_SHADER_INPUT_BIND_DESC *binding) {
    return binding_named(scope_of_names(self), name, binding);
}

static const Method FUNCTION_METHODS[] = {
    METHOD(describe_function),  METHOD(buffer_at),         METHOD(any_buffer_named), METHOD(binding_at),
    METHOD(any_variable_named), METHOD(any_binding_named), METHOD(no_parameter)};
static const Function NO_FUNCTION = {.resources.object.facets = {{FUNCTION_METHODS}}};

static HRESULT describe_library(const Library *self, D3D12_LIBRARY_DESC *description) {
    return GIVE_DESCRIPTION(true, (D3D12_LIBRARY_DESC){.FunctionCount = self->functions.count}, description);
}

static const Function *function_at(const Library *self, uint32_t index) {
    return index < self->functions.count ? &self->functions.items[index] : &NO_FUNCTION;
}

static const FacetClass CLASSES[] = {
    {(const Method[]){UNKNOWN_METHODS, METHOD(describe_library), METHOD(function_at)},
     "8e349d19-54db-4a56-9dc9-119d87bdb804"},
    {0}};

// A list of resources is its length, then positions among the library's bindings.
static void add_uses(Library *library, Function *function, ContainerPart lists, uint64_t list,
                     const KeyMap *buffers) {
    Arena *arena = &library->resources.object.arena;
    for (uint64_t i = 1; i <= runtime_word(lists, list) && i <= library->resources.bindings.count; i++) {
        if (runtime_word(lists, list + i) >= library->resources.bindings.count)
            continue;
        const D3D12_SHADER_INPUT_BIND_DESC *binding =
            &library->resources.bindings.items[runtime_word(lists, list + i)];
        ReflectedBuffer *buffer = keymap_get(buffers, binding->Name, strlen(binding->Name));
        vec_push(arena, &function->resources.bindings, *binding);
        if (buffer)
            vec_push(arena, &function->resources.buffers, buffer);
    }
    function->description.ConstantBuffers = function->resources.buffers.count;
    function->description.BoundResources = function->resources.bindings.count;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const Function *)left)->description.Name, ((const Function *)right)->description.Name);
}

static bool tests_depth_early(Module *module, const char *name) {
    ValueVec records = named_nodes(module, module->llvm, "dx.entryPoints");
    vec_each(record, &records) {
        ValueVec fields = node_items(module, *record);
        if (strcmp(text_of_node(module, item_at(fields, ENTRY_NAME)), name) == 0)
            return number_of_node(
                       tagged_node(node_items(module, item_at(fields, ENTRY_TAGS)), ENTRY_TAG_FLAGS)) &
                   SHADER_FLAG(EARLY_DEPTH_STENCIL);
    }
    return false;
}

Object *new_library_reflection(const DxilReader *reader, const ContainerPart *runtime_data) {
    enum { USES_DERIVATIVES = 1 << 8, MODEL_MINOR = 2 };
    Module *module = reader->module;
    if (!runtime_data)
        return NULL;
    Library *library = new_object(sizeof *library, CLASSES);
    Arena *arena = &library->resources.object.arena;
    add_resources(&library->resources, reader);
    KeyMap buffers = {0}; // by name
    vec_each(buffer, &library->resources.buffers)
        keymap_put(module->arena, &buffers, (*buffer)->description.Name, strlen((*buffer)->description.Name),
                   *buffer);
    ValueVec model = node_items(module, item_at(named_nodes(module, module->llvm, "dx.shaderModel"), 0));
    FunctionRecord record;
    for (uint32_t i = 0; runtime_record(runtime_data, FUNCTIONS, i, &record, sizeof record); i++) {
        const char *name = runtime_string(runtime_data, record.name);
        Function function = NO_FUNCTION;
        function.library = &library->resources;
        function.description.Name = arena_strdup(arena, name ? name : "");
        function.description.Version = program_version(record.kind, number_at(model, MODEL_MINOR));
        function.description.RequiredFeatureFlags =
            (uint64_t)(record.features[1] & ~USES_DERIVATIVES) << 32 | record.features[0] |
            (tests_depth_early(module, function.description.Name) ? D3D_SHADER_REQUIRES_EARLY_DEPTH_STENCIL
                                                                  : 0);
        add_uses(library, &function, runtime_section(runtime_data, INDEX_LISTS), record.resources, &buffers);
        vec_push(arena, &library->functions, function);
    }
    if (library->functions.count)
        qsort(library->functions.items, library->functions.count, sizeof(Function), compare_names);
    return &library->resources.object;
}
