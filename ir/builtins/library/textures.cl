// Direct3D's textures and typed buffers, in software. This calls no built-in function, so that it can
// be linked at any point. A place is (x, y, z, layer), and a texel is four words of float or integer bits.
#include "ir/builtins/library/half_bits.h"
#include "ir/descriptors.h"

typedef global const KilnTextureDescriptor *Texture;
typedef global const KilnSamplerDescriptor *Sampler;

#define FORM_AXES(form) ((form) & FORM_AXES_MASK)
#define NOT_INLINED __attribute__((noinline))

static float clamp_float(float x, float low, float high) {
    return __builtin_fminf(__builtin_fmaxf(x, low), high);
}

static int level_extent(uint extent, uint level) {
    return MAX(extent >> level, 1);
}

// The width, height, depth and layers of a level; zeros if there is no such level.
int4 kiln_texture_size(Texture texture, uint level) {
    if (level >= texture->levels)
        return 0;
    return (int4)(level ? level_extent(texture->width, level) : texture->width, level_extent(texture->height, level),
                  level_extent(texture->depth, level), texture->layers);
}

// From the descriptor to the texel, or zero for a place outside the texture.
long kiln_texel_offset(Texture texture, int4 place, uint level) {
    uint4 at = as_uint4(place), size = as_uint4(kiln_texture_size(texture, level));
    if (at.x >= size.x || at.y >= size.y || at.z >= size.z || at.w >= size.w)
        return 0;
    ulong index = (((ulong)at.w * size.z + at.z) * size.y + at.y) * size.x + at.x;
    for (uint earlier = 0; earlier < level; earlier++)
        index += (ulong)level_extent(texture->width, earlier) * level_extent(texture->height, earlier) *
                 level_extent(texture->depth, earlier) * size.w;
    return texture->data_offset + index * texture->channels * texture->channel_bytes;
}

static uint default_alpha(Texture texture) {
    return texture->channel_kind >= KILN_CHANNEL_UINT ? 1 : as_uint(1.0f);
}

static uint load_channel(Texture texture, global const uchar *texel, uint channel) {
    uint bytes = texture->channel_bytes, spare_bits = 32 - 8 * bytes, kind = texture->channel_kind;
    if (channel >= texture->channels)
        return channel < 3 ? 0 : default_alpha(texture);
    uint bits = bytes == 4   ? ((global const uint *)texel)[channel]
                : bytes == 2 ? ((global const ushort *)texel)[channel]
                             : texel[channel];
    int with_sign = (int)(bits << spare_bits) >> spare_bits;
    if (kind == KILN_CHANNEL_UNORM)
        return as_uint(bits / (float)(UINT_MAX >> spare_bits));
    if (kind == KILN_CHANNEL_SNORM)
        return as_uint(__builtin_fmaxf(with_sign / (float)(INT_MAX >> spare_bits), -1));
    if (kind == KILN_CHANNEL_FLOAT && bytes == 2)
        return as_uint(half_to_float(bits));
    return kind == KILN_CHANNEL_SINT ? with_sign : bits;
}

// Outside the texture the channels that it has are zero, and the others keep their defaults.
NOT_INLINED uint4 kiln_texture_load(Texture texture, int4 place, uint level) {
    long offset = kiln_texel_offset(texture, place, level);
    uint4 words = 0;
    if (!offset && texture->channels && texture->channels < 4)
        words.w = default_alpha(texture);
#pragma nounroll
    for (uint channel = 0; offset && channel < 4; channel++)
        words = (uint4)(words.yzw, load_channel(texture, (global const uchar *)texture + offset, channel));
    return words;
}

static uint encode_channel(Texture texture, uint word) {
    uint spare_bits = 32 - 8 * texture->channel_bytes, kind = texture->channel_kind;
    float value = as_float(word) == as_float(word) ? as_float(word) : 0;
    if (kind == KILN_CHANNEL_UNORM)
        return __builtin_rintf(clamp_float(value, 0, 1) * (UINT_MAX >> spare_bits));
    if (kind == KILN_CHANNEL_SNORM)
        return (int)__builtin_rintf(clamp_float(value, -1, 1) * (INT_MAX >> spare_bits));
    if (kind == KILN_CHANNEL_UINT)
        return MIN(word, UINT_MAX >> spare_bits);
    if (kind == KILN_CHANNEL_SINT)
        return MAX(MIN((int)word, INT_MAX >> spare_bits), INT_MIN >> spare_bits);
    return spare_bits ? float_to_half(as_float(word), ROUND_TO_EVEN) : word;
}

NOT_INLINED void kiln_texture_store(global KilnTextureDescriptor *texture, int4 place, uint level, uint4 words) {
    long offset = kiln_texel_offset(texture, place, level);
    global uchar *texel = (global uchar *)texture + offset;
    for (uint channel = 0; offset && channel < texture->channels; channel++, words = words.yzwx) {
        uint bits = encode_channel(texture, words.x);
        if (texture->channel_bytes == 4)
            ((global uint *)texel)[channel] = bits;
        else if (texture->channel_bytes == 2)
            ((global ushort *)texel)[channel] = bits;
        else
            texel[channel] = bits;
    }
}

// The coordinates on a cube's face, from 0 to 1, and the face's number.
static float3 project_onto_cube(float3 direction) {
    float x = direction.x, y = direction.y, z = direction.z;
    float3 size = (float3)(__builtin_fabsf(x), __builtin_fabsf(y), __builtin_fabsf(z));
    float4 face = size.z >= size.x && size.z >= size.y ? (float4)(z < 0 ? -x : x, -y, size.z, z < 0 ? 5 : 4)
                  : size.y >= size.x                   ? (float4)(x, y < 0 ? -z : z, size.y, y < 0 ? 3 : 2)
                                                       : (float4)(x < 0 ? z : -z, -y, size.x, x < 0 ? 1 : 0);
    return (float3)(face.xy / face.z / 2 + 0.5f, face.w);
}

// A filter's tap beyond a face's edge lands on the neighbouring face.
static int4 wrap_around_cube(int4 place, int extent) {
    int face = place.w % CUBE_FACES;
    float s = (2 * place.x + 1.0f) / extent - 1, t = (2 * place.y + 1.0f) / extent - 1, sign = face & 1 ? -1 : 1;
    float3 on_face = project_onto_cube(face < 2   ? (float3)(sign, -t, -sign * s)
                                       : face < 4 ? (float3)(s, sign, sign * t)
                                                  : (float3)(sign * s, -t, sign));
    return (int4)((int)clamp_float(on_face.x * extent, 0, extent - 1),
                  (int)clamp_float(on_face.y * extent, 0, extent - 1), 0, place.w - face + (int)on_face.z);
}

static int address_texel(int at, int extent, uint addressing) {
    if (addressing == KILN_ADDRESSING_BORDER)
        return at;
    if (addressing == KILN_ADDRESSING_REPEAT || addressing == KILN_ADDRESSING_MIRROR) {
        int period = addressing == KILN_ADDRESSING_MIRROR ? 2 * extent : extent;
        at = (at % period + period) % period;
        return at < extent ? at : period - 1 - at;
    }
    return MIN(at >= 0 ? at : addressing == KILN_ADDRESSING_MIRROR_ONCE ? ~at : 0, extent - 1);
}

static NOT_INLINED float4 fetch(Texture texture, Sampler sampler, int4 place, uint level, uint form, float reference) {
    int4 size = kiln_texture_size(texture, level);
    if (size.x == 0)
        return 0;
    if (form & FORM_IS_CUBE)
        place = wrap_around_cube(place, size.x);
    else
        place = (int4)(address_texel(place.x, size.x, sampler->addressing), address_texel(place.y, size.y, sampler->addressing),
                       address_texel(place.z, size.z, sampler->addressing), place.w);
    float4 texel = as_float4(kiln_texture_load(texture, place, level));
    if (!(form & FORM_COMPARES))
        return texel;
    uint outcome = reference < texel.x ? KILN_PASSES_IF_LESS : reference == texel.x ? KILN_PASSES_IF_EQUAL : KILN_PASSES_IF_GREATER;
    return sampler->passes_if & outcome ? 1.0f : 0.0f;
}

// Turns a direction into a place on a face, and rounds and clamps the layer.
static float4 settle_layer(Texture texture, float4 coordinate, uint form) {
    uint faces = form & FORM_IS_CUBE ? CUBE_FACES : 1;
    float layer = clamp_float(__builtin_rintf(coordinate.w), 0, MAX(texture->layers / faces, 1) - 1) * faces;
    if (!(form & FORM_IS_CUBE))
        return (float4)(coordinate.xyz, layer);
    float3 on_face = project_onto_cube(coordinate.xyz);
    return (float4)(on_face.xy, 0, layer + on_face.z);
}

// In texels. Like hardware, it keeps eight bits of fraction.
static float texel_position(float coordinate, int extent, float shift) {
    const float steps = 256, limit = 0x1p30f;
    float position = clamp_float(coordinate * extent, -limit, limit);
    return shift != 0 ? __builtin_rintf((position - shift) * steps) / steps : position;
}

static int4 first_tap(Texture texture, float4 coordinate, int4 offset, uint level, uint form, bool is_linear, float3 *weights) {
    int4 size = kiln_texture_size(texture, level);
    float shift = is_linear ? 0.5f : 0;
    float3 at = (float3)(texel_position(coordinate.x, size.x, shift), FORM_AXES(form) > 1 ? texel_position(coordinate.y, size.y, shift) : 0,
                         FORM_AXES(form) > 2 ? texel_position(coordinate.z, size.z, shift) : 0);
    float3 whole = __builtin_elementwise_floor(at);
    *weights = is_linear ? at - whole : (float3)0;
    return (int4)((int)whole.x, (int)whole.y, (int)whole.z, (int)coordinate.w) + offset;
}

static NOT_INLINED float4 filter_level(Texture texture, Sampler sampler, float4 coordinate, int4 offset, uint level, uint form, float reference, uint is_linear) {
    float3 weights;
    int4 first = first_tap(texture, coordinate, offset, level, form, is_linear, &weights);
    float4 sum = 0;
    for (int corner = 0; corner < (is_linear ? 1 << FORM_AXES(form) : 1); corner++) {
        float weight = (corner & 1 ? weights.x : 1 - weights.x) * (corner & 2 ? weights.y : 1 - weights.y) *
                       (corner & 4 ? weights.z : 1 - weights.z);
        if (weight != 0)
            sum += weight * fetch(texture, sampler, first + (int4)(corner & 1, corner >> 1 & 1, corner >> 2, 0), level, form, reference);
    }
    return sum;
}

float4 kiln_texture_sample(Texture texture, Sampler sampler, float4 coordinate, int4 offset, uint form, float reference, float lod, float least_lod) {
    coordinate = settle_layer(texture, coordinate, form);
    lod = clamp_float(lod + sampler->lod_bias, __builtin_fmaxf(sampler->min_lod, least_lod), sampler->max_lod);
    uint is_linear = lod > 0 ? sampler->linear_min : sampler->linear_mag;
    lod = clamp_float(lod, 0, texture->levels - 1.0f);
    uint level = sampler->linear_mip ? lod : __builtin_ceilf(lod - 0.5f);
    float4 texel = filter_level(texture, sampler, coordinate, offset, level, form, reference, is_linear);
    if (sampler->linear_mip && lod > level)
        texel += (lod - level) * (filter_level(texture, sampler, coordinate, offset, level + 1, form, reference, is_linear) - texel);
    return texel;
}

// The squared length, in texels, of a step in coordinates.
static float squared_step(Texture texture, float4 coordinate, float4 step, uint form) {
    if (form & FORM_IS_CUBE) { // the part of the step that lies along the face
        float3 at = coordinate.xyz, size = __builtin_elementwise_abs(at);
        float2 major = size.z >= size.x && size.z >= size.y ? (float2)(at.z, step.z)
                       : size.y >= size.x                   ? (float2)(at.y, step.y)
                                                            : (float2)(at.x, step.x);
        step.xyz = (step.xyz - at * (major.y / major.x)) / (2 * major.x);
    }
    float x = step.x * texture->width, y = step.y * texture->height;
    float z = step.z * (form & FORM_IS_CUBE ? texture->width : texture->depth);
    return x * x + y * y + z * z;
}

float kiln_texture_lod(Texture texture, float4 coordinate, float4 ddx, float4 ddy, uint form) {
    return __builtin_log2f(__builtin_fmaxf(squared_step(texture, coordinate, ddx, form), squared_step(texture, coordinate, ddy, form))) / 2;
}

float kiln_sampled_lod(Texture texture, Sampler sampler, float lod, uint is_clamped) {
    lod += sampler->lod_bias;
    return is_clamped ? clamp_float(clamp_float(lod, sampler->min_lod, sampler->max_lod), 0, texture->levels - 1.0f) : lod;
}

float4 kiln_texture_gather(Texture texture, Sampler sampler, float4 coordinate, int4 offset, uint form, float reference, uint channel) {
    float3 weights;
    int4 first = first_tap(texture, settle_layer(texture, coordinate, form), offset, 0, form, true, &weights);
    return (float4)(fetch(texture, sampler, first + (int4)(0, 1, 0, 0), 0, form, reference)[channel],
                    fetch(texture, sampler, first + (int4)(1, 1, 0, 0), 0, form, reference)[channel],
                    fetch(texture, sampler, first + (int4)(1, 0, 0, 0), 0, form, reference)[channel],
                    fetch(texture, sampler, first, 0, form, reference)[channel]);
}
