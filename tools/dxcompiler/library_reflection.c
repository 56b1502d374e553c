// ID3D12LibraryReflection. The RDAT part lists the functions, and the resources that each uses.
#include "formats/dxil/encoding.h"
#include "formats/dxil/runtime_data.h"
#include "tools/dxcompiler/reflected_resources.h"

#include <stdlib.h>
#include <string.h>

typedef struct Function {
    ReflectedResources resources; // it has no reference count, and no arena
    D3D12_FUNCTION_DESC description;
} Function;

typedef struct Library {
    ReflectedResources resources;
    Vec(Function) functions;
} Library;

static HRESULT describe_function(const Function *self, D3D12_FUNCTION_DESC *description) {
    return GIVE_DESCRIPTION(self->description.Name, self->description, description);
}

static HRESULT describe_no_parameter(void) {
    return E_FAIL;
}

// dxc reflects no parameters either.
static const void *no_parameter(void) {
    static const Method methods[] = {METHOD(describe_no_parameter)}, *const parameter = methods;
    return (const void *)&parameter;
}

static const Method FUNCTION_METHODS[] = {
    METHOD(describe_function), METHOD(buffer_at),     METHOD(buffer_named), METHOD(binding_at),
    METHOD(variable_named),    METHOD(binding_named), METHOD(no_parameter)};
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

// Past the end it reads zeros.
static uint32_t word_at(ContainerPart span, uint64_t index) {
    uint32_t word = 0;
    if (index < span.size / sizeof word)
        memcpy(&word, span.data + index * sizeof word, sizeof word);
    return word;
}

static ContainerPart section_of(ContainerPart part, Section kind) {
    enum { COUNT = 1, FIRST_OFFSET, SECTION_HEADER_WORDS = 2 };
    for (uint32_t i = 0; i < word_at(part, COUNT) && i < part.size; i++) {
        uint64_t start = word_at(part, FIRST_OFFSET + i) / sizeof(uint32_t), size = word_at(part, start + 1);
        uint64_t content = (start + SECTION_HEADER_WORDS) * sizeof(uint32_t);
        if (word_at(part, start) == kind && content + size <= part.size)
            return (ContainerPart){.data = part.data + content, .size = (uint32_t)size};
    }
    return (ContainerPart){0};
}

// A list of resources is its length, then positions among the library's bindings.
static void add_uses(Library *library, Function *function, ContainerPart lists, uint64_t list,
                     const KeyMap *buffers) {
    Arena *arena = &library->resources.object.arena;
    for (uint64_t i = 1; i <= word_at(lists, list) && i <= library->resources.bindings.count; i++) {
        if (word_at(lists, list + i) >= library->resources.bindings.count)
            continue;
        const D3D12_SHADER_INPUT_BIND_DESC *binding =
            &library->resources.bindings.items[word_at(lists, list + i)];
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

Object *new_library_reflection(Module *module, const ContainerPart *runtime_data) {
    enum { TABLE_HEADER_SIZE = 8, USES_DERIVATIVES = 1 << 8 };
    if (!runtime_data)
        return NULL;
    ContainerPart table = section_of(*runtime_data, FUNCTIONS), strings = section_of(*runtime_data, STRINGS),
                  lists = section_of(*runtime_data, INDEX_LISTS);
    uint64_t count = word_at(table, 0), record_size = word_at(table, 1),
             known_size = offsetof(FunctionRecord, least_lanes);
    if (count && (record_size < known_size || TABLE_HEADER_SIZE + count * record_size > table.size))
        return NULL;
    Library *library = new_object(sizeof *library, CLASSES);
    Arena *arena = &library->resources.object.arena;
    add_resources(&library->resources, module);
    KeyMap buffers = {0}; // by name, without an array's subscript
    vec_each(buffer, &library->resources.buffers)
        keymap_put(module->arena, &buffers, (*buffer)->description.Name,
                   strcspn((*buffer)->description.Name, "["), *buffer);
    for (uint32_t i = 0; i < count; i++) {
        FunctionRecord record = {0};
        memcpy(&record, table.data + TABLE_HEADER_SIZE + i * record_size, known_size);
        const char *name = record.name < strings.size ? strings.data + record.name : NULL;
        Function function = NO_FUNCTION;
        function.description.Name =
            name ? arena_strndup(arena, name, strnlen(name, strings.size - record.name)) : "";
        function.description.Version = program_version(record.kind, module->interface.shader_model % 10);
        function.description.RequiredFeatureFlags =
            (uint64_t)(record.features[1] & ~USES_DERIVATIVES) << 32 | record.features[0];
        add_uses(library, &function, lists, record.resources, &buffers);
        vec_push(arena, &library->functions, function);
    }
    if (count)
        qsort(library->functions.items, count, sizeof(Function), compare_names);
    return &library->resources.object;
}
