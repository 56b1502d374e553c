// A job's shaders, samplers, resources and rules.
#include "tools/run/job/job.h"

#include <float.h>
#include <string.h>

static void read_sizes(Node list, uint32_t least, uint32_t left_out, uint32_t *sizes) {
    if (item_count(list) > 3)
        node_error(list, "expected at most three numbers");
    for (uint32_t axis = 0; axis < 3 && item_count(list); axis++) {
        sizes[axis] = node_number(node_item(list, axis), left_out);
        if (axis < item_count(list) && sizes[axis] < least)
            node_error(list, "expected positive numbers");
    }
}

static void read_launch(Job *job, Node node, JobShader *shader) {
    read_sizes(optional(node, "GlobalSize"), 1, 0, shader->global_size);
    read_sizes(optional(node, "LocalSize"), 1, 1, shader->local_size);
    read_sizes(optional(node, "GlobalOffset"), 0, 0, shader->global_offset);
    each_item(argument, optional(node, "Arguments")) {
        if (!strchr(node_text(argument), '='))
            node_error(argument, "an argument is NAME=BUFFER or NAME=VALUE");
        vec_push(job->arena, &shader->arguments, arena_strdup(job->arena, node_text(argument)));
    }
}

static void read_shaders(Job *job, Node shaders) {
    static const char STAGES[] =
        "Compute Vertex Pixel Geometry Hull Domain Mesh Amplification"; // as Stage has them
    static const Scalar SCALARS[] = {SCALAR_BOOL, SCALAR_I16, SCALAR_I32, SCALAR_I64, SCALAR_U16,
                                     SCALAR_U32,  SCALAR_U64, SCALAR_F16, SCALAR_F32, SCALAR_F64};
    each_item(node, shaders) {
        allow_keys(node, "Stage Entry SpecializationConstants GlobalSize LocalSize GlobalOffset Arguments");
        JobShader shader = {node_choice(required(node, "Stage"), STAGES, 0),
                            arena_strdup(job->arena, node_text(required(node, "Entry")))};
        each_item(given, optional(node, "SpecializationConstants")) {
            allow_keys(given, "ConstantID Type Value");
            SpecConstant constant = {.id = node_number(required(given, "ConstantID"), 0)};
            constant.scalar = SCALARS[node_choice(
                required(given, "Type"),
                "Bool Int16 Int32 Int64 UInt16 UInt32 UInt64 Float16 Float32 Float64", 0)];
            if (!parse_scalar(node_text(required(given, "Value")), constant.scalar, &constant.default_bits))
                node_error(given, "the value is no %s", scalar_name(constant.scalar));
            vec_push(job->arena, &shader.constants, constant);
        }
        read_launch(job, node, &shader);
        vec_each(other, &job->shaders)
            if (shader.stage == STAGE_COMPUTE ? other->stage != STAGE_COMPUTE
                                              : other->stage == shader.stage || other->stage == STAGE_COMPUTE)
                node_error(node, "a job has compute shaders, or one shader for each stage of a draw");
        vec_push(job->arena, &job->shaders, shader);
    }
    if (!job->shaders.count)
        node_error(shaders, "the job has no shader");
}

static void read_samplers(Job *job, Node samplers) {
    static const char FILTERS[] = "Nearest Linear";
    each_item(node, samplers) {
        allow_keys(node,
                   "Name Kind MinFilter MagFilter MipFilter Address MinLOD MaxLOD MipLODBias ComparisonOp");
        SamplerState state = {
            .linear_min = node_choice(optional(node, "MinFilter"), FILTERS, 1),
            .linear_mag = node_choice(optional(node, "MagFilter"), FILTERS, 1),
            .linear_mip = node_choice(optional(node, "MipFilter"), FILTERS, 0),
            .address = node_choice(optional(node, "Address"), "Clamp Repeat Mirror Border MirrorOnce",
                                   ADDRESS_CLAMP),
            .compares = node_choice(optional(node, "Kind"), "Sampler SamplerComparison", 0),
            .comparison =
                node_choice(optional(node, "ComparisonOp"),
                            "Never Less Equal LessEqual Greater NotEqual GreaterEqual Always", COMPARE_NEVER),
            .min_lod = (float)node_real(optional(node, "MinLOD"), 0),
            .max_lod = (float)node_real(optional(node, "MaxLOD"), FLT_MAX),
            .lod_bias = (float)node_real(optional(node, "MipLODBias"), 0),
        };
        JobData *data = add_job_data(job, required(node, "Name"));
        if (!data->data.count)
            vec_push(job->arena, &data->data, arena_new(job->arena, Datum));
        vec_each(datum, &data->data)
            (*datum)->sampler = state;
    }
}

static RegisterClass read_register_class(Node kind) {
    static const char KINDS[] = "Buffer StructuredBuffer ByteAddressBuffer Texture1D Texture2D Texture3D "
                                "TextureCube Texture1DArray Texture2DArray TextureCubeArray "
                                "RWBuffer RWStructuredBuffer RWByteAddressBuffer RWTexture1D RWTexture2D "
                                "RWTexture3D RWTexture1DArray RWTexture2DArray "
                                "ConstantBuffer Sampler SampledTexture2D AccelerationStructure";
    node_choice(kind, KINDS, 0);
    const char *text = node_text(kind);
    return *text == 'R'                   ? REGISTER_U
           : *text == 'C'                 ? REGISTER_B
           : strcmp(text, "Sampler") == 0 ? REGISTER_S
                                          : REGISTER_T;
}

static void read_resources(Job *job, Node sets) {
    each_item(set, sets) {
        allow_keys(set, "Resources");
        each_item(node, optional(set, "Resources")) {
            Node direct3d = optional(node, "DirectXBinding"), vulkan = optional(node, "VulkanBinding");
            allow_keys(node, "Name Kind HasCounter DirectXBinding VulkanBinding HeapIndex");
            allow_keys(direct3d, "Register Space");
            allow_keys(vulkan, "Binding CounterBinding");
            JobResource resource = {find_job_data(job, required(node, "Name")), node_location(node),
                                    read_register_class(required(node, "Kind"))};
            resource.register_number = node_number(optional(direct3d, "Register"), UNSET);
            resource.register_space = node_number(optional(direct3d, "Space"), 0);
            resource.heap_index = node_number(optional(node, "HeapIndex"), UNSET);
            resource.set = set_index;
            resource.binding = node_number(optional(vulkan, "Binding"), UNSET);
            resource.counter_binding = node_number(optional(vulkan, "CounterBinding"), UNSET);
            if (resource.heap_index != UNSET && resource.heap_index > UINT16_MAX)
                node_error(node, "a heap has at most %d descriptors", UINT16_MAX + 1);
            vec_push(job->arena, &job->resources, resource);
        }
    }
}

static void read_results(Job *job, Node results) {
    enum { EXACT, BY_ULP, BY_EPSILON };
    each_item(node, results) {
        allow_keys(node, "Result Rule Actual Expected ULPT Epsilon DenormMode ZeroTolerance");
        uint32_t rule =
            node_choice(required(node, "Rule"), "BufferExact BufferFloatULP BufferFloatEpsilon", EXACT);
        JobData *actual = find_job_data(job, required(node, "Actual"));
        JobResult result = {arena_strdup(job->arena, node_text(required(node, "Result"))),
                            node_location(node), actual, find_job_data(job, required(node, "Expected")),
                            rule == EXACT};
        find_job_buffer(job, optional(node, "Actual"));
        find_job_buffer(job, optional(node, "Expected"));
        if (rule == BY_ULP)
            result.tolerance = (Tolerance){node_number(required(node, "ULPT"), 0),
                                           .near_zero = node_real(optional(node, "ZeroTolerance"), 0)};
        if (rule == BY_EPSILON)
            result.tolerance.epsilon = node_real(required(node, "Epsilon"), 0);
        result.tolerance.denormal_may_flush =
            node_choice(optional(node, "DenormMode"), "Any FTZ Preserve", 0) == 0;
        actual->is_checked = true;
        vec_push(job->arena, &job->results, result);
    }
}

bool read_job(Diagnostics *diagnostics, const char *path, Bytes text, Job *job) {
    Document document = {diagnostics, path};
    Node root = open_document(&document, text), dispatch = optional(root, "DispatchParameters");
    *job = (Job){diagnostics->arena};
    allow_keys(root, "Shaders Buffers Samplers DescriptorSets Results PushConstants DispatchParameters "
                     "Bindings AccelerationStructures");
    allow_keys(dispatch, "DispatchGroupCount VertexCount");
    read_shaders(job, required(root, "Shaders"));
    read_buffers(job, optional(root, "Buffers"));
    read_samplers(job, optional(root, "Samplers"));
    read_scenes(job, optional(root, "AccelerationStructures"));
    read_resources(job, optional(root, "DescriptorSets"));
    read_results(job, optional(root, "Results"));
    read_push_constants(job, optional(root, "PushConstants"));
    for (uint32_t axis = 0; axis < 3; axis++)
        job->group_count[axis] = node_number(node_item(optional(dispatch, "DispatchGroupCount"), axis), 1);
    if (!diagnostics->error_count && job->shaders.items[0].stage != STAGE_COMPUTE)
        read_draw(job, required(root, "Bindings"), dispatch);
    close_document(&document);
    return !diagnostics->error_count;
}
