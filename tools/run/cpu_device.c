// Loads the CPU target's object with LLVM's JIT, and runs its groups on all cores.

#include "ir/build.h"
#include "support/platform/threads.h"
#include "targets/cpu/passes.h"
#include "targets/cpu/processor.h"
#include "targets/cpu/target.h"
#include "tools/run/check/checker.h"
#include "tools/run/debugger.h"
#include "tools/run/packed_arguments.h"

#include <inttypes.h>
#include <kiln_cpu.h>
#include <llvm-c/LLJIT.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

// Private variables lie on the stack. Only the part that is touched takes memory.
enum { MOST_PRIVATE_BYTES = 1 << 30, SPARE_STACK_BYTES = 16 << 20 };

// Workers take groups in batches of about this share, to balance the load at little cost.
enum { BATCHES_PER_WORKER = 16 };

typedef struct Job {
    const Launch *launch;
    KilnCpuKernel *kernel;
    char *arguments;
    uint64_t group_total, batch, stack_bytes;
    atomic_uint_fast64_t next_group;
} Job;

typedef struct Worker {
    Job *job;
    void *scratch;
    KilnCpuFault fault;
    KilnCpuGroup group;
    uint64_t group_number;
    Thread thread;
} Worker;

static bool succeeded(Launch *launch, LLVMErrorRef error) {
    if (!error)
        return true;
    char *message = LLVMGetErrorMessage(error);
    report_error(launch->module->diagnostics, (Location){0}, "cannot load the code: %s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}

static void keep_session_error(void *launch, LLVMErrorRef error) {
    succeeded(launch, error);
}

static bool define_checker_hooks(Launch *launch, LLVMOrcLLJITRef jit) {
    Vec(LLVMOrcCSymbolMapPair) symbols = {0};
    for (const HookSymbol *hook = CHECKER_HOOKS; hook->name; hook++)
        vec_push(launch->module->arena, &symbols,
                 {LLVMOrcLLJITMangleAndIntern(jit, hook->name),
                  {(uintptr_t)hook->function,
                   {LLVMJITSymbolGenericFlagsExported | LLVMJITSymbolGenericFlagsCallable}}});
    return succeeded(launch, LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(jit),
                                                   LLVMOrcAbsoluteSymbols(symbols.items, symbols.count)));
}

// The code may call libc and libm, which the process has, and libgcc, for conversions to half.
static bool load_object(Launch *launch, LLVMOrcLLJITRef jit) {
    LLVMOrcJITDylibRef library = LLVMOrcLLJITGetMainJITDylib(jit);
    LLVMOrcExecutionSessionSetErrorReporter(LLVMOrcLLJITGetExecutionSession(jit), keep_session_error, launch);
    LLVMOrcDefinitionGeneratorRef helpers = NULL;
    if (!succeeded(launch, LLVMOrcCreateDynamicLibrarySearchGeneratorForPath(&helpers, "libgcc_s.so.1", '\0',
                                                                             NULL, NULL)))
        return false;
    LLVMOrcJITDylibAddGenerator(library, helpers);
    if (launch->module->check_plan && !define_checker_hooks(launch, jit))
        return false;
    return succeeded(launch,
                     LLVMOrcLLJITAddObjectFile(jit, library,
                                               LLVMCreateMemoryBufferWithMemoryRangeCopy(
                                                   launch->code.items, launch->code.count, "kernel")));
}

static uintptr_t find_symbol(Launch *launch, LLVMOrcLLJITRef jit, const char *suffix) {
    LLVMOrcExecutorAddress address = 0;
    succeeded(launch, LLVMOrcLLJITLookup(jit, &address,
                                         arena_printf(launch->module->arena, CPU_SYMBOL_PREFIX "%s%s",
                                                      launch->entry->name, suffix)));
    return address;
}

static void work(void *worker_pointer) {
    Worker *worker = worker_pointer;
    Job *job = worker->job;
    KilnCpuGroup group = worker->group;
    KilnCpuFault fault = {0};
    for (uint64_t first = 0;
         !fault.status && (first = atomic_fetch_add(&job->next_group, job->batch)) < job->group_total;)
        for (uint64_t number = first; number < first + job->batch && number < job->group_total; number++) {
            group.id[0] = (uint32_t)(number % group.count[0]);
            group.id[1] = (uint32_t)(number / group.count[0] % group.count[1]);
            group.id[2] = (uint32_t)(number / group.count[0] / group.count[1]);
            if (job->launch->module->check_plan)
                check_group(job->kernel, job->arguments, &group, &fault);
            else
                job->kernel(job->arguments, &group, worker->scratch, &fault);
            if (fault.status) {
                atomic_store(&job->next_group, job->group_total);
                worker->fault = fault;
                worker->group = group;
                worker->group_number = number;
                break;
            }
        }
}

static void report_out_of_bounds(Launch *launch, const KilnCpuFault *fault) {
    Module *module = launch->module;
    Location location = launch->entry->location;
    int64_t stride = (int64_t)fault->access_size;
    bool is_null = false;
    vec_each(argument, &launch->entry->arguments)
        if (strcmp(argument->name, fault->object) == 0) {
            const Binding *given =
                launch->arguments ? &launch->arguments[argument - launch->entry->arguments.items] : NULL;
            is_null = given && given->count && given->items[0]->is_null;
            location = argument->location;
            stride = layout_element_stride(&module->layouts, argument->type, LAYOUT_OPENCL);
        }
    const char *item = arena_printf(module->arena, "work-item (%u, %u, %u)", fault->work_item[0],
                                    fault->work_item[1], fault->work_item[2]);
    if (!*fault->object) {
        report_error(module->diagnostics, location,
                     "%s used a pointer that is out of bounds of every argument and variable", item);
        return;
    }
    stride = stride ? stride : 1;
    // The index of the first element that the access has outside.
    int64_t size = (int64_t)fault->object_size;
    int64_t index = fault->offset < 0 ? (fault->offset - stride + 1) / stride
                                      : (fault->offset > size ? fault->offset : size) / stride;
    const char *extent =
        is_null ? "is null" : arena_printf(module->arena, "has %" PRId64 " elements", size / stride);
    report_error(module->diagnostics, location, "index %" PRId64 " is out of bounds of '%s', which %s, in %s",
                 index, fault->object, extent, item);
}

// Reports the fault of the earliest group that had one.
static bool check_faults(Launch *launch, const Worker *workers, uint32_t count) {
    const Worker *first = NULL;
    for (uint32_t i = 0; i < count; i++)
        if (workers[i].fault.status && (!first || workers[i].group_number < first->group_number))
            first = &workers[i];
    if (first && first->fault.status == KILN_CPU_OUT_OF_BOUNDS)
        report_out_of_bounds(launch, &first->fault);
    else if (first)
        report_error(launch->module->diagnostics, launch->entry->location,
                     "only some of the work-items of group (%u, %u, %u) reached a barrier",
                     first->group.id[0], first->group.id[1], first->group.id[2]);
    return !first;
}

static bool run_once(Launch *launch, Worker *workers, uint32_t count) {
    atomic_store(&workers->job->next_group, 0);
    uint32_t started = 0;
    for (; started < count; started++) {
        workers[started].thread = (Thread){work, &workers[started]};
        if (!thread_start(&workers[started].thread, workers->job->stack_bytes))
            break;
    }
    if (!started) {
        report_error(launch->module->diagnostics, launch->entry->location,
                     "cannot start a thread with %" PRIu64 " bytes of stack", workers->job->stack_bytes);
        return false;
    }
    for (uint32_t i = 0; i < started; i++)
        thread_join(&workers[i].thread);
    fflush(stdout);
    return check_faults(launch, workers, count);
}

// Fills the argument block, and returns the scratch bytes that a group needs with its local arguments.
static uint64_t fill_arguments(const Launch *launch, Block **blocks, char *arguments,
                               uint64_t scratch_bytes) {
    for (uint32_t i = 0; i < launch->entry->arguments.count; i++) {
        const KernelArgument *argument = &launch->entry->arguments.items[i];
        char *slot = arguments + argument->offset;
        if (argument->kind == ARGUMENT_VALUE) {
            memcpy(slot, blocks[i]->bytes, blocks[i]->size);
        } else if (argument->kind == ARGUMENT_LOCAL) {
            scratch_bytes = align_up(scratch_bytes, KILN_CPU_ALIGNMENT);
            memcpy(slot, &scratch_bytes, sizeof scratch_bytes);
            scratch_bytes += blocks[i]->size;
        } else {
            memcpy(slot, (const void *)&blocks[i]->bytes, sizeof blocks[i]->bytes);
        }
    }
    return scratch_bytes;
}

// A kernel that prints runs on one thread, so that its lines come in the order of the groups. So does one
// that a debugger may stop, or that the checker watches.
static uint32_t count_workers(const Job *job) {
    const Module *module = job->launch->module;
    uint32_t cores =
        module->interface.strings.count || is_for_debugger(module) || module->check_plan ? 1 : core_count();
    return job->group_total < cores ? (uint32_t)job->group_total + !job->group_total : cores;
}

// Nothing recurses, so all functions together are a bound. A double cannot overflow.
static double count_private_bytes(Module *module) {
    double bytes = 0;
    each_function(function, module->llvm)
        each_instruction_in(variable, function)
            if (LLVMIsAAllocaInst(variable))
                bytes += (double)type_size(module, LLVMGetAllocatedType(variable)) *
                             (double)LLVMConstIntGetZExtValue(LLVMGetOperand(variable, 0)) +
                         LLVMGetAlignment(variable);
    return bytes;
}

static bool run_kernel(Launch *launch, KilnCpuKernel *kernel, const KilnCpuInfo *info) {
    Arena *arena = launch->module->arena;
    const uint32_t *size = launch->group_size, *groups = launch->group_count;
    Job job = {launch, kernel, allocate_aligned(arena, info->argument_bytes),
               (uint64_t)groups[0] * groups[1] * groups[2]};
    double private_bytes = count_private_bytes(launch->module);
    if (private_bytes > MOST_PRIVATE_BYTES) {
        report_error(launch->module->diagnostics, launch->entry->location,
                     "the private variables take more than %d bytes of stack", MOST_PRIVATE_BYTES);
        return false;
    }
    job.stack_bytes = 2 * (uint64_t)private_bytes + SPARE_STACK_BYTES; // the code generator may copy them
    Block **blocks = pack_arguments(launch, false);
    uint64_t scratch_bytes = fill_arguments(
        launch, blocks, job.arguments, kiln_cpu_scratch_bytes(info, (uint64_t)size[0] * size[1] * size[2]));
    uint32_t count = count_workers(&job);
    job.batch = job.group_total / count / BATCHES_PER_WORKER + 1;
    Worker *workers = arena_array(arena, Worker, count);
    for (uint32_t i = 0; i < count; i++) {
        workers[i] =
            (Worker){&job, allocate_aligned(arena, scratch_bytes), .group.work_dim = launch->work_dim};
        memcpy(workers[i].group.count, groups, sizeof launch->group_count);
        memcpy(workers[i].group.global_offset, launch->global_offset, sizeof launch->global_offset);
        memcpy(workers[i].group.size, size, sizeof launch->group_size);
    }
    if (launch->module->check_plan)
        start_checking(launch, blocks, workers->scratch, scratch_bytes);
    for (uint32_t run = 0; run < launch->repeat; run++) {
        double start = monotonic_seconds();
        if (!run_once(launch, workers, count))
            return false;
        record_run(launch, run, start);
        if (run == 0)
            unpack_results(launch, blocks);
    }
    if (launch->module->check_plan)
        finish_checking();
    return true;
}

static LaunchResult run_on_cpu(Launch *launch) {
    LLVMOrcLLJITRef jit = NULL;
    const char *missing = feature_missing_here(launch->module);
    if (missing) {
        report_error(launch->module->diagnostics, (Location){0}, "this processor lacks %s", missing);
        return LAUNCH_UNAVAILABLE;
    }
    initialize_native_target();
    if (!succeeded(launch, LLVMOrcCreateLLJIT(&jit, jit_builder_for(launch->module->options))))
        return LAUNCH_FAILED;
    uintptr_t kernel = load_object(launch, jit) ? find_symbol(launch, jit, "") : 0;
    uintptr_t info = kernel ? find_symbol(launch, jit, "_info") : 0;
    bool is_done = info && run_kernel(launch, (KilnCpuKernel *)kernel, (const KilnCpuInfo *)info);
    LLVMConsumeError(LLVMOrcDisposeLLJIT(jit));
    return is_done ? LAUNCH_DONE : LAUNCH_FAILED;
}

const Device cpu_device = {"cpu", "cpu", run_on_cpu};
