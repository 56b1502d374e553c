// Runs Kiln's OpenCL SPIR-V on a device that the OpenCL loader offers.
#include "ir/kernel_metadata.h"
#include "support/platform/system.h"
#include "tools/run/packed_arguments.h"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

// clang-format off
#define EACH_FUNCTION(X) \
    X(clGetPlatformIDs) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clCreateContext) X(clCreateCommandQueue) \
    X(clCreateProgramWithIL) X(clBuildProgram) X(clGetProgramBuildInfo) X(clCreateKernel) X(clCreateBuffer) \
    X(clCreateImage) X(clCreateSampler) X(clSetKernelArg) X(clEnqueueNDRangeKernel) X(clEnqueueReadBuffer) \
    X(clEnqueueReadImage) X(clFinish) X(clReleaseMemObject) X(clReleaseSampler) X(clReleaseKernel) \
    X(clReleaseProgram) X(clReleaseCommandQueue) X(clReleaseContext)
// clang-format on

// The loader is opened on demand, so that other commands neither need it nor pay for it.
typedef struct Session {
#define X(name) __typeof__(name) *name;
    EACH_FUNCTION(X)
#undef X
    Launch *launch;
    Arena *arena;
    Diagnostics *diagnostics;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    Vec(cl_mem) memories;
    Vec(cl_sampler) samplers;
} Session;

static bool check(Session *session, cl_int status, const char *action) {
    if (status != CL_SUCCESS)
        report_error(session->diagnostics, (Location){0}, "OpenCL could not %s (error %d)", action, status);
    return status == CL_SUCCESS;
}

static bool open_loader(Session *session) {
    void *loader = open_library(LIBRARY_OPENCL);
    bool is_complete = loader != NULL;
#define X(name) \
    is_complete = is_complete && (session->name = (__typeof__(name) *)library_function(loader, #name));
    EACH_FUNCTION(X)
#undef X
    if (!is_complete)
        report_error(session->diagnostics, (Location){0}, "no OpenCL loader: %s", library_problem());
    return is_complete;
}

static const char *device_text(Session *session, cl_device_id device, cl_device_info what) {
    size_t size = 0;
    session->clGetDeviceInfo(device, what, 0, NULL, &size);
    char *text = arena_alloc(session->arena, size + 1);
    session->clGetDeviceInfo(device, what, size, text, NULL);
    return text;
}

static bool choose_device(Session *session) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0, index = 0;
    Bytes others = {0};
    session->clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count);
    for (cl_uint p = 0; p < platform_count && p < MAX_PLATFORMS; p++) {
        cl_device_id devices[MAX_DEVICES];
        cl_uint count = 0;
        session->clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, devices, &count);
        for (cl_uint d = 0; d < count && d < MAX_DEVICES; d++, index++) {
            const char *name = device_text(session, devices[d], CL_DEVICE_NAME);
            bool takes_spirv =
                strstr(device_text(session, devices[d], CL_DEVICE_IL_VERSION), "SPIR-V") != NULL;
            if (takes_spirv && is_wanted_device(session->launch->device_name, name, index)) {
                session->device = devices[d];
                return true;
            }
            bytes_printf(session->arena, &others, "; %u is %s%s", index, name,
                         takes_spirv ? "" : ", which takes no SPIR-V");
        }
    }
    const char *wanted = session->launch->device_name;
    report_error(session->diagnostics, (Location){0}, "no OpenCL device %s%s",
                 wanted ? arena_printf(session->arena, "matches '%s'", wanted) : "takes SPIR-V",
                 others.items ? others.items : "");
    return false;
}

// A device does not list its __opencl_c_ features before OpenCL 3.0, so those are left to the build.
static bool has_features(Session *session) {
    const char *extensions = device_text(session, session->device, CL_DEVICE_EXTENSIONS);
    vec_each(name, &session->launch->module->required_features)
        if (**name != '_' && !strstr(extensions, *name)) {
            report_error(session->diagnostics, (Location){0}, "the OpenCL device %s lacks %s",
                         device_text(session, session->device, CL_DEVICE_NAME), *name);
            return false;
        }
    return true;
}

static void report_build_log(Session *session) {
    size_t size = 0;
    session->clGetProgramBuildInfo(session->program, session->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = arena_alloc(session->arena, size + 1);
    session->clGetProgramBuildInfo(session->program, session->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    report_note(session->diagnostics, (Location){0}, "%s", log);
}

static bool build_kernel(Session *session) {
    const Launch *launch = session->launch;
    bool flushes = may_flush_denormals(launch->module, launch->entry, launch->resources != NULL);
    cl_int status = CL_SUCCESS;
    session->context = session->clCreateContext(NULL, 1, &session->device, NULL, NULL, &status);
    if (!check(session, status, "create a context"))
        return false;
    session->queue = session->clCreateCommandQueue(session->context, session->device, 0, &status);
    if (!check(session, status, "create a queue"))
        return false;
    session->program =
        session->clCreateProgramWithIL(session->context, launch->code.items, launch->code.count, &status);
    if (!check(session, status, "read the SPIR-V"))
        return false;
    if (!check(session,
               session->clBuildProgram(session->program, 1, &session->device, flushes ? FLUSHING_OPTION : "",
                                       NULL, NULL),
               "build the program")) {
        report_build_log(session);
        return false;
    }
    session->kernel = session->clCreateKernel(session->program, launch->entry->name, &status);
    return check(session, status, "create the kernel");
}

static cl_image_format image_format(TexelFormat format) {
    static const cl_channel_order ORDERS[] = {CL_R, CL_RG, CL_RGB, CL_RGBA};
    static const cl_channel_type TYPES[SCALAR_COUNT][2] = {
        // plain, and normalized
        [SCALAR_U8] = {CL_UNSIGNED_INT8, CL_UNORM_INT8},
        [SCALAR_I8] = {CL_SIGNED_INT8, CL_SNORM_INT8},
        [SCALAR_U16] = {CL_UNSIGNED_INT16, CL_UNORM_INT16},
        [SCALAR_I16] = {CL_SIGNED_INT16, CL_SNORM_INT16},
        [SCALAR_U32] = {CL_UNSIGNED_INT32},
        [SCALAR_I32] = {CL_SIGNED_INT32},
        [SCALAR_F16] = {CL_HALF_FLOAT},
        [SCALAR_F32] = {CL_FLOAT},
    };
    return (cl_image_format){ORDERS[(format.channels - 1) % COUNT_OF(ORDERS)],
                             TYPES[format.scalar][format.is_normalized]};
}

static cl_mem_object_type image_type(const KernelArgument *argument) {
    if (argument->shape == SHAPE_3D)
        return CL_MEM_OBJECT_IMAGE3D;
    if (argument->shape == SHAPE_2D)
        return argument->is_arrayed ? CL_MEM_OBJECT_IMAGE2D_ARRAY : CL_MEM_OBJECT_IMAGE2D;
    return argument->is_arrayed ? CL_MEM_OBJECT_IMAGE1D_ARRAY : CL_MEM_OBJECT_IMAGE1D;
}

static cl_mem create_memory(Session *session, const KernelArgument *argument, const Block *block,
                            cl_int *status) {
    const cl_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    if (argument->kind != ARGUMENT_IMAGE) // OpenCL has no empty buffers, and a block has room to spare
        return session->clCreateBuffer(session->context, flags, block->size ? block->size : 1, block->bytes,
                                       status);
    const Datum *datum = block->datum;
    cl_image_format format = image_format(datum->format);
    cl_image_desc shape = {image_type(argument), datum->width, datum->height, datum->depth, datum->layers};
    return session->clCreateImage(session->context, flags, &format, &shape, block->bytes, status);
}

static cl_sampler create_sampler(Session *session, const Block *block, cl_int *status) {
    static const cl_addressing_mode MODES[SAMPLER_ADDRESS_MASK + 1] = {
        CL_ADDRESS_NONE,
        [SAMPLER_CLAMP_TO_EDGE] = CL_ADDRESS_CLAMP_TO_EDGE,
        [SAMPLER_CLAMP_TO_BORDER] = CL_ADDRESS_CLAMP,
        [SAMPLER_REPEAT] = CL_ADDRESS_REPEAT,
        [SAMPLER_MIRROR] = CL_ADDRESS_MIRRORED_REPEAT,
    };
    uint32_t bits = *(const uint32_t *)block->bytes;
    return session->clCreateSampler(session->context, bits & SAMPLER_NORMALIZED,
                                    MODES[bits & SAMPLER_ADDRESS_MASK],
                                    bits & SAMPLER_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, status);
}

static cl_int set_argument(Session *session, uint32_t index, Block *block) {
    const KernelArgument *argument = &session->launch->entry->arguments.items[index];
    cl_int status = CL_SUCCESS;
    if (argument->kind == ARGUMENT_VALUE || argument->kind == ARGUMENT_LOCAL)
        return session->clSetKernelArg(session->kernel, index, block->size, block->bytes);
    if (argument->kind == ARGUMENT_SAMPLER) {
        if ((block->handle = create_sampler(session, block, &status)))
            vec_push(session->arena, &session->samplers, block->handle);
    } else if (block->bytes && !block->handle &&
               (block->handle = create_memory(session, argument, block, &status))) {
        vec_push(session->arena, &session->memories, block->handle);
    }
    return status ? status
                  : session->clSetKernelArg(session->kernel, index, sizeof block->handle,
                                            (const void *)&block->handle);
}

static cl_int read_back(Session *session, const KernelArgument *argument, Block *block) {
    if (!block->results.count)
        return CL_SUCCESS;
    if (argument->kind != ARGUMENT_IMAGE)
        return session->clEnqueueReadBuffer(session->queue, block->handle, CL_TRUE, 0, block->size,
                                            block->bytes, 0, NULL, NULL);
    size_t origin[3] = {0}, region[3] = {block->datum->width, block->datum->height, block->datum->depth};
    if (argument->is_arrayed)
        region[texture_dimensions(argument->shape)] = block->datum->layers;
    return session->clEnqueueReadImage(session->queue, block->handle, CL_TRUE, origin, region, 0, 0,
                                       block->bytes, 0, NULL, NULL);
}

static bool run_kernel(Session *session) {
    Launch *launch = session->launch;
    const KernelArgument *arguments = launch->entry->arguments.items;
    uint32_t count = launch->entry->arguments.count;
    Block **blocks = pack_arguments(launch, true);
    for (uint32_t i = 0; i < count; i++)
        if (!check(session, set_argument(session, i, blocks[i]),
                   arena_printf(session->arena, "take argument '%s'", arguments[i].name)))
            return false;
    size_t global[3], local[3];
    for (unsigned axis = 0; axis < 3; axis++) {
        local[axis] = launch->group_size[axis];
        global[axis] = local[axis] * launch->group_count[axis];
    }
    const size_t offset[] = {launch->global_offset[0], launch->global_offset[1], launch->global_offset[2]};
    for (uint32_t run = 0; run < launch->repeat; run++) {
        double start = monotonic_seconds();
        cl_int status = session->clEnqueueNDRangeKernel(session->queue, session->kernel,
                                                        launch->resources ? 3 : launch->work_dim, offset,
                                                        global, local, 0, NULL, NULL);
        if (!check(session, status ? status : session->clFinish(session->queue), "run the kernel"))
            return false;
        record_run(launch, run, start);
        for (uint32_t i = 0; run == 0 && i < count; i++)
            if (!check(session, read_back(session, &arguments[i], blocks[i]), "read a result"))
                return false;
    }
    unpack_results(launch, blocks);
    return true;
}

static void close_session(Session *session) {
    vec_each(memory, &session->memories)
        session->clReleaseMemObject(*memory);
    vec_each(sampler, &session->samplers)
        session->clReleaseSampler(*sampler);
    if (session->kernel)
        session->clReleaseKernel(session->kernel);
    if (session->program)
        session->clReleaseProgram(session->program);
    if (session->queue)
        session->clReleaseCommandQueue(session->queue);
    if (session->context)
        session->clReleaseContext(session->context);
}

static LaunchResult run_on_opencl(Launch *launch) {
    Session session = {.launch = launch, launch->module->arena, launch->module->diagnostics};
    if (!open_loader(&session) || !choose_device(&session) || !has_features(&session))
        return LAUNCH_UNAVAILABLE;
    bool is_done = build_kernel(&session) && run_kernel(&session);
    close_session(&session);
    return is_done ? LAUNCH_DONE : LAUNCH_FAILED;
}

const Device opencl_device = {"opencl", "spirv-cl", run_on_opencl};
