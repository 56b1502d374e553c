// The program before its port: the OpenCL driver compiles the source whose path it is given.
#define CL_TARGET_OPENCL_VERSION 120
#include "host.h"

#include <CL/cl.h>
#include <stdlib.h>

enum { MOST_SOURCE_BYTES = 1 << 16 };

#define CHECK(call) ((call) ? (fprintf(stderr, "%s failed\n", #call), exit(1)) : (void)0)

static cl_command_queue queue;
static cl_program program;

static void launch(const char *name, size_t items, cl_mem first, cl_mem second, const cl_uint *third) {
    cl_kernel kernel = clCreateKernel(program, name, NULL);
    CHECK(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&first));
    CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), (const void *)&second));
    CHECK(third && clSetKernelArg(kernel, 2, sizeof *third, third));
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &(size_t){GROUP_SIZE}, 0, NULL, NULL));
}

int main(int argc, char **argv) {
    static char source[MOST_SOURCE_BYTES];
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    CHECK(!file || !fread(source, 1, sizeof source - 1, file) || fclose(file));
    cl_platform_id platform;
    cl_device_id device;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    program = clCreateProgramWithSource(context, 1, &(const char *){source}, NULL, NULL);
    CHECK(clBuildProgram(program, 1, &device, "", NULL, NULL));

    uint8_t picture[PIXELS];
    cl_uint zeros[LEVELS] = {0};
    paint(picture);
    cl_mem pixels = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof picture, picture, NULL),
           histogram = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL),
           curve = clCreateBuffer(context, 0, LEVELS, NULL, NULL);
    launch("count", PIXELS / 4, pixels, histogram, NULL);
    launch("accumulate", LEVELS, histogram, curve, &(cl_uint){PIXELS});
    launch("apply", PIXELS / 4, pixels, curve, NULL);
    CHECK(clEnqueueReadBuffer(queue, pixels, CL_TRUE, 0, sizeof picture, picture, 0, NULL, NULL));
    show(picture);
    return 0;
}
