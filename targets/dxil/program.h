// A compilation as DXIL sees it: the module, its bindings and signatures, and the steps that fill them.
#pragma once

#include "formats/dxil/container.h"
#include "formats/dxil/digest.h"
#include "ir/normalize/dxil_mapping.h"
#include "ir/registers.h"
#include "targets/dxil/container/signature.h"
#include "targets/dxil/module/builder.h"

// A resource of the interface.
typedef struct Binding {
    Resource *resource;
    RegisterClass register_class;
    DxResourceKind kind;
    uint32_t id;                      // among the used ones of its class
    bool has_atomic_64, is_passed_on; // to a linked function
    DxSymbol *global;
    const DxValue *counter_step;
    Bytes read_words; // of a constant buffer: whether each is read
} Binding;

// An instruction that makes a handle, to be completed when the registers are known.
typedef struct HandleSite {
    Binding *binding;
    DxValue *call;
    DxValue *sum; // adds the first register to an index that is not constant
} HandleSite;

// Masks of the outputs that may depend on the view id, and on each input scalar.
typedef struct Dependencies {
    uint32_t count; // of the outputs; for a domain shader's patch constants, of the inputs
    WordVec on_view, on_inputs;
} Dependencies;

typedef struct Shader {
    EntryPoint *entry;
    DxSymbol *function, *patch_function;
    Signatures signatures;
    Vec(Dependencies) dependencies; // for each stream, then for the third signature
    uint32_t payload_size, attributes_size, shared_size;
    uint64_t flags;
    struct Shader *patch_usage;         // the same record, with what the patch function alone needs
    uint32_t least_model, shader_kinds; // that a library's function could be linked for
} Shader;

// The places where a source type has a DXIL type: a resource, a payload, a linked function's
// parameter, a node's record.
typedef enum TypeForm { HOST_FORM, PAYLOAD_FORM, LINKED_FORM, RECORD_FORM, FORM_COUNT } TypeForm;

// A block as the debug module has it, with the notes among its instructions.
typedef struct NotedBlock {
    DxBlock *block;
    DxValueVec instructions;
} NotedBlock;

typedef struct Program {
    Module *module;
    Arena *arena;
    DxModule dx;
    bool is_library;
    ShaderKind kind;
    uint32_t model;     // 60 to 69
    uint32_t validator; // 100 to 109; the default if none is asked for
    Vec(Shader) shaders;
    Binding *bindings; // one for each resource of the interface
    Vec(Binding *) tables[REGISTER_CLASS_COUNT];
    Vec(HandleSite) handle_sites;
    Map globals; // by the shared IR's; and the imports, by their records
    Map binding_of_handle;
    Map struct_types[FORM_COUNT]; // by DataType
    DxNodeVec payload_annotations;
    Map annotated_payloads;
    Vec(NotedBlock) noted_blocks;
    uint32_t instruction_count;
    uint64_t flags;
} Program;

enum { SAMPLE_OFFSET_OPERAND = 7, LOAD_OFFSET_OPERAND = 6 };

static inline uint32_t most_lanes(const EntryPoint *entry) {
    return entry->wave_size_max > entry->wave_size_min ? entry->wave_size_max : entry->wave_size_min;
}

// The order of the resources in the PSV0 and RDAT parts.
static const RegisterClass part_order[] = {REGISTER_B, REGISTER_S, REGISTER_T, REGISTER_U};

// bindings.c
void describe_bindings(Program *program);

uint32_t binding_size(Program *program, const Binding *binding); // a constant buffer's, or an element's
uint32_t binding_channels(const Binding *binding);
ComponentType binding_component(const Binding *binding);
DxValue *binding_properties(Program *program, const Binding *binding);
// Finds the resources that live code uses, gives them registers and completes their handles.
void complete_bindings(Program *program);

// host_types.c
DxType *host_scalar_type(Program *program, Scalar scalar); // minimum precision has 16 bits
DxSymbol *binding_global(Program *program, Binding *binding);
DxValue *declared_binding(Program *program, Binding *binding); // that variable, with the type of its source
DxType *linked_type(Program *program, const DataType *type);
DxType *payload_type(Program *program, const DataType *type);
DxType *node_record_type(Program *program, const DataType *type);
// The names and offsets of the members of the used resources, or NULL.
DxNode *annotate_resources(Program *program);

// translate.c
void translate_shader(Program *program, Shader *shader);

// usage.c: reads flags, signature masks and sizes off the finished code.
void collect_usage(Program *program);
uint64_t feature_bits(uint64_t flags);
StringVec feature_names(Arena *arena, uint64_t flags);
// The element that an instruction reads or writes, or NULL.
PackedElement *accessed_element(const Shader *shader, const DxValue *instruction);

// dependencies.c
void find_dependencies(Program *program, Shader *shader);

// shapes.c: code that is valid but that dxc never writes, and so drivers have never seen, is Kiln's own
// fault.
void verify_shapes(Program *program);
// entry_rules.c
void check_entry_point(Program *program, const Shader *shader);
void check_model(Program *program, const Shader *shader, const char *what, uint32_t model);
uint32_t model_for_flags(uint64_t flags);

// metadata.c
uint32_t geometry_input(const EntryPoint *entry);
DxNamedNodes describe_program(Program *program, bool for_reflection);

// node_metadata.c
// The PORT_* bits of a node's input, and of an output.
uint32_t input_flags(const GraphNode *node);
uint32_t output_flags(const DataType *record, bool is_array);
uint32_t record_size(Program *program, const DataType *record); // 0 for NULL
void add_node_tags(Program *program, DxNodeVec *tags, const GraphNode *node);

// tickets.c
bool is_hit_type(DxModule *dx, const DxType *type);
void settle_tickets(Program *program, DxSymbol *function);

// barriers.c: what a call needs if it is a barrier of any kind.
typedef struct BarrierNeeds {
    bool needs_group;
    uint32_t shader_model, shader_kinds; // once a linker has rewritten it for an older model
} BarrierNeeds;

bool is_barrier(DxOp op);
BarrierNeeds barrier_needs(const DxValue *call);

// node_rules.c
const char *problem_in_node(const GraphNode *node, const DxValue *call);
void check_node(Program *program, const Shader *shader);

// pipeline_state.c, runtime_data.c
bool runs_per_sample(const Signature *inputs);
Bytes write_pipeline_state(Program *program);
Bytes write_runtime_data(Program *program);

// debug_info.c: gives the instructions their places and notes, so it comes after all other writing.
void add_debug_info(Program *program, DxNamedNodes *metadata);
