// The types of textures and typed buffers, and the capabilities that they need.
#include "formats/spirv/image_formats.h"
#include "targets/spirv/writer.h"

#include <strings.h>

enum { DEPTH_UNKNOWN = 2, IS_SAMPLED = 1, IS_STORAGE = 2 };

// By the declared texel, for one, two and four channels. dxc has none for bool and true 16-bit types.
static const SpvImageFormat INFERRED_FORMATS[SCALAR_COUNT][3] = {
    [SCALAR_F32] = {SpvImageFormatR32f, SpvImageFormatRg32f, SpvImageFormatRgba32f},
    [SCALAR_I32] = {SpvImageFormatR32i, SpvImageFormatRg32i, SpvImageFormatRgba32i},
    [SCALAR_U32] = {SpvImageFormatR32ui, SpvImageFormatRg32ui, SpvImageFormatRgba32ui},
    [SCALAR_MIN16_FLOAT] = {SpvImageFormatR16f, SpvImageFormatRg16f, SpvImageFormatRgba16f},
    [SCALAR_MIN16_INT] = {SpvImageFormatR16i, SpvImageFormatRg16i, SpvImageFormatRgba16i},
    [SCALAR_MIN16_UINT] = {SpvImageFormatR16ui, SpvImageFormatRg16ui, SpvImageFormatRgba16ui},
    [SCALAR_I64] = {SpvImageFormatR64i},
    [SCALAR_U64] = {SpvImageFormatR64ui},
};

static bool is_basic_format(SpvImageFormat format) {
    return format <= SpvImageFormatRgba8Snorm ||
           (format >= SpvImageFormatRgba32i && format <= SpvImageFormatR32i) ||
           (format >= SpvImageFormatRgba32ui && format <= SpvImageFormatR32ui) ||
           format >= SpvImageFormatR64ui;
}

// Vulkan's texels are 32 bits wide, but for 64-bit integers.
Scalar sampled_scalar(const Resource *resource) {
    Scalar scalar = resource->type->scalar;
    if (scalar == SCALAR_I64 || scalar == SCALAR_U64)
        return scalar;
    return scalar_is_float(scalar) ? SCALAR_F32 : scalar_is_signed(scalar) ? SCALAR_I32 : SCALAR_U32;
}

static Scalar scalar_of_format(SpvImageFormat format) {
    if (format >= SpvImageFormatR64ui)
        return format == SpvImageFormatR64ui ? SCALAR_U64 : SCALAR_I64;
    return format >= SpvImageFormatRgba32ui  ? SCALAR_U32
           : format >= SpvImageFormatRgba32i ? SCALAR_I32
                                             : SCALAR_F32;
}

static Scalar declared_scalar(const Resource *resource) {
    Scalar scalar = resource->type->scalar;
    if (!resource->has_narrow_texels)
        return scalar;
    return scalar_is_float(scalar)    ? SCALAR_MIN16_FLOAT
           : scalar_is_signed(scalar) ? SCALAR_MIN16_INT
                                      : SCALAR_MIN16_UINT;
}

SpvImageFormat image_format(Writer *writer, const Resource *resource) {
    for (size_t i = 0; resource->image_format && i < COUNT_OF(SPIRV_IMAGE_FORMATS); i++)
        if (strcasecmp(resource->image_format, SPIRV_IMAGE_FORMATS[i]) == 0)
            return (SpvImageFormat)i;
    if (resource->image_format)
        report_error(writer->module->diagnostics, resource->location, "there is no image format '%s'",
                     resource->image_format);
    if (resource_state(writer, resource)->has_atomics)
        return INFERRED_FORMATS[sampled_scalar(resource)][0];
    // A kernel's image has no declared texel, and a normalized one says nothing of its width.
    const Options *options = writer->module->options;
    uint32_t channels = resource->type->rows * resource->type->columns;
    bool is_open = resource->kernel != UNSET || resource->is_unorm || resource->is_snorm ||
                   options->unknown_image_format;
    // kiln run makes its own images, and holds such texels in 32 bits.
    is_open |= options->packs_bindings && scalar_is_minimal(declared_scalar(resource));
    bool has_format = resource->is_writable || resource->shape == SHAPE_BUFFER;
    return is_open || !has_format || channels == 3 || channels > 4
               ? SpvImageFormatUnknown
               : INFERRED_FORMATS[declared_scalar(resource)][channels / 2];
}

static void need_capabilities(Binary *binary, const Resource *resource, SpvImageFormat format) {
    bool is_storage = resource->is_writable;
    if (resource->shape == SHAPE_BUFFER)
        need_capability(binary, is_storage ? SpvCapabilityImageBuffer : SpvCapabilitySampledBuffer);
    if (resource->shape == SHAPE_1D)
        need_capability(binary, is_storage ? SpvCapabilityImage1D : SpvCapabilitySampled1D);
    if (resource->shape == SHAPE_CUBE && resource->is_arrayed)
        need_capability(binary, SpvCapabilitySampledCubeArray);
    if (resource->shape == SHAPE_SUBPASS)
        need_capability(binary, SpvCapabilityInputAttachment);
    if (is_storage && resource->is_multisampled)
        need_capability(binary, SpvCapabilityStorageImageMultisample);
    if (is_storage && resource->is_multisampled && resource->is_arrayed)
        need_capability(binary, SpvCapabilityImageMSArray);
    if (!is_basic_format(format))
        need_capability(binary, SpvCapabilityStorageImageExtendedFormats);
    if (scalar_size(sampled_scalar(resource)) == sizeof(uint64_t)) {
        need_capability(binary, SpvCapabilityInt64ImageEXT);
        need_extension(binary, "SPV_EXT_shader_image_int64", 0);
    }
}

Id image_type(Writer *writer, const Resource *resource) {
    static const SpvDim DIMENSIONS[] = {[SHAPE_BUFFER] = SpvDimBuffer, [SHAPE_1D] = SpvDim1D,
                                        [SHAPE_2D] = SpvDim2D,         [SHAPE_3D] = SpvDim3D,
                                        [SHAPE_CUBE] = SpvDimCube,     [SHAPE_SUBPASS] = SpvDimSubpassData};
    Binary *binary = &writer->binary;
    ResourceState *state = resource_state(writer, resource);
    if (state->image_type)
        return state->image_type;
    SpvImageFormat format = image_format(writer, resource);
    if (format && scalar_of_format(format) != sampled_scalar(resource))
        report_error(writer->module->diagnostics, resource->location,
                     "the format %s does not hold the texels of '%s'", SPIRV_IMAGE_FORMATS[format],
                     resource->name);
    need_capabilities(binary, resource, format);
    uint32_t use = resource->is_writable || resource->shape == SHAPE_SUBPASS ? IS_STORAGE : IS_SAMPLED;
    return state->image_type = shared_global(
               binary, SpvOpTypeImage, 0,
               WORDS(scalar_type(binary, sampled_scalar(resource)), DIMENSIONS[resource->shape],
                     DEPTH_UNKNOWN, resource->is_arrayed, resource->is_multisampled, use, format));
}
